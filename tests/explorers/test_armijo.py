"""The backtracking explorer, its figures, and the folded answers of lecture 04."""

import numpy as np
import pytest

import optcourse as oc

DEFAULTS = {"sigma": 0.1, "shrink": 0.5, "start": 1.0, "iteration": 0}
EXACT_STEP = 406.25 / 1600.625  # ‖g‖² / gᵀAg at the bowl's start.
BARRIER = oc.Problem(lambda x: np.sum(x**2 - np.log(x)), lambda x: 2 * x - 1 / x)


def right(phi, slope, *, start=1.0, sigma=0.1, shrink=0.5):
    t = start
    while not phi(t) <= phi(0) + sigma * t * slope:
        t *= shrink
    return t


def wrong_sign(phi, slope, **settings):
    return right(phi, -slope, **settings)


def accepts_nan(phi, slope, t=1.0):
    while phi(t) > phi(0) + 0.1 * t * slope:
        t /= 2
    return t


def endless(phi, slope):
    while True:
        pass


@pytest.fixture(scope="module")
def shared():
    return oc.explore_armijo()


@pytest.fixture
def explorer(shared):
    return shared.set(**DEFAULTS)


@pytest.mark.parametrize(
    ("sigma", "shrink", "printed", "trial"),
    [(0.1, 0.5, "0.25", 3), (0.9, 0.5, "0.03125", 6), (0.1, 0.9, "0.4305", 9)],
)
def test_the_first_trial_under_the_parabolas_bound_is_accepted(explorer, sigma, shrink, printed, trial):
    assert shrink ** (trial - 1) <= 2 * (1 - sigma) * EXACT_STEP < shrink ** (trial - 2)
    assert f"accepted t = {printed} at trial {trial}." in explorer.set(sigma=sigma, shrink=shrink).status


@pytest.mark.parametrize("start", [1, 2])
def test_the_run_is_one_step_to_the_floor_and_then_first_trials(explorer, start):
    # After t = 1/4 the gradient is (−2.4375, 0), and each later step multiplies it by 1 − t/10.
    steps = 1 + int(np.ceil(np.log(1e-6 / 2.4375) / np.log(1 - start / 10)))
    assert steps == {1: 141, 2: 67}[start]
    expected = f"with {steps + 2 + start} evaluations of f: converged after {steps} steps"
    assert expected in explorer.set(start=start).status
    assert f"Search {steps - 1}, the last: accepted its first trial" in explorer.set(iteration=199).status


def test_a_fine_shrink_costs_ten_times_as_much_and_is_slower(explorer):
    before, after = explorer.set(shrink=0.9).status.split(" evaluations of f: ")
    assert int(before.split()[-1]) > 1500
    assert after.startswith("not converged after 200 steps")


def test_a_short_first_trial_is_a_constant_rate(explorer):
    value = (25 * 0.98**200) ** 2 / 20
    assert (
        f"201 evaluations of f: not converged after 200 steps: f = {value:.4g}"
        in explorer.set(start=0.2).status
    )


def test_the_accepted_trial_is_drawn_on_the_scaled_parabola_and_on_the_map(explorer):
    on_phi, on_map, _ = explorer.figure().axes
    assert on_phi.lines[-1].get_xydata()[0] == pytest.approx([0.25, -0.25 + 0.25**2 / (2 * EXACT_STEP)])
    assert on_map.lines[-1].get_xydata()[0] == pytest.approx([-4.375, 0])


@pytest.mark.slow
def test_a_trial_outside_the_domain_is_named():
    status = oc.explore_armijo(BARRIER, [2, 3]).status
    assert "refused t = 1 (outside the domain); accepted t = 0.5 at trial 2." in status


@pytest.mark.slow
def test_there_is_no_search_at_the_minimiser():
    assert "nothing to search" in oc.explore_armijo(x0=[20, 0]).status


@pytest.mark.slow
def test_a_right_rule_is_given_the_sliders_and_follows_the_library():
    status = oc.explore_armijo(step=right).set(sigma=0.6, shrink=0.7, start=1.5).status
    assert f"Your step here is t = {1.5 * 0.7**6:.4g}." in status
    assert status.endswith("It follows the library's path.")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        (wrong_sign, "It leaves the library's path at step 1."),
        (oc.exact, f"Your step here is t = {EXACT_STEP:.4g}."),
        (lambda phi, slope: 1 / 0, "Yours raised ZeroDivisionError"),
        (lambda phi, slope: (1, 2), "The step must be one number"),
        (lambda phi, slope: np.nan, "The step must be zero or positive"),
        (endless, "Does every loop end?"),
    ],
)
def test_a_faulty_rule_is_named_and_the_reference_stays(step, verdict):
    search, _, yours = oc.explore_armijo(step=step).status.splitlines()
    assert "accepted t = 0.25" in search
    assert verdict in yours


@pytest.mark.slow
def test_a_rule_that_accepts_nan_is_seen_to_diverge():
    assert "t = 1. Yours: diverged" in oc.explore_armijo(BARRIER, [2, 3], step=accepts_nan).status


@pytest.mark.parametrize(("x2", "steps"), [(-5, 31), (-0.625, 302)])
def test_exact_search_turns_at_right_angles_and_is_slowest_at_45_degrees(x2, steps):
    A, error, k = np.diag([0.1, 4]), np.array([-25, x2]), 0
    while np.linalg.norm(g := A @ error) > 1e-6:
        error, k = error - (g @ g) / (g @ A @ g) * g, k + 1
    run = oc.descend(oc.bowl(), [-5, x2], step=oc.exact)
    assert len(run.steps) == k == steps
    first, second = np.diff(run.points[:3], axis=0)
    assert first @ second == pytest.approx(0, abs=1e-4)


def test_the_line_search_figure_marks_the_doubling_and_the_minimum():
    *_, tried, returned = oc.plots.line_search(lambda t: (t - 250) ** 2, -500, oc.exact).axes[0].lines
    assert tried.get_xdata()[:10].tolist() == [2**k for k in range(10)]
    assert returned.get_xdata() == pytest.approx([250])


def test_the_bars_count_evaluations():
    run = oc.descend(oc.Problem(lambda x: x @ x, lambda x: 2 * x), [1])  # f at x, then t = 1 and t = 0.5.
    assert [axes.patches[0].get_width() for axes in oc.plots.evaluations({"Armijo": run}).axes] == [2, 3]


def test_the_slider_ends_on_the_last_search(explorer):
    explorer.set(iteration=199).controls["iteration"].value -= 1
    assert explorer.status.startswith("Search 139:")  # Of 141, counted from 0.


@pytest.mark.slow
def test_a_right_rule_with_other_parameter_names_is_told_why_it_differs():
    explorer = oc.explore_armijo(step=lambda phi, slope, c=0.1: oc.armijo(phi, slope, sigma=c))
    assert explorer.status.endswith("It follows the library's path.")
    assert explorer.set(sigma=0.9).status.endswith("no parameter for: start, sigma, shrink.")
