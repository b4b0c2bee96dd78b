"""All that grading an assignment needs."""

import json
from dataclasses import dataclass
from functools import cached_property

from optgrade.course import notebooks
from optgrade.course.digests import digest, software
from optgrade.course.folder import Course
from optgrade.course.notebooks import Notebook
from optgrade.exercises.checks import Checks


@dataclass(frozen=True)
class Plan:
    """It holds the hidden cases, so it stays with the judge.

    `earlier` are the releases that this one replaced, and `private` the folders that student code must not
    read.
    """

    hw: str
    released: Notebook
    earlier: list[Notebook]
    checks: Checks
    private: list[str]

    @classmethod
    def of(cls, course: Course, hw: str) -> "Plan":
        released = notebooks.read(course.released(hw))
        earlier = [notebooks.read(path) for path in sorted(course.earlier_releases(hw).glob("*.ipynb"))]
        return cls(hw, released, earlier, Checks.of(course, hw), [str(course.root), str(course.lectures)])

    @cached_property
    def checks_digest(self) -> str:
        return self.checks.digest()

    @cached_property
    def key(self) -> str:
        """It changes with anything that could change a result, even a hint or this software."""
        suites = [suite.to_json() for suite in self.checks.suites]
        return digest([software(), self.checks_digest, json.dumps([self.released, self.earlier, suites])])

    def key_for(self, work: str) -> str:
        return digest([self.key, work])
