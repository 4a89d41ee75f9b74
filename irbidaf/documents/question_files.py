"""Reads questions as `formats` does, and also from an extracted table with its documents."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from irbidaf.documents.passages import Passage
from irbidaf.documents.reading import read_document
from irbidaf.errors import InputError
from irbidaf.files import FilePath
from irbidaf.formats import questions, shares
from irbidaf.formats.columns import Columns
from irbidaf.formats.field_tables import Cell, Row, is_field_table, place_name, read_rows
from irbidaf.text.alignment import locate
from irbidaf.text.examples import Example, Gold
from irbidaf.text.limits import refusal

logger = logging.getLogger(__name__)


def read_share(path: FilePath, top_k: int = 1, columns: Columns = None) -> Iterator[Example]:
    return shares.read_share(path, top_k, columns, _read_examples)


def read_labelled(
    path: FilePath, columns: Columns = None, needs_passage: bool = True
) -> Iterator[Example]:
    return shares.read_labelled(path, columns, partial(_read_examples, needs_passage=needs_passage))


def read_requests(
    path: str, top_k: int, columns: Columns, needs_passage: bool
) -> Iterator[Example]:
    if shares.file_of(path) != path or is_field_table(os.path.expanduser(path)):
        return read_share(path, top_k, columns)
    return questions.read_requests(path, top_k, columns, needs_passage)


def _read_examples(
    path: FilePath, top_k: int, columns: Columns, needs_passage: bool = True
) -> Iterator[Example]:
    if is_field_table(table := os.path.expanduser(path)):
        return _table_examples(table, top_k)
    return questions.read_examples(path, top_k, columns, needs_passage)


def _table_examples(table: str, top_k: int) -> Iterator[Example]:
    """A question for each cell. An empty cell says that its file holds no answer."""
    for row, place in read_rows(table):
        if row.error:  # its cells are empty for want of a reading, not of an answer
            _warn_once(f'{place}: left out, since its "error" is not empty')
            continue
        try:
            passages = read_document(_source(row, table))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        texts = tuple(passage.text for passage in passages)
        for name, cell in row.cells.items():
            golds = (_gold(cell, passages),) if cell.value else ()
            if golds and not locate(golds[0], texts):
                _warn_once(f"{place}: the {name} {cell.value!r} is not in {row.file}")
            yield Example(
                id=f"{row.file}#{name}",
                question=cell.question,
                passages=texts,
                answers=golds,
                article=row.file,
                top_k=top_k,
                error=refusal(cell.question, texts),
                headings=tuple(passage.heading for passage in passages),
            )


def _source(row: Row, table: str) -> str:
    """Where the file was, or where it is if it has moved along with the table."""
    places = (row.path, os.path.join(os.path.dirname(table), row.file), row.file)
    return next(filter(os.path.isfile, places), row.path or row.file)


def _gold(cell: Cell, passages: Sequence[Passage]) -> Gold:
    """At the cell's place, if it stands there; a corrected value may stand anywhere."""
    words = r"\s+".join(map(re.escape, cell.value.split()))
    for passage in passages:
        for found in re.finditer(rf"(?<!\w){words}(?!\w)", passage.text):
            place = {"section": passage.section_at(found.start()), **passage.place(*found.span())}
            if place_name(place) == cell.place:
                return Gold(found[0], found.start())
    return Gold(cell.value)


@cache  # training reads its file several times
def _warn_once(message: str) -> None:
    logger.warning("%s", message)
