"""Write made-up questions on handbooks, contracts, manuals and forms, as JSON Lines.

SQuAD is all Wikipedia prose. These records show a reader lists, `Key: value` lines, table rows and
questions typed into a search box. A language model wrote the templates, and every name and value is
random, so they are for training only. `office_facts.toml` explains the notation.

    python recipes/office_questions.py --count 6000 --output office.jsonl
"""

import argparse
import json
import random
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).parent
WORDS = tomllib.loads((HERE / "office_words.toml").read_text(encoding="utf-8"))
FAMILIES = tomllib.loads((HERE / "office_facts.toml").read_text(encoding="utf-8"))
UNANSWERABLE = 0.3
LAYOUTS = {
    "prose": {"prose": 46, "list": 20, "fields": 10, "pairs": 5, "table": 9, "contrast": 10},
    "form": {"prose": 20, "list": 10, "fields": 32, "pairs": 11, "table": 22, "contrast": 5},
}
# These enclose the answer until the context is whole and its offset is known.
OPEN, CLOSE = "\x02", "\x03"


class Fact(NamedTuple):
    keys: str
    value: str
    statements: str
    questions: str


def facts_of(family: dict[str, str]) -> list[Fact]:
    blocks = [block.splitlines() for block in family["facts"].strip().split("\n\n")]
    return [Fact(*first.split(" = "), said, asked) for first, said, asked in blocks]


def capitalised(text: str) -> str:
    return re.sub(f"^{OPEN}?.", lambda match: match[0].upper(), text)


def in_full(subject: str) -> str:
    return re.sub(r"[\[\]]", "", subject)


def in_short(subject: str) -> str:
    return re.sub(r"\[.*?\]", "", subject)


