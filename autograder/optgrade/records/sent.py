"""What was last written for a platform or for the students, so that `status` can say when it is behind."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path

from optgrade.course import stored
from optgrade.course.digests import digest
from optgrade.course.folder import Course

from .enrolment import class_folder
from .results import Result, Status

FORMAT = 1


class Sent(StrEnum):
    SCORES = auto()
    FEEDBACK = auto()


@dataclass
class _Receipts:
    """For each kind of thing that was sent, a digest of what it said of each student."""

    format: int = FORMAT
    said: dict[str, dict[str, str]] = field(default_factory=dict)


def _said(kind: Sent, results: list[Result]) -> dict[str, str]:
    said = {}
    for result in results:
        parts = [result.status, f"{result.score:g}"]
        if kind == Sent.FEEDBACK:
            parts += [result.work, *result.standing.comments.values()]
        is_finished = result.status in (Status.GRADED, Status.EXCUSED) and result.is_on_the_roster
        if is_finished and (kind == Sent.SCORES or result.handed_in):
            said[result.standing.student] = digest(parts)[:12]
    return said


def _path(course: Course, hw: str) -> Path:
    return class_folder(course) / f"sent-{hw}.json"


def _last_said(course: Course, hw: str, kind: Sent) -> dict[str, str]:
    return stored.read_record(_Receipts, _path(course, hw), FORMAT).said.get(kind, {})


def note_sent(course: Course, hw: str, kind: Sent, results: list[Result]) -> None:
    """The platform still has what was sent earlier for a student who is now pending."""
    receipts = stored.read_record(_Receipts, _path(course, hw), FORMAT)
    gone = withdrawn(course, hw, results)
    earlier = {student: said for student, said in receipts.said.get(kind, {}).items() if student not in gone}
    receipts.said[kind] = earlier | _said(kind, results)
    stored.write_record(_path(course, hw), receipts)


def withdrawn(course: Course, hw: str, results: list[Result]) -> list[str]:
    """Name the students for whom a score was exported, and who now have no work."""
    exported = _last_said(course, hw, Sent.SCORES)
    return [
        r.standing.student for r in results if r.status == Status.MISSING and r.standing.student in exported
    ]


def unsent(course: Course, hw: str, kind: Sent, results: list[Result]) -> list[str]:
    """Name the students whose finished result has not been written, or has changed since."""
    earlier = _last_said(course, hw, kind)
    changed = [student for student, said in _said(kind, results).items() if earlier.get(student) != said]
    return changed + (withdrawn(course, hw, results) if kind == Sent.SCORES else [])
