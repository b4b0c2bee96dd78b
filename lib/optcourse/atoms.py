"""Prove that a function is convex by building it from atoms, with rules that keep convexity.

    f = log_sum_exp.of(A, b) + 0.5 * maximum(norm(1), affine([1, 2]))
    f.proved, f.explain(), f(x)

Every atom is a function of a vector, and is +∞ outside its domain. The rules are sufficient,
not necessary: a function that is not proved may still be convex.
"""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as require
from ._arguments import Vector

__all__ = ["Expression", "affine", "exp", "log_sum_exp", "maximum", "neg_log", "norm", "x_log_x"]

Curvature = Literal["affine", "convex", "not proved"]


@dataclass(frozen=True, eq=False, repr=False)
class Expression:
    """A function, what the rules know of its curvature, and the parts that it is built from."""

    name: str
    value: Callable[[Vector], float]
    curvature: Curvature
    reason: str
    parts: tuple["Expression", ...] = ()

    __array_ufunc__ = None  # So that a NumPy number on the left leaves the product to us.

    def __call__(self, x: ArrayLike) -> float:
        with np.errstate(all="ignore"):
            return float(self.value(require.vector("x", x)))

    def __repr__(self) -> str:
        return f"{self.name}: {self.curvature}"

    @property
    def proved(self) -> bool:
        """Whether the rules prove convexity. False does not mean that f is not convex."""
        return self.curvature != "not proved"

    def explain(self) -> str:
        """Show the reasoning: one line for the whole, then its parts, indented."""
        below = [f"  {line}" for part in self.parts for line in part.explain().splitlines()]
        return "\n".join([f"{self!r} ({self.reason})", *below])

    def of(self, A: ArrayLike, b: ArrayLike = 0.0) -> "Expression":
        """Compose with an affine map: x ↦ f(A x + b)."""
        M = require.matrix("A", np.atleast_2d(require.finite("A", A))).copy()
        shift = require.vector("b", b, len(M) if np.ndim(b) else 1)

        def value(x: Vector) -> float:
            return self.value(M @ require.vector("x", x, M.shape[1]) + shift)

        return _combine(f"({self.name})∘(Ax + b)", value, "affine composition", self)

    def __add__(self, other: "Expression | float") -> "Expression":
        g = _expression(other)
        return _combine(f"{self.name} + {g.name}", lambda x: self.value(x) + g.value(x), "sum", self, g)

    def __mul__(self, weight: float) -> "Expression":
        if not isinstance(weight, Real) or not np.isfinite(weight):
            raise ValueError("Multiply by a finite number. A product of convex functions need not be convex.")

        def value(x: Vector) -> float:
            inner = self.value(x)
            return inner if inner == np.inf else weight * inner  # The domain stays as it was.

        name = f"{weight:g}·({self.name})"
        if weight < 0 and self.curvature != "affine":
            return Expression(name, value, "not proved", "no rule allows a negative weight", (self,))
        return _combine(name, value, "non-negative multiple" if weight >= 0 else "multiple", self)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Expression":
        return self * -1

    def __sub__(self, other: "Expression | float") -> "Expression":
        return self + -other

    def __rsub__(self, other: float) -> "Expression":
        return -self + other


def _combine(name: str, value: Callable[[Vector], float], rule: str, *parts: Expression) -> Expression:
    """Apply a rule: the whole is convex if every part is, and affine too unless it is a maximum."""
    if not all(part.proved for part in parts):
        return Expression(name, value, "not proved", f"{rule}, with a part that is not proved", parts)
    flat = rule != "pointwise maximum" and all(part.curvature == "affine" for part in parts)
    curvature: Curvature = "affine" if flat else "convex"
    return Expression(name, value, curvature, f"{rule} of {curvature} parts", parts)


def _expression(part: Expression | float) -> Expression:
    if isinstance(part, Expression):
        return part
    c = require.number("A term", require.finite("A term that is not built from atoms", part))
    return Expression(f"{c:g}", lambda x: c, "affine", "a constant")


def maximum(*parts: Expression | float) -> Expression:
    """Take the pointwise maximum."""
    if not parts:
        raise ValueError("maximum needs at least one function.")
    fs = [_expression(part) for part in parts]
    name = f"max({', '.join(f.name for f in fs)})"
    return _combine(name, lambda x: max(f.value(x) for f in fs), "pointwise maximum", *fs)


def affine(a: ArrayLike, b: float = 0.0) -> Expression:
    """Make the atom a·x + b."""
    w, c = require.vector("a", a), require.vector("b", b, 1)[0]
    name = f"{w.tolist()}·x" + (f" + {c:g}" if c else "")
    return Expression(name, lambda x: w @ require.vector("x", x, w.size) + c, "affine", "an atom")


def norm(p: float = 2) -> Expression:
    """Make the atom (Σ|xᵢ|ᵖ)^(1/p). It is a norm, and so convex, for p ≥ 1."""
    p = require.positive("p", p, infinite=True)

    def value(x: Vector) -> float:
        top = np.abs(x).max()
        if top == 0:
            return 0.0
        return float(top * np.linalg.norm(x / top, p))  # Dividing first keeps the powers from overflowing.

    if p < 1:
        return Expression(f"‖x‖_{p:g}", value, "not proved", "the triangle inequality needs p ≥ 1")
    return Expression(f"‖x‖_{p:g}", value, "convex", "an atom: the triangle inequality")


def _log_sum_exp(x: Vector) -> float:
    """Return log Σ exp(xᵢ). Taking the largest entry out first keeps exp from overflowing."""
    top = x.max()
    return float(top + np.log(np.exp(x - top).sum()))


def _neg_log(x: Vector) -> float:
    return -np.log(x).sum() if (x > 0).all() else np.inf


def _x_log_x(x: Vector) -> float:
    return float(x[x > 0] @ np.log(x[x > 0])) if (x >= 0).all() else np.inf


exp = Expression("Σ exp(xᵢ)", lambda x: np.exp(x).sum(), "convex", "an atom: (eᵘ)″ = eᵘ > 0")
neg_log = Expression("−Σ log(xᵢ)", _neg_log, "convex", "an atom: (−log u)″ = 1/u² > 0")
x_log_x = Expression("Σ xᵢ log(xᵢ)", _x_log_x, "convex", "an atom: (u log u)″ = 1/u > 0")
log_sum_exp = Expression("log Σ exp(xᵢ)", _log_sum_exp, "convex", "an atom: its Hessian is a covariance")
