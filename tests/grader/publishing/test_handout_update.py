"""A later handout goes into a student's folder, by whatever way it comes, and they lose nothing."""

import json
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from classroom import code_cell, run, text_cell
from optgrade.course.folder import Course
from optgrade.publishing import handout
from optgrade.publishing.handout_update import dialogue

pytestmark = pytest.mark.slow

HW1, HW2 = (f"assignments/release/{hw}/{hw}.ipynb" for hw in ("hw1", "hw2"))
READ, NOTED = "lectures/read.ipynb", "lectures/noted.ipynb"
LIBRARY = "lib/optcourse/__init__.py"


def write(path, *texts):
    cells = [text_cell(text) for text in texts]
    for cell in cells:
        cell["metadata"] = {"nbgrader": {"solution": cell["source"] == "Stub"}}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"cells": cells}))


def texts(path):
    return [cell["source"] for cell in json.loads(path.read_bytes())["cells"]]


def unzip(path, folder):
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder)
    return folder


def start(here):
    home = dialogue.choose_home(here)
    return dialogue.update(home, here)


class Instructor:
    """A course of a few words, with a library of one line."""

    def __init__(self, folder):
        self.folder, self.course, self.library = folder, Course(folder / "assignments"), "version = 1"
        write(folder / READ, "Teh lecture")
        write(folder / NOTED, "Teh other")
        self.release("hw1", "Teh question", "Stub")

    def release(self, hw, *cells):
        released = self.course.root / f".released/{hw}.ipynb"
        if released.exists():
            write(self.course.earlier_releases(hw) / "replaced.ipynb", *texts(released))
        for path in (
            released,
            *(self.course.root / f"{step}/{hw}/{hw}.ipynb" for step in ("source", "release")),
        ):
            write(path, *cells)

    def correct_everything(self):
        write(self.folder / READ, "The lecture")
        write(self.folder / NOTED, "The other")
        self.release("hw1", "The question", "Stub")
        self.release("hw2", "Next", "Stub")
        self.library = "version = 2"

    def hand_out(self, name="handout.zip", only=()):
        handout.write(self.course, only, self.folder / name)
        return self.folder / name

    def hand_out_without_a_manifest(self):
        with zipfile.ZipFile(self.folder / "handout.zip", "w") as archive:
            for name in (READ, NOTED, HW1):
                archive.write(self.folder / name, name)
            archive.writestr(LIBRARY, self.library)
            archive.writestr("start.py", "")
        return self.folder / "handout.zip"


@pytest.fixture
def instructor(tmp_path, monkeypatch):
    instructor, add_package = Instructor(tmp_path / "course"), handout.add_package

    def add_small_package(archive, package, folder):
        if package == "optcourse":
            archive.writestr(LIBRARY, instructor.library)
        else:
            add_package(archive, package, folder)

    monkeypatch.setattr(handout, "add_package", add_small_package)
    monkeypatch.setattr(handout, "_project", lambda: "")
    return instructor


@pytest.fixture
def home(instructor, tmp_path):
    home = unzip(instructor.hand_out("first.zip"), tmp_path / "Zoë/course")
    start(home)
    return home


def work_in(home):
    write(home / HW1, "Teh question", "My answer")
    write(home / NOTED, "Teh other", "My note")
    ran = json.loads((home / READ).read_bytes())
    ran["cells"][0]["outputs"] = ["A picture"]
    ran["cells"].append(code_cell(""))
    (home / READ).write_text(json.dumps(ran, indent=1))


def assert_updated_and_nothing_lost(home):
    assert texts(home / HW1) == ["Teh question", "My answer"] and texts(home / NOTED) == [
        "Teh other",
        "My note",
    ]
    assert texts(home / "assignments/release/hw1/hw1-new.ipynb") == ["The question", "Stub"]
    assert texts(home / "lectures/noted-new.ipynb") == ["The other"]
    assert texts(home / READ) == ["The lecture"] and texts(home / HW2) == ["Next", "Stub"]
    assert (home / LIBRARY).read_text() == "version = 2"
    news = (home / "whats-new.txt").read_text(encoding="utf-8")
    assert "hw1-new.ipynb" in news and "noted-new.ipynb" in news and "read-new" not in news
    again = start(home)
    assert again.changes == again.warnings == []


def replace_all(zipped, home):
    return unzip(zipped, home)


def drop_in(zipped, home):
    shutil.copy(zipped, home / "handout (1).zip")
    return home


def inside(zipped, home):
    return unzip(zipped, home / "handout")


def beside(zipped, home):
    return unzip(zipped, home.with_name("handout 2"))


def beside_but_start_as_always(zipped, home):
    beside(zipped, home)
    return home


@pytest.fixture
def pressing_enter(monkeypatch):
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda prompt: "")


@pytest.mark.parametrize("way", [replace_all, drop_in, inside, beside, beside_but_start_as_always])
def test_a_later_handout_brings_what_is_new_and_keeps_their_work(instructor, home, way, pressing_enter):
    work_in(home)
    instructor.correct_everything()
    start(way(instructor.hand_out(), home))
    assert_updated_and_nothing_lost(home)


