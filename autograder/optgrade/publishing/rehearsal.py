"""Prove a whole assignment: release it into a copy, then grade its solution and a blank in the sandbox."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from optcourse.checking import State
from optgrade.course import notebooks
from optgrade.course.archive import in_folder
from optgrade.course.folder import Course
from optgrade.grading.grader import Grader, Plan, Remarks

from .release import leaks, rehearse


def problems(course: Course, hw: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="optcourse-") as folder:
        copy = rehearse(course, hw, Path(folder).resolve())
        yield from leaks(copy, hw)
        with closing(Grader(Plan.of(copy, hw))) as grader:
            solved, blank = (grader.grade(in_folder(copy.root / step / hw)) for step in ("source", "release"))

    for label, notebook in (("solved", solved), ("blank", blank)):
        if cause := Remarks.of(notebook).unreadable:
            yield f"The {label} notebook is unreadable. {cause}"
    for name, report in notebooks.reports(solved):
        if report.state != State.PASSED:
            yield f"In the sandbox, the model solution of {name} does not earn everything.\n{report.text()}"
    points = notebooks.exercise_points(blank)
    for name, report in notebooks.reports(blank):
        if report.points(points[name]):
            yield f"The blank notebook earns points on {name}. Is its solution between the markers?"
