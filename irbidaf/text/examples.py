"""One question with its passages, and how it is read from a JSON object."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, repeat
from numbers import Integral
from typing import Any, NamedTuple

from irbidaf.errors import InputError
from irbidaf.text.limits import refusal

# How pandas writes a list or a dictionary into a table's cell.
_SAVED_AS_TEXT = re.compile(r"""\[?\{['"](text|answer_start)['"]:|\[(['"].*['"])?\]$""", re.DOTALL)


class Gold(NamedTuple):
    """A right answer as the file gives it: `start` may be missing or wrong."""

    text: str
    start: int | None = None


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
    # Why the question cannot be answered. It still travels, so that output keeps the input's order.
    error: str | None = None
    # What stands above each passage, such as its title. Empty when none has a heading.
    headings: tuple[str, ...] = ()
    # The other keys of each passage that was given as a mapping. Empty when none was.
    metas: tuple[Mapping[str, Any] | None, ...] = ()

    def heading(self, passage: int) -> str:
        return self.headings[passage] if self.headings else ""

    @property
    def gold_texts(self) -> list[str]:
        return [gold.text for gold in self.answers or ()]


def parse_example(record: Any, top_k: int = 1, with_answers: bool = True) -> Example:
    """Raises `InputError` for a wrong shape; an empty or oversized text only sets `error`."""
    if not isinstance(record, Mapping):
        raise InputError(f"expected a JSON object, found {describe(record)}")
    question, (passages, metas) = field(record, "question", str), _passages(record)
    if record.get("top_k") is not None:
        top_k = record["top_k"]
    if not isinstance(top_k, Integral) or isinstance(top_k, bool) or top_k < 1:
        raise InputError(f'"top_k" must be a whole number of at least 1, not {top_k!r}')
    title = record.get("title")
    headings = tuple(_heading(meta) or _heading(record) for meta in metas)
    return Example(
        id=record_id(record),
        question=question,
        passages=passages,
        answers=_answers(record, passages) if with_answers else None,
        article=str(title) if title else None,
        top_k=int(top_k),
        details=record.get("details") is not None and field(record, "details", bool),
        error=refusal(question, passages),
        headings=headings if any(headings) else (),
        metas=metas if any(meta is not None for meta in metas) else (),
    )


def parse_request(record: Any, top_k: int = 1) -> Example:
    """An input to prediction. Never raises: any fault is in `error`."""
    try:
        return parse_example(record, top_k, with_answers=False)
    except InputError as error:
        return Example(id=record_id(record), error=str(error))


def record_id(record: Any) -> Any:
    # MRQA has both keys, and its scorer goes by `qid`.
    return record.get("qid", record.get("id")) if isinstance(record, Mapping) else None


_KINDS = {
    str: "a string",
    list: "a list",
    dict: "an object",
    bool: "true or false",
    int: "a number",
    float: "a number",
    type(None): "null",
}


def describe(value: Any) -> str:
    return _KINDS.get(type(value), type(value).__name__)


def field(record: Any, key: str, kind: type) -> Any:
    if not isinstance(record, Mapping):
        raise InputError(f'expected an object with "{key}", found {describe(record)}')
    if key not in record:
        raise InputError(f'the key "{key}" is missing')
    if not isinstance(record[key], kind):
        raise InputError(f'"{key}" must be {_KINDS[kind]}, not {describe(record[key])}')
    return record[key]


def _passages(record: Mapping[str, Any]) -> tuple[tuple[str, ...], tuple[Any, ...]]:
    """Each passage's text, and its other keys if it is a mapping."""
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


def _answers(record: Mapping[str, Any], passages: tuple[str, ...]) -> tuple[Gold, ...] | None:
    if record.get("is_impossible") is True:
        return ()
    given = record.get("answers", record.get("answer"))
    if given is None or (isinstance(given, float) and math.isnan(given)):  # pandas' empty cell
        return None
    if isinstance(given, Mapping) and isinstance(given.get("text"), list):  # Hugging Face
        golds = _paired(given["text"], given.get("answer_start"))
    elif isinstance(given, list) and (starts_by_text := _mrqa_starts(record)):
        golds = [_gold(answer, starts_by_text.get(str(answer))) for answer in given]
        # MRQA's detected text may be spelled differently from every accepted answer.
        if not any(gold.text in starts_by_text for gold in golds):
            golds += [_gold(text, start) for text, start in starts_by_text.items()]
    else:
        golds = _paired(_as_list(given), record.get("answer_start"))
    for text, _ in golds:
        if _SAVED_AS_TEXT.match(text) and not any(text in passage for passage in passages):
            raise InputError(
                "the answer is an object or a list saved as text; save the data as JSON Lines"
            )
    return tuple(gold for gold in golds if gold.text.strip())


def _mrqa_starts(record: Mapping[str, Any]) -> dict[str, Any]:
    detected = record.get("detected_answers", ())
    try:
        if isinstance(detected, Mapping):  # Hugging Face turns the list of objects inside out
            starts = (spans["start"][0] for spans in detected["char_spans"])
            return dict(zip(detected["text"], starts, strict=False))
        return {found["text"]: found["char_spans"][0][0] for found in detected}
    except (LookupError, TypeError):
        raise InputError('each of "detected_answers" needs "text" and "char_spans"') from None


def _paired(answers: list[Any], starts: Any) -> list[Gold]:
    return list(map(_gold, answers, chain(_as_list(starts), repeat(None))))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _gold(answer: Any, start: Any) -> Gold:
    if isinstance(answer, Mapping):
        answer, start = field(answer, "text", object), answer.get("answer_start")
    if type(answer) not in (str, int, float):
        raise InputError(f"an answer's text must be a string, not {describe(answer)}")
    try:
        return Gold(str(answer), int(float(start)))
    except (TypeError, ValueError, OverflowError):  # an offset is only a hint: the text is searched
        return Gold(str(answer))
