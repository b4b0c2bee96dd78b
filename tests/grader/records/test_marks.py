"""A mark belongs to the content that it was given to, and a score to the checks that it came from."""

import pytest

from classroom import ACCEPTS_NAN, RIGHT, WRITTEN
from optgrade.publishing.release import release
from optgrade.records.marks import ByHand, CellHistory


def hand_in(office, **answers):
    office.hand_in("ada", office.solved(**answers))
    office.grade()
    return office.outcome("ada")


@pytest.mark.slow
def test_a_mark_stops_counting_when_its_answer_changes_and_comes_back_with_it(office):
    hand_in(office, **{WRITTEN: "First."})
    office.mark("ada", WRITTEN, 6, "Good.")
    assert hand_in(office, **{WRITTEN: "Second."}) == ("pending", "")
    office.mark("ada", WRITTEN, 2, "Worse.")
    assert office.outcome("ada") == ("graded", "46")
    assert hand_in(office, **{WRITTEN: "First.\n"}) == ("graded", "50")
    assert office.result("ada").standing.comments[WRITTEN] == "Good."
    assert hand_in(office, **{WRITTEN: "Second."}) == ("graded", "46")


def test_extra_credit_does_not_outlast_its_answer(office):
    hand_in(office, **{WRITTEN: "First."})
    with office.gradebook() as book:
        grade = book.find_grade(WRITTEN, "hw2", "hw2", "ada")
        grade.manual_score, grade.extra_credit, grade.needs_manual_grade = 0, 2, False
        book.db.commit()
    assert office.outcome("ada") == ("graded", "46")
    assert hand_in(office) == ("pending", "")
    assert office.rows(zero=["pending"])["ada"]["score"] == "44"


@pytest.mark.slow
def test_a_mark_on_code_follows_its_helpers_but_not_its_comments(office):
    answer = "def helper(): return 1\n" + ACCEPTS_NAN.replace("    if slope", "    helper()\n    if slope")
    hand_in(office, armijo=answer)
    office.mark("ada", "test_armijo", 5.5)
    assert hand_in(office, armijo=f"# Mine.\n{answer}", exact=RIGHT["exact"] + "\n1") == ("graded", "43.5")
    assert hand_in(office, armijo=answer.replace("return 1", "return 2")) == ("pending", "")


@pytest.mark.slow
def test_a_score_is_not_exported_once_the_checks_or_the_work_have_changed(office):
    hand_in(office, armijo=ACCEPTS_NAN)
    office.hand_in("ada", office.solved())
    assert office.outcome("ada") == ("pending", "") and "Not graded since" in office.needs("ada")
    office.hand_in("ada", office.solved(armijo=ACCEPTS_NAN))
    assert office.outcome("ada") == ("graded", "43")

    with (office.root / "exercises/armijo.py").open("a") as file:
        file.write("\nexercise.checks[2].weight = 7\n")
    assert office.outcome("ada") == ("pending", "") and "checks or points" in office.needs("ada")
    assert office.rows(zero=["pending"])["ada"]["score"] == ""


@pytest.mark.slow
def test_correcting_a_statement_changes_no_score_or_mark(office):
    office.hand_in("blank", office.solved())
    hand_in(office, **{WRITTEN: "First."})
    office.mark("ada", WRITTEN, 6)
    before = office.rows()
    office.edit("source/hw2/hw2.ipynb", "in two or three sentences", "in a few sentences")
    release(office.course, "hw2")
    assert office.rows() == office.grade() == before and before["blank"]["status"] == "graded"
    assert not office.result("blank").remarks.repairs


@pytest.mark.slow
def test_a_name_that_was_edited_in_formgrader_stays(office):
    office.grade({"Ada Lovelace_7_assignsubmission_file/hw2.ipynb": office.solved()})
    with office.gradebook() as book:
        book.update_or_create_student("Ada Lovelace_7", last_name="King", first_name="Ada")
    assert office.grade(force=True)["Ada Lovelace_7"]["name"] == "Ada King"


def test_resolve_gives_a_carried_mark_to_the_new_content():
    history, six = CellHistory("first"), ByHand(manual=6)
    history.observe(six, auto=None, flagged=False)
    assert history.move_to("second", six, auto=None, doubted=False) == six == history.carried
    history.observe(six, auto=None, flagged=True)
    assert history.carried and "second" not in history.given
    history.observe(six, auto=None, flagged=False)
    assert not history.carried and history.given == {"first": six, "second": six}
