"""A student's function that returns nothing, never ends, or is written after its explorer has run."""

import inspect
import sys
import time
from functools import partial
from types import ModuleType

import numpy as np
import pytest

import optcourse as oc
from optcourse.explorers import yours
from optcourse.explorers.definitions import Definitions

PIECES = {
    name: [
        p.name for p in inspect.signature(getattr(oc, name)).parameters.values() if p.kind is p.KEYWORD_ONLY
    ]
    for name in dir(oc)
    if name.startswith("explore_")
}
CUP = {"f": lambda x: x @ x, "grad": lambda x: 2 * x, "hess": lambda x: 2 * np.eye(2)}
STUB = "def answer(*arguments): raise NotImplementedError"


def forgetful(*arguments, **options):
    print(arguments)


def endless(x):
    while True:
        pass


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(yours, "_SECONDS", 0.1)


@pytest.fixture
def notebook(monkeypatch):
    """The variables of a notebook, which IPython keeps in the module __main__."""
    monkeypatch.setitem(sys.modules, "__main__", ModuleType("__main__"))
    variables = vars(sys.modules["__main__"])
    variables.update(oc=oc, partial=partial)
    return variables


@pytest.mark.slow
@pytest.mark.parametrize(("name", "piece"), [(name, piece) for name in PIECES for piece in PIECES[name]])
def test_a_missing_return_is_named_in_every_piece(name, piece, monkeypatch):
    monkeypatch.setattr("optcourse.plots.style.Picture.png", lambda figure: b"")  # Only the words matter.
    status = getattr(oc, name)(**{piece: forgetful}).status
    assert "Your forgetful returned None. Does every way through it end with `return`?" in status
    assert "NaN" not in status


@pytest.mark.slow
def test_none_inside_an_answer_is_not_taken_for_nan():
    status = oc.explore_momentum(update=lambda x, v, g, lr, beta: (x, None)).status
    assert "Your update returned None as part of its answer" in status


@pytest.mark.parametrize("part", CUP)
def test_a_problem_with_a_missing_return_is_refused(part):
    with pytest.raises(ValueError, match=f"^Your {part} returned None"):
        oc.explore_descent(oc.Problem(**CUP | {part: lambda x: None}))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "part"), [("explore_descent", "hess"), ("explore_armijo", "grad"), ("explore_momentum", "f")]
)
def test_a_problem_that_never_ends_is_refused(name, part, impatient):
    with pytest.raises(ValueError, match=r"^Your endless did not finish within 0.1 s at x = \(1.5, 1\)"):
        getattr(oc, name)(oc.Problem(**CUP | {part: endless}))


@pytest.mark.slow
def test_a_problem_that_hangs_only_off_the_map_says_so_and_recovers(impatient):
    problem = oc.Problem(lambda x: endless(x) if x @ x > 100 else 2 * x @ x, lambda x: 4 * x)
    explorer = oc.explore_descent(problem)
    assert "Your f did not finish within 0.1 s at x = (13.5, 9)" in explorer.set(lr=1).status
    assert explorer.set(lr=0.25).status.startswith("Converged after 1 step")


@pytest.mark.slow
def test_the_limit_is_on_each_value_and_not_on_a_whole_run(impatient):
    def slow(x):
        began = time.thread_time()
        while time.thread_time() - began < 0.01:
            pass
        return x @ x

    problem = yours._guarded_problem(oc.Problem(slow, CUP["grad"]))
    assert oc.gradient_descent(problem, [1, 1], 0.01, max_iter=40).x == pytest.approx([0.98**40] * 2)


@pytest.mark.parametrize(
    ("first", "given", "later", "changed"),
    [
        (STUB, "answer", "def answer(x): return x", ["answer"]),
        (STUB, "answer", STUB, []),
        (STUB, "answer", "del answer", []),
        (STUB, "lambda x: [answer(u) for u in x]", "answer = abs", ["answer"]),
        (STUB, "partial(answer, 1)", "answer = abs", ["answer"]),
        (STUB, "oc.Problem(answer, abs)", "answer = abs", ["answer"]),
        (f"{STUB}\ndef outer(f=answer): return f()", "outer", "answer = abs", ["answer"]),
        (f"{STUB}\nrule = answer", "rule", "rule = abs", []),
        ("def answer(t=1): return answer(t)", "answer", "def answer(t=2): return answer(t)", ["answer"]),
        ("def answer(x): return helper(x)", "answer", "helper = abs", ["helper"]),
        ("a = 1\ndef answer(x): return a * x.sum()", "answer", "a = 2; sum = abs", []),
        ("rule = lambda x: 1", "rule", "rule = lambda x: 2", ["rule"]),
        ("problem = oc.bowl()", "problem", "problem = oc.rosenbrock()", ["problem"]),
    ],
)
def test_a_new_definition_is_noticed_however_it_is_reached(notebook, first, given, later, changed):
    exec(first, notebook)
    definitions = Definitions([eval(given, notebook)])
    assert definitions.changed() == []
    exec(later, notebook)
    assert definitions.changed() == changed


@pytest.mark.slow
def test_solving_the_exercise_afterwards_asks_for_the_cell_to_be_run_again(notebook):
    exec(STUB, notebook)
    explorer = oc.explore_smo(bounds=notebook["answer"])
    assert "not written yet" in explorer.status
    exec("def answer(*arguments): return oc.pair_bounds(*arguments)", notebook)
    status = explorer.set(iteration=2).status
    assert "not written yet" not in status
    assert status.endswith("\nYou have redefined answer. Run this cell again to use the new code.")
