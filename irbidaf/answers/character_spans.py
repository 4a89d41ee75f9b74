"""Where an answer lies, in characters, which do not depend on how a model splits words."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class CharacterSpan(NamedTuple):
    passage: int
    start: int
    end: int

    @classmethod
    def of(cls, answer: Mapping[str, Any]) -> "CharacterSpan":
        return cls(answer["passage"], answer["start"], answer["end"])

    def overlaps(self, other: "CharacterSpan") -> bool:
        return self.passage == other.passage and self.start < other.end and other.start < self.end
