"""Attentions made of other attentions."""

from collections.abc import Sequence
from typing import Optional

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.nn import Activation
from torch import Tensor, nn

from irbidaf.modules.attention.passage_attention import Attended, PassageAttention
from irbidaf.modules.encoders.wrappers import match_width
from irbidaf.modules.highway import HighwayCombination
from irbidaf.modules.text_batch import TextBatch


def concatenate(results: Sequence[Attended]) -> Attended:
    return Attended(torch.cat([result.vectors for result in results], -1), _mean_weights(results))


def _mean_weights(results: Sequence[Attended]) -> Tensor:
    return torch.stack([result.weights for result in results]).mean(0)


def _build(attentions: list[Lazy[PassageAttention]], input_dim: int) -> list[PassageAttention]:
    if not attentions:
        raise ConfigurationError('"attentions" is empty')
    return [attention.construct(input_dim=input_dim) for attention in attentions]


@PassageAttention.register("concatenation")
class Concatenation(PassageAttention):
    """The outputs of `attentions`, side by side (Dhoot and Gupta, section 3.4.3)."""

    def __init__(self, input_dim: int, attentions: list[Lazy[PassageAttention]]) -> None:
        built = _build(attentions, input_dim)
        super().__init__(sum(attention.get_output_dim() for attention in built))
        self.attentions = nn.ModuleList(built)

    def forward(self, passage: TextBatch, question: TextBatch) -> Attended:
        return concatenate([attention(passage, question) for attention in self.attentions])


@PassageAttention.register("highway")
class Highway(PassageAttention):
    """The outputs of `attentions`, projected to the widest and joined by highway gates."""

    def __init__(self, input_dim: int, attentions: list[Lazy[PassageAttention]]) -> None:
        built = _build(attentions, input_dim)
        widths = [attention.get_output_dim() for attention in built]
        super().__init__(max(widths))
        self.attentions = nn.ModuleList(built)
        self.projections = nn.ModuleList(match_width(width, max(widths)) for width in widths)
        self.highway = HighwayCombination(max(widths), len(built))

    def forward(self, passage: TextBatch, question: TextBatch) -> Attended:
        results = [attention(passage, question) for attention in self.attentions]
        projected = [
            project(result.vectors)
            for project, result in zip(self.projections, results, strict=True)
        ]
        return Attended(self.highway(projected), _mean_weights(results))


@PassageAttention.register("residual")
class ResidualAttention(PassageAttention):
    """`LayerNorm(c + activation(W attention(c, q) + b))`, with GELU by default.

    It keeps the input's width, which spares the next LSTM BiDAF's fourfold output.
    """

    def __init__(
        self,
        input_dim: int,
        attention: Lazy[PassageAttention],
        activation: Optional[Activation] = None,
    ) -> None:
        super().__init__(input_dim)
        self.attention = attention.construct(input_dim=input_dim)
        self.downsample = nn.Linear(self.attention.get_output_dim(), input_dim)
        self.activation = activation or nn.GELU()
        self.norm = nn.LayerNorm(input_dim)

    def forward(self, passage: TextBatch, question: TextBatch) -> Attended:
        vectors, weights = self.attention(passage, question)
        change = self.activation(self.downsample(vectors))
        return Attended(self.norm(passage.vectors + change), weights)
