"""Self-contained HTML pages. Whatever a student wrote reaches them as text, or as sanitised Markdown."""

import re
from functools import lru_cache
from html import escape
from typing import Any

import bleach
from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

_MAX_MARKDOWN = 200_000  # Longer text is shown as it was typed, since parsing it could take minutes.
_PICTURE = re.compile(r"!\[[^\]\n]{0,200}\]\(attachment:([^)\s]{1,200})[^)\n]{0,200}\)")
_PROSE = "p br hr em strong s code pre blockquote ul ol li h1 h2 h3 h4 h5 h6 table thead tbody tr th td div"
_MATHML = (
    "math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover "
    "mtable mtr mtd mstyle mpadded mphantom"
)
_ATTRIBUTES = "display mathvariant stretchy fence form accent width columnalign displaystyle linethickness"


def _maths(latex: str, options: dict[str, Any] | None = None) -> str:
    """Browsers draw MathML themselves, so a page needs no script and no font."""
    try:
        return convert(
            latex[:5000], display="block" if options is None or options["display_mode"] else "inline"
        )
    except Exception:  # The converter has a class of its own for each way in which LaTeX can be wrong.
        return f"<code>{escape(latex)}</code>"


_markdown = (
    MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable(["image", "link"])
)
_markdown.use(dollarmath_plugin, renderer=_maths, double_inline=True).use(amsmath_plugin, renderer=_maths)


@lru_cache(maxsize=256)
def markdown(text: str) -> Markup:
    tags = {*_PROSE.split(), *_MATHML.split()}
    return Markup(bleach.clean(_markdown.render(text), tags, _ATTRIBUTES.split(), strip=True))


def with_pictures(text: str, attachments: dict[str, dict[str, str]]) -> Markup:
    """Render a written answer, with each attached picture where the text puts it. No other is loaded."""
    parts = []
    for k, piece in enumerate(_PICTURE.split(text)):
        if k % 2 == 0:
            parts.append(
                markdown(piece) if len(piece) <= _MAX_MARKDOWN else Markup("<pre>{}</pre>").format(piece)
            )
            continue
        for kind, data in attachments.get(piece, {}).items():
            parts.append(Markup('<p><img src="data:{};base64,{}" alt="Your picture"></p>').format(kind, data))
    return Markup("").join(parts)


_templates = Environment(
    loader=PackageLoader("optgrade.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["markdown"] = markdown
_templates.filters["with_pictures"] = with_pictures
_templates.filters["number"] = lambda value: f"{round(value, 2):g}"


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)
