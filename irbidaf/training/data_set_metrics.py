"""Scores each validation set by itself, as well as all of them together."""

from collections import defaultdict
from collections.abc import Sequence

from allennlp.training.metrics import Metric

from irbidaf.answers.predictions import Prediction
from irbidaf.data.data_sets import NamedQuery
from irbidaf.text.queries import Query


class ByDataSet(Metric):
    """At the end of a validation, adds `KEY/NAME` for each of a metric's keys and each data set."""

    def __init__(self, metric: Metric) -> None:
        self._metric = metric
        self._seen: dict[str, list[tuple[Query, Prediction]]] = defaultdict(list)

    def __call__(self, queries: Sequence[Query], predictions: Sequence[Prediction]) -> None:
        self._metric(queries, predictions)
        for query, prediction in zip(queries, predictions, strict=True):
            if isinstance(query, NamedQuery):
                self._seen[query.data_set].append((query, prediction))

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        scores = self._metric.get_metric(reset)
        if reset:
            for name, pairs in sorted(self._seen.items()):
                self._metric(*zip(*pairs, strict=True))
                scores |= {f"{key}/{name}": x for key, x in self._metric.get_metric(True).items()}
            self.reset()
        return scores

    def reset(self) -> None:
        self._metric.reset()
        self._seen.clear()
