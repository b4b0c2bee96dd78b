import re
import sys
from pathlib import Path

import pytest

import optcourse as oc
from classroom import ACCEPTS_NAN, REPOSITORY, RIGHT
from optcourse.checking import limits, pack
from optgrade.course.folder import Course
from optgrade.exercises.loading import load_exercises
from optgrade.exercises.suites import build
from optgrade.publishing.verify import define
from situations import first_line


@pytest.fixture(scope="module")
def packed():
    return pack(build(load_exercises(Course(REPOSITORY / "assignments"), ["armijo"]), None))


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


@pytest.mark.slow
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


@pytest.mark.parametrize(
    "line, told",
    [
        ("phi(np.zeros(5_000_000))", "more than 4,000,000 entries"),
        ("import subprocess; subprocess.run(['true'])", "No process can be started"),
        ("import time; kept = np.ones(2**24); [time.sleep(0.01) for _ in range(99)]", "ran out of memory"),
    ],
)
def test_the_self_check_applies_the_graders_limits(self_check, monkeypatch, line, told):
    monkeypatch.setattr(limits, "MAX_MEMORY", 2**26)
    assert told in self_check("armijo", first_line("armijo", line))
