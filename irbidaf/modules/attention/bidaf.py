"""Bidirectional attention flow (Seo et al., 2017)."""

import torch
from allennlp.common import Lazy
from allennlp.modules.matrix_attention import MatrixAttention

from irbidaf.modules.attention.passage_attention import Attended, PassageAttention, build_similarity
from irbidaf.modules.attention.trilinear import TrilinearSimilarity
from irbidaf.modules.text_batch import TextBatch, mask_scores, pool


@PassageAttention.register("bidaf")
class Bidaf(PassageAttention):
    """`[c_i; a_i; c_i * a_i; c_i * c']`, from the similarities `s_ij`.

    `a_i = sum_j softmax_j(s_ij) q_j` and `c' = sum_i softmax_i(max_j s_ij) c_i`.
    """

    def __init__(
        self, input_dim: int, similarity: Lazy[MatrixAttention] = Lazy(TrilinearSimilarity)
    ) -> None:
        super().__init__(4 * input_dim)
        self.similarity = build_similarity(similarity, input_dim)

    def forward(self, passage: TextBatch, question: TextBatch) -> Attended:
        words = passage.vectors
        # Shape: (batch, passage_length, question_length)
        scores = mask_scores(self.similarity(words, question.vectors), question.mask.unsqueeze(1))
        weights = scores.softmax(2)
        from_question = weights @ question.vectors
        # Shape: (batch, 1, input_dim)
        summary = pool(scores.max(2).values, passage).unsqueeze(1)
        joined = torch.cat([words, from_question, words * from_question, words * summary], -1)
        return Attended(joined, weights)
