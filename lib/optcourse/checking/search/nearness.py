"""Signs that a wrong result is closer to the right one than another was."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..cases import Ending, Outcome, Suite
from ..plain import close, decode, flattened, numbers

CLEAR_GAIN = 1.5
_MAX_GAIN = 2.5


class Nearness:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._known: dict[str, list[str]] = {}

    def gain(self, key: str, old: Outcome, new: Outcome) -> float:
        """Count the digits by which the error has fallen. Some other signs count as a clear gain."""
        if new.ended != Ending.RETURNED:
            return 0.0
        expected, before, after = map(decode, (self._suite.case_at(key)[1].expected, old.value, new.value))
        if self._is_a_known_mistake(key, new) and not self._is_a_known_mistake(key, old):
            return _MAX_GAIN
        if _share_right(after, expected) > _share_right(before, expected):
            return CLEAR_GAIN
        error_before, error_after = _error(before, expected), _error(after, expected)
        if error_after == math.inf:
            return -1.0
        if error_before == math.inf:
            return CLEAR_GAIN / 2
        return min(math.log10(error_before + 1e-300) - math.log10(error_after + 1e-300), _MAX_GAIN)

    def _is_a_known_mistake(self, key: str, outcome: Outcome) -> bool:
        """An edit that leaves just one known mistake has probably mended another."""
        if key not in self._known:
            results = (mistake.wrong[key].value for mistake in self._suite.mistakes if key in mistake.wrong)
            self._known[key] = [mark for result in results if (mark := _mark(result))]
        return _mark(outcome.value) in self._known[key]


def _error(got: Any, expected: Any) -> float:
    a, b = flattened(got), flattened(expected)
    if a is None or b is None or a.shape != b.shape:
        return math.inf
    error = float(np.abs(a - b).sum())
    return error if error < 1e100 else math.inf


def _mark(encoded: Any) -> str:
    """Write a result's numbers to six digits. Zeros, NaN and truth values are too easily had by chance."""
    array = flattened(decode(encoded))
    if array is None or not array.any() or not np.isfinite(array).all():
        return ""
    return " ".join(f"{number:.6g}" for number in array[-50:].tolist())


def _share_right(got: Any, expected: Any) -> float:
    if isinstance(expected, tuple) and expected:
        if not isinstance(got, tuple | list) or len(got) != len(expected):
            return 0.0
        return 0.1 + 0.9 * sum(map(_share_right, got, expected)) / len(expected)
    a, b = numbers(got), numbers(expected)
    if a is None or b is None:
        return float(close(got, expected, 1e-7, 0))
    if a.shape != b.shape:
        return 0.0
    # A right 0 is too easily had by chance.
    return 0.1 + 0.9 * float(np.sum((np.abs(a - b) < 1e-7 * np.abs(b)) & (b != 0))) / max(b.size, 1)


def words_in(suite: Suite) -> list[str]:
    """The few short texts that recur in the expected results, such as the names of a status."""
    texts = [text for _, case in suite.keyed_cases().values() for text in _texts(decode(case.expected))]
    return [text for text in dict.fromkeys(texts) if texts.count(text) > 1 and len(text) < 30][:8]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple):
        for part in value:
            yield from _texts(part)
