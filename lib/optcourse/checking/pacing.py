"""Keep a failing self-check quick. What is cut short is never called wrong."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from .calls import call_here
from .cases import Case, Ending, Outcome, Suite

_SECONDS_IN_ALL, _SECONDS_OF_PROBING, _SHORTEST_CALL = 1.4, 0.25, 0.04


class Pacer:
    """Calls a function of this process. Each call has its full time until `hurry_after` says otherwise."""

    def __init__(
        self,
        function: Callable[..., Any],
        suite: Suite,
        trusted: bool,
        hurry_after: Callable[[Case, Outcome], bool],
    ) -> None:
        self._function, self._suite, self._trusted, self._hurry_after = function, suite, trusted, hurry_after
        self._hurrying = False
        self._start, self._probing_left = time.process_time(), _SECONDS_OF_PROBING

    def call(self, case: Case) -> Outcome:
        if self._hurrying:
            return self._within(max(self._seconds_left(), _SHORTEST_CALL), case)
        outcome = call_here(self._function, self._suite, case, trusted=self._trusted)
        self._hurrying = self._hurry_after(case, outcome)
        return outcome

    def probe(self, case: Case) -> Outcome:
        if self._probing_left <= 0 or (self._hurrying and self._seconds_left() < -_SECONDS_OF_PROBING):
            return Outcome(Ending.CUT_SHORT)
        start = time.process_time()
        outcome = self._within(_SHORTEST_CALL, case)
        self._probing_left -= time.process_time() - start
        return outcome if outcome.ended != Ending.TOO_SLOW else Outcome(Ending.CUT_SHORT)

    def _seconds_left(self) -> float:
        return _SECONDS_IN_ALL - (time.process_time() - self._start)

    def _within(self, seconds: float, case: Case) -> Outcome:
        suite = replace(self._suite, seconds=min(seconds, self._suite.seconds))
        outcome = call_here(self._function, suite, case, trusted=self._trusted)
        # An answer that used up its evaluations says so, and would have failed in any time.
        if outcome.ended == Ending.TOO_SLOW and not outcome.detail and seconds < self._suite.seconds:
            return Outcome(Ending.CUT_SHORT)
        return outcome
