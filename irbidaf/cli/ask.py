"""Answer a question from text files.

Prints the answer, its score (the chance that it is exactly right), the file and line, and the
sentence around it.
"""

import argparse
import json
import sys

import irbidaf
from irbidaf.cli.arguments import add_reader_arguments, add_top_k, load_reader
from irbidaf.cli.display import marked_sentence, printable
from irbidaf.formats.sources import STANDARD_INPUT, read_text
from irbidaf.text.limits import MAX_PASSAGE_CHARACTERS, refusal
from irbidaf.text.sentences import line_number

_LIKELY = 0.5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", metavar="QUESTION")
    parser.add_argument(
        "files", metavar="FILE", nargs="*", help="UTF-8 text files (default: standard input)"
    )
    parser.add_argument("--json", action="store_true", help="print the prediction as JSON")
    add_top_k(parser)
    add_reader_arguments(parser)


def run(options: argparse.Namespace) -> int:
    if not options.files and sys.stdin.isatty():
        raise irbidaf.InputError("name a text file after the question, or pipe the text in")
    names = options.files or [STANDARD_INPUT]
    texts = _read_texts(names)
    prediction = load_reader(options).ask(options.question, texts, options.top_k)
    for answer in prediction["answers"]:
        answer["file"] = names[answer["passage"]]
        answer["line"] = line_number(texts[answer["passage"]], answer["start"])
    if options.json:
        print(json.dumps(prediction))
        return 0
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    if (doubt := prediction["no_answer_probability"] or 0) > _LIKELY:
        print(f"The text seems to hold no answer (probability {doubt:.2f}). The best guess:")
    for answer in prediction["answers"]:
        name = "(standard input)" if answer["file"] == STANDARD_INPUT else printable(answer["file"])
        text, bold = texts[answer["passage"]], sys.stdout.isatty()
        sentence = marked_sentence(text, answer["start"], answer["end"], bold)
        print(f"{printable(answer['text'])}  (score {answer['score']:.2f})")
        print(f"  {name}:{answer['line']}: {sentence}")
    return 0


def _read_texts(names: list[str]) -> list[str]:
    texts, room = [], MAX_PASSAGE_CHARACTERS
    for name in names:
        texts.append(read_text(name, room + 1))
        room -= len(texts[-1])
        if room < 0:
            raise irbidaf.InputError(
                f"{name}: the text passes the limit of {MAX_PASSAGE_CHARACTERS:,} characters"
            )
        # An empty file among others is no fault.
        if texts[-1].strip() and (cause := refusal("?", texts[-1:])):
            raise irbidaf.InputError(f"{name}: {cause}")
    if not any(map(str.strip, texts)):
        raise irbidaf.InputError(f"{', '.join(names)}: the text is empty")
    return texts
