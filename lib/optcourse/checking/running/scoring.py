"""Run a notebook's cells, and judge each of its answers."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial

from ..answers import Reading
from ..cases import Suite
from ..judging import judge
from ..report import Report, State
from .messages import Wanted
from .processes import Processes
from .student import Observations, Student, Unrunnable

_MAX_READINGS = 25  # An honest session offers fewer.
_SECONDS_FOR_OTHER_READINGS = 30.0


@dataclass(frozen=True)
class CellToRun:
    """`source` is empty for a cell of text. `checks` names the exercise whose self-check stands here."""

    source: str
    checks: str = ""

    # The course's own cells do nothing here, but take a number each, so that Out[3] is as after Run All.
    OURS = "#"


@dataclass
class Scored:
    """`defined_in` has the cell of each definition that counts, where there is one.

    `reread` are the exercises that did better in one reading than in another.
    """

    reports: dict[str, Report]
    defined_in: dict[str, int]
    reread: list[str]
    seen: Observations


@dataclass
class _Best:
    reading: Reading
    report: Report
    reread: bool = False


def score(
    processes: Processes,
    cells: Sequence[CellToRun],
    suites: list[Suite],
    files: Mapping[str, bytes],
    as_run: Sequence[int] = (),
    once_passed: Collection[str] = (),
) -> Scored:
    """The first run goes on past errors, which here may have causes that the student's kernel did not.

    If points are lost, the notebook runs again as their kernel may have run it: stopping at each error, and
    then with the cells `as_run`, if that is another order and a saved self-check had passed.
    """
    with closing(_student(processes, cells, suites, files, strict=False)) as student:
        best = _judge_readings(student, suites)

    def run_again(order: Sequence[int], for_these: Collection[str]) -> None:
        lost = [s for s in suites if s.name in for_these and best[s.name].report.state != State.PASSED]
        if not lost:
            return
        again = _student(processes, [cells[k] for k in order], suites, files, strict=True)
        with closing(again), suppress(Unrunnable):
            for name, other in _judge_readings(again, lost).items():
                if _share(other.report) > _share(best[name].report):
                    cell = dict(enumerate(order)).get(other.reading.cell, -1)
                    best[name] = _Best(replace(other.reading, cell=cell), other.report, reread=True)

    if student.seen.deviated:
        run_again(range(len(cells)), best.keys())
    if list(as_run) != sorted(as_run):
        run_again(as_run, once_passed)
    reports = {suite.name: best[suite.name].report for suite in suites}
    defined_in = {name: b.reading.cell for name, b in best.items() if 0 <= b.reading.cell < len(cells)}
    return Scored(reports, defined_in, [name for name in reports if best[name].reread], student.seen)


def _student(
    processes: Processes,
    cells: Sequence[CellToRun],
    suites: list[Suite],
    files: Mapping[str, bytes],
    strict: bool,
) -> Student:
    places = {cell.checks: k for k, cell in enumerate(cells)}
    wanted = [Wanted(s.name, places.get(s.name, -1), s.checks[0].cases[0].arity) for s in suites]
    return Student(processes, [cell.source for cell in cells], wanted, files, strict=strict)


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
        if held and enough and reading.definition <= held.reading.definition:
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
        return _Best(reading, report)
    if (
        reading.definition > held.reading.definition
    ):  # A stub inside a magic shows itself only when it is called.
        return held if report.state == State.BLANK else _Best(reading, report)
    gain = _share(report) - _share(held.report)
    if gain > 0 or (gain == 0 and reading.at_self_check):
        return _Best(reading, report, held.reread or gain > 0)
    return _Best(held.reading, held.report, held.reread or gain < 0)


def _share(report: Report) -> float:
    return report.points(100)
