from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
import torch

from irbidaf.modules.encoders.side_by_side import side_by_side
from tests.support import torch_threads


def test_a_shared_argument_gets_the_gradients_of_both_calls_on_every_pass():
    shared, own = torch.tensor(3.0, requires_grad=True), torch.tensor(5.0, requires_grad=True)
    square, product = side_by_side((torch.square, [shared]), (torch.mul, [shared, own]))
    assert (square, product) == (9, 15)
    for _ in range(2):
        assert torch.autograd.grad(square + product, [shared, own], retain_graph=True) == (11, 3)


def test_the_calls_run_at_once_on_half_the_threads_and_others_keep_them_all():
    both_running = Barrier(2, timeout=30)

    def count_threads(one):
        both_running.wait()
        return one * torch.get_num_threads()

    call = count_threads, [torch.tensor(1.0)]
    with torch_threads(6), ThreadPoolExecutor(1) as later:
        assert side_by_side(call, call) == (3, 3)
        assert torch.get_num_threads() == later.submit(torch.get_num_threads).result() == 6


def test_an_error_in_a_call_reaches_the_caller():
    with pytest.raises(RuntimeError, match="must match"):
        side_by_side((torch.neg, [torch.ones(2)]), (torch.add, [torch.ones(2), torch.ones(3)]))
