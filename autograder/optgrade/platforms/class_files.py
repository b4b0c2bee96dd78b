"""Read who is in a class from a Canvas gradebook, a Moodle worksheet or a plain list, whichever it is."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from optgrade.course.folder import CourseError
from optgrade.records.enrolment import Member, Worksheet
from optgrade.records.names import letters
from optgrade.submissions.versions import Route

from . import rosters
from .rosters import Roster, RosterRow
from .sheet import Row, Sheet, plain

MAX_STUDENTS = 20_000

_TEST_STUDENT = ("studenttest", "teststudent")  # Canvas adds one for each teacher's Student View.
_TIME = re.compile(r"-?|.*\d[:.h]\d\d.*", re.DOTALL)


@dataclass
class ClassFile:
    """Each of the `people` is as their row has them, with no folder yet."""

    name: str
    kind: str
    people: list[Member]
    has_groups: bool
    canvas_columns: dict[str, str | None] = field(default_factory=dict)
    worksheet: Worksheet | None = None


def read_class(path: Path, assignments: list[str]) -> ClassFile:
    sheet = Sheet.read(path, _is_header, f"with one of the columns {rosters.KNOWN_COLUMNS}")
    if len(sheet.rows) > MAX_STUDENTS:
        raise CourseError(f"{path} has more than {MAX_STUDENTS:,} rows.")
    if _is_moodles(sheet.header, sheet.rows):
        found = _from_moodle(path.name, rosters.moodle(path, "", None))
    elif _is_canvass(sheet):
        found = _from_canvas(path.name, sheet, assignments)
    else:
        people = [person_in(row, None) for row in rosters.students(sheet, None)]
        found = ClassFile(path.name, "a class list", people, rosters.has_groups(sheet))
    found.people = [person for person in found.people if person.name or person.aliases]
    if not found.people:
        raise CourseError(f"{path} names no student. If Moodle hides the names, reveal them first.")
    return found


def person_in(row: RosterRow, route: Route | None) -> Member:
    aliases = list(dict.fromkeys(filter(None, map(rosters.whole_id, row.aliases))))
    groups = [group.strip() for group in row.groups if letters(group)]
    person = Member("", " ".join(row.name.split()), aliases=aliases, groups=groups)
    if route == Route.CANVAS:
        person.canvas_id = row.id
    elif route == Route.MOODLE:
        person.moodle_numbers = [row.id]
    return person


def _is_header(row: Row, after: Sequence[Row]) -> bool:
    return rosters.is_list_header(row, after) or _is_moodles(row, after)


def _is_moodles(header: Row, rows: Sequence[Row]) -> bool:
    """A list's first column can look like Moodle's “Participant 12” too, but then its title is known."""
    if "identifier" in map(plain, header) and "grade" in map(plain, header):
        return True
    return not rosters.is_list_header(header[:1], rows) and (
        rosters.is_moodle_header(header, rows) and bool(re.search(r"\D{4}", rows[0][0] if rows else ""))
    )


def _is_canvass(sheet: Sheet) -> bool:
    """A plain list can have the columns Student and ID too, and its IDs are then not Canvas's."""
    titles = set(map(plain, sheet.header))
    is_exported = bool(titles & {"sis user id", "sis login id"}) or bool(rosters.canvas_assignments(sheet))
    return rosters.is_canvas_header(sheet.header, []) and is_exported


def _from_canvas(name: str, sheet: Sheet, assignments: list[str]) -> ClassFile:
    rows = [row for row in rosters.canvas_students(sheet) if letters(row.name) not in _TEST_STUDENT]
    people = [person_in(row, Route.CANVAS) for row in rows]
    for hw in assignments:
        with suppress(CourseError):  # Canvas has no such assignment yet.
            column = rosters.canvas_column(sheet, hw)
            for person, row in zip(people, rows):
                if plain(row.cells[column]) == "ex":
                    person.excused_on_canvas.append(hw)
    columns = {sheet.header[k]: rosters.canvas_maximum(sheet, k) for k in rosters.canvas_assignments(sheet)}
    return ClassFile(name, "Canvas's gradebook", people, rosters.has_groups(sheet), columns)


def _from_moodle(name: str, roster: Roster) -> ClassFile:
    sheet, rows = roster.sheet, roster.students
    people = [person_in(row, Route.MOODLE) for row in rows]
    found = ClassFile(name, "a Moodle worksheet", people, any(row.groups for row in rows))
    identifier, full_name = sheet.column("identifier") or 0, sheet.column("full name") or 1
    after_the_grade = range(roster.column + 1, len(sheet.header))
    # Only feedback comes after the grade's time, and Moodle writes “-” where there is no time.
    times = [
        k for k in after_the_grade if all(_TIME.fullmatch(row.cells[k]) and row.cells[k] for row in rows)
    ]
    modified = sheet.column("last modified (grade)") or (times[-1] if times else None)
    if rows:
        titles = [sheet.header[k] for k in (identifier, full_name, roster.column)]
        titles.append(sheet.header[modified] if modified else "Last modified (grade)")
        prefix = re.split(r"\d", rows[0].cells[identifier])[0]
        found.worksheet = Worksheet(name, "", titles, prefix, roster.maximum, {})
    return found
