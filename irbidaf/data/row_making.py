"""Makes a file's training rows: one for each question, and the negatives."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from irbidaf.data.negatives import WindowIndex
from irbidaf.data.training_rows import Row, Summary, answer_row, with_label
from irbidaf.text.queries import GoldSpan, Query
from irbidaf.text.words import Words

Located = tuple[Query, GoldSpan | None]

_ENOUGH_PASSAGES = 8
_MOST_QUESTIONS = 2_000
# Drawing from the few closest windows, not only the closest, gives a range of difficulty.
_CANDIDATES = 4


def make_rows(queries: Iterable[Located], negatives: float, summary: Summary) -> Iterator[Row]:
    """A row for each query, and on average `negatives` more for each one that has an answer."""
    generator = random.Random(0)
    for group in _neighbourhoods(queries):
        index = WindowIndex(query for query, _ in group) if negatives else None
        answered = _answers_by_question(group)
        for query, gold in group:
            if gold is None:
                yield with_label(next(WindowIndex([query]).closest(query, made=False)), query)
                continue
            yield with_label(answer_row(query, gold), query)
            count = int(negatives + generator.random())
            if index and count:
                places = answered[query.example.question]
                lacking = (row for row in index.closest(query) if not _holds_any(row, places))
                candidates = list(islice(lacking, count * _CANDIDATES))
                for row in generator.sample(candidates, min(count, len(candidates))):
                    summary["negatives made"] += 1
                    yield row


def _answers_by_question(group: Iterable[Located]) -> dict[str, list[tuple[Words, int]]]:
    """Where one question is asked of many documents, each has an answer of its own."""
    places = defaultdict(list)
    for query, gold in group:
        if gold:
            places[query.example.question].append((query.passages[gold.passage], gold.words[0]))
    return places


def _holds_any(row: Row, places: Iterable[tuple[Words, int]]) -> bool:
    return any(passage is row.passage and row.start <= at < row.end for passage, at in places)


def _neighbourhoods(queries: Iterable[Located]) -> Iterator[list[Located]]:
    """Runs of neighbouring questions: an article, or several where they are short or untitled."""
    group: list[Located] = []
    passages: set[Words] = set()
    for query, gold in queries:
        if len(passages) >= _ENOUGH_PASSAGES and not passages.issuperset(query.passages):
            article = query.example.article
            ended = article is None or article != group[-1][0].example.article
        else:
            ended = False
        if ended or len(group) >= _MOST_QUESTIONS:
            yield group
            group, passages = [], set()
        group.append((query, gold))
        passages.update(query.passages)
    if group:
        yield group
