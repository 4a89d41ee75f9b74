"""The Python API, the commands, their flags and their output, as the release's manual gave them."""

import json
import os
from pathlib import Path

import pytest
from allennlp.commands import main as allennlp_main

import irbidaf
from irbidaf.cli.main import main
from tests.release.pinned import ANSWERS, REQUESTS, assert_holds

pytestmark = pytest.mark.usefixtures("in_release")

MODEL = "word_pieces.tar.gz"
PINNED = ANSWERS[MODEL]["predictions"]
WHO, MILL = REQUESTS[0]["question"], REQUESTS[0]["passage"]
READER_FLAGS = ("--model", MODEL, "--max-answer-length", 5, "--threads", 1)
TABLE = f"""id,question,context,answer
who,{WHO},{MILL},Edith
when,When did the mill open?,{MILL},1861
"""


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def write_lines(path, records):
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records))


def test_the_bundled_reader_answers_by_default_and_by_name():
    """Its weights may change, and its answers with them."""
    for reader in (irbidaf.load(), irbidaf.load("bundled")):
        prediction = reader.ask(WHO, MILL)
        [best] = prediction["answers"]
        assert prediction.keys() >= PINNED[0].keys()
        assert best.keys() >= PINNED[0]["answers"][0].keys()
        assert prediction["best_span_str"] == best["text"] == MILL[best["start"] : best["end"]]
        assert 0 <= prediction["no_answer_probability"] <= 1
        assert 0 < best["score"] <= 1


def test_load_and_ask_take_their_keywords():
    reader = irbidaf.load(path=MODEL, threads=1, max_answer_length=1, no_answer_threshold=0.0)
    prediction = reader.ask(question=WHO, passage=["It rained.", MILL], top_k=2)
    assert (prediction["best_span_str"], prediction["best_span"]) == ("", [-1, -1])
    assert [len(answer["text"].split()) for answer in prediction["answers"]] == [1, 1]
    best = prediction["answers"][0]
    assert (best["passage"], MILL[best["start"] : best["end"]]) == (1, best["text"])


def test_ask_many_takes_pairs_and_mappings_and_yields_errors_in_place():
    requests = [
        (WHO, MILL),
        {"id": "blank", "question": "", "passage": MILL},
        {"qid": "q3", "question": WHO, "context": MILL, "top_k": 3},
    ]
    pair, error, mapping = irbidaf.load(MODEL).ask_many(requests=iter(requests), top_k=2)
    assert (pair["best_span_str"], len(pair["answers"])) == ("Edith Halton", 2)
    assert error["id"] == "blank"
    assert "question" in error["error"]
    assert (mapping["id"], len(mapping["answers"])) == ("q3", 3)


def test_empty_input_raises_input_error():
    with pytest.raises(irbidaf.InputError):
        irbidaf.load("int8.irbidaf").ask(WHO, "")


def test_ask_prints_the_answer_with_its_file_and_line(cli):
    Path("mill.txt").write_text(MILL.replace(". ", ".\n"))
    status, output, _ = cli("ask", WHO, "mill.txt", *READER_FLAGS)
    assert status == 0
    assert output.startswith("Edith Halton  (score ")
    assert "mill.txt:2: It was designed by [[Edith Halton]]." in output
    _, output, _ = cli("ask", WHO, "mill.txt", "--json", "--top-k", 2, *READER_FLAGS)
    best, _ = json.loads(output)["answers"]
    assert_holds(best, {"text": "Edith Halton", "file": "mill.txt", "line": 2, "start": 45})


def test_ask_reads_standard_input(cli, monkeypatch):
    Path("mill.txt").write_text(MILL)
    # The command closes the descriptor.
    with open(os.open("mill.txt", os.O_RDONLY), closefd=False) as file:
        monkeypatch.setattr("sys.stdin", file)
        status, output, _ = cli("ask", WHO, "--json", "--model", MODEL)
    assert status == 0
    assert_holds(json.loads(output)["answers"], PINNED[0]["answers"])


