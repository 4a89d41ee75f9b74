"""Finds a PDF's paragraphs, headings, lists and tables from where its words stand.

Distances are in points, with heights counted upward, and are judged against the type's size.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from irbidaf.documents.blocks import Block, goes_on, looks_like_labels, split_at_keys, table_row
from irbidaf.documents.plain_text import BULLET, NUMBER
from irbidaf.documents.traced import Traced

PAGE = 10**8  # the origins that each page has
_MARKER = re.compile(r"\W|o|\(?(?:[\d.]+|\w|[ivx]+)[.)]|\d+(?:\.\d+)+")
_LEADER = re.compile(r"(?<![ .])(?: ?\.){5,} ?")
_POWERED = re.compile(r"\b(?:\d\d?|[a-z]|[ck]m|mm|ft)$")
_LISTED = re.compile(r"(.*?)[ .]*?(?: |\.\.)(\d{1,4}|[ivx]+)")


class Line(NamedTuple):
    """Words on one baseline with no wide gap among them, so a row has a line for each cell."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool

    def gap_to(self, other: "Line") -> float:
        """In type sizes; without end unless `other` follows on the same baseline."""
        size = max(self.size, other.size)
        level = abs(self.baseline - other.baseline) < 0.6 * min(size, 1.5 * self.size + 3)
        return (other.left - self.right) / size if level and other.right > self.left else 1e9

    def is_marker(self) -> bool:
        """Whether it is a bullet, or the number of an item or a heading."""
        return bool(_MARKER.fullmatch(self.text)) or (self.is_bold and self.text.isdigit())

    def joined(self, other: "Line") -> "Line":
        is_marker = self.is_marker()
        style = other if is_marker or len(other.text) > 2 * len(self.text) else self
        text = f"{'•' if self.text == 'o' else self.text} {other.text}"
        is_bold = other.is_bold and (self.is_bold or is_marker)
        return style._replace(text=text, left=self.left, right=other.right, is_bold=is_bold)


Paragraph = list[Line]
Cell = list[Paragraph]


def join_words(words: Iterable[Line]) -> list[Line]:
    parts: list[Line] = []
    for word in words:
        if parts and _is_raised_number(parts[-1], word):
            # A power follows a number or a unit; any other refers to a footnote.
            if _POWERED.search(parts[-1].text):
                parts[-1] = parts[-1]._replace(text=f"{parts[-1].text}^{word.text}")
            parts[-1] = parts[-1]._replace(right=word.right)
            continue
        if parts and parts[-1].gap_to(word) < (3 if parts[-1].is_marker() else 0.9):
            word = parts.pop().joined(word)
        parts.append(word)
    # A justified line has wide gaps too, but the line above or below runs across them.
    lines: list[Line] = []
    for index, part in enumerate(parts):
        if lines and lines[-1].gap_to(part) < 3:
            near = [*lines[-2:-1], *parts[index + 1 : index + 16]]
            near = [x for x in near if abs(x.baseline - part.baseline) < 1.6 * part.size]
            if any(x.left < lines[-1].right and part.left < x.right for x in near):
                part = lines.pop().joined(part)
        lines.append(part)
    return [line for line in lines if line.text.strip("-_= ") or len(line.text) < 4]


def _is_raised_number(before: Line, word: Line) -> bool:
    is_raised = word.size < 0.8 * before.size and word.baseline > before.baseline + 1
    return word.text.isdigit() and is_raised and before.gap_to(word) < 0.4


