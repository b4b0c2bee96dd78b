from datetime import datetime

import pytest

from classroom import ACCEPTS_NAN, WRITTEN
from optgrade.records.lateness import note_on_due_date


def hand_in(office, student, stamp, **answers):
    office.hand_in(student, office.solved(**answers))
    office.hand_in(student, stamp.encode(), "timestamp.txt")


def test_lateness_follows_the_settings_and_the_marks(office):
    settings = "[late]\npercent_per_day = 20\ngrace_minutes = 15\n[due]\nhw2 = 2027-02-01T23:00:00+01:00\n"
    (office.root / "course.toml").write_text(settings)
    times = {"grace": "01 22:15:00", "one": "01 22:15:01", "two": "03 10:00:00", "nine": "10 10:00:00"}
    for student, moment in times.items():
        hand_in(office, student, f"2027-02-{moment}.000000 UTC")
    office.grade()
    office.mark("nine", WRITTEN, 6)
    scores = {student: row["score"] for student, row in office.rows().items()}
    assert scores == {"grace": "44", "one": "34", "two": "24", "nine": "0"}
    with office.gradebook() as book:
        assert book.find_submission("hw2", "nine").late_submission_penalty == 50

    (office.root / "course.toml").write_text(settings.split("[due]")[0])
    assert [row["score"] for row in office.rows().values()] == ["44", "50", "44", "44"]


@pytest.mark.parametrize(
    "stamp, outcome",
    [
        ("2027-01-20 12:31:00.000000 CET", ("graded", "44")),
        ("2027-01-20 10:00:00.000000 EST", ("graded", "39")),
        ("2027-01-20 10:00:00.000000 CST", ("pending", "")),  # Early in China, late in Chicago.
        ("2027-01-18 10:00:00.000000 CST", ("graded", "44")),
        ("last night", ("pending", "")),
    ],
)
def test_a_stamp_counts_in_its_own_zone_or_goes_to_a_person(office, stamp, outcome):
    office.set_late_policy("2027-01-20T12:00:00Z")
    hand_in(office, "ada", stamp)
    office.grade()
    assert office.outcome("ada") == outcome


@pytest.mark.slow
def test_a_penalty_does_not_vanish_when_work_comes_again_with_no_time(office):
    office.set_late_policy("2020-01-01T12:00:00Z")
    hand_in(office, "ada", "2020-01-01 15:00:00 UTC", armijo=ACCEPTS_NAN)
    assert office.grade()["ada"]["score"] == "38"
    office.grade({"ada.ipynb": office.solved()})
    assert office.outcome("ada") == ("pending", "") and "with no time" in office.needs("ada")
    office.accept("ada")
    assert office.outcome("ada") == ("graded", "39")


def test_canvass_late_flag_outlasts_a_file_that_came_another_way(office):
    office.set_late_policy()
    office.grade({"lovelaceada_LATE_101_5_hw2.ipynb": office.solved(armijo=ACCEPTS_NAN)})
    office.take_in({"hw2.ipynb": office.solved()}, student="101")
    assert office.grade()["lovelaceada_101"]["score"] == "39"


def test_of_formgrader_and_the_settings_the_last_to_change_the_due_date_holds(office):
    office.set_late_policy("2026-10-01T12:00:00Z")
    hand_in(office, "ada", "2026-10-03 10:00:00 UTC")
    assert office.grade()["ada"]["score"] == "34"
    with office.gradebook() as book:
        book.update_or_create_assignment("hw2", duedate=datetime(2026, 10, 5))
    assert office.grade()["ada"]["score"] == "44"
    assert "changed in Formgrader, to 2026-10-05" in note_on_due_date(office.course, "hw2")[0]
    office.set_late_policy("2026-10-02T12:00:00Z")
    assert office.outcome("ada") == ("graded", "39") and not note_on_due_date(office.course, "hw2")
