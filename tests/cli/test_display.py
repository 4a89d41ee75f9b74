import pytest

from irbidaf.cli.display import marked_answer, printable

REORDERING = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


@pytest.mark.parametrize("control", "\x1b\x9b" + REORDERING, ids=ascii)
def test_a_terminal_is_given_nothing_to_obey(control):
    text = f"Pay {control}120{control} now"
    assert marked_answer(text, 4, 8) == "Pay [[\ufffd120]]\ufffd now"


def test_right_to_left_words_and_their_joiners_stay():
    text = "טחנה آسیاب\u200cها 👩\u200d🔧"
    assert printable(text) == text
