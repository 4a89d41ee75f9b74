"""Reverses each row of a padded batch within its own length."""

from typing import Any

import torch
from torch import Tensor


class Reversal:
    """Padding stays on the right, where a one-way RNN meets it only after every real word."""

    def __init__(self, mask: Tensor) -> None:
        batch, length = mask.shape
        steps = torch.arange(length, device=mask.device)
        order = torch.where(mask, mask.sum(1, keepdim=True) - 1 - steps, steps)
        rows = torch.arange(batch, device=mask.device).unsqueeze(1)
        self._order = (order * batch + rows).T.flatten()

    def __call__(self, time_major: Tensor) -> Tensor:
        """Shape, in and out: (length, batch, width)"""
        return _SelfInversePermutation.apply(time_major, self._order)


class _SelfInversePermutation(torch.autograd.Function):
    """Autograd would take the gradient by a scatter-add, which is several times slower."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, order: Tensor) -> Tensor:
        context.order = order
        return inputs.flatten(0, 1).index_select(0, order).view(inputs.shape)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return gradient.flatten(0, 1).index_select(0, context.order).view(gradient.shape), None
