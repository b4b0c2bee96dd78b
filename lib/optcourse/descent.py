"""Descent: choose a direction, choose a step, and stop when the gradient is small."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as require
from ._arguments import Vector
from .directions import Direction, steepest
from .problem import Problem
from .steps import Line, StepRule, armijo, constant
from .trace import Trace, _Run


@np.errstate(all="ignore")
def descend(
    problem: Problem,
    x0: ArrayLike,
    *,
    direction: Direction = steepest,
    step: StepRule = armijo,
    tol: float = 1e-6,
    max_iter: int = 1000,
) -> Trace:
    """Repeat x ← x + t d until ‖∇f(x)‖ ≤ tol.

    The run starts at x0 and takes at most max_iter steps. `direction(problem, x, g)` gives d from the
    gradient g, and `step(phi, slope)` gives t from φ(t) = f(x + t d) and φ′(0).
    """
    run = _Run(problem, x0, tol, max_iter)
    while not run.ending:
        x, g = run.x, run.g
        d = require.vector("The direction", direction(run.problem, x.copy(), g.copy()), x.size)
        phi, slope = _line(run, d), require.downhill(g @ d)
        t = require.positive("The step", step(phi, slope), zero=True, infinite=True)
        if t == np.inf:
            run.stop("diverged", "f falls without bound along the direction")
        elif np.array_equal(x + t * d, x):
            run.stop("stalled", "no step makes progress; loosen tol, or check the gradient")
        else:
            run.move(x + t * d, t, phi(t))
    return run.trace()


def gradient_descent(
    problem: Problem, x0: ArrayLike, lr: float, *, tol: float = 1e-6, max_iter: int = 1000
) -> Trace:
    """Repeat x ← x − lr ∇f(x).

    It starts at x0, and lr is the learning rate. The run ends when the gradient's norm is at most tol, or
    after max_iter steps.
    """
    return descend(problem, x0, step=constant(require.positive("lr", lr)), tol=tol, max_iter=max_iter)


def _line(run: _Run, d: Vector) -> Line:
    """Make φ(t) = f(x + t d). It remembers its values, so that no evaluation is paid for twice."""
    x, value = run.x, run.value
    remembered = cache(lambda t: value if t == 0 else run.problem.f(x + t * d))
    return lambda t: remembered(require.number("t", t))
