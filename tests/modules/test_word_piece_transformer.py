import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Token, Vocabulary
from transformers import AutoModel, AutoTokenizer

from irbidaf.data.indexers import WordPieceIndexer
from irbidaf.modules.embedders.word_piece_transformer import WordPieceTransformer
from tests.support import assert_close


@pytest.fixture(scope="module")
def embed(bert):
    embedder = WordPieceTransformer(vocab := Vocabulary(), bert)

    def embed(*texts):
        rows = (WordPieceIndexer().tokens_to_indices(list(map(Token, t)), vocab) for t in texts)
        pieces = [torch.tensor(row["pieces"]) for row in rows]
        return embedder(torch.nn.utils.rnn.pad_sequence(pieces, batch_first=True))

    return embed


def test_a_word_is_the_mean_of_what_the_encoder_gives_for_its_pieces(bert, embed):
    words = ["The", "milling", "ж", "mill"]
    pieces = AutoTokenizer.from_pretrained(bert)(" ".join(words), return_tensors="pt")
    states = AutoModel.from_pretrained(bert)(**pieces).last_hidden_state[0]
    expected = torch.stack([states[1], states[2:4].mean(0), states[4], states[5]])
    found = embed(words, ["mill"] * 9)[0]
    assert_close(found[:4], expected.detach())
    assert not found[4:].any()


def test_a_text_with_more_pieces_than_positions_is_read_in_parts(embed):
    found = embed(["mill"] * 508 + ["The", "milling"], ["The", "milling"])
    assert_close(found[0, 508:], found[1, :2])


def test_it_needs_a_model():
    with pytest.raises(ConfigurationError, match="needs pretrained_file"):
        WordPieceTransformer(Vocabulary())
