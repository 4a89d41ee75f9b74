"""Keeps an archive's files inside the folder it is unpacked to. AllenNLP trusts their paths."""

import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from allennlp.models import archival

from irbidaf.errors import InputError
from irbidaf.files import FilePath


@contextmanager
def extracted_archive(path: FilePath, cleanup: bool = True) -> Iterator[str]:
    folder, keep = tempfile.mkdtemp(), False
    try:
        _extract(path, folder)
        yield folder
        keep = not cleanup
    finally:
        if not keep:
            shutil.rmtree(folder, ignore_errors=True)


def _extract(path: FilePath, folder: str) -> None:
    try:
        with tarfile.open(path, "r:gz") as archive:
            archive.extractall(folder, filter="data")
    except tarfile.FilterError as error:
        raise InputError(f"{path}: the archive is unsafe to unpack ({error})") from None
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: cut off, or not an AllenNLP archive ({error})") from None
    if not Path(folder, archival.CONFIG_NAME).is_file():
        raise InputError(f"{path}: not an AllenNLP archive: it has no {archival.CONFIG_NAME}")


archival.extracted_archive = extracted_archive
