"""Each person's result: groups, strangers, extensions, excuses and scores set by hand."""

import pytest

from classroom import ACCEPTS_NAN
from optgrade.course.folder import CourseError

CLASS = [
    ["Student", "ID", "SIS Login ID", "Section", "Group", "hw2 (7)"],
    ["Points Possible", "", "", "", "", "100"],
    ["Lovelace, Ada", "101", "ada", "A", "Red", ""],
    ["Li, Bo", "102", "bo", "A", "Red", ""],
    ["Young, Cy", "103", "cy", "A", "Blue", ""],
]
WITHOUT_GROUPS = [row[:4] + row[5:] for row in CLASS]
WORKSHEET = [
    ["Identifier", "Full name", "Email address", "Grade", "Maximum Grade", "Last modified (grade)"],
    ["Participant 1", "Sam Lee", "sl1@x.edu", "", "50.00", "-"],
    ["Participant 2", "Sam Lee", "sl2@x.edu", "", "50.00", "-"],
    ["Participant 3", "Cy Young", "cy@x.edu", "", "50.00", "-"],
]


def scores(office):
    """Each row's score in the totals, which an export with no file must agree with."""
    in_totals = [row["hw2"] for row in office.totals().values()]
    exported = office.rows(zero=["missing"])
    assert in_totals == [exported[student]["score"] for student in office.totals()]
    return in_totals


def test_one_members_override_is_theirs_alone_and_waits_if_the_work_changes(office):
    office.enrol(CLASS)
    office.grade({"red_101_5_hw2.ipynb": office.solved(armijo=ACCEPTS_NAN)})
    office.command("override", "hw2", "ada", 20, "--reason", "Oral exam")
    office.command("excuse", "hw2", "cy")
    assert [row[-1] for row in office.upload("canvas")[0]] == ["hw2 (7)", "86", "40", "EX"]
    assert [row[-1] for row in office.fill_in("canvas", WITHOUT_GROUPS)[0][1:]] == ["40", "86", "EX"]
    office.command("feedback", "hw2")
    assert "Oral exam" not in office.feedback("lovelaceada_101")

    office.grade({"red_102_9_hw2.ipynb": office.solved()})
    assert scores(office) == ["44", "", ""] and "since you set the score to 20" in office.command("status")
    office.command("override", "hw2", "ada", "--remove")
    assert scores(office) == ["44", "44", ""]
    with pytest.raises(CourseError, match="from 0 to 50, not 440"):
        office.command("override", "hw2", "ada", 440, "--reason", "A slip")


@pytest.mark.slow
def test_a_teammate_gets_no_zero_while_the_groups_are_unknown_and_new_groups_move_no_score(office):
    office.enrol(WITHOUT_GROUPS)
    office.grade({"red_101_5_hw2.ipynb": office.solved()})
    assert scores(office) == ["", "44", ""]
    assert [row[1] for row in office.fill_in("canvas", WITHOUT_GROUPS, zero=["missing"])[0]] == ["ID", "101"]
    office.enrol(CLASS)
    assert scores(office) == ["44", "44", "0"]

    swapped = [*CLASS[:3], CLASS[3][:4] + ["Blue", ""], CLASS[4][:4] + ["Red", ""]]
    assert "hw2 keeps the groups" in office.enrol(swapped)
    assert scores(office) == ["44", "44", "0"]
    with pytest.raises(CourseError, match="different groups"):
        office.fill_in("canvas", swapped)
    office.enrol(swapped, "--for", "hw2")
    assert scores(office) == ["0", "44", "44"]


@pytest.mark.slow
def test_a_members_emailed_file_and_extension_are_the_groups(office):
    office.set_late_policy()
    office.enrol(CLASS)
    office.grade({"red_LATE_101_5_hw2.ipynb": office.solved(armijo=ACCEPTS_NAN)})
    assert scores(office) == ["38", "38", "0"]
    office.take_in({"hw2.ipynb": office.solved()}, student="Bo Li")
    office.grade()
    office.command("extend", "hw2", "bo", "--days", 2)
    assert scores(office) == ["44", "44", "0"]
    office.command("extend", "hw2", "bo", "--days", 0)
    assert scores(office) == ["39", "39", "0"]


def test_an_extension_given_in_advance_moves_the_deadline(office):
    office.set_late_policy(due="2026-10-01T12:00:00Z")
    office.enrol(CLASS)
    office.command("extend", "hw2", "ada", "--days", 2)
    for student in ("ada", "bo"):
        office.hand_in(student, office.solved())
        office.hand_in(student, b"2026-10-04 11:00:00.0 UTC", "timestamp.txt")
    office.grade()
    assert scores(office) == ["29", "39", "0"]


@pytest.mark.slow
def test_nobody_is_missing_while_some_work_has_no_owner(office):
    office.enrol(WITHOUT_GROUPS)
    office.grade({"ada.ipynb": office.solved(), "bobby.ipynb": office.solved(armijo=ACCEPTS_NAN)})
    assert scores(office) == ["", "44", ""] and "the work in bobby may be theirs" in office.command("status")
    office.command("excuse", "hw2", "bobby")
    assert scores(office) == ["0", "44", "0"]
    office.command("excuse", "hw2", "bobby", "--remove")
    office.command("grade", "hw2", "assignments/submitted/bobby/hw2", "--student", "bo")
    assert scores(office) == ["43", "44", "0"]


