"""A term in which anything can happen in any order. Nothing is lost, and no wrong score is exported.

The model knows nothing of ledgers or digests. A student's work is a number, and higher numbers are newer.
"""

import shutil
from dataclasses import dataclass, field

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from nbgrader.apps.api import NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from classroom import ACCEPTS_NAN, RIGHT, WRITTEN, insert
from kills import killed_at_step
from office import Office, Remembering
from optgrade.course import notebooks
from optgrade.grading.batch import Batch, open_ledger
from optgrade.grading.plan import Plan
from optgrade.nbgrader_setup import configure
from optgrade.submissions.ledger import Ledger

STUDENTS = {"ada": "ada_101", "bo": "Bo Li_7"}
ANSWERS = ["", "The first answer.", "The second answer."]
students, works = st.sampled_from(list(STUDENTS)), st.integers(1, 6)


def has_the_mistake(work):
    return work % 2 == 1


def answer_in(work):
    return ANSWERS[work % 3]


@dataclass
class Person:
    """`marks` are by the answer that they were given to."""

    handed_in: set = field(default_factory=set)
    marks: dict = field(default_factory=dict)
    shown_to_marker: int | None = None


class Finished:
    """Workers whose results are ready, so that a fork can save them without a sandbox of its own."""

    def __init__(self, results):
        self.results, self.close = lambda: iter(results), lambda: None


class Term(RuleBasedStateMachine):
    def __init__(self, original, folder, suites):
        super().__init__()
        self.office, self.suites = Office.fresh(original, folder), suites
        self.exercise = (self.office.root / "exercises/armijo.py").read_text(encoding="utf-8")
        self.people = {name: Person() for name in STUDENTS}
        self.intakes, self.heavy = [], False

    def latest(self, name):
        return max((work for who, work in self.intakes if who == name), default=None)

    def notebook(self, work):
        answers = {"armijo": ACCEPTS_NAN if has_the_mistake(work) else RIGHT["armijo"]}
        if answer_in(work):
            answers[WRITTEN] = answer_in(work)
        return insert(self.office.solved(**answers), "armijo", f"VERSION = {work}")

    def take_in(self, name, work):
        """Canvas's attachment numbers order Ada's work, and the dates of Moodle's downloads order Bo's."""
        path = f"ada_101_{work}_hw2.ipynb" if name == "ada" else "Bo Li_7_assignsubmission_file/hw2.ipynb"
        self.office.take_in({path: self.notebook(work)}, day=work)

    def committed(self):
        return len([intake for intake in Ledger(self.office.course, "hw2").intakes if not intake.undone])

    @rule(name=students, work=works, then_grade=st.booleans())
    def a_download_comes(self, name, work, then_grade):
        self.take_in(name, work)
        self.intakes.append((name, work))
        self.people[name].handed_in.add(work)
        if then_grade:
            self.grade()

    @rule(name=students, work=works, step=st.integers(1, 40))
    def an_intake_is_killed(self, name, work, step):
        killed_at_step(step, self.take_in, name, work)
        if self.committed() > len(self.intakes):
            self.intakes.append((name, work))
            self.people[name].handed_in.add(work)

    @precondition(lambda self: self.intakes)
    @rule(step=st.integers(1, 40))
    def undo_which_may_be_killed(self, step):
        killed_at_step(step, self.office.undo)
        del self.intakes[self.committed() :]

    @precondition(lambda self: self.intakes)
    @rule()
    def grade(self):
        rows = self.office.grade()
        for name, person in self.people.items():
            work = person.shown_to_marker = self.latest(name)
            if work and (answer_in(work) in person.marks or not (answer_in(work) or person.marks)):
                assert rows[STUDENTS[name]]["status"] == "graded", self.office.needs(STUDENTS[name])

    @precondition(lambda self: self.intakes)
    @rule(step=st.integers(1, 25))
    def grading_is_killed(self, step):
        plan = Plan.of(self.office.course, "hw2")
        with open_ledger(self.office.course, "hw2") as ledger:
            batch = Batch(ledger, plan)
            results = list(Remembering(plan, batch.due()).results())
            killed_at_step(step, batch.run, Finished(results))
        for person in self.people.values():
            person.shown_to_marker = None

    @precondition(lambda self: self.intakes)
    @rule(data=st.data())
    def formgraders_autograde(self, data):
        name, _ = data.draw(st.sampled_from(self.intakes))
        config = Config()
        configure(config, self.office.root)
        outcome = NbGraderAPI(CourseDirectory(config=config), config=config).autograde("hw2", STUDENTS[name])
        assert outcome["success"], outcome
        self.people[name].shown_to_marker = self.latest(name)
        for other in self.people.keys() - {name}:
            if self.latest(other) is None:
                self.people[other].shown_to_marker = None

    def markable(self):
        return [name for name, p in self.people.items() if p.shown_to_marker and answer_in(p.shown_to_marker)]

    @precondition(markable)
    @rule(data=st.data(), points=st.integers(0, 6))
    def a_marker_marks_what_formgrader_shows(self, data, points):
        name = data.draw(st.sampled_from(self.markable()))
        self.office.mark(STUDENTS[name], WRITTEN, points)
        self.people[name].marks[answer_in(self.people[name].shown_to_marker)] = points

    @rule()
    def a_weight_is_changed(self):
        self.heavy = not self.heavy
        change = "\nexercise.checks[2].weight = 7\n" if self.heavy else ""
        (self.office.root / "exercises/armijo.py").write_text(self.exercise + change, encoding="utf-8")
        shutil.copytree(self.suites, self.office.root / ".suites", dirs_exist_ok=True)

    @invariant()
    def every_exported_score_is_that_of_the_latest_work(self):
        rows = self.office.rows()
        assert rows.keys() <= set(STUDENTS.values())
        for name, person in self.people.items():
            if exported := rows.get(STUDENTS[name], {}).get("score"):
                work = self.latest(name)
                lost = (3.5 if self.heavy else 1) if has_the_mistake(work) else 0
                written = person.marks[answer_in(work)] if answer_in(work) else 0
                assert float(exported) == 44 - lost + written

    @invariant()
    def no_version_is_lost(self):
        ledger = Ledger(self.office.course, "hw2")
        for name, person in self.people.items():
            versions = ledger.histories[STUDENTS[name]].versions if person.handed_in else []
            kept = {(ledger.store.path(version) / "hw2.ipynb").read_bytes() for version in versions}
            assert kept == {notebooks.dumps(self.notebook(work)) for work in person.handed_in}

    def teardown(self):
        """No mark is lost: each comes back with the work that it was given to."""
        for name, person in self.people.items():
            for answer, points in person.marks.items():
                work = ANSWERS.index(answer)
                self.office.take_in({"hw2.ipynb": self.notebook(work)}, student=STUDENTS[name])
                assert self.office.grade()[STUDENTS[name]][WRITTEN] == str(points)


@pytest.mark.slow
def test_a_term_loses_nothing_and_exports_no_wrong_score(released, office, tmp_path):
    suites = shutil.copytree(office.root / ".suites", tmp_path / "suites")
    with (office.root / "exercises/armijo.py").open("a", encoding="utf-8") as file:
        file.write("\nexercise.checks[2].weight = 7\n")
    office.rows()  # Building the suites for each weight once saves most of the time.
    shutil.copytree(office.root / ".suites", suites, dirs_exist_ok=True)
    run_state_machine_as_test(
        lambda: Term(released, office.folder, suites),
        settings=settings(
            max_examples=20,
            stateful_step_count=25,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
