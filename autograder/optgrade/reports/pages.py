"""Self-contained HTML pages. Whatever a student wrote reaches them as text, or as sanitised Markdown."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from . import prose

_templates = Environment(
    loader=PackageLoader("optgrade.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["markdown"] = prose.as_html
_templates.filters["number"] = lambda value: f"{round(value, 2):g}"


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)
