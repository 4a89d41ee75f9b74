"""The `no_answer` slot."""

import torch
from allennlp.common import Registrable
from torch import Tensor, nn

from irbidaf.modules.text_batch import TextBatch, pool


class NoAnswer(nn.Module, Registrable):
    """Gives the logit that a window holds no answer, of shape (batch,).

    It is built with `input_dim`, and is given the modelled passage and the masked span logits.
    """

    default_implementation = "null_span"

    def forward(self, passage: TextBatch, start_logits: Tensor, end_logits: Tensor) -> Tensor:
        raise NotImplementedError


@NoAnswer.register("null_span")
class NullSpan(NoAnswer):
    """A score `z` that competes with all the spans at once (Clark and Gardner, 2018).

    The logit is `z - logsumexp(start) - logsumexp(end)`. A small network computes `z` from the
    passage pooled by the start, by the end, and by an attention of its own.
    """

    def __init__(self, input_dim: int, hidden_dim: int = 64) -> None:
        super().__init__()
        self.importance = nn.Linear(input_dim, 1, bias=False)
        self.score = nn.Sequential(
            nn.Linear(3 * input_dim, hidden_dim), nn.GELU(), nn.Linear(hidden_dim, 1)
        )

    def forward(self, passage: TextBatch, start_logits: Tensor, end_logits: Tensor) -> Tensor:
        importance = self.importance(passage.vectors).squeeze(-1)
        pooled = [pool(scores, passage) for scores in (start_logits, end_logits, importance)]
        null = self.score(torch.cat(pooled, -1)).squeeze(-1)
        return null - start_logits.logsumexp(-1) - end_logits.logsumexp(-1)
