import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from irbidaf.answers.spans import at_most, best_pair, greedy

PAIRS = st.lists(st.tuples(st.integers(-20, 20), st.integers(-20, 20)), min_size=1, max_size=40)


@given(PAIRS, st.none() | st.integers(1, 45))
def test_the_span_search_equals_brute_force(pairs, limit):
    start, end = np.array(pairs, float).T
    allowed = [
        (first, last)
        for last in range(len(pairs))
        for first in range(last + 1)
        if limit is None or last - first < limit
    ]
    found = best_pair(start, end, limit)
    assert found in allowed
    assert start[found[0]] + end[found[1]] == max(start[i] + end[j] for i, j in allowed)


def test_greedy_decoding_commits_to_the_best_start():
    start, end = np.array([4.0, 0, 5, 0]), np.array([0.0, 9, 1, 2])
    assert best_pair(start, end) == (0, 1)
    assert greedy(start, end) == (2, 3)
    assert greedy(start, end, max_length=1) == (2, 2)


@given(PAIRS, st.integers(1, 45), st.integers(1, 45))
def test_a_questions_own_limit_can_only_tighten_the_models(pairs, models, own):
    start, end = np.array(pairs, float).T
    first, last = at_most(own, lambda *scores: best_pair(*scores, models), start, end)
    best_first, best_last = best_pair(start, end, min(models, own))
    assert last - first < min(models, own)
    assert start[first] + end[last] == start[best_first] + end[best_last]
