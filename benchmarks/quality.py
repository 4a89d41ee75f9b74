"""A reader's accuracy, calibration, no-answer score, and accuracy on whole articles."""

import argparse
import random
from collections import defaultdict
from collections.abc import Sequence

from sklearn.metrics import roc_auc_score

import irbidaf
from benchmarks.common import percent_scores, print_header, print_row
from irbidaf.answers.calibration import expected_calibration_error
from irbidaf.answers.scoring import compare
from irbidaf.formats.questions import read_examples
from irbidaf.text.examples import Example


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dev", metavar="DEV", help="SQuAD 1.1's dev file")
    parser.add_argument("--model", help="an export or an archive (default: the bundled reader)")
    parser.add_argument("--sample", type=int, default=1000, help="questions on whole articles")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    reader = irbidaf.load(options.model, threads=options.threads)
    examples, generator = list(read_examples(options.dev)), random.Random(0)
    articles: dict[str | None, dict[str, None]] = defaultdict(dict)
    for example in examples:
        articles[example.article][example.passages[0]] = None

    def ask(asked: Sequence[Example], passages: Sequence[str]) -> list[dict]:
        return list(reader.ask_many(zip((e.question for e in asked), passages, strict=True)))

    print_header(["Measure", "Value"])
    own = ask(examples, [example.passages[0] for example in examples])
    print_row(f"EM / F1, {len(examples):,} questions", percent_scores(examples, own))
    right = [
        compare(prediction["best_span_str"], example.gold_texts)[0]
        for example, prediction in zip(examples, own, strict=True)
    ]
    error = expected_calibration_error([p["answers"][0]["score"] for p in own], right)
    print_row("Expected calibration error", f"{error:.3f}")

    if own[0]["no_answer_probability"] is not None:
        others = [
            generator.choice([text for text in articles[e.article] if text != e.passages[0]])
            for e in examples
        ]
        doubts = [prediction["no_answer_probability"] for prediction in own + ask(examples, others)]
        area = roc_auc_score([0] * len(own) + [1] * len(own), doubts)
        print_row("ROC AUC, own paragraph against another", f"{area:.3f}")

    chosen = sorted(generator.sample(range(len(examples)), min(options.sample, len(examples))))
    sample = [examples[number] for number in chosen]
    print_row("EM / F1, the sample on paragraphs", percent_scores(sample, [own[n] for n in chosen]))
    whole = ask(sample, ["\n\n".join(articles[example.article]) for example in sample])
    print_row("EM / F1, the sample on whole articles", percent_scores(sample, whole))


if __name__ == "__main__":
    main()
