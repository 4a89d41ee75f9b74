import csv
import json
from pathlib import Path

import pytest

FIELDS = ["--field", "designer=Who designed the mill?", "--field", "year=When did the mill open?"]
MILLS = {
    "corby.txt": "The mill opened in 1861.\n\nIt was designed by Edith Halton.",
    "derby.md": "# Derby\n\nThe mill was designed by Owen Marsh. It opened in 1902.",
}


@pytest.fixture(autouse=True)
def _beside_mills(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mills").mkdir()
    for name, text in MILLS.items():
        Path("mills", name).write_text(text)


def rows_of(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def test_each_file_gets_a_row_of_values_with_scores_and_places(cli):
    assert cli("extract", "mills", *FIELDS, "--output", "mills/table.csv") == (0, "", "")
    corby, derby = rows_of("mills/table.csv")
    assert 0.5 < float(corby.pop("designer_score")) <= 1
    assert 0.5 < float(corby.pop("year_score")) <= 1
    assert corby == {
        "file": "mills/corby.txt",
        "designer": "Edith Halton",
        "designer_place": "line 3",
        "year": "1861",
        "year_place": "line 1",
        "error": "",
        "designer_question": "Who designed the mill?",
        "year_question": "When did the mill open?",
        "path": str(Path("mills/corby.txt").absolute()),
    }
    assert (derby["designer"], derby["year"]) == ("Owen Marsh", "1902")
    assert cli("extract", "mills", *FIELDS, "--output", "mills/table.csv")[0] == 0


def test_a_cell_below_the_least_score_is_empty_and_keeps_its_score(cli):
    fields = [*FIELDS, "--field", "enzyme=Which enzyme digests starch?"]
    assert cli("extract", "mills", *fields, "--min-score", 0.5, "--output", "table.csv")[0] == 0
    corby, _ = rows_of("table.csv")
    assert (corby["year"], corby["enzyme"], corby["enzyme_place"]) == ("1861", "", "")
    assert float(corby["enzyme_score"]) < 0.5


def test_a_broken_file_costs_its_own_row(cli):
    Path("mills/cut.pdf").write_text("%PDF-1.7 and no more")
    status, _, errors = cli("extract", "mills", *FIELDS, "--output", "table.jsonl")
    corby, cut, derby = map(json.loads, Path("table.jsonl").read_text().splitlines())
    assert (status, errors) == (1, f"irbidaf: {cut['error']}\n")
    assert cut["error"].startswith("mills/cut.pdf: ")
    assert (corby["year"], cut["year"], derby["year"]) == ("1861", "", "1902")


def test_fields_may_come_from_a_file(cli):
    lines = ["# About mills", FIELDS[1], "", FIELDS[3].replace("=", " = ")]
    Path("fields.txt").write_text("\n".join(lines), encoding="utf-8-sig", newline="\r\n")
    listed = cli("extract", "mills", "--fields", "fields.txt", "--output", "-")
    assert listed == cli("extract", "mills", *FIELDS, "--output", "-")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name a field"),
        (["--field", "Who?"], "--field: expected NAME=QUESTION, not 'Who?'"),
        (["--field", "who="], '--field: for "who", the question is empty'),
        (["--field", "a=Who?", "--field", "a=When?"], '"a" is named twice'),
        (["--field", "a=Who?", "--field", "a_score=When?"], 'two columns named "a_score"'),
        (["--field", "file=Who?"], 'two columns named "file"'),
        (["--fields", "mills/corby.txt"], "mills/corby.txt, line 1: expected NAME=QUESTION"),
        ([*FIELDS, "mils"], "mils: No such file"),
        ([*FIELDS, "--output", "mills/corby.txt"], "would overwrite an input"),
    ],
)
def test_bad_arguments_are_refused(arguments, cause, cli):
    status, output, errors = cli("extract", "mills", "--output", "-", *arguments)
    assert (status, output) == (2, "")
    assert cause in errors


def test_a_corrected_table_trains_and_scores(cli, reader_archive):
    cli("extract", "mills", *FIELDS, "--output", "table.csv")
    Path("table.csv").write_text(Path("table.csv").read_text().replace("Owen Marsh", "Marsh"))
    cli("answer", "table.csv", "--output", "answers.jsonl")
    assert json.loads(cli("score", "table.csv", "answers.jsonl")[1])["exact_match"] == 75
    once = ["--overrides", '{"trainer.num_epochs": 1}']
    training = ["--from", reader_archive, "--train", "table.csv", "--run", "run", *once]
    assert cli("train", "reader", *training)[0] == 0
    assert cli("extract", "mills", *FIELDS, "--model", "run", "--output", "again.csv")[0] == 0
    assert len(rows_of("again.csv")) == 2
