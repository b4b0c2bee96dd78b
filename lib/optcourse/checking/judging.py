"""Decide which checks an answer passes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .calls import call_here
from .cases import Case, Check, Ending, Kind, Outcome, Suite, apply_rule, case_key
from .diagnosis import diagnose
from .examples import example, most_telling
from .plain import close, decode
from .report import Hint, Report, State, Verdict

_NEEDS_A_VALUE = "Checks on refusing bad input, or on leaving arguments alone, count once another passes."
_BLANK = "Replace `raise NotImplementedError()` with your code, and run its cell."


def judge(suite: Suite, call: Callable[[Case], Outcome]) -> Report:
    """Run the cases. A check passes when all its cases do, and points need a right value somewhere."""
    outcomes: dict[str, Outcome] = {}
    faults: dict[str, str] = {}
    failed: set[int] = set()
    values_first = sorted(enumerate(suite.checks), key=lambda pair: pair[1].kind != Kind.VALUE)
    for c, check in values_first:
        for k, case in enumerate(check.cases):
            key = case_key(c, k)
            outcome = outcomes[key] = call(case)
            if outcome.ended == Ending.MISSING:
                return _no_points(suite, State.MISSING, outcome.detail)
            if outcome.ended == Ending.FORBIDDEN:
                rule = "A ready-made version earns nothing here: write the method yourself."
                return _no_points(suite, State.FORBIDDEN, f"It calls {outcome.detail}. {rule}")
            if why := fault(suite, check, case, outcome):
                faults[key] = why
                failed.add(c)
            if outcome.ended in (Ending.TOO_SLOW, Ending.CRASHED):
                break  # The check is lost already, so spare it the wait.
    if all(outcome.error == "NotImplementedError" for outcome in outcomes.values()):
        return _no_points(suite, State.BLANK, _BLANK)

    # Without this, a function that does nothing would earn the checks on refusing and on not modifying.
    works = any(check.kind == Kind.VALUE and c not in failed for c, check in enumerate(suite.checks))
    verdicts = [
        Verdict(check.name, check.weight, works and c not in failed) for c, check in enumerate(suite.checks)
    ]
    if not faults:
        return Report(suite.name, State.PASSED, verdicts)

    report = Report(suite.name, State.FAILED, verdicts)
    report.fails_a_visible_case = any(suite.case_at(key)[1].visible for key in faults)
    report.errors = sorted({outcomes[key].error for key in faults} - {""})
    if not works and len(failed) < len(verdicts):
        report.note = _NEEDS_A_VALUE
    mistakes = diagnose(suite, outcomes, faults, works)
    report.hints = [Hint(known.name, known.hint, known.lecture, known.section) for known in mistakes]
    showing_the_mistake = [key for key in faults if mistakes and key in mistakes[0].wrong]
    key = most_telling(suite, showing_the_mistake or faults)
    report.example = example(suite, key, outcomes[key], faults[key])
    return report


def judge_here(suite: Suite, function: object, *, trusted: bool = False) -> Report:
    """Judge a function of this process. Trusted code, such as a known mistake, may call anything."""
    if not callable(function):
        advice = "Run the cell that defines it, and keep its name."
        return _no_points(suite, State.MISSING, f"No function called {suite.name} is defined. {advice}")
    return judge(suite, lambda case: call_here(function, suite, case, trusted=trusted))


def _no_points(suite: Suite, state: State, note: str) -> Report:
    verdicts = [Verdict(check.name, check.weight, passed=False) for check in suite.checks]
    return Report(suite.name, state, verdicts, note, fails_a_visible_case=True)


def fault(suite: Suite, check: Check, case: Case, outcome: Outcome) -> str:
    """Say what is wrong with one outcome, or nothing if it is right."""
    if outcome.ended == Ending.TOO_SLOW:
        limit = outcome.detail or f"it was stopped after {suite.seconds:g} s"
        return f"It did not finish: {limit}. Does every loop end?"
    if outcome.ended == Ending.CRASHED:
        return f"It crashed: {outcome.detail}."
    if check.kind == Kind.RAISES:
        return "" if outcome.error == "ValueError" else "It should raise ValueError here."
    if outcome.ended == Ending.RAISED:
        return "It ran out of memory." if outcome.error == "MemoryError" else "It raised an error."
    if outcome.ended != Ending.RETURNED:
        return f"It returned {outcome.detail}."
    if check.kind == Kind.UNCHANGED:
        return f"It modified its argument {' and '.join(outcome.changed)}." if outcome.changed else ""

    got, expected = decode(outcome.value), decode(case.expected)
    if suite.accept:
        given, wrong_form = case.given(suite.parameters), "The result does not have the form asked for."
        return apply_rule(suite.accept, got, expected, given, otherwise=wrong_form) or ""
    if got is None and expected is not None:
        return "It returned None. Is a `return` missing?"
    if close(got, expected, suite.rtol, suite.atol):
        return ""
    return _difference(got, expected, suite)


def _difference(got: Any, expected: Any, suite: Suite) -> str:
    if isinstance(expected, np.ndarray) and isinstance(got, np.ndarray):
        if got.shape != expected.shape:
            return f"The result has shape {got.shape}, not {expected.shape}."
        wrong_rows = [
            k for k, pair in enumerate(zip(got, expected)) if not close(*pair, suite.rtol, suite.atol)
        ]
        if got.ndim == 2 and wrong_rows and wrong_rows[0] > 0:
            return f"The result is right until row {wrong_rows[0]}."
    return "The result is not the expected one."
