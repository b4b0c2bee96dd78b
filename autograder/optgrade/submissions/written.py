"""Find the answers that are marked by hand. One counts as blank only if it can be nowhere else."""

import re
from collections.abc import Sequence

from optgrade.course.notebooks import Cell, grade_id, index_of, inert, is_marked_by_hand, role

from .definitions import definitions

ELSEWHERE = "Nothing is written in this cell, but the answer may be in"

_SENTENCE = 40  # Letters and digits, counted in bytes of UTF-8, since some scripts need fewer of them.


def gather(cells: list[Cell], template: list[Cell], documents: Sequence[str]) -> None:
    """Move the text from just around each written answer into it, or else say where to look."""
    stubs = {grade_id(cell): cell["source"] for cell in template}
    given = {line.strip() for cell in template for line in cell["source"].splitlines()}
    written = [cell for cell in cells if is_marked_by_hand(cell) and role(cell).get("solution")]
    for cell in written:
        stub, around = stubs[grade_id(cell)], _around(cell, cells)
        parts = [other for other in around if other["cell_type"] == cell["cell_type"] == "markdown"]
        texts = [c["source"] for c in parts or [cell] if c["source"].split() not in ([], stub.split())]
        if attachments := {name: image for c in parts for name, image in c.get("attachments", {}).items()}:
            cell["attachments"] = attachments
        cells[:] = [c for c in cells if c is cell or not any(c is part for part in parts)]
        cell["source"] = "\n\n".join(texts) or stub
        if texts:
            continue

        in_code = cell["cell_type"] == "code"
        near = any(in_code or _prose(other, given) for other in around if other is not cell)
        far = any(_could_answer(_prose(other, given)) for other in cells if not grade_id(other))
        if places := ["a cell that the student added"] * (near or far) + list(documents):
            pointer = " ".join(f"{ELSEWHERE} {', '.join(places)}.".split())
            cell["source"] = f"# {pointer}" if in_code else inert(pointer)


def _around(cell: Cell, cells: list[Cell]) -> list[Cell]:
    """The cell, with the unbroken run of the student's own cells on each side."""
    low = high = index_of(cell, cells)
    while low and cells[low - 1].get("id", "").startswith("own-"):
        low -= 1
    while high + 1 < len(cells) and cells[high + 1].get("id", "").startswith("own-"):
        high += 1
    return cells[low : high + 1]


def _prose(cell: Cell, given: set[str]) -> str:
    """Return a cell's own words: its text, or its comments and long strings, or what is not Python at all."""
    source = cell["source"]
    lines = [line for line in map(str.strip, source.splitlines()) if line not in given]
    if cell["cell_type"] != "code":
        return "\n".join(lines)
    if "def " in source:
        return ""
    if definitions(source) is None and not re.search(r"^\s*(\w+ *= *)?[%!]", source, re.MULTILINE):
        return "\n".join(lines)
    quoted = source.lstrip().startswith(("'", '"')) or '"""' in source
    words = re.compile(r"#|(?:[^\W\d_]+[.,;]? ){8}")
    return "\n".join(line for line in lines if quoted or words.search(line[:1000]))


def _could_answer(text: str) -> bool:
    picture = "![" in text or "< img" in text
    return picture or len("".join(filter(str.isalnum, text)).encode()) >= _SENTENCE
