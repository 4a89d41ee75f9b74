"""What passes from ranking to formatting."""

from typing import NamedTuple

from irbidaf.text.queries import Query


class Candidate(NamedTuple):
    """A possible answer."""

    text: str
    passage: int
    start: int  # counted in the passage's characters, like `end`, which is exclusive
    end: int
    first: int  # counted in the passage's words, like `last`, which is inclusive
    last: int
    probability: float  # not calibrated

    @classmethod
    def of_words(
        cls, query: Query, passage: int, first: int, last: int, probability: float
    ) -> "Candidate":
        start, end = query.passages[passage].characters(first, last)
        text = query.passages[passage].text[start:end]
        return cls(text, passage, start, end, first, last, probability)
