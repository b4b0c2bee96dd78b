"""Run a rebuilt notebook in the sandbox, and judge each of its answers."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial

from optcourse.checking import Reading, Report, State, Suite, judge
from optgrade.course import notebooks
from optgrade.course.notebooks import Cell
from optgrade.sandbox.processes import Sandbox
from optgrade.sandbox.runner.messages import Wanted
from optgrade.sandbox.student import Observations, Student, Unrunnable

_MAX_READINGS = 25  # An honest session offers fewer.
_SECONDS_FOR_OTHER_READINGS = 30.0


@dataclass
class Scored:
    """`reread` are the exercises that did better in one reading than in another."""

    reports: dict[str, Report]
    reread: list[str]
    seen: Observations


@dataclass
class _Best:
    definition: int
    report: Report
    reread: bool = False


def score(
    sandbox: Sandbox,
    cells: list[Cell],
    suites: list[Suite],
    files: Mapping[str, bytes],
    as_run: Sequence[int] = (),
    once_passed: Collection[str] = (),
) -> Scored:
    """The first run goes on past errors, which here may have causes that the student's kernel did not.

    If points are lost, the notebook runs again as their kernel may have run it: stopping at each error, and
    then with the cells `as_run`, if that is another order and a saved self-check had passed.
    """
    with closing(_student(sandbox, cells, suites, files, strict=False)) as student:
        best = _judge_readings(student, suites)

    def run_again(order: list[Cell], for_these: Collection[str]) -> None:
        lost = [s for s in suites if s.name in for_these and best[s.name].report.state != State.PASSED]
        if not lost:
            return
        with closing(_student(sandbox, order, suites, files, strict=True)) as again, suppress(Unrunnable):
            for name, other in _judge_readings(again, lost).items():
                if _share(other.report) > _share(best[name].report):
                    best[name] = _Best(other.definition, other.report, reread=True)

    if student.seen.deviated:
        run_again(cells, best.keys())
    if list(as_run) != sorted(as_run):
        run_again([cells[k] for k in as_run], once_passed)
    reports = {suite.name: best[suite.name].report for suite in suites}
    return Scored(reports, [name for name in reports if best[name].reread], student.seen)


def _student(
    sandbox: Sandbox, cells: list[Cell], suites: list[Suite], files: Mapping[str, bytes], strict: bool
) -> Student:
    places = {notebooks.grade_id(cell): k for k, cell in enumerate(cells) if notebooks.is_test(cell)}
    wanted = [Wanted(s.name, places.get(f"test_{s.name}", -1), s.checks[0].cases[0].arity) for s in suites]
    # Our own cells still take a number each, so that Out[3] is what it is after Run All.
    sources = ["#" if _is_ours(cell) else code_to_run(cell) for cell in cells]
    return Student(sandbox, sources, wanted, files, strict=strict)


def _is_ours(cell: Cell) -> bool:
    return notebooks.is_test(cell) or notebooks.grade_id(cell) == notebooks.CHECKS_CELL


def code_to_run(cell: Cell) -> str:
    return cell["source"] if cell["cell_type"] == "code" and not _is_ours(cell) else ""


def _judge_readings(student: Student, suites: list[Suite]) -> dict[str, _Best]:
    """For each exercise, keep the best reading of the last definition."""
    by_name = {suite.name: suite for suite in suites}
    best: dict[str, _Best] = {}
    tried, seconds = Counter[str](), dict.fromkeys(by_name, 0.0)
    for reading in student.readings():
        name, held = reading.exercise, best.get(reading.exercise)
        if name not in by_name or tried[name] >= _MAX_READINGS:
            continue
        enough = held and (held.report.state == State.PASSED or seconds[name] > _SECONDS_FOR_OTHER_READINGS)
        if held and enough and reading.definition <= held.definition:
            continue
        before = student.seconds_in_calls
        report = judge(by_name[name], partial(student.call, by_name[name], reading))
        tried[name] += 1
        seconds[name] += student.seconds_in_calls - before
        best[name] = _better(held, reading, report)
    if best.keys() != by_name.keys():
        raise Unrunnable
    return best


def _better(held: _Best | None, reading: Reading, report: Report) -> _Best:
    if held is None:
        return _Best(reading.definition, report)
    if reading.definition > held.definition:  # A stub inside a magic shows itself only when it is called.
        return held if report.state == State.BLANK else _Best(reading.definition, report)
    gain = _share(report) - _share(held.report)
    if gain > 0 or (gain == 0 and reading.at_self_check):
        return _Best(held.definition, report, held.reread or gain > 0)
    return _Best(held.definition, held.report, held.reread or gain < 0)


def _share(report: Report) -> float:
    return report.points(100)
