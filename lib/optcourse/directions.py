"""Directions. Each is direction(problem, x, g) -> d, where g is the gradient at x."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as require
from ._arguments import Vector
from .problem import Problem

Direction = Callable[[Problem, Vector, Vector], Vector]


def steepest(problem: Problem, x: Vector, g: Vector) -> Vector:
    """Go straight downhill: d = −g.

    g is the gradient at x. Every direction is given the problem and x, though this one needs neither.
    """
    return -require.vector("g", g)


def scaled(D: ArrayLike) -> Direction:
    """Make the direction d = −D g. D is a positive definite matrix, or just its diagonal."""
    scaling = require.finite("D", D)
    scaling = require.symmetric("D", np.diag(scaling) if scaling.ndim == 1 else scaling).copy()
    if np.linalg.eigvalsh(scaling)[0] <= 0:
        raise ValueError("D must be positive definite, or −D g can point uphill.")
    return lambda problem, x, g: -scaling @ require.vector("The gradient that D scales", g, len(scaling))


def newton(problem: Problem, x: Vector, g: Vector) -> Vector:
    """Head for the minimum of the local quadratic model: solve ∇²f(x) d = −g.

    g is the gradient at x, and the problem must have a Hessian.
    """
    if problem.hess is None:
        raise ValueError("Newton's direction needs the Hessian. Use Problem(f, grad, hess).")
    H = require.square("hess(x)", np.atleast_2d(problem.hess(x)))
    g = require.vector("The gradient, to match the Hessian,", g, len(H))
    try:
        d = np.linalg.solve(H, -g).astype(float)
    except np.linalg.LinAlgError:
        raise ValueError(f"The Hessian is singular at x = {x}. Use the steepest direction there.") from None
    if g @ d >= 0 and np.linalg.eigvalsh(H)[0] < 0:
        raise ValueError(
            f"Newton's direction is uphill at x = {x}, because the Hessian is not positive definite "
            "there. Use the steepest direction, or start nearer a minimum."
        )
    return d
