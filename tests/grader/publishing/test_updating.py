"""`update`, on a small starter that the tests change, and on the first real one."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from classroom import BIN, ENVIRONMENT, Classroom
from kills import killed_at_step
from optcourse.checking import write_files
from optgrade.course.folder import Course, CourseError
from optgrade.course.settings import Settings
from optgrade.exercises.checks import Checks
from optgrade.exercises.loading import load_exercises
from optgrade.publishing import starter
from optgrade.publishing.setting_up import init
from optgrade.publishing.updating import earlier
from optgrade.publishing.updating.applying import apply
from optgrade.publishing.updating.base import Base
from optgrade.publishing.updating.changes import Action, exercises_in, notebook_file
from optgrade.publishing.updating.planning import plan

NOTES, HELPER, SETTINGS = "lectures/notes.txt", "assignments/exercises/_shared.py", "assignments/course.toml"
EXERCISE = """
from importlib import import_module
from optgrade.authoring import Call, Check, Exercise

TIMES = import_module("._shared", __package__).TIMES
check = Check("scales", 1, [Call(1.0)], lambda rng: Call(rng.random()), count=2)
exercise = Exercise(lambda x: TIMES * x, [check])
"""


def assignment(exercise, statement="Double it."):
    def cell(label, source, **role):
        metadata = {"nbgrader": {"grade_id": label, **role}}
        return {"cell_type": "code", "id": label, "metadata": metadata, "source": source}

    cells = [
        cell("checks", ""),
        cell(f"about_{exercise}", f"# {statement}"),
        cell(exercise, f"def {exercise}(x):\n    return 2 * x", solution=True),
        cell(f"test_{exercise}", "", grade=True, points=1),
    ]
    return json.dumps({"cells": cells, "metadata": {}}).encode()


def checks(exercise):
    return f"assignments/exercises/{exercise}.py"


FIRST = {
    NOTES: b"one\ntwo\nthree\nfour\n",
    SETTINGS: b"[late]\npercent_per_day = 0\n",
    HELPER: b"TIMES = 2\n",
    checks("f"): EXERCISE.encode(),
    checks("g"): EXERCISE.encode(),
    notebook_file("a"): assignment("f"),
    notebook_file("b"): assignment("g"),
}


def made(folder, edits=(), released=()):
    write_files(folder, FIRST | dict(edits))
    course = Course(folder / "assignments")
    course.seed()
    Base.of_files(FIRST).save(course)
    write_files(course.root, {f".released/{hw}.ipynb": FIRST[notebook_file(hw)] for hw in released})
    return course


def updated(course, changes, **options):
    update = plan(course, {k: v for k, v in (FIRST | changes).items() if v is not None}, **options)
    apply(course, update)
    return {name: change.action for name, change in update.changes.items()}


def files_in(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_it_merges_backs_up_and_then_has_nothing_to_do(tmp_path):
    course = made(tmp_path, {NOTES: b"mine\ntwo\nthree\nfour\n"})
    newer = {NOTES: b"one\ntwo\nthree\nfour\nfive\n", "lectures/new.txt": b"new"}
    untouched = files_in(tmp_path)
    plan(course, FIRST | newer)
    assert files_in(tmp_path) == untouched
    assert updated(course, newer) == {NOTES: Action.MERGE, "lectures/new.txt": Action.ADD}
    after = files_in(tmp_path)
    assert after[NOTES] == b"mine\ntwo\nthree\nfour\nfive\n"
    assert after[f"assignments/.backups/update-1/{NOTES}"] == untouched[NOTES]
    assert updated(course, newer) == {} and files_in(tmp_path) == after


@pytest.mark.parametrize(("ending", "expected"), [("keep", b"mine\n"), ("take", b"theirs\n")])
@pytest.mark.parametrize("name", [NOTES, "lectures/new.txt"])
def test_a_conflict_leaves_the_instructors_file_until_they_end_it(tmp_path, name, ending, expected):
    course, newer = made(tmp_path, {name: b"mine\n"}), {name: b"theirs\n"}
    for _ in range(2):
        assert updated(course, newer) == {name: Action.CONFLICT}
        assert (tmp_path / name).read_bytes() == b"mine\n"
        assert (course.root / "from-starter" / name).read_bytes() == b"theirs\n"
    updated(course, newer, **{ending: [name]})
    assert updated(course, newer) == {} and (tmp_path / name).read_bytes() == expected
    assert not (course.root / "from-starter").exists()


def test_a_deleted_assignment_stays_deleted_and_gets_no_new_file(tmp_path):
    course = made(tmp_path)
    shutil.rmtree(course.root / "source/b")
    assert (
        updated(course, {notebook_file("b"): assignment("g", "New."), "assignments/source/b/x": b"1"}) == {}
    )
    assert course.assignments() == ["a"]


def test_a_file_that_the_starter_drops_goes_only_if_it_is_unedited(tmp_path):
    assert updated(made(tmp_path / "plain"), {NOTES: None}) == {NOTES: Action.REMOVE}
    updated(made(tmp_path / "edited", {NOTES: b"mine"}), {NOTES: None})
    assert [path.parts[-3] for path in tmp_path.glob(f"*/{NOTES}")] == ["edited"]


def test_a_release_holds_its_helper_and_what_needs_the_new_one_until_it_is_gone(tmp_path):
    course = made(tmp_path, released=["a"])
    newer = {HELPER: b"FACTOR = 2\n", "assignments/source/a/data.csv": b"1"}
    newer |= {checks(name): EXERCISE.replace(").TIMES", ").FACTOR").encode() for name in "fg"}
    newer[notebook_file("b")] = assignment("g", "Scale it.")
    before = Checks.of(course, "a").digest()
    assert updated(course, newer) == dict.fromkeys(newer, Action.HOLD)
    assert Checks.of(course, "a").digest() == before
    shutil.rmtree(course.root / ".released")
    updated(course, newer)
    assert newer.items() <= files_in(tmp_path).items()


def test_a_helper_that_a_release_finds_by_a_computed_name_is_held(tmp_path):
    hidden = EXERCISE.replace('"._shared"', '"._" + "shared"').encode()
    course = made(tmp_path, {checks("f"): hidden, checks("g"): hidden}, released=["a", "b"])
    assert updated(course, {HELPER: b"TIMES = 3\n"}) == {HELPER: Action.HOLD}


@pytest.mark.parametrize("in_an_assignment", [True, False])
def test_a_helper_is_held_if_the_instructors_own_exercise_would_break(tmp_path, in_an_assignment):
    own = {checks("h"): EXERCISE.encode()} | (
        {notebook_file("c"): assignment("h")} if in_an_assignment else {}
    )
    course = made(tmp_path, own)
    newer = {checks(name): EXERCISE.replace(").TIMES", ").FACTOR").encode() for name in "fg"}
    assert set(updated(course, newer | {HELPER: b"FACTOR = 2\n"}).values()) == {Action.HOLD}


def test_checks_wait_for_a_statement_that_is_in_conflict(tmp_path):
    course = made(tmp_path, {notebook_file("b"): assignment("g", "Mine.")})
    newer = {notebook_file("b"): assignment("g", "Theirs."), checks("g"): EXERCISE.encode() + b"# New.\n"}
    assert updated(course, newer) == {notebook_file("b"): Action.CONFLICT, checks("g"): Action.HOLD}


def test_a_lecture_keeps_a_section_that_a_hint_cites(tmp_path):
    def lecture(heading):
        cell = {"cell_type": "markdown", "metadata": {}, "source": f"## {heading}"}
        return {"lectures/01.ipynb": json.dumps({"cells": [cell], "metadata": {}}).encode()}

    course = made(tmp_path, {HELPER: b'TIMES, SECTION = 2, "Chords"\n'})
    updated(course, lecture("Chords"))
    assert updated(course, lecture("Secants")) == {"lectures/01.ipynb": Action.HOLD}


def test_no_setting_changes_even_if_it_was_left_at_its_default(tmp_path):
    assert updated(made(tmp_path), {SETTINGS: b"[late]\npercent_per_day = 5\n"}) == {
        SETTINGS: Action.CONFLICT
    }


def test_nothing_is_written_over_an_edit_made_while_it_waited_for_an_answer(tmp_path):
    course = made(tmp_path)
    update = plan(course, FIRST | {NOTES: b"theirs"})
    (tmp_path / NOTES).write_bytes(b"mine")
    with pytest.raises(CourseError, match="changed meanwhile"):
        apply(course, update)
    assert (tmp_path / NOTES).read_bytes() == b"mine"


def test_an_older_starter_and_a_damaged_record_are_refused(tmp_path):
    course = made(tmp_path)
    updated(course, {})
    updated(course, {NOTES: b"newer"})
    with pytest.raises(CourseError, match="newer starter"):
        plan(course, FIRST)
    for damaged in ("<<<<<<<", "[]", '{"format": 1, "texts": {"lectures/../../x": ""}}'):
        (course.root / ".starter.json").write_text(damaged)
        with pytest.raises(CourseError, match="damaged"):
            plan(course, FIRST)


@pytest.mark.slow
def test_after_a_kill_at_any_step_a_second_run_gives_the_same_course(tmp_path):
    newer = {NOTES: b"one\ntwo\nthree\nfour\nfive\n", HELPER: b"TIMES = 2.0\n", "lectures/new.txt": b"new"}
    expected = FIRST | newer | {NOTES: b"mine\ntwo\nthree\nfour\nfive\n"}
    for step in range(1, 1000):
        course = made(tmp_path / str(step), {NOTES: b"mine\ntwo\nthree\nfour\n"})
        if not killed_at_step(step, apply, course, plan(course, FIRST | newer)):
            break
        updated(course, newer)
        assert expected.items() <= files_in(course.root.parent).items()
        assert Base.recorded_in(course).files() == FIRST | newer
    assert step > 15


@pytest.mark.slow
def test_the_base_of_each_earlier_starter_is_found_in_an_edited_course():
    starters = earlier.starters()
    for given in starters[::4]:
        own = given | {checks("rbf"): given[checks("rbf")] + b"# Mine.\n"}
        del own["lectures/01-problems.ipynb"]
        assert earlier.likeliest_base(own, starters) == given


@pytest.mark.slow
def test_a_new_course_is_up_to_date(tmp_path):
    assert Base.recorded_in(init(tmp_path)).files() == starter.files()
    assert "up to date" in Classroom(tmp_path)("update")


@pytest.mark.slow
def test_the_first_starter_takes_todays_with_hw2_released(tmp_path):
    first = earlier.starters()[0]
    write_files(tmp_path, first)
    room, course = Classroom(tmp_path), Course(tmp_path / "assignments")
    course.seed()
    for hw in ("hw1", "hw4", "hw5"):  # hw3 shares a helper with hw2, and the others would only take time.
        shutil.rmtree(course.root / "source" / hw)
    short = json.loads(first[notebook_file("hw2")])
    short["cells"] = [
        cell for cell in short["cells"] if cell["id"] == "checks" or "exact_quadratic" in cell["id"]
    ]
    write_files(
        course.root,
        dict.fromkeys([".released/hw2.ipynb", "source/hw2/hw2.ipynb"], json.dumps(short).encode()),
    )
    (tmp_path / SETTINGS).write_bytes(first[SETTINGS] + b"hw2 = 2027-02-01\n")
    before = Checks.of(course, "hw2").digest()

    said = room("update", "--yes")
    assert "hw2 is released" in said and "hw3 would not verify" in said
    assert Checks.of(course, "hw2").digest() == before
    assert "[weights]" in (tmp_path / SETTINGS).read_text() and list(Settings.of(course).due) == ["hw2"]
    assert (tmp_path / "lectures/02-convexity.ipynb").read_bytes() == starter.files()[
        "lectures/02-convexity.ipynb"
    ]
    assert load_exercises(course, list(exercises_in(course.source("hw3").read_bytes())))


@pytest.mark.slow
def test_the_command_applies_only_what_was_agreed_to(tmp_path):
    course, page = init(tmp_path), Path("lectures/00-start.ipynb")
    older = starter.files() | {str(page): (tmp_path / page).read_bytes().replace(b"# Opt", b"# Old opt")}
    (tmp_path / page).write_bytes(older[str(page)])
    Base.of_files(older).save(course)
    for options, answer, is_applied in (
        ([], "", False),
        (["--dry-run", "--yes"], "", False),
        ([], "y\n", True),
    ):
        command = [BIN / "optcourse", "update", "--diff", *options]
        done = subprocess.run(
            command, cwd=tmp_path, env=ENVIRONMENT, input=answer, capture_output=True, text=True
        )
        assert "-# Old opt" in done.stdout
        assert (b"# Old opt" not in (tmp_path / page).read_bytes()) == is_applied
