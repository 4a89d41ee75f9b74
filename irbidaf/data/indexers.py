"""Token indexers that give each word one row of numbers."""

import numpy as np
import torch
from allennlp.data import Token, TokenIndexer, Vocabulary

from irbidaf.text.features import NUM_FEATURES, word_features
from irbidaf.text.pieces import MAX_PIECES, PieceSpeller

# The reader adds this indexer to every text, and the model takes it out again before embedding.
FEATURES = "word_features"


class _RowIndexer(TokenIndexer):
    key: str
    width: int

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """These indexers learn nothing from the data."""

    def get_empty_token_list(self) -> dict[str, list[int]]:
        return {self.key: []}

    def as_padded_tensor_dict(
        self, tokens: dict[str, list[tuple[int, ...]]], padding_lengths: dict[str, int]
    ) -> dict[str, torch.Tensor]:
        rows = np.zeros((padding_lengths[self.key], self.width), np.int64)
        if tokens[self.key]:
            rows[: len(tokens[self.key])] = tokens[self.key]
        return {self.key: torch.from_numpy(rows)}


class WordFeatureIndexer(_RowIndexer):
    key, width = FEATURES, NUM_FEATURES

    def tokens_to_indices(
        self, tokens: list[Token], vocabulary: Vocabulary
    ) -> dict[str, list[tuple[int, ...]]]:
        return {self.key: [word_features(token.text) for token in tokens]}


@TokenIndexer.register("word_pieces")
class WordPieceIndexer(_RowIndexer):
    """Spells each word in the pieces that the `word_pieces` embedder put in the vocabulary."""

    key, width = "pieces", MAX_PIECES

    def __init__(self, namespace: str = "word_pieces") -> None:
        super().__init__()
        self.namespace = namespace
        self._speller: tuple[Vocabulary, PieceSpeller] | None = None

    def tokens_to_indices(
        self, tokens: list[Token], vocabulary: Vocabulary
    ) -> dict[str, list[tuple[int, ...]]]:
        if self._speller is None or self._speller[0] is not vocabulary:
            ids = vocabulary.get_token_to_index_vocabulary(self.namespace)
            self._speller = vocabulary, PieceSpeller(ids, vocabulary._oov_token)
        spell = self._speller[1]
        return {self.key: [spell(token.text) for token in tokens]}
