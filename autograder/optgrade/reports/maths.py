"""LaTeX as MathML, which browsers draw themselves, so that a page needs no script and no font."""

import re
from functools import lru_cache
from html import escape

from bleach import Cleaner
from bleach.css_sanitizer import CSSSanitizer
from math_core import LatexError, LatexToMathML

MAX_FORMULA = 5000

_ARGUMENT = r"\s*\{((?:[^{}]|\{[^{}]*\})*)\}"
_ENVIRONMENT = r"\\(begin|end)\{(?:%s)\*?\}"
# What Jupyter's MathJax takes, in the converter's words. Like Jupyter, a page numbers no equation itself.
_SYNONYMS = {
    r"\\begin\{align(?:ed)?at\*?\}\{\d+\}": r"\\begin{aligned}",
    r"\\begin\{eqnarray\*?\}": r"\\begin{array}{rcl}",
    r"\\end\{eqnarray\*?\}": r"\\end{array}",
    _ENVIRONMENT % "align|flalign|alignat|alignedat|split": r"\\\1{aligned}",
    _ENVIRONMENT % "equation|displaymath|gather|multline": r"\\\1{gathered}",
    _ENVIRONMENT % "smallmatrix": r"\\\1{matrix}",
    r"\\substack" + _ARGUMENT: r"\\begin{matrix}\1\\end{matrix}",
    r"\\tag\*?" + _ARGUMENT: r"\\qquad\\text{(\1)}",
    r"\\eqref" + _ARGUMENT: r"\\text{(\1)}",
    r"\\label" + _ARGUMENT: "",
    r"\\[mh]box\b": r"\\text",
    r"\\pmb\b": r"\\boldsymbol",
    r"\\\\\[[-\d. ]+[a-z]{2}\]": r"\\\\",
    r"(?<!\\)\$([^$]+)\$": r"}\1\\text{",  # A formula inside \text.
    r"(?<!\\)%": r"\\%",  # As a comment, it would hide the rest of the line.
}

_TAGS = (
    "math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover mtable mtr "
    "mtd mstyle mpadded mphantom menclose merror mmultiscripts mprescripts b i em code"
)
_ATTRIBUTES = (
    "display mathvariant stretchy symmetric form accent accentunder largeop movablelimits displaystyle "
    "scriptlevel linethickness lspace rspace minsize maxsize width height depth notation style"
)
_STYLES = (
    "color text-align justify-items padding-left padding-right border-top border-right border-bottom "
    "border-left"
)

# A command that the writer defines is never expanded: one that doubles its argument would use up the memory.
_converter = LatexToMathML(max_expansions=0, ignore_unknown_commands=True, allow_unreliable_rendering=True)
_cleaner = Cleaner(
    _TAGS.split(), _ATTRIBUTES.split(), strip=True, css_sanitizer=CSSSanitizer(_STYLES.split())
)


@lru_cache(maxsize=4096)  # Every page of a class repeats the questions.
def as_html(latex: str, display: bool) -> str:
    """Return the formula as MathML or, if it cannot be read, as it was typed."""
    plain = latex
    for pattern, synonym in _SYNONYMS.items():
        plain = re.sub(pattern, synonym, plain)
    if r"\\" in plain:  # Outside an environment, the converter drops a line break.
        plain = rf"\begin{{gathered}}{plain}\end{{gathered}}"
    try:
        drawn = _cleaner.clean(_converter.convert_with_local_state(plain, displaystyle=display))
    except (LatexError, UnicodeError):
        return f"<code>{escape(latex)}</code>"
    return drawn.replace("<math", f'<math alttext="{escape(latex)}"', 1)
