"""All that the instructor gives which decides an assignment's scores."""

import json
from dataclasses import dataclass

from optcourse.checking import Suite
from optgrade.course import given, notebooks
from optgrade.course.digests import digest
from optgrade.course.folder import Course

from .suites import course_suites


@dataclass(frozen=True)
class Checks:
    """The suites, each cell's points, and the instructor's modules and data."""

    suites: list[Suite]
    points: dict[str, float]
    files: dict[str, bytes]

    @classmethod
    def of(cls, course: Course, hw: str) -> "Checks":
        released = notebooks.read(course.released(hw))
        return cls(
            course_suites(course, list(notebooks.exercise_points(released)), hw),
            notebooks.cell_points(released),
            given.contents(course, hw),
        )

    def digest(self) -> str:
        """It changes with a case, a weight, a tolerance or a file, but not with a hint or a statement."""
        scoring = [suite.for_scoring().to_json() for suite in self.suites]
        return digest([json.dumps([scoring, self.points, list(self.files)]), *self.files.values()])