def blocks_of(lines: list[Line], page_count: int) -> list[Block]:
    sizes = Counter(round(line.size, 1) for line in lines for _ in line.text[::10])
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    rows = _rows(_paragraphs(list(_without_contents(lines, page_count))))
    ranks = _without_cover(rows, [_rank(row, body_size) for row in rows])
    headings = {_words(row).lower() for row, rank in zip(rows, ranks, strict=True) if rank}
    levels = {rank: 1 + n for n, rank in enumerate(sorted(set(ranks), reverse=True))}
    blocks: list[Block] = []
    footnotes: list[Block] = []  # they wait for the section's end, so that they break nothing up
    header: list[Cell] = []
    indents: list[float] = []  # of the open lists
    in_table = False
    for row, rank, following in zip(rows, ranks, [*rows[1:], []], strict=False):
        first, text, listed = row[0][0][0], _text(row[0]), _LISTED.fullmatch(_words(row)[:300])
        if listed and not rank and listed[1].lower() in headings:  # an entry in the contents
            continue
        if len(row) > 1:
            if len(following) > 1 and _is_header(row, is_first=not in_table):
                header = row
            else:
                blocks.append(Block(_table_row(header, row), "item", 1))
            in_table = True
        elif first.size < 0.9 * body_size and re.match(r"[\d*†]", first.text):
            footnotes.append(Block(text))
        elif blocks and header and not rank and first.left > _right(header[0]):  # a cell, overleaf
            blocks[-1] = blocks[-1]._replace(text=Traced.join([blocks[-1].text, text], "\n"))
        elif rank:
            blocks += [*footnotes, Block(text, "heading", levels[rank])]
            footnotes, header, indents, in_table = [], [], [], False
        elif blocks and not in_table and _continues(blocks[-1], first):
            blocks[-1] = blocks[-1]._replace(text=Traced.join([blocks[-1].text, text], "\n"))
        else:
            bullet, header, in_table = BULLET.match(first.text), [], False
            is_item = bool(bullet or NUMBER.match(first.text))
            indents = [x for x in indents if x < first.left - 2] + [first.left] * is_item
            for part in split_at_keys(text[bullet.end() if bullet else 0 :]):
                blocks.append(Block(part, "item" if is_item else "paragraph", len(indents)))
    # The largest type of the first page is the title, wherever it is drawn.
    titles = [b for b in blocks if b.kind == "heading" and b.text.traces[0].origin < PAGE]
    title = min(titles, key=lambda block: block.level, default=Block(Traced()))
    return [title._replace(kind="title"), *blocks, *footnotes]


def _without_contents(lines: list[Line], page_count: int) -> Iterator[Line]:
    """Drops the entries, and their page numbers, from a page where dots lead from one to other."""

    def is_entry(line: Line) -> bool:
        *before, number = _LEADER.split(line.text)
        is_page = re.fullmatch(r"[ivx]*", number) or (
            number.isdecimal() and int(number) <= page_count
        )
        return bool(is_page and (before or number))

    entries = Counter(x.page for x in lines if _LEADER.search(x.text) and is_entry(x))
    return (x for x in lines if page_count < 3 or entries[x.page] < 3 or not is_entry(x))


def _without_cover(rows: list[list[Cell]], ranks: list[float]) -> list[float]:
    """A first page that is mostly large type has a title, but no sections."""
    cover = [rank for row, rank in zip(rows, ranks, strict=True) if not row[0][0][0].page]
    if sum(map(bool, cover)) <= 2 * len(cover) / 3:
        return ranks
    return [rank if rank == max(cover) else 0 for rank in cover] + ranks[len(cover) :]


def _paragraphs(lines: list[Line]) -> list[Paragraph]:
    steps = Counter(round((a.baseline - b.baseline) / b.size, 1) for a, b in pairwise(lines))
    leading = max((step for step in steps if 0.9 < step < 2.6), key=steps.__getitem__, default=1.2)
    paragraphs: list[Paragraph] = []
    for line in lines:
        if paragraphs and _wraps(paragraphs[-1], line, leading):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _wraps(paragraph: Paragraph, line: Line, leading: float) -> bool:
    above, size = paragraph[-1], line.size
    if not (
        above.page == line.page
        and 0.5 < (above.baseline - line.baseline) / size < 1.12 * leading + 0.05
        and abs(above.size - size) < 0.1 * size
        and line.left < above.right
        and above.left < line.right
    ):
        return False
    if BULLET.match(line.text) or (_LEADER.search(above.text) and above.text[-1].isdigit()):
        return False
    is_centred = abs(above.left + above.right - line.left - line.right) < size
    if not is_centred and line.left < paragraph[0].left - 4 * size:
        return False
    if NUMBER.match(line.text) and (above.text[-1] in ".:;" or NUMBER.match(paragraph[0].text)):
        return False
    if line.text[0].islower() or goes_on(above.text):
        return True
    word = (line.right - line.left) * (len(line.text.split()[0]) + 4) / len(line.text)
    ended_early = above.right + word < max(x.right for x in [*paragraph[-5:], line])
    is_indented = len(paragraph) > 1 and line.left > above.left + 0.8 * size
    return above.is_bold == line.is_bold and (is_centred or not (ended_early or is_indented))


