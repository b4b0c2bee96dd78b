"""A download comes in, is graded, and goes back in the platform's own file."""

import re

import pytest

from classroom import ACCEPTS_NAN, WRITTEN
from office import Office, as_csv, read_csv
from optgrade.course.folder import Course, CourseError
from optgrade.platforms.export import export

CANVAS = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "hw1 (6)", "Homework 2 (7)", "hw20 (8)"],
    ["", "", "", "", "", "", "Manual Posting", ""],
    ["    Points Possible", "", "", "", "", "10.00", "100.00", "5.00"],
    ["Smith, Jr., John", "11", "007", "js", "A", "9.50", "", ""],
    ["Zoë Ångström", "12", "008", "za", "A", "EX", "", ""],
    ["=1+1", "13", "009", "eq", "B", "", "", ""],
    ["<b>x</b>", "14", "010", "bx", "B", "", "", ""],
    ["Never, Came", "15", "011", "nc", "B", "3.00", "", ""],
]
MOODLE = [
    ["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade", "Last modified (grade)"],
    ["Participant 21", "Zoë 李", "z@example.org", "Submitted", "", "20.00", "-"],
    ["Participant 22", "Smith, Jr.", "s@example.org", "Submitted", "", "20.00", "-"],
    ["Participant 23", "Smith, Jr.", "t@example.org", "No submission", "", "20.00", "-"],
]


def with_column(rows, column, values):
    head = len(rows) - len(values)
    return rows[:head] + [
        [*row[:column], value, *row[column + 1 :]] for row, value in zip(rows[head:], values)
    ]


def upload(rows, scores):
    """Canvas imports every column that it is given, and takes a row of points for a new maximum."""
    return [[*row[:5], score] for row, score in zip([rows[0], *rows[3:]], [rows[0][6], *scores])]


@pytest.fixture(scope="module")
def canvas(released, tmp_path_factory):
    room = Office.fresh(released, tmp_path_factory.getbasetemp() / "office")
    (room.root / "course.toml").write_text("[late]\npercent_per_day = 10\n")
    files = {
        "smithjrjohn_11_500_hw2.ipynb": room.solved(),
        "smithjrjohn_11_900_final_v2.ipynb": room.solved(armijo=ACCEPTS_NAN),
        "ångströmzoë_LATE_12_501_hw2-1.ipynb": room.solved(),
        "ångströmzoë_LATE_12_502_timestamp.txt": b"2001-01-01 00:00:00 UTC",
        "11_13_503_hw2.ipynb": room.solved(**{WRITTEN: "Because."}),
        "bxb_14_504_hw2.pdf": b"%PDF-1.7",
        "stranger_99_505_hw2.ipynb": room.solved(),
        "notes.txt": b"Who wrote this?",
        "../../escape_1_2_hw2.ipynb": b"{}",
        "__MACOSX/._x": b"",
    }
    intake = room.take_in(files)
    room.grade()
    kept = Office.fresh(room, tmp_path_factory.mktemp("canvas") / "course")
    kept.intake = intake
    return kept


@pytest.mark.slow
def test_a_canvas_download_goes_back_into_canvass_gradebook(canvas):
    (canvas.folder / "canvas.csv").write_text(as_csv(CANVAS), encoding="utf-8")
    said = canvas("export", "hw2", "--to", "canvas", "--roster", "canvas.csv", "-o", "upload.csv")
    assert read_csv(canvas.folder / "upload.csv") == upload(CANVAS, ["86", "78", "", "", ""])
    assert "2 graded, 1 pending, 1 unreadable, 1 missing" in said and "stranger_99 matches no rows" in said


def test_zeros_are_written_only_when_asked_for(canvas, tmp_path):
    (roster := tmp_path / "in.csv").write_text(as_csv(CANVAS), encoding="utf-8")
    export(
        Course(canvas.root), "hw2", "canvas", tmp_path / "out.csv", roster=roster, zero=["missing", "pending"]
    )
    assert read_csv(tmp_path / "out.csv") == upload(CANVAS, ["86", "78", "88", "", "0"])


@pytest.mark.parametrize(
    "order", [[7, 6, 5, 4, 3, 2, 1, 0], [4, 0, 1, 2, 3, 5, 6, 7], [0, 1, 5, 6, 2, 3, 4, 7]]
)
def test_columns_that_were_moved_go_back_in_canvass_order(canvas, tmp_path, order):
    moved = [[row[k] for k in order] for row in CANVAS]
    (roster := tmp_path / "in.csv").write_text(as_csv(moved), encoding="utf-8")
    export(Course(canvas.root), "hw2", "canvas", tmp_path / "out.csv", roster=roster)
    assert read_csv(tmp_path / "out.csv") == upload(CANVAS, ["86", "78", "", "", ""])


def test_an_excuse_or_a_mark_given_elsewhere_is_never_overwritten(canvas, tmp_path):
    rows = with_column(CANVAS, 6, ["EX", "50", "", "70", "95"])
    (roster := tmp_path / "in.csv").write_text(as_csv(rows), encoding="utf-8")
    zero = ["missing", "unreadable"]
    summary = export(Course(canvas.root), "hw2", "canvas", tmp_path / "out.csv", roster=roster, zero=zero)
    assert read_csv(tmp_path / "out.csv") == upload(CANVAS, ["EX", "78", "", "70", "95"])
    assert sum("already holds" in note for note in summary.notes) == 3


