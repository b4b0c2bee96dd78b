from classroom import code_cell, text_cell
from optgrade.course.archive import in_folder
from optgrade.reports.questions import questions


def by_hand(number, source="YOUR ANSWER HERE", task=False):
    role = {"grade_id": f"cell-f10b31e7c0ffee0{number}", "grade": not task, "solution": not task, "points": 2}
    return text_cell(source) | {"metadata": {"nbgrader": role | {"task": task}}}


def asked(*cells):
    found = questions({"cells": list(cells), "metadata": {}}).values()
    return [(question.title, [passage.text for passage in question.statement]) for question in found]


def test_a_question_from_the_panel_is_called_by_its_heading_and_has_all_its_text():
    texts = ["## Why $L$? (2 points)", "Run this.", "What do you see?"]
    heading, run, what = map(text_cell, texts)
    before = [text_cell("Watch your path."), code_cell("explore()")]
    assert asked(*before, heading, run, code_cell("plot()"), what, by_hand(1)) == [("Why $L$?", texts)]


def test_without_a_heading_it_is_numbered_and_has_the_text_just_above():
    first = "Why?\n```\n# a comment\n```"
    cells = [text_cell("Watch."), code_cell("explore()"), text_cell(first), by_hand(1)]
    assert asked(*cells, text_cell("And how?"), by_hand(2)) == [
        ("Written question 1", [first]),
        ("Written question 2", ["And how?"]),
    ]


def test_a_task_and_an_answer_that_hold_their_own_question_show_it():
    assert asked(by_hand(1, "# Plot it", task=True), by_hand(2, "Why?\n\nYOUR ANSWER HERE")) == [
        ("Plot it", ["# Plot it"]),
        ("Written question 2", ["Why?"]),
    ]


def test_a_question_has_its_pasted_pictures_and_those_beside_the_notebook(tmp_path):
    (tmp_path / "a b.png").write_bytes(b"abc")
    cell = text_cell("![](a%20b.png) ![](attachment:c.gif)") | {"attachments": {"c.gif": {"image/gif": "R0"}}}
    (question,) = questions({"cells": [cell, by_hand(1)], "metadata": {}}, in_folder(tmp_path)).values()
    pictures = question.statement[0].pictures
    assert pictures["a b.png"] == "data:image/png;base64,YWJj"
    assert pictures["attachment:c.gif"] == "data:image/gif;base64,R0"
