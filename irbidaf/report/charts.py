"""The axes and marks of small charts, which `templates/charts.html` draws as SVG."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Point = tuple[float, float]

_WIDTH, _HEIGHT = 340, 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, _WIDTH - 16, 10, _HEIGHT - 38
_BINS = 30


class Axis(NamedTuple):
    ticks: list[float]
    first_pixel: int
    last_pixel: int

    @classmethod
    def around(cls, low: float, high: float, *pixels: int, finest: float = 1e-6) -> "Axis":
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


class Bar(NamedTuple):
    low: float
    high: float
    percent: float


class Chart(NamedTuple):
    title: str
    x: Axis
    y: Axis
    x_label: str
    y_label: str
    bars: Sequence[Bar]
    series: Mapping[str, Sequence[Point]]
    size: tuple[int, int] = (_WIDTH, _HEIGHT)


def histogram(title: str, values: ArrayLike, x_label: str) -> Chart:
    """Bars as a share of the values, in percent. Whole numbers get bins of whole widths."""
    values = np.asarray(values)
    if whole := np.issubdtype(values.dtype, np.integer):
        width = math.ceil((values.max() + 1) / _BINS)
        edges = np.arange(0, values.max() + width + 1, width)
    else:
        edges = np.histogram_bin_edges(values, _BINS)
    shares = 100 * np.histogram(values, edges)[0] / values.size
    x = Axis.around(edges[0], edges[-1], _LEFT, _RIGHT, finest=1 if whole else 1e-6)
    y = Axis.around(0, shares.max(), _BOTTOM, _TOP)
    bars = [Bar(*ends, share) for ends, share in zip(pairwise(edges), shares, strict=True) if share]
    return Chart(title, x, y, x_label, "percent", bars, series={})


def lines(title: str, series: Mapping[str, Sequence[Point]], x_label: str, y_label: str) -> Chart:
    xs, ys = zip(*(point for points in series.values() for point in points), strict=True)
    finest = 1 if all(isinstance(value, int) for value in xs) else 1e-6
    x = Axis.around(min(xs), max(xs), _LEFT, _RIGHT, finest=finest)
    y = Axis.around(min(ys), max(ys), _BOTTOM, _TOP)
    return Chart(title, x, y, x_label, y_label, bars=(), series=series)
