"""What the exercises on the support vector machine share: small problems, and the barred functions."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

import optcourse as oc

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]

FORBID: list[Callable[..., Any] | str] = [
    *(oc.functional_margins, oc.geometric_margins, oc.decision_function, oc.duality_gap),
    *(oc.residuals, oc.movable, oc.choose_pair, oc.smo, oc.smo_steps),
    *("optcourse.smo", "optcourse.svm", "optcourse.solvers"),
]


class State(NamedTuple):
    """A dual problem and some multipliers, in the order in which `bias` and `kkt_violation` take them."""

    K: Array
    y: Array
    alpha: Array
    C: float

    @property
    def r(self) -> Array:
        return self.y - self.K @ (self.alpha * self.y)

    @property
    def free(self) -> Mask:
        return (self.alpha > 0) & (self.alpha < self.C)


def gram(X: Array) -> Array:
    """The linear kernel's matrix. Adding 0.0 turns −0.0, which would puzzle in a report, into 0.0."""
    return X @ X.T + 0.0


def on_a_line(xs: ArrayLike, y: ArrayLike, alpha: ArrayLike, C: float) -> State:
    """The state for points with one feature, which a student can check by hand."""
    x = np.array(xs, float)
    return State(np.outer(x, x) + 0.0, np.array(y, float), np.array(alpha, float), C)


def draw_C(rng: Generator) -> float:
    """Draw a C other than 1, where forgetting it would not show."""
    return float(rng.choice([0.25, 0.5, 0.75, 1.5, 2.0, 3.0]))


def two_classes(rng: Generator) -> tuple[Array, Array]:
    """Draw 5 to 8 overlapping points. Halves are exact in binary, and so is their Gram matrix."""
    more_labels = rng.choice([-1, 1], rng.integers(1, 5))
    y = rng.permutation(np.append([-1, -1, 1, 1], more_labels)).astype(float)
    centres = 0.6 * y[:, None] + rng.uniform(-1, 1, 2)
    X = rng.normal(centres, 1.0)
    return np.round(2 * X) / 2 + 0.0, y


def feasible(rng: Generator, X: Array, y: Array) -> State:
    """Draw multipliers in eighths of C, about half of them on a bound."""
    C = draw_C(rng)
    while True:
        eighths = rng.integers(-3, 12, len(y)).clip(0, 8)
        if eighths @ y == 0 and eighths.any():
            return State(gram(X), y, eighths * C / 8, C)


def random_feasible(rng: Generator) -> State:
    X, y = two_classes(rng)
    return feasible(rng, X, y)


def optimal(rng: Generator) -> State:
    """Solve a problem, to as many digits as a report prints. No free multiplier is near a bound."""
    while True:
        X, y = two_classes(rng)
        C = draw_C(rng)
        solution = oc.smo(X @ X.T, y, C, tol=1e-10, max_iter=200)
        state = State(gram(X), y, solution.alpha.round(9), C)
        distance_to_bound = np.minimum(state.alpha, C - state.alpha)[state.free]
        if solution.status == "converged" and (distance_to_bound > 0.01).all():
            return state


def redraw(rng: Generator, draw: Callable[[Generator], State], wanted: Callable[[State], Any]) -> State:
    while True:
        state = draw(rng)
        if wanted(state):
            return state


def kkt_interval(state: State) -> tuple[float, float]:
    up, down = oc.movable(state.y, state.alpha, state.C)
    return state.r[up].max(), state.r[down].min()


def optimal_with_none_free(rng: Generator) -> State:
    """Draw an optimum whose KKT interval is more than a point."""
    while True:
        state = optimal(rng)
        low, high = kkt_interval(state)
        if high - low > 0.05:
            return state


def most_violating_pair(K: Array, y: Array, alpha: Array, r: Array, C: float) -> tuple[int, int]:
    up, down = oc.movable(y, alpha, C)
    i = np.where(up, r, -np.inf).argmax()
    j = np.where(down, r, np.inf).argmin()
    return int(i), int(j)
