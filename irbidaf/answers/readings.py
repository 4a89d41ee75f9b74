"""What a model makes of a question's windows, on its way to a prediction."""

from collections.abc import Sequence
from typing import NamedTuple

from irbidaf.answers.calibration import Calibration
from irbidaf.answers.character_spans import CharacterSpan
from irbidaf.answers.predictions import Prediction, to_prediction
from irbidaf.answers.ranking import WindowLogits, rank
from irbidaf.answers.spans import Scores, SpanSearch
from irbidaf.text.queries import Query


class Reading(NamedTuple):
    query: Query
    logits: Sequence[WindowLogits]
    # Passage by question, for each window. Empty unless the question asks for details.
    attention: Sequence[Scores] = ()
    reread: Sequence[CharacterSpan] = ()

    def predict(self, search: SpanSearch, calibration: Calibration) -> Prediction:
        ranking = rank(self.query, self.logits, search, self.attention)
        prediction = to_prediction(ranking, calibration)
        if self.reread and self.query.example.details and "error" not in prediction:
            prediction["reread"] = [span._asdict() for span in self.reread]
        return prediction
