"""Each platform's gradebook file: where its students are, where a score goes, and out of how much."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from optgrade.course.folder import CourseError

from . import folders
from .sheet import Row, Sheet, number, plain

_IDS = (
    "id",
    "student id",
    "student_id",
    "username",
    "login",
    "sis login id",
    "sis user id",
    "id number",
    "email",
    "email address",
)
_NAMES = ("student", "name", "full name", "student name")


@dataclass
class RosterRow:
    """A student's row. `id` is the platform's own number, and `aliases` are other ways to know them."""

    cells: Row
    id: str
    name: str
    aliases: list[str]


@dataclass
class Roster:
    sheet: Sheet
    students: list[RosterRow]
    column: int
    maximum: str | None
    platform: str = ""


def _students(sheet: Sheet, rows: list[Row], own_id: int | None) -> list[RosterRow]:
    ids = [k for k, title in enumerate(sheet.header) if plain(title) in _IDS]
    whole = sheet.column(*_NAMES)
    halves = [
        sheet.column("firstname", "first name", "first_name"),
        sheet.column("lastname", "last name", "last_name", "surname"),
    ]
    students = []
    for row in rows:
        name = row[whole] if whole is not None else " ".join(row[k] for k in halves if k is not None)
        text = "" if own_id is None else row[own_id].strip()
        if re.search(r"\d[eE]\+\d", text):
            raise CourseError(
                f"Excel has rounded the ID of {name!r} to {text}. Use the file as it was exported."
            )
        digits = re.search(r"(\d[\d,.\s']*?)([.,]0{1,2})?$", text)
        aliases = [row[k] for k in ids] + [row[k].partition("@")[0] for k in ids if "@" in row[k]]
        students.append(
            RosterRow(row, re.sub(r"\D", "", digits[1]).lstrip("0") if digits else "", name, aliases)
        )
    return students


def _called(sheet: Sheet, title: str) -> list[int]:
    titles = [plain(re.sub(r" \(\d+\)\s*$", "", t)) for t in sheet.header]
    return [k for k, t in enumerate(sheet.header) if plain(title) in (plain(t), titles[k])]


def _chosen(sheet: Sheet, title: str) -> int:
    if len(found := _called(sheet, title)) != 1:
        raise CourseError(
            f"{len(found)} columns are called {title!r}. The columns are: {'; '.join(sheet.header)}."
        )
    return found[0]


def canvas(path: Path, hw: str, column: str | None) -> Roster:
    def is_header(row: Row, after: Sequence[Row]) -> bool:
        titles = set(map(plain, row))
        return "id" in titles and bool(titles & {"student", "lastname"})

    sheet = Sheet.read(path, is_header, "with Student and ID. Export it from Canvas's gradebook")
    index = _chosen(sheet, column) if column else _canvas_column(sheet, hw)
    students = _students(sheet, sheet.rows, sheet.column("id"))
    # "Points Possible" may be translated, but is always a row of figures with no ID, at the top.
    above = takewhile(lambda roster_row: not "".join(roster_row.aliases).strip(), students)
    possible = next(
        (roster_row.cells for roster_row in above if re.search(r"\d", roster_row.cells[index])), None
    )
    students = [roster_row for roster_row in students if "".join(roster_row.aliases).strip()]
    return Roster(sheet, students, index, possible[index] if possible else None, "Canvas")


def _canvas_column(sheet: Sheet, hw: str) -> int:
    """Find hw2 as “hw2 (123)”, or else in a title such as “Homework 2: descent (123)”."""
    titles = {k: plain(re.sub(r"\(\d+\)\s*$", "", title)) for k, title in enumerate(sheet.header)}
    spelled = folders.spelled(hw)
    for pattern in (
        rf"^{spelled}$",
        rf"(?<![a-z0-9]){spelled}(?![a-z0-9]|[.,-]\d)(?!.*(?:score|points|grade)$)",
    ):
        if found := [k for k, title in titles.items() if re.search(pattern, title)]:
            break
    if len(found) != 1:
        choices = "; ".join(sheet.header[k] for k in found or titles)
        raise CourseError(f"{len(found)} columns look like {hw}. Choose one with --column: {choices}.")
    return found[0]


def moodle(path: Path, hw: str, column: str | None) -> Roster:
    """Headers are in the site's language, so where they are not English the layout decides."""

    def is_header(row: Row, after: Sequence[Row]) -> bool:
        participants = bool(after) and len(after[0]) >= 3 and bool(re.fullmatch(r"\D+\d+\s*", after[0][0]))
        return "identifier" in map(plain, row) or (
            participants and sum(map(bool, row)) >= 3 and not re.search(r"\d", row[0])
        )

    sheet = Sheet.read(path, is_header, "above rows such as “Participant 12”. Download the grading worksheet")
    students = _students(sheet, sheet.rows, sheet.column("identifier") or 0)
    if sheet.column(*_NAMES) is None:
        for roster_row in students:
            roster_row.name, roster_row.aliases = (
                roster_row.cells[1],
                [a for cell in roster_row.cells if "@" in cell for a in (cell, cell.partition("@")[0])],
            )
    students = [roster_row for roster_row in students if roster_row.id]
    # The maximum is the same number in every row, and stands just after the grade.
    constant = [
        k
        for k in range(2, len(sheet.header))
        if len({number(s.cells[k]) for s in students}) == 1 and number(students[0].cells[k])
    ]
    index = _chosen(sheet, column) if column else sheet.column("grade")
    if index is None and not constant:
        raise CourseError(
            f"The column for grades is not clear. Choose it with --column: {'; '.join(sheet.header)}."
        )
    index = constant[-1] - 1 if index is None else index
    maximum = sheet.column("maximum grade") or (index + 1 if index + 1 in constant else None)
    stated = (
        {number(roster_row.cells[maximum]): roster_row.cells[maximum] for roster_row in students}
        if maximum
        else {}
    )
    return Roster(sheet, students, index, " or ".join(stated.values()) if stated else None, "Moodle")


def class_list(path: Path, hw: str, column: str | None) -> Roster:
    """Any list with a column of ids or names. The score goes into a column named for the assignment."""
    known = {*_IDS, *_NAMES, "last name", "lastname", "last_name", "surname"}
    wanted = f"with one of the columns {', '.join((*_IDS, *_NAMES))}"
    sheet = Sheet.read(path, lambda row, after: bool(known & set(map(plain, row))), wanted)
    if not _called(sheet, title := column or hw):
        sheet.header, sheet.rows = [*sheet.header, title], [[*row, ""] for row in sheet.rows]
    return Roster(sheet, _students(sheet, sheet.rows, sheet.column("id")), _chosen(sheet, title), None)
