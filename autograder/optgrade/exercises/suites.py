"""Turn exercise files into suites: draw the cases, and run the reference and the known mistakes on them."""

import hashlib
import importlib
import inspect
import json
import sys
import textwrap
import traceback
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

import optcourse
from optcourse._checking import cases
from optcourse._checking.calls import call_here
from optcourse._checking.cases import Case, Mistake, Suite
from optcourse._checking.judge import fault, judge
from optcourse._checking.report import Report
from optcourse.selfcheck import _FORMAT
from optgrade.course.folder import Course, CourseError, write_whole

from .definition import Check, Exercise


def load_exercises(course: Course, names: Sequence[str]) -> dict[str, Exercise]:
    """Import the files afresh, as a package, so that they can share helpers and edits take effect."""
    for stale in [name for name in sys.modules if name.split(".")[0] == "exercises"]:
        del sys.modules[stale]
    package = sys.modules["exercises"] = ModuleType("exercises")
    package.__path__ = [str(course.exercises)]
    importlib.invalidate_caches()
    loaded = {}
    # Bytecode is keyed on whole seconds and sizes, so it could hide a quick edit.
    keeping, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        for name in names:
            path = course.exercises / f"{name}.py"
            if not path.is_file():
                raise CourseError(f"The cell test_{name} needs an exercise in {path}.")
            try:
                loaded[name] = importlib.import_module(f"exercises.{name}").exercise
            except Exception as error:
                raise CourseError(f"{path} does not define `exercise`:\n{_last_frames(error)}") from error
    finally:
        sys.dont_write_bytecode = keeping
    return loaded


def _last_frames(error: Exception) -> str:
    return "".join(traceback.format_exception(error, limit=-2)[1:]).rstrip()


def build(exercises: dict[str, Exercise], seed: str | None) -> list[Suite]:
    """Build an assignment's suites. Without a seed they hold the visible cases alone."""
    forbidden = sorted(set().union(*(exercise.forbidden() for exercise in exercises.values())))
    return [_build_one(name, exercise, seed, forbidden) for name, exercise in exercises.items()]


def _build_one(name: str, exercise: Exercise, seed: str | None, forbidden: list[str]) -> Suite:
    try:
        checks = [_draw(name, check, seed) for check in exercise.checks]
        rules = [
            f and textwrap.dedent(inspect.getsource(f))
            for f in (exercise.accept, exercise.symptom, exercise.sketch)
        ]
    except Exception as error:
        raise CourseError(f"The cases of {name} could not be made:\n{_last_frames(error)}") from error
    parameters = list(inspect.signature(exercise.reference).parameters)
    limits = (exercise.rtol, exercise.atol, exercise.seconds, exercise.max_calls)
    suite = Suite(name, parameters, checks, [], forbidden, *limits, *rules)
    keyed = {
        f"{c}.{k}": (check, case) for c, check in enumerate(checks) for k, case in enumerate(check.cases)
    }

    for check, case in keyed.values():
        outcome = call_here(exercise.reference, suite, case, trusted=True)
        case.expected = outcome.value
        if why := fault(suite, check, case, outcome):
            call = case.as_code(name, parameters)
            raise CourseError(f"The reference of {name} fails “{check.name}”. {why} {outcome.detail}\n{call}")

    for known in exercise.mistakes:
        wrong = {}
        for key, (check, case) in keyed.items():
            outcome = call_here(known.function, suite, case, trusted=True)
            if fault(suite, check, case, outcome):
                outcome.traceback = outcome.printed = ""  # They would quote the mistake's code.
                wrong[key] = outcome
        suite.mistakes.append(
            Mistake(known.function.__name__, known.hint, known.lecture, known.section, wrong)
        )
    return suite


def _draw(name: str, check: Check, seed: str | None) -> cases.Check:
    calls = [(call, True) for call in check.visible]
    if seed is not None:
        rng = np.random.default_rng(int(digest([seed, name, check.name]), 16))
        calls += [(check.hidden(rng), False) for _ in range(check.count)]
    kind: cases.Kind = "raises" if check.raises else "unchanged" if check.unchanged else "value"
    return cases.Check(
        check.name, check.weight, kind, [Case.of(c.args, c.kwargs, c.notes, shown) for c, shown in calls]
    )


def digest(parts: Iterable[str | bytes]) -> str:
    total = hashlib.sha256()
    for part in parts:
        total.update(
            hashlib.sha256(part.encode(errors="replace") if isinstance(part, str) else part).digest()
        )
    return total.hexdigest()


@cache
def software() -> str:
    """Fingerprint the code that decides scores, so that an upgrade grades everything again."""
    files = [
        path for root in (optcourse.__file__, __file__) for path in sorted(Path(root).parent.rglob("*.py"))
    ]
    return digest(path.read_bytes() for path in files if "starter" not in path.parts[-4:])


def course_suites(course: Course, names: Sequence[str]) -> list[Suite]:
    """Return the suites that this course grades with, building them only after a change."""
    files = [path for path in sorted(course.exercises.rglob("*")) if path.is_file() and path.suffix != ".pyc"]
    key = digest([software(), np.__version__, course.seed(), *(path.read_bytes() for path in files)])[:16]
    path = course.root / ".suites" / f"{digest(names)[:16]}-{key}.json"
    if not path.exists():
        exercises = load_exercises(course, names)
        suites = build(exercises, course.seed())
        for suite in suites:
            _second_opinion(suite, exercises[suite.name])
        for stale in path.parent.glob(f"{path.name[:16]}-*"):
            stale.unlink(missing_ok=True)
        write_whole(path, json.dumps([suite.to_json() for suite in suites]).encode(), mode=0o600)
    return [Suite.from_json(data) for data in json.loads(path.read_bytes())]


def judge_trusted(suite: Suite, function: Callable[..., Any]) -> Report:
    """Judge one of the instructor's own functions, which may call the library."""
    return judge(suite, lambda case: call_here(function, suite, case, trusted=True))


def _second_opinion(suite: Suite, exercise: Exercise) -> None:
    """Nobody has seen this course's hidden cases, so the other right answers must agree on each of them."""
    for function in exercise.alternatives:
        report = judge_trusted(suite, function)
        if report.state != "passed":
            raise CourseError(
                f"The reference of {suite.name} and its alternative {function.__name__} disagree, "
                f"so a right answer could lose points.\n{report.text()}\n"
                "Mend the exercise, or delete secret_seed.txt to draw other hidden cases."
            )


def pack_visible(course: Course, names: Sequence[str]) -> str:
    """Pack the visible cases as the text that `optcourse.load_checks` reads."""
    suites = [suite.to_json() for suite in build(load_exercises(course, names), None)]
    packed = zlib.compress(json.dumps({"format": _FORMAT, "suites": suites}).encode(), 9)
    return b64encode(packed).decode()
