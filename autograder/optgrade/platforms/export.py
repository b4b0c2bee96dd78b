"""Send scores back: fill in a platform's own file, or write a plain CSV."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from optgrade.course import notebooks
from optgrade.course.folder import Course, CourseError
from optgrade.records.lateness import note_on_due_date
from optgrade.records.results import Result, Status, class_results
from optgrade.submissions.versions import Route

from . import rosters
from .matching import Matching, match_rows
from .people import People
from .rosters import Roster, RosterRow
from .sheet import Sheet, as_text, number

_ANONYMOUS = (
    "was downloaded with anonymous grading, so it has no Canvas ID, and Canvas imports no score while names "
    "are hidden. Export with --to csv and enter the scores in SpeedGrader. Or, once Canvas shows the "
    "names, download the submissions again and grade that zip: your marks carry over."
)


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
    results, points = class_results(course, hw), notebooks.cell_points(notebooks.read(course.released(hw)))
    total, summary = sum(points.values()), Summary(notes=note_on_due_date(course, hw))
    for result in results:
        if result.concerns and result.status != Status.UNREADABLE:
            summary.notes.append(f"Check {result.standing.student}. {' '.join(result.needs)}")
    if roster is None and to == "csv":
        _own_sheet(results, points, out_of or total, zero).write(output)
        summary.counts.update(result.status for result in results)
        return summary
    if roster is None and to == "moodle":
        raise CourseError(
            "Moodle reads only its own file. Download the grading worksheet, and pass it as --roster."
        )

    handed_in, people = [result for result in results if result.status != Status.MISSING], People(course, hw)
    if handed_in and all(result.origin.route == Route.ANONYMOUS_CANVAS for result in handed_in):
        raise CourseError(f"This work {_ANONYMOUS}")
    read = {"canvas": rosters.canvas, "moodle": rosters.moodle, "csv": rosters.class_list}[to]
    target = read(roster, hw, column) if roster else _bare_canvas(handed_in, people, column or hw)
    maximum = out_of or _maximum(target, total)
    summary.where = (
        f"The scores are in the column “{target.sheet.header[target.column]}”, out of {maximum:g}."
    )
    if target.maximum is None and to != "csv" and not out_of:
        summary.notes.append(
            f"No maximum is given, so scores are out of {total:g}. Change that with --out-of."
        )

    matching = match_rows(target, handed_in, people, zero_missing=Status.MISSING in zero)
    summary.notes += matching.notes
    _fill(target, matching, maximum / total, zero, summary)
    if target.route != Route.CANVAS:
        target.sheet.write(output)
        return summary
    rows = target.students
    # Canvas gives a member's grade to the whole group, and a blank erases it.
    if matching.for_unknown_others:
        left_out = {id(row) for row, result in matching.pairs if result is None}
        rows = [row for row in rows if id(row) not in left_out]
    target.for_canvas(rows).write(output)
    return summary


def _maximum(target: Roster, total: float) -> float:
    maximum = total if target.maximum is None else number(target.maximum)
    if not maximum:
        problem = "is not a clear number" if maximum is None else "would make every score 0"
        raise CourseError(f"The platform's maximum, {target.maximum!r}, {problem}. Give it with --out-of.")
    return maximum


def _fill(target: Roster, matching: Matching, scale: float, zero: Collection[str], summary: Summary) -> None:
    stated = target.maximum or ""
    decimal_comma = "," in stated or (target.sheet.separator == ";" and "." not in stated)
    unexplained = [row.name or row.id for row, result in matching.pairs if result is None]
    if matching.for_unknown_others and unexplained:
        summary.notes += [_why_not_missing(result) for result in matching.for_unknown_others]
        summary.notes.append(f"So these get no score, not even 0: {'; '.join(unexplained)}.")

    for row, result in matching.pairs:
        if result is None and matching.for_unknown_others:
            summary.counts[Status.PENDING] += 1
            continue
        status = result.status if result else Status.MISSING
        summary.counts[status] += 1
        text, present = _score(result, scale, zero), row.cells[target.column].strip()
        is_excused = any(map(str.isalpha, present))
        marked_elsewhere = status in (Status.MISSING, Status.UNREADABLE) and any(map(str.isdigit, present))
        if text and not (is_excused or marked_elsewhere):
            row.cells[target.column] = text.replace(".", ",") if decimal_comma else text
        elif text and number(present) != number(text):
            summary.notes.append(f"Not written: the row of {row.name} already holds “{present}”.")


def _why_not_missing(result: Result) -> str:
    if result.origin.route == Route.ANONYMOUS_CANVAS:
        return f"{result.standing.student} {_ANONYMOUS}"
    return (
        f"{result.standing.student} may be the work of a group, {result.origin.name}, whose members are not "
        "known. "
        "To give each the score, name their group in a column Group of the roster."
    )


def _figure(points: float | None) -> str:
    return "" if points is None else f"{round(points, 2) + 0.0:.10g}"


def _score(result: Result | None, scale: float, zero: Collection[str]) -> str:
    """`zero` fills in points that are absent. It never lets out a score that is stale or in doubt."""
    if result is None:
        return _figure(0.0) if Status.MISSING in zero else ""
    if result.unsettled or (result.status != Status.GRADED and result.status not in zero):
        return ""
    return _figure(result.standing.score * scale)


def _own_sheet(
    results: list[Result], points: dict[str, float], out_of: float, zero: Collection[str]
) -> Sheet:
    header = ["student", "name", "score", "max_score", "status", "days_late", "late_penalty"]
    header += [as_text(cell.removeprefix("test_")) for cell in points]
    rows, scale = [], out_of / sum(points.values())
    for result in results:
        standing = result.standing
        row = [
            as_text(standing.student),
            as_text(standing.name),
            _score(result, scale, zero),
            _figure(out_of),
        ]
        row.append(result.status)
        if standing.marks and result.status != Status.UNREADABLE and not result.outdated:
            row += [str(standing.days_late), _figure(standing.penalty * scale)]
            row += [_figure(standing.marks[cell].points) for cell in points]
        rows.append(row + [""] * (len(header) - len(row)))
    return Sheet(header, rows)


def _bare_canvas(results: list[Result], people: People, title: str) -> Roster:
    persons = (people.everyone.get(result.standing.student) for result in results)
    origins = [
        origin for person in persons if person and (origin := person.origin_on(Route.CANVAS, people.hw))
    ]
    if not origins:
        raise CourseError("No submission came from Canvas. Export its gradebook, and pass that as --roster.")
    rows = [
        RosterRow([as_text(origin.name), origin.id, "", ""], origin.id, origin.name, []) for origin in origins
    ]
    sheet = Sheet(["Student", "ID", "Section", as_text(title)], [row.cells for row in rows], encoding="utf-8")
    return Roster(sheet, rows, 3, None, Route.CANVAS)
