"""Builds HTML and SVG. Every string is escaped unless it is `Markup` already."""

from collections.abc import Iterable, Sequence
from html import escape


class Markup(str):
    pass


def tag(name: str, *children: object, **attributes: object) -> Markup:
    """In an attribute's name, `_` stands for `-`, and a last one is dropped: `class_`."""
    pairs = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_text(value)}"'
        for key, value in attributes.items()
    )
    return Markup(f"<{name}{pairs}>{''.join(map(_text, children))}</{name}>")


def table(caption: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    head = tag("tr", *(tag("th", name) for name in header))
    return tag("table", tag("caption", caption), tag("thead", head), tag("tbody", *body))


def section(title: str, note: str, *contents: Markup) -> Markup:
    parts = tag("h2", title), tag("p", note, class_="note"), tag("div", *contents, class_="row")
    return tag("section", *parts, id=title.lower().replace(" ", "-"))


def _text(value: object) -> str:
    if isinstance(value, Markup):
        return value
    return f"{value:.4g}" if isinstance(value, float) else escape(str(value))
