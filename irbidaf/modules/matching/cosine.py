"""Each word's largest cosine with a word of the other text (Dhoot and Gupta, section 3.1.1)."""

from torch import Tensor

from irbidaf.modules.matching.surface import same_identity
from irbidaf.modules.matching.word_matching import WordFeature, WordMatching
from irbidaf.modules.text_batch import TextBatch, mask_scores
from irbidaf.text.features import EXACT


def largest_cosines(passage: TextBatch, question: TextBatch) -> tuple[Tensor, Tensor]:
    """A word whose vector is zero has cosine 0. Shape of each: (batch, length, 1)"""
    passage_norm, question_norm = (
        text.vectors.norm(dim=-1, keepdim=True).clamp(min=1e-3) for text in (passage, question)
    )
    # Shape: (batch, passage_length, question_length)
    cosines = passage.vectors @ (question.vectors / question_norm).transpose(1, 2) / passage_norm
    return (
        mask_scores(cosines, question.mask.unsqueeze(1)).amax(2).unsqueeze(2),
        mask_scores(cosines, passage.mask.unsqueeze(2)).amax(1).unsqueeze(2),
    )


@WordMatching.register("cosine")
class Cosine(WordFeature):
    """`[c_i; max_j cos(c_i, q_j)]`, and the reverse for the question."""

    num_features = 1

    def compute(self, passage: TextBatch, question: TextBatch) -> tuple[Tensor, Tensor]:
        return largest_cosines(passage, question)


@WordMatching.register("same_word_cosine")
class SameWordCosine(Cosine):
    """1 for a word that both texts have, even one with no vector, such as a rare name."""

    def compute(self, passage: TextBatch, question: TextBatch) -> tuple[Tensor, Tensor]:
        same = same_identity(passage, question, EXACT).to(passage.vectors.dtype)
        for_passage, for_question = super().compute(passage, question)
        return (
            for_passage.masked_fill(same.amax(2).unsqueeze(2) > 0, 1),
            for_question.masked_fill(same.amax(1).unsqueeze(2) > 0, 1),
        )


@WordMatching.register("multiplied_cosine")
class MultipliedCosine(WordMatching):
    """`c_i * max_j cos(c_i, q_j)`, the filter of Wang et al. (2016), and the reverse."""

    def __init__(self, input_dim: int) -> None:
        super().__init__()
        self._input_dim = input_dim

    def get_output_dim(self) -> int:
        return self._input_dim

    def forward(self, passage: TextBatch, question: TextBatch) -> tuple[Tensor, Tensor]:
        for_passage, for_question = largest_cosines(passage, question)
        return passage.vectors * for_passage, question.vectors * for_question
