import re
from statistics import mean

import pytest

from recipes.office_questions import FAMILIES, records


@pytest.fixture(scope="module")
def made():
    return list(records(2000, seed=1))


def test_an_answer_stands_at_its_offset(made):
    for record in made:
        for answer in record["answers"]:
            assert answer["text"].strip()
            assert record["context"].startswith(answer["text"], answer["answer_start"])


def test_every_family_is_used_and_no_notation_is_left(made):
    assert {record["title"] for record in made} == set(FAMILIES)
    for record in made:
        text = " ".join(record.get(key, "") for key in ("heading", "question", "context"))
        assert not re.search(r"[<{}|\[\]\x02\x03]|\bKEY\b|\B@|#\B", text)


def test_the_seed_decides_the_records(made):
    assert list(records(50, seed=1)) == made[:50]
    assert next(records(1, seed=2))["context"] != made[0]["context"]


@pytest.mark.parametrize(
    "cue",
    [
        lambda record: "heading" in record,
        lambda record: len(record["context"]) > 250,
        lambda record: "; " in record["context"],
        lambda record: record["question"].endswith("?"),
    ],
    ids=["heading", "length", "table", "question mark"],
)
def test_three_in_ten_are_unanswerable_with_or_without_a_cue(made, cue):
    for present in (True, False):
        share = mean(not record["answers"] for record in made if cue(record) == present)
        assert share == pytest.approx(0.3, abs=0.06)
