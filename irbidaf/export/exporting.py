"""Turns an archive into an export."""

import json
from typing import Any

import numpy as np
import onnxruntime
import safetensors.numpy
import safetensors.torch
import torch

from irbidaf.answers.calibration import Calibration
from irbidaf.archives.stored_models import Config, load_model, read_stored
from irbidaf.errors import InputError
from irbidaf.export.onnx_graph import Network, quantise_graph, random_inputs, to_onnx
from irbidaf.files import FilePath
from irbidaf.models.ir_bidaf import IrBidaf
from irbidaf.runtime import export_file
from irbidaf.runtime.exportable import require_exportable
from irbidaf.runtime.onnx_answerer import INPUTS
from irbidaf.runtime.vectors import quantise

# The rest of a training config names the trainer's own files, and fine-tuning has no use for it.
_KEPT_KEYS = ("model", "dataset_reader", "validation_dataset_reader")


def export(archive_path: FilePath, output: FilePath, int8: bool = True) -> None:
    if export_file.is_export(archive_path):
        raise InputError(f"{archive_path}: this is an export already")
    config = read_stored(archive_path).config
    require_exportable(config, archive_path)
    archive = load_model(archive_path)
    model, reader = archive.model.eval(), archive.validation_dataset_reader
    ((name, embedder),) = model.text_field_embedder._token_embedders.items()
    table_key = f"text_field_embedder.token_embedder_{name}.table"
    words = list(model.vocab.get_token_to_index_vocabulary(embedder.vocab_namespace))
    weights = {key: value.half() for key, value in model.state_dict().items() if key != table_key}
    graph = to_onnx(model)
    _check_graph(graph, model, archive_path)
    settings = {
        "tokenizer": _tokenizer_settings(config["validation_dataset_reader"]),
        "window_size": reader.make_query.window_size,
        "window_overlap": reader.make_query.window_overlap,
        "embedding": {
            "type": config["model"]["text_field_embedder"]["token_embedders"][name]["type"],
            "lowercase": getattr(reader.token_indexers[name], "lowercase_tokens", False),
            "unknown": model.vocab._oov_token,
            "namespace": embedder.vocab_namespace,
            "weight": table_key,
        },
        "span_decoder": _type_of(config["model"].get("span_decoder", {}), "best_pair"),
        "max_answer_length": model.span_decoder.max_answer_length,
        "calibration": Calibration(*model.calibration.tolist())._asdict(),
    }
    members = {
        export_file.NETWORK: quantise_graph(graph) if int8 else graph,
        export_file.VOCABULARY: json.dumps(words).encode(),
        export_file.VECTORS: safetensors.numpy.save(quantise(embedder.table.float().numpy())),
        export_file.CONFIG: json.dumps({key: config[key] for key in _KEPT_KEYS}, indent=2).encode(),
        export_file.WEIGHTS: safetensors.torch.save(weights),
    }
    export_file.write_export(output, settings, members)


def _type_of(part: Config | str, default: str) -> str:
    return part if isinstance(part, str) else part.get("type", default)


def _tokenizer_settings(reader: Config) -> dict[str, Any]:
    tokenizer = reader.get("tokenizer", {"language": "blank:en"})
    if tokenizer.get("type") == "unicode_words":
        return {"type": "unicode_words"}
    return {"type": "spacy", "language": tokenizer["language"].removeprefix("blank:")}


def _check_graph(graph: bytes, model: IrBidaf, path: FilePath) -> None:
    """Tracing can bake in a shape or a branch, so the graph is tried on other shapes."""
    session = onnxruntime.InferenceSession(graph, providers=["CPUExecutionProvider"])
    width = model.text_field_embedder.get_output_dim()
    for lengths in (([7, 23, 1], [4, 2, 6]), ([1], [1])):
        inputs = random_inputs(width, *lengths)
        with torch.no_grad():
            expected = Network(model)(*inputs)[:2]
        found = session.run(["start", "end"], dict(zip(INPUTS, map(np.array, inputs), strict=True)))
        if not np.allclose(found, torch.stack(expected).numpy(), rtol=1e-3, atol=1e-3):
            raise InputError(f"{path}: the traced graph does not give the model's own scores")
