"""The slot's base classes."""

import torch
from allennlp.common import Lazy, Registrable
from torch import Tensor, nn

from irbidaf.modules.text_batch import TextBatch


class WordMatching(nn.Module, Registrable):
    """Gives new vectors for the passage and the question, each in the light of the other.

    It is built with `input_dim`, the embedder's width, and may ask for `shared_dropout`.
    """

    def get_output_dim(self) -> int:
        raise NotImplementedError

    def forward(self, passage: TextBatch, question: TextBatch) -> tuple[Tensor, Tensor]:
        raise NotImplementedError


class WordFeature(WordMatching):
    """A matching that appends `num_features` numbers to each word."""

    num_features: int

    def __init__(self, input_dim: int) -> None:
        super().__init__()
        self._input_dim = input_dim

    def get_output_dim(self) -> int:
        return self._input_dim + self.num_features

    def compute(self, passage: TextBatch, question: TextBatch) -> tuple[Tensor, Tensor]:
        """The numbers alone. Shape of each: (batch, length, num_features)"""
        raise NotImplementedError

    def forward(self, passage: TextBatch, question: TextBatch) -> tuple[Tensor, Tensor]:
        for_passage, for_question = self.compute(passage, question)
        return (
            torch.cat([passage.vectors, for_passage], -1),
            torch.cat([question.vectors, for_question], -1),
        )


@WordMatching.register("stack")
class StackedMatching(WordMatching):
    """Applies `matchings` in turn, giving each the width of the one before."""

    def __init__(self, input_dim: int, matchings: list[Lazy[WordMatching]]) -> None:
        super().__init__()
        self.matchings = nn.ModuleList()
        for lazy in matchings:
            matching = lazy.construct(input_dim=input_dim)
            self.matchings.append(matching)
            input_dim = matching.get_output_dim()
        self._output_dim = input_dim

    def get_output_dim(self) -> int:
        return self._output_dim

    def forward(self, passage: TextBatch, question: TextBatch) -> tuple[Tensor, Tensor]:
        for matching in self.matchings:
            for_passage, for_question = matching(passage, question)
            passage, question = (
                passage.with_vectors(for_passage),
                question.with_vectors(for_question),
            )
        return passage.vectors, question.vectors
