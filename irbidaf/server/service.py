"""Gives each request its turn with the reader: short ones in one lane, and long ones in another."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from irbidaf.answers.predictions import Prediction
from irbidaf.errors import InputError
from irbidaf.runtime.reader import Reader
from irbidaf.server.refusal import Refusal
from irbidaf.server.served_documents import ServedDocuments
from irbidaf.text.examples import Example, parse_request, with_optional_passage

Result = TypeVar("Result")

MAX_QUESTIONS, MAX_PASSAGES = 1_000, 10_000
MAX_DETAILED_CHARACTERS = 100_000  # details are some fifty times the size of their text
MAX_META_CHARACTERS = 100_000_000  # each answer repeats its passage's other keys
SHORT_CHARACTERS = 20_000
SHORT_WAITING, LONG_WAITING = 256, 8
_PASSAGE_COST = 200  # a window takes about this many characters' time, however few it has
_USUAL_QUESTION = 100  # characters; a longer one multiplies a text's time and its attention


class Lane:
    """Threads with a queue of fixed length. Only the event loop may call `run`."""

    def __init__(self, threads: int, waiting: int, retry_seconds: int) -> None:
        self._pool, self._room = ThreadPoolExecutor(threads, "irbidaf-lane"), threads + waiting
        self._retry = {"Retry-After": str(retry_seconds)}

    async def run(self, work: Callable[[], Result]) -> Result:
        if not self._room:
            raise Refusal(503, "the server is busy; try again in a moment", self._retry)
        self._room -= 1
        try:
            return await asyncio.wrap_future(self._pool.submit(work))
        finally:
            self._room += 1


class Service:
    def __init__(self, reader: Reader, documents: ServedDocuments | None, threads: int) -> None:
        self.reader, self.documents = reader, documents
        self._short, self._long = Lane(threads, SHORT_WAITING, 1), Lane(1, LONG_WAITING, 10)

    def parse(self, record: Any) -> Example:
        return parse_request(with_optional_passage(record) if self.documents else record)

    async def answer(self, examples: Sequence[Example]) -> list[Prediction]:
        predictions = self.reader.ask_many(map(self.supply, examples))
        return await self.in_turn(examples, lambda: list(predictions))

    def supply(self, example: Example) -> Example:
        """Gives the served documents' passages to a question that has none."""
        if self.documents is None or _has_text(example):
            return example
        try:
            return self.documents.current().supply(example)
        except InputError as error:  # no fault of the request
            raise Refusal(503, str(error), {"Retry-After": "10"}) from None

    async def in_turn(self, examples: Sequence[Example], work: Callable[[], Result]) -> Result:
        require_at_most(MAX_PASSAGES, sum(len(e.passages) for e in examples), "passages")
        detailed = sum(self.size(example) for example in examples if example.details)
        what = "characters to give details of, allowing for long questions"
        require_at_most(MAX_DETAILED_CHARACTERS, detailed, what)
        require_at_most(MAX_META_CHARACTERS, sum(map(_meta_size, examples)), 'characters of "meta"')
        size = sum(self.size(example, _PASSAGE_COST) for example in examples)
        return await (self._short if size <= SHORT_CHARACTERS else self._long).run(work)

    def size(self, example: Example, per_passage: int = 0) -> int:
        """The characters to read, counted more than once for a long question."""
        if self.documents and not _has_text(example):
            characters = self.documents.characters_read
        else:
            characters = sum(map(len, (*example.passages, *example.headings)))
        characters += per_passage * len(example.passages)
        return characters * max(len(example.question), _USUAL_QUESTION) // _USUAL_QUESTION


def _meta_size(example: Example) -> int:
    """The most that its answers could carry back."""
    pairs = zip(example.passages, example.metas, strict=False)
    return sum(min(example.top_k, len(text)) * len(str(meta)) for text, meta in pairs if meta)


def _has_text(example: Example) -> bool:
    return any(map(str.strip, example.passages))


def require_at_most(limit: int, count: int, what: str) -> None:
    if count > limit:
        raise Refusal(413, f"the request has {count:,} {what}; the limit is {limit:,}")
