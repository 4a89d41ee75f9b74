"""Mixed precision on a CPU. AllenNLP's `use_amp` serves only GPUs."""

import logging
from contextlib import ExitStack
from typing import Any

import torch
from allennlp.training import GradientDescentTrainer, TrainerCallback
from torch import nn

from irbidaf.modules.processor import has_native_bfloat16

logger = logging.getLogger(__name__)


@TrainerCallback.register("cpu_bfloat16")
class CpuBfloat16(TrainerCallback):
    """Runs training's forward passes under autocast, on processors that compute in bfloat16.

    Others would emulate it, more slowly than float32, so there this does nothing. Weights,
    the optimizer and validation stay in float32.
    """

    def on_start(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        super().on_start(trainer, **kwargs)
        self._hooks, self._autocast = ExitStack(), ExitStack()
        if trainer.cuda_device.type == "cpu" and has_native_bfloat16():
            logger.info("Training in bfloat16, which this processor supports")
            model = trainer.model
            self._hooks.enter_context(model.register_forward_pre_hook(self._enter))
            self._hooks.enter_context(model.register_forward_hook(self._leave, always_call=True))

    def on_end(self, trainer: GradientDescentTrainer, **_: Any) -> None:
        self._hooks.close()

    def _enter(self, model: nn.Module, *_: Any) -> None:
        self._autocast.enter_context(torch.autocast("cpu", torch.bfloat16, model.training))

    def _leave(self, *_: Any) -> None:
        self._autocast.close()
