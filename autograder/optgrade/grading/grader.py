"""Grade one submission: the job that a batch, nbgrader, a cluster and Gradescope all run."""

import ast
import re
import threading
import traceback
from collections.abc import Sequence
from functools import partial
from typing import Any

from optcourse.checking import Report, State, Suite, judge
from optgrade.course import notebooks
from optgrade.course.archive import Entry, Unreadable, fingerprint, safe_name
from optgrade.course.folder import CourseError
from optgrade.course.notebooks import Cell, Notebook
from optgrade.records.remarks import Remarks
from optgrade.sandbox.processes import Sandbox
from optgrade.sandbox.student import Student, Unrunnable
from optgrade.submissions import finding
from optgrade.submissions.rebuild import rebuild

from .plan import Plan

_MAX_MODULE = 2**20


class Grader:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._sandbox: Sandbox | None = None

    def grade(self, entries: Sequence[Entry], newest_first: Sequence[str] = (), work: str = "") -> Notebook:
        """Return the autograded notebook. A submission that cannot be graded gets one that says why."""
        plan, work = self.plan, work or fingerprint(entries)
        remarks = Remarks(plan.hw, key=plan.key_for(work), work=work)
        try:
            found = finding.find(entries, plan.hw, [suite.name for suite in plan.suites], newest_first)
            found.documents = [name for name in found.documents if name not in plan.files]
            notebook = rebuild(plan.released, found)
            self._run(notebook["cells"], found)
            remarks.file, remarks.repairs, remarks.doubts = found.file, found.repairs, found.doubts
            stubs, written = (
                notebooks.answers(plan.released),
                filter(notebooks.is_marked_by_hand, notebook["cells"]),
            )
            remarks.unanswered = [
                name for c in written if c["source"] == stubs.get(name := notebooks.grade_id(c))
            ]
        except Unreadable as cause:
            remarks.unreadable = str(cause)
        except Unrunnable:
            remarks.unreadable = "Its cells kept hanging or crashing, even with those statements left out."
        except CourseError:
            raise
        except Exception:  # A fault of ours must not become a score, nor stop the batch. A rerun tries again.
            remarks.unreadable, remarks.key = (
                f"The grader failed on it:\n{traceback.format_exc(limit=-2)}",
                "",
            )
            self.close()
        if remarks.unreadable:
            note = f"**This submission is unreadable.** {notebooks.inert(remarks.unreadable)}"
            cell = {"cell_type": "markdown", "id": "unreadable", "metadata": {}, "source": note}
            notebook = {**plan.released, "cells": [cell, *plan.released["cells"]]}
        return {**notebook, "metadata": notebook["metadata"] | {"optcourse": vars(remarks)}}

    def _run(self, cells: list[Cell], found: finding.Found) -> None:
        plan = self.plan
        if self._sandbox is None:
            forbidden = plan.suites[0].forbidden if plan.suites else []
            self._sandbox = Sandbox(forbidden, _imports(plan.released), plan.private)
        tests = {notebooks.grade_id(cell): k for k, cell in enumerate(cells) if notebooks.is_test(cell)}
        exercises = {s.name: (tests[f"test_{s.name}"], _arity(s)) for s in plan.suites}
        modules = [entry for entry in found.modules if entry.size < _MAX_MODULE][-20:]
        files = {safe_name(entry.name.split("/")[-1]): entry.read() for entry in modules} | plan.files
        student = Student(self._sandbox, [_code(cell) for cell in cells], exercises, files)
        try:
            reports = [_best_report(student, suite, found) for suite in plan.suites]
        finally:
            student.close()

        for index, (text, pictures) in student.outputs.items():
            if _code(cells[index]):
                cells[index]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": text}] * bool(
                    text
                )
                cells[index]["outputs"] += [_output("display_data", {"image/png": png}) for png in pictures]
        for report in reports:
            cell = cells[tests[f"test_{report.name}"]]
            points = report.points(notebooks.role(cell)["points"])
            score = _output("execute_result", {"text/plain": repr(points)}) | {"execution_count": None}
            cell["outputs"] = [_output("display_data", notebooks.report_output(report)), score]
        for cell in cells:
            if notebooks.grade_id(cell) == notebooks.CHECKS_CELL:  # Formgrader would show every line of it.
                cell["source"] = "# The self-checks' data is left out of this copy."
        for place, why in student.skipped.items():
            found.repairs.append(f"Skipped a statement in cell {int(place.split('.')[0]) + 1}: {why}.")
        found.doubts += _missing_modules(reports, [text for text, _ in student.outputs.values()])
        if student.hurried:
            found.doubts.append("The cells took so long that only definitions and assignments were run.")

    def close(self) -> None:
        if self._sandbox:
            self._sandbox.close()
            self._sandbox = None


def _best_report(student: Student, suite: Suite, found: finding.Found) -> Report:
    """A saved notebook does not show the order in which its cells ran, so try each reading of it."""
    best = first = judge(suite, partial(student.call, suite, 0))
    for reading in range(1, student.readings.get(suite.name, 1)):
        if best.state != State.PASSED:
            other = judge(suite, partial(student.call, suite, reading))
            best = max(best, other, key=lambda report: report.points(100))
    if best is not first:
        found.repairs.append(f"Scored {suite.name} with an earlier or later value of a name that is reused.")
    return best


def _missing_modules(reports: list[Report], printed: list[str]) -> list[str]:
    """Doubt a score that was lowered, perhaps, by a package or file that only the student has."""
    symptom, texts = (
        r"NameError|No module named",
        {r.name: r.text() for r in reports if r.state != State.PASSED},
    )
    hurt = [name for name, text in texts.items() if re.search(symptom, text) or "No function called" in text]
    missing = re.findall(r"No module named '(\w{1,50})", "\n".join([*printed, *texts.values()]))
    if not (hurt and missing):
        return []
    cause = f"{', '.join(sorted(set(missing))[:5])} cannot be imported here"
    return [f"{', '.join(hurt)} may have lost points because {cause}. Supply it, and grade with --force."]


def _code(cell: Cell) -> str:
    ours = notebooks.is_test(cell) or notebooks.grade_id(cell) == notebooks.CHECKS_CELL
    return cell["source"] if cell["cell_type"] == "code" and not ours else ""


def _output(kind: str, data: dict[str, Any]) -> dict[str, Any]:
    return {"output_type": kind, "data": data, "metadata": {}}


def _arity(suite: Suite) -> int:
    return suite.checks[0].cases[0].arity


def _imports(released: Notebook) -> list[str]:
    """Name the modules that the released cells import, which are worth loading once for everyone."""
    names = ["numpy.random"]
    for cell in released["cells"]:
        try:
            nodes = ast.walk(ast.parse(_code(cell)))
        except SyntaxError:
            continue
        for node in nodes:
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module:
                names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return names


_graders: dict[int, Grader] = {}


def grader_for(plan: Plan) -> Grader:
    """Keep one grader for each thread, so that its sandbox is started once."""
    grader = _graders.get(thread := threading.get_ident())
    if grader is None or (grader.plan.key, grader.plan.private) != (plan.key, plan.private):
        if grader:
            grader.close()
        grader = _graders[thread] = Grader(plan)
    return grader


def close_graders(key: str | None = None) -> None:
    """Close those of one plan, or all."""
    for thread, grader in list(_graders.items()):
        if key in (None, grader.plan.key):
            _graders.pop(thread).close()
