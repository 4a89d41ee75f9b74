"""ELMo, with answers that do not depend on what was read before."""

from typing import Optional

from allennlp.modules import TokenEmbedder
from allennlp.modules.token_embedders import ElmoTokenEmbedder
from torch import Tensor


@TokenEmbedder.register("stateless_elmo")
class StatelessElmo(ElmoTokenEmbedder):
    """AllenNLP's `elmo_token_embedder`, whose LSTM would carry its state from batch to batch."""

    def forward(self, elmo_tokens: Tensor, word_inputs: Optional[Tensor] = None) -> Tensor:
        self._elmo._elmo_lstm._elmo_lstm.reset_states()
        return super().forward(elmo_tokens, word_inputs)
