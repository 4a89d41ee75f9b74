"""Callbacks for state that lives in the process, not in the model."""

import ctypes
import os
import platform
import random
from typing import Any

import torch
from allennlp.training import GradientDescentTrainer, TrainerCallback

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # from malloc.h
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_BATCHES_BETWEEN_TRIMS = 8


@TrainerCallback.register("random_state")
class RandomState(TrainerCallback):
    """Lets a recovered run draw the same batches and dropout masks as one that never stopped.

    Checkpoints hold torch's generators. Python's, which orders the batches, gets back to its place
    when the trainer replays them; but validation is not replayed, so what it draws is undone.
    """

    _before_validation: tuple[Any, ...] | None = None

    def on_batch(self, *_: Any, is_training: bool, **__: Any) -> None:
        if is_training:
            self._before_validation = random.getstate()

    def on_epoch(self, *_: Any, **__: Any) -> None:
        if self._before_validation is not None:
            random.setstate(self._before_validation)

    def state_dict(self) -> dict[str, Any]:
        on_gpu = torch.cuda.is_initialized()
        return {
            "cpu": torch.get_rng_state(),
            "gpu": torch.cuda.get_rng_state() if on_gpu else None,
            "python": self._before_validation,  # in case no batch of this epoch is left to train
        }

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._before_validation = state_dict.get("python")
        torch.set_rng_state(state_dict["cpu"].cpu())
        if state_dict["gpu"] is not None and torch.cuda.is_available():
            torch.cuda.set_rng_state(state_dict["gpu"].cpu())


@TrainerCallback.register("tune_cpu")
class TuneCpu(TrainerCallback):
    """Removes two costs that are not arithmetic.

    An LSTM's gradients are full of denormal floats, which are slow, so they are rounded to zero.
    And glibc would hand each large tensor back to the kernel, only to fault its pages in again
    for the next batch, so it is told to keep what is freed.

    oneDNN caches a kernel for every batch shape, and those pin that heap in pieces. To
    `save_memory`, its caches are cut, and every so often the gaps between the pieces are handed
    back. Both cost time, most of all on whole passages, whose shapes seldom repeat.
    """

    def __init__(self, serialization_dir: str, save_memory: bool = True) -> None:
        super().__init__(serialization_dir)
        self._save_memory = save_memory

    def on_start(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        super().on_start(trainer, **kwargs)
        tune_cpu(self._save_memory)

    def on_batch(
        self,
        trainer: GradientDescentTrainer,
        batch_inputs: list[dict[str, Any]],
        batch_outputs: list[dict[str, Any]],
        batch_metrics: dict[str, Any],
        epoch: int,
        batch_number: int,
        **_: Any,
    ) -> None:
        if _GLIBC and self._save_memory and batch_number % _BATCHES_BETWEEN_TRIMS == 0:
            _GLIBC.malloc_trim(0)

    def on_end(self, trainer: GradientDescentTrainer, **_: Any) -> None:
        torch.set_flush_denormal(False)


def tune_cpu(save_memory: bool = True) -> None:
    # This reaches the calling thread, and those that it starts afterwards.
    torch.set_flush_denormal(True)
    # oneDNN reads these when it is first used.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "128" if save_memory else "8192")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "64" if save_memory else "4096")
    if _GLIBC:
        _GLIBC.mallopt(_M_MMAP_MAX, 0)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 2**30)
