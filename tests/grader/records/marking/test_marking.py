"""`optcourse mark`, with synthetic students and markers. Each item of hw2's question is worth 1 point."""

import re

import pytest
from typer.testing import CliRunner

from classroom import SOURCE, WRITTEN, code_cell, insert, place, text_cell
from markers import answers_on, mark_page, page_data
from optgrade.cli import app
from optgrade.course import notebooks
from optgrade.course.folder import CourseError
from optgrade.publishing.demo import filled
from optgrade.publishing.release import release

pytestmark = pytest.mark.slow
FIRST_ITEM, NOTEBOOK = "- [1] (a) Both rankings", "source/hw2/hw2.ipynb"


class Desk:
    def __init__(self, office):
        self.office, self.files = office, 0

    def __call__(self, *arguments):
        return CliRunner().invoke(app, ["mark", "hw2", *map(str, arguments)], catch_exceptions=False).output

    def hand_in(self, grade=True, **texts):
        for student, text in texts.items():
            self.office.hand_in(student, filled(self.office.blank(), {WRITTEN: text}))
        if grade:
            self.office.grade()

    def page(self, marker):
        return self.office.root / f"marking/hw2/{marker}.html"

    def texts(self, marker):
        return sorted(text for _, text in answers_on(self.page(marker)))

    def file(self, marker, items, **options):
        """`items` are for every answer, or else by its text."""
        self.files += 1
        choose = (lambda _, text: items.get(text)) if isinstance(items, dict) else (lambda *_: items)
        return mark_page(self.page(marker), choose, f"{self.files}.json", **options)

    def scores(self):
        """The code is left blank, so a score is the written answer's."""
        rows = self.office.rows()
        return {who: float(row["score"]) if row["status"] == "graded" else None for who, row in rows.items()}

    def comment(self, student):
        return self.office.result(student).standing.comments[WRITTEN]


@pytest.fixture
def desk(office, monkeypatch):
    monkeypatch.chdir(office.folder)
    return Desk(office)


def test_answers_are_shared_marked_once_and_loaded(desk):
    desk.hand_in(ada="One.", bo="Same.", cy=" Same.\n", di="Two.", ed="Three.", fay="")
    desk("--markers", "a,b")
    assert len(desk.texts("a")) == len(desk.texts("b")) == 2
    items = {"One.": [1, 6], "Same.": [2], "Two.": []}
    files = [desk.file(marker, items, comment=lambda *_: "See $L$.") for marker in "ab"]
    assert "Changed 4 marks" in desk("--load", *files) and "Changed 0 marks" in desk("--load", *files)
    assert desk.scores() == {"ada": 2, "bo": 1, "cy": 1, "di": 0, "ed": None, "fay": 0}
    with desk.office.gradebook() as book:
        assert not book.find_grade(WRITTEN, "hw2", "hw2", "cy").needs_manual_grade
        assert book.find_comment(WRITTEN, "hw2", "hw2", "cy").manual_comment == (
            "- **1 point:** (a) Exact search spends many evaluations of $f$ on each step.\n\nSee $L$."
        )

    holder, other = "ab" if "Three." in desk.texts("a") else "ba"
    desk.hand_in(gus="Late.", hal="Same.")
    desk()
    assert (desk.texts(holder), desk.texts(other), desk.scores()["hal"]) == (["Three."], ["Late."], 1)
    assert f"{holder} still has 1 answer" in desk("--markers", other)
    desk("--reassign")
    assert desk.texts(other) == ["Late.", "Three."]
    desk("--markers", "chief", "--revisit")
    desk("--load", desk.file("chief", {"One.": [1, 2, 3]}), *files)
    assert desk.scores()["ada"] == 3


def test_a_change_to_an_item_reaches_everyone_unless_it_conflicts(desk):
    desk.hand_in(ada="One.", bo="Two.")
    desk("--markers", "a,b")
    desk("--load", desk.file("a", [1, 2]))
    changes = [
        (WRITTEN, 1, {"points": 0.5, "words": "Ranks."}),
        (WRITTEN, 7, {"points": 0, "words": "Vague."}),
    ]
    desk("--load", desk.file("b", [1, 2, 7], changes=changes))
    assert desk.scores() == {"ada": 1.5, "bo": 1.5} and "**0.5 points:** Ranks." in desk.comment("ada")

    assert "a has 2, b has 0.5" in desk("--load", desk.file("a", None, changes=[(WRITTEN, 1, {"points": 2})]))
    assert desk.scores() == {"ada": None, "bo": None}
    desk("--prefer", "a")
    assert desk.scores() == {"ada": 3, "bo": 3}

    desk.office.edit(NOTEBOOK, FIRST_ITEM, FIRST_ITEM.replace("1", "3"))
    assert "adds up to 8" in desk() and desk.scores() == {"ada": 4, "bo": 4}
    desk.office.edit(NOTEBOOK, "[3] (a)", "[6] (a)")
    assert "more than the question's points" in desk() and desk.scores() == {"ada": None, "bo": None}
    desk.office.edit(NOTEBOOK, "- [6] (a)", "- (a)")
    assert "has left the rubric" in desk() and len(desk.texts("a") + desk.texts("b")) == 2


