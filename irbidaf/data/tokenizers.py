"""The tokenizer that needs no spaCy, and how any AllenNLP tokenizer becomes a splitter."""

from allennlp.common.checks import ConfigurationError
from allennlp.data import Token, Tokenizer
from allennlp.data.tokenizers import SpacyTokenizer

from irbidaf.text.limits import MAX_PASSAGE_CHARACTERS
from irbidaf.text.words import Splitter, split_syllables, split_words


@Tokenizer.register("unicode_words")
class UnicodeWordTokenizer(Tokenizer):
    """Runs of letters and digits are words; any other character, or a Han one, stands alone.

    With `syllables`, so does each syllable of hiragana, Hangul, Thai, Lao, Khmer and Burmese.
    """

    def __init__(self, syllables: bool = False) -> None:
        self.split: Splitter = split_syllables if syllables else split_words

    def tokenize(self, text: str) -> list[Token]:
        return [Token(word, start, end) for word, (start, end) in self.split(text)]


def as_splitter(tokenizer: Tokenizer) -> Splitter:
    if type(tokenizer) is UnicodeWordTokenizer:
        return tokenizer.split
    if isinstance(tokenizer, SpacyTokenizer):
        tokenizer.spacy.max_length = MAX_PASSAGE_CHARACTERS
    if any(token.idx is None for token in tokenizer.tokenize("two words")):
        raise ConfigurationError(
            f"dataset_reader.tokenizer: {type(tokenizer).__name__} gives no character offsets, "
            'which answers need; use "spacy" or "unicode_words"'
        )
    return _TokenizerSplitter(tokenizer)


class _TokenizerSplitter:  # a class, because loader workers may need to pickle it
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer

    def __call__(self, text: str) -> list[tuple[str, tuple[int, int]]]:
        return [
            (
                token.text,
                (token.idx, getattr(token, "idx_end", None) or token.idx + len(token.text)),
            )
            for token in self._tokenizer.tokenize(text)
        ]
