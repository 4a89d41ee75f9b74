"""Runs two independent computations at once, each on half of torch's threads.

One step of an RNN is too little work to share well between threads, but its two directions
share nothing, in the forward pass or in the backward one.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Barrier
from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

# A function, and every tensor that it needs a gradient for. It must draw no random numbers.
Call = tuple[Callable[..., Tensor], Sequence[Tensor]]


def side_by_side(first: Call, second: Call) -> tuple[Tensor, Tensor]:
    return _SideBySide.apply((first, second), *first[1], *second[1])


class _SideBySide(torch.autograd.Function):
    """On a CPU, autograd works through a graph on one thread, so each call gets its own graph."""

    @staticmethod
    def forward(context: Any, calls: tuple[Call, Call], *_: Tensor) -> tuple[Tensor, ...]:
        first, second = _pool().map(_record, calls)
        context.split = len(first)
        context.save_for_backward(*first, *second)
        return first[0].detach(), second[0].detach()

    @staticmethod
    @once_differentiable
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        saved = context.saved_tensors
        graphs = saved[: context.split], saved[context.split :]
        first, second = _pool().map(_differentiate, graphs, gradients)
        return None, *first, *second


def _record(call: Call) -> list[Tensor]:
    """The output, then the leaves of its graph."""
    function, arguments = call
    leaves = [argument.detach().requires_grad_() for argument in arguments]
    return [function(*leaves), *leaves]


def _differentiate(graph: Sequence[Tensor], gradient: Tensor) -> tuple[Tensor, ...]:
    # The graph is freed with the saved tensors, unless the caller retains those.
    return torch.autograd.grad(graph[0], graph[1:], gradient, retain_graph=True)


def _pool() -> ThreadPoolExecutor:
    # Threads do not survive a fork.
    return _pool_of(os.getpid(), torch.get_num_threads())


@cache
def _pool_of(process: int, threads: int) -> ThreadPoolExecutor:
    """The workers last, since oneDNN keeps kernels for each thread."""
    pool, both_started = ThreadPoolExecutor(2), Barrier(2)

    def take_threads(count: int) -> None:
        both_started.wait()
        # A thread's first question to torch sets its count, so that has to come before ours.
        torch.get_num_threads()
        torch.set_num_threads(count)

    list(pool.map(take_threads, [max(threads // 2, 1)] * 2))
    # The last count set is also the one that any later thread starts with.
    torch.set_num_threads(threads)
    return pool
