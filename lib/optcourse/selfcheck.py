"""Self-checks: run an answer on the visible cases that a released notebook carries."""

import os
import sys
from collections.abc import Callable
from typing import Any

from IPython.display import display

from .checking import Report, State, Suite, judge_here, unpack
from .checking.evidence import output_metadata

_suites: dict[str, Suite] = {}


def load_checks(packed: str) -> None:
    """Load the visible cases. The collapsed cell at the top of each assignment calls this."""
    _suites.update({suite.name: suite for suite in unpack(packed)})


def check(name: str, function: Callable[..., Any] | None = None) -> None:
    """Show a report on an exercise: on `function`, or else on your function of that name.

    It raises only under nbgrader's Validate, which knows a failure by its exception.
    """
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        return  # The hidden test that follows covers these cases.
    function = function or sys._getframe(1).f_globals.get(name)
    report = _report(name, function)
    if report.state != State.PASSED and os.environ.get("NBGRADER_VALIDATING"):
        raise AssertionError(report.text())
    display(_Shown(report), metadata=output_metadata(report, function))


def ready(*names: str) -> bool:
    """Say whether these exercises pass their self-checks, and print which do not."""
    scope = sys._getframe(1).f_globals
    waiting = [name for name in names if _report(name, scope.get(name)).state != State.PASSED]
    if waiting:
        print(f"This will run once the self-checks pass for: {', '.join(waiting)}.")
    return not waiting


def _report(name: str, function: Any) -> Report:
    if name not in _suites:
        known = (
            f"The exercises here are {', '.join(_suites)}." if _suites else "Run the cells at the top first."
        )
        raise ValueError(f"No checks are loaded for {name!r}. {known}")
    return judge_here(_suites[name], function)


class _Shown:
    def __init__(self, report: Report) -> None:
        self.report = report

    def __repr__(self) -> str:
        return self.report.text()

    def _repr_html_(self) -> str:
        return self.report.html()
