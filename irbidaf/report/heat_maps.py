"""One question's attention, with a row for each passage word."""

from collections.abc import Iterable, Sequence

import numpy as np

from irbidaf.report.markup import Markup, tag
from irbidaf.report.tracing import Matrix, Trace

_WORDS_SHOWN = 40
_CELL, _BAR, _GAP = 12, 44, 14
_LABELS, _HEADING = 90, 18
_LONGEST_LABEL = 13
_FAINTEST = 0.005

_Panel = tuple[str, int, Iterable[Markup]]  # the title, the width and the marks


def heat_maps(trace: Trace) -> Markup:
    first = max(min(trace.answer.start - _WORDS_SHOWN // 2, len(trace.passage) - _WORDS_SHOWN), 0)
    rows = slice(first, first + _WORDS_SHOWN)
    words = trace.passage[rows]
    panels = [_bars("Start", trace.start[rows], words), _bars("End", trace.end[rows], words)]
    if trace.attention is not None:
        panels.append(_grid("To the question", trace.attention[rows], words, trace.question))
    for number, weights in enumerate(trace.rounds, 1):
        panels.append(_grid(f"Reasoning round {number}", weights[rows, rows], words, words))

    top, left, parts = _HEADING + _LABELS, _LABELS, []
    for row, word in enumerate(words):
        style = "answer" if first + row in trace.answer else ""
        place = {"x": left - 4, "y": top + (row + 1) * _CELL - 2, "text_anchor": "end"}
        parts.append(tag("text", _label(word), class_=style, **place))
    for title, width, marks in panels:
        heading = tag("text", title, y=_HEADING - top - 6, class_="heading")
        frame = tag("rect", width=width, height=len(words) * _CELL, class_="frame")
        parts.append(tag("g", heading, frame, *marks, transform=f"translate({left} {top})"))
        left += max(width, 7 * len(title)) + _GAP
    return tag("svg", *parts, width=left, height=top + len(words) * _CELL + 1, role="img")


def _bars(title: str, values: Matrix, words: Sequence[str]) -> _Panel:
    bars = (
        _cell(f"{word}: {value:.2f}", 0, row, width=_BAR * value, class_="cells")
        for row, (word, value) in enumerate(zip(words, values.tolist(), strict=True))
        if value >= _FAINTEST
    )
    return title, _BAR, bars


def _grid(title: str, weights: Matrix, rows: Sequence[str], columns: Sequence[str]) -> _Panel:
    marks = [
        tag("text", _label(word), x=4, y=(column + 1) * _CELL - 2, transform="rotate(-90)")
        for column, word in enumerate(columns)
    ]
    for row, column in np.argwhere(weights >= _FAINTEST).tolist():
        weight = float(weights[row, column])
        hint = f"{rows[row]} → {columns[column]}: {weight:.2f}"
        # The square root lets small weights show beside large ones.
        marks.append(_cell(hint, column, row, width=_CELL, opacity=weight**0.5, class_="cells"))
    return title, len(columns) * _CELL, marks


def _cell(hint: str, column: int, row: int, **style: object) -> Markup:
    return tag("rect", tag("title", hint), x=column * _CELL, y=row * _CELL, height=_CELL, **style)


def _label(word: str) -> str:
    return word if len(word) <= _LONGEST_LABEL else word[: _LONGEST_LABEL - 1] + "…"
