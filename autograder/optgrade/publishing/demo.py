"""A synthetic class, made from an assignment's own model solutions."""

import copy
import re
from collections.abc import Iterator
from dataclasses import replace

from optcourse.checking import Suite, judge_here
from optgrade.course import notebooks
from optgrade.course.folder import Course, write_whole
from optgrade.course.notebooks import Notebook, grade_id
from optgrade.exercises.loading import load_exercises
from optgrade.exercises.suites import build

from .mutants import mutants
from .verify import define, setup_code

ASSIGNMENT = "hw2"

_WRITTEN = "A synthetic answer to mark: each step lowers $f$ by at least $\\sigma t \\|\\nabla f\\|^2$."


def filled(released: Notebook, answers: dict[str, str], scratch: str = "") -> Notebook:
    notebook = copy.deepcopy(released)
    for cell in notebook["cells"]:
        cell["source"] = answers.get(grade_id(cell), cell["source"])
    if scratch:
        cell = {"cell_type": "code", "id": "scratch", "metadata": {}, "outputs": [], "execution_count": None}
        notebook["cells"].insert(3, cell | {"source": scratch})
    return notebook


def solutions(source: Notebook) -> dict[str, str]:
    return {
        name: re.sub(r".*### (BEGIN|END) SOLUTION\n?", "", text)
        for name, text in notebooks.answers(source).items()
    }


def _slips(suite: Suite, setup: str, solution: str) -> Iterator[str]:
    """Yield one-symbol changes to a solution that the judge recognises as a known mistake."""
    quick = replace(suite, seconds=0.2, max_calls=2000)
    return (text for _, text in mutants(solution) if judge_here(quick, define(suite.name, setup, text)).hints)


def enrol(course: Course) -> None:
    source, released = (
        notebooks.read(path) for path in (course.source(ASSIGNMENT), course.released(ASSIGNMENT))
    )
    suites = build(load_exercises(course, list(notebooks.exercise_points(source))), None)
    model = solutions(source)
    code = {suite.name: model[suite.name] for suite in suites}
    right = dict.fromkeys(model, _WRITTEN) | code
    slips = {s.name: next(_slips(s, setup_code(source), code[s.name]), code[s.name]) for s in suites}
    first, last = suites[0].name, suites[-1].name
    borrowed = next(s.name for s in suites if any(name.endswith(f".{s.name}") for name in s.forbidden))

    copied, stripped = filled(released, code), filled(released, code)
    copied["cells"] += [cell for cell in copied["cells"] if last in grade_id(cell)]
    stripped["metadata"] = {}
    for k, cell in enumerate(stripped["cells"]):
        cell |= {"metadata": {}, "id": f"cell-{k}"}
    class_ = {
        "ada-right": filled(released, right),
        "ben-partly-right": filled(released, right | slips),
        "cho-blank": released,
        "dev-copied-cells": copied,
        "eva-renamed-stripped": stripped,
        "fay-crash-in-scratch": filled(released, code | {first: slips[first]}, "import os\n\nos._exit(1)"),
        "gus-calls-the-library": filled(
            released, code | {borrowed: f"def {borrowed}(*a, **k):\n    return oc.{borrowed}(*a, **k)"}
        ),
        "hal-truncated-file": filled(released, right),
    }
    for student, notebook in class_.items():
        name = f"{ASSIGNMENT} (1).ipynb" if notebook is stripped else f"{ASSIGNMENT}.ipynb"
        content = notebooks.dumps(notebook)
        write_whole(
            course.folder("submitted", student, ASSIGNMENT) / name,
            content[:5000] if "truncated" in student else content,
        )
