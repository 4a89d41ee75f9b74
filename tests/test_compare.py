"""The command that trains configs on an equal budget."""

import gzip
import json
import sys
from pathlib import Path

import pytest
from allennlp.common.params import evaluate_file

from benchmarks import compare
from benchmarks.common import Cost


@pytest.fixture
def commands(monkeypatch):
    """Stands in for training and evaluation, and cuts off the command whose number is in `cut`.

    Only the vectors called "local" can be had.
    """

    class Commands(list):
        cut = None

    def measure(_, action, source, *arguments):
        ran.append(action)
        if action == "train":
            (run := arguments[arguments.index("--run") + 1]).mkdir(exist_ok=True)
            if "local" not in arguments:
                sys.exit("no such vectors")
            (run / "best.th").touch()
        if len(ran) == ran.cut:
            raise KeyboardInterrupt
        if action == "train":
            (run / "metrics.json").touch()
            (run / "model.tar.gz").write_bytes(gzip.compress(b"weights"))
        else:
            Path(source).with_name("dev.json").write_text('{"em": 0.25, "f1": 0.5}')
        return Cost(wall=0, cpu=90, megabytes=0, output="")

    ran = Commands()
    monkeypatch.setattr(compare, "measure", measure)
    return ran


@pytest.fixture
def table(monkeypatch, capsys, tmp_path, commands):
    def run(*arguments):
        capsys.readouterr()
        shared = ["--vectors", "local", "--runs", str(tmp_path)]
        monkeypatch.setattr(sys, "argv", ["", *shared, "train", "dev", *arguments])
        compare.main()
        return capsys.readouterr().out.splitlines()[3:]

    return run


def test_it_goes_on_where_it_stopped(table, commands, tmp_path):
    commands.cut = 3
    with pytest.raises(KeyboardInterrupt):
        table("ir_bidaf", "ablations/selu")
    assert table("ir_bidaf", "ablations/selu") == [
        "| ir_bidaf | 0 | 25.0 | 50.0 | 1.5 |",
        "| ablations/selu | 0 | 25.0 | 50.0 | interrupted |",
    ]
    assert commands == ["train", "evaluate", "train", "train", "evaluate"]
    assert len(list(tmp_path.glob("*/model.tar.gz"))) == 2
    assert not list(tmp_path.glob("*/*.th"))


@pytest.mark.parametrize(("kept", "then"), [(None, ["evaluate"]), (-4, ["train", "evaluate"])])
def test_only_a_whole_archive_ends_the_training(kept, then, table, commands, tmp_path):
    commands.cut = 2
    with pytest.raises(KeyboardInterrupt):
        table("ir_bidaf")
    (archive,) = tmp_path.glob("*/model.tar.gz")
    archive.write_bytes(archive.read_bytes()[:kept])
    table("ir_bidaf")
    assert commands[2:] == then


def test_configs_keep_their_models_and_share_a_budget(table, tmp_path):
    table("ir_bidaf", "downsampled_bidaf", "--batches", "7", "--seeds", "3")
    one, other = (json.loads(evaluate_file(str(path))) for path in tmp_path.glob("*.jsonnet"))
    assert one["model"] != other["model"]
    assert (one["trainer"], one["data_loader"]) == (other["trainer"], other["data_loader"])
    assert (one["data_loader"]["batches_per_epoch"], one["pytorch_seed"]) == (7, 3)


def test_an_overlay_reaches_each_config(table, tmp_path):
    table("ablations/selu", "--overlay", "{cell:: {type: 'lstm'}, trainer+: {grad_norm: 2}}")
    (path,) = tmp_path.glob("*.jsonnet")
    config = json.loads(evaluate_file(str(path)))
    assert (config["model"]["phrase_layer"]["type"], config["trainer"]["grad_norm"]) == ("lstm", 2)


def test_an_ablation_whose_own_vectors_cannot_be_had_is_marked(table, capsys):
    with pytest.raises(SystemExit, match=r"glove_uncased was not run:\nno such vectors"):
        table("ablations/glove_uncased", "ir_bidaf")
    assert capsys.readouterr().out.splitlines()[3:] == [
        "| ablations/glove_uncased | 0 | not run |  |  |",
        "| ir_bidaf | 0 | 25.0 | 50.0 | 1.5 |",
    ]


def test_a_mistyped_command_can_be_mended(table):
    with pytest.raises(SystemExit, match="no such vectors"):
        table("ir_bidaf", "--vectors", "loacl")
    assert table("ir_bidaf") == ["| ir_bidaf | 0 | 25.0 | 50.0 | 1.5 |"]


def test_another_budget_cannot_join_the_table(table, commands, capsys):
    table("ir_bidaf", "--batches", "7")
    with pytest.raises(SystemExit):
        table("ablations/selu", "--batches", "8")
    assert "choose other --runs" in capsys.readouterr().err
    assert commands == ["train", "evaluate"]
