"""eˣ for −100 ≤ x ≤ 0, in place. Most of an RBF fit is spent here.

Without AVX-512, NumPy takes exponentials one at a time. A table, compiled by numba, is then quicker:
x = −k/256 + r with |r| ≤ 1/512, so eˣ = e^(−k/256)·eʳ, and five terms of the series for eʳ are exact
to rounding. docs/benchmarks.md has the gain.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.lib.introspect import opt_func_info

from .._arguments import Vector
from .compiling import compiled

LOWEST = -100.0  # Anything lower is raised to this, since processors are very slow on numbers that underflow.

_TABLE = np.exp(-np.arange(1 - 256 * LOWEST) / 256)
_PIECE = 8192  # So many numbers stay in the processor's nearest caches.


def with_numpy(exponents: Vector) -> None:
    if not exponents.min() >= LOWEST:
        np.fmax(exponents, LOWEST, out=exponents)
    np.exp(exponents, out=exponents)


def with_table(exponents: Vector) -> None:
    places = np.empty(_PIECE, np.uint32)
    for start in range(0, len(exponents), _PIECE):
        piece = exponents[start : start + _PIECE]
        for m in range(len(piece)):
            x = min(piece[m], 0.0) if piece[m] > LOWEST else LOWEST
            k = np.rint(-256 * x)
            r = x + k / 256
            piece[m] = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24))))
            places[m] = np.int32(k)
        for m in range(len(piece)):  # Apart, so that the loop above can take several numbers at once.
            piece[m] *= _TABLE[places[m]]


def _numpy_uses_avx512() -> bool:
    instructions = opt_func_info("^exp$", "float64").get("exp", {}).get("dd", {}).get("current", "")
    return instructions.startswith(("AVX512", "X86_V4"))


@cache
def fastest() -> Callable[[Vector], None]:
    if _numpy_uses_avx512():
        return with_numpy
    return compiled(with_table) or with_numpy