def test_a_row_whose_name_and_id_belong_to_two_students_is_left_alone(canvas, tmp_path):
    rows = with_column(CANVAS, 1, ["12", "11", "13", "14", "15"])
    (roster := tmp_path / "in.csv").write_text(as_csv(rows), encoding="utf-8")
    summary = export(Course(canvas.root), "hw2", "canvas", tmp_path / "out.csv", roster=roster)
    assert read_csv(tmp_path / "out.csv") == upload(rows, [""] * 5)
    assert sum("but not its ID" in note for note in summary.notes) == 2


def test_a_class_lists_own_numbers_are_not_taken_for_canvas_ids(canvas, tmp_path):
    rows = [["ID", "Name"], ["11", "Zoë Ångström"], ["12", "Smith, Jr., John"]]
    (roster := tmp_path / "in.csv").write_text(as_csv(rows), encoding="utf-8")
    export(Course(canvas.root), "hw2", "csv", tmp_path / "out.csv", roster=roster, column="Week 2")
    assert [row[2] for row in read_csv(tmp_path / "out.csv")] == ["Week 2", "39", "43"]


@pytest.mark.slow
def test_files_that_match_nobody_are_listed_and_kept_inside_the_course(canvas):
    assert canvas.intake.unmatched == ["../../escape_1_2_hw2.ipynb", "notes.txt"]
    assert len(list((canvas.root / "unmatched/hw2").iterdir())) == 2
    assert all(
        canvas.root in path.resolve().parents for path in canvas.folder.parents[1].glob("canvas*/**/*escape*")
    )
    assert "5 are unchanged" in canvas("grade", "hw2", "download.zip")


@pytest.mark.parametrize(
    "separator, encoding, above",
    [
        (";", "cp1252", "sep=;\r\n"),
        ("\t", "utf-16", ""),
        (",", "utf-8-sig", "Marks for week 2,,,\r\n,,,\r\n"),
    ],
)
def test_a_roster_as_excel_saves_it_gives_the_same_scores(canvas, tmp_path, separator, encoding, above):
    rows = [
        [title.upper() for title in CANVAS[0]],
        CANVAS[1],
        ["Mögliche Punkte", *CANVAS[2][1:]],
        *CANVAS[3:],
    ]
    (roster := tmp_path / "in.csv").write_bytes(
        (above + as_csv([*rows, [""] * 8], separator)).encode(encoding)
    )
    export(Course(canvas.root), "hw2", "canvas", tmp_path / "out.csv", roster=roster)
    written = read_csv(tmp_path / "out.csv", ";" if separator == ";" else ",")
    assert written == upload(rows, ["86", "78", "", "", ""])


@pytest.mark.parametrize(
    "change, cause",
    [
        (lambda text: text.replace("hw1 (6)", "HW2 (9)").replace("hw20", "hw 2"), "--column"),
        (lambda text: text.replace(",11,", ",1.1E+11,"), "rounded the ID"),
        (lambda text: text.replace("100.00", "1.000"), "--out-of"),
        (lambda text: text.replace("100.00", "0"), "every score 0"),
        (lambda text: text.replace("Homework 2", "HW 2.5"), "--column"),
        (lambda text: re.sub(r",1(\d),", r",7\1,", text), "No submission matches"),
        (lambda text: text.replace('"', ""), "too many columns"),
        (lambda text: "PK\x03\x04", "workbook"),
        (lambda text: "a,b\n1,2", "no header"),
    ],
)
def test_an_ambiguous_roster_is_refused_with_its_cause(canvas, tmp_path, change, cause):
    (roster := tmp_path / "in.csv").write_text(
        change(as_csv(with_column(CANVAS, 7, ["1"] * 5))), encoding="utf-8"
    )
    with pytest.raises(CourseError, match=cause):
        export(Course(canvas.root), "hw2", "canvas", tmp_path / "out.csv", roster=roster)
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.slow
def test_a_moodle_download_goes_back_into_its_worksheet_in_any_language(office):
    files = {
        "Zoë 李_21_assignsubmission_file/hw2.ipynb": office.solved(armijo=ACCEPTS_NAN),
        "Smith, Jr._22_assignsubmission_file_my_hw2.ipynb": office.solved(),
    }
    office.grade(files)
    german = [
        ["ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Bewertung", "Bestwertung", "Geändert"]
    ]
    german += [
        [cell.replace("Participant ", "Teilnehmer/in").replace("20.00", "20,00") for cell in r]
        for r in MOODLE[1:]
    ]
    for rows, scores in ((MOODLE, ["17.2", "17.6", ""]), (german, ["17,2", "17,6", ""])):
        assert office.fill_in("moodle", rows)[0] == with_column(rows, 4, scores)

    with_an_essay = with_column(MOODLE, 3, ["word " * 28_000] * 3)
    assert office.fill_in("moodle", with_an_essay)[0] == with_column(with_an_essay, 4, ["17.2", "17.6", ""])


def test_a_class_list_is_matched_by_login_or_name_and_never_by_a_guess(office, tmp_path):
    for student in ("AL", "bo_li", "sam-lee", "stranger"):
        office.hand_in(student, office.solved())
    office.grade()
    rows = [["Name", "Email"], ["Ada", "al@example.org"], ["Li, Bo", ""], ["Sam Lee", "1"], ["Sam Lee", "2"]]
    (roster := tmp_path / "in.csv").write_text(as_csv(rows))
    summary = export(office.course, "hw2", "csv", tmp_path / "out.csv", roster=roster)
    assert [row[2] for row in read_csv(tmp_path / "out.csv")] == ["hw2", "44", "44", "", ""] and len(
        summary.notes
    ) == 2
    with pytest.raises(CourseError, match="stranger matches no row"):
        export(office.course, "hw2", "csv", tmp_path / "out.csv", roster=roster, zero=["missing"])
