"""Copy the training configs and the sample data into a folder."""

import argparse
import filecmp
from pathlib import Path

from irbidaf.cli.output import output_folder
from irbidaf.errors import InputError
from irbidaf.files import replacing

_PACKAGE = Path(__file__).parents[1]
_FOLDERS = ("training_config", "fixtures/sample")
# A wheel carries these folders inside the package; a checkout has them beside it.
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled" / _FOLDERS[0]).is_dir() else _PACKAGE.parent


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="made if it is missing")


def run(options: argparse.Namespace) -> int:
    folder = output_folder(options.folder)
    sources = [path for name in _FOLDERS for path in (ROOT / name).rglob("*") if path.is_file()]
    copies = {source: folder / source.relative_to(ROOT) for source in sources}
    for source, target in copies.items():
        if target.exists() and not filecmp.cmp(source, target, shallow=False):
            raise InputError(f"{target}: the file exists with other content; nothing was copied")
    for source, target in copies.items():
        if not target.exists():
            with replacing(target) as temporary:
                temporary.write_bytes(source.read_bytes())
    print(
        f"Copied {len(copies)} files to {folder.resolve()}. To train, run there:\n"
        "  allennlp train training_config/demo.jsonnet -s runs/demo --include-package irbidaf"
    )
    return 0
