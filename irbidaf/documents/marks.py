"""Carries each text's origin through HTML, whose parser keeps no positions.

A mark holds the origin of the text behind it, between two characters that Unicode leaves to a
program's own use.
"""

import re
from html import escape

from irbidaf.documents.traced import Traced

_MARK = re.compile("\ufdd0([0-9]{1,12})\ufdd1")
_TAG_OR_TEXT = re.compile(r"(<[a-zA-Z/!?][^>]*>?)|&#?\w+;|\S[^\n<&]*")


def mark(origin: int, text: str) -> str:
    """`text`, which has no line break, as HTML."""
    return f"\ufdd0{origin}\ufdd1{escape(text)}" if text.strip() else text


def mark_html(source: str, origin: int = 0) -> str:
    def marked(found: re.Match[str]) -> str:
        text = " " if found[0] in ("&nbsp;", "&#160;") else found[0]
        return found[1] or f"\ufdd0{origin + found.start()}\ufdd1{text}"

    return _TAG_OR_TEXT.sub(marked, source)


def unmarked(marked: str) -> str:
    return _MARK.sub("", marked)


def traced(marked: str) -> Traced:
    first, *rest = _MARK.split(marked)
    pairs = zip(rest[::2], rest[1::2], strict=True)
    return Traced.join([first, *(Traced.at(int(origin), text) for origin, text in pairs)])


class Finder:
    """Finds the texts of a block in its source, in order, for parsers that place only blocks."""

    def __init__(self, source: str) -> None:
        self.source, self.at, self.end = source, 0, 0

    def find(self, text: str) -> int:
        found = self.source.find(text, self.at, self.end)
        if found < 0:
            return self.at
        self.at = found + len(text)
        return found

    def mark(self, text: str) -> str:
        if "\n" in text:
            return "\n".join(map(self.mark, text.split("\n")))
        # Word by word if the parser changed it, as it does a tab.
        if " " in text and self.source.find(text, self.at, self.end) < 0:
            return " ".join(map(self.mark, text.split(" ")))
        return mark(self.find(text), text)
