import json

import pytest

from optgrade.publishing.updating.comparing import essence
from optgrade.publishing.updating.merging import Conflict, merge


def notebook(**cells):
    listed = [{"cell_type": "markdown", "id": id, "metadata": {}, "source": s} for id, s in cells.items()]
    return json.dumps({"cells": listed, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}).encode()


def sources(content):
    return ["".join(cell["source"]) for cell in json.loads(content)["cells"]]


@pytest.fixture(autouse=True)
def without_git(monkeypatch):
    monkeypatch.setenv("PATH", "")


def test_edits_to_one_cell_and_cells_added_at_one_place_are_all_kept():
    base = notebook(a="first line\n\nmiddle\n\nlast line", b="gone")
    own = notebook(a="first line, mine\n\nmiddle\n\nlast line", b="gone", mine="My question")
    new = notebook(a="first line\n\nmiddle\n\nlast line, mended", b="gone", final="Run the final check.")
    assert sources(merge("x.ipynb", base, own, new)) == [
        "first line, mine\n\nmiddle\n\nlast line, mended",
        "gone",
        "My question",
        "Run the final check.",
    ]


def test_cells_whose_ids_an_editor_renewed_still_merge():
    merged = merge(
        "x.ipynb", notebook(a="A", b="B"), notebook(x="Mine", y="A", z="B"), notebook(a="A", b="B2")
    )
    assert sources(merged) == ["Mine", "A", "B2"]


@pytest.mark.parametrize(
    ("name", "base", "own", "new"),
    [
        ("x.ipynb", notebook(a="rate 1"), notebook(a="rate 2"), notebook(a="rate 3")),
        ("x.ipynb", notebook(a="A", b="some text"), notebook(a="A"), notebook(a="A", b="some more text")),
        ("x.ipynb", notebook(a="A"), b"<<<<<<< HEAD", notebook(a="B")),
        ("x.py", b"a = 1\nb = 2\n", b"a = 1\n", b"a = 1\nprint('rewritten')\n"),
        ("x.py", b"a = 1\nb = 2\n", b"a = 1\nprint('rewritten')\n", b"import moved\na = 1\n"),
        ("x.toml", b"a = 1\nb = 2\n", b"a = 1\nb = 2\nc = 3\n", b"c = 0\na = 1\nb = 2\n"),
        ("x.png", b"\xff1", b"\xff2", b"\xff3"),
    ],
)
def test_changes_that_do_not_go_together_are_a_conflict(name, base, own, new):
    with pytest.raises(Conflict):
        merge(name, base, own, new)


def test_a_setting_added_at_the_end_stays_in_its_table_and_the_line_ends_stay():
    merged = merge("course.toml", b"[due]\n", b"[due]\r\nhw2 = 2027-02-01", b"[due]\n\n[totals]\nx = 0\n")
    assert merged == b"[due]\r\nhw2 = 2027-02-01\r\n\r\n[totals]\r\nx = 0\r\n"


def test_running_and_saving_a_notebook_is_no_edit_but_choosing_a_kernel_is():
    given = json.loads(notebook(a="1 + 1"))
    given["cells"][0] |= {"cell_type": "code", "outputs": [], "execution_count": None}
    saved = json.loads(json.dumps(given))
    saved["cells"][0] |= {"id": "other", "execution_count": 4, "outputs": [{"output_type": "stream"}]}
    saved["cells"][0]["metadata"] = {"editable": True, "tags": [], "slideshow": {"slide_type": ""}}
    saved["cells"].append({"cell_type": "code", "metadata": {}, "source": []})
    saved["metadata"] = {"language_info": {"version": "3.13"}, "kernelspec": {"name": "python3"}}
    assert essence("x.ipynb", json.dumps(saved).encode()) == essence("x.ipynb", json.dumps(given).encode())
    saved["metadata"]["kernelspec"]["name"] = "my-kernel"
    assert essence("x.ipynb", json.dumps(saved).encode()) != essence("x.ipynb", json.dumps(given).encode())
