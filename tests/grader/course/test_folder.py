import shutil
import subprocess
import sys

import pytest

from classroom import run
from optgrade.course.folder import Course, CourseError
from optgrade.course.lock import exclusively


def test_a_course_is_found_from_anywhere_inside_it(office, tmp_path):
    assert Course.find(office.folder / "lectures") == Course.find(office.root / "source/hw1") == office.course
    with pytest.raises(CourseError, match="not inside a course"):
        Course.find(tmp_path)


@pytest.mark.parametrize("content", [None, "", "two words here"])
def test_a_seed_that_is_lost_or_damaged_is_never_made_anew(office, content):
    path = office.root / "secret_seed.txt"
    path.unlink()
    if content is not None:
        path.write_text(content)
    office.hand_in("ada", office.solved())
    with pytest.raises(CourseError, match="Restore it from a backup"):
        office.grade()
    assert path.exists() == (content is not None)


def test_a_git_clone_of_a_released_course_says_how_to_share_the_seed(office, tmp_path):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (
        ["init"],
        ["add", "."],
        [*who, "commit", "-m", "A course"],
        ["clone", ".", tmp_path / "copy"],
    ):
        run("git", *step, cwd=office.folder)
    with pytest.raises(CourseError, match="share it privately"):
        Course.find(tmp_path / "copy").seed()


def test_a_release_that_was_worked_in_never_stands_in_for_the_lost_copy(office):
    (office.root / "release/hw2/hw2.ipynb").write_bytes(office.course.source("hw2").read_bytes())
    office.hand_in("ada", office.blank() | {"cells": []})
    shutil.rmtree(office.root / ".released")
    with pytest.raises(CourseError, match="submissions are rebuilt on it"):
        office.grade()


def test_one_process_at_a_time_holds_the_course(office):
    script = (
        "from optgrade.course import folder, lock\nwith lock.exclusively(folder.Course.find()):\n    pass"
    )
    with exclusively(office.course), exclusively(office.course):
        other = subprocess.run(
            [sys.executable, "-c", script], cwd=office.root, capture_output=True, text=True
        )
    assert "Another `optcourse grade` is running" in other.stderr
