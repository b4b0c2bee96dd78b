"""A student's folder in submitted/, and what is known of where it came from."""

import json
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from dateutil import parser

from optgrade.course import notebooks
from optgrade.course.archive import Entry, in_folder
from optgrade.course.folder import Course, CourseError, write_whole

RECEIPTS = ("timestamp.txt", "submission_secret.txt")


@dataclass
class Origin:
    """What a platform's download said. It is kept beside the folder, where no upload can replace it."""

    platform: str = ""
    id: str = ""
    name: str = ""
    late: bool = False
    newest_first: list[str] = field(default_factory=list)
    sequence: int = 0
    format: int = 1


@dataclass(frozen=True)
class Submission:
    course: Course
    student: str
    hw: str

    @property
    def folder(self) -> Path:
        return self.course.folder("submitted", self.student, self.hw)

    @property
    def autograded(self) -> Path:
        return self.course.folder("autograded", self.student, self.hw) / f"{self.hw}.ipynb"

    def last_graded(self) -> notebooks.Notebook:
        """The autograded notebook, or an empty one."""
        try:
            return notebooks.read(self.autograded)
        except (OSError, CourseError):
            return {"metadata": {}, "cells": []}

    @property
    def _origin_file(self) -> Path:
        return self.folder.with_name(f"{self.hw}.origin.json")

    def origin(self) -> Origin:
        return (
            Origin(**json.loads(self._origin_file.read_bytes())) if self._origin_file.exists() else Origin()
        )

    def save_origin(self, origin: Origin) -> None:
        write_whole(self._origin_file, json.dumps(vars(origin), indent=1).encode())

    def entries(self) -> list[Entry]:
        return [entry for entry in in_folder(self.folder) if entry.name not in RECEIPTS]

    def copy_receipts(self, target: Path) -> None:
        """Copy the files by which nbgrader's exchange returns feedback to the right student."""
        for name in RECEIPTS:
            if (path := self.folder / name).is_file() and not path.is_symlink():
                write_whole(target / name, path.read_bytes())

    def timestamp(self) -> datetime | None:
        """The time of handing in, in UTC without a zone. An unreadable one raises ValueError."""
        path = self.folder / "timestamp.txt"
        if not path.is_file():
            return None
        try:
            moment = parser.parse(path.read_text(encoding="utf-8-sig")[:100])
        except OverflowError as error:
            raise ValueError(error) from None
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
