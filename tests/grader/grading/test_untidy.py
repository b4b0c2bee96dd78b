"""Each notebook of untidy.toml runs in a real kernel, as its student ran it, and is then saved and graded.

All their answers are right. So the grader must give full marks, or else ask a person.
"""

import os
import re
import tomllib
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from nbclient import NotebookClient

import optcourse as oc
from classroom import FULL, POINTS, RIGHT, code_cell, place
from office import Office
from optcourse import finalcheck
from optgrade.course import notebooks
from optgrade.grading.plan import Plan
from optgrade.sandbox.processes import Sandbox

pytestmark = pytest.mark.slow

UNTIDY = tomllib.loads(Path(__file__).with_name("untidy.toml").read_text(encoding="utf-8"))["notebook"]


def with_solutions(text):
    return re.sub(rf"\{{\{{({'|'.join(RIGHT)})\}}\}}", lambda name: RIGHT[name[1]], text)


def compose(office, entry):
    """Return the notebook with all its cells, the deleted ones too, under the ids that `order` uses."""
    notebook = office.solved(
        **{name: with_solutions(text) for name, text in entry.get("answers", {}).items()}
    )
    for cell in notebook["cells"]:
        cell["id"] = notebooks.grade_id(cell) or cell["id"]
    added = {}
    for k, extra in enumerate(entry.get("cells", [])):
        cell = code_cell(with_solutions(extra["source"])) | {"id": extra.get("id", f"own-{k}")}
        added.setdefault(extra["after"], []).append(cell)
    for after in sorted(added, key=lambda after: after == "end"):
        at = len(notebook["cells"]) if after == "end" else place(notebook, after) + 1
        notebook["cells"][at:at] = added[after]
    return nbformat.from_dict(notebook)


def run_as_the_student_did(notebook, entry, folder):
    for name, text in entry.get("files", {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(with_solutions(text), encoding="utf-8")
    places = {cell.id: k for k, cell in enumerate(notebook.cells)}
    client = NotebookClient(notebook, timeout=120, allow_errors=True, record_timing=False)
    client.shutdown_kernel = "immediate"  # When it is only asked to stop, a kernel often idles for 2.5 s.
    with client.setup_kernel(cwd=folder, env=os.environ | {"IPYTHONDIR": str(folder / ".ipython")}):
        for name in entry.get("order", places):
            client.execute_cell(notebook.cells[places[name]], places[name])
    deleted = {cell["id"] for cell in entry.get("cells", []) if cell.get("deleted")}
    notebook.cells = [cell for cell in notebook.cells if cell.id not in deleted]


@pytest.fixture(scope="module")
def room(released, tmp_path_factory):
    room = Office.fresh(released, tmp_path_factory.mktemp("untidy") / "course")
    room.saved = {}
    for entry in UNTIDY:
        notebook = room.saved[entry["name"]] = compose(room, entry)
        run_as_the_student_did(notebook, entry, tmp_path_factory.mktemp("student"))
        room.hand_in(entry["name"], notebook)
        for name, text in entry.get("files", {}).items():
            room.hand_in(entry["name"], with_solutions(text).encode(), name)
    room.graded_rows = room.grade()
    return room


@pytest.mark.parametrize("name", [entry["name"] for entry in UNTIDY])
def test_right_code_whose_self_checks_pass_never_loses_points_silently(room, name):
    shown = str([cell.get("outputs") for cell in room.saved[name].cells])
    assert all(re.search(rf"\b{exercise}: (\d+) of \1 checks passed", shown) for exercise in POINTS)
    row = room.graded_rows[name]
    reports = [report.text() for report in room.result(name).reports.values() if report.state != "passed"]
    assert (row["status"], row["score"]) in [("graded", f"{FULL:g}"), ("pending", "")], reports


def test_at_most_five_of_them_need_a_person(room):
    pending = {name: room.needs(name) for name, row in room.graded_rows.items() if row["status"] != "graded"}
    assert len(UNTIDY) >= 100 and len(pending) <= 5, pending


def assert_the_final_check_agrees(room, name, capsys):
    oc.final_check(room.root / "submitted" / name / "hw2/hw2.ipynb")
    said = capsys.readouterr().out
    graded = {
        exercise: report.points(POINTS[exercise]) for exercise, report in room.result(name).reports.items()
    }
    assert {
        exercise: float(points) for exercise, points in re.findall(r"[✓✗] (\w+): ([\d.]+)/", said)
    } == graded, said
    assert f"{sum(graded.values()):g} of {FULL:g}" in said


@pytest.fixture(scope="module")
def forking(room):
    """A fresh Python takes seconds to start, so most notebooks get a fork. The last test has the real one."""
    with closing(Sandbox(*Plan.of(room.course, "hw2").sandbox_settings)) as sandbox:
        yield SimpleNamespace(memory=sandbox.memory, start=sandbox.start, end=sandbox.end, close=lambda: None)


@pytest.mark.parametrize("name", [entry["name"] for entry in UNTIDY])
def test_the_final_check_gives_the_graders_points(room, forking, monkeypatch, capsys, name):
    if not os.environ.get("OPTCOURSE_TEST_EVERY_PROCESS"):
        monkeypatch.setattr(finalcheck, "PlainProcesses", lambda forbidden: forking)
    assert_the_final_check_agrees(room, name, capsys)


def test_it_does_so_in_its_own_process_on_those_that_lose_points_or_bring_files(room, capsys):
    pending = [name for name, row in room.graded_rows.items() if row["status"] != "graded"]
    for name in [*pending, *[entry["name"] for entry in UNTIDY if entry.get("files")][:2]]:
        assert_the_final_check_agrees(room, name, capsys)
