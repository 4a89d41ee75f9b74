"""Reads and writes local files, and names the file in whatever goes wrong."""

import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from irbidaf.errors import InputError

FilePath = str | os.PathLike[str]


@contextmanager
def open_local(path: FilePath) -> Iterator[IO[bytes]]:
    """The file of exactly this name. For a name that a user typed, see `formats.sources`."""
    with blaming(path), open(path, "rb") as file:
        yield file


@contextmanager
def blaming(path: FilePath) -> Iterator[None]:
    """Makes the system's errors inside the block into an `InputError` about `path`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def as_text(file: IO[bytes]) -> IO[str]:
    """Bytes that are not UTF-8 pass, for `require_utf8` to name their place."""
    return io.TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape")


def require_utf8(text: str, path: FilePath, first_line: int = 1) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        line = first_line + text.count("\n", 0, error.start)
        raise InputError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from None
    return text


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """A place to write that becomes `path` only once it is whole, so a failure costs no file."""
    target = Path(path)
    if target.exists() and not target.is_file():  # a pipe or a device, or a folder that will refuse
        yield target
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        yield temporary
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
