import pytest

from optcourse.checking import judge_here
from optgrade.publishing.verify import define
from tasks import SETUP, starter_suite


def hints(name, code):
    report = judge_here(starter_suite(name), define(name, SETUP, code))
    assert report.state == "failed" and not report.errors
    return {hint.mistake for hint in report.hints}


@pytest.mark.parametrize(
    "result, expected",
    [
        ("w @ w + C * np.maximum(0, 1 - y * (X @ w - b)).sum()", {"forgets_the_half", "subtracts_the_bias"}),
        (
            "w @ w + C * np.maximum(0, 1 - y * (X @ w + b)).mean()",
            {"forgets_the_half", "averages_the_losses"},
        ),
        ("w @ w / 3 + C * np.maximum(0, 1 - y * (X @ w + b)).sum()", set()),
        ("w @ w / 3 + C * np.maximum(0, 2 - y * (X @ w + b)).max()", set()),
    ],
)
def test_two_known_mistakes_at_once_are_both_named_and_unknown_ones_are_not(result, expected):
    assert hints("primal_objective", f"def primal_objective(w, b, X, y, C):\n    return {result}") == expected


UNSORTED = """
def hessian_test(hess, points):
    for k, x in enumerate(points):
        w, V = np.linalg.eig(hess(x))
        if w[0] < -1e-9:
            return k, V[:, 0]
"""
NEVER_RESET = """
def choose_parameters(fit_predict, X, y, folds, Cs, gammas):
    best, errors = None, 0
    for C in sorted(Cs):
        for gamma in sorted(gammas):
            for fold in folds:
                train = np.setdiff1d(np.arange(len(y)), fold)
                errors += int((fit_predict(X[train], y[train], X[fold], C, gamma) != y[fold]).sum())
            if best is None or errors < best[2]:
                best = C, gamma, errors
    return best
"""


def test_unsorted_eigenvalues_are_not_taken_for_another_mistake():
    assert hints("hessian_test", UNSORTED) == set()


@pytest.mark.slow
def test_a_count_that_is_never_reset_gets_the_hint_on_that():
    assert hints("choose_parameters", NEVER_RESET) == {"smallest_pair_always_wins"}


def test_an_error_that_is_returned_gets_no_hint_on_the_mathematics():
    code = """
def exact_quadratic(A, g, d):
    if g @ d >= 0 or d @ A @ d <= 0:
        return ValueError("no minimum")
    return -(g @ d) / (d @ A @ d)
"""
    assert hints("exact_quadratic", code) == set()


def test_probes_decide_no_verdict():
    suite = starter_suite("exact_quadratic")
    visible = [case.named(suite.parameters)["g"].tolist() for _, case in suite.keyed_cases().values()]

    def right_on_the_visible_cases(A, g, d):
        if g @ d >= 0 or d @ A @ d <= 0:
            raise ValueError
        return -(g @ d) / (d @ A @ d) if g.tolist() in visible else 0.0

    assert suite.keyed_probes() and judge_here(suite, right_on_the_visible_cases).state == "passed"
