"""The `dropout` slot. The model has one, and shares it among its parts as `shared_dropout`."""

import torch.nn.functional as F
from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn


class Dropout(nn.Module, Registrable):
    """Acts on a tensor of shape (batch, length, width)."""

    default_implementation = "standard"

    def __init__(self, p: float = 0.0) -> None:
        super().__init__()
        if not 0 <= p < 1:
            raise ConfigurationError(f"model.dropout.p ({p}) must be at least 0 and below 1")
        self.p = p


@Dropout.register("standard")
class StandardDropout(Dropout):
    def forward(self, inputs: Tensor) -> Tensor:
        return F.dropout(inputs, self.p, self.training)


@Dropout.register("variational")
class VariationalDropout(Dropout):
    """One mask for a whole sequence (Gal and Ghahramani, 2016), so far fewer random numbers."""

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.training or not self.p:
            return inputs
        return inputs * F.dropout(inputs.new_ones(inputs.size(0), 1, inputs.size(2)), self.p)


def or_no_dropout(dropout: Dropout | None) -> Dropout:
    """Outside our model nobody shares a dropout."""
    return StandardDropout() if dropout is None else dropout
