"""Which known mistakes an answer's outputs show. Nothing here changes a score."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from .cases import Ending, Kind, Mistake, Outcome, Suite, apply_rule, check_of
from .plain import close, decode, flattened


@dataclass(eq=False)
class _Fit:
    """Of the cases that were run, the mistake fails on `evidence`, and the answer does the same on `alike`.

    On `unknown` the mistake was not run to its end.
    """

    mistake: Mistake
    evidence: set[str]
    alike: set[str]
    unknown: set[str]


def diagnose(suite: Suite, outcomes: Mapping[str, Outcome], wrong: Collection[str]) -> list[Mistake]:
    """Name a mistake only if the answer goes wrong wherever it does, in the same way.

    `outcomes` has the cases that were run, by key, and `wrong` the keys of those that failed.

    Mistakes in values must also explain every wrong value between them, since code that is wrong
    everywhere would otherwise match by chance. A missing refusal, or a modified argument, stands alone.
    """
    on_values = {key for key in outcomes if suite.case_at(key)[0].kind == Kind.VALUE}
    wrong_values = on_values.intersection(wrong)
    in_values: list[_Fit] = []
    standing_alone: list[_Fit] = []
    for mistake in suite.mistakes:
        unknown = {key for key, outcome in mistake.wrong.items() if outcome.ended == Ending.CUT_SHORT}
        its_failures = mistake.wrong.keys() - unknown
        its_wrong_values = {key for key in its_failures if suite.case_at(key)[0].kind == Kind.VALUE}
        evidence = (its_wrong_values or its_failures) & outcomes.keys()
        if evidence and evidence.issubset(wrong):
            alike = {key for key in evidence if _alike(suite, key, outcomes[key], mistake.wrong[key])}
            fit = _Fit(mistake, evidence, alike, unknown)
            (in_values if its_wrong_values else standing_alone).append(fit)

    found = _whole(in_values)
    if not wrong_values <= {key for fit in found for key in fit.evidence | fit.unknown}:
        found = _pair(suite, outcomes, wrong_values, in_values)
    # Code that does nothing also refuses nothing, and that is the least of its troubles.
    right_checks = set(map(check_of, on_values)) - set(map(check_of, wrong_values))
    if found or right_checks:
        found += _whole(standing_alone)
    return [fit.mistake for fit in found]


def _whole(fits: list[_Fit]) -> list[_Fit]:
    """Keep those that match on all their evidence, unless another matches on more.

    Two that both account for one case are rival explanations, so neither is named.
    """
    whole = [fit for fit in fits if fit.alike == fit.evidence]
    widest = [fit for fit in whole if not any(fit.evidence < other.evidence for other in whole)]
    return [
        fit
        for fit in widest
        if not any(fit.evidence & other.evidence for other in widest if other is not fit)
    ]


def _pair(suite: Suite, outcomes: Mapping[str, Outcome], wrong: set[str], fits: list[_Fit]) -> list[_Fit]:
    """Find two mistakes that explain the wrong values together. If several pairs do, keep what they share."""
    pairs = []
    for first, second in combinations(fits, 2):
        both, either = first.evidence & second.evidence, first.evidence | second.evidence
        unlike = (first.evidence - first.alike) | (second.evidence - second.alike)
        if not wrong <= either | first.unknown | second.unknown or not unlike <= both:
            continue
        combined = {
            key
            for key in both
            if _combines(suite, key, outcomes[key], first.mistake.wrong[key], second.mistake.wrong[key])
        }
        unexplained = both - combined - first.alike - second.alike
        # Where both go wrong, almost any result might be theirs. So each must also show by itself.
        shown = [
            fit
            for fit, other in ((first, second), (second, first))
            if len(fit.evidence - other.evidence) >= 2
            or (not unexplained and len(combined | (fit.alike - other.alike)) >= 2)
        ]
        if shown:
            pairs.append(((-len(shown), len(unexplained)), shown))
    best = [shown for rank, shown in pairs if rank == min(rank for rank, _ in pairs)]
    return [fit for fit in fits if best and all(fit in shown for shown in best)]


def _combines(suite: Suite, key: str, theirs: Outcome, first: Outcome, second: Outcome) -> bool:
    """Say whether the answer's error is the sum of the two mistakes' errors, or their product."""
    right = flattened(decode(suite.case_at(key)[1].expected))
    got, a, b = (flattened(decode(outcome.value)) for outcome in (theirs, first, second))
    if any(
        part is None or part.shape != np.shape(right) or not np.isfinite(part).all()
        for part in (right, got, a, b)
    ):
        return False
    if any(_near(got, single, suite) for single in (a, b)):
        return False
    with np.errstate(all="ignore"):
        return _near(got, a + b - right, suite) or _near(
            got, np.where(right == 0, a + b, a * b / right), suite
        )


def _near(got: Any, known: Any, suite: Suite) -> bool:
    return close(got, known, max(suite.rtol, 1e-6), suite.atol)


def _alike(suite: Suite, key: str, theirs: Outcome, known: Outcome) -> bool:
    check, case = suite.case_at(key)
    if check.kind == Kind.RAISES:
        return _objection(theirs) == _objection(known)
    if theirs.ended != known.ended:
        return False
    if theirs.ended == Ending.TOO_SLOW:
        return True
    if theirs.ended != Ending.RETURNED:
        return _error_text(theirs) == _error_text(known) or (theirs.refused and known.refused)
    if check.kind == Kind.UNCHANGED:
        return True

    their_value, known_value = decode(theirs.value), decode(known.value)
    if suite.symptom:
        expected, given = decode(case.expected), case.given(suite.parameters)
        their_value = apply_rule(suite.symptom, their_value, expected, given, otherwise=None)
        known_value = apply_rule(suite.symptom, known_value, expected, given, otherwise=None)
        if known_value is None:
            return False
    return _near(their_value, known_value, suite)


def _objection(outcome: Outcome) -> str:
    """Tell code that objects to bad input in the wrong way from code that does not notice it."""
    if outcome.returned_an_error:
        return "returned"
    if outcome.error in ("AssertionError", "Exception"):
        return "raised"
    return ""


def _error_text(outcome: Outcome) -> str:
    """x += and x -= fail alike, but NumPy's message names the operator."""
    return re.sub(r"ufunc '\w+'", "", f"{outcome.error}{outcome.detail}")
