import pytest

from irbidaf.text.alignment import locate
from irbidaf.text.examples import Gold
from tests.support import query_of

PASSAGE = "A party for art, then more art in  New York, 1854-59."


@pytest.mark.parametrize(
    ("gold", "expected"),
    [
        (Gold("art", 27), (27, 30, False)),
        (Gold("art", 25), (27, 30, True)),
        (Gold("art", 0), (12, 15, True)),
        (Gold("art", -1), (12, 15, True)),
        (Gold("art"), (12, 15, True)),
        (Gold(" art", 11), (12, 15, False)),
        (Gold("IN new york"), (31, 43, True)),
        (Gold("Paris", 3), None),
    ],
)
def test_an_answer_is_found_nearest_to_its_offset(gold, expected):
    assert locate(gold, PASSAGE) == expected


def test_an_answer_inside_a_word_keeps_that_word():
    query = query_of("The 1850s were wet.", answers=(Gold("1850", 4),))
    assert query.gold_span().words == (1, 1)


def test_a_later_gold_answer_stands_in_for_one_that_is_nowhere():
    query = query_of("No.", "It was red.", answers=(Gold("crimson"), Gold("red")))
    assert query.gold_span()[:2] == (1, (2, 2))
