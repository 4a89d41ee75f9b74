"""Traces the network after the embedder into an ONNX graph with free batch and length axes."""

import copy
import io
import logging
import tempfile
import warnings
from pathlib import Path
from typing import Optional

import onnx
import torch
from allennlp.modules.seq2seq_encoders import PytorchSeq2SeqWrapper
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from irbidaf.export.onnx_rnn import OnnxRnn
from irbidaf.models.ir_bidaf import IrBidaf
from irbidaf.modules.text_batch import TextBatch
from irbidaf.runtime.onnx_answerer import INPUTS
from irbidaf.text.features import EXACT, NUM_FEATURES, NUM_IDENTITIES


class Network(nn.Module):
    """The model as a function of plain tensors, in the order of `INPUTS`."""

    def __init__(self, model: IrBidaf) -> None:
        super().__init__()
        self.model = model
        self.output_names = ["start", "end", "attention"] + ["no_answer"] * bool(model.no_answer)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        passage, question = (
            TextBatch(vectors, features[:, :, EXACT] != 0, features)
            for vectors, features in (inputs[:2], inputs[2:])
        )
        outputs = self.model.read(passage, question)
        return tuple(getattr(outputs, name) for name in self.output_names)


def random_inputs(width: int, passages: list[int], questions: list[int]) -> tuple[Tensor, ...]:
    """A batch with rows of these lengths."""
    generator, inputs = torch.Generator().manual_seed(0), []
    for lengths in (passages, questions):
        mask = (torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]).unsqueeze(2)
        features = torch.randint(1, 6, (*mask.shape[:2], NUM_FEATURES), generator=generator)
        features[..., NUM_IDENTITIES:] %= 2
        inputs += [torch.randn(*mask.shape[:2], width, generator=generator) * mask, features * mask]
    return tuple(inputs)


def to_onnx(model: IrBidaf) -> bytes:
    width = model.text_field_embedder.get_output_dim()
    # The memo keeps the copy from taking the vocabulary and the vectors along.
    left_out: dict[int, Optional[object]] = {
        id(model.vocab): None,
        id(model.text_field_embedder): None,
    }
    network = Network(copy.deepcopy(model, left_out)).eval()
    for parent in list(network.modules()):
        for name, child in parent.named_children():
            if isinstance(child, PytorchSeq2SeqWrapper) and isinstance(child._module, nn.RNNBase):
                setattr(parent, name, OnnxRnn(child._module).eval())
    axes = {name: {0: "windows", 1: f"{name.split('_')[0]}_length"} for name in INPUTS}
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            network,
            random_inputs(width, [9, 6], [5, 3]),
            file,  # type: ignore[arg-type]
            input_names=INPUTS,
            output_names=network.output_names,
            dynamic_axes=axes,
            opset_version=20,
            dynamo=False,  # the newer exporter fixes the length of a recurrent layer
        )
    return file.getvalue()


def quantise_graph(graph: bytes) -> bytes:
    """Stores weight matrices in int8, and multiplies in it."""
    logging.disable(logging.WARNING)  # it logs each tensor that it passes over
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "network.onnx")
            quantize_dynamic(
                _expose_weights(onnx.load_from_string(graph)),
                path,
                op_types_to_quantize=["MatMul", "LSTM"],
                per_channel=True,
                # Processors without VNNI would overflow on the full range.
                reduce_range=True,
            )
            return path.read_bytes()
    finally:
        logging.disable(logging.NOTSET)


def _expose_weights(model: onnx.ModelProto) -> onnx.ModelProto:
    """Gives each product and each LSTM its weights directly, for the quantiser to find.

    The tracer hides a layer's second use behind an Identity. And the quantiser reshapes an LSTM's
    weights in place, which would break another that shared them, so each gets a copy.
    """
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer}
    aliases = [n for n in graph.node if n.op_type == "Identity" and n.input[0] in weights]
    originals = {alias.output[0]: alias.input[0] for alias in aliases}
    for alias in aliases:
        graph.node.remove(alias)
    for number, node in enumerate(graph.node):
        node.input[:] = [originals.get(name, name) for name in node.input]
        for slot in (1, 2) if node.op_type == "LSTM" else ():
            own = graph.initializer.add()
            own.CopyFrom(weights[node.input[slot]])
            own.name = node.input[slot] = f"lstm_{number}_{slot}"
    return model
