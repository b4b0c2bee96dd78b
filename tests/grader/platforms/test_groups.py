"""Group work, with files laid out as each platform's source writes them."""

import pytest

from classroom import ACCEPTS_NAN

WORKSHEET = [
    ["Identifier", "Full name", "Status", "Group", "Grade", "Maximum Grade", "Last modified (grade)"],
    ["Participant 11", "Ada Lovelace", "Submitted", "Red", "", "50.00", "-"],
    ["Participant 12", "Bo Li", "Submitted", "Red", "", "50.00", "-"],
    ["Participant 13", "Cy Young", "Submitted", "Blue", "", "50.00", "-"],
    ["Participant 14", "Di Park", "No submission", "Green", "", "50.00", "-"],
]
GRADEBOOK = [
    ["Student", "ID", "Section", "Group", "hw2 (7)"],
    ["Lovelace, Ada", "101", "A", "Team 1", ""],
    ["Li, Bo", "102", "A", "Team 1", ""],
    ["Young, Cy", "103", "A", "Team 2", ""],
]


def without_groups(rows):
    return [row[:3] + row[4:] for row in rows]


def grade_moodle_groups(office):
    red, blue = office.solved(), office.solved(armijo=ACCEPTS_NAN)
    office.grade({"Red_13_assignsubmission_file/a.ipynb": red, "Blue_11_assignsubmission_file/a.ipynb": blue})


@pytest.mark.slow
def test_each_member_of_a_moodle_group_gets_its_score_whatever_the_numbers(office):
    grade_moodle_groups(office)
    upload, _ = office.fill_in("moodle", WORKSHEET, zero=["missing"])
    assert [row[4] for row in upload[1:]] == ["44", "44", "43", "0"]


def test_a_groups_number_is_never_taken_for_a_participants(office):
    grade_moodle_groups(office)
    office.grade({"Di Park_14_assignsubmission_file/a.ipynb": office.solved()})
    upload, said = office.fill_in("moodle", without_groups(WORKSHEET), zero=["missing"])
    assert [row[3] for row in upload[1:]] == ["", "", "", "44"] and "Group column" in said


@pytest.mark.slow
def test_canvas_teammates_get_the_groups_score_or_none_but_never_zero(office):
    office.grade({"team1_101_9001_hw2.ipynb": office.solved()})
    upload, _ = office.fill_in("canvas", GRADEBOOK, zero=["missing"])
    assert [row[-1] for row in upload[1:]] == ["44", "44", "0"]
    upload, said = office.fill_in("canvas", without_groups(GRADEBOOK), zero=["missing"])
    assert upload[1:] == [["Lovelace, Ada", "101", "A", "44"]]
    assert "work of a group" in said and "not even 0: Li, Bo; Young, Cy" in said


@pytest.mark.slow
def test_a_canvas_groups_later_version_counts_although_another_member_handed_it_in(office):
    office.grade({"team1_101_9001_hw2.ipynb": office.solved(armijo=ACCEPTS_NAN)})
    office.grade({"team1_102_9005_hw2.ipynb": office.solved()})
    upload, _ = office.fill_in("canvas", GRADEBOOK)
    assert [row[-1] for row in upload[1:]] == ["44", "44", ""]
