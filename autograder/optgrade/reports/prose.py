"""A question, an answer or a comment, as Jupyter shows Markdown. HTML stays text, and nothing is loaded."""

import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from . import maths

_MAX_MARKDOWN = 200_000  # Longer text is shown as it was typed, since parsing it could take minutes.
_WEB = re.compile(r"https?://|mailto:", re.IGNORECASE)
_PASTED = re.compile(r"data:image/[\w+]+;base64,[A-Za-z0-9+/=]+")
_HTML_PICTURE = re.compile(r"""< ?img\b[^<>]{0,200}?src=["']([^"'<>\n]+)["'][^<>]{0,200}>""")
_INERT_LINK = re.compile(r"< ((?:https?|mailto|attachment):[^\s<>]+)>")  # See notebooks.inert.
# A placeholder stands for a formula while the Markdown is parsed. No text can guess one, and like a formula
# it has punctuation at each end, which decides whether a * beside it is emphasis.
_MARK = secrets.token_hex(8)
_PLACEHOLDER = re.compile(rf",{_MARK}(\d+),")

_IN_PARAGRAPH = r"(?!\n\s*\n)"
_TEXT = r"\\(?:text|mbox)\{[^{}]*\}"  # It may have a formula of its own.
_FORMULA = re.compile(
    rf"""
      (?P<fence>```|~~~) .*? (?P=fence)                      # Code, an address and an escape hold none.
    | (?<!`) (?P<ticks>``?) (?!`) (?:{_IN_PARAGRAPH}.)+? (?P=ticks)
    | https?://[^\s)]+
    | \$\$ (?P<double>.+?) \$\$
    | \$ (?!\d[^$]*\$\d) (?P<single>(?:{_IN_PARAGRAPH}(?>{_TEXT}|\\.|[^$\\]))+) \$  # Not "$5 and $6".
    | (?P<square>\\\\?)\[ (?P<squared>(?:(?!(?<!\\)(?P=square)\[).)+?) (?P=square)\]
    | (?P<round>\\\\?)\( (?P<rounded>(?:(?!(?<!\\)(?P=round)\(){_IN_PARAGRAPH}.)+?) (?P=round)\)
    | (?P<environment>\\begin(?P<name>\{{[a-zA-Z]+\*?\}}) .{{0,{maths.MAX_FORMULA}}}? \\end(?P=name))
    | \\[\\$`]
    """,
    re.VERBOSE | re.DOTALL,
)


@dataclass
class Formula:
    typed: str
    latex: str
    display: bool


@dataclass
class SetAside:
    """What Markdown must not parse. `pictures` maps an address in the text to a data URL."""

    pictures: dict[str, str]
    formulas: list[Formula] = field(default_factory=list)

    def take_picture(self, match: re.Match[str]) -> str:
        address = f"pasted:{len(self.pictures)}"
        self.pictures[address] = match[0]
        return address

    def take_formula(self, match: re.Match[str]) -> str:
        displayed = match["double"] or match["squared"] or match["environment"]
        latex = displayed or match["single"] or match["rounded"]
        if not latex or len(latex) > maths.MAX_FORMULA:
            return match[0]
        if all(line.startswith(">") for line in match[0].splitlines()[1:]):  # It is in a quotation.
            latex = latex.replace("\n>", "\n")
        self.formulas.append(Formula(match[0], latex, bool(displayed)))
        return f",{_MARK}{len(self.formulas) - 1},"

    def draw(self, placeholder: re.Match[str]) -> str:
        formula = self.formulas[int(placeholder[1])]
        return maths.as_html(formula.latex, formula.display)

    def as_typed(self, placeholder: re.Match[str]) -> str:
        return escape(self.formulas[int(placeholder[1])].typed)


def _text(renderer: Any, tokens: Sequence[Token], k: int, options: Any, env: Any) -> str:
    return _PLACEHOLDER.sub(env["aside"].draw, escape(tokens[k].content))


def _anchor(address: str) -> str:
    return f'<a href="{escape(address)}" rel="noreferrer">'


def _link_open(renderer: Any, tokens: Sequence[Token], k: int, options: Any, env: Any) -> str:
    """Only a link to the web can be followed, since a page travels alone. Any other is spelt out."""
    address = str(tokens[k].attrs["href"])
    if _WEB.match(address):
        env["link_ends"].append("</a>")
        return _anchor(address)
    env["link_ends"].append(f" (<code>{escape(unquote(address))}</code>)")
    return ""


def _link_close(renderer: Any, tokens: Sequence[Token], k: int, options: Any, env: Any) -> str:
    return env["link_ends"].pop()


def _image(renderer: Any, tokens: Sequence[Token], k: int, options: Any, env: Any) -> str:
    address = str(tokens[k].attrs["src"])
    if data := env["aside"].pictures.get(unquote(address)):
        return f'<img src="{escape(data)}" alt="{escape(tokens[k].content or "A picture")}">'
    if _WEB.match(address):
        return f"{_anchor(address)}[A picture on the web: {escape(address)}]</a>"
    name = unquote(address).removeprefix("attachment:")
    return f"<em>[The picture {escape(name)} is not in the text, so it cannot be shown.]</em>"


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """The rules for links and pictures decide what an address may do."""
        return True


_markdown = _Markdown("gfm-like", {"html": False})
_markdown.linkify.set({"fuzzy_link": False, "fuzzy_email": False})  # type: ignore[union-attr]
for _rule in (_text, _link_open, _link_close, _image):
    _markdown.add_render_rule(_rule.__name__.removeprefix("_"), _rule)


def as_html(text: str, pictures: Mapping[str, str] | None = None, inline: bool = False) -> Markup:
    """`pictures` maps an address in the text, such as attachment:a.png, to a data URL."""
    aside = SetAside({unquote(address): data for address, data in (pictures or {}).items()})
    text = _PASTED.sub(aside.take_picture, text)
    if len(text) > _MAX_MARKDOWN:
        shown = (Markup('<img src="{}" alt="A picture">').format(data) for data in aside.pictures.values())
        return Markup("<pre>{}</pre>").format(text) + Markup("").join(shown)

    text = _INERT_LINK.sub(r"<\1>", _HTML_PICTURE.sub(r"![](<\1>)", text))
    text = _FORMULA.sub(aside.take_formula, text)
    render = _markdown.renderInline if inline else _markdown.render
    html = render(text, {"aside": aside, "link_ends": []})
    # Those that are left are in code or in an attribute.
    return Markup(_PLACEHOLDER.sub(aside.as_typed, html))
