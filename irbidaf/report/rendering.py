"""Fills the Jinja2 templates in `templates/`, which escape every value that they are given."""

from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup


def render(template: str, **values: object) -> str:
    return _ENVIRONMENT.get_template(template).render(values)


def _asset(name: str) -> Markup:
    """A style sheet or a script as it is: `include` would read its braces as Jinja."""
    return Markup(files(__package__).joinpath("templates", name).read_text(encoding="utf-8"))


def _shorten_float(value: object) -> object:
    return f"{value:.4g}" if isinstance(value, float) else value


_ENVIRONMENT = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_shorten_float,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.globals["asset"] = _asset
_ENVIRONMENT.filters["format_as"] = format
