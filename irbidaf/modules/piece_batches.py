"""Runs a transformer on question-and-excerpt pairs, with little padding."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from irbidaf.answers.piece_pairs import PiecePair
from irbidaf.modules.span_transformer import SpanTransformer
from irbidaf.modules.text_batch import mask_scores

# A pass costs about as much as this many pieces, whatever it holds.
_PIECES_A_PASS_COSTS = 48
_MOST_PIECES_IN_A_PASS = 8_192


def read_pairs(
    transformer: SpanTransformer, pairs: Sequence[PiecePair]
) -> tuple[Tensor, Tensor, Tensor]:
    """What `PiecePair.logits` gives, for a batch: masked start and end logits, and no-answer's."""

    def padded(rows: Sequence[Any]) -> Tensor:
        tensors = list(map(torch.as_tensor, rows))
        return pad_sequence(tensors, batch_first=True).to(transformer.network.device)

    order = sorted(range(len(pairs)), key=lambda at: len(pairs[at].ids))
    by_pair: dict[int, Tensor] = {}
    for stretch in passes([len(pairs[at].ids) for at in order]):
        group = [pairs[at] for at in order[stretch]]
        ids, types = padded([pair.ids for pair in group]), padded([pair.types for pair in group])
        mask = padded([[1] * len(pair.ids) for pair in group])
        logits = torch.stack(transformer(ids, types, mask), -1).float()
        by_pair.update(zip(order[stretch], logits, strict=True))
    # Shape: (pairs, pieces)
    start, end = pad_sequence([by_pair[at] for at in range(len(pairs))], True).unbind(-1)
    null = start[:, 0] + end[:, 0]
    # Shape: (pairs, words)
    mask = padded([[True] * len(pair.words) for pair in pairs])
    start = mask_scores(start.gather(1, padded([pair.firsts for pair in pairs])), mask)
    end = mask_scores(end.gather(1, padded([pair.lasts for pair in pairs])), mask)
    return start, end, null - start.logsumexp(1) - end.logsumexp(1)


def passes(lengths: Sequence[int]) -> Iterator[slice]:
    """Cuts ascending lengths into the passes that cost the least, with their padding."""
    costs, starts = [0], [0]
    for stop, length in enumerate(lengths, 1):
        earliest = max(stop - max(_MOST_PIECES_IN_A_PASS // length, 1), 0)
        cost, start = min((costs[at] + (stop - at) * length, at) for at in range(earliest, stop))
        costs.append(cost + _PIECES_A_PASS_COSTS)
        starts.append(start)
    stop = len(lengths)
    while stop:
        yield slice(starts[stop], stop)
        stop = starts[stop]
