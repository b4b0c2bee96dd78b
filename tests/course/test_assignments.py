import re
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import optcourse as oc
from classroom import ACCEPTS_NAN, REPOSITORY, RIGHT
from optgrade.course import notebooks
from optgrade.course.folder import Course
from optgrade.exercises.loading import load_exercises
from optgrade.exercises.suites import pack_visible
from optgrade.publishing.rehearsal import rehearse
from optgrade.publishing.verify import define, prove

ASSIGNMENTS = ["hw1", "hw2", "hw3", "hw4", "hw5"]
OURS = Course(REPOSITORY / "assignments")


@pytest.mark.parametrize("hw", ASSIGNMENTS)
def test_an_assignment_verifies_and_its_blank_release_runs_quietly(course, tmp_path, hw):
    assert f"{hw} is verified" in course("verify", hw, "--seeds", "3")
    blank = nbformat.read(rehearse(Course(course.root), hw, tmp_path / "copy").released(hw), 4)
    blank.cells.insert(0, nbformat.v4.new_code_cell("import sys\nsys.modules['optgrade'] = None"))
    NotebookClient(blank, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = str([cell.get("outputs") for cell in blank.cells])
    assert (
        outputs.count("not written yet") >= len(notebooks.exercise_points(blank)) and "stderr" not in outputs
    )


def test_every_exercise_has_known_mistakes_and_another_right_answer():
    names = [
        name for hw in ASSIGNMENTS for name in notebooks.exercise_points(notebooks.read(OURS.source(hw)))
    ]
    exercises = load_exercises(OURS, names).values()
    assert all(len(exercise.mistakes) >= 4 and exercise.alternatives for exercise in exercises)
    assert all(mistake.lecture for exercise in exercises for mistake in exercise.mistakes)


@pytest.mark.parametrize(
    "old, new, problem",
    [
        ("3.0, -0.5, -2.0", "0.3, -0.5, -0.2", "too weak: the mistake hard_threshold loses no points"),
        (
            "(-5, 5, rng.integers(4, 9)).round(2), round(rng.uniform(0.5, 2), 2)",
            "(0, 0, 3), 1.0",
            "constant passes",
        ),
        ("v + t if v < -t", "v - t if v < -t", "alternative with_a_loop does not earn everything"),
    ],
)
def test_verify_finds_a_check_that_is_too_weak_or_an_answer_that_it_wrongs(course, old, new, problem):
    course("new", "hw6")
    path = course.root / "exercises/soft_threshold.py"
    text = path.read_text().replace(old, new)
    if "constant" in problem:
        text = text.replace("3.0, -0.5, -2.0", "0.0, 0.0, 0.0").replace("np.array([2.0])", "np.zeros(3)")
    path.write_text(text)
    (proof,) = prove(Course(course.root), "hw6", ["a seed"])
    assert any(problem in found for found in proof.problems), proof.problems


def test_a_reference_that_is_wrong_on_a_hidden_case_stops_the_release(course):
    course("new", "hw6")
    path = course.root / "exercises/soft_threshold.py"
    path.write_text(path.read_text().replace("- np.clip(", "- (len(x) < 4) * np.clip("))
    assert "a right answer could lose points" in course("release", "hw6", code=1)
    assert not (course.root / "release/hw6").exists()


def test_verify_fails_on_a_leak_and_passes_new_assignments_unedited(course):
    course("new", "hw6")
    course("new", "hw7", "--exercises", "armijo,rbf,smo_loop")
    assert "is verified" in course("verify", "hw6", "--mutants") and "is verified" in course(
        "verify", "hw7", "--seeds", "1"
    )
    (course.root / "source/hw6/notes.txt").write_bytes((course.root / "source/hw6/hw6.ipynb").read_bytes())
    (course.root / "source/hw6/seed.txt").write_bytes((course.root / "secret_seed.txt").read_bytes())
    said = course("verify", "hw6", code=1)
    assert "seed.txt holds the secret seed" in said and "notes.txt holds a hidden test" in said


def test_releasing_again_keeps_work_that_was_done_in_the_release(course):
    (course.root / "release/hw2/hw2.ipynb").write_bytes(work := notebooks.dumps(course.solved()))
    assert "my-work/hw2-kept-1" in course("release", "hw2")
    assert (course.folder / "my-work/hw2-kept-1/hw2.ipynb").read_bytes() == work


@pytest.fixture(scope="module")
def packed():
    return pack_visible(OURS, list(RIGHT))


@pytest.fixture
def self_check(packed, capsys):
    oc.load_checks(packed)

    def check(name, source):
        oc.check(name, define(name, "import numpy as np, optcourse as oc", source))
        return capsys.readouterr().out

    return check


def test_the_self_check_names_a_mistake_with_an_input_that_can_be_pasted(self_check):
    said = self_check("armijo", ACCEPTS_NAN)
    assert "3 of 4 checks passed" in said and "lecture 04, “Leaving the domain”" in said
    *setup, call = (
        line.strip() for line in re.search(r"For:(.*)Expected", said, re.DOTALL)[1].strip().splitlines()
    )
    assert (
        define(
            "result",
            "import numpy as np\nfrom optcourse import armijo",
            "\n".join([*setup, f"result = {call}"]),
        )
        == 0.5
    )


@pytest.mark.parametrize(
    "body", ["return 1.0", "return start", "return 0.123 * shrink", "return phi(undefined)"]
)
def test_the_self_check_guesses_no_diagnosis(self_check, body):
    said = self_check("armijo", f"def armijo(phi, slope, start=1.0, sigma=0.1, shrink=0.5):\n    {body}")
    assert "0 of 4" in said and "Hint" not in said and "Expected" in said


def test_the_self_check_survives_an_endless_loop_and_refuses_the_library(self_check):
    tracer = sys.gettrace()
    assert "did not finish" in self_check(
        "armijo", RIGHT["armijo"].replace("raise Value", "while True: pass  # ")
    )
    assert "ready-made" in self_check("armijo", "armijo = oc.armijo")
    assert sys.gettrace() is tracer


def test_self_checks_in_the_first_stored_format_still_load(capsys):
    oc.load_checks((Path(__file__).parent / "format-1-checks.txt").read_text())
    oc.check("soft_threshold", lambda x, t: x * (abs(x) > t))
    assert "How far should each one move?" in capsys.readouterr().out
