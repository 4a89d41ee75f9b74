"""What our models have in common."""

from collections.abc import Sequence
from inspect import signature
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model

from irbidaf.answers.calibration import Calibration
from irbidaf.answers.predictions import Prediction
from irbidaf.answers.readings import Reading
from irbidaf.answers.scoring import SQUAD, rules_named
from irbidaf.answers.spans import SpanSearch
from irbidaf.training.data_set_metrics import ByDataSet
from irbidaf.training.metrics import AnswerMetrics
from irbidaf.training.training_scores import TrainingScores


class QuestionAnswerer(Model):
    """Outside training, `forward` gives a "prediction" for each question.

    With `score_training`, the training batches get an exact match and an F1 too. `scoring` names
    the rules by which validation compares answers.
    """

    default_predictor = "extractive_qa"

    def __init__(
        self,
        vocab: Vocabulary,
        score_training: bool = False,
        scoring: str = SQUAD.name,
        **kwargs: Any,
    ) -> None:
        # AllenNLP hands on every key that it has no place for.
        if unknown := sorted(kwargs.keys() - signature(Model.__init__).parameters):
            raise ConfigurationError(
                f'{type(self).__name__} has no setting "{unknown[0]}". In a model of two stages, '
                "the first look's keys are under model, and the rereader's under model.rereader"
            )
        super().__init__(vocab, **kwargs)
        self.metrics = ByDataSet(AnswerMetrics(rules_named(scoring)))
        self.training_scores = TrainingScores() if score_training else None

    @property
    def has_no_answer(self) -> bool:
        raise NotImplementedError

    def calibrations(self) -> dict[str, torch.Tensor]:
        """For each kind of prediction that `forward` gives, the parameter that calibrates it."""
        return {"prediction": self.calibration}

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        if self.training and self.training_scores is not None:
            return self.training_scores.get_metric(reset)
        return self.metrics.get_metric(reset)

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        return {"prediction": output_dict["prediction"]}


def no_calibration() -> torch.nn.Parameter:
    """Initializers see only parameters, and a fine-tuned model starts from its parent's."""
    return torch.nn.Parameter(torch.tensor(Calibration()), requires_grad=False)


def predict(
    readings: Sequence[Reading], search: SpanSearch, calibration: torch.Tensor
) -> list[Prediction]:
    fitted = Calibration(*calibration.tolist())
    return [reading.predict(search, fitted) for reading in readings]
