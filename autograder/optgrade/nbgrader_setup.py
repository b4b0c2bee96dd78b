"""Plug the course into nbgrader's own settings, so that its commands and Formgrader use our judge."""

import atexit
import os
import sysconfig
import textwrap
from pathlib import Path
from typing import Any

from nbconvert.exporters import HTMLExporter, NotebookExporter
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets.config import Config

from .course import notebooks
from .course.folder import Course, write_whole
from .course.settings import Settings
from .exercises.suites import pack_visible
from .grading import batch
from .grading.grader import Plan, close_graders, grader_for
from .records.gradebook import Book
from .records.results import class_results
from .reports import feedback
from .sandbox import confinement
from .submissions.submission import Submission

__all__ = ["configure"]

# Colab hides a cell behind this title, and JupyterLab shows it as the collapsed cell's first line.
_TITLE = "# @title The self-checks. Run this cell; there is nothing to read in it."

atexit.register(close_graders)


def configure(c: Config, root: Path) -> None:
    """Set nbgrader up for the course whose nbgrader_config.py is in `root`."""
    course = Course(root.resolve())
    settings = Settings.of(course)
    # nbgrader runs `alembic` from PATH to make a gradebook, which fails if the venv is not activated.
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)
    if path.split(os.pathsep)[0] != scripts:
        os.environ["PATH"] = scripts + os.pathsep + path
    if course.root in settings.exchange.parents:
        settings.exchange.mkdir(exist_ok=True)
    c.CourseDirectory.root = str(course.root)
    c.CourseDirectory.course_id = settings.course_id
    c.Exchange.root = str(settings.exchange)
    c.Exchange.assignment_dir = str(course.root.parent / "my-work")
    stock = GenerateAssignment.class_traits()["preprocessors"].default()
    c.GenerateAssignment.preprocessors = [EmbedChecks, *stock, KeepAsReleased]
    c.Autograde.pre_convert_hook = _accept_any_name
    c.Autograde.exporter_class = Judge
    c.GenerateFeedback.exporter_class = FeedbackPage


def _is_ours(course: Course, hw: str) -> bool:
    """An ordinary nbgrader assignment in the same course is left to nbgrader."""
    return hw in course.assignments() and notebooks.has_checks(notebooks.read(course.source(hw)))


def _course(component: Any) -> Course:
    return Course(Path(component.config.CourseDirectory.root))


class EmbedChecks(NbGraderPreprocessor):
    """Replace the source's preview with the visible cases themselves, so that the notebook stands alone."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        for cell in nb.cells:
            if notebooks.grade_id(cell) == notebooks.CHECKS_CELL:
                packed = textwrap.fill(pack_visible(_course(self), list(notebooks.exercise_points(nb))), 100)
                cell.source = f'{_TITLE}\noc.load_checks("""\n{packed}\n""")'
                cell.metadata.update(jupyter={"source_hidden": True}, cellView="form")
                nb.metadata["optcourse"] = {"assignment": resources["nbgrader"]["assignment"], "format": 1}
        return nb, resources


class KeepAsReleased(NbGraderPreprocessor):
    """Keep the copy that submissions are rebuilt on."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        course, hw = _course(self), resources["nbgrader"]["assignment"]
        if _is_ours(course, hw) and resources["nbgrader"]["notebook"] == hw:
            write_whole(course.as_released(hw), notebooks.dumps(nb))
        return nb, resources


def _accept_any_name(assignment: str, student: str, notebooks: list[str]) -> None:
    """nbgrader would drop a renamed notebook. Give it the expected name: Judge reads the whole folder."""
    folder = Path(notebooks[0]).parent
    if _is_ours(Course(folder.parents[2]), folder.name):
        notebooks[:] = [str(folder / f"{folder.name}.ipynb")]


class Judge(NotebookExporter):
    """nbgrader converts a submission twice, to sanitise it and to run it. The first pass here does both."""

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> tuple[Any, Any]:
        course, names = _course(self), resources["nbgrader"]
        if not _is_ours(course, names["assignment"]):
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
        course, names = _course(self), resources["nbgrader"]
        if not _is_ours(course, names["assignment"]):
            return super().from_filename(filename, resources, **kw)
        (result,) = class_results(course, names["assignment"], names["student"])
        return feedback.page(result), resources | {"output_extension": ".html"}
