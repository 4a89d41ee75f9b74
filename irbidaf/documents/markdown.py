"""Reads Markdown, by way of HTML in which each run of text knows its place in the file."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from irbidaf.documents import html
from irbidaf.documents.blocks import Block, line_starts
from irbidaf.documents.traced import Traced

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?=#|[\w -]+[:=])(.*?\n)(?:\1|\.\.\.) *(?:\n|$)", re.S)
_FIELD = re.compile(r"""^([\w-]+) *[:=] *["']?([^\s"'|>].*?)["']? *$""", re.M)
_LINK_END = re.compile(r"\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])?")
# What site generators add: template tags, a heading's anchor, the fence of a note, a task's box.
_EXTENSIONS = re.compile(
    r"\{%[^%\n]*%\}|\{\{[<%][^}\n]*\}\}|\{ ?[#:][^}\n]*\}$"
    r"|^(?::::+|!!!) ?\w*|^\[(?:[ xX]|![A-Z]+)\]"
)


def read(source: str) -> Iterator[Block]:
    body = source
    if front := _FRONT_MATTER.match(source):
        yield from _front_matter(Traced.at(front.start(2), front[2]))
        body = "\n" * front[0].count("\n") + source[front.end() :]
    # The parser would step through the blank that is left of an embedded image.
    tokens = _parser().parse(re.sub(" {200,}", " ", body))
    starts = [*line_starts(source), len(source)]
    finder, parts = _Finder(source), []
    for token in tokens:
        if token.map:
            finder.at, finder.end = max(finder.at, starts[token.map[0]]), starts[token.map[1]]
        if token.type == "inline":
            parts.append(_inline(token, finder))
        elif token.type == "html_block":
            parts += [html.mark_html(source[finder.at : finder.end], finder.at)]
        elif token.type in ("fence", "code_block"):
            finder.at = starts[token.map[0] + (token.type == "fence")]  # type: ignore[index]
            parts += ["<pre>", "\n".join(map(finder.mark, token.content.split("\n"))), "</pre>"]
        else:
            parts.append(f"<{'/' * (token.nesting < 0)}{token.tag}>")
    yield from html.read_marked("".join(parts))


@cache
def _parser() -> MarkdownIt:
    # Without `text_join`, an escape or an entity stays a token that knows how it was written.
    parser = MarkdownIt().enable(["table", "strikethrough"]).disable("text_join")
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    return parser


def _front_matter(text: Traced) -> Iterator[Block]:
    fields = list(_FIELD.finditer(text.string))
    for field in fields:
        if field[1].lower() == "title":
            yield Block(text[field.start(2) : field.end(2)], "title")
    for field in fields:
        parts = (text[field.start(group) : field.end(group)] for group in (1, 2))
        yield Block(Traced.join(parts, ": "), "item")


class _Finder:
    """Finds each token's text in the lines of its block, since only blocks have positions."""

    def __init__(self, source: str) -> None:
        self.source, self.at, self.end = source, 0, 0

    def find(self, text: str) -> int:
        found = self.source.find(text, self.at, self.end)
        if found < 0:
            return self.at
        self.at = found + len(text)
        return found

    def mark(self, text: str) -> str:
        """Word by word if the parser changed it, as it does a code span's line break."""
        if " " in text and self.source.find(text, self.at, self.end) < 0:
            return " ".join(map(self.mark, text.split(" ")))
        return html.mark(self.find(text), text)

    def pass_link_end(self) -> None:
        if found := _LINK_END.search(self.source, self.at, self.end):
            self.at = found.end()


def _inline(token: Token, finder: _Finder) -> str:
    parts = []
    for child in token.children or ():
        if child.type == "text":
            parts += map(finder.mark, _EXTENSIONS.split(child.content))
        elif child.type == "code_inline":
            parts.append(finder.mark(child.content))
        elif child.type == "text_special":
            origin = finder.find(child.markup) + (child.info == "escape")
            parts.append(html.mark(origin, child.content))
        elif child.type == "html_inline":
            finder.find(child.content)
            # A placeholder such as <name> is not a tag.
            parts.append(child.content)
        elif child.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif child.type == "image":
            finder.pass_link_end()
        elif child.type == "link_open":
            parts.append('<a href="#">' if str(child.attrs["href"]).startswith("#") else "<a>")
        else:
            if child.type == "link_close" and child.markup != "autolink":
                finder.pass_link_end()
            parts.append(f"<{'/' * (child.nesting < 0)}{child.tag}>")
    return "".join(parts)
