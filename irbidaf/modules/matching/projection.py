"""Brings word vectors and features to the model's width."""

from typing import Any, Optional

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn

from irbidaf.modules.dropout import Dropout, or_no_dropout
from irbidaf.modules.matching.word_matching import WordFeature, WordMatching
from irbidaf.modules.text_batch import TextBatch


@WordMatching.register("projection")
class Projection(WordMatching):
    """`LayerNorm(W dropout(v) + feature_scale * U f + b)`, where `f` joins the `features`.

    A few features would be drowned by hundreds of vector dimensions, so they escape dropout and
    `feature_scale` lets them learn faster.
    """

    def __init__(
        self,
        input_dim: int,
        output_dim: int,
        features: list[Lazy[WordMatching]],
        feature_scale: float = 1.0,
        shared_dropout: Optional[Dropout] = None,
    ) -> None:
        super().__init__()
        built = [feature.construct(input_dim=input_dim) for feature in features]
        if not built or not all(isinstance(feature, WordFeature) for feature in built):
            raise ConfigurationError(
                '"features" must list parts that append numbers, such as "cosine" or "exact_match"'
            )
        self.features: Any = nn.ModuleList(built)
        self.dropout = or_no_dropout(shared_dropout)
        self.from_vectors = nn.Linear(input_dim, output_dim)
        self.from_features = nn.Linear(sum(f.num_features for f in built), output_dim, bias=False)
        self.norm = nn.LayerNorm(output_dim)
        self._feature_scale = feature_scale

    def get_output_dim(self) -> int:
        return self.from_vectors.out_features

    def forward(self, passage: TextBatch, question: TextBatch) -> tuple[Tensor, Tensor]:
        computed = [feature.compute(passage, question) for feature in self.features]
        for_passage, for_question = zip(*computed, strict=True)
        return self._project(passage, for_passage), self._project(question, for_question)

    def _project(self, text: TextBatch, features: tuple[Tensor, ...]) -> Tensor:
        scaled = torch.cat(features, -1) * self._feature_scale
        return self.norm(self.from_vectors(self.dropout(text.vectors)) + self.from_features(scaled))
