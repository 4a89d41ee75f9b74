"""Starts training from a stored model. The new archive does not need its parent to load."""

import logging
from collections.abc import Iterable
from typing import Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance, Vocabulary
from allennlp.nn import Initializer
from torch import Tensor

from irbidaf.answers.calibration import Calibration
from irbidaf.archives.stored_models import Config, read_stored

logger = logging.getLogger(__name__)

# These chose the parent's training data, and would leave out some of the user's.
_FILTERS = ("max_passage_length", "max_question_length", "fold", "num_folds", "max_instances")


def start_from(config: Config, path: str) -> Config:
    """`config`'s schedule and loss, with the stored model and its way of reading text."""
    parent, _, weights = read_stored(path)
    model = parent["model"] | {
        "span_loss": config["model"].get("span_loss"),
        "initializer": {"regexes": [[".*", {"type": "from_model", "path": path}]]},
    }
    readers = {
        key: {name: value for name, value in parent[key].items() if name not in _FILTERS}
        for key in ("dataset_reader", "validation_dataset_reader")
    }
    for key, reader in readers.items():  # they name the fields of the new data, not the parent's
        reader.pop("columns", None)
        reader |= {name: value for name, value in config.get(key, {}).items() if name == "columns"}
    indexers = parent["dataset_reader"].get("token_indexers", {"tokens": {}}).values()
    has_words = any(indexer.get("type") != "word_pieces" for indexer in indexers)
    vocabulary = {"type": "from_model", "path": path, "extend": has_words}
    callbacks, fitting = config["trainer"].get("callbacks", []), {"type": "calibration"}
    if weights["calibration"].tolist() != list(Calibration()) and fitting not in callbacks:
        config = config | {"trainer": config["trainer"] | {"callbacks": [*callbacks, fitting]}}
    return config | readers | {"model": model, "vocabulary": vocabulary}


@Vocabulary.register("from_model", constructor="from_model")
class ParentVocabulary(Vocabulary):
    @classmethod
    def from_model(
        cls, instances: Iterable[Instance], path: str, extend: bool = True
    ) -> Vocabulary:
        """The vocabulary of an archive or an export, and after it the data's new words."""
        vocab = read_stored(path).vocab
        if extend:
            vocab.extend_from_instances(instances)
        return vocab


@Initializer.register("from_model")
class ParentWeights(Initializer):
    """The weights of an archive or an export. A table's rows for new words keep their values."""

    def __init__(self, path: str) -> None:
        self._path, self._weights = path, read_stored(path).weights

    @torch.no_grad()
    def __call__(self, tensor: Tensor, parameter_name: Optional[str] = None) -> None:
        stored = self._weights.get(parameter_name or "")
        if stored is None:
            logger.warning("%s has no %s, which starts afresh", self._path, parameter_name)
            return
        is_table = str(parameter_name).startswith("text_field_embedder.") and tensor.ndim == 2
        target = tensor[: len(stored)] if is_table else tensor
        if target.shape != stored.shape:
            raise ConfigurationError(
                f"{self._path}: {parameter_name} has the shape {tuple(stored.shape)} there, "
                f"and {tuple(tensor.shape)} in this config"
            )
        target.copy_(stored)
