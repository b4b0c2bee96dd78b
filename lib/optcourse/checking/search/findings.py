"""What a search found, and what a student is told of it. The edits themselves never leave the search."""

from dataclasses import dataclass, field

from ..cases import Suite, case_key
from ..report import Excuse, Hint, Pointer, Report
from .edits import Topic
from .program import Program

MAX_POINTERS = 3


@dataclass
class Spot:
    """`line` counts from 1 in the program's source."""

    line: int
    topic: Topic


@dataclass
class Finding:
    """`errors` has each case that the unedited program fails, by key, and the exception if it raised one.

    The `spots` are edited together, and those `instead` would do as well. `left_out` has the lines that
    the edited program no longer uses. `mistakes` names the known mistakes that are left when one of
    several edits is not made.
    """

    errors: dict[str, str]
    tried: int
    mends_all: bool
    is_far_fetched: bool = False
    spots: list[Spot] = field(default_factory=list)
    instead: list[Spot] = field(default_factory=list)
    mistakes: list[str] = field(default_factory=list)
    left_out: list[int] = field(default_factory=list)

    def add_to(self, report: Report, program: Program, suite: Suite) -> None:
        """Only numbers and known names are taken from the search, so it cannot put words into a report."""
        # An unusual edit may only make up for the mistake from elsewhere, and a hint has named that already.
        if not self._is_about(report, suite) or (self.is_far_fetched and report.explained):
            return
        lines = dict(enumerate(program.lines(), 1))
        topics = {spot.line: spot.topic for spot in reversed(self.spots)}
        if not self.mends_all:
            promise = "A small change here helps, but another is needed too."
        elif len(topics) > 1:
            promise = "With the other lines named, a small change here passes the checks."
        else:
            promise = "A small change here passes the checks."
        advice = {line: f"Check {topics[line]}. {promise}" for line in sorted(topics)[:MAX_POINTERS]}
        for spot in self.instead[: MAX_POINTERS - len(advice)]:
            advice.setdefault(spot.line, f"Or check {spot.topic}. A change here is another way to pass.")
        for line in self.left_out[: MAX_POINTERS - len(advice)]:
            advice.setdefault(line, "Or check this line, which that change would leave unused.")
        for line in filter(lines.__contains__, advice):
            number, code = lines[line]
            report.pointers.append(Pointer(number, code.strip()[:200], advice[line]))
        if not report.hints:
            report.hints = [Hint.of(mistake) for mistake in suite.mistakes if mistake.name in self.mistakes]

    def _is_about(self, report: Report, suite: Suite) -> bool:
        """The program was read from the cells, so it may lack something that the judged function had."""
        for c, (check, verdict) in enumerate(zip(suite.checks, report.verdicts)):
            keys = [case_key(c, k) for k in range(len(check.cases))]
            errors = {self.errors[key] for key in keys if key in self.errors}
            if errors and (verdict.passed or verdict.excuse == Excuse.MET):
                return False
            if errors & {"NameError", "ModuleNotFoundError", "FileNotFoundError"} - set(report.errors):
                return False
        return True
