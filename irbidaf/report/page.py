"""Puts the sections together in one file that needs no other."""

from collections.abc import Sequence
from importlib.resources import files

from irbidaf.report import accuracy
from irbidaf.report.markup import Markup, tag
from irbidaf.report.mistakes import mistakes
from irbidaf.report.outcomes import Outcome


def page(title: str, outcomes: Sequence[Outcome], about_model: Sequence[Markup] = ()) -> str:
    head = tag(
        "head",
        Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        tag("title", title),
        tag("style", _asset("page.css")),
    )
    body = tag(
        "body",
        tag("h1", title),
        accuracy.headline(outcomes),
        accuracy.breakdowns(outcomes),
        accuracy.reliability(outcomes),
        accuracy.lengths(outcomes),
        *about_model,
        mistakes(outcomes),
        tag("script", _asset("mistakes.js")),
    )
    return "<!doctype html>\n" + tag("html", head, body, lang="en")


def _asset(name: str) -> Markup:
    return Markup(files(__package__).joinpath(name).read_text(encoding="utf-8"))
