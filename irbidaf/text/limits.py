"""The largest input that is read. Anything past these is refused before it is tokenized."""

import re
from collections.abc import Sequence

MAX_PASSAGE_CHARACTERS = 5_000_000  # for all of a question's passages; a 300-page book has 600,000
MAX_QUESTION_CHARACTERS = 2_000
MAX_TOKEN_CHARACTERS = 10_000  # spaCy takes quadratic time on a run without white space

_LONG_RUN = re.compile(rf"(?<!\S)\S{{{MAX_TOKEN_CHARACTERS + 1}}}")


def refusal(question: str, passages: Sequence[str]) -> str | None:
    """Why this input cannot be answered, if it cannot."""
    for name, size, limit in (
        ("question", len(question), MAX_QUESTION_CHARACTERS),
        ("passage", sum(map(len, passages)), MAX_PASSAGE_CHARACTERS),
    ):
        if size > limit:
            return f"the {name} has {size:,} characters; the limit is {limit:,}"
    if not question.strip():
        return "the question is empty"
    if not any(passage.strip() for passage in passages):
        return "the passage is empty"
    for passage in passages:
        if len(passage) > MAX_TOKEN_CHARACTERS and (run := _LONG_RUN.search(passage)):
            return (
                f"the passage has a token of over {MAX_TOKEN_CHARACTERS:,} characters "
                f"at character {run.start():,}"
            )
    return None
