import json

import pytest
from allennlp.common import Params

from irbidaf.archives.stored_models import read_stored
from irbidaf.data.dataset_reader import ExtractiveQaReader
from irbidaf.runs.config import compose
from tests.configs import FOLDER, ROOT, SAMPLE
from tests.support import PASSAGE, QUESTION, read_lines, write_lines

COLUMNS = ["--columns", "question=ask, in short,context=body", "--columns", "answer=reply,id=key"]


@pytest.fixture
def data(tmp_path):
    replies = {"a": ["Edith Halton"], "b": ["Napoleon"], "c": ["Napoleon", "Halton"], "d": []}
    records = [
        {"key": key, "ask, in short": QUESTION, "body": PASSAGE, "reply": reply}
        for key, reply in replies.items()
    ]
    return write_lines(tmp_path / "data.jsonl", records)


def test_the_commands_share_columns_and_count_absent_answers(cli, data, tmp_path):
    output = tmp_path / "answers.jsonl"
    assert cli("answer", data, *COLUMNS, "--output", output)[0] == 0
    assert [line["id"] for line in read_lines(output)] == list("abcd")
    _, scores, warning = cli("score", data, output, *COLUMNS)
    assert json.loads(scores)["exact_match"] == 25
    assert (
        "for 1 of 4 questions, no gold answer is in the passage (the first has the id b)" in warning
    )
    status, _, errors = cli("report", data, *COLUMNS, "--output", tmp_path / "report.html")
    assert status == 0
    assert warning in errors


def test_training_gives_the_columns_to_both_readers(cli, data, tmp_path, monkeypatch):
    configs = []
    monkeypatch.setattr(
        "irbidaf.runs.starting.train_without_lock", lambda config, *_, **__: configs.append(config)
    )
    files = ["--train", data, "--dev", data, "--run", tmp_path / "run"]
    assert cli("train", "demo", *files, *COLUMNS)[0] == 0
    for key, count in (("dataset_reader", 3), ("validation_dataset_reader", 4)):
        params = Params({"columns": configs[0][key].as_dict()["columns"]})
        reader = ExtractiveQaReader.from_params(params, for_training=key == "dataset_reader")
        assert len(list(reader.read(str(data)))) == count


def test_a_validation_file_may_keep_the_usual_names():
    overrides = '{"validation_dataset_reader.columns": {}}'
    dev, columns = str(SAMPLE / "dev.json"), {"question": "ask"}
    config = compose(FOLDER / "fast.jsonnet", dev=dev, columns=columns, overrides=overrides)
    assert config["dataset_reader"]["columns"] == columns
    assert config["validation_dataset_reader"]["columns"] == {}


def test_fine_tuning_does_not_inherit_the_parents_columns(monkeypatch, tmp_path):
    parent = read_stored(path := str(ROOT / "fixtures/release/word_vectors.tar.gz"))
    for key in ("dataset_reader", "validation_dataset_reader"):
        parent.config[key]["columns"] = {"question": "old"}
    monkeypatch.setattr("irbidaf.runs.fine_tuning.read_stored", lambda _: parent)
    overlay = "{dataset_reader+: {columns: {question: 'new'}}}"
    (own := tmp_path / "own.jsonnet").write_text(f"(import '{FOLDER}/demo.jsonnet') + {overlay}")
    config = compose(own, parent=path)
    assert config["dataset_reader"]["columns"] == {"question": "new"}
    assert "columns" not in config["validation_dataset_reader"]


@pytest.mark.parametrize("text", ["question", "query=ask", "id=a,id=b", "id="])
def test_a_bad_option_is_refused(cli, data, text):
    with pytest.raises(SystemExit, match="2"):
        cli("score", data, data, "--columns", text)
