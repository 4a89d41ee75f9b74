"""The slot's base class."""

from typing import NamedTuple

from allennlp.common import Lazy, Registrable
from allennlp.modules.matrix_attention import MatrixAttention
from torch import Tensor, nn

from irbidaf.modules.text_batch import TextBatch


class Attended(NamedTuple):
    vectors: Tensor  # Shape: (batch, passage_length, output_dim)
    # For people to look at; where there are several heads, their mean.
    weights: Tensor  # Shape: (batch, passage_length, question_length)


class PassageAttention(nn.Module, Registrable):
    """Gives each passage word a vector that knows the question.

    It is built with `input_dim`, the width of both texts, and may ask for `shared_dropout`.
    """

    def __init__(self, output_dim: int) -> None:
        super().__init__()
        self._output_dim = output_dim

    def get_output_dim(self) -> int:
        return self._output_dim

    def forward(self, passage: TextBatch, question: TextBatch) -> Attended:
        raise NotImplementedError


def build_similarity(lazy: Lazy[MatrixAttention], width: int) -> MatrixAttention:
    # Stock similarities use either pair of names, and each takes only the pair it knows.
    return lazy.construct(
        tensor_1_dim=width, tensor_2_dim=width, matrix_1_dim=width, matrix_2_dim=width
    )
