"""The Muon optimizer (Jordan et al., 2024)."""

import re
from collections import defaultdict
from typing import Any, Optional

import torch
from allennlp.training.optimizers import Optimizer, make_parameter_groups
from torch import Tensor, nn

# A thinner matrix is a few separate vectors, which gain nothing from being made orthogonal.
_THINNEST_MATRIX = 16
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_PRETRAINED = r"token_embedder_\w+\.(table$|transformer_model\.)"


def orthogonalise(matrices: Tensor, steps: int = 5) -> Tensor:
    """Moves all singular values near 1. Shape, in and out: (count, rows, columns)"""
    if matrices.size(1) > matrices.size(2):
        return orthogonalise(matrices.mT, steps).mT
    linear, cubic, quintic = _NEWTON_SCHULZ
    matrices = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(steps):
        gram = matrices @ matrices.mT
        factor = torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrices = torch.baddbmm(matrices, factor, matrices, beta=linear)
    return matrices


@Optimizer.register("muon")
class Muon(Optimizer, torch.optim.AdamW):
    """Orthogonalised Nesterov momentum for matrices, and Adam for all other weights.

    A matrix's step is scaled to the size of Adam's, so one `lr` serves both, and `weight_decay`
    applies to matrices alone. `torch.optim.Muon` takes the same step, but in bfloat16, which most
    CPUs emulate several times more slowly, and it has no place for the other weights.

    A parameter group with `orthogonalise: false` gets plain Adam. So do our embedders' pretrained
    weights, where they are trained and in no group, at `embedding_lr`: `lr` would erase them.
    """

    def __init__(
        self,
        model_parameters: list[tuple[str, nn.Parameter]],
        parameter_groups: Optional[list[tuple[list[str], dict[str, Any]]]] = None,
        lr: float = 0.003,
        momentum: float = 0.95,
        weight_decay: float = 0.1,
        embedding_lr: float = 0.0001,
    ) -> None:
        groups = list(parameter_groups or ())
        taken = [regex for regexes, _ in groups for regex in regexes]
        pretrained = [
            re.escape(name)
            for name, _ in model_parameters
            if re.search(_PRETRAINED, name) and not any(re.search(x, name) for x in taken)
        ]
        if pretrained:
            groups.append((pretrained, {"lr": embedding_lr, "orthogonalise": False}))
        torch.optim.AdamW.__init__(
            self,
            make_parameter_groups(model_parameters, groups),
            lr=lr,
            weight_decay=weight_decay,
            foreach=True,
        )
        for group in self.param_groups:
            group["matrix_decay"], group["weight_decay"] = group["weight_decay"], 0.0
            group.setdefault("momentum", momentum)

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        hidden: list[tuple[Tensor, Tensor]] = []
        for group in filter(lambda group: group.get("orthogonalise", True), self.param_groups):
            by_shape = defaultdict(list)
            for weight in group["params"]:
                is_matrix = weight.ndim == 2 and min(weight.shape) >= _THINNEST_MATRIX
                if is_matrix and weight.grad is not None:
                    by_shape[weight.shape].append(weight)
                    hidden.append((weight, weight.grad))
            for matrices in by_shape.values():
                self._step_matrices(matrices, group)
        # Adam passes over weights that have no gradient.
        for weight, _ in hidden:
            weight.grad = None
        torch.optim.AdamW.step(self, closure)
        for weight, gradient in hidden:
            weight.grad = gradient

    def _step_matrices(self, matrices: list[Any], group: dict[str, Any]) -> None:
        directions = []
        for weight in matrices:
            state = self.state[weight]
            if not state:
                # Adam's loader expects a step count in every state.
                state.update(average=torch.zeros_like(weight), step=torch.zeros(()))
            state["average"].lerp_(weight.grad, 1 - group["momentum"])
            directions.append(weight.grad.lerp(state["average"], group["momentum"]))
        size = group["lr"] * 0.2 * max(matrices[0].shape) ** 0.5
        for weight, update in zip(matrices, orthogonalise(torch.stack(directions)), strict=True):
            weight.mul_(1 - group["lr"] * group["matrix_decay"]).sub_(update, alpha=size)