def _rows(paragraphs: list[Paragraph]) -> list[list[Cell]]:
    """Paragraphs that stand side by side are a row's cells. Any other is a row by itself."""
    rows: list[list[Cell]] = []
    for paragraph in paragraphs:
        row, line = rows[-1] if rows else [], paragraph[0]
        if not row or line.page != row[0][0][0].page:
            rows.append([[paragraph]])
        elif line.left > _right(row[-1]) and _is_beside(row, paragraph):
            row.append([paragraph])
        elif (
            len(row) > 1
            and line.left > _right(row[-2])
            and 0 < row[-1][-1][-1].baseline - line.baseline < 2.2 * line.size
            and line.left < _right(row[-1])
        ):
            row[-1].append(paragraph)
        else:
            rows.append([[paragraph]])
    return rows


def _right(cell: Cell) -> float:
    return max(line.right for paragraph in cell for line in paragraph)


def _is_beside(row: list[Cell], paragraph: Paragraph) -> bool:
    first, size = row[0][0], paragraph[0].size
    if min(len(_words([[first]])), len(_words([[paragraph]]))) > 150:  # two columns of prose
        return False
    tops = first[0].baseline - paragraph[0].baseline
    feet = first[-1].baseline - paragraph[-1].baseline
    return min(abs(tops), abs(feet), abs(tops + feet) / 2) < 0.8 * size


def _words(row: list[Cell]) -> str:
    return " ".join(line.text for cell in row for paragraph in cell for line in paragraph)


def _text(cell: Cell) -> Traced:
    lines = [line for paragraph in cell for line in paragraph]
    texts = (Traced.at(x.page * PAGE, _LEADER.sub(": ", x.text)) for x in lines)
    return Traced.join(texts, "\n")


def _rank(row: list[Cell], body_size: float) -> float:
    """Larger for a higher heading, and 0 for what is none."""
    lines, words = row[0][0], _words(row)
    if len(row) > 1 or len(words.split()) > 22 or not re.search(r"\w\w", words):
        return 0
    if words.endswith((".", ",", ";")) or BULLET.match(words) or _LEADER.search(words):
        return 0
    if lines[0].size > 1.12 * body_size:
        return round(lines[0].size)
    is_bold = all(line.is_bold for line in lines) and lines[0].size > 0.95 * body_size
    return float(is_bold and len(lines) == 1 and ": " not in words and not words[0].islower())


def _continues(block: Block, line: Line) -> bool:
    """Whether a sentence that a column's or a page's end cut off goes on with `line`."""
    before = block.text.string
    if block.kind == "heading" or before.endswith((".", ":", ";", "?", "!")):
        return False
    if len(before) < 40 and not before.endswith("-"):
        return False
    is_item = BULLET.match(line.text) or NUMBER.match(line.text)
    return not is_item and (line.text[0].islower() or goes_on(before))


def _is_header(row: list[Cell], is_first: bool) -> bool:
    is_bold = all(paragraph[0].is_bold for cell in row for paragraph in cell)
    texts = [_words([cell]) for cell in row]
    return (is_first and is_bold) or ((is_first or is_bold) and looks_like_labels(texts))


def _table_row(header: list[Cell], row: list[Cell]) -> Traced:
    def apart(cell: Cell, top: Cell) -> float:
        return max(top[0][0].left - _right(cell), cell[0][0].left - _right(top))

    if header and len(header) != len(row):  # an empty cell draws nothing
        header = [min(header, key=partial(apart, cell)) for cell in row]
    cells = [_text(cell).sub(re.compile(f"(?m)^{BULLET.pattern}"), _item_gap) for cell in row]
    return table_row([_text(top) for top in header], cells)


def _item_gap(bullet: re.Match[str]) -> str:
    return "• " if bullet.start() else ""
