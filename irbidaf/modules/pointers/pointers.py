"""Scores each passage word as the answer's start and as its end.

No scorer has a bias: it would shift all the logits alike, and so learn nothing.
"""

from typing import Optional

import torch
from allennlp.common import Lazy, Registrable
from allennlp.common.checks import ConfigurationError
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from irbidaf.modules.dropout import Dropout, or_no_dropout
from irbidaf.modules.encoders.building import build_encoder
from irbidaf.modules.encoders.wrappers import match_width
from irbidaf.modules.text_batch import TextBatch, masked_softmax, pool


class Pointers(nn.Module, Registrable):
    """Gives start and end logits of shape (batch, passage_length). The model masks them.

    It is built with `input_dim` and `question_dim`, and may ask for `shared_dropout`.
    """

    def forward(self, passage: TextBatch, question: TextBatch) -> tuple[Tensor, Tensor]:
        raise NotImplementedError


class WordScorer(nn.Module):
    """`w . dropout(x_i)`"""

    def __init__(self, input_dim: int, dropout: Optional[Dropout]) -> None:
        super().__init__()
        self.dropout = or_no_dropout(dropout)
        self.linear = nn.Linear(input_dim, 1, bias=False)

    def forward(self, vectors: Tensor) -> Tensor:
        return self.linear(self.dropout(vectors)).squeeze(-1)


@Pointers.register("independent")
class IndependentPointers(Pointers):
    """A linear score for the start, and another for the end."""

    def __init__(self, input_dim: int, shared_dropout: Optional[Dropout] = None) -> None:
        super().__init__()
        self.start = WordScorer(input_dim, shared_dropout)
        self.end = WordScorer(input_dim, shared_dropout)

    def forward(self, passage: TextBatch, question: TextBatch) -> tuple[Tensor, Tensor]:
        return self.start(passage.vectors), self.end(passage.vectors)


@Pointers.register("conditional")
class ConditionalPointers(Pointers):
    """Gross and Hu, section 4.3, with the start-weighted passage in place of the distribution.

    `s = relu(U sum_i p_start(i) x_i + a)`, and `end_i = w . tanh(V [x_i; s] + b)`.
    """

    def __init__(self, input_dim: int, shared_dropout: Optional[Dropout] = None) -> None:
        super().__init__()
        self.start = WordScorer(input_dim, shared_dropout)
        self.summarise = nn.Linear(input_dim, input_dim)
        self.combine = nn.Linear(2 * input_dim, input_dim)
        self.end = WordScorer(input_dim, shared_dropout)

    def forward(self, passage: TextBatch, question: TextBatch) -> tuple[Tensor, Tensor]:
        start = self.start(passage.vectors)
        summary = self.summarise(pool(start, passage)).relu().unsqueeze(1)
        both = torch.cat([passage.vectors, summary.expand_as(passage.vectors)], -1)
        return start, self.end(self.combine(both).tanh())


@Pointers.register("recurrent")
class RecurrentPointers(Pointers):
    """`end_i = w . encoder([x; start])_i`

    `reads` is "logits" in Dhoot and Gupta, section 3.2, and "probabilities" in Gross and Hu,
    section 4.3. With "nothing" it is `w . encoder(x)_i`, as in their section 3.5.
    """

    def __init__(
        self,
        input_dim: int,
        encoder: Lazy[Seq2SeqEncoder],
        reads: str = "logits",
        shared_dropout: Optional[Dropout] = None,
    ) -> None:
        super().__init__()
        if reads not in ("logits", "probabilities", "nothing"):
            raise ConfigurationError(
                f'"reads" must be "logits" or "probabilities", or "nothing", not "{reads}"'
            )
        self._reads = reads
        self.start = WordScorer(input_dim, shared_dropout)
        self.encoder = build_encoder(encoder, input_dim + (reads != "nothing"), shared_dropout)
        self.end = WordScorer(self.encoder.get_output_dim(), shared_dropout)

    def forward(self, passage: TextBatch, question: TextBatch) -> tuple[Tensor, Tensor]:
        start = self.start(passage.vectors)
        inputs = passage.vectors
        if self._reads != "nothing":
            read = start if self._reads == "logits" else masked_softmax(start, passage.mask)
            inputs = torch.cat([inputs, read.unsqueeze(-1)], -1)
        return start, self.end(self.encoder(inputs, passage.mask))


@Pointers.register("question_aware")
class QuestionAwarePointers(Pointers):
    """Scores words against `u`, a learned summary of the question (after Chen et al., 2017).

    `start_i = x_i . S u / sqrt(width)`, and `end_i = y_i . E u / sqrt(width)`. With an `encoder`,
    `y = LayerNorm(x + encoder([x; start]))`; without one, `y = x`.
    """

    def __init__(
        self,
        input_dim: int,
        question_dim: int,
        encoder: Optional[Lazy[Seq2SeqEncoder]] = None,
        shared_dropout: Optional[Dropout] = None,
    ) -> None:
        super().__init__()
        self.dropout = or_no_dropout(shared_dropout)
        self.importance = WordScorer(question_dim, None)
        self.start_query = nn.Linear(question_dim, input_dim)
        self.end_query = nn.Linear(question_dim, input_dim)
        self.encoder = encoder and build_encoder(encoder, input_dim + 1, shared_dropout)
        if self.encoder is not None:
            self.resize = match_width(self.encoder.get_output_dim(), input_dim)
            self.norm = nn.LayerNorm(input_dim, bias=False)

    def forward(self, passage: TextBatch, question: TextBatch) -> tuple[Tensor, Tensor]:
        summary = pool(self.importance(question.vectors), question)
        states = passage.vectors
        start = self._score(states, self.start_query(summary))
        if self.encoder is not None:
            read = self.encoder(torch.cat([states, start.unsqueeze(-1)], -1), passage.mask)
            states = self.norm(states + self.resize(read))
        return start, self._score(states, self.end_query(summary))

    def _score(self, states: Tensor, query: Tensor) -> Tensor:
        # Dropout on the one query does what one mask on all the states would, for far less.
        query = self.dropout(query.unsqueeze(1)) * self.start_query.out_features**-0.5
        return (query @ states.transpose(1, 2)).squeeze(1)
