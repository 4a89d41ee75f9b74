"""Starts `allennlp find-lr` as a run starts, and on the batches that a run would begin with."""

import sys
from pathlib import Path
from typing import Any

from allennlp.commands import find_learning_rate
from allennlp.common import Params
from allennlp.training import GradientDescentTrainer

from irbidaf.compat.error_reports import report_refusal
from irbidaf.data.cropping_loader import CroppingDataLoader
from irbidaf.files import FilePath
from irbidaf.runs.lock import taking_over
from irbidaf.runs.starting import prepare_folder

_stock_find = find_learning_rate.find_learning_rate_model
_stock_search = find_learning_rate.search_learning_rate


def _find(params: Params, serialization_dir: FilePath, *args: Any, **kwargs: Any) -> None:
    sys.excepthook = report_refusal
    # AllenNLP would download and read them, although it validates nothing.
    for data in ("validation", "test"):
        if data not in (params.params.get("datasets_for_vocab_creation") or [data]):
            params.params.pop(f"{data}_data_path", None)
    with taking_over(Path(serialization_dir)):
        _stock_find(params, serialization_dir, *args, **kwargs)


def _search(trainer: GradientDescentTrainer, *args: Any, **kwargs: Any) -> Any:
    if isinstance(trainer.data_loader, CroppingDataLoader):
        trainer.data_loader.num_epochs = trainer._num_epochs  # no callback runs to tell it
    return _stock_search(trainer, *args, **kwargs)


find_learning_rate.find_learning_rate_model = _find
find_learning_rate.create_serialization_dir = prepare_folder
find_learning_rate.search_learning_rate = _search
