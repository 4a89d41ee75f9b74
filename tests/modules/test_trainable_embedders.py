import pytest
import torch
from allennlp.data import Vocabulary

from irbidaf.modules.embedders.word_pieces import WordPieceVectors
from irbidaf.modules.embedders.word_vectors import WordVectors
from tests.support import assert_close


def test_a_small_step_moves_a_word_vector_and_a_word_without_one_keeps_zeros(tmp_path):
    (path := tmp_path / "vectors.txt").write_text("the 1 2 3\nmill 4 0 6\n")
    vocab = Vocabulary(tokens_to_add={"tokens": ["mill", "unheard"]})
    embedder = WordVectors(vocab, 3, str(path), trainable=True)
    ids = torch.tensor([vocab.get_token_index(word) for word in ("mill", "unheard", "the")])
    embedder(ids[:2]).sum().backward()
    torch.optim.SGD(embedder.parameters(), lr=1e-4).step()
    assert_close(embedder(ids), [[3.9999, -0.0001, 5.9999], [0, 0, 0], [1, 2, 3]], 1e-6)


@pytest.mark.parametrize("trainable", [False, True])
def test_a_words_gradient_reaches_its_pieces_alone(bert, trainable):
    embedder = WordPieceVectors(Vocabulary(), 8, bert, trainable=trainable)
    vectors = embedder(torch.tensor([[[5, 9, 0], [0, 0, 0]]]))
    assert vectors.requires_grad == trainable
    if trainable:
        vectors[..., 0].sum().backward()
        total = embedder.table[5] + embedder.table[9]
        [expected] = torch.autograd.grad(total[0] / total.square().mean().sqrt(), embedder.table)
        assert_close(embedder.table.grad, expected, 1e-4)
