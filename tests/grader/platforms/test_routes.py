"""A download comes in, is graded, and goes back in the platform's own file."""

import csv
import io
import re
import zipfile
from datetime import datetime

import pytest

from classroom import ACCEPTS_NAN, WRITTEN
from optgrade.course import notebooks
from optgrade.course.folder import Course, CourseError
from optgrade.course.settings import Settings
from optgrade.platforms.downloads import take_in
from optgrade.platforms.export import export
from optgrade.records.results import class_results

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


def write_zip(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else notebooks.dumps(content))
    return path


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def read_csv(path, separator=","):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig")), delimiter=separator))


def with_column(rows, column, values):
    head = len(rows) - len(values)
    return rows[:head] + [
        [*row[:column], value, *row[column + 1 :]] for row, value in zip(rows[head:], values)
    ]


@pytest.fixture(scope="module")
def canvas(released, tmp_path_factory):
    room = released.copy_to(tmp_path_factory.mktemp("canvas"))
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
    room.said = room("grade", "hw2", write_zip(room.folder / "submissions.zip", files))
    return room


def test_a_canvas_download_goes_back_into_canvass_gradebook(canvas):
    (canvas.folder / "canvas.csv").write_text(as_csv(CANVAS), encoding="utf-8")
    said = canvas("export", "hw2", "--to", "canvas", "--roster", "canvas.csv", "-o", "upload.csv")
    assert read_csv(canvas.folder / "upload.csv") == with_column(CANVAS, 6, ["86", "78", "", "", ""])
    assert "2 graded, 1 pending, 1 unreadable, 1 missing" in said and "stranger_99 matches no rows" in said


def test_zeros_are_written_only_when_asked_for(canvas, tmp_path):
    (roster := tmp_path / "in.csv").write_text(as_csv(CANVAS), encoding="utf-8")
    export(
        Course(canvas.root), "hw2", "canvas", tmp_path / "out.csv", roster=roster, zero=["missing", "pending"]
    )
    assert read_csv(tmp_path / "out.csv") == with_column(CANVAS, 6, ["86", "78", "88", "", "0"])


def test_an_excuse_or_a_mark_given_elsewhere_is_never_overwritten(canvas, tmp_path):
    rows = with_column(CANVAS, 6, ["EX", "50", "", "70", "95"])
    (roster := tmp_path / "in.csv").write_text(as_csv(rows), encoding="utf-8")
    zero = ["missing", "unreadable"]
    summary = export(Course(canvas.root), "hw2", "canvas", tmp_path / "out.csv", roster=roster, zero=zero)
    assert read_csv(tmp_path / "out.csv") == with_column(CANVAS, 6, ["EX", "78", "", "70", "95"])
    assert sum("already holds" in note for note in summary.notes) == 3


def test_a_row_whose_name_and_id_belong_to_two_students_is_left_alone(canvas, tmp_path):
    rows = with_column(CANVAS, 1, ["12", "11", "13", "14", "15"])
    (roster := tmp_path / "in.csv").write_text(as_csv(rows), encoding="utf-8")
    summary = export(Course(canvas.root), "hw2", "canvas", tmp_path / "out.csv", roster=roster)
    assert read_csv(tmp_path / "out.csv") == rows
    assert sum("but not its ID" in note for note in summary.notes) == 2


def test_a_class_lists_own_numbers_are_not_taken_for_canvas_ids(canvas, tmp_path):
    rows = [["ID", "Name"], ["11", "Zoë Ångström"], ["12", "Smith, Jr., John"]]
    (roster := tmp_path / "in.csv").write_text(as_csv(rows), encoding="utf-8")
    export(Course(canvas.root), "hw2", "csv", tmp_path / "out.csv", roster=roster, column="Week 2")
    assert [row[2] for row in read_csv(tmp_path / "out.csv")] == ["Week 2", "39", "43"]


def test_files_that_match_nobody_are_listed_and_kept_inside_the_course(canvas):
    assert "notes.txt" in canvas.said and "escape" in canvas.said
    assert len(list((canvas.root / "unmatched/hw2").iterdir())) == 2
    assert all(
        canvas.root in path.resolve().parents for path in canvas.folder.parents[1].glob("canvas*/**/*escape*")
    )
    assert "5 are unchanged" in canvas("grade", "hw2", "submissions.zip")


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
    assert written == with_column(rows, 6, ["86", "78", "", "", ""])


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


def test_a_moodle_download_goes_back_into_its_worksheet_in_any_language(course):
    files = {
        "Zoë 李_21_assignsubmission_file/hw2.ipynb": course.solved(armijo=ACCEPTS_NAN),
        "Smith, Jr._22_assignsubmission_file_my_hw2.ipynb": course.solved(),
    }
    course("grade", "hw2", write_zip(course.folder / "moodle.zip", files))
    german = [
        ["ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Bewertung", "Bestwertung", "Geändert"]
    ]
    german += [
        [cell.replace("Participant ", "Teilnehmer/in").replace("20.00", "20,00") for cell in r]
        for r in MOODLE[1:]
    ]
    for rows, scores in ((MOODLE, ["17.2", "17.6", ""]), (german, ["17,2", "17,6", ""])):
        (course.folder / "sheet.csv").write_text(as_csv(rows), encoding="utf-8-sig")
        course("export", "hw2", "--to", "moodle", "--roster", "sheet.csv", "-o", "upload.csv")
        assert read_csv(course.folder / "upload.csv") == with_column(rows, 4, scores)


