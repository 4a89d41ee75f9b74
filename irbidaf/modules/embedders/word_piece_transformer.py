"""A transformer's vectors for words, from an indexer whose rows can be cropped."""

import json
from typing import Any, Optional, Self

import torch
import torch.nn.functional as F
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModel, AutoTokenizer

from irbidaf.errors import InputError
from irbidaf.modules.embedders.word_pieces import read_tokenizer, require_rows
from irbidaf.modules.revisions import REVISIONS

# On a CPU in bfloat16, the fused attention's backward pass is far slower.
_OPTIONS = {"attn_implementation": "eager", "dtype": torch.float32, "trust_remote_code": False}


@TokenEmbedder.register("word_piece_transformer")
class WordPieceTransformer(TokenEmbedder):
    """A word is the mean of a Hugging Face encoder's last layer over its pieces.

    Pairs with the `word_pieces` indexer, so it can take the place of the `word_pieces` embedder.
    The archive holds the whole encoder, which is frozen unless `trainable`. A text with more
    pieces than the encoder has positions is read in parts.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        pretrained_file: Optional[str] = None,
        vocab_namespace: str = "word_pieces",
        trainable: bool = False,
    ) -> None:
        super().__init__()
        self._trainable = trainable
        # The encoder's config is stored in the vocabulary, as a rereader's is.
        stored = f"{vocab_namespace}_transformer"
        if pretrained_file:
            rows, entry = read_tokenizer(pretrained_file, vocab._oov_token)
            vocab.add_tokens_to_namespace([*rows, entry] if entry else [*rows], vocab_namespace)
            pieces = list(vocab.get_token_to_index_vocabulary(vocab_namespace))
            self.transformer_model, ids = _download(pretrained_file, pieces)
            require_rows(pretrained_file, ids, self.transformer_model.config.vocab_size)
            settings = self.transformer_model.config.to_diff_dict()
            vocab.add_token_to_namespace(json.dumps(settings), stored)
        elif stored in vocab.get_namespaces():
            settings = json.loads(list(vocab.get_token_to_index_vocabulary(stored))[-1])
            config = AutoConfig.for_model(**settings)
            self.transformer_model = AutoModel.from_config(config, **_OPTIONS)
            ids = [0] * (vocab.get_vocab_size(vocab_namespace) + 2)
        else:
            raise ConfigurationError(
                "a word_piece_transformer needs pretrained_file, a Hugging Face model"
            )
        # The encoder's id for each piece of the vocabulary, then for a text's start and its end.
        self.ids = nn.Parameter(torch.tensor(ids), requires_grad=False)
        for name, weight in self.transformer_model.named_parameters():
            weight.requires_grad_(trainable and not name.startswith("pooler."))  # it is not used
        self.train()

    def get_output_dim(self) -> int:
        return self.transformer_model.config.hidden_size

    def train(self, mode: bool = True) -> Self:
        """A frozen encoder has no dropout."""
        super().train(mode)
        self.transformer_model.train(mode and self._trainable)
        return self

    def forward(self, pieces: Tensor) -> Tensor:
        # Shape: (batch, length, pieces) to (batch, length, hidden_size)
        counts = (pieces != 0).sum(-1)
        texts = self.ids[pieces[pieces != 0]].split(counts.sum(1).tolist())
        states = self._encode(texts).float()
        starts = counts.flatten().cumsum(0) - counts.flatten()
        rows = torch.arange(len(states), device=states.device)
        return F.embedding_bag(rows, states, starts, mode="mean").view(*counts.shape, -1)

    def _encode(self, texts: tuple[Tensor, ...]) -> Tensor:
        """The last layer for all the texts' pieces, in one row. Shape: (pieces, hidden_size)"""
        # Two positions go to the marks, and RoBERTa counts its positions from 2.
        room = self.transformer_model.config.max_position_embeddings - 4
        start, end = self.ids[-2:].split(1)
        parts = [torch.cat([start, part, end]) for text in texts for part in text.split(room)]
        ids = pad_sequence(parts, batch_first=True)
        places = torch.arange(ids.size(1), device=ids.device)
        lengths = ids.new_tensor(list(map(len, parts))).unsqueeze(1)
        outputs = self.transformer_model(input_ids=ids, attention_mask=places < lengths)
        return outputs.last_hidden_state[(places > 0) & (places < lengths - 1)]


def _download(name: str, pieces: list[str]) -> tuple[Any, list[int]]:
    revision = REVISIONS.get(name, "main")
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, revision=revision, trust_remote_code=False)
        network = AutoModel.from_pretrained(name, revision=revision, **_OPTIONS)
    except Exception as error:  # transformers and the hub's client raise many kinds
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{name}: cannot load it as a Hugging Face model: {cause}") from None
    marks = [tokenizer.cls_token_id, tokenizer.sep_token_id]
    if None in marks:
        raise InputError(f"{name}: not an encoder such as BERT: it has no [CLS] or [SEP] token")
    own = tokenizer.get_vocab()
    return network, [own.get(piece, tokenizer.unk_token_id) for piece in pieces] + marks
