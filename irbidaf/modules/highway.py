"""The gate with which Dhoot and Gupta combine reasoning rounds, and attentions."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class HighwayCombination(nn.Module):
    """Folds `count` tensors `r_k` of one width into one (after Srivastava et al., 2015).

    `u_1 = r_1`, `g = sigmoid(W_k [u_(k-1); r_k] + b_k)`, `u_k = g * r_k + (1 - g) * u_(k-1)`
    """

    def __init__(self, width: int, count: int) -> None:
        super().__init__()
        self.gates = nn.ModuleList(nn.Linear(2 * width, width) for _ in range(count - 1))

    def forward(self, inputs: Sequence[Tensor]) -> Tensor:
        combined = inputs[0]
        for gate, new in zip(self.gates, inputs[1:], strict=True):
            opening = gate(torch.cat([combined, new], -1)).sigmoid()
            combined = opening * new + (1 - opening) * combined
        return combined
