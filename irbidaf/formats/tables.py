"""Reads CSV and TSV files as flat records."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from irbidaf.errors import InputError
from irbidaf.files import FilePath, require_utf8

_SEPARATORS = ",\t;|"
_LINES_ABOVE_HEADER = 20
_CHARACTERS_QUOTED = 60
_KEYS = {
    "question": "question",
    "context": "context",
    "passage": "context",
    "answer": "answer",
    "answers": "answer",
    "answertext": "answer",
    "answerstart": "answer_start",
    "id": "id",
    "title": "title",
}

# The default refuses a cell of 131,072 characters. Our own limits give the clearer message.
csv.field_size_limit(2**31 - 1)


def read_table_records(lines: Iterator[str], path: FilePath) -> Iterator[tuple[Any, str]]:
    """Each row as a record, or as an `InputError`, with its place."""
    head = list(islice(lines, _LINES_ABOVE_HEADER))
    header_line, separator, keys = _find_header(head, path)
    for number, cells in _rows(chain(head[header_line:], lines), separator, len(keys)):
        place = f"{path}, line {header_line + number}"
        try:
            if isinstance(cells, csv.Error):
                raise InputError(f"{place}: a quoted cell is cut off or broken ({cells})")
            if require_utf8("".join(cells), path, header_line + number).strip():
                yield _record(keys, cells, place), place
        except InputError as error:
            yield error, place


def _rows(
    lines: Iterator[str], separator: str, columns: int
) -> Iterator[tuple[int, list[str] | csv.Error]]:
    """Each row with its line number. The lines that a stray quote swallows are read again."""
    again: deque[str] = deque()
    taken: list[str] = []

    def take() -> str | None:
        line = again.popleft() if again else next(lines, None)
        taken.append(line or "")
        return line

    def is_plain_row(line: str) -> bool:
        """Many TSV files quote nothing, and then a cell may well open with a quotation."""
        return separator == "\t" and line.count("\t") + 1 == columns

    number = 1
    while True:
        taken.clear()
        row: list[str] | csv.Error
        try:
            row = next(csv.reader(iter(take, None), delimiter=separator, strict=True))
        except StopIteration:
            return
        except csv.Error as error:
            row = error
        filled = [line for line in taken if line.strip()]
        if isinstance(row, csv.Error) or (len(filled) > 1 and all(map(is_plain_row, filled))):
            again.extendleft(filter(None, reversed(taken[1:])))
            del taken[1:]
            if is_plain_row(taken[0]):
                row = taken[0].rstrip("\n").split("\t")
        yield number, row
        number += len(taken)


def _find_header(lines: list[str], path: FilePath) -> tuple[int, str, list[str | None]]:
    for number, line in enumerate(lines, 1):
        if "\0" in line:  # UTF-16, whose header would otherwise pass
            raise InputError(f"{path}, line {number}: not UTF-8 text; save the file as UTF-8")
        for separator in _SEPARATORS:
            names = [re.sub(r"[\W_]", "", name).lower() for name in line.split(separator)]
            if "question" in names and ("context" in names or "passage" in names):
                cells = next(csv.reader([line], delimiter=separator))
                keys = [_KEYS.get(re.sub(r"[\W_]", "", cell).lower()) for cell in cells]
                if repeated := next((key for key in keys if key and keys.count(key) > 1), None):
                    raise InputError(f'{path}, line {number}: two columns hold the "{repeated}"')
                return number, separator, keys
    require_utf8("".join(lines), path)
    first = next((line.strip() for line in lines if line.strip()), "")[:_CHARACTERS_QUOTED]
    raise InputError(
        f'{path}: neither JSON nor a table whose header has "question" and "context" columns; '
        f'it begins "{first}"'
    )


def _record(keys: list[str | None], cells: list[str], place: str) -> dict[str, str]:
    needed = max(index for index, key in enumerate(keys) if key) + 1
    if len(cells) < needed or any(cell.strip() for cell in cells[len(keys) :]):
        raise InputError(f"{place}: the row has {len(cells)} cells, and the header {len(keys)}")
    record = {key: cell for key, cell in zip(keys, cells, strict=False) if key}
    if identifier := record.pop("id", "").strip():
        record["id"] = identifier
    return record
