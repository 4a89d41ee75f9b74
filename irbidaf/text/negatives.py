"""Makes training rows, among them windows that resemble a question but do not answer it."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from irbidaf.text.queries import GoldSpan, Query
from irbidaf.text.training_rows import Row, Summary, answer_row
from irbidaf.text.windows import Window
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
        index = _WindowIndex(query for query, _ in group) if negatives else None
        for query, gold in group:
            if gold is None:
                yield next(_WindowIndex([query]).closest(query, made=False))
                continue
            yield answer_row(query, gold)
            count = int(negatives + generator.random())
            if index and count:
                closest = zip(range(count * _CANDIDATES), index.closest(query), strict=False)
                candidates = [row for _, row in closest]
                for row in generator.sample(candidates, min(count, len(candidates))):
                    summary["negatives made"] += 1
                    yield row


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


class _WindowIndex:
    """Ranks windows by the rare words that they share with a question."""

    def __init__(self, queries: Iterable[Query]) -> None:
        distinct: dict[tuple[Words, int], Window] = {
            (query.passages[window.passage], window.start): window
            for query in queries
            for window in query.windows
        }
        self._windows = [(passage, window) for (passage, _), window in distinct.items()]
        self._texts: list[str] = []
        self._positions: list[dict[str, int]] = []
        holders: dict[str, list[int]] = defaultdict(list)
        for number, (passage, window) in enumerate(self._windows):
            start, end = passage.characters(window.start, window.end - 1)
            self._texts.append(" ".join(passage.text[start:end].lower().split()))
            positions = {passage.words[at].lower(): at for at in range(window.start, window.end)}
            self._positions.append(positions)
            for word in positions:
                holders[word].append(number)
        self._holders: dict[str, NDArray[np.int_]] = {
            word: np.array(numbers) for word, numbers in holders.items()
        }

    def closest(self, query: Query, made: bool = True) -> Iterator[Row]:
        """The windows that hold no gold answer's text and do not touch it, closest first."""
        lowercase = dict.fromkeys(word.lower() for word in query.question.words)
        shared = sorted(filter(self._holders.__contains__, lowercase), key=self._frequency)
        scores = np.zeros(len(self._windows))
        for word in shared:
            scores[self._holders[word]] += np.log((len(scores) + 1) / self._frequency(word))
        answers = [" ".join(gold.text.lower().split()) for gold in query.example.answers or ()]
        gold = query.gold_span()
        for number in np.argsort(-scores, kind="stable"):
            passage, window = self._windows[number]
            touches_answer = (
                gold is not None
                and passage is query.passages[gold.passage]
                and window.start <= gold.words[1]
                and gold.words[0] < window.end
            )
            if not touches_answer and not any(text in self._texts[number] for text in answers):
                positions = self._positions[number]
                decoy = next((positions[w] for w in shared if w in positions), window.start)
                focus = (decoy, decoy)
                yield Row(query.question, passage, window.start, window.end, focus, False, made)

    def _frequency(self, word: str) -> int:
        return len(self._holders[word])
