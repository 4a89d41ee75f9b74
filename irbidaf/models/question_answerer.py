"""What the model and the ensemble have in common."""

from typing import Any

from allennlp.data import Vocabulary
from allennlp.models import Model

from irbidaf.training.metrics import AnswerMetrics


class QuestionAnswerer(Model):
    """Outside training, `forward` gives a "prediction" for each question."""

    default_predictor = "extractive_qa"
    has_no_answer: bool

    def __init__(self, vocab: Vocabulary, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self.metrics = AnswerMetrics()

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        return self.metrics.get_metric(reset)

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        return {"prediction": output_dict["prediction"]}
