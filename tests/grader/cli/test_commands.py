"""The commands, in this process. The slow tests run them as programs."""

import pytest

from classroom import ACCEPTS_NAN
from optgrade.cli import terminal
from optgrade.course import notebooks
from optgrade.course.folder import CourseError


@pytest.fixture
def command(office):
    return office.command


def test_a_file_that_came_by_email_counts_until_it_is_undone(office, command):
    said = command("grade", "hw2", office.download({"lovelaceada_101_5_hw2.ipynb": office.solved()}))
    assert "Took in 1 submissions (Canvas)" in said and "44 / 50" in said
    (office.folder / "mail.ipynb").write_bytes(notebooks.dumps(office.solved(armijo=ACCEPTS_NAN)))
    assert "43 / 50" in command("grade", "hw2", "mail.ipynb", "--student", "101")
    _, first, second = command("versions", "hw2", "lovelaceada").splitlines()
    assert "Canvas download.zip" in first and "counts" in second

    assert "44 / 50" in command("resolve", "hw2", "101", "--version", "1")
    assert "43 / 50" in command("undo", "hw2")
    assert "44 / 50" in command("undo", "hw2")
    assert "1 graded, 0 pending" in command("export", "hw2", "-o", "scores.csv")
    assert "Feedback for 1 students" in command("feedback", "hw2")


@pytest.mark.parametrize(
    "words, cause",
    [
        ("grade hw9", "There is no assignment 'hw9'"),
        ("grade hw1", "has not been released"),
        ("grade hw2", "Nothing to grade"),
        ("grade hw2 --student ada", "name the file too"),
        ("versions hw2 ada", "Nobody called 'ada'"),
        ("feedback hw2", "Nothing is graded yet"),
        ("feedback hw2 --to canvas", "go together"),
        ("extend hw2 ada --days 2", "Read the class with"),
        ("override hw2 ada 40", "Say why"),
        ("totals -o totals.csv", "nothing to add up"),
        ("init .", "already has lectures"),
        ("new 2nd", "cannot name an assignment"),
    ],
)
def test_a_command_that_cannot_run_says_why(command, words, cause):
    with pytest.raises(CourseError, match=cause):
        command(*words.split())


def test_a_name_reaches_the_terminal_as_text(capsys):
    terminal.say("[red]x\x1b[2J")
    assert capsys.readouterr().out == "[red]x?[2J\n"
