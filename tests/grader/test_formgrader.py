"""The calls behind Formgrader's buttons and tables, and behind a student's Assignment List."""

import getpass

import pytest
from nbgrader.apps.api import NbGraderAPI
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeFactory
from traitlets.config import Config

from classroom import WRITTEN
from optgrade.course import notebooks
from optgrade.nbgrader_setup import configure
from optgrade.submissions.ledger import Ledger

STUDENT = getpass.getuser()


def formgrader(office):
    config = Config()
    configure(config, office.root)
    return NbGraderAPI(CourseDirectory(config=config), config=config)


def as_a_student(office, step):
    config = Config()
    config.Exchange.update(root=str(office.root / "exchange"), cache=str(office.folder / "cache"))
    config.Exchange.assignment_dir = str(office.folder / "home")
    config.CourseDirectory.update(course_id="optcourse", assignment_id="hw2")
    given = {"coursedir": CourseDirectory(config=config), "authenticator": Authenticator(config=config)}
    getattr(ExchangeFactory(), step)(config=config, **given).start()


def submit(office, notebook, name="hw2.ipynb"):
    (office.folder / "home/hw2").mkdir(parents=True, exist_ok=True)
    (office.folder / "home/hw2" / name).write_bytes(notebooks.dumps(notebook))
    as_a_student(office, "Submit")


def press(office, *buttons):
    api = formgrader(office)
    for button in buttons:
        outcome = api.autograde("hw2", STUDENT) if button == "autograde" else getattr(api, button)("hw2")
        assert outcome["success"], outcome


@pytest.mark.slow
def test_collect_and_autograde_keep_the_earlier_version_and_its_mark(office):
    submit(office, office.solved(**{WRITTEN: "First."}))
    press(office, "collect", "autograde")
    office.mark(STUDENT, WRITTEN, 6)
    submit(office, office.solved(**{WRITTEN: "Second."}))
    press(office, "collect", "autograde")
    assert office.outcome(STUDENT) == ("pending", "") and "an earlier version" in office.needs(STUDENT)
    assert len(Ledger(office.course, "hw2").histories[STUDENT].versions) == 2
    assert "First." in (office.root / f"submitted/{STUDENT}/hw2.earlier-1/hw2.ipynb").read_text("utf-8")


@pytest.mark.slow
def test_a_late_penalty_is_in_each_total_that_formgrader_shows(office):
    office.set_late_policy("2026-10-01T12:00:00Z")
    office.hand_in("ada", office.solved(**{WRITTEN: "Because."}))
    office.hand_in("ada", b"2026-10-03 10:00:00.000000 UTC", "timestamp.txt")
    office.grade()
    office.mark("ada", WRITTEN, 6)
    api = formgrader(office)
    shown = [
        api.get_submission("hw2", "ada"),
        api.get_student("ada"),
        *api.get_submissions("hw2"),
        *api.get_students(),
        *(row for row in api.get_student_submissions("ada") if row["name"] == "hw2"),
        *api.get_notebook_submissions("hw2", "hw2"),
        *api.get_student_notebook_submissions("ada", "hw2"),
    ]
    assert [row["score"] for row in shown] == [40] * 7 and office.outcome("ada") == ("graded", "40")


def test_autograde_gives_a_pdf_its_cause(office):
    office.hand_in("ada", b"%PDF-1.7", "hw2.pdf")
    outcome = formgrader(office).autograde("hw2", "ada")
    assert outcome["success"] and "it is a PDF" in outcome["log"]


@pytest.mark.slow
def test_feedback_reaches_a_renamed_notebook_although_another_student_came_by_another_way(office):
    submit(office, office.solved(), "hw2-Copy1.ipynb")
    press(office, "collect")
    office.grade({"aaron.ipynb": office.solved()})
    press(office, "generate_feedback", "release_feedback")
    as_a_student(office, "FetchFeedback")
    (page,) = office.folder.glob("home/hw2/feedback/*/*.html")
    assert "<b>44 / 50</b>" in page.read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_typo_in_the_settings_leaves_the_tables_and_is_named_at_each_button(office):
    office.grade({"ada.ipynb": office.solved()})
    (office.root / "course.toml").write_text("[late]\npercent_per_dya = 10\n")
    api = formgrader(office)
    assert [row["student"] for row in api.get_submissions("hw2")] == ["ada"]
    assert "percent_per_dya" in str(api.autograde("hw2", "ada"))
