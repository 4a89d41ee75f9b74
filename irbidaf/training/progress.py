"""Shows how far the whole run has come."""

import logging
import time
from datetime import timedelta
from itertools import accumulate
from typing import Any

from allennlp.training import GradientDescentTrainer, TrainerCallback

from irbidaf.data.cropping_loader import CroppingDataLoader

logger = logging.getLogger(__name__)


@TrainerCallback.register("progress")
class Progress(TrainerCallback):
    """Tells the `cropping` loader how long the run is, and logs the time left.

    AllenNLP's own estimate takes all batches to cost the same, and crops make the late ones dearer.
    """

    def __init__(self, serialization_dir: str, every_seconds: float = 60.0) -> None:
        super().__init__(serialization_dir)
        self._every_seconds = every_seconds
        self._work: list[float] = []
        self._first: tuple[float, float] | None = None
        self._last_logged = 0.0

    def on_start(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        super().on_start(trainer, **kwargs)
        loader = trainer.data_loader
        steps = range(trainer._num_epochs * len(loader))
        if isinstance(loader, CroppingDataLoader):
            loader.num_epochs = trainer._num_epochs
            self._work = list(accumulate(loader.words_per_row(steps)))
        else:
            self._work = [step + 1.0 for step in steps]

    def on_batch(
        self,
        trainer: GradientDescentTrainer,
        *_: Any,
        is_training: bool,
        is_primary: bool,
        **__: Any,
    ) -> None:
        if not (is_training and is_primary):
            return
        batches = trainer._total_batches_completed * trainer._num_gradient_accumulation_steps
        now, done = time.monotonic(), self._work[min(batches, len(self._work)) - 1]
        if self._first is None:
            self._first, self._last_logged = (now, done), now
        elif now - self._last_logged >= self._every_seconds and done > self._first[1]:
            self._last_logged = now
            pace = (now - self._first[0]) / (done - self._first[1])
            left = timedelta(seconds=round(pace * (self._work[-1] - done)))
            logger.info(
                "%.0f%% of the run is done; about %s left", 100 * done / self._work[-1], left
            )
