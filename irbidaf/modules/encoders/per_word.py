"""Encoders that see one word at a time."""

from typing import Optional

from allennlp.modules import Seq2SeqEncoder
from allennlp.nn import Activation
from torch import Tensor, nn

from irbidaf.modules.dropout import Dropout, or_no_dropout
from irbidaf.modules.encoders.building import CompositeEncoder


@Seq2SeqEncoder.register("fully_connected")
class FullyConnected(CompositeEncoder):
    """`activation(W x + b)`: the downsampling of Gross and Hu, section 4.4. ReLU by default."""

    def __init__(
        self,
        input_dim: int,
        output_dim: int,
        activation: Optional[Activation] = None,
        shared_dropout: Optional[Dropout] = None,
    ) -> None:
        super().__init__(input_dim, output_dim)
        self.dropout = or_no_dropout(shared_dropout)
        self.linear = nn.Linear(input_dim, output_dim)
        self.activation = activation or nn.ReLU()

    def forward(self, inputs: Tensor, mask: Optional[Tensor] = None) -> Tensor:
        return self.activation(self.linear(self.dropout(inputs)))


@Seq2SeqEncoder.register("layer_norm")
class LayerNorm(CompositeEncoder):
    """Layer normalisation (Ba et al., 2016), to put between the layers of a `stack`."""

    def __init__(self, input_dim: int) -> None:
        super().__init__(input_dim, input_dim)
        self.norm = nn.LayerNorm(input_dim)

    def forward(self, inputs: Tensor, mask: Optional[Tensor] = None) -> Tensor:
        return self.norm(inputs)
