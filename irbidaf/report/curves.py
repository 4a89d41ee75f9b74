"""Training curves, from the metrics that AllenNLP writes after each epoch."""

import json
import math
from pathlib import Path

from irbidaf.errors import InputError
from irbidaf.report import charts
from irbidaf.report.markup import Markup, section

_CHARTS = {
    "Loss": ("loss", {"training": "training_loss", "validation": "validation_loss"}),
    "Validation": ("fraction", {"F1": "validation_f1", "EM": "validation_em"}),
}


def training_curves(run: Path) -> Markup:
    epochs = sorted(map(_read_epoch, run.glob("metrics_epoch_*.json")), key=lambda pair: pair[0])
    figures = []
    for title, (y_label, keys) in _CHARTS.items():
        series = {
            name: [
                (n, found[key]) for n, found in epochs if math.isfinite(found.get(key, math.nan))
            ]
            for name, key in keys.items()
        }
        if any(series.values()):
            figures.append(charts.lines(title, series, "epoch", y_label))
    note = "The training loss is an epoch's mean, with dropout and any crops."
    return section("Training", note if figures else "The run has no finished epoch.", *figures)


def _read_epoch(path: Path) -> tuple[int, dict[str, float]]:
    try:
        metrics = json.loads(path.read_bytes())
        return metrics["epoch"] + 1, metrics
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path}: not an epoch's metrics ({error!r})") from None
