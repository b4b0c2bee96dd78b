"""nbgrader's own commands and pages, on an optcourse course."""

import shutil

import pytest

from browser import jupyterlab
from classroom import ACCEPTS_NAN, BIN, POINTS, WRITTEN, insert, place, run, strip
from optgrade.course import notebooks

pytestmark = pytest.mark.slow

PLOT = "import matplotlib.pyplot as plt\nprint('my experiment')\nplt.plot([1, 2]);"


def test_autograde_with_the_courses_config_uses_our_judge(course):
    copied = course.solved(armijo=ACCEPTS_NAN)
    course.hand_in("copied", insert(copied, None, copied["cells"][place(copied, "armijo")], PLOT))
    course.hand_in("renamed", strip(course.solved()), "hw2 (1).ipynb")
    course.hand_in("borrower", course.solved(armijo="armijo = oc.armijo"))
    course.hand_in("truncated", b'{"cells": [')
    course.nbgrader("autograde", "hw2")
    assert course.scores() == {
        "copied": POINTS | {"armijo": 5},
        "renamed": POINTS,
        "borrower": POINTS | {"armijo": 0},
        "truncated": dict.fromkeys(POINTS),
    }
    text, picture = course.graded("copied")["cells"][-1]["outputs"]
    assert text["text"] == "my experiment\n" and picture["data"]["image/png"]
    assert "4 are unchanged" in course("grade", "hw2")
    course.nbgrader("generate_feedback", "hw2")
    assert "Leaving the domain" in course.feedback("copied")


def test_with_an_empty_config_honest_work_gets_its_scores(course):
    (course.root / "nbgrader_config.py").write_text("")
    course.hand_in("partly", course.solved(armijo=ACCEPTS_NAN))
    course.hand_in("blank", course.blank())
    course.nbgrader("autograde", "hw2")
    assert course.scores() == {"partly": POINTS | {"armijo": 5}, "blank": dict.fromkeys(POINTS, 0)}
    course("feedback", "hw2")
    assert "Leaving the domain" in course.feedback("partly")


def test_validate_agrees_with_the_self_checks(course, tmp_path):
    for name, armijo in (("right", {}), ("wrong", {"armijo": ACCEPTS_NAN})):
        (tmp_path / f"{name}.ipynb").write_bytes(
            notebooks.dumps(course.solved(**armijo, **{WRITTEN: "Because."}))
        )
    assert "Success!" in run(BIN / "nbgrader", "validate", "right.ipynb", cwd=tmp_path)
    said = run(BIN / "nbgrader", "validate", "wrong.ipynb", cwd=tmp_path)
    assert "FAILED ON 1 CELL" in said and "armijo: 3 of 4 checks passed" in said


def test_the_exchange_carries_work_out_and_feedback_back(course, tmp_path):
    (home := tmp_path / "student").mkdir()
    (home / "nbgrader_config.py").write_text(
        f"c.Exchange.root = {str(course.root / 'exchange')!r}\nc.CourseDirectory.course_id = 'optcourse'\n"
        f"c.Exchange.cache = {str(home / 'cache')!r}\n"
    )
    (course.root / "course.toml").write_text("[late]\npercent_per_day = 10\n[due]\nhw2 = 2020-01-01\n")
    run(BIN / "nbgrader", "fetch_assignment", "hw2", cwd=home)
    assert notebooks.read(home / "hw2/hw2.ipynb") == course.blank()
    (home / "hw2/hw2.ipynb").write_bytes(notebooks.dumps(course.solved(armijo=ACCEPTS_NAN)))
    run(BIN / "nbgrader", "submit", "hw2", cwd=home)
    course.nbgrader("collect", "hw2")
    course("grade", "hw2")
    course("feedback", "hw2")
    course.nbgrader("release_feedback", "hw2")
    run(BIN / "nbgrader", "fetch_feedback", "hw2", cwd=home)
    (page,) = home.glob("hw2/feedback/*/hw2.html")
    assert "Leaving the domain" in page.read_text(encoding="utf-8") and "<b>0 / 50</b>" in page.read_text(
        "utf-8"
    )


def test_a_marker_uses_formgrader_and_a_student_the_assignment_list(course):
    hostile = "Because <script>window.ran = 1</script><img src=x onerror='window.ran = 1'> $a<b$."
    course.hand_in("ada", course.solved(armijo=ACCEPTS_NAN, **{WRITTEN: hostile}))
    course.hand_in("bo", course.solved())
    course("grade", "hw2")
    shutil.rmtree(course.root / "autograded/bo")
    course.hand_in("bo", course.solved(armijo="armijo = oc.armijo"))
    with course.gradebook() as book:
        submission = book.find_submission_notebook("hw2", "hw2", "ada").id

    with jupyterlab(course.folder, command=[BIN / "optcourse", "lab"]) as lab:
        page = lab.page
        page.goto(f"{lab.address}/formgrader/submissions/{submission}/")
        with page.expect_response(lambda r: "/api/grade/" in r.url and r.request.method == "PUT"):
            page.wait_for_function("window.formgrader?.grades?.loaded")
            page.fill(f"input#{WRITTEN}", "4.5")
            page.keyboard.press("Tab")
        assert page.evaluate("window.ran") is None and "3 of 4 checks passed" in page.inner_text("body")

        page.goto(f"{lab.address}/formgrader/manage_submissions/hw2")
        page.click("tr:has-text('bo') td.autograde a")
        page.wait_for_selector("text=Successfully autograded")

        page.goto(f"{lab.address}/lab?reset")
        page.wait_for_function("window.jupyterapp?.commands.hasCommand('nbgrader:open-assignment-list')")
        page.evaluate("jupyterapp.restored.then(() => 0)")
        lab.command("nbgrader:open-assignment-list")
        page.click("#released_assignments_list button:has-text('Fetch')")
        page.wait_for_selector("#fetched_assignments_list >> text=hw2")

    assert (course.folder / "my-work/hw2/hw2.ipynb").exists()
    rows = course.exported()
    assert (rows["ada"]["score"], rows["ada"]["status"], rows["bo"]["score"]) == ("47.5", "graded", "38")
