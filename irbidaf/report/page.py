"""Puts the sections together in one file that needs no other."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from irbidaf.report import accuracy
from irbidaf.report.charts import Chart
from irbidaf.report.mistakes import mistakes
from irbidaf.report.outcomes import Outcome
from irbidaf.report.rendering import render

if TYPE_CHECKING:  # it imports torch
    from irbidaf.report.internals import Internals


def page(
    title: str,
    outcomes: Sequence[Outcome],
    internals: "Internals | None" = None,
    curves: Sequence[Chart] | None = None,
) -> str:
    return render(
        "report.html",
        title=title,
        rules=outcomes[0].rules,
        overall=accuracy.summary(outcomes),
        breakdowns=accuracy.breakdowns(outcomes),
        reliability=accuracy.reliability(outcomes),
        lengths=accuracy.lengths(outcomes),
        internals=internals,
        curves=curves,
        mistakes=mistakes(outcomes),
    )
