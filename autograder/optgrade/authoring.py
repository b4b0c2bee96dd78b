"""What exercise files and source notebooks import. docs/exercises.md shows how to use it."""

import sys
from functools import cache
from pathlib import Path

import optcourse
from optcourse.checking import Function, Suite, judge_here

from .course import notebooks
from .course.folder import Course
from .exercises.definition import Call, Check, Exercise
from .exercises.suites import course_suites, pack_visible

__all__ = ["Call", "Check", "Exercise", "Function", "hidden_score", "preview_checks"]

_START = Path.cwd()  # A kernel starts in its notebook's folder, which is named for the assignment.


def _assignment() -> tuple[Course, notebooks.Notebook]:
    course = Course.find(_START)
    return course, notebooks.read(course.source(_START.name))


def preview_checks() -> None:
    """Load the self-checks in a source notebook. A release replaces this call with the checks themselves."""
    _hidden.cache_clear()
    optcourse.load_checks(pack_visible(*_assignment(), _START.name))


@cache
def _hidden() -> dict[str, tuple[Suite, float]]:
    course, source = _assignment()
    points = notebooks.exercise_points(source)
    suites = course_suites(course, list(points), _START.name)
    return {suite.name: (suite, points[suite.name]) for suite in suites}


def hidden_score(name: str) -> float:
    """Score an exercise inside nbgrader's own kernel, which reads a cell's last value as its points."""
    from IPython.display import display

    suite, points = _hidden()[name]
    report = judge_here(suite, sys._getframe(1).f_globals.get(name))
    display(notebooks.report_output(report), raw=True)
    return report.points(points)
