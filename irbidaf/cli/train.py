"""Train or fine-tune a model: `allennlp train`, with the data, vectors and parent filled in.

`make train` calls this. Given the folder of an unfinished run, it goes on from the last checkpoint.
"""

import argparse
import gzip
import json
import logging
import os
import sys
import zlib
from pathlib import Path

from irbidaf.cli.arguments import using_allennlp
from irbidaf.cli.configs import ROOT
from irbidaf.text.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "config", metavar="CONFIG", help="a name, such as fast or ablations/selu, or a Jsonnet file"
    )
    add("--train", metavar="FILE", help="the training data (default: the config's, SQuAD 1.1)")
    add("--run", metavar="FOLDER", type=Path, required=True, help="where the model and logs go")
    add("--dev", metavar="FILE", help="validation data (default: a share held out of --train)")
    add("--vectors", metavar="PATH", help="word vectors, or for word pieces a Hugging Face model")
    add("--from", dest="parent", metavar="MODEL", help='an archive, an export, or "bundled"')
    add("--overrides", metavar="JSON", default="{}", help="dotted keys, as for `allennlp train`")


def run(options: argparse.Namespace) -> int:
    archive = options.run / "model.tar.gz"
    # An interrupted run leaves an archive too, of its best epoch so far, but no final metrics.
    if (options.run / "metrics.json").exists() and _is_whole(archive):
        raise InputError(f"{options.run}: this run is finished; choose another folder")
    fresh = not (options.run / "config.json").exists()
    if fresh and any(options.run.glob("*")):
        raise InputError(f"{options.run}: the folder holds other files; choose an empty one")
    with using_allennlp("train"):
        from allennlp.commands.train import train_model
        from allennlp.common import Params

        from irbidaf.runtime.run_config import compose
        from irbidaf.runtime.stored_models import register_parts

        register_parts()
        config = compose(
            _find_config(options.config),
            train=options.train,
            dev=options.dev,
            vectors=options.vectors,
            parent=options.parent,
            overrides=options.overrides,
        )
        # It would print every key of the config, which the run's folder holds anyway.
        logging.getLogger("allennlp.common.params").setLevel(logging.WARNING)
        if not fresh and _is_failed_start(options.run):
            (options.run / "config.json").write_text(json.dumps(config))
        train_model(
            Params(config),
            options.run,
            recover=not fresh,
            include_package=["irbidaf"],
            file_friendly_logging=not sys.stderr.isatty(),
            return_model=False,
        )
    print(f"Wrote {archive}")
    return 0


def _find_config(name: str) -> Path:
    folder = ROOT / "training_config"
    for path in (Path(name), folder / name, folder / f"{name}.jsonnet"):
        if path.is_file():
            return path
    known = ", ".join(sorted(path.stem for path in folder.glob("*.jsonnet")))
    raise InputError(f"{name}: no such file, and no such config; there are {known}, and others")


def _is_whole(archive: Path) -> bool:
    """The archive is written last, and in place, so a run can be killed part of the way through."""
    try:
        with gzip.open(archive) as file:
            return file.seek(0, os.SEEK_END) > 0
    except (OSError, EOFError, zlib.error):
        return False


def _is_failed_start(run: Path) -> bool:
    """A run that saved no weights has nothing to lose, so the mended command may take its place."""
    return (run / "meta.json").exists() and not any(run.glob("*.th"))
