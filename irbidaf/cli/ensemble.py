"""Pack trained models into one archive that answers as an ensemble.

Members may differ in architecture and vocabulary. For mean and max they must share a tokenizer.
"""

import argparse

from irbidaf.answers.voting import METHODS
from irbidaf.cli.arguments import using_allennlp
from irbidaf.cli.output import Output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("archives", metavar="ARCHIVE", nargs="+", help="the members")
    parser.add_argument("--output", metavar="ARCHIVE", required=True, help="a .tar.gz to write")
    parser.add_argument(
        "--method",
        choices=METHODS,
        default="vote",
        help="vote on spans (the default), or pool the start and end probabilities",
    )


def run(options: argparse.Namespace) -> int:
    output = Output(options.output, models=options.archives)
    with output.path(gzipped=True) as path, using_allennlp("ensemble"):
        from irbidaf.archives.packing import pack_ensemble

        pack_ensemble(options.archives, path, options.method)
    output.announce()
    return 0
