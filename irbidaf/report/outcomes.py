"""What became of each question."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from irbidaf.answers.character_spans import CharacterSpan
from irbidaf.answers.predictions import Prediction
from irbidaf.answers.scoring import SQUAD, Rules, compare
from irbidaf.text.alignment import locate
from irbidaf.text.examples import Example

KINDS = BOUNDARY, WRONG_PLACE, NO_ANSWER = "boundary", "wrong place", "no answer"

_QUESTION_WORD = re.compile(r"\b(how many|how much|how|what|which|who|when|where|why)(?:m|se)?\b")


class Outcome(NamedTuple):
    example: Example
    prediction: Prediction
    exact: float
    f1: float
    rules: Rules = SQUAD

    @property
    def question_word(self) -> str:
        found = _QUESTION_WORD.search(self.example.question.lower())
        return found[1] if found else "other"

    @property
    def predicted_place(self) -> CharacterSpan | None:
        if not self.prediction.get("best_span_str"):
            return None
        return CharacterSpan.of(self.prediction["answers"][0])

    @property
    def gold_places(self) -> list[CharacterSpan]:
        return [
            CharacterSpan(number, found.start, found.end)
            for gold in self.example.answers or ()
            for number, passage in enumerate(self.example.passages)
            if (found := locate(gold, [passage]))
        ]

    @property
    def kind(self) -> str:
        """The kind of mistake, for an answer that is not exact."""
        predicted = self.predicted_place
        if predicted is None or not self.example.answers:
            return NO_ANSWER
        return BOUNDARY if any(map(predicted.overlaps, self.gold_places)) else WRONG_PLACE


def judge(
    examples: Sequence[Example], predictions: Iterable[Prediction], rules: Rules = SQUAD
) -> list[Outcome]:
    """As `irbidaf score` does."""
    version_2, outcomes = any(not example.answers for example in examples), []
    for example, prediction in zip(examples, predictions, strict=True):
        outcome = Outcome(example, prediction, 0.0, 0.0, rules)
        if "error" not in prediction:
            exact, f1 = compare(prediction["best_span_str"], example.gold_texts, version_2, rules)
            outcome = outcome._replace(exact=exact, f1=f1)
        outcomes.append(outcome)
    return outcomes
