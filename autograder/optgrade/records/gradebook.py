"""Scores in nbgrader's gradebook, which a release creates.

This reads and writes nbgrader's tables directly. Its own interface takes seconds to import and
commits after each cell, which would cost more than the grading.
"""

import math
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import uuid4

from optgrade.course import notebooks
from optgrade.course.folder import Course, CourseError, write_whole
from optgrade.course.settings import Settings
from optgrade.submissions.submission import Submission

from .remarks import Remarks

_EPOCH = datetime(1970, 1, 1)  # An extension is stored as a time this long after it.
# Formgrader shows this in the comment box. It stops counting when the marker resolves or changes the mark.
_STALE = "The mark of {:g} was given to an earlier version."


@dataclass
class Mark:
    """One cell's score. A `stale` mark by hand was given before the cell changed, and does not count."""

    out_of: float
    auto: float | None = None
    manual: float | None = None
    extra: float = 0.0
    stale: bool = False

    @property
    def points(self) -> float | None:
        base = self.auto if self.manual is None or self.stale else self.manual
        return None if base is None else base + self.extra


@dataclass
class Standing:
    student: str
    name: str
    marks: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    days_late: int = 0
    penalty: float = 0.0

    @property
    def out_of(self) -> float:
        return sum(mark.out_of for mark in self.marks.values())

    @property
    def pending(self) -> float:
        return sum(mark.out_of for mark in self.marks.values() if mark.points is None)

    @property
    def earned(self) -> float:
        return sum(mark.points or 0.0 for mark in self.marks.values())

    @property
    def score(self) -> float:
        return round(self.earned - self.penalty, 4)


