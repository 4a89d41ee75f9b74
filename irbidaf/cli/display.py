"""Shows users' text, and progress, on a terminal."""

import re
import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

_SENTENCE_BREAK = re.compile(r"(?<=[.!?])[\"'”’)\]]*\s+(?=[^a-z])|(?<=[。！？])|\n\s*\n")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_MOST_CONTEXT = 160


def printable(text: str) -> str:
    """On one line, and without the control characters that a terminal would obey."""
    return _CONTROL.sub("\ufffd", re.sub(r"\s+", " ", text))


def marked_sentence(text: str, start: int, end: int, bold: bool = False) -> str:
    """The sentence around `text[start:end]`, with that part in double brackets."""
    low, high = max(start - _MOST_CONTEXT, 0), min(end + _MOST_CONTEXT, len(text))
    breaks = list(_SENTENCE_BREAK.finditer(text, low, high))
    opening = next((found.end() for found in reversed(breaks) if found.end() <= start), None)
    closing = next((found.end() for found in breaks if found.start() >= end), None)
    before = text[opening:start] if opening else "…" * (low > 0) + text[low:start]
    after = text[end:closing] if closing else text[end:high] + "…" * (high < len(text))
    answer = f"[[{printable(text[start:end])}]]"
    if bold:
        answer = f"\x1b[1m{answer}\x1b[0m"
    return printable(before).lstrip() + answer + printable(after).rstrip()


def with_progress(predictions: Iterable[Any], total: int | None) -> Iterable[Any]:
    interval = 0.2 if sys.stderr.isatty() else 10
    return tqdm(predictions, total=total, unit="question", mininterval=interval)
