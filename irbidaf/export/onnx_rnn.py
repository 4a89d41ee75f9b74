"""Makes a layer of an LSTM or a GRU one ONNX operator, which takes each row's length."""

from typing import Any

import torch
from torch import Tensor, nn

# Where ONNX's gates are among torch's.
_GATE_ORDER = {"LSTM": [0, 3, 1, 2], "GRU": [1, 0, 2]}


class OnnxRnn(nn.Module):
    """Stands in for an encoder while a graph is traced. In torch, it gives only the right shape."""

    def __init__(self, rnn: nn.RNNBase) -> None:
        super().__init__()
        directions = 2 if rnn.bidirectional else 1
        weights: Any = rnn.all_weights
        self.layers = nn.ModuleList(
            _Layer(rnn.mode, weights[at : at + directions])
            for at in range(0, len(weights), directions)
        )

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        states, lengths = inputs.transpose(0, 1), mask.sum(1).int()
        for layer in self.layers:
            states = layer(states, lengths)
        return states.transpose(0, 1)


class _Layer(nn.Module):
    def __init__(self, mode: str, directions: list[list[Tensor]]) -> None:
        super().__init__()
        order = _GATE_ORDER[mode]
        for_input, for_state, *biases = (
            torch.stack(weights).detach().unflatten(1, (len(order), -1))[:, order].flatten(1, 2)
            for weights in zip(*directions, strict=True)
        )
        bias = torch.cat(biases or [torch.zeros(for_state.shape[:2])] * 2, 1)
        self.weights = nn.ParameterList([for_input, for_state, bias])
        self._mode, self._directions, self._size = mode, len(directions), for_state.size(2)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        # Shape: (length, directions, batch, hidden_size)
        states = _Operator.apply(
            inputs, *self.weights, lengths, self._mode, self._directions, self._size
        )
        width = self._directions * self._size
        return states.transpose(1, 2).reshape(inputs.size(0), inputs.size(1), width)


class _Operator(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, *arguments: Any) -> Tensor:
        *_, directions, size = arguments
        return inputs.new_zeros(inputs.size(0), directions, inputs.size(1), size)

    @staticmethod
    def symbolic(graph: Any, *arguments: Any) -> Any:
        *tensors, mode, directions, size = arguments
        return graph.op(
            mode,
            *tensors,
            hidden_size_i=size,
            direction_s="bidirectional" if directions == 2 else "forward",
            **({"linear_before_reset_i": 1} if mode == "GRU" else {}),
        )
