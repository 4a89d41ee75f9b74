"""Finds the sentence and the line that a part of a text is in."""

import re
from typing import NamedTuple

from irbidaf.text.scripts import THAI_AND_LAO

# Chinese and Japanese, Devanagari, Arabic and Urdu, Armenian, Ethiopic, Khmer and Burmese.
_OTHER_STOPS = "。！？｡।॥؟۔։።។။"

# It opens with one set of characters, which lets the search skip ahead.
SENTENCE_BREAK = re.compile(
    rf"""[.!?\n{_OTHER_STOPS}{THAI_AND_LAO}] (?:
        (?<=[.!?]) (?<!\b[A-Z].) (?<!\b(?:St|Mr|Ms|Dr|No|vs|Jr|Mt).) (?<!\bMrs.)
            ["'”’)\]]* \s+ (?=[^a-z\s])
      | (?<=[a-z]{{4}}[.!?]) \s+                  # text that is all in lower case
      | (?<=[{_OTHER_STOPS}]) [{_OTHER_STOPS}”’」』）]*
      | (?<=[{THAI_AND_LAO}]{{20}}) [ ]+ (?=[{THAI_AND_LAO}])  # a space is their only stop
      | (?<=\n) \s* \n
      | (?<=\n) (?=[ \t]* (?: [-*+•|] | \d+[.)] | [A-Z][\w /-]{{0,30}}: ) \s)  # item, row, key
    )""",
    re.VERBOSE,
)


class Sentence(NamedTuple):
    start: int
    end: int  # after the white space that follows the sentence
    # Whether the sentence goes on past that side.
    cut_at_start: bool
    cut_at_end: bool


def sentence_around(text: str, start: int, end: int, reach: int) -> Sentence:
    """What holds `text[start:end]`, with at most `reach` characters on either side of it."""
    low, high = max(start - reach, 0), min(end + reach, len(text))
    breaks = list(SENTENCE_BREAK.finditer(text, low, high))
    opening = next((found.end() for found in reversed(breaks) if found.end() <= start), None)
    closing = next((found.end() for found in breaks if found.end() >= end), None)
    return Sentence(
        opening or low,
        closing or high,
        cut_at_start=opening is None and low > 0,
        cut_at_end=closing is None and high < len(text),
    )


def line_number(text: str, at: int) -> int:
    """The line that `text[at]` is on, counted from 1."""
    return 1 + text.count("\n", 0, at)
