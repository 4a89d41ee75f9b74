"""What a model may know of a word besides its vector. Trained weights depend on these columns."""

import zlib
from functools import lru_cache

# The first columns are identities: equal for matching words, and 0 only for padding.
EXACT, LOWERCASE, STEM = range(3)
NUM_IDENTITIES = 3
# The others are 0 or 1.
CAPITALISED, UPPERCASE, HAS_DIGIT, YEAR_LIKE, PUNCTUATION = range(3, 8)
NUM_FEATURES = 8

_STEM_LENGTH = 4


@lru_cache(maxsize=2**16)
def word_features(word: str) -> tuple[int, ...]:
    lowercase = word.lower()
    return (
        _identity(word),
        _identity(lowercase),
        _identity(lowercase[:_STEM_LENGTH]),
        int(word[:1].isupper()),
        int(word.isupper()),
        int(any(map(str.isdigit, word))),
        int(word.isdigit() and len(word) == 4),
        int(not any(map(str.isalnum, word))),
    )


def _identity(word: str) -> int:
    # A hash needs no vocabulary, so words that training never met still match each other.
    return zlib.crc32(word.encode()) + 1
