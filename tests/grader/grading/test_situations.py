"""One batch goes through `optcourse grade`, and each student in it is one situation."""

import json
import random

import nbformat
import pytest

from classroom import ACCEPTS_NAN, FULL, POINTS
from optgrade.course import notebooks
from situations import ANSWER, COSTLY, DOUBTFUL, HARMLESS, PENDING, UNREADABLE, harm_anything, harm_nothing

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def room(released, tmp_path_factory):
    room = released.copy_to(tmp_path_factory.mktemp("class"))
    makers = HARMLESS | PENDING | {name: make for name, (make, _) in (UNREADABLE | DOUBTFUL).items()}
    makers |= {name: lambda c, row=row: c.solved(**{row[0]: row[1]}) for name, row in COSTLY.items()}
    for seed in range(40):
        makers[f"harmless-{seed}"] = lambda c, s=seed: harm_nothing(
            c.solved(armijo=ACCEPTS_NAN), random.Random(s)
        )
        makers[f"arbitrary-{seed}"] = lambda c, s=seed: harm_anything(c.solved(), random.Random(s))
    room.files = {}
    for student, make in (makers | {"blank": lambda c: c.blank()}).items():
        made = make(room)
        path = room.hand_in(student, *made) if isinstance(made, tuple) else room.hand_in(student, made)
        room.files[path] = hash(path.read_bytes())
    room.said = room("grade", "hw2")
    room("feedback", "hw2")
    room.points, room.rows = room.scores(), room.exported()
    return room


@pytest.mark.parametrize("student", HARMLESS)
def test_working_code_earns_its_points_however_the_file_was_treated(room, student):
    assert room.points[student] == POINTS
    nbformat.validate(nbformat.from_dict(room.graded(student)))


@pytest.mark.parametrize("student", COSTLY)
def test_a_fault_costs_its_own_exercise_only_and_is_named(room, student):
    exercise, _, points, told = COSTLY[student]
    assert room.points[student] == POINTS | {exercise: points}
    assert told in dict(notebooks.reports(room.graded(student)))[exercise].text()


@pytest.mark.parametrize("student", UNREADABLE)
def test_an_unreadable_file_gets_its_cause_and_no_score(room, student):
    assert (room.rows[student]["status"], room.rows[student]["score"]) == ("unreadable", "")
    assert set(room.points[student].values()) == {None}
    assert UNREADABLE[student][1] in room.feedback(student)


@pytest.mark.parametrize("student", PENDING)
def test_a_written_answer_is_pending_wherever_it_was_written(room, student):
    assert (room.rows[student]["status"], room.rows[student]["score"]) == ("pending", "")
    assert "6 points pending" in room.feedback(student)
    assert ANSWER in json.dumps(room.graded(student))


def test_work_that_may_be_elsewhere_is_pointed_out(room):
    assert DOUBTFUL["module-left-out"][1] in room.said
    assert room.rows["answer-in-a-pdf"]["status"] == "pending"
    assert DOUBTFUL["answer-in-a-pdf"][1] in json.dumps(room.graded("answer-in-a-pdf")["cells"])


def test_a_blank_notebook_earns_nothing(room):
    assert (room.rows["blank"]["status"], room.rows["blank"]["score"]) == ("graded", "0")


@pytest.mark.parametrize("seed", range(40))
def test_harmless_damage_never_changes_the_score(room, seed):
    assert room.points[f"harmless-{seed}"] == POINTS | {"armijo": 5}
    assert room.rows[f"harmless-{seed}"]["score"] == f"{FULL - 1:g}"


def test_arbitrary_damage_always_gets_a_result(room):
    causes = [room.graded(f"arbitrary-{seed}")["metadata"]["optcourse"]["unreadable"] for seed in range(40)]
    assert any(causes) and not all(causes) and not any("grader failed" in cause for cause in causes)


def test_names_stay_text(room):
    assert (
        room.rows["'=1+1"]["score"]
        == room.rows["Smith, Jr."]["score"]
        == room.rows["Zoë 李"]["score"]
        == "44"
    )
    for page in (room.feedback("<b>x"), (room.root / "reports/hw2.html").read_text(encoding="utf-8")):
        assert "&lt;b&gt;x" in page and "<b>x" not in page


def test_submitted_files_are_unchanged_and_repairs_are_noted(room):
    assert all(hash(path.read_bytes()) == before for path, before in room.files.items())
    for student in ("answer-copied", "test-deleted", "test-edited", "stripped", "renamed", "scratch-os-exit"):
        assert room.graded(student)["metadata"]["optcourse"]["repairs"], student
    assert not room.graded("as-given")["metadata"]["optcourse"]["repairs"]
