"""Send scores back: fill in a platform's own file, or write a plain CSV."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from optgrade.course import notebooks
from optgrade.course.folder import Course, CourseError
from optgrade.records.results import Result, class_results

from . import rosters
from .matching import match_rows
from .rosters import Roster, RosterRow
from .sheet import Sheet, as_text, number


@dataclass
class Summary:
    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    where: str = ""


def export(
    course: Course,
    hw: str,
    to: str,
    output: Path,
    *,
    roster: Path | None = None,
    column: str | None = None,
    out_of: float | None = None,
    zero: Collection[str] = (),
) -> Summary:
    """`zero` names the statuses whose missing points count as 0. Other cells are left as they are."""
    results, cells = class_results(course, hw), notebooks.read(course.released(hw))["cells"]
    graded = [cell for cell in cells if notebooks.is_test(cell) or notebooks.is_marked_by_hand(cell)]
    points = {notebooks.grade_id(cell): float(notebooks.role(cell)["points"]) for cell in graded}
    total = sum(points.values())
    summary = Summary()
    summary.notes += [
        f"Check {result.standing.student}. {' '.join(result.needs)}"
        for result in results
        if result.needs and result.status != "unreadable"
    ]
    if roster is None and to == "csv":
        _own_sheet(results, points, out_of or total, zero).write(output)
        summary.counts.update(result.status for result in results)
        return summary
    if roster is None and to == "moodle":
        raise CourseError(
            "Moodle reads only its own file. Download the grading worksheet, and pass it as --roster."
        )

    read = {"canvas": rosters.canvas, "moodle": rosters.moodle, "csv": rosters.class_list}[to]
    target = read(roster, hw, column) if roster else _bare_canvas(results, column or hw, out_of or total)
    maximum = out_of or (total if target.maximum is None else number(target.maximum))
    if not maximum:
        problem = "is not a clear number" if maximum is None else "would make every score 0"
        raise CourseError(f"The platform's maximum, {target.maximum!r}, {problem}. Give it with --out-of.")
    summary.where = (
        f"The scores are in the column “{target.sheet.header[target.column]}”, out of {maximum:g}."
    )
    if target.maximum is None and to != "csv" and not out_of:
        summary.notes.append(
            f"The file gives no maximum, so scores are out of {total:g}. Change that with --out-of."
        )
    comma = "," in (target.maximum or "") or (
        target.sheet.separator == ";" and "." not in (target.maximum or "")
    )
    handed_in = [result for result in results if result.status != "missing"]
    for roster_row, result in match_rows(target, handed_in, summary.notes, zero_missing="missing" in zero):
        summary.counts[status := result.status if result else "missing"] += 1
        text, present = _score(result, maximum / total, zero), roster_row.cells[target.column].strip()
        # Someone excused this student, or marked work that we never saw.
        keep = any(map(str.isalpha, present)) or (
            status in ("missing", "unreadable") and any(map(str.isdigit, present))
        )
        if text and not keep:
            roster_row.cells[target.column] = text.replace(".", ",") if comma else text
        elif text and number(present) != number(text):
            summary.notes.append(f"Not written: the row of {roster_row.name} already holds “{present}”.")
    target.sheet.write(output)
    return summary


def _figure(points: float | None) -> str:
    return "" if points is None else f"{round(points, 2) + 0.0:.10g}"


def _score(result: Result | None, scale: float, zero: Collection[str]) -> str:
    status = result.status if result else "missing"
    if (status != "graded" and status not in zero) or (result and result.outdated):
        return ""
    return _figure(result.standing.score * scale if result else 0.0)


def _own_sheet(
    results: list[Result], points: dict[str, float], out_of: float, zero: Collection[str]
) -> Sheet:
    header = ["student", "name", "score", "max_score", "status", "days_late", "late_penalty"]
    rows, scale = [], out_of / sum(points.values())
    for result in results:
        s = result.standing
        scored = bool(s.marks) and result.status != "unreadable"
        parts = [_figure(s.marks[cell].points if scored else None) for cell in points]
        late = [str(s.days_late), _figure(s.penalty * scale)] if scored else ["", ""]
        rows.append(
            [
                as_text(s.student),
                as_text(s.name),
                _score(result, scale, zero),
                _figure(out_of),
                result.status,
                *late,
                *parts,
            ]
        )
    return Sheet([*header, *(as_text(cell.removeprefix("test_")) for cell in points)], rows)


def _bare_canvas(results: list[Result], title: str, out_of: float) -> Roster:
    origins = [origin for result in results if (origin := result.submission.origin()).platform == "Canvas"]
    if not origins:
        raise CourseError("No submission came from Canvas. Export its gradebook, and pass that as --roster.")
    students = [
        RosterRow([as_text(origin.name), origin.id, "", ""], origin.id.lstrip("0"), origin.name, [])
        for origin in origins
    ]
    rows = [["Points Possible", "", "", _figure(out_of)], *(roster_row.cells for roster_row in students)]
    return Roster(
        Sheet(["Student", "ID", "Section", as_text(title)], rows, encoding="utf-8"),
        students,
        3,
        _figure(out_of),
        "Canvas",
    )
