"""Reads question-answering files, telling their formats apart by content.

Every format is flattened to records like a prediction's input, which `parse_example` then reads.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from irbidaf.errors import InputError
from irbidaf.files import FilePath, require_utf8
from irbidaf.formats.sources import read_lines
from irbidaf.formats.tables import read_table_records
from irbidaf.text.examples import Example, field, parse_example, parse_request, record_id

# A record, or what was wrong with it, and its place in the file.
CitedRecord = tuple[Any, str]


def read_examples(path: FilePath, top_k: int = 1) -> Iterator[Example]:
    """The file's questions with their answers. A record of the wrong shape stops the reading."""
    for record, place, position in _with_positions(_read_records(path)):
        if isinstance(record, InputError):
            raise record
        try:
            yield _numbered(parse_example(record, top_k), position)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None


def read_requests(path: FilePath, top_k: int = 1) -> Iterator[Example]:
    """The file's questions, to be answered. A bad record becomes an example with an `error`."""
    for record, place, position in _with_positions(_read_records(path)):
        if isinstance(record, InputError):
            example = Example(error=str(record))
        else:
            example = parse_request(record, top_k)
            if example.error:
                example = replace(example, error=f"{place}: {example.error}")
        yield _numbered(example, position)


def parse_json(text: str, path: FilePath, first_line: int = 1) -> Any:
    text = require_utf8(text, path, first_line).rstrip()
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cut_off = error.pos >= len(text) or error.msg.startswith("Unterminated")
        cause = "the JSON is cut off" if cut_off else f"not valid JSON ({error.msg})"
        line = first_line + error.lineno - 1
        raise InputError(f"{path}, line {line}, column {error.colno}: {cause}") from None
    except (RecursionError, ValueError) as error:
        raise InputError(f"{path}, line {first_line}: not usable JSON ({error})") from None


def _with_positions(records: Iterable[CitedRecord]) -> Iterator[tuple[Any, str, int | str]]:
    """Among ids that are numbers, a position is marked, or it would pass for another's id."""
    among_numbers = False
    for number, (record, place) in enumerate(records):
        among_numbers = among_numbers or str(record_id(record)).isdecimal()
        yield record, place, f"#{number}" if among_numbers else number


def _numbered(example: Example, position: int | str) -> Example:
    return replace(example, id=position) if example.id is None else example


def _read_records(path: FilePath) -> Iterator[CitedRecord]:
    records = _read_any_format(path)
    first = next(records, None)
    if first is None:
        raise InputError(f"{path}: the file holds no questions")
    return chain([first], records)


def _read_any_format(path: FilePath) -> Iterator[CitedRecord]:
    rest = read_lines(path)
    head: list[str] = []
    filled: list[str] = []
    for line in rest:
        head.append(line)
        if not line.isspace():
            filled.append(line.lstrip())
        if len(filled) == 2:
            break
    if not filled:
        raise InputError(f"{path}: the file is empty")
    lines = chain(head, rest)
    # The second line counts too, so that a broken first line does not cost the whole file.
    opens_list = filled[0].rstrip().endswith(("[", "},"))
    if len(filled) == 2 and not opens_list and any(map(_is_json_object, filled)):
        return _read_json_lines(lines, path)
    if filled[0][0] in "{[":
        return _flatten(parse_json("".join(lines), path), str(path))
    return read_table_records(lines, path)


def _is_json_object(line: str) -> bool:
    try:
        return line.startswith("{") and isinstance(json.loads(line), dict)
    except (RecursionError, ValueError):
        return False


def _read_json_lines(lines: Iterable[str], path: FilePath) -> Iterator[CitedRecord]:
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        place = f"{path}, line {number}"
        try:
            yield from _flatten(parse_json(line, path, number), place)
        except InputError as error:
            yield error, place


def _flatten(node: Any, place: str) -> Iterator[CitedRecord]:
    """The questions under a file, an article or a paragraph, each with what it inherits."""
    if isinstance(node, list):
        for index, item in enumerate(node):
            yield from _flatten(item, f"{place}, item {index}")
    elif not isinstance(node, dict) or "question" in node:
        yield node, place
    elif node.keys() == {"header"}:  # MRQA's first line
        return
    elif key := next((key for key in ("data", "paragraphs", "qas") if key in node), None):
        inherited = {name: node[name] for name in ("title", "context") if name in node}
        try:
            children = field(node, key, list)
        except InputError as error:
            yield InputError(f"{place}: {error}"), place
            return
        for index, child in enumerate(children):
            if isinstance(child, dict):
                child = inherited | child
            yield from _flatten(child, f"{place}, {key}[{index}]")
    else:
        yield node, place
