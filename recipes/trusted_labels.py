"""Copies answerable, labelled questions, and keeps only what the teacher is trusted for.

It read excerpts, so it may have been shown too little to answer, or not the answer at all.
"""

import json
import sys


def misses(record: dict) -> bool:
    gold, label = record["answers"][0], record["teacher"]
    inside = range(gold["answer_start"], gold["answer_start"] + len(gold["text"]) + 1)
    return not any(offset in inside for offset, _ in label["starts"] + label["ends"])


def main() -> None:
    for record in map(json.loads, sys.stdin):
        if "teacher" in record:
            record["teacher"]["no_answer_probability"] = None
            if misses(record):
                del record["teacher"]
        print(json.dumps(record))


if __name__ == "__main__":
    main()
