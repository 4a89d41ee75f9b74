"""Small SVG charts, which need no script to show."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from irbidaf.report.markup import Markup, tag

Point = tuple[float, float]

_WIDTH, _HEIGHT = 340, 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, _WIDTH - 16, 10, _HEIGHT - 38
_BINS = 30


class _Axis(NamedTuple):
    ticks: list[float]
    first_pixel: int
    last_pixel: int

    @classmethod
    def around(cls, low: float, high: float, *pixels: int, finest: float = 1e-6) -> "_Axis":
        """About five round ticks, from at most `low` to at least `high`."""
        rough = max((high - low or 1) / 5, finest)
        unit = 10 ** math.floor(math.log10(rough))
        step = next(factor * unit for factor in (1, 2, 5, 10) if factor * unit >= rough)
        first = math.floor(low / step)
        last = max(math.ceil(high / step), first + 1)
        return cls([number * step for number in range(first, last + 1)], *pixels)

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return float(self.first_pixel + share * (self.last_pixel - self.first_pixel))


def histogram(title: str, values: ArrayLike, x_label: str) -> Markup:
    """Bars as a share of the values, in percent. Whole numbers get bins of whole widths."""
    values = np.asarray(values)
    if whole := np.issubdtype(values.dtype, np.integer):
        width = math.ceil((values.max() + 1) / _BINS)
        edges = np.arange(0, values.max() + width + 1, width)
    else:
        edges = np.histogram_bin_edges(values, _BINS)
    shares = 100 * np.histogram(values, edges)[0] / values.size
    x = _Axis.around(edges[0], edges[-1], _LEFT, _RIGHT, finest=1 if whole else 1e-6)
    y = _Axis.around(0, shares.max(), _BOTTOM, _TOP)
    bars = (
        tag(
            "rect",
            tag("title", f"{low:.3g} to under {high:.3g}: {share:.2g}%"),
            x=x(low),
            y=y(share),
            width=x(high) - x(low),
            height=y(0) - y(share),
            class_="bar",
        )
        for (low, high), share in zip(pairwise(edges), shares, strict=True)
        if share
    )
    return _figure([title], x, y, x_label, "percent", *bars)


def lines(title: str, series: Mapping[str, Sequence[Point]], x_label: str, y_label: str) -> Markup:
    xs, ys = zip(*(point for points in series.values() for point in points), strict=True)
    finest = 1 if all(isinstance(value, int) for value in xs) else 1e-6
    x = _Axis.around(min(xs), max(xs), _LEFT, _RIGHT, finest=finest)
    y = _Axis.around(min(ys), max(ys), _BOTTOM, _TOP)
    caption, marks = [title], []
    for number, (name, points) in enumerate(series.items()):
        path = " ".join(f"{x(a):.1f},{y(b):.1f}" for a, b in points)
        dots = (
            tag("circle", tag("title", f"{name}: {b:.3g} at {a:.3g}"), cx=x(a), cy=y(b), r=3)
            for a, b in points
        )
        marks.append(tag("g", tag("polyline", points=path), *dots, class_=f"series-{number}"))
        caption.append(tag("span", name, class_=f"key series-{number}"))
    return _figure(caption, x, y, x_label, y_label, *marks)


def _figure(
    caption: Sequence[str], x: _Axis, y: _Axis, x_label: str, y_label: str, *marks: Markup
) -> Markup:
    frame = [
        *(tag("line", x1=_LEFT, x2=_RIGHT, y1=y(tick), y2=y(tick)) for tick in y.ticks),
        *(tag("text", f"{t:g}", x=_LEFT - 5, y=y(t) + 4, text_anchor="end") for t in y.ticks),
        *(tag("text", f"{t:g}", x=x(t), y=_BOTTOM + 15, text_anchor="middle") for t in x.ticks),
        tag("text", x_label, x=(_LEFT + _RIGHT) / 2, y=_HEIGHT - 5, text_anchor="middle"),
        tag("text", y_label, x=-_BOTTOM / 2, y=11, transform="rotate(-90)", text_anchor="middle"),
    ]
    picture = tag("svg", *frame, *marks, width=_WIDTH, height=_HEIGHT, role="img")
    return tag("figure", tag("figcaption", *caption), picture)
