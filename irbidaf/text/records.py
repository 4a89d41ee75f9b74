"""Takes values out of JSON objects, and says in a user's words what is wrong with them."""

from collections.abc import Mapping
from typing import Any

from irbidaf.errors import InputError

# `dict` stands first because the check for an abstract class takes ten times as long.
OBJECTS = (dict, Mapping)

_KINDS = {
    str: "a string",
    list: "a list",
    dict: "an object",
    bool: "true or false",
    int: "a number",
    float: "a number",
    type(None): "null",
}


def describe(value: Any) -> str:
    return _KINDS.get(type(value), type(value).__name__)


def field(record: Any, key: str, kind: type) -> Any:
    if not isinstance(record, OBJECTS):
        raise InputError(f'expected an object with "{key}", found {describe(record)}')
    if key not in record:
        raise InputError(f'the key "{key}" is missing')
    if not isinstance(record[key], kind):
        raise InputError(f'"{key}" must be {_KINDS[kind]}, not {describe(record[key])}')
    return record[key]


def is_null(value: Any) -> bool:
    """pandas writes NaN for an empty cell."""
    return value is None or (isinstance(value, float) and value != value)


def record_id(record: Any) -> Any:
    if isinstance(record, OBJECTS):
        for key in ("qid", "id"):  # MRQA has both, and its scorer goes by `qid`
            if not is_null(value := record.get(key)):
                return value
    return None
