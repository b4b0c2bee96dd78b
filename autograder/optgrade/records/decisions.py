"""What the instructor has decided for single students: extensions, excuses and scores set by hand."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum, auto

from optgrade.course import stored
from optgrade.course.folder import Course

from .enrolment import class_folder

FORMAT = 1


class Verdict(StrEnum):
    EXTENDED = auto()
    EXCUSED = auto()
    SET_ASIDE = auto()  # Work that is nobody's on the roster. It counts again if its student joins.
    OVERRIDDEN = auto()
    AS_GRADED = auto()


@dataclass
class Decision:
    """An override's `score` belongs to the `work`, and the points, that it was given to."""

    hw: str
    student: str
    verdict: Verdict
    reason: str = ""
    days: float = 0.0
    score: float = 0.0
    out_of: float = 0.0
    work: str = ""
    made: str = field(default_factory=lambda: f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}")
    on_canvas: bool = False


@dataclass
class _Log:
    format: int = FORMAT
    decisions: list[Decision] = field(default_factory=list)


class Decisions:
    """Each is kept. The last extension holds, and so does the last of the others."""

    def __init__(self, course: Course, hw: str) -> None:
        self._path = class_folder(course) / "decisions.json"
        self._log = stored.read_record(_Log, self._path, FORMAT)
        here = [decision for decision in self._log.decisions if decision.hw == hw]
        self.extensions = {d.student: d.days for d in here if d.verdict == Verdict.EXTENDED}
        self.rulings = {d.student: d for d in here if d.verdict != Verdict.EXTENDED}

    def days(self, students: Iterable[str]) -> float:
        return max((self.extensions.get(student, 0.0) for student in students), default=0.0)

    def ruling(self, *names: str) -> Decision | None:
        """Return what was last decided under the first of these names that has a ruling."""
        return next((self.rulings[name] for name in names if name in self.rulings), None)

    def add(self, decisions: Iterable[Decision]) -> None:
        self._log.decisions += decisions
        stored.write_record(self._path, self._log)