@pytest.mark.parametrize(
    "names, students, unmatched",
    [
        (["ada.ipynb", "bo_hw2.ipynb", "HW2-cy (1).ipynb", "hw2.ipynb"], ["ada", "bo", "cy"], ["hw2.ipynb"]),
        (["class/ada/hw2.ipynb", "class/bo/hw2/x.ipynb", "class/read.me"], ["ada", "bo"], ["class/read.me"]),
        (["ada/hw2.ipynb", "ada/scratch.ipynb"], ["ada"], []),
        (["ada Homework 2.ipynb", "Ada_hw2_final.ipynb", "bo-v2.ipynb"], ["ada", "bo"], []),
        (["ada/hw2/x.ipynb", "ada/hw1/x.ipynb", "bo/x.ipynb"], ["ada", "bo"], ["ada/hw1/x.ipynb"]),
        (["a_2026_10_hw2.ipynb", "b_2026_10_hw2.ipynb"], ["a_2026_10", "b_2026_10"], []),
        (["all/ada.ipynb", "all/bo.ipynb"], ["ada", "bo"], []),
    ],
)
def test_plain_folders_name_their_students(course, tmp_path, names, students, unmatched):
    intake = take_in(Course(course.root), "hw2", write_zip(tmp_path / "in.zip", dict.fromkeys(names, b"{}")))
    assert (Course(course.root).students("submitted", "hw2"), intake.unmatched) == (students, unmatched)


def test_an_older_download_never_replaces_a_newer_one_and_nothing_is_lost(course, tmp_path):
    for name, content in (
        ("ada_1_5_hw2.ipynb", b"old"),
        ("adanew_1_9_hw2.ipynb", b"new"),
        ("ada_1_5_hw2.ipynb", b"old"),
    ):
        take_in(Course(course.root), "hw2", write_zip(tmp_path / "in.zip", {name: content}))
    kept = {path.parent.name: path.read_bytes() for path in course.root.glob("submitted/*/*/hw2.ipynb")}
    assert kept == {"hw2": b"new", "hw2.earlier-1": b"old"}


def test_an_archive_that_is_too_big_is_refused_unread(course, tmp_path):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        archive.writestr("ada.ipynb", b"{}")
        archive.infolist()[0].file_size = 2**40
    with pytest.raises(CourseError, match="unpacks to more"):
        take_in(Course(course.root), "hw2", tmp_path / "in.zip")


def test_lateness_follows_the_settings_and_the_marks(course):
    settings = "[late]\npercent_per_day = 20\ngrace_minutes = 15\n[due]\nhw2 = 2027-02-01T23:00:00+01:00\n"
    (course.root / "course.toml").write_text(settings)
    assert Settings.of(Course(course.root)).due == {"hw2": datetime(2027, 2, 1, 22)}
    times = {
        "grace": "02-01 22:15:00",
        "one": "02-01 22:15:01",
        "two": "02-03 10:00:00",
        "nine": "02-10 10:00:00",
    }
    for student, moment in times.items():
        course.hand_in(student, course.solved())
        course.hand_in(student, f"2027-{moment}.000000 UTC".encode(), "timestamp.txt")
    course("grade", "hw2")
    course.mark("nine", WRITTEN, 6)
    scores = {
        result.standing.student: result.standing.score for result in class_results(Course(course.root), "hw2")
    }
    assert scores == {"grace": 44, "one": 34, "two": 24, "nine": 0}
    with course.gradebook() as book:
        assert book.find_submission("hw2", "nine").late_submission_penalty == 50

    (course.root / "course.toml").write_text(settings.split("[due]")[0])
    assert [result.standing.score for result in class_results(Course(course.root), "hw2")] == [44, 50, 44, 44]


@pytest.mark.parametrize(
    "text, cause",
    [("[due]\nhw2 = '01/02/2027'", "year first"), ("[late]\npercent = 1", "not a setting"), ("[due", "TOML")],
)
def test_a_mistake_in_the_settings_is_named(course, text, cause):
    (course.root / "course.toml").write_text(text)
    with pytest.raises(CourseError, match=cause):
        Settings.of(Course(course.root))


def test_a_class_list_is_matched_by_login_or_name_and_never_by_a_guess(course, tmp_path):
    for student in ("AL", "bo_li", "sam-lee", "stranger"):
        course.hand_in(student, course.solved())
    course("grade", "hw2")
    rows = [["Name", "Email"], ["Ada", "al@example.org"], ["Li, Bo", ""], ["Sam Lee", "1"], ["Sam Lee", "2"]]
    (roster := tmp_path / "in.csv").write_text(as_csv(rows))
    summary = export(Course(course.root), "hw2", "csv", tmp_path / "out.csv", roster=roster)
    assert [row[2] for row in read_csv(tmp_path / "out.csv")] == ["hw2", "44", "44", "", ""] and len(
        summary.notes
    ) == 2
    with pytest.raises(CourseError, match="stranger matches no row"):
        export(Course(course.root), "hw2", "csv", tmp_path / "out.csv", roster=roster, zero=["missing"])


def test_a_moodle_student_keeps_one_folder_although_their_number_changes(course, tmp_path):
    for hw, people in (("hw1", ["Ada_1", "Sam_2"]), ("hw2", ["Ada_7", "Sam_8", "Sam_9"])):
        files = {f"{person}_assignsubmission_file/work.ipynb": b"{}" for person in people}
        take_in(Course(course.root), hw, write_zip(tmp_path / "in.zip", files))
    assert Course(course.root).students("submitted", "hw2") == ["Ada_1", "Sam_8", "Sam_9"]
