"""All that grading an assignment needs."""

import json
from dataclasses import dataclass

from optcourse.checking import Suite
from optgrade.course import notebooks
from optgrade.course.archive import in_folder
from optgrade.course.digests import digest, software
from optgrade.course.folder import Course
from optgrade.course.notebooks import Notebook
from optgrade.exercises.suites import course_suites


@dataclass(frozen=True)
class Plan:
    """It holds the hidden cases, so it stays with the judge.

    `files` lie beside the notebook, and `private` are the folders that student code must not read.
    """

    hw: str
    released: Notebook
    suites: list[Suite]
    files: dict[str, bytes]
    private: list[str]
    key: str

    @classmethod
    def of(cls, course: Course, hw: str) -> "Plan":
        released = notebooks.read(course.released(hw))
        suites = course_suites(course, list(notebooks.exercise_points(released)))
        beside = in_folder(course.source(hw).parent)
        files = {entry.name: entry.read() for entry in beside if not entry.name.endswith(".ipynb")}
        as_text = json.dumps([released, *(suite.to_json() for suite in suites)])
        key = digest([software(), as_text, *files.values()])
        return cls(hw, released, suites, files, [str(course.root), str(course.lectures)], key)

    def key_for(self, work: str) -> str:
        return digest([self.key, work])
