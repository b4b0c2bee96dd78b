"""A student's folders for one assignment, as nbgrader lays them out."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from optgrade.course import notebooks
from optgrade.course.archive import Entry, fingerprint, in_folder
from optgrade.course.folder import Course, CourseError, write_whole

# What nbgrader's exchange adds: the time of handing in, and the key by which feedback goes back.
TIMESTAMP, SECRET = RECEIPTS = ("timestamp.txt", "submission_secret.txt")


def own_files(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.name not in RECEIPTS]


def work_in(entries: Sequence[Entry]) -> str:
    return fingerprint(own_files(entries))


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

    def entries(self) -> list[Entry]:
        return own_files(in_folder(self.folder))

    def copy_receipts(self, target: Path) -> None:
        for name in RECEIPTS:
            path = self.folder / name
            if path.is_file() and not path.is_symlink():
                write_whole(target / name, path.read_bytes())
