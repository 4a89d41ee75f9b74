"""The papers' schedules. AllenNLP's schedulers see only the metric that picks the best epoch."""

import logging
from typing import Any, Optional

from allennlp.training import GradientDescentTrainer, TrainerCallback

from irbidaf.modules.dropout import Dropout

logger = logging.getLogger(__name__)


def _halve_learning_rate(trainer: GradientDescentTrainer, floor: float) -> None:
    for group in trainer.optimizer.param_groups:
        group["lr"] = max(group["lr"] / 2, min(floor, group["lr"]))
    logger.info("The learning rate is now %g", trainer.optimizer.param_groups[0]["lr"])


@TrainerCallback.register("halve_on_rising_loss")
class HalveOnRisingLoss(TrainerCallback):
    """Halves the learning rate when the validation loss is above the epoch before's."""

    def __init__(self, serialization_dir: str, min_lr: float = 1e-4) -> None:
        super().__init__(serialization_dir)
        self._min_lr = min_lr
        self._previous: Optional[float] = None

    def on_epoch(self, trainer: GradientDescentTrainer, metrics: dict[str, Any], **_: Any) -> None:
        loss = metrics.get("validation_loss")
        if loss is not None and self._previous is not None and loss > self._previous:
            _halve_learning_rate(trainer, self._min_lr)
        self._previous = loss

    def state_dict(self) -> dict[str, Any]:
        return {"previous": self._previous}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._previous = state_dict["previous"]


@TrainerCallback.register("regularise_on_plateau")
class RegulariseOnPlateau(TrainerCallback):
    """Halves the learning rate and raises the dropout when F1 gains less than `min_gain`."""

    def __init__(
        self,
        serialization_dir: str,
        min_gain: float = 0.005,
        min_lr: float = 2.5e-4,
        dropout_step: float = 0.06,
        max_dropout: float = 0.32,
    ) -> None:
        super().__init__(serialization_dir)
        self._min_gain, self._min_lr = min_gain, min_lr
        self._dropout_step, self._max_dropout = dropout_step, max_dropout
        self._best: Optional[float] = None
        self._plateaus = 0

    def on_start(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        super().on_start(trainer, **kwargs)
        # A checkpoint holds the learning rate, but not the dropout.
        for _ in range(self._plateaus):
            self._raise_dropout(trainer)

    def on_epoch(self, trainer: GradientDescentTrainer, metrics: dict[str, Any], **_: Any) -> None:
        f1 = metrics.get("validation_f1")
        if f1 is None:
            return
        if self._best is not None and f1 < self._best + self._min_gain:
            self._plateaus += 1
            _halve_learning_rate(trainer, self._min_lr)
            self._raise_dropout(trainer)
        self._best = max(f1, self._best or 0.0)

    def _raise_dropout(self, trainer: GradientDescentTrainer) -> None:
        for module in trainer.model.modules():
            if isinstance(module, Dropout) and module.p:
                module.p = max(module.p, min(module.p + self._dropout_step, self._max_dropout))
                logger.info("The dropout is now %g", module.p)

    def state_dict(self) -> dict[str, Any]:
        return {"best": self._best, "plateaus": self._plateaus}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._best, self._plateaus = state_dict["best"], state_dict["plateaus"]
