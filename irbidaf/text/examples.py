"""One question with its passages, and how it is read from a JSON object."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from irbidaf.errors import InputError
from irbidaf.text.golds import Gold, parse_golds
from irbidaf.text.limits import refusal
from irbidaf.text.records import OBJECTS, describe, field, record_id
from irbidaf.text.teacher_labels import TeacherLabel, parse_label


@dataclass(frozen=True, slots=True)
class Example:
    id: Any = None
    question: str = ""
    passages: tuple[str, ...] = ()
    # None when the data has no answers; empty when the question is unanswerable.
    answers: tuple[Gold, ...] | None = None
    article: str | None = None
    top_k: int = 1
    details: bool = False
    max_answer_length: int | None = None  # in words; it can only tighten the model's own limit
    # Why the question cannot be answered. It still travels, so that output keeps the input's order.
    error: str | None = None
    # What stands above each passage, such as its title. Empty when none has a heading.
    headings: tuple[str, ...] = ()
    # The other keys of each passage that was given as a mapping. Empty when none was.
    metas: tuple[Mapping[str, Any] | None, ...] = ()
    teacher: TeacherLabel | None = None

    def heading(self, passage: int) -> str:
        return self.headings[passage] if self.headings else ""

    @property
    def gold_texts(self) -> list[str]:
        return [gold.text for gold in self.answers or ()]


def parse_example(record: Any, top_k: int = 1, with_answers: bool = True) -> Example:
    """Raises `InputError` for a wrong shape; an empty or oversized text only sets `error`."""
    if not isinstance(record, OBJECTS):
        raise InputError(f"expected a JSON object, found {describe(record)}")
    question, (passages, metas) = field(record, "question", str), _passages(record)
    if record.get("top_k") is not None:
        top_k = record["top_k"]
    if not isinstance(top_k, (int, Integral)) or isinstance(top_k, bool) or top_k < 1:
        raise InputError(f'"top_k" must be a whole number of at least 1, not {top_k!r}')
    title = record.get("title")
    headings = tuple(_heading(meta) or _heading(record) for meta in metas)
    return Example(
        id=record_id(record),
        question=question,
        passages=passages,
        answers=parse_golds(record, passages) if with_answers else None,
        article=str(title) if title else None,
        top_k=int(top_k),
        details=record.get("details") is not None and field(record, "details", bool),
        error=refusal(question, passages),
        headings=headings if any(headings) else (),
        metas=metas if any(meta is not None for meta in metas) else (),
        teacher=parse_label(record, passages) if with_answers else None,
    )


def to_record(example: Example) -> dict[str, Any]:
    """The question as flat training data, which `parse_example` reads back."""
    record = {"id": example.id, "title": example.article, "question": example.question}
    if len(example.passages) == 1:
        record |= {"heading": example.heading(0) or None, "context": example.passages[0]}
    else:
        record["passages"] = [
            {"heading": heading, "text": text} if (heading := example.heading(number)) else text
            for number, text in enumerate(example.passages)
        ]
    if example.answers is not None:
        record["answers"] = [{"text": text, "answer_start": at} for text, at in example.answers]
    return {key: value for key, value in record.items() if value is not None}


def parse_request(record: Any, top_k: int = 1) -> Example:
    """An input to prediction. Never raises: any fault is in `error`."""
    try:
        return parse_example(record, top_k, with_answers=False)
    except InputError as error:
        return Example(id=record_id(record), error=str(error))


def with_optional_passage(record: Any) -> Any:
    """A record that lacks a passage, or has null, then gives an example without passages."""
    if isinstance(record, Mapping) and record.get("passages") is None:
        return {**record, "passages": []}
    return record


def _passages(record: Mapping[str, Any]) -> tuple[tuple[str, ...], tuple[Any, ...]]:
    """Each passage's text, and its other keys if it is a mapping."""
    if "passage" not in record and isinstance(text := record.get("context"), str):
        return (text,), (None,)
    keys = [key for key in ("passage", "context", "passages") if key in record]
    if not keys:
        raise InputError('the key "passage" (or "context", or "passages") is missing')
    key = next((key for key in keys if record[key] is not None), keys[0])
    given = field(record, key, list) if key == "passages" else [record[key]]
    texts, metas = [], []
    for index, passage in enumerate(given):
        is_mapping = isinstance(passage, Mapping) and isinstance(passage.get("text"), str)
        if not is_mapping and not isinstance(passage, str):
            name = f'"passages"[{index}]' if key == "passages" else f'"{key}"'
            lack = ' without a string as its "text"' * isinstance(passage, Mapping)
            raise InputError(f"{name} must be a string, not {describe(passage)}{lack}")
        texts.append(passage["text"] if is_mapping else passage)
        metas.append({k: v for k, v in passage.items() if k != "text"} if is_mapping else None)
    return tuple(texts), tuple(metas)


def _heading(holder: Mapping[str, Any] | None) -> str:
    heading = holder and holder.get("heading")
    return heading if isinstance(heading, str) else ""
