"""Find the entry of a menu that a student's direction or step rule should be compared with."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np

from ..trace import Trace

Piece = TypeVar("Piece")


def counterpart(
    yours: Piece, own: Trace | None, menu: Mapping[str, Piece], run: Callable[[Piece], Trace]
) -> str | None:
    """Name the entry that `yours` is meant to be.

    `run(piece)` takes a few steps with a piece, and `own` is that run with `yours`, unless it failed.
    An entry's very name settles it, so that a wrong `exact` is still compared with the exact step.
    Next comes what the function does, and last a word in its name. Of two equal entries, the later wins.
    """
    words = getattr(yours, "__name__", "").lower().split("_")
    named = [name for name in menu if name.lower() in words]
    if named and len(words) == 1:
        return named[0]
    alike = [name for name, piece in menu.items() if own is not None and _agrees(own, run, piece)]
    candidates = [name for name in alike if name in named] or alike or named
    return candidates[-1] if candidates else None


def _agrees(own: Trace, run: Callable[[Piece], Trace], piece: Piece) -> bool:
    try:
        reference = run(piece).points
    except ValueError:  # Newton's direction can be uphill.
        return False
    k = min(len(own.points), len(reference))
    return k > 1 and np.allclose(
        own.points[:k], reference[:k], rtol=0, atol=1e-3 * np.ptp(reference, 0).max()
    )
