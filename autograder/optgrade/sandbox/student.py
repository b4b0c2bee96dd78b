"""A student's notebook as the judge sees it: something to call, whose every word is checked and timed."""

import re
import socket
import time
from collections.abc import Mapping, Sequence
from typing import Any

import psutil

from optcourse.checking import Allowance, Case, Ending, Outcome, Suite, TooSlow, decode, encode

from .processes import Sandbox
from .runner.confine import MEMORY
from .runner.link import Broken, Link

STATEMENT_SECONDS = 4.0
CELLS_SECONDS = 20.0  # After this, only definitions and assignments run, for a short time each.
EXERCISE_SECONDS = 30.0
IMPORT_SECONDS = 30.0

_TICK, _HURRIED_SECONDS, _MAX_RESTARTS, _MAX_READINGS = 0.05, 0.5, 200, 6


class _Late(Broken):
    pass


class _TimedLink(Link):
    """Charges a process for the time that it runs or sleeps, but not for time spent waiting for a core."""

    def __init__(self, connection: socket.socket, pid: int, student: "Student") -> None:
        super().__init__(connection)
        connection.settimeout(_TICK)
        self.pid, self.student = pid, student
        self.spent, self.ceiling = 0.0, 0.0
        self._sampled, self._allowed = time.monotonic(), 0.0
        # A process that was not forked has already spent seconds on our imports.
        self._cpu = sum(psutil.Process(pid).cpu_times()[:2])
        self._import_allowance = IMPORT_SECONDS
        self._start = 0.0

    def allow(self, seconds: float) -> None:
        self._start, self._allowed = self.spent, seconds

    def waiting(self, idle: bool) -> None:
        if not idle and time.monotonic() - self._sampled < _TICK:
            return
        self._sampled = time.monotonic()
        try:
            process = psutil.Process(self.pid)
            with process.oneshot():
                cpu, status, memory = (
                    sum(process.cpu_times()[:2]),
                    process.status(),
                    process.memory_info().rss,
                )
        except psutil.Error:
            raise Broken("") from None
        asleep = idle and status not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        self.spent += max(cpu - self._cpu, _TICK * asleep)
        self._cpu = cpu
        if memory > 1.25 * MEMORY:
            raise Broken("it ran out of memory")
        if self.spent - self._start > self._allowed or self.spent > self.ceiling:
            raise _Late(f"it was stopped after {self._allowed:g} s")

    def notice(self, message: Any) -> None:
        if message == ["importing"]:
            refund = min(self.spent - self._start, self._import_allowance)
            self._import_allowance -= refund
            self._start += refund
            self.ceiling += refund
        else:
            self.student.notice(self, message)


