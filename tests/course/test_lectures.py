import re

import nbformat
import pytest
from nbclient import NotebookClient

from browser import jupyterlab
from classroom import REPOSITORY

LECTURES = sorted((REPOSITORY / "lectures").glob("*.ipynb"))


@pytest.mark.slow
@pytest.mark.parametrize("path", LECTURES, ids=lambda path: path.stem)
def test_a_lecture_runs_in_a_fresh_kernel_with_nothing_on_stderr(path, tmp_path):
    notebook = NotebookClient(
        nbformat.read(path, 4), timeout=300, resources={"metadata": {"path": tmp_path}}
    ).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert "could not be drawn" not in str(notebook.metadata.widgets)
    pictures = sum("image/png" in output.get("data", {}) for output in outputs)
    assert pictures >= 2 or path.stem == "00-start"


def test_notebooks_are_kept_without_outputs_and_their_links_lead_somewhere():
    assert len(LECTURES) == 11
    for path in [*LECTURES, *REPOSITORY.glob("assignments/source/*/*.ipynb")]:
        notebook = nbformat.read(path, 4)
        assert not any(cell.get("outputs") for cell in notebook.cells), path
        for link in re.findall(r"\]\(([^)]+\.ipynb)\)", "".join(cell.source for cell in notebook.cells)):
            assert (path.parent / link.replace("/release/", "/source/")).exists(), (path, link)


@pytest.mark.slow
def test_a_slider_moves_the_picture_in_jupyterlab_and_a_fast_drag_ends_on_its_last_value(course):
    with jupyterlab(course.folder) as lab:
        lab.open("lectures/00-start.ipynb")
        lab.run_all()
        explorer = lab.page.locator(".optcourse-explorer")
        explorer.get_by_text("f = 4.144").wait_for()
        before = explorer.locator("img").screenshot()
        explorer.locator(".noUi-handle").first.focus()
        for _ in range(28):
            lab.page.keyboard.press("ArrowRight")
        explorer.get_by_text("f = 0.2403").wait_for()
        assert explorer.locator("img").screenshot() != before

        handle = explorer.locator(".noUi-handle").first.bounding_box()
        lab.page.mouse.move(handle["x"] + 5, handle["y"] + 5)
        lab.page.mouse.down()
        lab.page.mouse.move(handle["x"] + 400, handle["y"] + 5, steps=60)
        lab.page.mouse.up()
        explorer.get_by_text("Diverged").wait_for()
        assert explorer.locator(".widget-readout").first.inner_text() == "1.00"