@pytest.mark.slow
def test_moodles_namesakes_wait_for_that_assignments_worksheet(office):
    office.enrol(WORKSHEET)
    office.grade(
        {f"{who}_assignsubmission_file/a.ipynb": office.solved() for who in ("Sam Lee_12", "Cy Young_13")}
    )
    assert scores(office) == ["44", "", ""]
    rows, said = office.upload("moodle")
    assert rows[1:] == [["Participant 13", "Cy Young", "44", "-"]] and "--for hw2" in said

    office.enrol(
        [WORKSHEET[0], *([f"Participant 1{row[0][-1]}", *row[1:4], "10", "-"] for row in WORKSHEET[1:])]
    )
    assert scores(office) == ["44", "0", "44"]
    assert [row[::2] for row in office.upload("moodle")[0][1:]] == [
        ["Participant 13", "8.8"],
        ["Participant 11", ""],
        ["Participant 12", "8.8"],
    ]


def test_without_a_roster_a_folder_is_a_person(office):
    office.grade({"ada.ipynb": office.solved(), "bo.ipynb": b"not a notebook"})
    assert scores(office) == ["44", ""]
    office.command("override", "hw2", "bo", 12.5, "--reason", "=Marked <b>on paper</b>")
    assert scores(office) == ["44", "12.5"]
    office.command("feedback", "hw2")
    assert "12.5 / 50.</b> =Marked &lt;b&gt;on paper" in office.feedback("bo")


@pytest.mark.slow
def test_a_joiner_never_takes_a_namesakes_place(office):
    office.enrol([WORKSHEET[0], WORKSHEET[1], WORKSHEET[3]])
    office.grade(
        {"Sam Lee_2_assignsubmission_file/a.ipynb": office.solved()}
    )  # Nothing tells them apart yet.
    office.grade({"Cy Young_3_assignsubmission_file/a.ipynb": office.solved()})
    assert scores(office) == ["44", ""]
    office.enrol(WORKSHEET)
    office.take_in({"hw2.ipynb": office.solved(armijo=ACCEPTS_NAN)}, student="sl1@x.edu")
    office.grade()
    assert scores(office) == ["44", "43", "44"]


@pytest.mark.slow
def test_a_second_canvas_id_under_one_name_is_another_person(office):
    office.enrol([["Name"], ["Sam Lee"]])
    office.grade({"leesam_101_5_hw2.ipynb": office.solved(armijo=ACCEPTS_NAN)})
    office.grade({"leesam_104_6_hw2.ipynb": office.solved()})
    assert scores(office) == ["43"] and "not known whose work this is" in office.command("status")


@pytest.mark.slow
def test_an_override_follows_work_whose_owners_become_known(office):
    office.grade({"anon_Q7k2p_5_hw2.ipynb": office.solved()})
    office.command("override", "hw2", "anon_Q7k2p", 10, "--reason", "Copied")
    office.grade({"red_101_5_hw2.ipynb": office.solved()})
    assert scores(office) == ["10"]
    office.enrol(CLASS)
    assert scores(office) == ["10", "10", "0"]


@pytest.mark.slow
def test_evidence_that_the_groups_are_others_holds_their_scores(office):
    office.enrol(CLASS)
    office.grade(
        {"blue_102_5_hw2.ipynb": office.solved(), "red_101_6_hw2.ipynb": office.solved(armijo=ACCEPTS_NAN)}
    )
    assert scores(office) == ["", "43", ""] and "--for hw2" in office.command("status")


@pytest.mark.slow
def test_a_file_that_a_member_emailed_first_holds_the_groups_score(office):
    office.enrol(CLASS)
    office.take_in({"hw2.ipynb": office.solved()}, student="ada")
    office.grade({"red_102_5_hw2.ipynb": office.solved(armijo=ACCEPTS_NAN)})
    assert scores(office) == ["", "", "0"] and "--student GROUP" in office.command("status")
    office.take_in({"hw2.ipynb": office.solved()}, student="Red")
    office.grade()
    assert scores(office) == ["44", "44", "0"]


@pytest.mark.slow
def test_the_last_word_on_an_excuse_holds_and_setting_aside_is_none(office):
    office.enrol(WITHOUT_GROUPS[:4])
    office.grade({"youngcy_103_5_hw2.ipynb": office.solved()})
    office.command("excuse", "hw2", "103")
    office.command("excuse", "hw2", "bo", "--remove")
    excused = [*WITHOUT_GROUPS[:3], [*WITHOUT_GROUPS[3][:-1], "EX"], WITHOUT_GROUPS[4]]
    office.enrol(excused)
    assert scores(office) == ["", "0", "44"]
    office.command("excuse", "hw2", "bo", "--remove")
    office.enrol(excused)
    assert scores(office) == ["0", "0", "44"]


@pytest.mark.slow
def test_status_knows_when_an_exported_score_was_taken_back(office):
    office.enrol(WITHOUT_GROUPS)
    office.grade({"libo_102_5_hw2.ipynb": office.solved()})
    office.take_in({"hw2.ipynb": office.solved()}, student="cy")
    office.grade()
    office.command("feedback", "hw2")
    office.upload("canvas")
    assert "hw2: returned" in office.command("status")
    office.command("undo", "hw2")
    assert "Next: optcourse export hw2 --to canvas" in office.command("status")
    assert "who now have none: youngcy_103" in office.upload("canvas")[1]
