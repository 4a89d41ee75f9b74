"""Callbacks for state that lives in the process, not in the model."""

from typing import Any

import torch
from allennlp.training import GradientDescentTrainer, TrainerCallback


@TrainerCallback.register("random_state")
class RandomState(TrainerCallback):
    """Saves torch's generators in checkpoints, so a recovered run draws the same dropout masks."""

    def state_dict(self) -> dict[str, Any]:
        on_gpu = torch.cuda.is_initialized()
        return {"cpu": torch.get_rng_state(), "gpu": torch.cuda.get_rng_state() if on_gpu else None}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        torch.set_rng_state(state_dict["cpu"].cpu())
        if state_dict["gpu"] is not None and torch.cuda.is_available():
            torch.cuda.set_rng_state(state_dict["gpu"].cpu())


@TrainerCallback.register("flush_denormals")
class FlushDenormals(TrainerCallback):
    """Rounds the tiniest floats to zero. An LSTM's gradients are full of them, and they are slow."""

    def on_start(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        super().on_start(trainer, **kwargs)
        torch.set_flush_denormal(True)

    def on_end(self, trainer: GradientDescentTrainer, **_: Any) -> None:
        torch.set_flush_denormal(False)
