"""nbgrader's SQLite gradebook, which a release creates.

We read and write its tables directly. Its own interface takes seconds to import and commits after each
cell, which would cost more than the grading.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from uuid import uuid4

from optgrade.course.folder import Course, CourseError
from optgrade.course.nbgrader_options import gradebook_path

Value = str | float | None


class Database(sqlite3.Connection):
    def find(self, table: str, key: dict[str, Value]) -> sqlite3.Row | None:
        return self.execute(f"SELECT * FROM {table} WHERE {_matching(key)}", key).fetchone()

    def put(self, table: str, key: dict[str, Value], **values: Value) -> sqlite3.Row:
        """Add the row with this key or update it, and return it. Only our own names enter the SQL."""
        if self.find(table, key) is None:
            row = {"id": uuid4().hex, **key, **values}
            self.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)
        elif values:
            changes = ", ".join(f"{name} = :{name}" for name in values)
            self.execute(f"UPDATE {table} SET {changes} WHERE {_matching(key)}", key | values)
        stored = self.find(table, key)
        assert stored is not None
        return stored

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Take the lock before reading, so that a mark entered meanwhile is not written over."""
        with self:
            self.execute("BEGIN IMMEDIATE")
            yield


def _matching(key: dict[str, Value]) -> str:
    return " AND ".join(f"{name} = :{name}" for name in key)


@contextmanager
def connect(course: Course, hw: str) -> Iterator[Database]:
    path = gradebook_path(course)
    if not path.exists():
        raise CourseError(f"There is no gradebook yet. Run `optcourse release {hw}` first.")
    try:
        with closing(sqlite3.connect(path, timeout=30, factory=Database)) as database:
            database.row_factory = sqlite3.Row
            # Our one table. It is here so that a score and its basis are saved in one transaction.
            database.execute(
                "CREATE TABLE IF NOT EXISTS optcourse_basis "
                "(id TEXT, assignment TEXT, student TEXT, basis TEXT, PRIMARY KEY (assignment, student))"
            )
            yield database
    except sqlite3.DatabaseError as error:
        raise CourseError(f"The gradebook {path} cannot be used: {error}.") from None


def as_time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def as_text(moment: datetime | None) -> str | None:
    return moment.isoformat(" ", "microseconds") if moment else None
