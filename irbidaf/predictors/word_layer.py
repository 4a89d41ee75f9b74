"""The layer that AllenNLP's interpreters hook into, and in which Hotflip looks for words."""

from collections.abc import Callable

import torch
from allennlp.common.util import lazy_groups_of
from allennlp.data import Batch, Instance, Token, TokenIndexer
from allennlp.data.fields import TextField
from allennlp.modules.token_embedders import ElmoTokenEmbedder
from allennlp.nn.util import move_to_device
from torch import Tensor, nn
from transformers import PreTrainedModel

from irbidaf.errors import InputError
from irbidaf.models.ir_bidaf import IrBidaf

_HOTFLIP_NAMESPACE = "tokens"
_SPACE_MARKS = ("▁", "Ġ")  # SentencePiece's and byte-level tokenizers'
_WORDS_PER_PASS = 4_096


class WordLayer(nn.Embedding):
    """Passes on the embedder's vectors, which a hook may read or change in place.

    It is an `Embedding` because Hotflip then takes its `weight` for the vocabulary's vectors.
    """

    def __init__(self, make_weight: Callable[[], Tensor]) -> None:
        nn.Module.__init__(self)
        self._make_weight = make_weight

    @property
    def weight(self) -> Tensor:  # type: ignore[override]
        return self._make_weight()

    def forward(self, vectors: Tensor) -> Tensor:
        # `SimpleGradient` takes off a leading axis twice. Given only the batch's, it would multiply
        # every word's gradient by the first word's vector.
        return vectors.unsqueeze(0)

    def extra_repr(self) -> str:
        return ""


@torch.no_grad()
def replacement_vectors(model: IrBidaf, indexers: dict[str, TokenIndexer]) -> Tensor:
    """What the embedder makes of each word that Hotflip may put in."""
    parts = model.text_field_embedder.modules()
    if any(isinstance(part, ElmoTokenEmbedder | PreTrainedModel) for part in parts):
        raise InputError(
            "Hotflip compares one fixed vector for each word, and with ELMo or a transformer a "
            "word's vector depends on its neighbours"
        )
    words = _replacements(model)
    weight = torch.empty(len(words), model.text_field_embedder.get_output_dim())
    for rows in lazy_groups_of(range(len(words)), _WORDS_PER_PASS):
        batch = Batch([Instance({"text": TextField([Token(words[n]) for n in rows], indexers)})])
        batch.index_instances(model.vocab)
        text = move_to_device(batch.as_tensor_dict()["text"], model.calibration.device)
        weight[rows] = model.embed(text).vectors[0].cpu()
    # Hotflip lists what it may not use before the pieces are its words. Zeros rule them out too.
    weight[[not word.isalnum() for word in words]] = 0
    return weight.to(model.calibration.device)


def _replacements(model: IrBidaf) -> list[str]:
    """A model without words in Hotflip's namespace has its embedder's own copied there."""
    parts = model.text_field_embedder.modules()
    own = (part.vocab_namespace for part in parts if hasattr(part, "vocab_namespace"))
    for namespace in (_HOTFLIP_NAMESPACE, *own):
        words = list(model.vocab.get_token_to_index_vocabulary(namespace))
        if any(map(str.isalnum, words)):
            if namespace != _HOTFLIP_NAMESPACE:
                words = as_words(words)
                model.vocab.add_tokens_to_namespace(words, _HOTFLIP_NAMESPACE)
            return words
    raise InputError("Hotflip takes its words from the vocabulary, and this model's has none")


def as_words(pieces: list[str]) -> list[str]:
    """Without their marks for a space. A repeat keeps its row, under a name that is no word."""
    words: dict[str, None] = {}
    for piece in pieces:
        word = piece[1:] if piece.startswith(_SPACE_MARKS) else piece
        words[f" {piece}" if word in words else word] = None
    return list(words)
