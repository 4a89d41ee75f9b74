import pytest

from irbidaf.answers.scoring import Scorer, compare


@pytest.mark.parametrize(
    ("prediction", "golds", "expected"),
    [
        ("The  Mill!", ["a mill"], (1, 1)),
        ("old red mill", ["red barn", "mill"], (0, 0.5)),
        ("go go go", ["go"], (0, 0.5)),
        ("theatre", ["atre"], (0, 0)),
        ("", ["mill"], (0, 0)),
    ],
)
def test_exact_match_and_f1(prediction, golds, expected):
    assert compare(prediction, golds) == pytest.approx(expected)


def test_the_two_official_scripts_differ_on_answers_that_normalise_to_nothing():
    assert compare(".", ["the"]) == (1, 0)
    assert compare(".", ["the"], version_2=True) == (1, 1)
    assert compare("", ["the", "mill"], version_2=True) == (0, 0)


def test_one_unanswerable_question_brings_in_the_second_rules():
    scorer = Scorer()
    scorer.add(".", ["the"])
    assert scorer.means() == (1, 0)
    scorer.add("", [])
    scorer.add("mill", [])
    scorer.add(None, [])
    assert scorer.means() == (0.5, 0.5)
