"""Compares how a config's two dataset readers read text. One trains, and the other answers."""

import logging
from inspect import Parameter, signature
from typing import Any

from allennlp.common import Params, Registrable
from allennlp.data import DatasetReader, TokenIndexer, Tokenizer

from irbidaf.archives.stored_models import Config
from irbidaf.data.dataset_reader import ExtractiveQaReader
from irbidaf.errors import InputError

logger = logging.getLogger(__name__)

_READERS = "dataset_reader", "validation_dataset_reader"
_WINDOW_KEYS = "window_size", "window_overlap"
_DEFAULT_TOKENIZER = {"type": "spacy", "language": "blank:en", "pos_tags": False}


def require_same_reading(config: Config) -> None:
    """Other windows only get a warning: they give the model nothing that it has not met."""
    training, answering = (_reading(config.get(key)) for key in _READERS)
    if not (training and answering):
        return
    differing = [key for key in training | answering if training.get(key) != answering.get(key)]
    for key in differing:
        difference = (
            f"dataset_reader.{key} is {training.get(key)!r} but "
            f"validation_dataset_reader.{key} is {answering.get(key)!r}"
        )
        if key not in _WINDOW_KEYS:
            raise InputError(
                f"{difference}, so the model would train on text read one way and answer on text "
                "read another; give validation_dataset_reader the same tokenizer and "
                "token_indexers as dataset_reader"
            )
        logger.warning("%s; the model will answer with the latter", difference)


def _reading(reader: Any) -> Config | None:
    """The settings as dotted keys, defaults included. Only our own reader has any."""
    reader = _as_part(reader)
    if "base_reader" in reader:
        return _reading(reader["base_reader"])
    if "type" not in reader or not _is_ours(reader["type"]):
        return None
    reader = _with_defaults(DatasetReader, reader)
    if (indexers := reader.get("token_indexers")) is None:
        indexers = {"tokens": {}}
    reading = {
        "tokenizer": _with_defaults(Tokenizer, reader.get("tokenizer") or _DEFAULT_TOKENIZER),
        "token_indexers": {name: _with_defaults(TokenIndexer, x) for name, x in indexers.items()},
    }
    return Params(reading | {key: reader.get(key) for key in _WINDOW_KEYS}).as_flat_dict()


def _is_ours(name: str) -> bool:
    return issubclass(DatasetReader.resolve_class_name(name)[0], ExtractiveQaReader)


def _with_defaults(base: type[Registrable], part: Any) -> Config:
    part = {"type": base.default_implementation} | _as_part(part)
    parameters = signature(base.by_name(part["type"])).parameters.values()
    defaults = {p.name: p.default for p in parameters if p.default is not Parameter.empty}
    return {"type": part["type"]} | defaults | part


def _as_part(part: Any) -> Config:
    """AllenNLP takes a bare string for a type, and will name what is wrong with anything else."""
    return {"type": part} if isinstance(part, str) else part if isinstance(part, dict) else {}
