"""What was last written for a platform or for the students, so that `status` can say when it is behind."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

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
        if result.status in (Status.GRADED, Status.EXCUSED) and (kind == Sent.SCORES or result.work):
            said[result.standing.student] = digest(parts)[:12]
    return said


def note_sent(course: Course, hw: str, kind: Sent, results: list[Result]) -> None:
    path = class_folder(course) / f"sent-{hw}.json"
    receipts = stored.read_record(_Receipts, path, FORMAT)
    receipts.said[kind] = _said(kind, results)
    stored.write_record(path, receipts)


def unsent(course: Course, hw: str, kind: Sent, results: list[Result]) -> list[str]:
    """Name the students whose finished result has not been written, or has changed since."""
    earlier = stored.read_record(_Receipts, class_folder(course) / f"sent-{hw}.json", FORMAT).said.get(
        kind, {}
    )
    return [student for student, said in _said(kind, results).items() if earlier.get(student) != said]
