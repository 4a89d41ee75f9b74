"""Parses the command line, and turns a fault in the input into one line and an exit status."""

import argparse
import os
import sys
from collections.abc import Sequence

from irbidaf import InputError, __version__
from irbidaf.cli import answer, ask, configs, ensemble, export, index, report, score, train
from irbidaf.cli.display import printable

_COMMANDS = (ask, index, answer, score, report, train, ensemble, export, configs)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="irbidaf",
        description="Extractive question answering: point at the answer to a question in a text.",
        epilog='Try: irbidaf ask "Who wrote it?" notes.txt',
    )
    parser.add_argument("--version", action="version", version=f"irbidaf {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in _COMMANDS:
        description = module.__doc__ or ""
        command = commands.add_parser(
            module.__name__.rpartition(".")[2],
            help=description.partition("\n")[0],
            description=description,
        )
        module.add_arguments(command)
        command.set_defaults(command=module.run)
    name, *rest = (sys.argv[1:] if arguments is None else arguments) or [""]
    if name in commands.choices:  # only a command's own parser takes options among the files
        options = commands.choices[name].parse_intermixed_args(rest)
    else:
        options = parser.parse_args(arguments)
    try:
        status = options.command(options)
        sys.stdout.flush()
        return status
    except InputError as error:
        message = str(error)
    except BrokenPipeError:  # whoever read the output has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except KeyboardInterrupt:
        return 130
    print(f"irbidaf: {printable(message)}", file=sys.stderr)
    return 2
