"""The `extractive_qa` predictor."""

import json
from collections.abc import Sequence
from typing import Any, Optional

from allennlp.common import JsonDict
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor

from irbidaf.answers.predictions import Prediction
from irbidaf.answers.thresholds import Thresholds
from irbidaf.predictors.interpretable import InterpretablePredictor
from irbidaf.text.examples import Example, parse_request

_BAD_LINE = "line that is not JSON"


@Predictor.register("extractive_qa")
class ExtractiveQaPredictor(InterpretablePredictor):
    """Answers the inputs of docs/usage.md. A bad one gives an error record, and the rest go on."""

    def __init__(
        self,
        model: Model,
        dataset_reader: DatasetReader,
        frozen: bool = True,
        no_answer_threshold: Optional[float] = None,
        min_score: Optional[float] = None,
    ) -> None:
        super().__init__(model, dataset_reader, frozen)
        thresholds = Thresholds(no_answer_threshold, min_score)
        self._thresholds = thresholds.checked(model.has_no_answer, "the archive")

    def predict(self, question: str, passage: str, top_k: int = 1) -> Prediction:
        return self.predict_json({"question": question, "passage": passage, "top_k": top_k})

    def predict_examples(self, examples: Sequence[Example]) -> list[Prediction]:
        return self.predict_batch_instance([self._to_instance(example) for example in examples])

    def predict_instance(self, instance: Instance) -> Prediction:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[Prediction]:
        for instance in instances:
            if "queries" not in instance.fields:
                raise ConfigurationError(
                    "prediction needs a validation_dataset_reader without for_training"
                )
            self._dataset_reader.apply_token_indexers(instance)
        outputs = self._model.forward_on_instances(instances)
        return [self._thresholds.apply(output["prediction"]) for output in outputs]

    def load_line(self, line: str) -> Any:
        try:
            return json.loads(line.removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            return {_BAD_LINE: str(error)}

    def _json_to_instance(self, json_dict: JsonDict) -> Instance:
        if isinstance(json_dict, dict) and _BAD_LINE in json_dict:
            return self._to_instance(Example(error=f"not valid JSON: {json_dict[_BAD_LINE]}"))
        return self._to_instance(parse_request(json_dict))

    def _to_instance(self, example: Example) -> Instance:
        return self._dataset_reader.query_to_instance(self._dataset_reader.make_query(example))
