"""Reading a roster, and reading it again."""

import pytest

from office import as_csv
from optgrade.course.folder import CourseError
from optgrade.platforms.class_files import read_class
from optgrade.platforms.people import People
from optgrade.records.enrolment import Enrolment

CANVAS = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework 2 (7)"],
    ["    Points Possible", "", "", "", "", "100.00"],
    ["Lovelace, Ada", "101", "S1", "ada@x.edu", "A", ""],
    ["Lee, Sam", "102", "S2", "sl1@x.edu", "A", ""],
    ["Lee, Sam", "103", "S3", "sl2@x.edu", "A", "EX"],
    ["Student, Test", "999", "", "f00d", "A", ""],
]
GERMAN = [
    ["ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Gruppe", "Bewertung", "Bestwertung"]
    + [
        "Bewertung kann geändert werden",
        "Zuletzt geändert (Abgabe)",
        "Zuletzt geändert (Bewertung)",
        "Feedback",
    ],
    [
        "Teilnehmer/in11",
        "Zoë Müller",
        "z@x.de",
        "Abgegeben",
        "Rot",
        "",
        "10,00",
        "Ja",
        "1. Mai, 10:30",
        "-",
        "",
    ],
    ["Teilnehmer/in12", "Bo Li", "b@x.de", "Abgegeben", "Blau", "", "10,00", "Ja", "-", "-", "Gut"],
]


def members(office):
    return {member.student: member for member in Enrolment.of(office.course).members}


def read(tmp_path, rows, separator=","):
    (tmp_path / "class.csv").write_text(as_csv(rows, separator), encoding="utf-8")
    return read_class(tmp_path / "class.csv", ["hw1", "hw2"])


def test_each_kind_of_file_is_recognised(tmp_path):
    canvas = read(tmp_path, [["Spring term"], [], *CANVAS], ";")
    assert [(p.canvas_id, p.excused_on_canvas) for p in canvas.people] == [
        ("101", []),
        ("102", []),
        ("103", ["hw2"]),
    ]
    assert canvas.canvas_columns == {"Homework 2 (7)": "100.00"}

    moodle = read(tmp_path, GERMAN)
    assert [(p.name, p.moodle_numbers, p.email) for p in moodle.people][0] == ("Zoë Müller", ["11"], "z@x.de")
    assert moodle.worksheet.titles == [
        "ID",
        "Vollständiger Name",
        "Bewertung",
        "Zuletzt geändert (Bewertung)",
    ]

    plain = read(tmp_path, [["Username", "Student", "ID"], ["user1", "Ada", "1,001"]])
    assert [(p.canvas_id, p.aliases) for p in plain.people] == [("", ["user1", "1001"])]


@pytest.mark.parametrize(
    "rows, cause",
    [
        ([["Name"], ["Sam Lee"], ["Sam Lee"]], "Add a column ID or Email"),
        ([*CANVAS[:3], ["Li, Bo", "101", "", "", "A", ""]], "have the same ID"),
        ([["Name", "ID"], ["Ada", "1.2E+11"]], "Excel has rounded"),
        ([["Name", "ID"]], "names no student"),
        ([["Colour"], ["red"]], "no header row"),
    ],
)
def test_an_ambiguous_list_is_refused(office, rows, cause):
    with pytest.raises(CourseError, match=cause):
        office.enrol(rows)
    assert not members(office)


def test_people_join_drop_marry_and_come_back(office):
    office.enrol(CANVAS)
    later = [*CANVAS[:2], ["King, Ada", "101", "S1", "ak@x.edu", "A", ""], CANVAS[3], ["Li, Bo", "104"]]
    said = office.enrol(later)
    assert "Joined: Li, Bo" in said and "Dropped: Lee, Sam (leesam_103" in said
    people = People(office.course, "hw2")
    for text in ("101", "s1", "ADA@x.edu", "ak", "Ada Lovelace", "King, Ada", "king"):
        assert people.concerned(text) == ["lovelaceada_101"]
    assert "Joined: Lee, Sam (leesam_103" in office.enrol(CANVAS[:2] + CANVAS[4:5], "--add")
    assert not any(member.dropped for member in members(office).values())


def test_a_name_that_fits_two_people_is_refused_with_both(office):
    office.enrol(CANVAS)
    with pytest.raises(CourseError, match="102.*sl1@x.edu.* and .*103.*sl2@x.edu"):
        office.command("extend", "hw2", "Sam Lee", "--days", 1)
    with pytest.raises(CourseError, match="Did you mean Lovelace, Ada"):
        office.command("excuse", "hw2", "Ada Lovelance")
    assert office.take_in({"sam_lee.ipynb": b"{}"}).students == 0
    with pytest.raises(CourseError, match="does not show which row is whose"):
        office.enrol([["Name"], ["Ada Lovelace"], ["Sam Lee"]])


def test_another_courses_file_drops_nobody(office):
    office.enrol(CANVAS)
    with pytest.raises(CourseError, match="lacks 3 of the 3"):
        office.enrol([["Name"], ["Cy Young"]])
    assert len(Enrolment.of(office.course).active) == 3


def test_numbers_that_only_count_the_rows_move_nobody(office):
    office.enrol([["ID", "Name"], ["1", "Ada Li"], ["2", "Cy Li"]])
    office.enrol([["ID", "Name"], ["1", "Ada Li"], ["2", "Bo Li"], ["3", "Cy Li"]])
    assert [(m.student, m.name, m.aliases) for m in members(office).values()][1] == (
        "Cy Li_2",
        "Cy Li",
        ["3"],
    )


def test_work_keeps_its_folder_whether_it_came_before_the_roster_or_after(office):
    office.take_in({"Ada Lovelace_7_assignsubmission_file/a.ipynb": b"{}"}, hw="hw1")
    office.enrol(CANVAS)
    office.take_in(
        {"lovelaceada_101_5_a.ipynb": b"{}", "leesam_103_6_a.ipynb": b"[]", "leesam_555_7_a.ipynb": b"1"}
    )
    assert office.course.students("submitted", "hw2") == ["Ada Lovelace_7", "leesam_103", "leesam_555"]


@pytest.mark.parametrize(
    "first, second, are_one",
    [
        (["Wei Wang", "1001", ""], ["Wei Wang", "2002", ""], False),
        (["Sam Lee", "", "sam@math.x.edu"], ["Sam Jones", "", "sam@cs.x.edu"], False),
        (["Ada Lovelace", "20261001", ""], ["Ada King", "20261001", ""], True),
        (["Ada Lovelace", "", "ada@x.edu"], ["Lovelace, Ada", "20261001", ""], True),
    ],
)
def test_ids_tell_a_namesake_from_a_new_name(office, first, second, are_one):
    office.enrol([["Name", "ID", "Email"], first])
    office.enrol([["Name", "ID", "Email"], second], "--add")
    assert len(members(office)) == (1 if are_one else 2)


def test_a_translated_worksheet_without_groups_leaves_them_alone(office):
    office.enrol(GERMAN)
    office.enrol([row[:4] + row[5:] for row in GERMAN])
    assert [member.groups for member in members(office).values()] == [["Rot"], ["Blau"]]
