"""Plug the course into nbgrader's own settings, so that its commands and Formgrader use our judge."""

import atexit
from pathlib import Path
from typing import Any

from nbconvert.exporters import HTMLExporter, NotebookExporter
from traitlets.config import Config

from optgrade.grading.plan import Plan

from .course.folder import Course
from .course.notebooks import is_ours
from .grading import batch
from .grading.grader import close_graders, grader_for
from .publishing.generating import configure_release, course_of
from .records.gradebook import Book
from .records.results import class_results
from .reports import feedback
from .sandbox import confinement
from .submissions.submission import Submission

__all__ = ["configure"]

atexit.register(close_graders)


def configure(c: Config, root: Path) -> None:
    """Set nbgrader up for the course whose nbgrader_config.py is in `root`."""
    course = Course(root.resolve())
    configure_release(c, course)
    c.Autograde.pre_convert_hook = _accept_any_name
    c.Autograde.exporter_class = Judge
    c.GenerateFeedback.exporter_class = FeedbackPage


def _accept_any_name(assignment: str, student: str, notebooks: list[str]) -> None:
    """nbgrader would drop a renamed notebook. Give it the expected name: Judge reads the whole folder."""
    folder = Path(notebooks[0]).parent
    if is_ours(Course(folder.parents[2]), folder.name):
        notebooks[:] = [str(folder / f"{folder.name}.ipynb")]


class Judge(NotebookExporter):
    """nbgrader converts a submission twice, to sanitise it and to run it. The first pass here does both."""

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> tuple[Any, Any]:
        course, names = course_of(self), resources["nbgrader"]
        if not is_ours(course, names["assignment"]):
            return super().from_filename(filename, resources, **kw)
        submission = Submission(course, names["student"], names["assignment"])
        if Path(filename).parent == submission.folder:
            self.log.warning("Confinement: %s.", confinement.level())
            grader = grader_for(Plan.of(course, submission.hw))
            notebook = grader.grade(submission.entries(), submission.origin().newest_first)
            with Book.open(course, submission.hw) as book:
                batch.save(book, submission, notebook)
                book.standings(submission.student)
        return submission.autograded.read_text(encoding="utf-8"), resources | {"output_extension": ".ipynb"}


class FeedbackPage(HTMLExporter):
    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> tuple[Any, Any]:
        course, names = course_of(self), resources["nbgrader"]
        if not is_ours(course, names["assignment"]):
            return super().from_filename(filename, resources, **kw)
        (result,) = class_results(course, names["assignment"], names["student"])
        return feedback.page(result), resources | {"output_extension": ".html"}
