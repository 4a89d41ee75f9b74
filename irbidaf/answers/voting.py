"""Combines an ensemble's members: by their answers, or by their distributions."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from statistics import fmean

import numpy as np

from irbidaf.answers.character_spans import CharacterSpan
from irbidaf.answers.predictions import Answer, Prediction
from irbidaf.answers.ranking import WindowLogits, answer_key, log_sum_exp
from irbidaf.answers.spans import Scores

# Each reduces the members' log-probabilities, of shape (members, words).
POOLS: dict[str, Callable[[Scores], Scores]] = {
    "mean": lambda scores: np.logaddexp.reduce(scores) - np.log(len(scores)),
    "max": lambda scores: scores.max(0),
}
METHODS = ("vote", *POOLS)


def vote(predictions: Sequence[Prediction], top_k: int) -> Prediction:
    """Each member votes for its best span, and a tie goes to the most confident voter.

    Spans are compared by their characters, so members may split words differently. A span's score
    is the mean of the members' scores, with 0 from a member that does not list it.
    """
    if failed := next((prediction for prediction in predictions if "error" in prediction), None):
        return failed
    listings: dict[CharacterSpan, list[Answer]] = defaultdict(list)
    votes: dict[CharacterSpan, list[float]] = defaultdict(list)
    for prediction in predictions:
        votes[CharacterSpan.of(prediction["answers"][0])].append(prediction["answers"][0]["score"])
        for answer in prediction["answers"]:
            listings[CharacterSpan.of(answer)].append(answer)
    candidates: list[Answer] = [
        listed[0] | {"score": sum(answer["score"] for answer in listed) / len(predictions)}
        for listed in listings.values()
    ]

    def standing(answer: Answer) -> tuple[int, float]:
        scores = votes[CharacterSpan.of(answer)]
        return len(scores), max(scores, default=answer["score"])

    ranked = sorted(candidates, key=standing, reverse=True)
    answers = list(islice(_different(ranked), min(top_k, len(ranked))))
    voters = (
        p for p in predictions if CharacterSpan.of(p["answers"][0]) == CharacterSpan.of(answers[0])
    )
    doubts = [doubt for p in predictions if (doubt := p["no_answer_probability"]) is not None]
    return max(voters, key=lambda voter: voter["answers"][0]["score"]) | {
        "answers": answers,
        "no_answer_probability": fmean(doubts) if doubts else None,
    }


def pool_logits(members: Sequence[WindowLogits], method: str) -> WindowLogits:
    """One window's distributions, pooled. It weighs among windows as its members do on average."""

    def pooled(logits: list[Scores]) -> Scores:
        totals = np.array(list(map(log_sum_exp, logits)))
        combined = POOLS[method](np.stack(logits) - totals[:, None])
        return combined - log_sum_exp(combined) + totals.mean()

    doubts = [member.no_answer for member in members if member.no_answer is not None]
    return WindowLogits(
        pooled([member.start for member in members]),
        pooled([member.end for member in members]),
        fmean(doubts) if doubts else None,
    )


def _different(answers: Iterable[Answer]) -> Iterator[Answer]:
    """Those that neither overlap an earlier one nor repeat its text."""
    texts: set[str] = set()
    taken: dict[int, set[int]] = defaultdict(set)  # the characters of each passage
    for answer in answers:
        text, characters = answer_key(answer["text"]), range(answer["start"], answer["end"])
        if text not in texts and taken[answer["passage"]].isdisjoint(characters):
            texts.add(text)
            taken[answer["passage"]].update(characters)
            yield answer
