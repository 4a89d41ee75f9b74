"""Packs trained models into one ensemble archive."""

import copy
import tempfile
from collections.abc import Sequence
from pathlib import Path

import torch
from allennlp.common import Params
from allennlp.common.meta import META_NAME, Meta
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.models.archival import CONFIG_NAME, archive_model

from irbidaf.archives.stored_models import read_stored, register_parts, restore_namespace
from irbidaf.files import FilePath, replacing


def pack_ensemble(paths: Sequence[FilePath], output: FilePath, method: str = "vote") -> None:
    register_parts()
    vocab, members = Vocabulary(), []
    weights: dict[str, torch.Tensor] = {}
    for number, stored in enumerate(map(read_stored, paths)):
        reader = stored.config["validation_dataset_reader"]
        members.append({"model": stored.config["model"], "dataset_reader": reader})
        weights |= {f"members.{number}.{key}": value for key, value in stored.weights.items()}
        for namespace in stored.vocab.get_namespaces():
            tokens = list(stored.vocab.get_token_to_index_vocabulary(namespace))
            restore_namespace(vocab, f"{number}.{namespace}", tokens)
    config = {
        "model": {"type": "ir_bidaf_ensemble", "method": method, "members": members},
        # This reader only carries the questions to the members.
        "dataset_reader": {"type": "extractive_qa", "tokenizer": {"type": "unicode_words"}},
        "validation_data_loader": {
            "batch_sampler": {"type": "bucket", "batch_size": 32, "sorting_keys": ["passage"]}
        },
    }
    model = Model.from_params(Params(copy.deepcopy(config["model"])), vocab=vocab)
    model.load_state_dict({key: weights[key] for key in model.state_dict()})
    with tempfile.TemporaryDirectory() as folder, replacing(output) as temporary:
        Params(config).to_file(str(Path(folder, CONFIG_NAME)))
        Meta.new().to_file(Path(folder, META_NAME))
        vocab.save_to_files(str(Path(folder, "vocabulary")))
        torch.save(model.state_dict(), Path(folder, "best.th"))
        archive_model(folder, archive_path=temporary)
