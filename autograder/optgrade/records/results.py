"""Where each student stands: their scores from the gradebook, with what the grader found."""

from dataclasses import dataclass
from enum import StrEnum

from optcourse.checking import Report
from optgrade.course import notebooks
from optgrade.course.archive import fingerprint
from optgrade.course.folder import Course
from optgrade.submissions.submission import Submission

from .gradebook import Book, Standing
from .remarks import Remarks


class Status(StrEnum):
    GRADED = "graded"
    PENDING = "pending"
    UNREADABLE = "unreadable"
    MISSING = "missing"


@dataclass
class Result:
    submission: Submission
    standing: Standing
    status: Status
    remarks: Remarks
    reports: dict[str, Report]
    needs: list[str]
    outdated: bool = False

    def notebook(self) -> notebooks.Notebook:
        """Read it again on demand: a class's notebooks together would not fit in memory."""
        return notebooks.read(self.submission.autograded)

    def mistakes(self) -> list[tuple[str, str]]:
        return [
            (name, hint.mistake.replace("_", " ")) for name, r in self.reports.items() for hint in r.hints
        ]


def class_results(course: Course, hw: str, student: str | None = None) -> list[Result]:
    """Cover everyone who handed in, and everyone else whom the gradebook knows."""
    with Book.open(course, hw) as book:
        standings, names = book.standings(student), book.students()
    everyone = [student] if student else sorted({*names, *course.students("submitted", hw)}, key=str.casefold)
    results = [_result(Submission(course, s, hw), standings.get(s), names.get(s, s)) for s in everyone]
    # A folder that was renamed leaves its old result in the gradebook.
    here = {result.remarks.work for result in results if result.submission.folder.is_dir()} - {""}
    return [r for r in results if r.submission.folder.is_dir() or r.remarks.work not in here]


def _result(submission: Submission, standing: Standing | None, name: str) -> Result:
    handed_in, remarks = submission.folder.is_dir(), Remarks(submission.hw)
    ungraded = f"Not graded since it was handed in. Run `optcourse grade {submission.hw}`."
    if standing is None:
        status = Status.PENDING if handed_in else Status.MISSING
        return Result(
            submission,
            Standing(submission.student, name),
            status,
            remarks,
            {},
            [ungraded] * handed_in,
            handed_in,
        )
    remarks = Remarks.of(notebook := submission.last_graded())
    worth = {notebooks.grade_id(cell): notebooks.role(cell).get("points") for cell in notebook["cells"]}
    replaced = handed_in and remarks.work not in ("", fingerprint(submission.entries()))
    reweighted = any(worth.get(cell, mark.out_of) != mark.out_of for cell, mark in standing.marks.items())
    outdated, unmarked = replaced or reweighted, any(m.points is None for m in standing.marks.values())
    stale = [cell for cell, mark in standing.marks.items() if mark.stale]
    status = Status.PENDING if unmarked or outdated or stale else Status.GRADED

    needs = [ungraded] * replaced + remarks.doubts
    if remarks.unreadable and unmarked and not outdated:
        status = Status.UNREADABLE
        needs.append(f"Unreadable. {remarks.unreadable}")
    if reweighted:
        needs.append(f"Its points have changed since it was graded. Run `optcourse grade {submission.hw}`.")
    if stale:
        mend = "In Formgrader, change it or press Resolve"
        needs.append(f"The mark by hand on {', '.join(stale)} was given to an earlier version. {mend}.")
    if not handed_in:
        needs.append("Its folder is gone from submitted/, so this is its last score.")
    try:
        submission.timestamp()
    except ValueError:
        needs.append("Its timestamp.txt is not a time, so lateness is unknown.")
    return Result(submission, standing, status, remarks, dict(notebooks.reports(notebook)), needs, outdated)
