"""Answer a question from files, folders or an index.

Prints the answer, its score (the chance that it is exactly right), the file, the line or page, the
section, and the sentence around it. A named file is read whole; a folder or an index is searched.
"""

import argparse
import json
import sys

from irbidaf.answers.predictions import Answer, Prediction
from irbidaf.cli.arguments import add_reader_arguments, add_top_k, load_reader
from irbidaf.cli.display import marked_answer, printable
from irbidaf.cli.documents import open_with_progress
from irbidaf.errors import InputError
from irbidaf.formats.sources import STANDARD_INPUT

_LIKELY = 0.5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", metavar="QUESTION")
    parser.add_argument(
        "paths",
        metavar="PATH",
        nargs="*",
        help="documents, folders of them, or an index (default: standard input)",
    )
    parser.add_argument("--json", action="store_true", help="print the prediction as JSON")
    add_top_k(parser)
    add_reader_arguments(parser)


def run(options: argparse.Namespace) -> int:
    if not options.paths and sys.stdin.isatty():
        raise InputError("name a file or a folder after the question, or pipe the text in")
    collection = open_with_progress(options.paths or [STANDARD_INPUT])
    prediction = load_reader(options).ask(options.question, collection, options.top_k)
    if options.json:
        print(json.dumps(prediction))
        return 0
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    if doubt := _doubt(prediction, options.no_answer_threshold):
        print(doubt)
    for answer in prediction["answers"]:
        start = answer["context_start"]
        end = start + len(answer["text"])
        context = marked_answer(answer["context"], start, end, bold=sys.stdout.isatty())
        print(f"{printable(answer['text'])}  (score {answer['score']:.2f})")
        print(f"  {printable(_place(answer))}: {context}")
        if "section" in answer:
            print(f"  section: {printable(answer['section'])}")
    return 0


def _doubt(prediction: Prediction, threshold: float | None) -> str | None:
    if not prediction["answers"]:
        return "No answer: the search found no passage with the question's words."
    if (doubt := prediction["no_answer_probability"] or 0) > max(_LIKELY, threshold or 0):
        return f"The text seems to hold no answer (probability {doubt:.2f}). The best guess:"
    if not prediction["best_span_str"]:
        return "No answer is sure enough. The best guess:"
    return None


def _place(answer: Answer) -> str:
    name = "(standard input)" if answer["file"] == STANDARD_INPUT else answer["file"]
    if "line" in answer:
        return f"{name}:{answer['line']}"
    return f"{name}, page {answer['page']}" if "page" in answer else name
