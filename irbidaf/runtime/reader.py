"""What `irbidaf.load` returns."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from numbers import Integral
from typing import Any, Protocol

from irbidaf.answers.predictions import Prediction
from irbidaf.answers.thresholds import Thresholds
from irbidaf.documents.citations import answer_and_cite
from irbidaf.documents.collection import Collection
from irbidaf.errors import InputError
from irbidaf.files import FilePath, blaming
from irbidaf.runtime.export_file import BUNDLED, is_export, model_path
from irbidaf.runtime.training_extra import require_training_extra
from irbidaf.text.examples import Example, parse_request, with_optional_passage

Request = Mapping[str, Any] | tuple[str, str | Sequence[str] | Collection] | Example

# Questions are answered in chunks, so that memory does not grow with the input.
_CHUNK_QUESTIONS, _CHUNK_CHARACTERS = 256, 250_000


class Answerer(Protocol):
    """What runs a stored model. Several threads may call one at once."""

    has_no_answer: bool

    def __call__(self, examples: Sequence[Example]) -> list[Prediction]:
        """A prediction or an error record for each example, in order."""


class Reader:
    """A loaded model. Several threads may use one at once."""

    def __init__(
        self,
        path: FilePath | None = None,
        *,
        threads: int | None = None,
        max_answer_length: int | None = None,
        no_answer_threshold: float | None = None,
        min_score: float | None = None,
        quick: bool = False,
    ) -> None:
        for name, value in (("threads", threads), ("max_answer_length", max_answer_length)):
            if value is not None and (not isinstance(value, Integral) or value < 1):
                raise InputError(f"{name} must be a whole number of at least 1, not {value!r}")
        path = model_path(path)
        self._answer = _load_answerer(path, threads, max_answer_length, quick)
        self._name, self._thresholds = path, Thresholds()
        self._thresholds = self._thresholds_with(no_answer_threshold, min_score)
        self._path = None if path == BUNDLED else os.path.abspath(path)
        self._options = {
            "threads": threads,
            "max_answer_length": max_answer_length,
            "no_answer_threshold": no_answer_threshold,
            "min_score": min_score,
            "quick": quick,
        }

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the path and the options, and the model is loaded where it arrives."""
        return _unpickle, (self._path, self._options)

    def ask(
        self,
        question: str,
        passage: str | Sequence[str] | Collection,
        top_k: int = 1,
        *,
        no_answer_threshold: float | None = None,
        min_score: float | None = None,
    ) -> Prediction:
        """The prediction for one question, on a passage, a list of them or a collection.

        A threshold given here takes the place of the reader's own. Raises `InputError` if the
        input is empty or past the limits.
        """
        (prediction,) = self.ask_many(
            [(question, passage)],
            top_k,
            no_answer_threshold=no_answer_threshold,
            min_score=min_score,
        )
        if "error" in prediction:
            raise InputError(prediction["error"])
        return prediction

    def ask_many(
        self,
        requests: Iterable[Request],
        top_k: int = 1,
        *,
        documents: Collection | None = None,
        no_answer_threshold: float | None = None,
        min_score: float | None = None,
    ) -> Iterator[Prediction]:
        """A prediction or an error record for each request, in order, as they are needed.

        A request is a `(question, passage)` pair, or a mapping like a line of `irbidaf answer`.
        One without a passage is asked of `documents`.
        """
        thresholds = self._thresholds_with(no_answer_threshold, min_score)
        for chunk in _chunks(_to_example(request, top_k, documents) for request in requests):
            yield from map(thresholds.apply, answer_and_cite(self._answer, chunk))

    def _thresholds_with(self, *given: float | None) -> Thresholds:
        checked = Thresholds(*given).checked(self._answer.has_no_answer, self._name)
        return checked.or_else(self._thresholds)


def _unpickle(path: str | None, options: Mapping[str, Any]) -> Reader:
    with blaming(file := model_path(path)):
        modified = os.stat(file).st_mtime_ns
    return _load_once(path, modified, **options)


@lru_cache(maxsize=2)  # a pool sends the reader again with every task
def _load_once(path: str | None, modified: int, **options: Any) -> Reader:
    return Reader(path, **options)


def _load_answerer(
    path: FilePath, threads: int | None, max_answer_length: int | None, quick: bool
) -> Answerer:
    if is_export(path):
        from irbidaf.runtime.onnx_answerer import OnnxAnswerer

        return OnnxAnswerer(path, threads, max_answer_length, quick)
    require_training_extra(f"{path}: an AllenNLP archive")
    from irbidaf.archives.answerer import ArchiveAnswerer

    return ArchiveAnswerer(path, threads, max_answer_length, quick)


def _to_example(request: Request, top_k: int, documents: Collection | None) -> Example:
    match request:
        case (question, Collection() as documents):
            request = {"question": question}
    example = _parse(with_optional_passage(request) if documents else request, top_k)
    return documents.supply(example) if documents else example


def _parse(request: Request, top_k: int) -> Example:
    if isinstance(request, Example):
        return request
    if isinstance(request, tuple | list) and len(request) == 2:
        question, passage = request
        if isinstance(passage, list | tuple):
            return parse_request({"question": question, "passages": list(passage)}, top_k)
        return parse_request({"question": question, "passage": passage}, top_k)
    return parse_request(request, top_k)


def _chunks(examples: Iterable[Example]) -> Iterator[list[Example]]:
    chunk, characters = [], 0
    for example in examples:
        chunk.append(example)
        characters += sum(map(len, example.passages))
        if len(chunk) >= _CHUNK_QUESTIONS or characters >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
