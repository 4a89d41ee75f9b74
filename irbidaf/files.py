"""Opens a local file or a URL, plain or gzipped, and names the file in whatever goes wrong."""

import gzip
import io
import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from irbidaf.errors import InputError

FilePath = str | os.PathLike[str]

STANDARD_INPUT = "-"


def fetch(path: FilePath, instead: str) -> str:
    """A local path for `path`, downloading a URL once. `instead` is advice for if that fails."""
    name = os.fspath(path)
    if "://" not in name:
        return os.path.expanduser(name)
    try:
        from cached_path import cached_path

        return str(cached_path(name))
    except Exception as error:  # each scheme's client raises its own kinds
        raise InputError(
            f"{name}: cannot download it ({type(error).__name__}); {instead}"
        ) from None


@contextmanager
def open_bytes(path: FilePath, unzip: bool = True) -> Iterator[IO[bytes]]:
    local = fetch(
        path,
        "pass a local file: TRAIN=FILE to `make train`, or "
        """--overrides '{"train_data_path": "FILE", "validation_data_path": "FILE"}'""",
    )
    try:
        with open(sys.stdin.fileno() if local == STANDARD_INPUT else local, "rb") as file:
            gzipped = unzip and file.peek(2)[:2] == b"\x1f\x8b"
            yield gzip.GzipFile(fileobj=file) if gzipped else file  # type: ignore[misc]
    except EOFError:
        raise InputError(f"{path}: the gzip data is cut off") from None
    except (zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: the gzip data is damaged ({error})") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def read_lines(path: FilePath) -> Iterator[str]:
    """The file's lines. Bytes that are not UTF-8 pass, for `require_utf8` to name their place."""
    with open_bytes(path) as file, _as_text(file) as text:
        yield from text


def read_text(path: FilePath, most_characters: int) -> str:
    with open_bytes(path) as file, _as_text(file) as text:
        return require_utf8(text.read(most_characters), path)


def _as_text(file: IO[bytes]) -> IO[str]:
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
