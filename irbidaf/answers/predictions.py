"""Builds the prediction that users see."""

from collections.abc import Sequence
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from irbidaf.answers.calibration import Calibration
from irbidaf.answers.ranking import (
    Span,
    WindowLogits,
    log_sum_exp,
    no_answer_probability,
    rank_spans,
)
from irbidaf.answers.spans import Scores, SpanSearch
from irbidaf.errors import InputError
from irbidaf.text.queries import Query

Prediction = dict[str, Any]


def predict(
    query: Query,
    logits: Sequence[WindowLogits],
    search: SpanSearch,
    calibration: Calibration,
    attention: Sequence[Any] = (),
) -> Prediction:
    """`attention` has a passage-by-question matrix for each window, if details are wanted."""
    example = query.example
    if example.error:
        return {"id": example.id, "error": example.error}
    spans = list(islice(rank_spans(query, logits, search), min(example.top_k, 2**31)))
    if not spans:
        return {"id": example.id, "error": "the model's scores are not finite numbers"}
    answers = [_answer(query, span, calibration) for span in spans]
    prediction = {
        "id": example.id,
        "best_span_str": answers[0]["text"],
        "best_span": [spans[0].first, spans[0].last],
        "no_answer_probability": no_answer_probability(logits),
        "answers": answers,
    }
    if example.details:
        prediction |= _details(query, query.windows[spans[0].window].passage, logits, attention)
    return prediction


def check_threshold(no_answer_threshold: float | None, has_no_answer: bool, model: object) -> None:
    """A threshold that could never apply must not pass for one that withheld nothing."""
    if no_answer_threshold is None:
        return
    if not isinstance(no_answer_threshold, Real) or not 0 <= no_answer_threshold <= 1:
        raise InputError(f"no_answer_threshold must be from 0 to 1, not {no_answer_threshold!r}")
    if not has_no_answer:
        raise InputError(f"{model}: this model has no no-answer score to put a threshold on")


def withhold(prediction: Prediction, no_answer_threshold: float | None) -> Prediction:
    """Empties the best span if `no_answer_probability` is above the threshold."""
    probability = prediction.get("no_answer_probability")
    if no_answer_threshold is None or probability is None or probability <= no_answer_threshold:
        return prediction
    return prediction | {"best_span_str": "", "best_span": [-1, -1]}


def _answer(query: Query, span: Span, calibration: Calibration) -> dict[str, Any]:
    number = query.windows[span.window].passage
    start, end = query.passages[number].characters(span.first, span.last)
    return {
        "text": query.passages[number].text[start:end],
        "start": start,
        "end": end,
        "passage": number,
        "score": calibration(span.probability),
    }


def _details(
    query: Query, number: int, logits: Sequence[WindowLogits], attention: Sequence[Scores]
) -> Prediction:
    """The winning passage, each word as seen by the window that owns it."""

    def join(rows: Sequence[Scores]) -> Scores:
        return np.concatenate(
            [
                row[window.owned_start - window.start : window.owned_end - window.start]
                for window, row in zip(query.windows, rows, strict=True)
                if window.passage == number
            ]
        )

    details: Prediction = {
        "question_tokens": query.question.words,
        "passage_tokens": query.passages[number].words,
        "token_offsets": query.passages[number].offsets.tolist(),
    }
    for name, scores in (
        ("start", join([window.start for window in logits])),
        ("end", join([window.end for window in logits])),
    ):
        details[f"span_{name}_logits"] = scores.tolist()
        details[f"span_{name}_probs"] = np.exp(scores - log_sum_exp(scores)).tolist()
    if attention:
        details["passage_question_attention"] = join(attention).tolist()
    return details
