"""Arguments that several commands share."""

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager

from irbidaf.runtime.training_extra import require_training_extra
from irbidaf.text.errors import InputError


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number of at least 1, not {text!r}")
    return int(text)


def add_reader_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", metavar="FILE", help="an export or an archive (default: the bundled reader)"
    )
    parser.add_argument(
        "--top-k", type=positive, default=1, metavar="N", help="different answers to give (1)"
    )
    parser.add_argument(
        "--max-answer-length",
        type=positive,
        metavar="WORDS",
        help="the longest answer (default: the model's own limit)",
    )
    parser.add_argument("--threads", type=positive, metavar="N", help="cores to use (all)")


def refuse_to_overwrite(output: str, *inputs: str | None) -> None:
    if os.path.isdir(output):
        raise InputError(f"{output}: the output must be a file, and this is a folder")
    for path in inputs:
        exist = path and os.path.isfile(path) and os.path.isfile(output)
        if exist and os.path.samefile(str(path), output):
            raise InputError(f"{output}: the output would overwrite an input")


@contextmanager
def using_allennlp(command: str) -> Iterator[None]:
    """For a block that imports AllenNLP. A config's fault is the user's input's fault."""
    require_training_extra(f"`irbidaf {command}`")
    from allennlp.common.checks import ConfigurationError

    try:
        yield
    except ConfigurationError as error:
        raise InputError(str(error)) from error
