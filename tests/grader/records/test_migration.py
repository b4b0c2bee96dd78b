"""format-1-course.zip is a synthetic course that commit 3e1449e made, graded and marked.

It has an exercise of its own, three lectures, marks by hand with extra credit and a stale one, late work and
resubmissions. hw6.csv and hw7.csv are that version's exports.
"""

import re
import shutil
from contextlib import closing
from pathlib import Path
from sqlite3 import connect

import nbformat
import pytest
from nbclient import NotebookClient

from kills import killed_at_step
from office import Office, read_csv
from optgrade.course import notebooks
from optgrade.records.migration import backup_folder, migrate

STORED = Path(__file__).with_name("format-1-course.zip")


def unpacked(folder):
    shutil.rmtree(folder, ignore_errors=True)
    shutil.unpack_archive(STORED, folder)
    return Office(folder)


@pytest.fixture
def old(tmp_path):
    return unpacked(tmp_path / "course")


def exported_then(old, hw):
    header, *rows = read_csv(old.folder / f"{hw}.csv")
    return {row[0]: dict(zip(header, row)) for row in rows}


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def marks_in(gradebook):
    query = "SELECT id, manual_score, extra_credit FROM grade UNION SELECT id, manual_comment, 0 FROM comment"
    with closing(connect(gradebook)) as database:
        return sorted(database.execute(query), key=str)


@pytest.mark.parametrize("graded_again", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_it_exports_the_same_scores_before_and_after_it_is_graded_again(old, graded_again):
    submitted, marks = files_in(old.root / "submitted"), marks_in(old.root / "gradebook.db")
    for hw in ("hw6", "hw7"):
        assert old.rows(hw) == exported_then(old, hw)
    if graded_again:
        assert old.grade(hw="hw6", force=True) == exported_then(old, "hw6")
    assert files_in(old.root / "submitted") == files_in(backup_folder(old.course) / "submitted") == submitted
    assert (
        marks_in(old.root / "gradebook.db") == marks_in(backup_folder(old.course) / "gradebook.db") == marks
    )


@pytest.mark.slow
def test_the_commands_of_that_version_still_work_on_it(old):
    old("grade", "hw7", "--force", "--jobs", "1")
    old("export", "hw7", "--to", "csv", "-o", "now.csv")
    assert read_csv(old.folder / "now.csv") == read_csv(old.folder / "hw7.csv")
    assert "hw6 is verified" in old("verify", "hw6", "--seeds", "1")
    old("release", "hw6")
    old.nbgrader("autograde", "hw6", "--force")
    old("feedback", "hw6")
    assert old.rows("hw6") == exported_then(old, "hw6")
    assert "9.5 / 9" in (old.root / "feedback/lovelaceada_101/hw6/hw6.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_kill_at_any_step_of_the_migration_loses_nothing(tmp_path):
    old = unpacked(tmp_path / "course")
    submitted, marks = files_in(old.root / "submitted"), marks_in(old.root / "gradebook.db")
    old.rows("hw6"), old.rows("hw7")
    suites = shutil.copytree(old.root / ".suites", tmp_path / "suites")
    for step in range(1, 10_000, 3):
        old = unpacked(old.folder)
        shutil.copytree(suites, old.root / ".suites")
        if not killed_at_step(step, migrate, old.course):
            break
        assert old.rows("hw6") == exported_then(old, "hw6")
        assert (
            files_in(old.root / "submitted") == files_in(backup_folder(old.course) / "submitted") == submitted
        )
        assert marks_in(old.root / "gradebook.db") == marks
    assert step > 50


@pytest.mark.slow
@pytest.mark.parametrize("name", ["04-step-sizes", "08-smo", "10-how-fast-is-smo"])
def test_its_lectures_which_import_private_names_still_run(old, name):
    lecture = NotebookClient(nbformat.read(old.folder / f"lectures/{name}.ipynb", 4), timeout=300).execute()
    assert not [o for cell in lecture.cells for o in cell.get("outputs", []) if o.get("name") == "stderr"]


def test_the_self_checks_of_its_released_notebook_still_run(old, capsys):
    scope = {}
    for cell in notebooks.read(old.root / "submitted/libo_102/hw6/hw6.ipynb")["cells"]:
        if cell["cell_type"] == "code":
            exec(cell["source"], scope)
    assert re.search(r"soft_threshold: (\d) of \1 checks passed", capsys.readouterr().out)
