"""Spells any word in word pieces."""

from collections.abc import Mapping
from functools import lru_cache

from tokenizers.models import WordPiece
from tokenizers.normalizers import BertNormalizer

MAX_PIECES = 8
_MAX_CHARACTERS = 100


class PieceSpeller:
    """Calling it gives the ids of a word's first `MAX_PIECES` pieces, padded with 0."""

    def __init__(self, ids: Mapping[str, int], unknown: str) -> None:
        self._arguments = ids, unknown
        self._unknown = ids[unknown]
        self._model = WordPiece(dict(ids), unk_token=unknown)
        # An uncased table has no such piece; it also expects accents to be stripped.
        lowercase = "A" not in ids
        self._normalizer = BertNormalizer(lowercase=lowercase, handle_chinese_chars=False)
        self._cached = lru_cache(maxsize=2**16)(self._spell)

    def __call__(self, word: str) -> tuple[int, ...]:
        return self._cached(word)

    def __reduce__(self) -> tuple[type, tuple[Mapping[str, int], str]]:
        return type(self), self._arguments  # the cache does not pickle

    def _spell(self, word: str) -> tuple[int, ...]:
        normal = self._normalizer.normalize_str(word)[:_MAX_CHARACTERS]
        ids = [piece.id for piece in self._model.tokenize(normal)][:MAX_PIECES] or [self._unknown]
        return (*ids, *[0] * (MAX_PIECES - len(ids)))
