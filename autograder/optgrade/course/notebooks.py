"""What the cells of an assignment's notebook are for."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from optcourse.checking import Report

from .folder import Course, CourseError


class Cell(TypedDict):
    cell_type: str
    id: NotRequired[str]
    metadata: dict[str, Any]
    source: str
    attachments: NotRequired[dict[str, dict[str, str]]]
    outputs: NotRequired[list[dict[str, Any]]]
    execution_count: NotRequired[int | None]


class Notebook(TypedDict):
    cells: list[Cell]
    metadata: dict[str, Any]
    nbformat: NotRequired[int]
    nbformat_minor: NotRequired[int]


CHECKS_CELL = "checks"
FINAL_CELL = "final_check"
REPORT_TYPE = "application/vnd.optcourse.report.v1+json"


def read(path: Path) -> Notebook:
    """Read one of the course's own notebooks, with each cell's source as one string."""
    try:
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from None
    return notebook


def new_cell(kind: str, identifier: str, source: str = "") -> Cell:
    cell: Cell = {"cell_type": kind, "id": identifier, "metadata": {}, "source": source}
    if kind == "code":
        cell["outputs"], cell["execution_count"] = [], None
    return cell


def dumps(notebook: Notebook) -> bytes:
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode(errors="replace")


def inert(markdown: str) -> str:
    """Keep a student's HTML as text: Formgrader would run it. `a< b` is still good mathematics."""
    return re.sub(r"<(?=[A-Za-z/!?])", "< ", markdown)


def index_of(cell: Cell, cells: list[Cell]) -> int:
    """Find this very cell, although others may equal it."""
    return next(k for k, other in enumerate(cells) if other is cell)


def role(cell: Cell) -> dict[str, Any]:
    return cell["metadata"].get("nbgrader", {})


def grade_id(cell: Cell) -> str:
    return role(cell).get("grade_id", "")


def is_test(cell: Cell) -> bool:
    return bool(role(cell).get("grade") and not role(cell).get("solution") and cell["cell_type"] == "code")


def is_marked_by_hand(cell: Cell) -> bool:
    return bool(role(cell).get("task") or (role(cell).get("grade") and not is_test(cell)))


def exercise_points(notebook: Notebook) -> dict[str, float]:
    """Map each exercise, in order, to the points of its cell test_<name>."""
    tests = [cell for cell in notebook["cells"] if is_test(cell)]
    for cell in tests:
        if not grade_id(cell).startswith("test_"):
            raise CourseError(f"The autograded cell {grade_id(cell)!r} must be called test_<exercise>.")
    return {grade_id(cell).removeprefix("test_"): float(role(cell)["points"]) for cell in tests}


def cell_points(notebook: Notebook) -> dict[str, float]:
    """Map the id of each cell that has points to them."""
    graded = [cell for cell in notebook["cells"] if is_test(cell) or is_marked_by_hand(cell)]
    return {grade_id(cell): float(role(cell)["points"]) for cell in graded}


def answers(notebook: Notebook) -> dict[str, str]:
    """Map each answer cell's id to its source."""
    return {grade_id(cell): cell["source"] for cell in notebook["cells"] if role(cell).get("solution")}


def setup_cells(notebook: Notebook) -> list[Cell]:
    """The locked code above the first answer, which runs first wherever a student has moved it."""
    cells = notebook["cells"]
    first_answer = next((k for k, cell in enumerate(cells) if role(cell).get("solution")), 0)
    return [cell for cell in cells[:first_answer] if grade_id(cell) and cell["cell_type"] == "code"]


def report_output(report: Report) -> dict[str, Any]:
    """The output of a graded test cell: text for a marker to read, and data for the feedback page."""
    return {"text/plain": report.text(), REPORT_TYPE: report.to_json()}


def reports(notebook: Notebook) -> Iterator[tuple[str, Report]]:
    for cell in filter(is_test, notebook["cells"]):
        for output in cell["outputs"]:
            if data := output.get("data", {}).get(REPORT_TYPE):
                yield grade_id(cell).removeprefix("test_"), Report.from_json(data)


def has_checks(notebook: Notebook) -> bool:
    return any(grade_id(cell) == CHECKS_CELL for cell in notebook["cells"])


def is_ours(course: Course, hw: str) -> bool:
    """Tell an assignment with our checks from an ordinary one in the same course, which nbgrader grades."""
    return hw in course.assignments() and has_checks(read(course.source(hw)))
