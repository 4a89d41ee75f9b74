"""A first look with a rereader, everywhere that a model goes."""

import json
import shutil
import zipfile

import numpy as np
import pytest
import torch
from allennlp.data import Vocabulary
from transformers import BertForQuestionAnswering

import irbidaf
from irbidaf.answers.excerpts import Excerpt
from irbidaf.archives.packing import pack_ensemble
from irbidaf.archives.stored_models import read_stored
from irbidaf.cli.main import main
from irbidaf.export.exporting import export
from irbidaf.formats.questions import read_examples
from irbidaf.models.rereader import Rereader
from irbidaf.modules.piece_batches import passes
from irbidaf.runs.config import compose
from irbidaf.text.words import Words, split_words
from tests import tiny_models
from tests.configs import FOLDER, SAMPLE
from tests.support import PASSAGE, QUESTION, allennlp, query_of, scores, spans

PAIRS = [(e.question, e.passages[0]) for e in read_examples(SAMPLE / "dev.json")][:30]
PAIRS += [(QUESTION, PASSAGE * 70), (QUESTION, ["It rained.", PASSAGE, "Zoë 🚢"])]


def make_reader(folder):
    return tiny_models.make_bert(folder, PASSAGE.split(), BertForQuestionAnswering, 64, layers=2)


def run_training(config, parent, data, folder, **overrides):
    overrides = json.dumps({"trainer.num_epochs": 1} | overrides)
    arguments = ["--from", parent, "--train", data, "--dev", data, "--overrides", overrides]
    assert main(["train", config, "--run", *map(str, [folder, *arguments])]) == 0
    return folder / "model.tar.gz"


def answers_of(path, **options):
    return list(irbidaf.load(path, **options).ask_many(PAIRS, top_k=3))


@pytest.fixture(scope="module")
def archive(reader_archive, few_questions, tmp_path_factory):
    """Its pretrained model is gone."""
    base = make_reader(tmp_path_factory.mktemp("base"))
    keys = {"model.rereader.pretrained_file": base, "model.rereader.num_layers": 1}
    folder = tmp_path_factory.mktemp("two")
    run_training("rereader", reader_archive, few_questions, folder, **keys)
    shutil.rmtree(base)
    return folder / "model.tar.gz"


@pytest.fixture(scope="module")
def exported(archive, tmp_path_factory):
    export(archive, path := tmp_path_factory.mktemp("two") / "two.irbidaf")
    return path


def test_a_new_rereader_leaves_the_first_look_as_it_was(archive, reader_archive):
    assert answers_of(archive, quick=True) == answers_of(reader_archive) != answers_of(archive)
    layers = {key.split(".")[6] for key in read_stored(archive).weights if ".layer." in key}
    assert layers == {"0"}


@pytest.mark.parametrize(("int8", "agreement", "gap"), [(False, 0.95, 0.01), (True, 0.85, 0.05)])
def test_an_export_answers_as_its_archive_does(archive, int8, agreement, gap, tmp_path):
    export(archive, tmp_path / "two.irbidaf", int8)
    both = zip(answers_of(archive), answers_of(tmp_path / "two.irbidaf"), strict=True)
    # By text, since the repeats in the long passage tie.
    same = [(a, b) for a, b in both if a["best_span_str"] == b["best_span_str"]]
    assert len(same) >= agreement * len(PAIRS)
    assert np.mean([abs(scores(a)[0] - scores(b)[0]) for a, b in same]) < gap
    for a, b in same:
        assert b["no_answer_probability"] == pytest.approx(a["no_answer_probability"], abs=4 * gap)


def test_only_two_stages_need_format_2(exported, reader_export):
    def version(path):
        with zipfile.ZipFile(path) as file:
            return json.loads(file.read("manifest.json"))["version"]

    assert (version(reader_export), version(exported)) == (1, 2)
    assert answers_of(exported, quick=True) == answers_of(reader_export)


def test_an_export_keeps_the_rereaders_weights_to_within_their_rounding(archive, exported):
    exact, rounded = read_stored(archive).weights, read_stored(exported).weights
    gaps = [(exact[key] - rounded[key]).abs().max() for key in exact if key.startswith("rereader.")]
    assert 0 < max(gaps) < 1e-3


