"""Cuts a long passage into overlapping windows."""

from itertools import pairwise
from typing import NamedTuple


class Window(NamedTuple):
    """The words `start:end` of a passage.

    A word in an overlap is seen twice, but only one window owns it: the one in which it has more
    context. An answer comes from the window that owns its first word, so none is counted twice.
    """

    passage: int
    start: int
    end: int
    owned_start: int
    owned_end: int

    def relative(self, span: tuple[int, int] | None) -> tuple[int, int] | None:
        """A passage's inclusive span counted from this window's start, if it lies inside."""
        if span is None or span[0] < self.start or span[1] >= self.end:
            return None
        return span[0] - self.start, span[1] - self.start


def cut_windows(passage: int, length: int, size: int, overlap: int) -> list[Window]:
    """The fewest windows of at most `size` words that cover `length`, all about equally long."""
    if length <= size:
        return [Window(passage, 0, length, 0, length)] if length else []
    count = -(-(length - overlap) // (size - overlap))
    starts = [index * (length - overlap) // count for index in range(count + 1)]
    borders = [0, *(start + overlap // 2 for start in starts[1:-1]), length]
    return [
        Window(passage, start, following + overlap, *owned)
        for (start, following), owned in zip(pairwise(starts), pairwise(borders), strict=True)
    ]
