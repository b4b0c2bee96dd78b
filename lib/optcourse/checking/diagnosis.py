"""Which known mistakes an answer's outputs show. Nothing here changes a score."""

import re
from collections.abc import Collection, Mapping

from .cases import Ending, Kind, Mistake, Outcome, Suite, apply_rule
from .plain import close, decode


def diagnose(
    suite: Suite, outcomes: Mapping[str, Outcome], wrong: Collection[str], works: bool
) -> list[Mistake]:
    """Name a mistake only if the answer goes wrong wherever it does, in the same way.

    `outcomes` has the cases that were run, by key, and `wrong` the keys of those that failed. `works` says
    that some check on values passed.

    Mistakes in values must also explain every wrong value between them, since code that is wrong
    everywhere would otherwise match by chance. A missing refusal, or a modified argument, stands alone.
    """
    on_values = {key for key, (check, _) in suite.keyed_cases().items() if check.kind == Kind.VALUE}
    in_values: list[tuple[set[str], Mistake]] = []
    standing_alone: list[tuple[set[str], Mistake]] = []
    for mistake in suite.mistakes:
        its_wrong_values = mistake.wrong.keys() & on_values
        evidence = (its_wrong_values or mistake.wrong.keys()) & outcomes.keys()
        fits = all(key in wrong and _alike(suite, key, outcomes[key], mistake.wrong[key]) for key in evidence)
        if not evidence or not fits:
            continue
        if its_wrong_values:
            in_values.append((evidence, mistake))
        else:
            standing_alone.append((evidence, mistake))

    found = []
    explained = {key for evidence, _ in in_values for key in evidence}
    if on_values.intersection(wrong) <= explained:
        found += in_values
    if works:
        found += standing_alone
    return [mistake for evidence, mistake in found if not any(evidence < more for more, _ in found)]


def _alike(suite: Suite, key: str, theirs: Outcome, known: Outcome) -> bool:
    check, case = suite.case_at(key)
    if check.kind == Kind.RAISES:  # How it fails to refuse depends on details of no interest.
        return True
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
    return close(their_value, known_value, max(suite.rtol, 1e-6), suite.atol)


def _error_text(outcome: Outcome) -> str:
    """x += and x -= fail alike, but NumPy's message names the operator."""
    return re.sub(r"ufunc '\w+'", "", f"{outcome.error}{outcome.detail}")
