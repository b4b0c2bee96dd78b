"""Describe how an answer's results relate to the right ones, with no knowledge of the exercise.

A relation is told only if it holds on every case that has a wrong result, so it gives away no hidden case.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from .cases import Ending, Kind, Outcome, Suite
from .plain import close, decode, numbers

_ORDINALS = ("first", "second", "third", "fourth")
_MULTIPLES = {-1.0: "has the wrong sign", 2.0: "is twice the right value", 0.5: "is half the right value"}
_FORMULAS: dict[str, Any] = {"square": np.square, "square root": np.sqrt, "reciprocal": np.reciprocal}
_OPERATIONS: dict[str, Any] = {
    "times": np.multiply,
    "divided by": np.divide,
    "plus": np.add,
    "minus": np.subtract,
}
_FEWEST_FOR_A_LAW = 3  # Different right values, on which a constant factor or offset must show.


@dataclass
class _Pair:
    got: Any
    expected: Any
    arguments: dict[str, Any]


def patterns(suite: Suite, outcomes: Mapping[str, Outcome], wrong: Collection[str], shown: str) -> list[str]:
    """`wrong` has the keys of the outcomes that failed, and `shown` is the one that the report shows."""
    failed = {kind: [k for k in wrong if suite.case_at(k)[0].kind == kind] for kind in Kind}
    found = [
        *_python_slips([outcomes[key] for key in failed[Kind.VALUE]]),
        *_failures_to_refuse([outcomes[key] for key in failed[Kind.RAISES]]),
    ]
    pairs = {}
    for key in failed[Kind.VALUE]:
        if outcomes[key].ended == Ending.RETURNED and outcomes[key].value is not None:
            case = suite.case_at(key)[1]
            pairs[key] = _Pair(
                decode(outcomes[key].value), decode(case.expected), case.named(suite.parameters)
            )
    if pairs:
        with np.errstate(all="ignore"):
            found += _on_values(suite, pairs, shown)[:1]
    changed = sorted({name for key in failed[Kind.UNCHANGED] for name in outcomes[key].changed})
    if changed and shown not in failed[Kind.UNCHANGED]:
        found.append(f"It also modifies its argument {' and '.join(changed)}, which the caller still needs.")
    return found


def _python_slips(failures: list[Outcome]) -> Iterator[str]:
    returned = [outcome for outcome in failures if outcome.ended == Ending.RETURNED]
    if returned and all(outcome.value is None and outcome.printed for outcome in returned):
        yield "It prints, and then returns None. Printing shows a value, but does not give it to the caller."
    if any(o.error == "TypeError" and re.search(r"for \^=?:|bitwise_xor", o.detail) for o in failures):
        yield "It applies `^` to numbers. In Python that is the exclusive or of bits, and not a power."


def _failures_to_refuse(failures: list[Outcome]) -> Iterator[str]:
    if any(outcome.returned_an_error for outcome in failures):
        yield "It returns an error as its result. The caller sees an error only if it is raised."
    elif failures and all(outcome.error == "AssertionError" for outcome in failures):
        yield "It does stop on bad input, but with an AssertionError. The caller expects a ValueError."


def _on_values(suite: Suite, pairs: dict[str, _Pair], shown: str) -> list[str]:
    everywhere = list(pairs.values())
    if relation := _relation(everywhere, suite):
        return [f"Where it is wrong, the result {relation}."]
    if by_part := _by_part(everywhere, suite):
        return [by_part]
    if shown in pairs and (start := _right_at_first(pairs[shown], suite)):
        return [f"In the case below, the result {start}."]
    return []


def _by_part(pairs: list[_Pair], suite: Suite) -> str:
    """Describe a result such as (x, v) whose other parts are right."""
    if not all(isinstance(p.expected, tuple) and isinstance(p.got, tuple | list) for p in pairs):
        return ""
    count = len(pairs[0].expected)
    if not 2 <= count <= len(_ORDINALS) or any(
        len(p.got) != count or len(p.expected) != count for p in pairs
    ):
        return ""
    parts = [[_Pair(p.got[k], p.expected[k], p.arguments) for p in pairs] for k in range(count)]
    wrong = [k for k, part in enumerate(parts) if not all(_same(p.got, p.expected, suite) for p in part)]
    if len(wrong) != 1:
        return ""
    relation = _relation(parts[wrong[0]], suite) or "is wrong"
    return f"Where it is wrong, the {_ORDINALS[wrong[0]]} part of the result {relation}. The rest is right."


def _same(got: Any, expected: Any, suite: Suite) -> bool:
    return close(got, expected, max(suite.rtol, 1e-7), suite.atol)


def _relation(pairs: list[_Pair], suite: Suite) -> str:
    """Return the first relation that all the pairs share."""
    each = [list(_rearrangements(pair, suite)) + list(_functions(pair, suite)) for pair in pairs]
    shared = [relation for relation in each[0] if all(relation in others for others in each)]
    return shared[0] if shared else _law(pairs, suite)


def _rearrangements(pair: _Pair, suite: Suite) -> Iterator[str]:
    got, expected = pair.got, pair.expected
    sequences = (list, tuple, str, np.ndarray)
    if not isinstance(got, sequences) or not isinstance(expected, sequences):
        return
    if isinstance(got, str) != isinstance(expected, str):
        return
    a, b = numbers(got), numbers(expected)
    if a is not None and b is not None:
        if b.ndim == 2 and _same(a.T, b, suite):
            yield "is the right one transposed"
        if a.ndim != b.ndim and a.size == b.size and _same(a.ravel(), b.ravel(), suite):
            yield f"has the right numbers, but in {a.ndim} dimension{'s' * (a.ndim > 1)} and not {b.ndim}"
        if a.shape == b.shape and b.ndim == 2 and len(a) > 1 and (a == a[0]).all():
            yield (
                "has parts that are all equal"
                if isinstance(expected, tuple)
                else "has rows that are all equal"
            )
    piece = "character" if isinstance(expected, str) else "row" if b is not None and b.ndim > 1 else "entry"
    if len(got) == len(expected) - 1:
        if _same(got, expected[1:], suite):
            yield f"is one {piece} short: it lacks the first"
        if _same(got, expected[:-1], suite):
            yield f"is one {piece} short: it lacks the last"
        if not isinstance(expected, str):  # Two different words can differ by one in length.
            yield f"is one {piece} short"
    if len(got) == len(expected) + 1:
        if _same(got[:-1], expected, suite):
            yield f"has one {piece} too many, at its end"
        if not isinstance(expected, str):
            yield f"has one {piece} too many"
    if len(expected) > 1 and _same(got[::-1], expected, suite):
        yield "is in reverse order"
    if len(got) == len(expected) > 2 and _same(got[:-1], expected[1:], suite):
        yield f"is shifted: each {piece} holds what the next one should"


def _functions(pair: _Pair, suite: Suite) -> Iterator[str]:
    a, b = numbers(pair.got), numbers(pair.expected)
    if a is None or b is None:
        return
    if np.isfinite(b).all() and not np.isfinite(a).all():
        yield "holds NaN or infinity" if a.ndim else "is NaN or infinite"
    elif a.shape != b.shape:
        if a.ndim == 0 and b.size > 1:
            yield "is one number, where there should be several"
        if b.ndim == 0 and a.size > 1:
            yield "has several numbers, where there should be one"
    elif a.any() and (b != np.round(b)).any() and (a == np.trunc(b)).all():
        yield "is the right one cut down to whole numbers"


def _law(pairs: list[_Pair], suite: Suite) -> str:
    """Look for one formula that gives every wrong number from the right one."""
    gots, rights = [], []
    for pair in pairs:
        a, b = numbers(pair.got), numbers(pair.expected)
        if a is None or b is None or a.shape != b.shape or not np.isfinite([a, b]).all():
            return ""
        gots.append(a)
        rights.append(b)
    got, right = (np.concatenate([np.ravel(part) for part in parts]) for parts in (gots, rights))
    if len(np.unique(right)) < _FEWEST_FOR_A_LAW:
        return ""

    def holds(predictions: Iterator[Any]) -> bool:
        return all(_same(a, predicted, suite) for a, predicted in zip(gots, predictions))

    largest = np.abs(right).argmax()
    factor, offset = _simple(got[largest] / right[largest]), _simple(got[0] - right[0])
    if factor and holds(float(factor) * b for b in rights):
        return _MULTIPLES.get(float(factor), f"is {factor} times the right value")
    if offset and holds(b + float(offset) for b in rights):
        return f"is too {'large' if offset > 0 else 'small'} by {abs(offset)}"
    for words, formula in _FORMULAS.items():
        if holds(map(formula, rights)):
            return f"is the {words} of the right value"
    for name in suite.parameters:
        values = [pair.arguments.get(name) for pair in pairs]
        if all(isinstance(value, int | float) for value in values):
            for words, operation in _OPERATIONS.items():
                if holds(map(operation, rights, values)):
                    return f"is the right value {words} `{name}`"
    return ""


def _simple(number: float) -> Fraction | None:
    """Return the small fraction that a number is, if it is one."""
    if not abs(number) <= 1000:
        return None
    fraction = Fraction(number).limit_denominator(10)
    return fraction if abs(fraction - number) < 1e-6 else None


def _right_at_first(pair: _Pair, suite: Suite) -> str:
    got, expected = pair.got, pair.expected
    if isinstance(expected, tuple) and isinstance(got, tuple) and got and expected:
        got, expected = got[0], expected[0]
    a, b = numbers(got), numbers(expected)
    if a is None or b is None or a.ndim != 2 or b.ndim != 2:
        return ""
    wrong_rows = [k for k, rows in enumerate(zip(a, b)) if not _same(*rows, suite)]
    if wrong_rows and wrong_rows[0] > 0:
        return f"is right until row {wrong_rows[0]}, which is the first wrong one"
    return ""
