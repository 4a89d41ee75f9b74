"""An answer as the page needs it: counted in the passages that were read, which come with it."""

import os
from dataclasses import dataclass
from typing import Any

from irbidaf.documents.citations import DocumentExample, Source, WholeText
from irbidaf.errors import InputError
from irbidaf.server.labels import label_id
from irbidaf.server.service import MAX_DETAILED_CHARACTERS, Service
from irbidaf.text.examples import Example
from irbidaf.text.limits import refusal

_ANSWERS_SHOWN = 3


@dataclass
class PageQuestion:
    question: str
    text: str | None = None  # None asks the served documents


async def answer_for_page(service: Service, asked: PageQuestion) -> dict[str, Any]:
    texts = () if asked.text is None and service.documents else (asked.text or "",)
    if cause := refusal(asked.question, texts or ["the documents"]):
        raise InputError(cause)
    example = Example(question=asked.question, passages=texts)
    return await service.in_turn([example], lambda: _answer(service, example))


def _answer(service: Service, example: Example) -> dict[str, Any]:
    example = service.supply(example)
    if isinstance(example, DocumentExample):
        sources = example.sources
    else:
        sources = [Source("", WholeText(example.passages[0]))]
    if not sources:
        return {"answers": [], "passages": []}
    uncited = Example(
        question=example.question,
        passages=example.passages,
        headings=example.headings,
        top_k=_ANSWERS_SHOWN,
        details=service.size(example) <= MAX_DETAILED_CHARACTERS,
    )
    (prediction,) = service.reader.ask_many([uncited])
    if "error" in prediction:
        raise InputError(prediction["error"])
    answers = []
    for answer in prediction["answers"]:
        passage, span = sources[answer["passage"]].passage, (answer["start"], answer["end"])
        place = {"sentence": passage.context_range(*span), "section": passage.section_at(span[0])}
        answers.append(place | passage.place(*span) | dict(answer))
    folder = os.path.join(os.path.normpath(service.documents.path), "") if service.documents else ""
    passages = [
        {"text": passage.text, "heading": passage.heading, "file": _shown(file, folder)}
        for file, passage, _ in sources
    ]
    shown = {key: value for key, value in prediction.items() if not key.startswith("span_")}
    named = label_id(example.question, example.passages)
    return shown | {"answers": answers, "passages": passages, "label_id": named}


def _shown(file: str, folder: str) -> str:
    """A name need not be UTF-8, and a label's must be."""
    return file.removeprefix(folder).encode(errors="replace").decode()
