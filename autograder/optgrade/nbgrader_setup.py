"""Plug the course into nbgrader's own settings, so that its commands and Formgrader use our judge."""

from functools import cache
from pathlib import Path

from nbgrader.apps.api import NbGraderAPI
from nbgrader.converters import Autograde
from traitlets.config import Config

from .course.folder import Course
from .grading.nbgrader_hooks import Collect, with_our_judge
from .publishing.generating import configure_release
from .reports.nbgrader_hooks import TABLES, FeedbackPage, ReleaseFeedback, with_penalties

__all__ = ["configure"]


def configure(c: Config, root: Path) -> None:
    """Set nbgrader up for the course whose nbgrader_config.py is in `root`."""
    configure_release(c, Course(root.resolve()))
    c.ExchangeFactory.collect = Collect
    c.ExchangeFactory.release_feedback = ReleaseFeedback
    c.GenerateFeedback.exporter_class = FeedbackPage
    c.Optcourse.configured = True
    _wrap_what_has_no_setting()


@cache
def _wrap_what_has_no_setting() -> None:
    """Each wrapper leaves alone the assignments, and the courses, that are not ours."""
    Autograde.start = with_our_judge(Autograde.start)
    for name in TABLES:
        setattr(NbGraderAPI, name, with_penalties(getattr(NbGraderAPI, name)))
