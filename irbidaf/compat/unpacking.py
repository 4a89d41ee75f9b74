"""Checks and unpacks a gzipped tar file. `tarfile`'s own safety filter needs Python 3.11.4."""

import gzip
import os
import shutil
import tarfile
import zlib
from pathlib import Path

from irbidaf.errors import InputError
from irbidaf.files import FilePath, open_local


def require_whole(path: FilePath) -> None:
    """gzip's checksum comes last, and `tarfile` stops reading before it."""
    with open_local(path) as file:
        try:
            size = gzip.GzipFile(fileobj=file).seek(0, os.SEEK_END)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{path}: cut off or damaged, or not an archive ({error})") from None
    if not size:
        raise InputError(f"{path}: the archive is empty")


def unpack(path: FilePath, folder: FilePath) -> None:
    """Makes only plain files and folders, all inside `folder`. A link becomes a copy."""
    require_whole(path)
    root = Path(folder).resolve()
    try:
        with tarfile.open(path, "r:gz") as archive:
            for member in archive:
                if not _copy_out(archive, member, root):
                    raise InputError(f"{path}: the archive is unsafe to unpack ({member.name!r})")
    except tarfile.TarError as error:
        raise InputError(f"{path}: cut off, or not an AllenNLP archive ({error})") from None


def _copy_out(archive: tarfile.TarFile, member: tarfile.TarInfo, root: Path) -> bool:
    target = (root / member.name.lstrip("/")).resolve()
    if not target.is_relative_to(root):
        return False
    if member.isdir():
        target.mkdir(parents=True, exist_ok=True)
        return True
    try:
        content = archive.extractfile(member)
    except (KeyError, RecursionError):  # a link that leads to no member
        return False
    if content is None:
        return False
    target.parent.mkdir(parents=True, exist_ok=True)
    with open(target, "wb") as file:
        shutil.copyfileobj(content, file)
    return True
