"""Reads predictions: JSON Lines as we write them, or the official `{id: text}` object."""

import json
from collections import defaultdict

from irbidaf.errors import InputError
from irbidaf.files import FilePath
from irbidaf.formats.questions import parse_json
from irbidaf.formats.sources import read_lines
from irbidaf.text.examples import field


def read_predictions(path: FilePath) -> dict[str, list[str | None]]:
    """The texts given for each id, with None for an error record."""
    lines = list(read_lines(path))
    first = next((line for line in lines if not line.isspace()), None)
    if first is None:
        raise InputError(f"{path}: the file is empty")
    if not _is_prediction(first):
        return _official(parse_json("".join(lines), path), path)
    texts = defaultdict(list)
    filled = ((number, line) for number, line in enumerate(lines, 1) if not line.isspace())
    for position, (number, line) in enumerate(filled):
        record = parse_json(line, path, number)
        try:
            key = field(record, "id", object)
            text = None if "error" in record else field(record, "best_span_str", str)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        # A question without an id goes by its position, as it does in a data file.
        texts[str(position if key is None else key)].append(text)
    return dict(texts)


def _is_prediction(line: str) -> bool:
    try:
        record = json.loads(line)
    except (RecursionError, ValueError):
        return False
    return isinstance(record, dict) and ("best_span_str" in record or "error" in record)


def _official(given: object, path: FilePath) -> dict[str, list[str | None]]:
    try:
        if not isinstance(given, dict):
            raise InputError("expected JSON Lines of predictions, or one {id: text} object")
        return {key: [field(given, key, str)] for key in given}
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
