"""A student's way through an assignment, in real JupyterLab."""

import pytest
from playwright.sync_api import expect

from browser import jupyterlab
from classroom import ACCEPTS_NAN, RIGHT, place
from office import Office
from optgrade.course import notebooks

pytestmark = pytest.mark.slow

PATH = "assignments/release/hw2/hw2.ipynb"


@pytest.fixture(scope="module")
def notebook(released):
    return Office(released.folder).solved(armijo="\n" + ACCEPTS_NAN)


@pytest.fixture(scope="module")
def lab(released, notebook, tmp_path_factory):
    room = released.copy_to(tmp_path_factory.mktemp("student"))
    (room.folder / PATH).write_bytes(notebooks.dumps(notebook))
    with jupyterlab(room.folder) as lab:
        lab.open(PATH)
        lab.run_all()
        lab.page.get_by_text("points on the visible cases").wait_for()
        yield lab


def cell(lab, index):
    return lab.page.locator(".jp-NotebookPanel:visible .jp-Cell").nth(index)


def run(lab, index, source=None):
    lab.page.evaluate(
        """([index, source]) => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = index;
            if (source !== null) notebook.activeCell.model.sharedModel.setSource(source);
        }""",
        [index, source],
    )
    lab.command("notebook:run-cell")
    return cell(lab, index).locator(".jp-OutputArea")


def test_a_failure_names_its_line_and_its_hint_opens_the_lecture_at_the_section(lab, notebook):
    report = cell(lab, place(notebook, "test_armijo")).locator(".jp-OutputArea")
    (line,) = [k for k, text in enumerate(ACCEPTS_NAN.splitlines(), 2) if "while" in text]
    expect(report).to_contain_text(f"Look at line {line}.")
    report.get_by_role("link", name="lecture 04, “Leaving the domain”").click()
    heading = lab.page.get_by_role("heading", name="Leaving the domain")
    expect(heading).to_be_in_viewport(timeout=60_000)
    lab.command("docmanager:open", path=PATH)


def test_the_final_check_goes_by_the_saved_file_and_says_what_is_unsaved(lab, notebook):
    last = place(notebook, "final_check")
    run(lab, place(notebook, "armijo"), RIGHT["armijo"])
    expect(run(lab, last)).to_contain_text("armijo has unsaved changes", timeout=60_000)
    expect(cell(lab, last)).to_contain_text("43 of 44")
    lab.command("docmanager:save")
    expect(run(lab, last)).to_contain_text("44 of 44", timeout=60_000)
    expect(cell(lab, last)).not_to_contain_text("unsaved")


def test_after_a_restart_a_check_says_what_to_press_and_the_final_check_still_runs(lab, notebook):
    lab.kernel("restartKernel")
    said = run(lab, place(notebook, "test_exact"))
    expect(said).to_contain_text("Run All Above Selected Cell", timeout=60_000)
    assert len(said.inner_text().strip().splitlines()) == 1
    expect(run(lab, place(notebook, "final_check"))).to_contain_text(" of 44", timeout=60_000)
