"""What passes between the model's slots, and the masked operations that they share."""

from typing import NamedTuple

import torch
from torch import Tensor


class TextBatch(NamedTuple):
    """Passages or questions, padded on the right. Vectors at padding may hold anything finite."""

    vectors: Tensor  # Shape: (batch, length, width)
    mask: Tensor  # Shape: (batch, length)
    features: Tensor  # Shape: (batch, length, 8); see irbidaf.text.features

    def with_vectors(self, vectors: Tensor) -> "TextBatch":
        return TextBatch(vectors, self.mask, self.features)


def mask_scores(scores: Tensor, mask: Tensor) -> Tensor:
    """The lowest finite value where `mask` is false, in any precision."""
    return scores.masked_fill(~mask, torch.finfo(scores.dtype).min)


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """Over the last axis. AllenNLP's own raises on bfloat16."""
    return mask_scores(scores, mask).softmax(-1)


def pool(scores: Tensor, text: TextBatch) -> Tensor:
    """The text's vectors, weighted by the softmax of one score a word. Shape: (batch, width)"""
    return (masked_softmax(scores, text.mask).unsqueeze(1) @ text.vectors).squeeze(1)
