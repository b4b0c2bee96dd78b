import pytest

from classroom import REPOSITORY
from optgrade.course import notebooks
from optgrade.course.folder import CourseError
from optgrade.course.rubrics import given_away, rubrics


def notebook_of(source, kind="markdown", task=False):
    role = {"grade_id": "q", "points": 4, "grade": not task, "solution": not task, "task": task}
    return {"cells": [{"cell_type": kind, "source": source, "metadata": {"nbgrader": role}}], "metadata": {}}


def read(source, **options):
    rubric = rubrics(notebook_of(source, **options))["q"]
    return rubric.model["source"], rubric.notes, [(item.points, item.words) for item in rubric.items]


@pytest.mark.parametrize("heading", ["**Rubric.**", "### Rubric", "Rubric:", "**rubric**:"])
def test_items_are_read_with_the_notes_around_them(heading):
    items = "- [1.5] On $[0, 1]$,\n  it is convex.\n* [2 points] Why.\n3. [.5] Neat."
    assert read(f"- [1] A citation.\n\n{heading}\nBe kind.\n\n{items}\n\n- [2](https://example.org)") == (
        "- [1] A citation.",
        "Be kind.\n\n\n- [2](https://example.org)",
        [(1.5, "On $[0, 1]$, it is convex."), (2, "Why."), (0.5, "Neat.")],
    )


def test_code_and_tasks_have_theirs_in_the_part_that_a_release_removes():
    code = "x = 0\n### BEGIN SOLUTION\nplot(x)\n# Rubric:\n# - [4] A plot.\n### END SOLUTION\nshow()"
    assert read(code, kind="code") == ("x = 0\nplot(x)\nshow()", "", [(4, "A plot.")])
    task = "Plot.\n=== BEGIN MARK SCHEME ===\nA bowl.\nRubric:\n- [4] A plot.\n=== END MARK SCHEME ===\nGo."
    assert read(task, task=True) == ("A bowl.", "", [(4, "A plot.")])
    assert given_away(notebook_of("Plot.\n\nRubric:\n- [4] A plot.", task=True)) == ["q"]
    assert given_away(notebook_of("YOUR ANSWER HERE")) == []


def test_a_rubric_in_prose_is_only_notes():
    assert read("Yes.\n\n**Rubric.**\n\n- (a) 1 point for each.") == ("Yes.", "- (a) 1 point for each.", [])


@pytest.mark.parametrize(
    "line", ["- [5] Much.", "- [-1] Less.", "- [1,5] Comma.", "- [1]", "- [1] A\n- [2] A"]
)
def test_a_mistyped_item_is_refused(line):
    with pytest.raises(CourseError, match="The rubric of q has"):
        read(f"Rubric:\n{line}")


@pytest.mark.parametrize(
    "path", sorted(REPOSITORY.glob("assignments/source/*/*.ipynb")), ids=lambda p: p.stem
)
def test_each_of_the_starters_rubrics_adds_up_to_its_question(path):
    source = notebooks.read(path)
    for question, rubric in rubrics(source).items():
        assert sum(item.points for item in rubric.items) == notebooks.cell_points(source)[question]
