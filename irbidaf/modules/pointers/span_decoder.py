"""The `span_decoder` slot."""

from typing import Optional

from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError

from irbidaf.answers import spans
from irbidaf.answers.spans import Scores


class SpanDecoder(Registrable):
    """Picks the first and the last word of a span, from log-probabilities as NumPy arrays."""

    default_implementation = "best_pair"

    def __init__(self, max_answer_length: Optional[int] = None) -> None:
        if max_answer_length is not None and max_answer_length < 1:
            raise ConfigurationError("model.span_decoder.max_answer_length must be at least 1")
        self.max_answer_length = max_answer_length

    def __call__(self, start: Scores, end: Scores) -> tuple[int, int]:
        raise NotImplementedError


@SpanDecoder.register("best_pair")
class BestPair(SpanDecoder):
    """The span with the largest product of probabilities (Dhoot and Gupta, section 3.3)."""

    def __call__(self, start: Scores, end: Scores) -> tuple[int, int]:
        return spans.best_pair(start, end, self.max_answer_length)


@SpanDecoder.register("greedy")
class Greedy(SpanDecoder):
    """The best start, and then the best end that may follow it."""

    def __call__(self, start: Scores, end: Scores) -> tuple[int, int]:
        return spans.greedy(start, end, self.max_answer_length)
