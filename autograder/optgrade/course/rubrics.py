"""The model answer and the rubric that an instructor types into a cell that is marked by hand."""

import re
from dataclasses import dataclass

from . import notebooks
from .folder import CourseError
from .notebooks import Cell, Notebook

_DELIMITER = re.compile(r"^.*(BEGIN|END) (SOLUTION|MARK SCHEME).*\n?", re.MULTILINE)
_SCHEME = re.compile(r"BEGIN MARK SCHEME.*?\n(.*?)^[^\n]*END MARK SCHEME", re.DOTALL | re.MULTILINE)
_HEADING = re.compile(r"^[ \t#*_]*Rubric[*_]*(?:[.:][*_]*|[ \t]*$)", re.MULTILINE | re.IGNORECASE)
_END = re.compile(r"^.*END (SOLUTION|MARK SCHEME)", re.MULTILINE)
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s*\[\s*(?P<points>[-+−.\d][^\]]*)\](?!\()(?P<words>.*)")
_POINTS = re.compile(r"\+?(\d+\.?\d*|\.\d+)\s*(?:points?|pts?|marks?)?\s*", re.IGNORECASE)


@dataclass
class TypedItem:
    points: float
    words: str


@dataclass
class Rubric:
    """`model` is the cell without its rubric, and `notes` are the rubric's words that are not items."""

    model: Cell
    notes: str
    items: list[TypedItem]


def rubrics(source: Notebook) -> dict[str, Rubric]:
    by_hand = filter(notebooks.is_marked_by_hand, source["cells"])
    return {notebooks.grade_id(cell): _rubric(cell) for cell in by_hand}


def given_away(released: Notebook) -> list[str]:
    """Name the cells whose rubric was typed outside the part that a release removes."""
    by_hand = filter(notebooks.is_marked_by_hand, released["cells"])
    return [notebooks.grade_id(cell) for cell in by_hand if _rubric(cell).items]


def _rubric(cell: Cell) -> Rubric:
    model, typed = _split(cell["source"])
    if notebooks.role(cell).get("task"):  # The rest of a task is its question.
        model = _split("\n".join(_SCHEME.findall(cell["source"])))[0]
    if cell["cell_type"] == "code":
        typed = re.sub(r"^[ \t]*# ?", "", typed, flags=re.MULTILINE)

    notes: list[str] = []
    items: list[TypedItem] = []
    in_item = False
    for line in typed.splitlines():
        if match := _ITEM.fullmatch(line):
            items.append(_item(match, cell))
            in_item = True
        elif in_item and line.strip() and not re.match(r"[-*+] |\d+[.)] ", line):
            items[-1].words += f" {line.strip()}"
        else:
            notes.append(line)
            in_item = False
    if len({item.words for item in items}) < len(items):
        raise CourseError(f"The rubric of {notebooks.grade_id(cell)} has two items with the same words.")
    without_rubric = cell.copy()
    without_rubric["source"] = _DELIMITER.sub("", model).strip("\n")
    return Rubric(without_rubric, "\n".join(notes).strip(), items)


def _split(text: str) -> tuple[str, str]:
    """A rubric runs from its heading to the end of the solution, or of the cell."""
    heading = _HEADING.search(text)
    if heading is None:
        return text, ""
    end = _END.search(text, heading.end())
    stop = end.start() if end else len(text)
    return text[: heading.start()] + text[stop:], text[heading.end() : stop]


def _item(match: re.Match[str], cell: Cell) -> TypedItem:
    number, words = _POINTS.fullmatch(match["points"]), " ".join(match["words"].split())
    most = float(notebooks.role(cell)["points"])
    if number is None or float(number[1]) > most or not words:
        raise CourseError(
            f"The rubric of {notebooks.grade_id(cell)} has the line “{match[0].strip()}”. "
            f"Write an item as “- [1.5] Its words”, with points from 0 to {most:g}."
        )
    return TypedItem(float(number[1]), words)
