"""Reads the text that a user names: a file, a URL or standard input, plain or gzipped."""

import gzip
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from irbidaf.errors import InputError
from irbidaf.files import FilePath, as_text, blaming, require_utf8

STANDARD_INPUT = "-"


def fetch(source: FilePath, instead: str = "pass a local file") -> str:
    """A local path for `source`, downloading a URL once. `instead` is advice for if that fails."""
    name = os.fspath(source)
    if "://" not in name:
        return os.path.expanduser(name)
    try:
        from cached_path import cached_path

        return str(cached_path(name))
    except Exception as error:  # each scheme's client raises its own kinds
        raise InputError(
            f"{name}: cannot download it ({type(error).__name__}); {instead}"
        ) from None


def read_lines(source: FilePath) -> Iterator[str]:
    """Bytes that are not UTF-8 pass, for `require_utf8` to name their place."""
    with _open_text(source) as text:
        yield from text


def read_text(source: FilePath, most_characters: int) -> str:
    with _open_text(source) as text:
        return require_utf8(text.read(most_characters), source)


@contextmanager
def _open_text(source: FilePath) -> Iterator[IO[str]]:
    local = sys.stdin.fileno() if os.fspath(source) == STANDARD_INPUT else fetch(source)
    with blaming(source), open(local, "rb") as file:
        plain: Any = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
        try:
            with as_text(plain) as text:
                yield text
        except EOFError:
            raise InputError(f"{source}: the gzip data is cut off") from None
        except (zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{source}: the gzip data is damaged ({error})") from None
