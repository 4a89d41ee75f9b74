"""Training curves, from the metrics that AllenNLP writes after each epoch."""

import json
import math
from pathlib import Path

from irbidaf.errors import InputError
from irbidaf.report import charts

_CHARTS = {
    "Loss": ("loss", {"training": "training_loss", "validation": "validation_loss"}),
    "Validation": ("fraction", {"F1": "validation_f1", "EM": "validation_em"}),
}


def training_curves(run: Path) -> list[charts.Chart]:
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
    return figures


def _read_epoch(path: Path) -> tuple[int, dict[str, float]]:
    try:
        metrics = json.loads(path.read_bytes())
        return metrics["epoch"] + 1, metrics
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path}: not an epoch's metrics ({error!r})") from None