def test_answer_writes_a_line_for_each_question_and_its_status_tells_of_errors(cli):
    write_lines("in.jsonl", [*REQUESTS, {"question": WHO}])
    assert cli("answer", "in.jsonl", "--output", "out.jsonl", "--model", MODEL)[0] == 1
    *found, error = read_lines("out.jsonl")
    assert_holds(found, [pinned | {"id": n} for n, pinned in enumerate(PINNED)])
    assert error["error"]
    assert cli("answer", "missing.jsonl", "--output", "out.jsonl", "--model", MODEL)[0] == 2


def test_answer_writes_the_official_form(cli):
    Path("in.csv").write_text(TABLE)
    flags = ["--official", "--no-answer-threshold", 0.07, "--top-k", 2, *READER_FLAGS]
    status, output, _ = cli("answer", "in.csv", "--output", "-", *flags)
    assert (status, json.loads(output)) == (0, {"who": "", "when": "1861"})


@pytest.mark.parametrize(
    "predictions",
    [
        [{"who": "Edith Halton", "when": "1861"}],
        [PINNED[0] | {"id": "who"}, PINNED[1] | {"id": "when"}],
    ],
    ids=["official", "lines"],
)
def test_score_reads_stored_predictions(predictions, cli):
    Path("in.csv").write_text(TABLE)
    write_lines("predictions", predictions)
    status, output, _ = cli("score", "in.csv", "predictions")
    assert status == 0
    assert_holds(json.loads(output), {"exact_match": 50.0, "f1": 100 * (2 / 3 + 1) / 2})


def test_the_held_out_share_is_the_one_that_released_models_did_not_train_on(cli):
    flags = ["--output", "-", "--official", "--model", "int8.irbidaf"]
    _, output, _ = cli("answer", "train.json#held-out", *flags)
    assert list(json.loads(output)) == json.loads(Path("held_out.json").read_text())


def test_report_writes_a_page(cli):
    Path("in.csv").write_text(TABLE)
    flags = ["--output", "report.html", "--no-answer-threshold", 0.9, *READER_FLAGS]
    assert cli("report", "in.csv", *flags)[0] == 0
    assert "Edith Halton" in Path("report.html").read_text()


def test_configs_copies_out_every_config_that_the_release_had(cli):
    assert cli("configs", "copied")[0] == 0
    released = [*Path("training_config").rglob("*sonnet"), Path("fixtures/sample/train.json")]
    assert [path for path in released if not Path("copied", path).is_file()] == []


@pytest.mark.parametrize("method", ["mean", "max"])
def test_ensemble_pools_probabilities(method, cli):
    members = ["word_vectors.tar.gz", "every_part.tar.gz"]
    assert cli("ensemble", *members, "--method", method, "--output", "new.tar.gz")[0] == 0
    pooled = irbidaf.load("new.tar.gz").ask(WHO, MILL)
    assert pooled["best_span_str"] == ANSWERS["mean.tar.gz"]["predictions"][0]["best_span_str"]


def test_the_version_is_printed(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"irbidaf {irbidaf.__version__}\n"


def test_allennlp_evaluates_and_predicts(monkeypatch):
    def allennlp(command, data, *flags):
        flags = [*flags, "--output-file", command, "--include-package", "irbidaf"]
        monkeypatch.setattr("sys.argv", ["allennlp", command, MODEL, data, *flags])
        allennlp_main()

    Path("in.csv").write_text(TABLE)
    allennlp("evaluate", "in.csv")
    assert_holds(json.loads(Path("evaluate").read_text()), {"em": 0.5, "f1": (2 / 3 + 1) / 2})
    threshold = ["--predictor-args", '{"no_answer_threshold": 0.07}']
    allennlp("predict", "in.csv", "--use-dataset-reader", "--silent", *threshold)
    assert [line["best_span_str"] for line in read_lines("predict")] == ["", "1861"]