def test_markers_who_disagree_leave_no_score_until_it_is_settled(desk):
    desk.hand_in(ada="One.", bo="Two.", cy="Three.", di="Four.")
    desk("--markers", "a,b", "--overlap", 4)
    first = desk.file("a", [1])
    desk("--load", first)
    desk()
    assert desk.texts("a") == [] and not page_data(desk.page("b"))["questions"][0]["answers"][0]["marks"]
    second = desk.file("b", {"One.": [1, 2], "Two.": [], "Three.": [3, 4, 5], "Four.": [1]})
    assert f"ada, {WRITTEN}: a gave 1, b gave 2" in desk("--load", second)
    assert desk.scores() == {"ada": None, "bo": None, "cy": None, "di": 1} and desk.comment("ada") == ""

    desk.office.mark("bo", WRITTEN, 5)
    desk()
    assert desk.texts("a") == desk.texts("b") == ["One.", "Three."]
    desk("--load", desk.file("a", {"One.": [1, 2, 3, 4]}))
    desk("--prefer", "b")
    assert "disagree" not in desk("--load", first, second)
    assert desk.scores() == {"ada": 4, "bo": 5, "cy": 3, "di": 1}


def test_what_was_entered_in_formgrader_is_not_overwritten_unasked(desk):
    desk.hand_in(ada="One.", bo="Two.", cy="Three.", di="Four.")
    desk("--markers", "a")
    desk.office.mark("ada", WRITTEN, 5, "Mine.")
    desk.office.mark("bo", WRITTEN, None, "See me.")
    file = desk.file("a", [1])
    assert f"ada, {WRITTEN}: a gave 1, Formgrader has 5" in desk("--load", file)
    assert desk.comment("ada") == "Mine." and desk.comment("bo").endswith("by work.\n\nSee me.")
    desk.office.mark("cy", WRITTEN, 4)
    desk.office.mark("di", WRITTEN, None)
    assert f"cy, {WRITTEN}: a gave 1, Formgrader has 4" in desk("--load", file)
    told = desk("--prefer", "formgrader")
    assert "deleted in Formgrader" in told and "Formgrader has" not in told
    assert desk.scores() == {"ada": 5, "bo": 1, "cy": 4, "di": None}

    desk.office.edit(NOTEBOOK, FIRST_ITEM, FIRST_ITEM.replace("1", "0.5"))
    assert f"cy, {WRITTEN}: a gave 0.5, Formgrader has 4" in desk()
    assert desk.comment("bo") == "- **0.5 points:** (a) Both rankings, by steps and by work.\n\nSee me."
    desk("--prefer", "a")
    assert set(desk.scores().values()) == {0.5}


def test_a_mark_belongs_to_the_answer_that_was_marked(desk):
    desk.hand_in(ada="One.", bo="Two.", cy="Three.")
    desk("--markers", "a")
    file = desk.file("a", [1, 2])
    desk.hand_in(ada="Changed.")
    desk.hand_in(grade=False, bo="Two.\n", cy="Not graded.")
    told = desk("--load", file)
    assert re.search(r"have changed since.*\n  ada.*\n.*not graded yet.*\n  bo.*\n  cy", told)
    desk.office.grade()
    assert desk.scores() == {"ada": None, "bo": None, "cy": None}
    desk()
    assert desk.texts("a") == ["Changed.", "Not graded."]
    desk("--load", desk.file("a", [3]))
    assert desk.scores() == {"ada": 1, "bo": 2, "cy": 1}

    desk.hand_in(bo="", cy="Passed on.")
    desk.office.accept("cy")
    desk.office.edit(NOTEBOOK, FIRST_ITEM, FIRST_ITEM.replace("1", "2"))
    desk.office.edit(NOTEBOOK, "- [1] (b) The curv", "- [0.5] (b) The curv")
    desk()
    assert desk.texts("a") == [""]
    desk("--load", desk.file("a", []))
    desk.hand_in(ada="One.")
    assert desk.scores() == {"ada": 3, "bo": 0, "cy": 0.5}


