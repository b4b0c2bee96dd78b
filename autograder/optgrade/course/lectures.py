"""The sections of a course's lectures, which hints refer to."""

import re

from . import notebooks
from .folder import Course

_HEADING = re.compile(r"^#+ (.*?)[ \t]*$", re.MULTILINE)
_FOLD = re.compile(r"</?details>|<summary>(.*?)</summary>")  # An answer that a lecture keeps folded.


def sections(course: Course, lecture: str) -> dict[str, str]:
    """Map each heading of a lecture, such as "04", to the text under it, without the code cells."""
    found: dict[str, str] = {}
    for path in sorted(course.lectures.glob(f"{lecture}*.ipynb"), reverse=True):
        cells = notebooks.read(path)["cells"]
        text = "\n\n".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")
        _, *pieces = _HEADING.split(_FOLD.sub(r"\1", text))
        found |= dict(zip(pieces[::2], pieces[1::2]))
    return found