class Draft:
    """One record. Its layout, length and question are drawn without regard to its label."""

    def __init__(self, family: dict[str, str], rng: random.Random) -> None:
        self.family, self.rng = family, rng
        self.words = dict(WORDS)
        # A document keeps to one currency, one way of writing dates, and so on.
        for name in WORDS["kept"].split():
            self.words[name] = rng.choice(self.options(WORDS[name]))
        self.answerable = not self.chance(UNANSWERABLE)
        self.size = rng.choice([2, 3, 3, 4, 4, 5, 5, 6, 7])
        facts = facts_of(family)
        self.fact, *self.other_facts = rng.sample(facts, len(facts))
        subjects: dict[str, str] = {}
        for _ in range(12):
            subject = self.fill(family["subject"])
            subjects[in_short(subject)] = subject
        self.subject, *self.other_subjects = subjects.values()

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def options(self, template: str) -> list[str]:
        while "<" in template:
            template, found = re.subn(
                r"<([^<>]*)>", lambda match: self.rng.choice(match[1].split("|")), template
            )
            if not found:
                raise ValueError(f"A template leaves a < open: {template}")
        return [option.strip() for option in template.split("|")]

    def fill(self, template: str) -> str:
        return re.sub(r"\{(.+?)\}", self.slot, self.rng.choice(self.options(template)))

    def slot(self, match: re.Match[str]) -> str:
        if span := re.fullmatch(r"(\d+)-(\d+)", match[1]):
            return str(self.rng.randint(int(span[1]), int(span[2]))).zfill(len(span[1]))
        name = match[1].lower()
        text = self.fill(self.words[name])
        return text if name == match[1] else capitalised(text)

    def value(self, fact: Fact, asked: bool) -> str:
        text = self.fill(fact.value)
        return OPEN + text + CLOSE if asked and self.answerable else text

    def noun(self, fact: Fact) -> str:
        return self.options(fact.keys)[0]

    def key(self, fact: Fact) -> str:
        return capitalised(self.fill(fact.keys))

    def statement(self, fact: Fact, value: str, subject: str, insist: bool = False) -> str:
        text = self.fill("{plain_statement}" if self.chance(0.08) else fact.statements)
        if insist and "@" not in text:
            text = f"{self.family['preposition']} @, {text}"
        text = text.replace("KEY", self.noun(fact)).replace("@", subject)
        return capitalised(text.replace("#", value)).removesuffix(".") + "."

    def question(self, named: bool) -> str:
        *sentences, keywords = self.options(self.fact.questions)
        subject = self.asked_subject() if named else self.family["noun"]
        if self.chance(0.22):
            text = self.fill(keywords)
            return self.fill(f"@ {text}|{text} @").replace("@", subject) if named else text
        text = self.fill("{plain_question}" if self.chance(0.06) else self.rng.choice(sentences))
        if named and "@" not in text:
            phrase = f"{self.family['preposition']} @"
            text = self.rng.choice([f"{text} {phrase}"] * 4 + [f"{phrase}, {text}", f"@: {text}"])
        return self.typed(text.replace("KEY", self.noun(self.fact)).replace("@", subject))

    def asked_subject(self) -> str:
        return self.rng.choice([in_full, in_short])(self.subject)

    def typed(self, question: str) -> str:
        if self.chance(0.55):
            return capitalised(question) + "?"
        return self.rng.choice([question, question.lower()]) + self.rng.choice(["", "", "?"])

    def one_subject(self, layout: str) -> tuple[str, str, list[str]]:
        """The heading, question and units of a section that states several facts of one thing."""
        named, mentions = self.chance(0.6), self.chance(0.25)
        astray = named and not self.answerable and self.chance(0.45)
        subject = self.other_subjects[0] if astray else self.subject
        stated = self.other_facts[: self.size - mentions]
        if self.answerable or astray:
            stated[0] = self.fact
        name = self.rng.choice([self.family["noun"]] * 3 + [in_full(subject)])
        form = {"fields": "KEY: #", "pairs": self.fill("{pair}")}.get(layout)
        units = []
        for fact in stated:
            value = self.value(fact, fact is self.fact)
            if form:
                units.append(form.replace("KEY", self.key(fact)).replace("#", value))
            elif layout == "list" and self.chance(0.15):
                units.append(self.key(fact) + self.rng.choice([": ", " - ", " – "]) + value)
            else:
                units.append(self.statement(fact, value, name))
        if mentions:
            topic = self.noun(self.fact if self.chance(0.7) else self.rng.choice(self.other_facts))
            mention = self.fill(self.rng.choice(["{mention}", self.family["asides"]]))
            units.append(capitalised(mention.replace("KEY", topic).replace("@", name)) + ".")
        self.rng.shuffle(units)
        if not form and self.chance(0.35):
            aside = capitalised(self.fill(self.family["asides"]).replace("@", name)) + "."
            if aside not in units:
                units.insert(self.rng.randint(0, len(units)), aside)
        # With no heading, nothing would say whether the text is about the subject asked for.
        heading = self.heading(subject if named or self.chance(0.7) else "", optional=not named)
        return heading, self.question(named), units

    def several_subjects(self, layout: str) -> tuple[str, str, list[str]]:
        """The same for table rows, or sentences, that state like facts of several things."""
        subjects = self.other_subjects[: self.size]
        columns = self.other_facts[: self.rng.randint(2, 4) if layout == "table" else 1]
        lacks_row = not self.answerable and self.chance(0.55)
        if not lacks_row:
            subjects[0] = self.subject
        if self.answerable or lacks_row:
            columns[0] = self.fact
        self.rng.shuffle(subjects)
        self.rng.shuffle(columns)
        label, keys = self.fill(self.family["label"]), [self.key(fact) for fact in columns]
        units = []
        for subject in subjects:
            values = [
                self.value(fact, fact is self.fact and subject == self.subject) for fact in columns
            ]
            if layout == "table":
                cells = zip([label, *keys], [in_full(subject), *values], strict=True)
                units.append("; ".join(f"{key}: {cell}" for key, cell in cells))
            else:
                units.append(self.statement(columns[0], values[0], in_full(subject), insist=True))
        return self.heading("", optional=True), self.question(named=True), units

    def heading(self, subject: str, optional: bool) -> str:
        if optional and self.chance(0.3):
            return ""
        document, section = self.fill(self.family["document"]), self.fill(self.family["section"])
        if subject and "@" not in document:
            places = ["{} > @", "@ > {}", "{}: @", "{} (@)", "@"]
            section = self.rng.choice(places).format(section)
        parts = f"{document} > {section}".replace("@", subject).split(" > ")
        return " > ".join(capitalised(" ".join(in_full(part).split())) for part in parts)

    def record(self) -> dict[str, Any]:
        layouts = LAYOUTS[self.family["style"]]
        [layout] = self.rng.choices(list(layouts), list(layouts.values()))
        write = self.several_subjects if layout in ("table", "contrast") else self.one_subject
        heading, question, units = write(layout)
        if layout == "list" and self.chance(0.4):
            units = [unit.removesuffix(".") for unit in units]
        gaps = [" ", " ", " ", "\n\n"] if layout in ("prose", "contrast") else ["\n\n"]
        marked = in_full("".join(unit + self.rng.choice(gaps) for unit in units)).strip()
        answers = [
            {"text": match[1], "answer_start": match.start()}
            for match in re.finditer(f"{OPEN}(.*){CLOSE}", marked)
        ]
        return {
            **({"heading": heading} if heading else {}),
            "question": question,
            "context": marked.replace(OPEN, "").replace(CLOSE, ""),
            "answers": answers,
        }


def records(count: int, seed: int = 0) -> Iterator[dict[str, Any]]:
    rng = random.Random(seed)
    for number in range(count):
        title = rng.choice(list(FAMILIES))
        record = Draft(FAMILIES[title], rng).record()
        yield {"id": f"office-{seed}-{number}", "title": title, **record}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=6000, help="how many records to write")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()
    with arguments.output.open("w", encoding="utf-8") as output:
        for record in records(arguments.count, arguments.seed):
            print(json.dumps(record, ensure_ascii=False), file=output)


if __name__ == "__main__":
    main()
