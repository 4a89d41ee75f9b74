"""Exact match and F1, as the official SQuAD scripts define them."""

import re
import string
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLE = re.compile(r"\b(a|an|the)\b")


def normalize(text: str) -> str:
    return " ".join(_ARTICLE.sub(" ", text.lower().translate(_NO_PUNCTUATION)).split())


def overlap_f1(predicted: Sequence[object], gold: Sequence[object]) -> float:
    shared = (Counter(predicted) & Counter(gold)).total()
    return 2 * shared / (len(predicted) + len(gold)) if shared else 0.0


def compare(prediction: str, golds: Sequence[str], version_2: bool = False) -> tuple[float, float]:
    """Exact match and F1 against the closest gold answer.

    SQuAD 2.0 drops gold answers that normalise to nothing, and gives F1 1 where both sides are
    empty. SQuAD 1.1 does neither.
    """
    predicted, answers = normalize(prediction), [normalize(gold) for gold in golds]
    if version_2:
        answers = [answer for answer in answers if answer]
        if not answers:
            return float(not predicted), float(not predicted)
    f1 = max((overlap_f1(predicted.split(), answer.split()) for answer in answers), default=0.0)
    return float(predicted in answers), f1


class Scorer:
    """Means over a data set, by SQuAD 2.0's rules if some question in it has no answer."""

    def __init__(self, version_2: bool = False) -> None:
        self.count = 0
        self._version_2 = version_2
        self._sums = {False: [0.0, 0.0], True: [0.0, 0.0]}

    def add(self, prediction: str | None, golds: Sequence[str]) -> None:
        """A question that got no prediction scores 0."""
        self.count += 1
        self._version_2 |= not golds
        if prediction is not None:
            for version_2, sums in self._sums.items():
                exact, f1 = compare(prediction, golds, version_2)
                sums[0] += exact
                sums[1] += f1

    def means(self) -> tuple[float, float]:
        """Exact match and F1, as fractions."""
        exact, f1 = self._sums[self._version_2]
        return exact / max(self.count, 1), f1 / max(self.count, 1)


def best_threshold(gains: Iterable[tuple[float, float]]) -> tuple[float, float]:
    """The no-answer threshold that gains the most over withholding every answer, and that gain.

    Each question gives its `no_answer_probability`, and what answering it would gain. The threshold
    lies midway between two of those, so that another batching's rounding does not cross it.
    """
    by_doubt = {0.0: 0.0}
    for doubt, gain in gains:
        by_doubt[doubt] = by_doubt.get(doubt, 0.0) + gain
    total, choices = 0.0, []
    for doubt, following in pairwise([*sorted(by_doubt), 1.0]):
        total += by_doubt[doubt]
        middle = (doubt + following) / 2
        choices.append((middle if middle < following else doubt, total))
    return max(choices, key=lambda choice: choice[1])
