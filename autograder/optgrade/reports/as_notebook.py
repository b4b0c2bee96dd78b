"""A feedback page as a notebook, for a platform that names it after the student's own .ipynb file."""

import re
from html import unescape

from optgrade.course import notebooks

from .excerpts import body_of

_FORMULA = re.compile(r'<math alttext="([^"]*)"([^>]*)>.*?</math>', re.DOTALL)
# Without one, JupyterLab would first ask which kernel to start.
_KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
_PREFORMATTED = re.compile(r"<pre\b.*?</pre>", re.DOTALL)


def as_notebook(page: str) -> bytes:
    """Jupyter shows a text cell's HTML, but draws its formulas itself. An empty line would end that HTML."""
    body = _PREFORMATTED.sub(lambda match: match[0].replace("\n", "&#10;"), body_of(page))
    body = _FORMULA.sub(_as_latex, body.replace("$", "&#36;"))
    text = re.sub(r"\n\s*\n", "\n", f"<div>\n{body}\n</div>")
    cell = notebooks.new_cell("markdown", "feedback", text)
    return notebooks.dumps({"cells": [cell], "metadata": _KERNEL, "nbformat": 4, "nbformat_minor": 5})


def _as_latex(formula: re.Match[str]) -> str:
    latex = notebooks.inert(" ".join(unescape(formula[1]).split()))
    fence = "$$" if "block" in formula[2] else "$"
    return f"{fence}{latex}{fence}"