def test_an_edited_rubric_holds_back_just_the_scores_that_it_changes(desk):
    desk.hand_in(ada="One.", bo="Two.", cy="Three.")
    desk("--markers", "a")
    desk("--load", desk.file("a", {"One.": [1, 2], "Two.": [2], "Three.": [1]}))
    desk.office.mark("cy", WRITTEN, 4)
    before = FIRST_ITEM
    for edited in ("- [0.5] (a) Both rankings", "- (a) Both rankings"):
        desk.office.edit(NOTEBOOK, before, edited)
        assert desk.scores() == {"ada": None, "bo": 1, "cy": 4}
        assert "Run `optcourse mark hw2`" in desk.office.result("ada").needs[0]
        before = edited
    desk.office.edit(NOTEBOOK, before, "- [1 or 2] (a) Both rankings")
    assert desk.scores() == {"ada": None, "bo": None, "cy": 4}
    desk.office.edit(NOTEBOOK, "- [1 or 2]", "- [1]")
    assert desk.scores() == {"ada": 2, "bo": 1, "cy": 4}
    desk.office.edit(NOTEBOOK, FIRST_ITEM, FIRST_ITEM.replace("1", "0.5"))
    desk()
    assert desk.scores() == {"ada": 1.5, "bo": 1, "cy": 4}


def test_a_question_whose_rubric_is_prose_is_marked_by_levels(desk):
    desk.office.edit(NOTEBOOK, "- [1] ", "- 1 point for ")
    desk.hand_in(ada="One.")
    desk("--markers", "a")
    assert "1 point for (a) Both rankings" in page_data(desk.page("a"))["questions"][0]["notes"]
    desk("--load", desk.file("a", [5]))
    assert desk.scores() == {"ada": 5} and desk.comment("ada") == "- **5 points:** Partly right"


def test_one_bad_file_keeps_the_others_out(desk):
    desk.hand_in(ada="One.")
    desk("--markers", "a")
    with pytest.raises(CourseError, match="from 0 to 6. Nothing was loaded"):
        desk("--load", desk.file("a", [1]), desk.file("a", [1], changes=[(WRITTEN, 1, {"points": 7})]))
    desk()
    assert desk.scores() == {"ada": None}
    for names in ("a,A", "../a", "source", ""):
        with pytest.raises(CourseError, match="marker"):
            desk("--markers", names)


def test_code_tasks_and_misplaced_answers_are_shown_and_no_rubric_is_released(desk):
    def by_hand(cell, name, task=False):
        role = {"grade_id": name, "points": 2, "grade": not task, "solution": not task, "task": task}
        return cell | {"id": name, "metadata": {"nbgrader": role | {"locked": task, "schema_version": 3}}}

    scheme = "Draw.\n=== BEGIN MARK SCHEME ===\nRubric:\n- [2] Draws a bowl.\n=== END MARK SCHEME ==="
    cells = by_hand(code_cell("print(42)"), "shown"), by_hand(text_cell(scheme), "drawn", task=True)
    office = desk.office
    source = insert(notebooks.read(office.root / NOTEBOOK), "final_check", *cells)
    (office.root / NOTEBOOK).write_bytes(notebooks.dumps(source))
    release(office.course, "hw2")
    released = office.course.released("hw2").read_text(encoding="utf-8")
    assert (
        "Rubric" in notebooks.answers(SOURCE)[WRITTEN]
        and "Rubric" not in released
        and "Draws a" not in released
    )

    for student in ("ada", "bo"):
        notebook = filled(office.blank(), {"shown": "print('<b>', n)"})
        notebook["cells"].insert(place(notebook, "drawn") + 1, text_cell(f"The drawing of {student}."))
        astray = text_cell(f"This is where {student} explains at length why exact search costs so much more.")
        office.hand_in(student, insert(notebook, "armijo", f"n = {len(student)} * 111", astray))
    office.hand_in("bo", b"%PDF", name="scan.pdf")
    office.grade()
    desk()
    answers = {
        (question["id"], *answer["students"]): answer
        for question in page_data(desk.page("marker"))["questions"]
        for answer in question["answers"]
    }
    assert "where ada explains" in answers[WRITTEN, "ada"]["others"] and answers[WRITTEN, "ada"]["anywhere"]
    assert answers[WRITTEN, "bo"]["files"] == ["scan.pdf"]
    assert "&lt;b&gt; 333" in answers["shown", "ada"]["html"] and "222" in answers["shown", "bo"]["html"]
    assert "The drawing of bo." in answers["drawn", "bo"]["html"]
    items = {WRITTEN: [1, 2, 3], "shown": [2], "drawn": [1]}
    desk("--load", mark_page(desk.page("marker"), lambda question, _: items[question]))
    assert desk.scores() == {"ada": 7, "bo": 7}