@pytest.mark.parametrize("way", [replace_all, inside, beside])
def test_so_it_does_in_a_folder_that_has_no_record(instructor, tmp_path, way, pressing_enter):
    work_in(home := unzip(instructor.hand_out_without_a_manifest(), tmp_path / "student/course"))
    instructor.correct_everything()
    start(way(instructor.hand_out(), home))
    assert_updated_and_nothing_lost(home)


def test_work_on_what_was_not_corrected_gets_no_copy_with_a_record_or_without(instructor, home):
    work_in(home)
    assert start(unzip(instructor.hand_out(), home)).warnings == []
    (home / ".handouts.json").write_text("{damaged")
    assert start(home).warnings == [] and not list(home.rglob("*-new*"))


def test_the_zip_has_no_folder_that_a_student_works_in(instructor):
    """The Finder replaces a whole folder, so even a note in lectures/ would cost them their work."""
    with zipfile.ZipFile(instructor.hand_out()) as archive:
        top = {Path(name).parts[0] for name in archive.namelist()}
    assert top == {"originals", "lib", "start.py", "README.md", "pyproject.toml"}


def test_work_in_the_copy_beside_is_kept_too_and_so_is_a_damaged_notebook(instructor, home):
    write(home / NOTED, "Mine")
    write(home / "lectures/noted-new.ipynb", "Mine too")
    (home / READ).write_text('{"cells": [cut')
    instructor.correct_everything()
    start(drop_in(instructor.hand_out(), home))
    assert [texts(home / f"lectures/noted{end}.ipynb") for end in ("", "-new", "-new-2")] == [
        ["Mine"],
        ["Mine too"],
        ["The other"],
    ]
    assert (home / READ).read_text() == '{"cells": [cut'


def test_work_done_in_an_original_is_carried_on(instructor, tmp_path):
    home = unzip(instructor.hand_out(), tmp_path / "student")
    write(next(home.glob(f"originals/*/{HW1}")), "Teh question", "My answer")
    assert "Go on in that one" in start(home).warnings[-1]
    assert texts(home / HW1) == ["Teh question", "My answer"]


def test_an_older_handout_takes_nothing_back(instructor, home):
    instructor.correct_everything()
    drop_in(instructor.hand_out(only=["hw2"]), home)
    start(home)
    start(unzip(instructor.folder / "first.zip", home))
    assert texts(home / READ) == ["The lecture"] and (home / LIBRARY).read_text() == "version = 2"

    (home / "handout (1).zip").unlink()
    (warning,) = start(unzip(instructor.folder / "first.zip", home)).warnings
    assert "library is not the newest" in warning and texts(home / READ) == ["The lecture"]


def test_a_change_to_the_library_stays_until_that_file_is_new_and_is_then_kept_beside(instructor, home):
    (home / LIBRARY).write_text("mine")
    start(drop_in(instructor.hand_out(), home))
    assert (home / LIBRARY).read_text() == "mine"
    instructor.correct_everything()
    start(drop_in(instructor.hand_out(), home))
    assert (home / LIBRARY).read_text() == "version = 2"
    assert (home / "lib/optcourse/__init__-yours.py").read_text() == "mine"


def test_a_deleted_notebook_comes_back_and_a_deleted_readme_is_no_cause_for_a_warning(home):
    (home / HW1).unlink()
    (home / "README.md").unlink()
    assert start(home).warnings == [] and texts(home / HW1) == ["Teh question", "Stub"]


def test_another_courses_folder_and_a_damaged_zip_are_left_alone(home, tmp_path, pressing_enter, capsys):
    other = Instructor(tmp_path / "other")
    other.correct_everything()
    assert start(new := beside(other.hand_out(), home)).home == new
    (home / "handout.zip").write_bytes(b"PK cut short")
    assert start(home).changes == [] and "download it again" in capsys.readouterr().out


def test_a_path_that_leaves_the_folder_is_not_written(instructor, home):
    new = inside(instructor.hand_out(), home)
    (path,) = new.glob("originals/*/handout.json")
    manifest = json.loads(path.read_bytes())
    manifest["files"]["lectures/../../out.ipynb"] = manifest["files"][READ]
    path.write_text(json.dumps(manifest))
    shutil.copy(home / READ, new / "originals/out.ipynb")
    start(home)
    assert not (home.parent / "out.ipynb").exists()


def test_with_nobody_to_ask_start_names_the_option_which_needs_only_the_standard_library(instructor, home):
    work_in(home)
    instructor.correct_everything()
    new = beside(instructor.hand_out(), home)
    command = [sys.executable, "-S", "start.py", "--files-only"]
    assert f'--into "{home}"' in run(*command, cwd=new) and not (home / HW2).exists()
    assert "not a folder of this course" in run(*command, "--into", instructor.folder, cwd=new, code=1)
    assert "hw1-new.ipynb" in run(*command, "--into", home, cwd=new)
    assert_updated_and_nothing_lost(home)
