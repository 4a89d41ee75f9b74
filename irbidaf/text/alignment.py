"""Finds a gold answer in its passage, whatever the state of its offset."""

import re
from typing import NamedTuple

from irbidaf.text.examples import Gold


class Location(NamedTuple):
    start: int
    end: int
    repaired: bool


def locate(gold: Gold, passage: str) -> Location | None:
    """The occurrence nearest to the stated offset, or None if the text is nowhere."""
    text = gold.text.strip()
    hint = max(gold.start or 0, 0) + len(gold.text) - len(gold.text.lstrip())
    stated = gold.start is not None and gold.start >= 0
    if stated and passage.startswith(text, hint):
        return Location(hint, hint + len(text), repaired=False)

    loose = r"\s+".join(map(re.escape, text.split()))
    for pattern, flags in ((re.escape(text), 0), (loose, re.IGNORECASE)):
        spans = [match.span() for match in re.finditer(pattern, passage, flags)]
        # With no offset to go by, "art" means the word, not the middle of "party".
        if not hint:
            spans = [span for span in spans if _is_whole(passage, *span)] or spans
        if spans:
            return Location(*min(spans, key=lambda span: abs(span[0] - hint)), repaired=True)
    return None


def _is_whole(passage: str, start: int, end: int) -> bool:
    return not (passage[max(start - 1, 0) : start].isalnum() or passage[end : end + 1].isalnum())
