"""Run a version of the program on a case, within a budget."""

import ast
import builtins
import math
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType
from typing import Any

import numpy as np

from ..._deadline import TooSlow
from ..calls import Allowance, Sink, ending_of, fingerprint
from ..cases import Case, Check, Kind, Outcome, Suite
from ..judging import fault
from ..plain import decode

FILE = "<answer>"
# Edits call these, under names that a student's variable cannot hide.
_FOR_EDITS = {f"_{name}": value for name, value in vars(builtins).items() if name.isalpha()} | {
    "_np": np,
    "_math": math,
}
_LINES_FOR_ALL_CASES, _LINES_ONCE_ENDLESS = 10_000, 1_500
_LINES_PER_CALL = 5  # What evaluating a given function counts for.
_SECONDS_PER_LINE = 2e-5  # With this, the timer stops only what is stuck inside one line.


@dataclass
class Trial:
    outcome: Outcome
    passed: bool
    lines_run: int
    error_line: int
    signature: int  # Equal for two trials of one case that ended alike.


@dataclass
class _Stored:
    function: Any


class Bench:
    """The budget is a count of lines run, so that a busy machine finds the same edits as an idle one."""

    def __init__(self, suite: Suite, entry: str) -> None:
        self.suite, self._entry = suite, entry
        self._probes = suite.keyed_probes()
        self.cases: dict[str, tuple[Check, Case]] = suite.keyed_cases() | self._probes
        self._lines_left = 0
        self._arguments: dict[str, Any] = {}
        self._verdicts: dict[int, bool] = {}
        sys.stdout = sys.stderr = Sink(0)
        np.seterr(all="ignore")
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGPROF, _stop)

    def load(self, tree: ast.Module, **names: Any) -> Callable[..., Any] | None:
        scope = {"__name__": "__main__", **_FOR_EDITS, **names}
        try:
            code = compile(tree, FILE, "exec")
            with self._budget(50_000):
                exec(code, scope)
        except (Exception, TooSlow, SystemExit):
            return None
        return scope.get(self._entry)

    def run(self, function: Callable[..., Any], key: str, lines: int) -> Trial:
        check, case = self.cases[key]
        allowance = Allowance(min(self.suite.max_calls, lines // _LINES_PER_CALL))
        if key not in self._arguments:
            self._arguments[key] = decode(case.arguments, _Stored)[:2]
        args, kwargs = _fresh(self._arguments[key], allowance)
        watched = dict(zip(self.suite.parameters, args)) | kwargs if check.kind == Kind.UNCHANGED else {}
        before = {name: fingerprint(value) for name, value in watched.items()}
        error_line = 0

        def call() -> Any:
            nonlocal error_line
            try:
                with self._budget(lines):
                    return function(*args, **kwargs)
            except Exception as error:
                error_line = _last_own_line(error)
                raise

        outcome = ending_of(call, lambda error: "")
        outcome.changed = [name for name, value in watched.items() if fingerprint(value) != before[name]]
        lines_run = lines - self._lines_left + _LINES_PER_CALL * allowance.used
        result = str((key, outcome.ended, outcome.value, outcome.error, outcome.changed))
        if hash(result) not in self._verdicts:  # Most edits give what another has given.
            self._verdicts[hash(result)] = not fault(self.suite, check, case, outcome)
        return Trial(outcome, self._verdicts[hash(result)], lines_run, error_line, hash((result, error_line)))

    def run_each(
        self, function: Callable[..., Any], keys: Iterable[str], lines: int
    ) -> Iterator[tuple[str, Trial]]:
        """Give these cases plenty of lines, until one seems endless. Leave out the probes of slow code."""
        total, one_failed = 0, False
        for key in keys:
            if key in self._probes and one_failed and total > _LINES_FOR_ALL_CASES:
                return
            trial = self.run(function, key, lines)
            total, one_failed = total + trial.lines_run, one_failed or not trial.passed
            if not trial.passed and trial.lines_run > lines / 2:
                lines = min(lines, _LINES_ONCE_ENDLESS)
            yield key, trial

    @contextmanager
    def _budget(self, lines: int) -> Iterator[None]:
        self._lines_left = lines
        _set_timer(0.03 + lines * _SECONDS_PER_LINE)
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(None)
            _set_timer(0)

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        return self._on_line if frame.f_code.co_filename == FILE else None

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        self._lines_left -= 1
        if self._lines_left < 0:
            raise TooSlow
        return self._on_line


def _fresh(value: Any, allowance: Allowance) -> Any:
    """Copy decoded arguments, which is quicker than decoding them again."""
    kind = type(value)
    if kind is np.ndarray:
        return value.copy()
    if kind is list or kind is tuple:
        return kind([_fresh(item, allowance) for item in value])
    if kind is dict:
        return {key: _fresh(item, allowance) for key, item in value.items()}
    return allowance(value.function) if kind is _Stored else value


def _stop(*_: object) -> None:
    raise TooSlow


def _set_timer(seconds: float) -> None:
    """Windows has no such timer. There, an edit that is stuck ends the whole search with nothing."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, seconds, seconds and 0.01)


def _last_own_line(error: BaseException) -> int:
    line, step = 0, error.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename == FILE:
            line = step.tb_lineno
        step = step.tb_next
    return line
