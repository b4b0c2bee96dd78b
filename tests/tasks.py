"""Suites for the tests of diagnosis: the starter's, and small ones that have no known mistakes."""

import inspect
from functools import cache

from classroom import REPOSITORY
from optcourse.checking import Case, Check, Kind, Suite, call_here
from optgrade.course.folder import Course
from optgrade.exercises.loading import load_exercises
from optgrade.exercises.suites import build

STARTER = Course(REPOSITORY / "assignments")
SETUP = "import numpy as np\n\nimport optcourse as oc"


@cache
def starter_suite(name):
    """The public suite, as a released notebook carries it."""
    return build(load_exercises(STARTER, [name]), None)[0]


def suite_of(reference, calls, refused=(), unchanged=()):
    kinds = {Kind.VALUE: calls, Kind.RAISES: refused, Kind.UNCHANGED: unchanged}
    checks = [
        Check(kind.value, 1, kind, [Case.of(args, {}, {}, visible=True) for args in cases])
        for kind, cases in kinds.items()
        if cases
    ]
    parameters = list(inspect.signature(reference).parameters)
    suite = Suite(reference.__name__, parameters, checks, [], [], 1e-7, 1e-10, 2.0, 20_000)
    for _, case in suite.keyed_cases().values():
        case.expected = call_here(reference, suite, case, trusted=True).value
    return suite


def from_a_file(name, code, folder):
    """Define a function whose source can be read, with its lines numbered as in `code`."""
    path = folder / f"answer_{len(list(folder.iterdir()))}.py"
    path.write_text(f"{code}\n{SETUP}\n", encoding="utf-8")
    scope = {"__name__": "__main__"}
    exec(SETUP, scope)
    exec(compile(path.read_text(encoding="utf-8"), path, "exec"), scope)
    return scope[name]
