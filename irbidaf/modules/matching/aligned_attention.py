"""Attention between the two texts' words, before any context is read."""

import torch
from torch import Tensor, nn

from irbidaf.modules.matching.word_matching import WordMatching
from irbidaf.modules.text_batch import TextBatch, masked_softmax


@WordMatching.register("aligned_attention")
class AlignedAttention(WordMatching):
    """The aligned embedding of Chen et al. (2017), in both directions and as a residual.

    `s_ij = relu(A x_i) . relu(A y_j) / sqrt(width)`, `a_i = sum_j softmax_j(s_ij) y_j`, and the
    output is `LayerNorm(x_i + W [a_i; x_i * a_i] + b)`.
    """

    def __init__(self, input_dim: int) -> None:
        super().__init__()
        self.key = nn.Linear(input_dim, input_dim)
        self.merge = nn.Linear(2 * input_dim, input_dim)
        self.norm = nn.LayerNorm(input_dim)

    def get_output_dim(self) -> int:
        return self.key.out_features

    def forward(self, passage: TextBatch, question: TextBatch) -> tuple[Tensor, Tensor]:
        question_keys = self.key(question.vectors).relu() * self.get_output_dim() ** -0.5
        scores = self.key(passage.vectors).relu() @ question_keys.transpose(1, 2)
        return (
            self._align(passage, question, scores),
            self._align(question, passage, scores.transpose(1, 2)),
        )

    def _align(self, text: TextBatch, other: TextBatch, scores: Tensor) -> Tensor:
        aligned = masked_softmax(scores, other.mask.unsqueeze(1)) @ other.vectors
        return self.norm(
            text.vectors + self.merge(torch.cat([aligned, text.vectors * aligned], -1))
        )
