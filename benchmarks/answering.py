"""An export beside DistilBERT, from raw text to answers, on the same questions and threads."""

import argparse
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import irbidaf
from benchmarks.common import percent_scores, print_header, print_row, sample_paragraphs
from benchmarks.distilbert import DistilBert
from irbidaf.formats.questions import read_examples

Pairs = Sequence[tuple[str, str]]

_BATCH_SIZES = (1, 4, 16)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dev", metavar="DEV", help="SQuAD 1.1's dev file")
    parser.add_argument("--model", help="an export (default: the bundled reader)")
    parser.add_argument("--questions", type=int, default=1000, help="the size of the sample")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument(
        "--cache", type=Path, default=Path("runs/peers"), help="for the peer's graph"
    )
    options = parser.parse_args()
    examples = sample_paragraphs(read_examples(options.dev), options.questions)
    pairs = [(example.question, example.passages[0]) for example in examples]
    # One question for each paragraph, so that none finds its passage already split.
    singles = list({passage: (question, passage) for question, passage in pairs}.values())

    def ours() -> Callable[[Pairs], list[str]]:
        reader = irbidaf.load(options.model, threads=options.threads)
        return lambda pairs: [answer["best_span_str"] for answer in reader.ask_many(pairs)]

    peer = DistilBert(options.cache, options.threads)
    trials = {
        size: _timed(partial(peer.answer, batch_size=size), pairs[:96]) for size in _BATCH_SIZES
    }
    batch_size = min(_BATCH_SIZES, key=lambda size: trials[size][0])
    systems = {
        f"DistilBERT, batch {batch_size}": lambda: partial(peer.answer, batch_size=batch_size),
        "irbidaf": ours,
    }
    print(f"{len(pairs)} questions, {len(singles)} of them also alone; {options.threads} thread(s)")
    print_header(["System", "EM / F1", "Questions a second", "One question, median ms"])
    results = []
    for name, load in systems.items():
        seconds, answers = _timed(load(), pairs)
        answer = load()
        latency = statistics.median(_timed(answer, [pair])[0] for pair in singles)
        scores = percent_scores(examples, ({"best_span_str": text} for text in answers))
        print_row(name, scores, f"{len(pairs) / seconds:.1f}", f"{1000 * latency:.1f}")
        results.append((seconds, latency))
    print_row("Times faster", "", *(f"{a / b:.1f}" for a, b in zip(*results, strict=True)))


def _timed(answer: Callable[[Pairs], list[str]], pairs: Pairs) -> tuple[float, list[str]]:
    began = time.perf_counter()
    answers = answer(pairs)
    return time.perf_counter() - began, answers


if __name__ == "__main__":
    main()
