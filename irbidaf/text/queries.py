"""An example made ready for a model: split into words and cut into windows."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from irbidaf.text.alignment import locate_each
from irbidaf.text.examples import Example
from irbidaf.text.windows import Window, cut_windows
from irbidaf.text.words import Splitter, Words


class GoldSpan(NamedTuple):
    passage: int
    words: tuple[int, int]  # the first and the last
    repaired: bool
    widened: bool  # the answer starts or ends inside one of these words


@dataclass(frozen=True, slots=True)
class Query:
    example: Example
    question: Words
    passages: list[Words]
    windows: list[Window]

    def window_words(self, window: Window) -> list[str]:
        return self.passages[window.passage].words[window.start : window.end]

    def to_json(self) -> dict[str, Any]:
        """What `allennlp evaluate --predictions-output-file` writes about the input."""
        return {"id": self.example.id, "question": self.example.question}

    def gold_span(self) -> GoldSpan | None:
        """Where the first gold answer that can be found lies."""
        if self.example.error:
            return None
        for found in locate_each(self.example.answers or (), self.example.passages):
            passage = self.passages[found.passage]
            if span := passage.covering(found.start, found.end):
                start, end = passage.characters(*span)
                widened = start < found.start or found.end < end
                return GoldSpan(found.passage, span, found.repaired, widened)
        return None


class QueryMaker:
    """Turns examples into queries, splitting a passage once for all its questions."""

    remembered_characters = 2_000_000

    def __init__(self, splitter: Splitter, window_size: int, window_overlap: int) -> None:
        if not 0 <= window_overlap < window_size:
            raise ValueError(
                f"window_overlap ({window_overlap}) must be at least 0 and "
                f"less than window_size ({window_size})"
            )
        self.splitter = splitter
        self.window_size = window_size
        self.window_overlap = window_overlap
        self._remembered: dict[str, Words] = {}
        self._characters = 0

    def __call__(self, example: Example) -> Query:
        if example.error:
            # One stand-in word lets the example keep its place in a batch.
            word = Words.of("?", self.splitter)
            return Query(example, word, [word], cut_windows(0, len(word), self.window_size, 0))
        question = Words.of(example.question, self.splitter)
        passages = [self._split_passage(text) for text in example.passages]
        windows = [
            window
            for index, passage in enumerate(passages)
            for window in cut_windows(index, len(passage), self.window_size, self.window_overlap)
        ]
        if not question or not windows:
            empty = "passage" if question else "question"
            return self(replace(example, error=f"the {empty} is empty"))
        return Query(example, question, passages, windows)

    def _split_passage(self, text: str) -> Words:
        words = self._remembered.get(text)
        if words is None:
            if self._characters > self.remembered_characters:
                self._remembered, self._characters = {}, 0
            words = self._remembered[text] = Words.of(text, self.splitter)
            self._characters += len(text)
        return words
