"""Merges the windows of a question into one ranking of different answers."""

import heapq
import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from irbidaf.answers.candidates import Candidate
from irbidaf.answers.edges import next_paragraph, whole_span
from irbidaf.answers.spans import Scores, SpanSearch
from irbidaf.text.queries import Query

_WRAPPING = re.compile(r"""^["'“‘(\[]*(?:(?:a|an|the) )?["'“‘]*|["'”’)\].,;:!?]+$""")


class WindowLogits(NamedTuple):
    """What a model says about one window, without padding."""

    start: Scores
    end: Scores
    no_answer: float | None = None


class Ranking(NamedTuple):
    """A question's candidates, and what they were drawn from."""

    query: Query
    candidates: list[Candidate]  # the best first
    no_answer_probability: float | None
    # One for each window, to show as details. `attention` is passage by question, or is empty.
    logits: Sequence[WindowLogits]
    attention: Sequence[Scores]


def rank(
    query: Query,
    logits: Sequence[WindowLogits],
    search: SpanSearch,
    attention: Sequence[Scores] = (),
) -> Ranking:
    """Lists the question's `top_k` candidates."""
    count = 0 if query.example.error else min(query.example.top_k, 2**31)
    candidates = list(islice(_different_candidates(query, logits, search), count))
    return Ranking(query, candidates, no_answer_probability(logits), logits, attention)


def log_sum_exp(scores: Scores) -> float:
    top = scores.max()
    return -math.inf if top == -math.inf else float(top + np.log(np.exp(scores - top).sum()))


def sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


def answer_key(text: str) -> str:
    """What two spellings of one answer share. SQuAD's own rule would make "2.5" into "25"."""
    return _WRAPPING.sub("", " ".join(text.casefold().split())) or text


def no_answer_probability(logits: Sequence[WindowLogits]) -> float | None:
    """The chance that even the most promising window holds no answer."""
    scores = [window.no_answer for window in logits if window.no_answer is not None]
    return sigmoid(min(scores)) if scores else None


def _different_candidates(
    query: Query, logits: Sequence[WindowLogits], search: SpanSearch
) -> Iterator[Candidate]:
    """From best to worst; none overlaps a better one, or repeats its text.

    Windows that agree would share one answer's probability, so among the leading spans, as many
    as there are windows, a text gets the sum of its repeats.
    """
    spans = _disjoint_spans(query, logits, search)
    by_text: dict[str, Candidate] = {}
    for span in islice(spans, len(query.windows)):
        if best := by_text.get(text := answer_key(span.text)):
            span = best._replace(probability=min(best.probability + span.probability, 1.0))
        by_text[text] = span
    yield from sorted(by_text.values(), key=lambda span: -span.probability)
    yield from (span for span in spans if by_text.setdefault(answer_key(span.text), span) is span)


def _disjoint_spans(
    query: Query, logits: Sequence[WindowLogits], search: SpanSearch
) -> Iterator[Candidate]:
    """Spans from best to worst; none overlaps a better one, or cuts a value in two.

    Taking a span leaves a free stretch on either side of it, and the next span is the best of
    any free stretch, so each further answer costs one search of one window.
    """
    starts, ends = joint_log_probabilities(query, logits)
    answerable = 1 - (no_answer_probability(logits) or 0)
    stretches: list[tuple[float, int, int, int, int, int]] = []

    def offer(index: int, low: int, high: int) -> None:
        if low >= high:
            return
        shift = query.windows[index].start
        start, end = (scores[index][low - shift : high - shift] for scores in (starts, ends))
        first, last = search(start, end)
        if (score := float(start[first] + end[last])) > -math.inf:
            heapq.heappush(stretches, (-score, index, low + first, low + last, low, high))

    for index, window in enumerate(query.windows):
        offer(index, window.start, window.end)
    taken: dict[int, set[int]] = {}  # the words of each passage that are in an answer
    while stretches:
        cost, index, first, last, low, high = heapq.heappop(stretches)
        number = query.windows[index].passage
        words, used = query.passages[number], taken.get(number, set())
        if blocked := used.intersection(range(first, last + 1)):  # by another stretch's answer
            first = last = min(blocked)
            while last + 1 < high and last + 1 in used:
                last += 1
        elif following := next_paragraph(words, first, last):
            first, last = following, following - 1  # takes no word, and parts the stretch
        else:
            # A stray bracket is an answer only where there is no other.
            span = whole_span(words, first, last) or (None if taken else (first, last))
            if span and used.isdisjoint(covered := range(span[0], span[1] + 1)):
                taken.setdefault(number, used).update(covered)
                first, last = span
                probability = min(answerable * math.exp(-cost), 1.0)
                yield Candidate.of_words(query, number, first, last, probability)
        offer(index, low, min(first, high))
        offer(index, max(last + 1, low), high)


def joint_log_probabilities(
    query: Query, logits: Sequence[WindowLogits]
) -> tuple[list[Scores], list[Scores]]:
    """Start scores that sum to 1 over all the windows, and end scores that sum to 1 in each.

    A window weighs as its odds of holding the answer. For a model that has no such score, it
    weighs as the sum of its spans' exponentiated logits. A logit of -inf rules its word out.
    """
    starts, ends = [], []
    for window, (start, end, no_answer) in zip(query.windows, logits, strict=True):
        start_total, end_total = log_sum_exp(start), log_sum_exp(end)
        weighted = np.full(len(start), -np.inf)
        if -math.inf in (start_total, end_total):
            starts.append(weighted)
            ends.append(weighted)
            continue
        weight = start_total + end_total if no_answer is None else -no_answer
        owned = slice(window.owned_start - window.start, window.owned_end - window.start)
        weighted[owned] = start[owned]
        starts.append(weighted + (weight - start_total))
        ends.append(end - end_total)
    total = log_sum_exp(np.concatenate(starts))
    return starts if total == -math.inf else [start - total for start in starts], ends
