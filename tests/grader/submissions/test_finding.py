import pytest

from classroom import ACCEPTS_NAN, POINTS, RIGHT, code_cell
from office import zip_of
from optgrade.course.archive import Unreadable, in_zip
from optgrade.submissions.finding import find
from optgrade.submissions.notes import Doubt, Repair

WORK, OTHER_WORK = ({"cells": [code_cell(source)]} for source in (RIGHT["armijo"], ACCEPTS_NAN))
BLANK = {"cells": [code_cell("def armijo(phi, slope):\n    raise NotImplementedError()")]}


def find_in(files, newest_first=()):
    return find(in_zip(zip_of(files)), "hw2", list(POINTS), newest_first)


@pytest.mark.parametrize(
    "files",
    [
        {"a.zip": zip_of({"b.zip": zip_of({"work/mine.ipynb": WORK})})},
        {"mine.ipynb": WORK} | {f"data/{k}.csv": "1,2" for k in range(250)},
        {"hw2.ipynb": BLANK, "mine.ipynb": WORK},
        {"mine.ipynb.json": WORK, "hw2.pdf": "%PDF-1.7"},
    ],
)
def test_the_notebook_with_work_is_found_by_its_content(files):
    found = find_in(files)
    assert "mine" in found.notebook.file and [note.kind for note in found.notes] == [Repair.RENAMED]


def test_two_different_notebooks_need_a_person_unless_the_platform_orders_them():
    files = {"hw2.ipynb": WORK, "final.ipynb": OTHER_WORK}
    assert Doubt.OTHER_WORK in [note.kind for note in find_in(files).notes]
    ordered = find_in(files, ["final.ipynb", "hw2.ipynb"])
    assert ordered.notebook.file == "final.ipynb"
    assert all(isinstance(note.kind, Repair) for note in ordered.notes)


@pytest.mark.parametrize("name", ["work/helpers-1.py", "work/helpers (2).py", "helpers.py"])
def test_a_module_that_was_renamed_on_the_way_keeps_its_own_name_too(name):
    assert find_in({"work/hw2.ipynb": WORK, name: "x = 1"}).beside["helpers.py"].read() == b"x = 1"


def test_zips_nested_without_end_are_refused():
    content = zip_of({"hw2.ipynb": WORK})
    for _ in range(5):
        content = zip_of({"inner.zip": content})
    with pytest.raises(Unreadable, match="nested"):
        find_in({"outer.zip": content})
