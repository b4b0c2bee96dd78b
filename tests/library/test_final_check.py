import re

import pytest

import optcourse as oc
from classroom import ACCEPTS_NAN, RIGHT, WRITTEN, insert, place, strip
from optcourse import finalcheck
from optgrade.course import notebooks


@pytest.fixture
def final_check(tmp_path, capsys, monkeypatch):
    def check(notebook, ran=()):
        path = tmp_path / "hw2.ipynb"
        path.write_bytes(notebooks.dumps(notebook))
        monkeypatch.setenv("JPY_SESSION_NAME", str(path))
        monkeypatch.setattr(finalcheck, "history", lambda: list(ran))
        oc.final_check()
        return capsys.readouterr().out

    return check


@pytest.mark.slow
def test_it_shows_what_green_self_checks_hide(office, final_check, tmp_path):
    uses_norm = RIGHT["descent_loop"].replace("np.linalg.norm", "norm")
    blank = notebooks.answers(office.blank())["exact"]
    notebook = insert(office.solved(descent_loop=uses_norm, exact=blank), None, ACCEPTS_NAN, "import helper")
    (tmp_path / "helper.py").write_text("open('left.txt', 'w').close()")
    said = final_check(notebook, ran=["from numpy.linalg import norm", uses_norm, RIGHT["exact"]])

    assert "✗ descent_loop: 0/12" in said and "NameError: name 'norm' is not defined" in said
    assert "lacks “from numpy.linalg import norm”" in said
    assert "✗ exact: 0/10. Not written yet" in said and "exact has unsaved changes" in said
    draft, answer = len(notebook["cells"]) - 1, place(notebook, "armijo") + 1
    assert (
        f"✗ armijo: 5/6. The definition in cell {draft} counts.\n    It is also defined in cell {answer}."
        in said
    )
    assert f"written answer in cell {place(notebook, WRITTEN) + 1} is unanswered" in said
    assert "uses helper.py" in said and not (tmp_path / "left.txt").exists()
    assert "\n21 of 44 " in said and "hidden cases" in said and "Another 6 points" in said


@pytest.mark.slow
def test_it_needs_no_metadata_or_setup_cell_and_survives_a_cell_that_crashes(office, final_check):
    notebook = insert(office.solved(), "exact", "import os\nos._exit(1)")
    del notebook["cells"][place(notebook, "setup")]
    said = final_check(strip(notebook), ran=[ACCEPTS_NAN.replace("phi(t) >", "not phi(t) <=")])
    assert "\n44 of 44 " in said and "was left out: its process exited" in said and "unsaved" not in said


@pytest.mark.parametrize(
    "content, told", [(None, "No such file"), ("{", "is not a notebook"), ("[1]", "is not a notebook")]
)
def test_a_file_that_cannot_be_read_is_named(tmp_path, content, told):
    if content:
        (tmp_path / "mine.ipynb").write_text(content)
    with pytest.raises(ValueError, match=f"{told}.*") as caught:
        oc.final_check(tmp_path / "mine.ipynb")
    assert "mine.ipynb" in str(caught.value)


@pytest.mark.slow
def test_validate_fails_on_an_old_draft_at_the_bottom(office):
    notebook = office.solved()
    path = office.hand_in("ada", insert(notebook, "final_check", ACCEPTS_NAN))
    said = office.nbgrader("validate", path)
    assert "VALIDATION FAILED" in said and "armijo: 5/6" in said


@pytest.mark.slow
def test_it_names_a_package_and_a_notebook_that_must_be_handed_in_too(office, final_check, tmp_path):
    for name in ("src/mine/__init__.py", "src/unused.py", "env/pyvenv.cfg", "env/lib/mine.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "common.ipynb").write_bytes(notebooks.dumps(office.blank() | {"cells": []}))
    (tmp_path / "src/loop").symlink_to(tmp_path / "src")
    loading = "import sys\nsys.path.append('src')\nimport mine\n%run ./common.ipynb"
    said = final_check(insert(office.solved(), "setup", loading))
    assert re.findall(r"uses (\S+)\. ", said) == ["src/mine/__init__.py", "common.ipynb"]
    assert "\n44 of 44 " in said and "could not get" not in said


def test_where_the_file_is_not_known_it_asks_for_it_without_an_error(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(finalcheck, "named_notebook", lambda: None)
    monkeypatch.setattr(finalcheck, "notebook_folder", lambda: tmp_path)
    oc.final_check()
    assert "Nothing was checked. Name the saved file" in capsys.readouterr().out
