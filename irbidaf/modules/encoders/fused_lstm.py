"""An LSTM that reaches the fast CPU kernel."""

from typing import Optional

import torch
import torch.nn.functional as F
from allennlp.modules import Seq2SeqEncoder
from allennlp.modules.seq2seq_encoders import PytorchSeq2SeqWrapper
from torch import Tensor, nn

from irbidaf.modules.encoders.building import mask_or_all
from irbidaf.modules.encoders.reversal import Reversal
from irbidaf.modules.processor import has_native_bfloat16


@Seq2SeqEncoder.register("fused_lstm")
class FusedLstm(PytorchSeq2SeqWrapper):
    """The stock `lstm`, with the same weights and the same outputs, several times faster on a CPU.

    There, torch runs a packed sequence step by step, and only a padded one reaches oneDNN's fused
    kernel. So each direction runs padded, the backward one on rows reversed within their lengths.
    On a GPU this is the stock encoder, which packs for cuDNN.
    """

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        dropout: float = 0.0,
        bidirectional: bool = True,
    ) -> None:
        super().__init__(
            nn.LSTM(
                input_size,
                hidden_size,
                num_layers,
                batch_first=True,
                dropout=dropout,
                bidirectional=bidirectional,
            )
        )

    def forward(
        self, inputs: Tensor, mask: Optional[Tensor] = None, hidden_state: Optional[Tensor] = None
    ) -> Tensor:
        if inputs.device.type != "cpu" or hidden_state is not None:
            return super().forward(inputs, mask, hidden_state)
        lstm, mask = self._module, mask_or_all(inputs, mask)
        reverse, dtype = Reversal(mask), self._dtype()
        # Shape: (length, batch, width), which is how the kernel wants it
        states = inputs.transpose(0, 1).contiguous()
        for layer in range(lstm.num_layers):
            if layer:
                states = F.dropout(states, lstm.dropout, self.training)
            # Autocast would ask for kernels that not every processor has.
            with torch.autocast("cpu", enabled=False):
                directions = self._run_layer(states.to(dtype), layer, reverse)
            if layer + 1 < lstm.num_layers:
                states = torch.cat(directions, -1)
        outputs = torch.cat([direction.transpose(0, 1) for direction in directions], -1)
        return outputs if mask.all() else outputs * mask.unsqueeze(-1)

    def _dtype(self) -> torch.dtype:
        wanted = torch.is_autocast_enabled("cpu") and torch.get_autocast_dtype("cpu")
        lowered = wanted == torch.bfloat16 and has_native_bfloat16()
        return torch.bfloat16 if lowered else self._module.weight_ih_l0.dtype

    def _run_layer(self, inputs: Tensor, layer: int, reverse: Reversal) -> list[Tensor]:
        weights = self._module.all_weights
        if not self._module.bidirectional:
            return [self._run(inputs, weights[layer])]
        ahead, back = weights[2 * layer : 2 * layer + 2]
        return [self._run(inputs, ahead), reverse(self._run(reverse(inputs), back))]

    def _run(self, inputs: Tensor, weights: list[nn.Parameter]) -> Tensor:
        zeros = inputs.new_zeros(1, inputs.size(1), self._module.hidden_size)
        return torch.lstm(
            inputs,
            (zeros, zeros),
            [weight.to(inputs.dtype) for weight in weights],
            has_biases=True,
            num_layers=1,
            dropout=0.0,
            train=self.training,
            bidirectional=False,
            batch_first=False,
        )[0]
