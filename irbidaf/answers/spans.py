"""Finds the best span, given a score for each word as its start and as its end."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.floating]
# From start and end log-probabilities to the first and the last word of a span.
SpanSearch = Callable[[Scores, Scores], tuple[int, int]]


def best_pair(start: Scores, end: Scores, max_length: int | None = None) -> tuple[int, int]:
    """The `first <= last` with the largest `start[first] + end[last]`, in linear time."""
    reach = min(max_length or len(start), len(start))
    if reach == len(start):
        best_start = np.maximum.accumulate(start)
    else:
        # Each pass doubles how far back the running maximum sees.
        best_start, seen = start.copy(), 1
        while seen < reach:
            step = min(seen, reach - seen)
            best_start[step:] = np.maximum(best_start[step:], best_start[:-step])
            seen += step
    last = int((best_start + end).argmax())
    earliest = max(last - reach + 1, 0)
    return earliest + int(start[earliest : last + 1].argmax()), last


def at_most(max_length: int, search: SpanSearch, start: Scores, end: Scores) -> tuple[int, int]:
    """The span that `search` finds, or if that is too long, the best one that is not."""
    first, last = search(start, end)
    return (first, last) if last - first < max_length else best_pair(start, end, max_length)


def greedy(start: Scores, end: Scores, max_length: int | None = None) -> tuple[int, int]:
    """The best start, and then the best end that may follow it."""
    first = int(start.argmax())
    return first, first + int(end[first : first + (max_length or len(end))].argmax())
