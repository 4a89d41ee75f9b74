"""Recurrent cells that torch's kernels do not offer. They run step by step, so they are slow."""

from collections.abc import Callable
from functools import partial
from typing import Optional

import torch
from allennlp.modules import Seq2SeqEncoder
from allennlp.nn import Activation
from torch import Tensor, nn

from irbidaf.modules.encoders.building import mask_or_all
from irbidaf.modules.encoders.reversal import Reversal


class _Cell(nn.Module):
    """Runs one direction over inputs of shape (length, batch, width)."""

    num_gates: int

    def __init__(self, input_size: int, hidden_size: int, activation: nn.Module) -> None:
        super().__init__()
        self.from_input = nn.Linear(input_size, self.num_gates * hidden_size)
        self.from_state = nn.Linear(hidden_size, self.num_gates * hidden_size)
        self.activation = activation

    def forward(self, inputs: Tensor) -> Tensor:
        state = memory = inputs.new_zeros(inputs.size(1), self.from_state.in_features)
        states = []
        for projected in self.from_input(inputs):
            state, memory = self.step(projected, state, memory)
            states.append(state)
        return torch.stack(states)

    def step(self, projected: Tensor, state: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        raise NotImplementedError


class _LstmCell(_Cell):
    num_gates = 4

    def __init__(
        self, input_size: int, hidden_size: int, activation: nn.Module, layer_norm: bool
    ) -> None:
        super().__init__(input_size, hidden_size, activation)
        # A group for each gate normalises the four separately.
        self.gate_norm = nn.GroupNorm(4, 4 * hidden_size) if layer_norm else nn.Identity()
        self.memory_norm = nn.LayerNorm(hidden_size) if layer_norm else nn.Identity()

    def step(self, projected: Tensor, state: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        write, keep, new, read = self.gate_norm(projected + self.from_state(state)).chunk(4, -1)
        memory = keep.sigmoid() * memory + write.sigmoid() * self.activation(new)
        return read.sigmoid() * self.activation(self.memory_norm(memory)), memory


class _GruCell(_Cell):
    num_gates = 3

    def step(self, projected: Tensor, state: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        reset, keep, new = projected.chunk(3, -1)
        state_reset, state_keep, state_new = self.from_state(state).chunk(3, -1)
        new = self.activation(new + (reset + state_reset).sigmoid() * state_new)
        keep = (keep + state_keep).sigmoid()
        return keep * state + (1 - keep) * new, memory


class _CellEncoder(Seq2SeqEncoder):
    def __init__(
        self, cell: Callable[[int, int], _Cell], input_size: int, hidden_size: int, both: bool
    ) -> None:
        super().__init__()
        self.ahead = cell(input_size, hidden_size)
        self.back = cell(input_size, hidden_size) if both else None

    def get_input_dim(self) -> int:
        return self.ahead.from_input.in_features

    def get_output_dim(self) -> int:
        return self.ahead.from_state.in_features * (2 if self.is_bidirectional() else 1)

    def is_bidirectional(self) -> bool:
        return self.back is not None

    def forward(self, inputs: Tensor, mask: Optional[Tensor] = None) -> Tensor:
        mask = mask_or_all(inputs, mask)
        reverse, time_major = Reversal(mask), inputs.transpose(0, 1)
        directions = [self.ahead(time_major)]
        if self.back is not None:
            directions.append(reverse(self.back(reverse(time_major))))
        return torch.cat(directions, -1).transpose(0, 1).masked_fill(~mask.unsqueeze(-1), 0)


@Seq2SeqEncoder.register("custom_lstm")
class CustomLstm(_CellEncoder):
    """One LSTM layer with `activation` in place of tanh.

    With `layer_norm` (Ba et al., 2016), each gate is normalised before its nonlinearity, and the
    memory before it is read.
    """

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        activation: Optional[Activation] = None,
        layer_norm: bool = False,
        bidirectional: bool = True,
    ) -> None:
        cell = partial(_LstmCell, activation=activation or nn.Tanh(), layer_norm=layer_norm)
        super().__init__(cell, input_size, hidden_size, bidirectional)


@Seq2SeqEncoder.register("custom_gru")
class CustomGru(_CellEncoder):
    """One GRU layer with `activation` in place of tanh."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        activation: Optional[Activation] = None,
        bidirectional: bool = True,
    ) -> None:
        cell = partial(_GruCell, activation=activation or nn.Tanh())
        super().__init__(cell, input_size, hidden_size, bidirectional)