class Student:
    """Runs the cells, and again without any statement that hangs, crashes or spoils the process."""

    def __init__(
        self,
        sandbox: Sandbox,
        cells: Sequence[str],
        exercises: Mapping[str, tuple[int, int]],
        files: Mapping[str, bytes],
    ) -> None:
        self.sandbox, self.cells, self.exercises, self.files = sandbox, cells, exercises, files
        self.outputs: dict[int, tuple[str, list[str]]] = {}
        self.skipped: dict[str, str] = {}
        self.readings: dict[str, int] = {}
        self.hurried = False
        self._link: _TimedLink | None = None
        self._at: str | None = None
        self._prepared, self._spoilt, self._loaded = "", False, False
        self._spent: dict[str, float] = {}

    def notice(self, link: _TimedLink, message: Any) -> None:
        loading = link is not self._link
        match message:
            case ["at", int(cell), int(k)] if loading:
                self._at = f"{cell}.{k}"
                link.allow(_HURRIED_SECONDS if self.hurried else STATEMENT_SECONDS)
            case ["output", int(cell), str(text), list(pictures)] if loading:
                if not self._loaded and 0 <= cell < len(self.cells):
                    room = 20 - sum(len(shown) for k, (_, shown) in self.outputs.items() if k != cell)
                    valid = [
                        p
                        for p in pictures
                        if isinstance(p, str) and re.fullmatch(r"iVBOR[\w+/]{,2000000}=*", p, re.A)
                    ]
                    self.outputs[cell] = text[:11_000], valid[:room]
            case ["spoilt", str(why)]:
                raise Broken(why[:100])
            case ["threads"]:
                self._spoilt = True
            case _:
                raise Broken("it sent a message out of turn")

    def _load(self) -> _TimedLink:
        spent = 0.0
        while len(self.skipped) < _MAX_RESTARTS:
            link, self._at = _TimedLink(*self.sandbox.start(self.files), self), None
            link.allow(STATEMENT_SECONDS)
            link.ceiling = CELLS_SECONDS - spent * (not self.hurried)
            job = {"cells": self.cells, "exercises": self.exercises, "skip": self.skipped}
            try:
                counts = link.ask(job | {"drawing": not self._loaded, "hurry": self.hurried})
                self.readings = {name: min(int(counts[name]), _MAX_READINGS) for name in self.exercises}
            except (Broken, TooSlow, Exception) as trouble:
                why = self._end(link, trouble)
                spent += link.spent
                if link.spent > link.ceiling and not self.hurried:
                    self.hurried = True
                elif self._at is None or self._at in self.skipped or spent > 5 * CELLS_SECONDS:
                    break
                else:
                    self.skipped[self._at] = why
            else:
                self._prepared, self._spoilt, self._loaded = "", False, True
                return link
        raise Unrunnable

    def _end(self, link: _TimedLink, trouble: BaseException | None = None) -> str:
        ending = self.sandbox.end()
        link.connection.close()
        self._link = None
        return str(trouble or "")[:100] or ending

    def call(self, suite: Suite, reading: int, case: Case) -> Outcome:
        if (spent := self._spent.get(attempt := f"{suite.name} {reading}", 0.0)) > EXERCISE_SECONDS:
            return Outcome(
                Ending.TOO_SLOW, detail=f"its cases took more than {EXERCISE_SECONDS:g} s together"
            )
        link = self._link = self._link or self._load()
        first, self._prepared = self._prepared != attempt, attempt
        args, kwargs, _ = decode(case.arguments, Allowance(suite.max_calls))
        link.functions.clear()
        link.allow(suite.seconds)
        before, link.ceiling = link.spent, link.spent + suite.seconds
        try:
            request = [
                suite.name,
                reading,
                encode((args, kwargs), link.lend),
                suite.parameters * first,
                suite.forbidden * first,
            ]
            outcome = _checked(link.ask(request))
        except (Broken, TooSlow, Exception) as trouble:
            outcome = Outcome(
                Ending.TOO_SLOW if isinstance(trouble, _Late) else Ending.CRASHED,
                detail=self._end(link, trouble),
            )
        else:
            if self._spoilt or "MemoryError" in outcome.error:
                self._end(link)
        self._spent[attempt] = spent + link.spent - before
        return outcome

    def close(self) -> None:
        if self._link:
            self._end(self._link)


class Unrunnable(Exception):
    """Skipping statements did not make the notebook run, so no score would be a fair one."""


def _checked(reply: Any) -> Outcome:
    """Accept a reply only in the expected form, and cut its text to size."""
    match reply:
        case {
            "ended": "returned" | "raised" | "not plain" | "too slow" | "forbidden" | "missing" as ended,
            "value": value, "error": str(error), "detail": str(detail), "changed": list(changed),
            "traceback": str(where), "printed": str(printed), "refused": bool(refused),
        }:  # fmt: skip
            decode(value)
            names = [str(name)[:50] for name in changed[:20]]
            return Outcome(
                ended, value, error[:100], detail[:1000], names, where[:1500], printed[:700], refused
            )
    raise Broken("it sent a reply in no known form")