class Book:
    """One assignment's part of the gradebook."""

    def __init__(self, database: sqlite3.Connection, course: Course, hw: str) -> None:
        self.course, self.hw, self.settings, self._db = course, hw, Settings.of(course), database
        found = database.execute(
            "SELECT a.id, n.id, duedate FROM assignment a JOIN notebook n ON n.assignment_id = a.id "
            "WHERE a.name = ?1 AND n.name = ?1",
            [hw],
        ).fetchone()
        if found is None:
            raise CourseError(f"{hw} is not in the gradebook. Run `optcourse release {hw}` first.")
        self._assignment, self._notebook, stored = found
        self._due = self._due_date(_time(stored))
        if self._due != _time(stored):
            self._row("assignment", {"id": self._assignment}, duedate=_text(self._due))
            database.commit()

        def cells(*tables: str) -> list[sqlite3.Row]:
            query = "SELECT * FROM base_cell JOIN {} USING (id) WHERE notebook_id = ?"
            return [
                row for table in tables for row in database.execute(query.format(table), [self._notebook])
            ]

        self._graded, self._commented = (
            cells("grade_cells", "task_cells"),
            cells("solution_cells", "task_cells"),
        )

    def _due_date(self, stored: datetime | None) -> datetime | None:
        """A date from the settings goes when its line does. One that was set in Formgrader stays."""
        receipt = self.course.as_released(self.hw).with_suffix(".due")
        ours, due = _time(receipt.read_text()) if receipt.exists() else None, self.settings.due.get(self.hw)
        if due != ours:
            write_whole(receipt, (_text(due) or "").encode())
        return due or (None if stored == ours else stored)

    @classmethod
    @contextmanager
    def open(cls, course: Course, hw: str) -> Iterator["Book"]:
        if not (path := course.root / "gradebook.db").exists():
            raise CourseError(f"There is no gradebook yet. Run `optcourse release {hw}` first.")
        try:
            with closing(sqlite3.connect(path, timeout=30)) as database:
                database.row_factory = sqlite3.Row
                yield cls(database, course, hw)
        except sqlite3.DatabaseError as error:
            raise CourseError(f"The gradebook {path} cannot be used: {error}.") from None

    def _row(self, table: str, key: dict[str, Any], **values: Any) -> sqlite3.Row:
        """Add the row with this key or update it, and return it. Only this file's own names enter the SQL."""
        where = " AND ".join(f"{name} = :{name}" for name in key)
        find = f"SELECT * FROM {table} WHERE {where}"
        if self._db.execute(find, key).fetchone() is None:
            values = {"id": uuid4().hex} | key | values
            self._db.execute(
                f"INSERT INTO {table} ({', '.join(values)}) VALUES (:{', :'.join(values)})", values
            )
        elif values:
            changes = ", ".join(f"{name} = :{name}" for name in values)
            self._db.execute(f"UPDATE {table} SET {changes} WHERE {where}", key | values)
        return self._db.execute(find, key).fetchone()

    def _by_cell(self, table: str, owner: str) -> dict[str, sqlite3.Row]:
        cells = [cell["id"] for cell in (*self._graded, *self._commented)]
        query = f"SELECT * FROM {table} WHERE notebook_id = ? AND cell_id IN ({', '.join('?' * len(cells))})"
        return {row["cell_id"]: row for row in self._db.execute(query, [owner, *cells])}

    def record(self, submission: Submission, notebook: notebooks.Notebook, changed: Collection[str]) -> None:
        """Save one result in one transaction. Marks by hand stay, but those on `changed` cells go stale."""
        remarks, name = Remarks.of(notebook), submission.origin().name
        points = notebooks.exercise_points(notebook)
        scores = {
            f"test_{exercise}": report.points(points[exercise])
            for exercise, report in notebooks.reports(notebook)
        }
        scores |= dict.fromkeys(remarks.unanswered, 0.0)
        if missing := {cell["name"] for cell in self._graded} - set(
            map(notebooks.grade_id, notebook["cells"])
        ):
            raise CourseError(f"The released {self.hw} has no cell {min(missing)}. Release it again.")

        with self._db:
            self._row("student", {"id": submission.student}, **({"last_name": name} if name else {}))
            key = {"assignment_id": self._assignment, "student_id": submission.student}
            key = {
                "assignment_id": self._row("submitted_assignment", key)["id"],
                "notebook_id": self._notebook,
            }
            flagged = bool(
                self._row("submitted_notebook", key)["flagged"] or remarks.unreadable or remarks.doubts
            )
            owner = self._row("submitted_notebook", key, flagged=flagged)["id"]
            before, notices = self._marks(owner), {}
            for cell in self._graded:
                auto, old = scores.get(cell["name"]), before.get(cell["name"], Mark(0))
                needs = auto is None if old.manual is None else old.stale or cell["name"] in changed
                if needs and old.manual is not None:
                    notices[cell["name"].removeprefix("test_")] = _STALE.format(old.manual)
                self._row(
                    "grade",
                    {"cell_id": cell["id"], "notebook_id": owner},
                    auto_score=auto,
                    needs_manual_grade=needs,
                )
            for cell in self._commented:
                key = {"cell_id": cell["id"], "notebook_id": owner}
                self._row("comment", key, auto_comment=notices.get(cell["name"]))

    def _marks(self, owner: str) -> dict[str, Mark]:
        grades, comments, marks = self._by_cell("grade", owner), self._by_cell("comment", owner), {}
        notices = {
            c["name"]: comments[c["id"]]["auto_comment"] for c in self._commented if c["id"] in comments
        }
        for cell in self._graded:
            if g := grades.get(cell["id"]):
                manual, notice = g["manual_score"], notices.get(cell["name"].removeprefix("test_"))
                stale = (
                    bool(g["needs_manual_grade"]) and manual is not None and notice == _STALE.format(manual)
                )
                marks[cell["name"]] = Mark(
                    cell["max_score"], g["auto_score"], manual, g["extra_credit"] or 0.0, stale
                )
        return marks

    def students(self) -> dict[str, str]:
        """Map everyone that the gradebook knows to their name, if it has one."""
        rows = self._db.execute("SELECT id, first_name, last_name FROM student")
        return {student: " ".join(filter(None, names)) or student for student, *names in rows}

    def recorded(self, student: str | None = None) -> dict[str, sqlite3.Row]:
        """Return the submissions that have a result, by student."""
        rows = self._db.execute(
            "SELECT a.*, n.id AS owner, late_submission_penalty FROM submitted_assignment a "
            "JOIN submitted_notebook n ON n.assignment_id = a.id "
            "WHERE notebook_id = ?1 AND (?2 IS NULL OR student_id = ?2)",
            [self._notebook, student],
        )
        return {row["student_id"]: row for row in rows}

    def standings(self, student: str | None = None) -> dict[str, Standing]:
        """Read the scores. Late penalties follow the marks and the settings, so bring them up to date."""
        names, result = self.students(), {}
        with self._db:
            for who, row in self.recorded(student).items():
                standing = result[who] = Standing(who, names[who], self._marks(row["owner"]))
                comments = self._by_cell("comment", row["owner"])
                standing.comments = {
                    c["name"]: comments[c["id"]]["manual_comment"] or "" for c in self._commented
                }
                self._settle_lateness(standing, row)
        return result

    def _settle_lateness(self, standing: Standing, row: sqlite3.Row) -> None:
        submission = Submission(self.course, standing.student, self.hw)
        timestamp, extension = _time(row["timestamp"]), (_time(row["extension"]) or _EPOCH) - _EPOCH
        with suppress(ValueError):
            timestamp = submission.timestamp() if submission.folder.exists() else timestamp
        if timestamp != _time(row["timestamp"]):
            self._row("submitted_assignment", {"id": row["id"]}, timestamp=_text(timestamp))

        if timestamp and self._due:
            seconds = (timestamp - self._due - extension).total_seconds() - 60 * self.settings.grace_minutes
            standing.days_late = max(0, math.ceil(seconds / 86_400))
        else:  # Canvas says that work is late, but not by how much.
            standing.days_late = int(submission.origin().late and not extension)
        owed = standing.out_of * standing.days_late * self.settings.percent_per_day / 100
        standing.penalty = round(max(0.0, min(standing.earned, owed)), 4)
        if standing.penalty != (row["late_submission_penalty"] or 0.0):
            self._row(
                "submitted_notebook", {"id": row["owner"]}, late_submission_penalty=standing.penalty or None
            )


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def _text(moment: datetime | None) -> str | None:
    return moment.isoformat(" ", "microseconds") if moment else None
