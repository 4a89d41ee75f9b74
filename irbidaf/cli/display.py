"""Shows users' text, and progress, on a terminal."""

import re
import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

from irbidaf.text.sentences import sentence_around

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_MOST_CONTEXT = 160


def printable(text: str) -> str:
    """On one line, and without the control characters that a terminal would obey."""
    return _CONTROL.sub("\ufffd", re.sub(r"\s+", " ", text))


def marked_sentence(text: str, start: int, end: int, bold: bool = False) -> str:
    """The sentence around `text[start:end]`, with that part in double brackets."""
    sentence = sentence_around(text, start, end, _MOST_CONTEXT)
    before = "…" * sentence.cut_at_start + text[sentence.start : start]
    after = text[end : sentence.end] + "…" * sentence.cut_at_end
    answer = f"[[{printable(text[start:end])}]]"
    if bold:
        answer = f"\x1b[1m{answer}\x1b[0m"
    return printable(before).lstrip() + answer + printable(after).rstrip()


def with_progress(predictions: Iterable[Any], total: int | None) -> Iterable[Any]:
    interval = 0.2 if sys.stderr.isatty() else 10
    return tqdm(predictions, total=total, unit="question", mininterval=interval)
