"""Each platform's gradebook file: where its students are, where a score goes, and out of how much."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from optgrade.course.folder import CourseError
from optgrade.submissions.versions import Route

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
    "e-mail",
    "e-mail address",
    "student number",
    "login_id",
    "user_id",
    "canvas_user_id",
)
_NAMES = ("student", "name", "full name", "student name")
_FIRST_NAMES = ("firstname", "first name", "first_name")
_LAST_NAMES = ("lastname", "last name", "last_name", "surname")
_GROUPS = ("group", "group name", "group_name", "team")
# In the order that Canvas's import expects.
_CANVAS_IDENTITY = (
    "student",
    "lastname",
    "firstname",
    "id",
    "sis user id",
    "sis login id",
    "integration id",
    "root account",
    "section",
)
KNOWN_COLUMNS = ", ".join((*_IDS, *_NAMES))
_CANVAS_NUMBER = re.compile(r"\s*[(（]\d+[)）]\s*$")


@dataclass
class RosterRow:
    """A student's row. `id` is the platform's own number, and `aliases` are other ways to know them.

    `groups` are the cells that may name their group, and `ids` has their IDs by column.
    """

    cells: Row
    id: str
    name: str
    aliases: list[str]
    groups: list[str] = field(default_factory=list)
    ids: dict[str, str] = field(default_factory=dict)


@dataclass
class Roster:
    sheet: Sheet
    students: list[RosterRow]
    column: int
    maximum: str | None
    route: Route | None = None

    def for_canvas(self, rows: list[RosterRow]) -> Sheet:
        """Keep only what identifies a student, and our column. Canvas would import all the others too."""
        header = self.sheet.header
        kept = [k for k in map(self.sheet.column, _CANVAS_IDENTITY) if k is not None]
        if self.sheet.column("section") is None:  # Then the first assignment ends the identity.
            leading = range(min([*canvas_assignments(self.sheet), self.column]))
            kept += [k for k in leading if k not in kept and plain(header[k]) not in _GROUPS]
        lines = [[cells[k] for k in (*kept, self.column)] for cells in (header, *(row.cells for row in rows))]
        return Sheet(lines[0], lines[1:], self.sheet.separator, self.sheet.encoding)


def students(sheet: Sheet, id_column: int | None) -> list[RosterRow]:
    ids = [k for k, title in enumerate(sheet.header) if plain(title) in _IDS]
    whole_name, group = sheet.column(*_NAMES), sheet.column(*_GROUPS)
    name_columns = (
        [sheet.column(*_FIRST_NAMES), sheet.column(*_LAST_NAMES)] if whole_name is None else [whole_name]
    )
    rows = []
    for cells in sheet.rows:
        name = " ".join(cells[k] for k in name_columns if k is not None)
        platform_id = "" if id_column is None else _digits(cells[id_column], name)
        groups = [] if group is None else [cells[group]]
        by_column = {plain(sheet.header[k]): cells[k] for k in ids}
        aliases = _with_logins([cells[k] for k in ids])
        rows.append(RosterRow(cells, platform_id, name, aliases, groups, by_column))
    return rows


def has_groups(sheet: Sheet) -> bool:
    return sheet.column(*_GROUPS) is not None


def whole_id(text: str) -> str:
    """Any kind of ID, without the separators or decimals that a spreadsheet gave it if it is a number."""
    is_a_number = re.fullmatch(
        r"\d{1,3}([,.\s']\d{3})+([.,]0{1,2})?|\d+[.,]0{1,2}|[\d.,]+[eE]\+\d+", text.strip()
    )
    return _digits(text, "a student") if is_a_number else text.strip()


def _digits(text: str, name: str) -> str:
    """Read an ID, though a spreadsheet may have given it separators or decimals."""
    if re.search(r"\d[eE]\+\d", text):
        raise CourseError(
            f"Excel has rounded the ID of {name!r} to {text.strip()}. Use the file as it was exported."
        )
    digits = re.search(r"(\d[\d,.\s']*?)([.,]0{1,2})?$", text.strip())
    return re.sub(r"\D", "", digits[1]).lstrip("0") if digits else ""


def _with_logins(ids: list[str]) -> list[str]:
    return ids + [address.partition("@")[0] for address in ids if "@" in address]


def called(sheet: Sheet, title: str) -> list[int]:
    return [
        k
        for k, own in enumerate(sheet.header)
        if plain(title) in (plain(own), plain(_CANVAS_NUMBER.sub("", own)))
    ]


def chosen_column(sheet: Sheet, title: str) -> int:
    found = called(sheet, title)
    if len(found) != 1:
        raise CourseError(
            f"{len(found)} columns are called {title!r}. The columns are: {'; '.join(sheet.header)}."
        )
    return found[0]


def is_canvas_header(row: Row, after: Sequence[Row]) -> bool:
    titles = set(map(plain, row))
    return "id" in titles and bool(titles & {"student", "lastname"})


def canvas(path: Path, hw: str, column: str | None) -> Roster:
    sheet = Sheet.read(path, is_canvas_header, "with Student and ID. Export it from Canvas's gradebook")
    index = chosen_column(sheet, column) if column else canvas_column(sheet, hw)
    return Roster(sheet, canvas_students(sheet), index, canvas_maximum(sheet, index), Route.CANVAS)


def _has_an_id(row: RosterRow) -> bool:
    return bool("".join(row.aliases).strip())


def canvas_students(sheet: Sheet) -> list[RosterRow]:
    return list(filter(_has_an_id, students(sheet, sheet.column("id"))))


def canvas_assignments(sheet: Sheet) -> list[int]:
    return [k for k, title in enumerate(sheet.header) if _CANVAS_NUMBER.search(title)]


def canvas_maximum(sheet: Sheet, column: int) -> str | None:
    """“Points Possible” may be translated, but is always a row of figures with no ID, at the top."""
    top = students(Sheet(sheet.header, sheet.rows[:10]), None)
    above = (row.cells[column] for row in takewhile(lambda row: not _has_an_id(row), top))
    return next((text for text in above if re.search(r"\d", text)), None)


def like_assignment(sheet: Sheet, hw: str) -> list[int]:
    """Find hw2 as “hw2 (123)”, or else in a title such as “Homework 2: descent (123)”."""
    titles = {k: plain(_CANVAS_NUMBER.sub("", title)) for k, title in enumerate(sheet.header)}
    spelled = folders.spelled(hw)
    within = rf"(?<![a-z0-9]){spelled}(?![a-z0-9]|[.,-]\d)(?!.*(?:score|points|grade)$)"
    found = [k for k, title in titles.items() if re.fullmatch(spelled, title)]
    return found or [k for k, title in titles.items() if re.search(within, title)]


def canvas_column(sheet: Sheet, hw: str) -> int:
    found = like_assignment(sheet, hw)
    if len(found) != 1:
        choices = "; ".join(sheet.header[k] for k in found or range(len(sheet.header)))
        raise CourseError(f"{len(found)} columns look like {hw}. Choose one with --column: {choices}.")
    return found[0]


def is_moodle_header(row: Row, after: Sequence[Row]) -> bool:
    if "identifier" in map(plain, row):
        return True
    above_participants = bool(after) and len(after[0]) >= 3 and bool(re.fullmatch(r"\D+\d+\s*", after[0][0]))
    return above_participants and len(list(filter(None, row))) >= 3 and not re.search(r"\d", row[0])


def moodle(path: Path, hw: str, column: str | None) -> Roster:
    """Headers are in the site's language, so where they are not English the layout decides."""
    wanted = "above rows such as “Participant 12”. Download the grading worksheet"
    sheet = Sheet.read(path, is_moodle_header, wanted)
    rows = [row for row in students(sheet, sheet.column("identifier") or 0) if row.id]
    # The maximum is the same number in every row, and stands just after the grade.
    constant = [k for k in range(2, len(sheet.header)) if _is_one_number([row.cells[k] for row in rows])]
    index = chosen_column(sheet, column) if column else sheet.column("grade")
    if index is None:
        if not constant:
            titles = "; ".join(sheet.header)
            raise CourseError(f"The column for grades is not clear. Choose it with --column: {titles}.")
        index = constant[-1] - 1
    if sheet.column("identifier") is None:
        # After the name and the email come the status and then, for group work, the group.
        emails = [k for k in range(2, index) if any("@" in row.cells[k] for row in rows)]
        after_the_status = max(emails, default=1) + 2
        for row in rows:
            row.name, row.aliases = row.cells[1], _with_logins([cell for cell in row.cells if "@" in cell])
            row.groups, row.ids = row.cells[after_the_status:index], {}

    maximum = sheet.column("maximum grade")
    if maximum is None and index + 1 in constant:
        maximum = index + 1
    stated = {} if maximum is None else {number(row.cells[maximum]): row.cells[maximum] for row in rows}
    return Roster(sheet, rows, index, " or ".join(stated.values()) if stated else None, Route.MOODLE)


def _is_one_number(cells: list[str]) -> bool:
    values = set(map(number, cells))
    return len(values) == 1 and bool(values.pop())


def is_list_header(row: Row, after: Sequence[Row]) -> bool:
    return bool({*_IDS, *_NAMES, *_LAST_NAMES} & set(map(plain, row)))


def class_list(path: Path, hw: str, column: str | None) -> Roster:
    """Any list with a column of ids or names. The score goes into a column named for the assignment."""
    sheet = Sheet.read(path, is_list_header, f"with one of the columns {KNOWN_COLUMNS}")
    title = column or hw
    if not called(sheet, title):
        sheet.header, sheet.rows = [*sheet.header, title], [[*row, ""] for row in sheet.rows]
    return Roster(sheet, students(sheet, sheet.column("id")), chosen_column(sheet, title), None)
