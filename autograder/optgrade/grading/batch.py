"""Grade a class: many workers, one writer, and each result saved as it comes."""

import ast
import fcntl
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from optgrade.course import notebooks
from optgrade.course.archive import fingerprint
from optgrade.course.folder import Course, CourseError, write_whole
from optgrade.records.gradebook import Book
from optgrade.records.remarks import Remarks
from optgrade.submissions.definitions import last_definitions
from optgrade.submissions.submission import Submission
from optgrade.submissions.written import ELSEWHERE

from .plan import Plan
from .workers import Cluster, Cores, Job, cores


@contextmanager
def exclusively(course: Course) -> Iterator[None]:
    """The system drops this lock when its process ends, however it ends."""
    with (course.root / ".grading.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CourseError(
                "Another `optcourse grade` is running on this course. Wait for it to end."
            ) from None
        yield


def due_for_grading(course: Course, plan: Plan, force: bool = False) -> list[Job]:
    """List the submissions that are new, or have changed, or were graded with other checks."""
    with Book.open(course, plan.hw) as book:
        jobs, recorded = [], book.recorded()
    for student in course.students("submitted", plan.hw):
        submission = Submission(course, student, plan.hw)
        entries = submission.entries()
        work = fingerprint(entries)
        if force or student not in recorded or Remarks.of(submission.last_graded()).key != plan.key_for(work):
            jobs.append(Job(student, entries, submission.origin().newest_first, work))
    return jobs


def _what_is_marked(notebook: notebooks.Notebook) -> dict[str, object]:
    """For each cell with points, all that a mark by hand rests on."""
    remarks, defined = Remarks.of(notebook), last_definitions(notebook)
    reports, seen = dict(notebooks.reports(notebook)), dict[str, object]()
    for cell in notebook["cells"]:
        name, points = notebooks.grade_id(cell), notebooks.role(cell).get("points", 0)
        if remarks.unreadable or notebooks.role(cell).get("task") or ELSEWHERE in cell["source"]:
            seen[name] = points, remarks.work
        elif (exercise := name.removeprefix("test_")) in reports and notebooks.is_test(cell):
            code = ast.dump(defined[exercise].node) if exercise in defined else remarks.work
            seen[name] = points, code, reports[exercise].points(points)
        else:
            seen[name] = points, cell["source"].split(), cell.get("attachments")
    return seen


def save(book: Book, submission: Submission, notebook: notebooks.Notebook) -> None:
    """The notebook goes last. It carries the key, so a run killed before that grades the submission again."""
    changed = []
    if Remarks.of(earlier := submission.last_graded()).work:
        then, now = _what_is_marked(earlier), _what_is_marked(notebook)
        changed = [name for name in now if now[name] != then.get(name)]
    book.record(submission, notebook, changed)
    submission.copy_receipts(submission.autograded.parent)
    write_whole(submission.autograded, notebooks.dumps(notebook))


def grade(
    course: Course,
    plan: Plan,
    jobs: list[Job],
    *,
    processes: int | None = None,
    scheduler: str | None = None,
    started: Callable[[str], object] = print,
    finished: Callable[[], object] = lambda: None,
) -> None:
    """`started` is given the level of confinement, and `finished` is called after each result."""
    with closing(
        Cluster(plan, jobs, scheduler) if scheduler else Cores(plan, jobs, processes or cores())
    ) as workers:
        started(workers.level)
        with Book.open(course, plan.hw) as book:
            for student, notebook in workers.results():
                save(book, Submission(course, student, plan.hw), notebook)
                finished()
