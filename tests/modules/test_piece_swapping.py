import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary

from irbidaf.modules.embedders.piece_swapping import PieceSwapping
from irbidaf.modules.embedders.word_pieces import WordPieceVectors


@pytest.fixture
def table():
    """Padding, then ten groups of 30 rows. A group shares a direction, and not a length."""
    torch.manual_seed(0)
    directions = torch.eye(10).repeat_interleave(30, 0) + 0.3 + 0.01 * torch.randn(300, 10)
    return torch.cat([torch.zeros(1, 10), directions * (0.1 + 9 * torch.rand(300, 1))])


def test_a_piece_gives_way_to_one_of_its_own_direction(table):
    pieces, swap = torch.arange(1, 301).view(2, 50, 3), PieceSwapping(1)
    drawn = torch.stack([swap(pieces, table) for _ in range(300)])
    assert ((drawn - 1) // 30 == (pieces - 1) // 30).all()
    assert drawn[:, 0, 0, 0].unique().tolist() == list(range(1, 31))


def test_the_rate_is_the_share_of_pieces_that_are_swapped(table):
    pieces, swap = torch.arange(1, 301), PieceSwapping(0.3)
    changed = torch.stack([swap(pieces, table) != pieces for _ in range(100)])
    assert changed.float().mean() == pytest.approx(0.3 * 29 / 30, abs=0.01)  # or it draws itself


def test_padding_stays_and_a_repeated_piece_is_swapped_alike(table):
    pieces, swap = torch.tensor([[1, 0], [2, 1], [0, 0]]), PieceSwapping(1)
    for _ in range(50):
        swapped = swap(pieces, table[:4])
        assert torch.equal(swapped == 0, pieces == 0)
        assert swapped[0, 0] == swapped[1, 1]
    assert pieces.tolist() == [[1, 0], [2, 1], [0, 0]]
    assert not swap(pieces * 0, table).any()


def test_only_training_swaps(bert):
    plain, swapping = (WordPieceVectors(Vocabulary(), 8, bert, swap_rate=x) for x in (0, 1))
    pieces = torch.arange(2, 14).view(1, 6, 2)
    assert not torch.allclose(swapping(pieces), plain(pieces))
    assert torch.equal(swapping.eval()(pieces), plain(pieces))
    assert swapping.state_dict().keys() == plain.state_dict().keys()


@pytest.mark.parametrize("rate", [-0.1, 50])
def test_a_rate_that_is_no_share_is_refused(rate):
    with pytest.raises(ConfigurationError, match=r"swap_rate \(.*\) must be from 0 to 1"):
        WordPieceVectors(Vocabulary(), 8, swap_rate=rate)
