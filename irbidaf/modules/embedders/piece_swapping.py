"""Trains on the pieces near each piece, which in a multilingual table are mostly translations."""

import torch
from more_itertools import chunked
from torch import Tensor

_NEIGHBOURS = 30
_SEARCHED_AT_ONCE = 128  # each holds a score for every row of the table


class PieceSwapping:
    """Swaps a share of a batch's distinct pieces, each for one of its nearest rows by cosine."""

    def __init__(self, rate: float) -> None:
        self.rate = rate
        # Found when first needed: searching for all 250,000 rows would take many minutes.
        self._nearest: dict[int, list[int]] = {}

    def __call__(self, pieces: Tensor, table: Tensor) -> Tensor:
        distinct, places = pieces.unique(return_inverse=True)
        is_swapped = (torch.rand_like(distinct, dtype=torch.float) < self.rate) & (distinct != 0)
        chosen = distinct[is_swapped].tolist()
        if not chosen:
            return pieces
        if new := [piece for piece in chosen if piece not in self._nearest]:
            self._search(new, table.detach())
        nearest = pieces.new_tensor([self._nearest[piece] for piece in chosen])
        drawn = torch.randint_like(nearest[:, :1], nearest.size(1))
        distinct[is_swapped] = nearest.gather(1, drawn).squeeze(1)
        return distinct[places]

    def _search(self, pieces: list[int], table: Tensor) -> None:
        lengths = table.norm(dim=1)
        count = min(_NEIGHBOURS, int(lengths.count_nonzero()))
        for some in chunked(pieces, _SEARCHED_AT_ONCE):
            with torch.autocast(table.device.type, enabled=False):
                scores = (table[some] @ table.T).div_(lengths)
            scores.masked_fill_(lengths == 0, -torch.inf)  # padding is no piece
            self._nearest.update(zip(some, scores.topk(count).indices.tolist(), strict=True))
