"""Gives a question the passages of documents, and its answers their places in those."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from irbidaf.answers.predictions import Answer, Prediction
from irbidaf.documents.passages import Passage
from irbidaf.text.examples import Example
from irbidaf.text.limits import refusal
from irbidaf.text.sentences import line_number, sentence_around

_CONTEXT_REACH = 1000


class WholeText(Passage):
    """A text file as one passage, just as it is written."""

    def place(self, start: int, end: int) -> dict[str, int]:
        return {"line": line_number(self.text, start), "start": start, "end": end}

    def context_range(self, start: int, end: int) -> tuple[int, int]:
        low, high, *_ = sentence_around(self.text, start, end, _CONTEXT_REACH)
        return start - len(self.text[low:start].lstrip()), end + len(self.text[end:high].rstrip())


@dataclass(frozen=True)
class WrittenPassage(Passage):
    """It is read without its markup, but its answers are spelled as they are in the file."""

    written: str = field(default="", repr=False)  # the whole file


class Source(NamedTuple):
    file: str
    passage: Passage
    path_number: int = 0  # which of the user's paths it is from


@dataclass(frozen=True, slots=True)
class DocumentExample(Example):
    """A question whose passages are from documents. It has none if a search found nothing."""

    sources: Sequence[Source] = ()

    @classmethod
    def of(cls, example: Example, sources: Sequence[Source]) -> "DocumentExample":
        texts = tuple(source.passage.text for source in sources)
        headings = tuple(source.passage.heading for source in sources)
        return cls(
            id=example.id,
            question=example.question,
            passages=texts,
            top_k=example.top_k,
            details=example.details,
            error=refusal(example.question, texts) if texts else None,
            headings=headings if any(headings) else (),
            sources=sources,
        )


def answer_and_cite(
    answer: Callable[[Sequence[Example]], list[Prediction]], examples: Sequence[Example]
) -> Iterator[Prediction]:
    """What `answer` makes of each example; for one from documents, with its answers' places."""
    readable = [example for example in examples if not _found_nothing(example)]
    predictions = iter(answer(readable) if readable else ())
    for example in examples:
        prediction = _no_answer(example) if _found_nothing(example) else next(predictions)
        if isinstance(example, DocumentExample) and prediction.get("answers"):
            _cite(prediction, example)
        yield prediction


def _cite(prediction: Prediction, example: DocumentExample) -> None:
    if "token_offsets" in prediction:  # they count in a text that the asker has not seen
        prediction["passage_text"] = example.passages[prediction["answers"][0]["passage"]]
    for span in prediction.get("reread", ()):
        span |= _cited(cast(Answer, span), example.sources[span["passage"]])
    prediction["answers"] = [
        _cited(found, example.sources[found["passage"]]) for found in prediction["answers"]
    ]
    prediction["best_span_str"] = prediction["answers"][0]["text"]


def _found_nothing(example: Example) -> bool:
    return isinstance(example, DocumentExample) and not example.sources


def _no_answer(example: Example) -> Prediction:
    return {
        "id": example.id,
        "best_span_str": "",
        "best_span": [-1, -1],
        "no_answer_probability": 1.0,
        "answers": [],
    }


def _cited(answer: Answer, source: Source) -> Answer:
    passage, start, end = source.passage, answer["start"], answer["end"]
    low, high = passage.context_range(start, end)
    # A file that is not text has no characters to count, so its answers count in their context.
    cited = {"start": start - low, "end": end - low, "passage": source.path_number}
    section = {"section": name} if (name := passage.section_at(start)) else {}
    place, text = passage.place(start, end), passage.text[start:end]
    if isinstance(passage, WrittenPassage):
        text = passage.written[place["start"] : place["end"]] or text
    context = passage.text[low:start] + text + passage.text[end:high]
    shown = {"text": text, **section, "context": context, "context_start": start - low}
    return cast(Answer, {**answer, **cited, "file": source.file, **place, **shown})
