"""Exact match and F1 during validation and `allennlp evaluate`."""

from collections.abc import Sequence

from allennlp.training.metrics import Metric

from irbidaf.answers.predictions import Prediction
from irbidaf.answers.scoring import Scorer
from irbidaf.errors import InputError
from irbidaf.text.queries import Query


class AnswerMetrics(Metric):
    """Counts locally: the reader gives every distributed worker the whole validation set."""

    def __init__(self) -> None:
        self.reset()

    def __call__(self, queries: Sequence[Query], predictions: Sequence[Prediction]) -> None:
        for query, prediction in zip(queries, predictions, strict=True):
            if query.example.answers is None:
                self._unlabelled.append(query.example.id)
            else:
                golds = query.example.gold_texts
                self._scorer.add(prediction.get("best_span_str"), golds)

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        scorer, unlabelled = self._scorer, self._unlabelled
        if reset:
            self.reset()
            if unlabelled:
                raise InputError(
                    f"the data being evaluated gives no answers for {len(unlabelled):,} questions, "
                    f"such as question {unlabelled[0]}, so it cannot be scored"
                )
        return dict(zip(("em", "f1"), scorer.means(), strict=True)) if scorer.count else {}

    def reset(self) -> None:
        self._scorer = Scorer()
        self._unlabelled: list[object] = []
