"""Start a new assignment, from existing exercises or from one small example."""

import copy
import re
from collections.abc import Sequence
from pathlib import Path

from optgrade.course import notebooks
from optgrade.course.folder import Course, CourseError, write_whole
from optgrade.course.notebooks import Cell, grade_id

_TEMPLATES = Path(__file__).parent / "templates"
_EXAMPLE = "soft_threshold"


def new(course: Course, hw: str, exercises: Sequence[str]) -> list[Path]:
    """Return the files that were made."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,40}", hw):
        raise CourseError(f"{hw!r} cannot name an assignment. Use letters, digits, - and _, such as hw6.")
    path = course.root / "source" / hw / f"{hw}.ipynb"
    if path.parent.exists():
        raise CourseError(f"{path.parent} exists already. Choose another name.")

    name = _EXAMPLE
    if (course.exercises / f"{_EXAMPLE}.py").exists():
        name = f"{_EXAMPLE}_{hw.replace('-', '_')}"
    notebook = notebooks.read(_TEMPLATES / "assignment.ipynb")
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace("# TITLE", f"# {hw}").replace(_EXAMPLE, name)
        if grade_id(cell):
            cell["id"] = notebooks.role(cell)["grade_id"] = grade_id(cell).replace(_EXAMPLE, name)
    made = {}
    if exercises:
        *notebook["cells"], final_check = [cell for cell in notebook["cells"] if name not in cell["id"]]
        for exercise in dict.fromkeys(exercises):
            home, cells = _find(course, exercise)
            _add_setup(notebook["cells"], notebooks.read(course.source(home))["cells"])
            notebook["cells"] += cells
        notebook["cells"].append(final_check)
    else:
        example = (_TEMPLATES / "exercise.py").read_text(encoding="utf-8")
        made[course.exercises / f"{name}.py"] = example.replace(_EXAMPLE, name).encode()
    made[path] = notebooks.dumps(notebook)
    for file, content in made.items():
        write_whole(file, content)
    return list(made)


def _find(course: Course, exercise: str) -> tuple[str, list[Cell]]:
    """Return the assignment that has an exercise, and its statement, answer cell and test cell."""
    known = []
    for hw in course.assignments():
        notebook = notebooks.read(course.source(hw))
        names = list(notebooks.exercise_points(notebook)) if notebooks.has_checks(notebook) else []
        if exercise in names:
            ids = [grade_id(cell) for cell in notebook["cells"]]
            start = ids.index(f"about_{exercise}") if f"about_{exercise}" in ids else ids.index(exercise) - 1
            cells = copy.deepcopy(notebook["cells"][start : ids.index(f"test_{exercise}") + 1])
            for k, cell in enumerate(cells):
                cell["id"] = grade_id(cell) or f"{exercise}-{k}"
            cells[0]["source"] = re.sub(r"\A(#+ )\d+\.? ", r"\1", cells[0]["source"])
            return hw, cells
        known += names
    raise CourseError(
        f"No assignment has an exercise {exercise!r}. Choose from {', '.join(sorted(set(known)))}."
    )


def _add_setup(cells: list[Cell], theirs: list[Cell]) -> None:
    """Bring along what the exercise's own assignment sets up, if it is more than the new one has."""
    setup = next(cell for cell in cells if grade_id(cell) == "setup")
    for cell in theirs:
        if grade_id(cell) != "setup" or cell["source"] in setup["source"]:
            continue
        imported = {line for line in setup["source"].splitlines() if _is_whole_import(line)}
        extra = "\n".join(line for line in cell["source"].splitlines() if line not in imported).strip()
        if extra not in setup["source"]:
            setup["source"] += f"\n{extra}"


def _is_whole_import(line: str) -> bool:
    return line.startswith(("import ", "from ")) and "(" not in line
