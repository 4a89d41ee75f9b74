"""The report's sections on the inside of a model, which only an archive can give."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from irbidaf.archives.stored_models import load_model
from irbidaf.files import FilePath
from irbidaf.models.ir_bidaf import IrBidaf
from irbidaf.report import charts
from irbidaf.report.heat_maps import heat_maps
from irbidaf.report.markup import Markup, section, table, tag
from irbidaf.report.outcomes import Outcome
from irbidaf.report.tracing import Matrix, Trace, trace

_QUESTIONS_TRACED, _VALUES_PER_QUESTION = 200, 1000
_MAPS_OF_EACH = 2  # right answers, and wrong ones
_CONSTANT = 1e-6


def internals(path: FilePath, outcomes: Sequence[Outcome]) -> list[Markup]:
    archive = load_model(path)
    model, reader = archive.model, archive.validation_dataset_reader
    if not isinstance(model, IrBidaf):
        return [section("Attention", "For an ensemble, report on each of its members.")]
    answered = [outcome for outcome in outcomes if "answers" in outcome.prediction]
    sample = random.Random(0).sample(answered, min(_QUESTIONS_TRACED, len(answered)))
    shown = [
        *[outcome for outcome in sample if outcome.exact][:_MAPS_OF_EACH],
        *[outcome for outcome in sample if not outcome.exact][:_MAPS_OF_EACH],
    ]
    attention = section(
        "Attention",
        "Right and wrong answers, drawn at random. A row is a passage word near the answer, which "
        "is in bold. A round's weights on words further away are not shown.",
        *(_figure(outcome, trace(model, reader, outcome)) for outcome in shown),
    )
    return [attention, activations(trace(model, reader, o).activations for o in sample)]


def activations(windows: Iterable[dict[str, Matrix]]) -> Markup:
    """A unit is dead if its output is the same at every word: a ReLU at 0, or a saturated tanh."""
    generator = np.random.default_rng(0)
    values = defaultdict(list)
    extremes: dict[str, list[Matrix]] = defaultdict(list)
    for window in windows:
        for name, outputs in window.items():
            values[name].append(generator.choice(outputs.ravel(), _VALUES_PER_QUESTION))
            extremes[name] += [outputs.min(0), outputs.max(0)]
    rows, figures = [], []
    for name in values:
        drawn, dead = np.concatenate(values[name]), np.ptp(extremes[name], axis=0) < _CONSTANT
        rows.append([name, len(dead), f"{dead.mean():.1%}", f"{np.mean(drawn == 0):.1%}"])
        # A few outliers would squeeze all the rest into one bar.
        figures.append(
            charts.histogram(name, drawn.clip(*np.percentile(drawn, [0.1, 99.9])), "output")
        )
    return section(
        "Activations",
        f"Each layer's output at the passage's words, for up to {_QUESTIONS_TRACED} questions "
        "drawn at random. A unit is dead if its output is the same at all of those words.",
        table("Layers", ["", "Units", "Dead", "Outputs at 0"], rows),
        *figures,
    )


def _figure(outcome: Outcome, traced: Trace) -> Markup:
    answer = outcome.prediction["best_span_str"] or "none"
    golds = " | ".join(dict.fromkeys(outcome.example.gold_texts)) or "none"
    answers = f"Gold: {golds}. Prediction: {answer}."
    caption = tag("figcaption", outcome.example.question, tag("span", answers, class_="key"))
    return tag("figure", caption, heat_maps(traced))
