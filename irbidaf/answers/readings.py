"""What a model makes of a question's windows, on its way to a prediction."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from irbidaf.answers.calibration import Calibration
from irbidaf.answers.character_spans import CharacterSpan
from irbidaf.answers.predictions import Prediction, to_prediction
from irbidaf.answers.ranking import WindowLogits, joint_log_probabilities, rank
from irbidaf.answers.spans import Scores, SpanSearch, at_most
from irbidaf.text.queries import Query


class Reading(NamedTuple):
    query: Query
    logits: Sequence[WindowLogits]
    # Passage by question, for each window. Empty unless the question asks for details.
    attention: Sequence[Scores] = ()
    reread: Sequence[CharacterSpan] = ()
    first_look: Sequence[WindowLogits] = ()  # empty unless `logits` has a second look in it

    def predict(self, search: SpanSearch, calibration: Calibration) -> Prediction:
        if limit := self.query.example.max_answer_length:
            search = partial(at_most, limit, search)
        ranking = rank(self.query, self.logits, search, self.attention)
        prediction = to_prediction(ranking, calibration)
        if self.query.example.details and "error" not in prediction:
            prediction["first_look_weights"] = self._weights(ranking.candidates[0].passage)
            if self.reread:
                prediction["reread"] = [span._asdict() for span in self.reread]
        return prediction

    def _weights(self, passage: int) -> list[float]:
        """Each word's share of the first look's starts and ends. All the passages' sum to 1."""
        starts, ends = joint_log_probabilities(self.query, self.first_look or self.logits)
        weights = np.zeros(len(self.query.passages[passage]))
        for window, start, end in zip(self.query.windows, starts, ends, strict=True):
            if window.passage == passage:
                share = np.exp(start).sum()
                weights[window.start : window.end] += (np.exp(start) + share * np.exp(end)) / 2
        return weights.tolist()
