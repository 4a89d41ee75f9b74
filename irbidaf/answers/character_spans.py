"""Where an answer lies, in characters, which do not depend on how a model splits words."""

from typing import NamedTuple

from irbidaf.answers.predictions import Answer


class CharacterSpan(NamedTuple):
    passage: int
    start: int
    end: int

    @classmethod
    def of(cls, answer: Answer) -> "CharacterSpan":
        return cls(answer["passage"], answer["start"], answer["end"])

    def overlaps(self, other: "CharacterSpan") -> bool:
        return self.passage == other.passage and self.start < other.end and other.start < self.end
