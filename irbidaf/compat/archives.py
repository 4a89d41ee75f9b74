"""Refuses a damaged archive, and one whose files would leave the folder it is unpacked to."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from allennlp.models import archival

from irbidaf.compat.unpacking import unpack
from irbidaf.errors import InputError
from irbidaf.files import FilePath


@contextmanager
def extracted_archive(path: FilePath, cleanup: bool = True) -> Iterator[str]:
    folder, keep = tempfile.mkdtemp(), False
    try:
        unpack(path, folder)
        if not Path(folder, archival.CONFIG_NAME).is_file():
            raise InputError(f"{path}: not an AllenNLP archive: it has no {archival.CONFIG_NAME}")
        yield folder
        keep = not cleanup
    finally:
        if not keep:
            shutil.rmtree(folder, ignore_errors=True)


archival.extracted_archive = extracted_archive