@pytest.mark.parametrize(
    ("config", "stages"),
    [
        ("reader", {"first look", "rereader"}),
        ("rereader", {"rereader"}),
        ("extensions/policy_gradient", {"first look"}),
    ],
)
def test_fine_tuning_an_export(config, stages, exported, few_questions, tmp_path):
    tuned = run_training(config, exported, few_questions, tmp_path / "run")
    old, new = read_stored(exported).weights, read_stored(tuned).weights
    moved = (k for k in new if "calibration" not in k and not torch.equal(old[k].float(), new[k]))
    assert {"rereader" if k.startswith("rereader.") else "first look" for k in moved} == stages


def test_a_parent_of_one_stage_or_a_quick_one_trains_one_stage(reader_export, exported):
    for parent, quick in ((reader_export, False), (exported, True)):
        config = compose(FOLDER / "reader.jsonnet", parent=str(parent), quick=quick)
        assert "rereader" not in json.dumps(config).replace(str(parent), "")


def test_a_run_goes_on_with_one_stage_after_its_parent_gains_a_second(
    reader_export, exported, few_questions, tmp_path
):
    parent = shutil.copy(reader_export, tmp_path / "parent.irbidaf")
    run_training("reader", parent, few_questions, tmp_path / "run").unlink()
    export(reader_export, parent, rereader=str(exported))
    archive = run_training("reader", parent, few_questions, tmp_path / "run")
    assert "rereader" not in read_stored(archive).config["model"]


def test_a_hugging_face_reader_needs_no_training(reader_export, cli, tmp_path):
    arguments = ["--rereader", make_reader(tmp_path / "qa"), "--output", tmp_path / "two.irbidaf"]
    assert cli("export", reader_export, *arguments)[0] == 0
    request = {"question": QUESTION, "passage": PASSAGE, "details": True}
    (prediction,) = irbidaf.load(tmp_path / "two.irbidaf").ask_many([request])
    best = prediction["answers"][0]
    assert any(span["start"] <= best["start"] < span["end"] for span in prediction["reread"])


def test_what_is_no_reader_is_refused_by_name(reader_export, bert, cli, tmp_path):
    for name, cause in ((bert, "not trained to answer"), (reader_export, "has no rereader")):
        status, _, errors = cli(
            "export", reader_export, "--rereader", name, "--output", tmp_path / "x"
        )
        assert status == 2
        assert f"{name}: this model " in errors
        assert cause in errors
    assert not (tmp_path / "x").exists()


@pytest.mark.parametrize("method", ["vote", "mean"])
def test_an_ensemble_of_one_model_twice_answers_as_that_model(method, archive, tmp_path):
    pack_ensemble([archive, archive], tmp_path / "both.tar.gz", method)
    for alone, both in zip(answers_of(archive), answers_of(tmp_path / "both.tar.gz"), strict=True):
        assert spans(both)[0] == spans(alone)[0]
        assert scores(both)[0] == pytest.approx(scores(alone)[0], rel=1e-3)


def test_evaluate_and_report_take_the_archive(archive, few_questions, cli, tmp_path):
    trained = json.loads((archive.parent / "metrics.json").read_text())
    assert allennlp("evaluate", archive, few_questions)["f1"] == trained["best_validation_f1"]
    assert cli("report", few_questions, "--model", archive, "--output", tmp_path / "r.html")[0] == 0
    assert "Activations" in (tmp_path / "r.html").read_text()


def test_a_batch_is_read_as_each_pair_is_alone(tmp_path):
    rereader, words = (
        Rereader(Vocabulary(), make_reader(tmp_path)).eval(),
        Words.of(PASSAGE, split_words),
    )
    pairs = [rereader.encode(QUESTION, Excerpt.of(words, [(0, stop)])) for stop in (17, 2, 15)]
    for pair, batched in zip(pairs, rereader.reread(pairs), strict=True):
        start, end = rereader.transformer(torch.tensor([pair.ids]), torch.tensor([pair.types]))
        alone = pair.logits(start[0].detach().numpy(), end[0].detach().numpy())
        np.testing.assert_allclose(np.hstack(batched), np.hstack(alone), atol=1e-5)


def test_a_rereader_alone_reads_to_the_end_of_a_window_that_does_not_fit(tmp_path):
    rereader = Rereader(Vocabulary(), make_reader(tmp_path)).eval()
    long, short = rereader.readings([query_of("zyxwvuts " * 200), query_of("The mill")])
    assert [len(reading.logits[0].start) for reading in (long, short)] == [200, 2]
    assert np.ptp(long.logits[0].start) < 10


def test_pairs_share_a_pass_unless_the_padding_costs_more():
    assert list(passes([10, 12, 200, 210])) == [slice(2, 4), slice(0, 2)]
