"""Builds the prediction that users see."""

from collections.abc import Sequence
from typing import Any, NotRequired, Required, TypedDict

import numpy as np

from irbidaf.answers.calibration import Calibration
from irbidaf.answers.candidates import Candidate
from irbidaf.answers.ranking import Ranking, log_sum_exp
from irbidaf.answers.spans import Scores


class Answer(TypedDict):
    text: str
    start: int
    end: int
    passage: int
    score: float
    # For a passage that came from a file.
    file: NotRequired[str]
    line: NotRequired[int]
    page: NotRequired[int]
    section: NotRequired[str]
    context: NotRequired[str]
    context_start: NotRequired[int]
    # For a passage that was given as a mapping: its keys other than "text".
    meta: NotRequired[dict[str, Any]]


class Prediction(TypedDict, total=False):
    """A plain dictionary, whose fields docs/usage.md explains. It has `error`, or the next four."""

    id: Required[Any]
    error: str
    best_span_str: str
    best_span: list[int]
    no_answer_probability: float | None
    answers: list[Answer]
    # For a question that asks for details.
    question_tokens: list[str]
    passage_tokens: list[str]
    token_offsets: list[list[int]]
    span_start_logits: list[float]
    span_start_probs: list[float]
    span_end_logits: list[float]
    span_end_probs: list[float]
    passage_question_attention: list[list[float]]
    first_look_weights: list[float]
    reread: list[dict[str, Any]]
    passage_text: str


def to_prediction(ranking: Ranking, calibration: Calibration) -> Prediction:
    """Gives the question's `top_k` candidates as answers, with calibrated scores."""
    example = ranking.query.example
    if example.error:
        return {"id": example.id, "error": example.error}
    if not ranking.candidates:
        return {"id": example.id, "error": "the model's scores are not finite numbers"}
    best = ranking.candidates[0]
    prediction: Prediction = {
        "id": example.id,
        "best_span_str": best.text,
        "best_span": [best.first, best.last],
        "no_answer_probability": ranking.no_answer_probability,
        "answers": [_answer(found, calibration) for found in ranking.candidates],
    }
    for answer in prediction["answers"] if example.metas else ():
        if (meta := example.metas[answer["passage"]]) is not None:
            answer["meta"] = dict(meta)
    return _with_details(prediction, ranking) if example.details else prediction


def _answer(candidate: Candidate, calibration: Calibration) -> Answer:
    return {
        "text": candidate.text,
        "start": candidate.start,
        "end": candidate.end,
        "passage": candidate.passage,
        "score": calibration(candidate.probability),
    }


def _with_details(prediction: Prediction, ranking: Ranking) -> Prediction:
    """Adds the winning passage, each word as seen by the window that owns it."""
    query, number = ranking.query, ranking.candidates[0].passage

    def join(rows: Sequence[Scores]) -> Scores:
        return np.concatenate(
            [
                row[window.owned_start - window.start : window.owned_end - window.start]
                for window, row in zip(query.windows, rows, strict=True)
                if window.passage == number
            ]
        )

    def probabilities(rows: Sequence[Scores]) -> list[float]:
        """As in the ranking, a window weighs as its odds of holding the answer."""
        scores = join(
            [
                row if window.no_answer is None else row - log_sum_exp(row) - window.no_answer
                for row, window in zip(rows, ranking.logits, strict=True)
            ]
        )
        return np.exp(scores - log_sum_exp(scores)).tolist()

    starts, ends, _ = zip(*ranking.logits, strict=True)
    prediction = prediction | {
        "question_tokens": list(query.question.words),
        "passage_tokens": list(query.passages[number].words),  # later questions share the original
        "token_offsets": query.passages[number].offsets.tolist(),
        "span_start_logits": join(starts).tolist(),
        "span_start_probs": probabilities(starts),
        "span_end_logits": join(ends).tolist(),
        "span_end_probs": probabilities(ends),
    }
    if ranking.attention:
        prediction["passage_question_attention"] = join(ranking.attention).tolist()
    return prediction
