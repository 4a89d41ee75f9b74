"""Asks the same named questions of each file, and gives a row for each."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path

from irbidaf.answers.predictions import Prediction
from irbidaf.documents.citations import DocumentExample, Source
from irbidaf.documents.reading import read_document
from irbidaf.errors import InputError
from irbidaf.formats.field_tables import Cell, Row, place_name
from irbidaf.text.examples import Example

AskMany = Callable[[Iterable[Example]], Iterable[Prediction]]


def extract(ask_many: AskMany, files: Iterable[Path], fields: Mapping[str, str]) -> Iterator[Row]:
    """`fields` has each name's question. A file that cannot be read gets a row with an error."""
    examples = (example for file in files for example in _examples(file, fields.values()))
    for file, group in groupby(ask_many(examples), lambda prediction: prediction["id"]):
        predictions = list(group)
        error = next((found["error"] for found in predictions if "error" in found), "")
        cells = {
            name: Cell(question) if error else _cell(question, prediction)
            for (name, question), prediction in zip(fields.items(), predictions, strict=True)
        }
        yield Row(str(file), os.path.abspath(file), cells, error)


def _examples(file: Path, questions: Iterable[str]) -> list[Example]:
    try:
        sources = [Source(str(file), passage) for passage in read_document(file)]
        if not sources:
            raise InputError(f"{file}: the text is empty")
    except InputError as error:
        return [Example(file, error=str(error)) for _ in questions]
    return [DocumentExample.of(Example(file, question), sources) for question in questions]


def _cell(question: str, prediction: Prediction) -> Cell:
    best, value = prediction["answers"][0], prediction["best_span_str"]
    return Cell(question, value, round(best["score"], 4), place_name(best) if value else "")
