import pytest
import torch
from torch import nn

from irbidaf.training.muon import Muon, orthogonalise
from tests.support import assert_close


@pytest.mark.parametrize("shape", [(16, 40), (40, 16)])
def test_orthogonalising_keeps_the_directions_and_levels_their_sizes(shape):
    matrix = torch.randn(shape)
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    in_own_basis = left.T @ orthogonalise(matrix[None])[0] @ right.T
    assert_close(in_own_basis, in_own_basis.diag().diag(), 1e-3)
    assert 0.6 < in_own_basis.diag().min() < in_own_basis.diag().max() < 1.3


def test_matrices_move_as_under_torchs_muon_and_the_rest_as_under_adam():
    ours, theirs = nn.Linear(20, 32), nn.Linear(20, 32)
    theirs.load_state_dict(ours.state_dict())
    start = ours.weight.detach().clone()
    optimizers = [
        Muon(list(ours.named_parameters()), lr=0.01, weight_decay=0.5),
        torch.optim.Muon([theirs.weight], 0.01, 0.5, adjust_lr_fn="match_rms_adamw"),
        torch.optim.Adam([theirs.bias], 0.01),
    ]
    for _ in range(3):
        for one, other in zip(ours.parameters(), theirs.parameters(), strict=True):
            one.grad = torch.randn_like(one)
            other.grad = one.grad.clone()
        for optimizer in optimizers:
            optimizer.step()
    assert_close(ours.bias, theirs.bias)
    # Torch's iteration runs in bfloat16.
    assert (ours.weight - theirs.weight).norm() < 0.05 * (ours.weight - start).norm()


@pytest.mark.parametrize(("group", "kept"), [({}, 0.95), ({"weight_decay": 0}, 1)])
def test_a_parameter_group_sets_its_own_decay(group, kept):
    layer = nn.Linear(20, 32)
    weight, bias = (parameter.detach().clone() for parameter in layer.parameters())
    for parameter in layer.parameters():
        parameter.grad = torch.zeros_like(parameter)
    Muon(list(layer.named_parameters()), [(["weight"], group)], lr=0.1, weight_decay=0.5).step()
    assert_close(layer.weight, kept * weight)
    assert_close(layer.bias, bias)


@pytest.mark.parametrize(
    ("groups", "step"), [(None, 0.0001), ([[["table"], {"lr": 0.5, "orthogonalise": False}]], 0.5)]
)
def test_a_trained_table_gets_adam_at_a_rate_of_its_own(groups, step):
    table = torch.nn.Parameter(torch.ones(20, 16))
    optimizer = Muon([("text_field_embedder.token_embedder_tokens.table", table)], groups)
    table[3].sum().backward()
    optimizer.step()
    assert table[:, 0].tolist() == pytest.approx([1] * 3 + [1 - step] + [1] * 16, abs=1e-6)
