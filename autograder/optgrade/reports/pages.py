"""Self-contained HTML pages. Whatever a student wrote reaches them as text, or as sanitised Markdown."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from . import prose

_templates = Environment(
    loader=PackageLoader("optgrade.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@lru_cache(maxsize=512)
def _without_pictures(text: str, inline: bool) -> Markup:
    return prose.as_html(text, inline=inline)


def _markdown(text: str, pictures: Mapping[str, str] | None = None, inline: bool = False) -> Markup:
    """Every page of a class repeats the questions and the lectures' sections."""
    return prose.as_html(text, pictures, inline) if pictures else _without_pictures(text, inline)


_templates.filters["markdown"] = _markdown
_templates.filters["number"] = lambda value: f"{round(value, 2):g}"


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)
