"""The wrong answers, as data that `mistakes.js` filters and shows a page at a time."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

from irbidaf.report.markup import Markup, section, tag
from irbidaf.report.outcomes import KINDS, Outcome


def mistakes(outcomes: Sequence[Outcome]) -> Markup:
    passages: dict[str, int] = {}  # each is stored once, however many questions it has
    records = [_record(outcome, passages) for outcome in outcomes if not outcome.exact]
    counts = Counter(record["kind"] for record in records)
    options = (tag("option", f"{kind} ({counts[kind]:,})", value=kind) for kind in KINDS)
    controls = tag(
        "p",
        tag("select", tag("option", "all kinds", value=""), *options, id="kind", aria_label="Kind"),
        Markup('<input id="search" type="search" placeholder="Search" aria-label="Search">'),
        tag("output", id="count"),
        tag("mark", "gold", class_="gold"),
        tag("mark", "prediction", class_="predicted"),
        id="controls",
    )
    # No "<" is left, so no text can end the element.
    data = json.dumps({"passages": list(passages), "mistakes": records}).replace("<", "\\u003c")
    return section(
        "Wrong answers",
        "Boundary: it overlaps a gold answer. Wrong place: it does not. No answer: the question "
        "or the model has none.",
        tag("div", controls, tag("ol", id="list"), tag("button", "Show more", id="more")),
        tag("script", Markup(data), type="application/json", id="data"),
    )


def _record(outcome: Outcome, passages: dict[str, int]) -> dict[str, Any]:
    example, prediction, predicted = outcome.example, outcome.prediction, outcome.predicted_place
    marks = [("gold", place) for place in dict.fromkeys(outcome.gold_places)]
    marks += [("predicted", predicted)] if predicted else []
    shown = sorted({place.passage for _, place in marks}) or range(len(example.passages))[:1]
    return {
        "id": str(example.id),
        "kind": outcome.kind,
        "question": example.question,
        "gold": list(dict.fromkeys(outcome.example.gold_texts)),
        "predicted": prediction.get("best_span_str", ""),
        "remark": prediction.get("error")
        or f"score {prediction['answers'][0]['score']:.2f}, F1 {100 * outcome.f1:.0f}",
        "texts": [
            {
                "passage": passages.setdefault(example.passages[number], len(passages)),
                "marks": [(name, at.start, at.end) for name, at in marks if at.passage == number],
            }
            for number in shown
        ],
    }
