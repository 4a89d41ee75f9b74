"""Features of how words are spelled."""

import torch
import torch.nn.functional as F
from torch import Tensor

from irbidaf.modules.matching.word_matching import WordFeature, WordMatching
from irbidaf.modules.text_batch import TextBatch
from irbidaf.text.features import EXACT, LOWERCASE, NUM_FEATURES, NUM_IDENTITIES, STEM


@WordMatching.register("exact_match")
class ExactMatch(WordFeature):
    """Five numbers on whether the other text has this word (after Chen et al., 2017).

    It has it as written; in any letter case; by its first four letters; by those, and after the
    same word too; and by those, divided by how often its own text has the word.
    """

    num_features = 5

    def compute(self, passage: TextBatch, question: TextBatch) -> tuple[Tensor, Tensor]:
        both_real = passage.mask.unsqueeze(2) & question.mask.unsqueeze(1)
        # Shape of each: (batch, passage_length, question_length)
        exact, lowercase, stem = (
            (same_identity(passage, question, column) & both_real).to(passage.vectors.dtype)
            for column in (EXACT, LOWERCASE, STEM)
        )
        pair = stem * F.pad(stem, (1, 0, 1, 0))[:, :-1, :-1]

        def features(text: TextBatch, other_axis: int) -> Tensor:
            found = [matches.amax(other_axis) for matches in (exact, lowercase, stem, pair)]
            occurrences = same_identity(text, text, LOWERCASE).sum(2, dtype=torch.int32)
            return torch.stack([*found, found[2] / occurrences], -1)

        return features(passage, 2), features(question, 1)


@WordMatching.register("word_shape")
class WordShape(WordFeature):
    """Whether a word is capitalised, in capitals, has a digit, is four digits, is punctuation."""

    num_features = NUM_FEATURES - NUM_IDENTITIES

    def compute(self, passage: TextBatch, question: TextBatch) -> tuple[Tensor, Tensor]:
        return (
            passage.features[..., NUM_IDENTITIES:].to(passage.vectors.dtype),
            question.features[..., NUM_IDENTITIES:].to(question.vectors.dtype),
        )


def same_identity(rows: TextBatch, columns: TextBatch, identity: int) -> Tensor:
    return rows.features[..., identity].contiguous().unsqueeze(2) == columns.features[
        ..., identity
    ].contiguous().unsqueeze(1)
