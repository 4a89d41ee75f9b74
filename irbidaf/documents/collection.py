"""What `irbidaf.open_documents` returns."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Protocol

from irbidaf.documents.citations import DocumentExample, Source, WholeText, WrittenPassage
from irbidaf.documents.passages import Passage
from irbidaf.errors import InputError
from irbidaf.files import FilePath
from irbidaf.formats.sources import STANDARD_INPUT, read_text
from irbidaf.text.examples import Example
from irbidaf.text.limits import MAX_PASSAGE_CHARACTERS, refusal

Progress = Callable[[Sequence[Path]], Iterable[Path]]

# However large the collection, so that a question's time, and what its score means, stay the same.
PASSAGES_READ = 5


class Searchable(Protocol):
    def search(self, question: str, count: int) -> list[tuple[str, Passage]]: ...


class Collection:
    """Files to read whole, and folders and indexes to search. Several threads may use one at once.

    `skipped` says of each file in the folders that could not be read, why.
    """

    def __init__(self, paths: Iterable[FilePath], progress: Progress = iter) -> None:
        names = [os.fspath(path) for path in paths]
        if not names:
            raise InputError("name at least one file, folder or index")
        self.skipped: list[str] = []
        self._whole: list[Source] = []
        # Each with the number of its path. The folders share one index, which has None.
        self._indexes: list[tuple[Searchable, int | None]] = []
        self._folders: dict[int, Path] = {}
        room = MAX_PASSAGE_CHARACTERS
        for number, name in enumerate(names):
            if name != STANDARD_INPUT and os.path.isdir(os.path.expanduser(name)):
                self._open_folder(Path(os.path.expanduser(name)), number)
                continue
            passages = _read_whole(name, room)
            room -= sum(len(passage.text) for passage in passages)
            if room < 0:
                raise InputError(
                    f"{name}: the text passes the limit of {MAX_PASSAGE_CHARACTERS:,} characters"
                )
            self._whole += [Source(name, passage, number) for passage in passages]
        if self._folders:
            self._index_folders(progress)
        if not self._whole and not self._indexes:
            raise InputError(f"{', '.join(names)}: {self._why_empty()}")

    def supply(self, example: Example) -> Example:
        """Gives passages to a question that has none, and no other fault."""
        if any(map(str.strip, example.passages)) or refusal(example.question, ["any passage"]):
            return example
        return DocumentExample.of(example, self.sources(example.question))

    def sources(self, question: str) -> list[Source]:
        """The passages to read for a question: the named files', then the best of each search."""
        return self._whole + [
            Source(file, passage, self._folder_number(file) if number is None else number)
            for index, number in self._indexes
            for file, passage in index.search(question, PASSAGES_READ)
        ]

    # The imports below wait until they are needed, which a question about a text file never does.

    def _open_folder(self, folder: Path, number: int) -> None:
        from irbidaf.documents.index_folder import StoredIndex, is_index

        if is_index(folder):
            self._indexes.append((StoredIndex(folder), number))
        else:
            self._folders[number] = folder

    def _index_folders(self, progress: Progress) -> None:
        from irbidaf.documents.index import PassageIndex
        from irbidaf.documents.reading import find_documents

        index = PassageIndex()
        update = index.update(progress(list(find_documents(self._folders.values()))))
        self.skipped = update.skipped
        if update.read:
            self._indexes.append((index, None))

    def _folder_number(self, file: str) -> int:
        return next(n for n, folder in self._folders.items() if Path(file).is_relative_to(folder))

    def _why_empty(self) -> str:
        if not self._folders:
            return "the text is empty"
        return "; ".join(["no document to read", *self.skipped[:3]])


def _read_whole(name: str, room: int) -> Sequence[Passage]:
    """Empty for an empty file, which is no fault among others."""
    from irbidaf.documents import reading

    path = os.path.expanduser(name)
    kind = "plain_text" if "://" in name else reading.format_of(name)
    if kind in ("markdown", "rst"):
        written = reading.written_text(path)
        passages = reading.read_text_document(written, path)
        return [WrittenPassage(**vars(passage), written=written) for passage in passages]
    if kind != "plain_text":
        return reading.read_document(path)
    text = read_text(name, room + 1)
    if not text.strip():
        return []
    if len(text) <= room and (cause := refusal("?", [text])):
        raise InputError(f"{name}: {cause}")
    return [WholeText(text)]
