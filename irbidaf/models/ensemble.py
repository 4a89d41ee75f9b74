"""Several trained models that answer as one."""

from dataclasses import replace
from typing import Any, Optional

import numpy as np
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import Batch, DatasetReader, Vocabulary
from allennlp.models import Model
from allennlp.nn.util import move_to_device
from torch import Tensor, nn

from irbidaf.answers.calibration import Calibration
from irbidaf.answers.predictions import Prediction
from irbidaf.answers.voting import METHODS, pool_logits, vote
from irbidaf.models.question_answerer import QuestionAnswerer
from irbidaf.text.queries import Query

# A member lists at least this many answers, so that one it did not choose still has its score.
_LISTED_ANSWERS = 5


@Model.register("ir_bidaf_ensemble")
class Ensemble(QuestionAnswerer):
    """Built by `irbidaf ensemble`. Each of `members` has a "model" and a "dataset_reader".

    A member reads the question anew with its own reader and its own vocabulary, which is stored in
    the namespaces that start with its number and a dot.
    """

    def __init__(
        self, vocab: Vocabulary, members: list[dict[str, Any]], method: str = "vote", **kwargs: Any
    ) -> None:
        super().__init__(vocab, **kwargs)
        if method not in METHODS:
            raise ConfigurationError(f'model.method must be one of {METHODS}, not "{method}"')
        configs = [Params(member).as_dict(quiet=True) for member in members]
        tokenizers = [config["dataset_reader"].get("tokenizer") for config in configs]
        for number, tokenizer in enumerate(tokenizers):
            if method != "vote" and tokenizer != tokenizers[0]:
                raise ConfigurationError(
                    f'model.method "{method}" needs one tokenizer, and dataset_reader.tokenizer is '
                    f'{tokenizers[0]} in member 0 but {tokenizer} in member {number}; use "vote"'
                )
        self._method = method
        self._readers = [DatasetReader.from_params(Params(c["dataset_reader"])) for c in configs]
        self.members: Any = nn.ModuleList(
            Model.from_params(Params(config["model"]), vocab=_member_vocabulary(vocab, number))
            for number, config in enumerate(configs)
        )

    @property
    def has_no_answer(self) -> bool:
        return any(member.has_no_answer for member in self.members)

    def forward(
        self, queries: list[Query], span: Optional[Tensor] = None, **_: Any
    ) -> dict[str, Any]:
        predictions = self._vote(queries) if self._method == "vote" else self._pool(queries)
        if span is not None:
            self.metrics(queries, predictions)
        return {"prediction": predictions}

    def extend_embedder_vocab(self, *_: Any, **__: Any) -> None:
        """AllenNLP would fit the members' embedders to the ensemble's vocabulary."""

    def _vote(self, queries: list[Query]) -> list[Prediction]:
        examples = [
            replace(query.example, top_k=max(query.example.top_k, _LISTED_ANSWERS))
            for query in queries
        ]
        by_member = [
            member(**self._inputs(number, list(map(reader.make_query, examples))))["prediction"]
            for number, (member, reader) in enumerate(zip(self.members, self._readers, strict=True))
        ]
        return [
            vote(predictions, query.example.top_k)
            for query, *predictions in zip(queries, *by_member, strict=True)
        ]

    def _pool(self, queries: list[Query]) -> list[Prediction]:
        """All members read the first one's windows, and its decoder picks the span."""
        queries = [self._readers[0].make_query(query.example) for query in queries]
        by_member = [
            member.readings(**self._inputs(number, queries))
            for number, member in enumerate(self.members)
        ]
        stored = torch.stack([member.calibrations()["prediction"] for member in self.members])
        calibration, predictions = Calibration(*stored.mean(0).tolist()), []
        for readings in zip(*by_member, strict=True):
            windows = zip(*(reading.logits for reading in readings), strict=True)
            first_looks = zip(*(r.first_look or r.logits for r in readings), strict=True)
            attentions = zip(*(r.attention for r in readings if r.attention), strict=True)
            pooled = readings[0]._replace(
                logits=[pool_logits(window, self._method) for window in windows],
                attention=[np.mean(window, 0) for window in attentions],
                reread=sorted({span for reading in readings for span in reading.reread}),
                first_look=[pool_logits(window, self._method) for window in first_looks],
            )
            predictions.append(pooled.predict(self.members[0].span_decoder, calibration))
        return predictions

    def _inputs(self, number: int, queries: list[Query]) -> dict[str, Any]:
        reader = self._readers[number]
        batch = Batch(list(map(reader.query_to_instance, queries)))
        for instance in batch:
            reader.apply_token_indexers(instance)
        batch.index_instances(self.members[number].vocab)
        return move_to_device(batch.as_tensor_dict(), self._get_prediction_device())


def _member_vocabulary(vocab: Vocabulary, number: int) -> Vocabulary:
    own = Vocabulary()
    for namespace in vocab.get_namespaces():
        if namespace.startswith(prefix := f"{number}."):
            tokens = list(vocab.get_token_to_index_vocabulary(namespace))
            own.add_tokens_to_namespace(tokens, namespace.removeprefix(prefix))
    return own
