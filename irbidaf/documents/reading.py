"""Finds the documents among paths, and reads one into passages."""

import errno
import gzip
import io
import os
import re
import stat
import zlib
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path

from irbidaf.documents.blocks import (
    MAX_FILE_BYTES,
    Document,
    Unreadable,
    check_length,
    line_starts,
    without_embedded,
)
from irbidaf.documents.cutting import cut_into_passages
from irbidaf.documents.passages import Passage
from irbidaf.errors import InputError
from irbidaf.files import FilePath, open_local, require_utf8
from irbidaf.formats.sources import text_of
from irbidaf.text.limits import LONG_RUN, MAX_TOKEN_CHARACTERS

# The module that reads each suffix. It is imported, with its library, once such a file is met.
_TEXT_FORMATS = {
    **dict.fromkeys((".txt", ".text", ".adoc", ".asciidoc"), "plain_text"),
    **dict.fromkeys((".md", ".markdown", ".mdx"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    ".rst": "rst",
}
_PACKED_FORMATS = {".pdf": "pdf", ".docx": "docx", ".eml": "mail"}
# People would expect these to be read, so they are refused by name instead of passed over.
_UNREAD = {".doc", ".epub", ".msg", ".odt", ".ppt", ".pptx", ".rtf", ".xls", ".xlsx"}
_SUFFIXES = {*_TEXT_FORMATS, *_PACKED_FORMATS, *_UNREAD}
# Names that say text without a suffix that does: LICENSE, GPL-2.0, changelog.Debian.
_TEXT_NAME = re.compile(r"[^.]*(?:\.\d+)*|(?i:readme|licen[cs]e|copying|changelog|news)\.[A-Z]\w*")


def find_documents(paths: Iterable[FilePath]) -> Iterator[Path]:
    """Each path that is no folder, and the documents below each that is, in order of name.

    What cannot be opened is yielded too, for `read_document` to say why.
    """
    seen: set[str] = set()
    for path in map(Path, paths):
        found = [path]
        for link in found:  # links come last, so that a file is cited by its own name
            yield from _walk(link, seen, found)


def _walk(path: Path, seen: set[str], links: list[Path]) -> Iterator[Path]:
    if (real := os.path.realpath(path)) in seen:
        return
    seen.add(real)
    try:
        names = sorted(os.listdir(path))
    except OSError:
        yield path
        return
    # Word keeps a lock file, named with "~$", beside an open document.
    for child in (path / name for name in names if not name.startswith((".", "~$"))):
        if not os.path.isdir(child) and not _is_document(child):
            continue
        if not os.path.islink(child):
            yield from _walk(child, seen, links)
        elif not Path(real).is_relative_to(os.path.realpath(child)):
            links.append(child)


def _is_document(path: Path) -> bool:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):  # a pipe or a device
            return False
    except OSError as error:  # a link whose document is gone must not go unnoticed
        return error.errno != errno.ELOOP and _suffix(path) in _SUFFIXES
    if _suffix(path) in _SUFFIXES:
        return True
    if not _TEXT_NAME.fullmatch(_name(path)):
        return False
    try:
        with open(path, "rb") as file:
            return path.suffix.lower() == ".gz" or b"\0" not in file.read(1024)
    except OSError:
        return True


def _name(path: FilePath) -> str:
    return re.sub(r"(?i)\.gz$", "", Path(path).name)


def _suffix(path: FilePath) -> str:
    return Path(_name(path)).suffix.lower()


def format_of(path: FilePath) -> str:
    """What its name says: "plain_text" unless it names another."""
    known = {**_TEXT_FORMATS, **_PACKED_FORMATS, **dict.fromkeys(_UNREAD, "unread")}
    return known.get(_suffix(path), "plain_text")


def read_document(path: FilePath) -> list[Passage]:
    """The passages of a file, which are none if it is empty. An unknown kind is read as text.

    Raises `InputError`, which names the file and the cause.
    """
    content = _content(path)
    suffix = ".pdf" if content.startswith(b"%PDF-") else _suffix(path)
    if suffix in _UNREAD:
        raise InputError(f"{path}: {suffix} files are not read; save it as PDF or DOCX")
    if suffix in _PACKED_FORMATS:
        return _read(_PACKED_FORMATS[suffix], content, path)
    return read_text_document(_decoded(content, path), path)


def written_text(path: FilePath) -> str:
    """A text file with its markup, in which an answer's `start` and `end` count."""
    return _decoded(_content(path), path)


def _content(path: FilePath) -> bytes:
    with open_local(path) as file:
        too_large = os.fstat(file.fileno()).st_size > MAX_FILE_BYTES
        content = b"" if too_large else file.read(MAX_FILE_BYTES + 1)
    if content.startswith(b"\x1f\x8b"):
        content = _gunzipped(content, path)
    if too_large or len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path}: the file passes the limit of {MAX_FILE_BYTES:,} bytes")
    return content


def _decoded(content: bytes, path: FilePath) -> str:
    text = text_of(io.BufferedReader(io.BytesIO(content)), path, "UTF-8 text").read()
    return require_utf8(text, path)


def read_text_document(text: str, name: FilePath) -> list[Passage]:
    """The passages of a text, in the format that the suffix of `name` gives it."""
    if text.count("\0") > len(text) / 10:  # UTF-16 and binary files can pass for UTF-8
        raise InputError(f"{name}: not UTF-8 text; save the file as UTF-8")
    return _read(_TEXT_FORMATS.get(_suffix(name), "plain_text"), text, name)


def _read(module: str, content: str | bytes, path: FilePath) -> list[Passage]:
    read = import_module(f"irbidaf.documents.{module}").read
    try:
        if isinstance(content, str):
            document = Document(read(without_embedded(content)), "line", line_starts(content), True)
        else:
            document = read(content)
        blocks = list(document.blocks)
        check_length(sum(len(block.text) for block in blocks))
    except Unreadable as cause:
        raise InputError(f"{path}: {cause}") from None
    except Exception as error:  # each library raises its own kinds on a damaged file
        cause_line = f"{type(error).__name__}: {' '.join(str(error).split()):.100}"
        raise InputError(f"{path}: the file is damaged ({cause_line})") from error
    if any(LONG_RUN.search(block.text.string) for block in blocks):
        raise InputError(
            f"{path}: the passage has a token of over {MAX_TOKEN_CHARACTERS:,} characters"
        )
    name = Path(_name(path)).stem if _suffix(path) in _SUFFIXES else _name(path)
    return cut_into_passages(document, blocks, re.sub(r"[-_\s]+", " ", name))


def _gunzipped(content: bytes, path: FilePath) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_FILE_BYTES + 1)
    except EOFError:
        raise InputError(f"{path}: the gzip data is cut off") from None
    except (zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: the gzip data is damaged ({error})") from None
