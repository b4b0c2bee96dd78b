"""Find the lines of a submission's mistakes, once its score is settled.

The search has a sandbox of its own, which is given the public cases alone. So it can neither change a score
nor give away a hidden case.
"""

from collections.abc import Mapping, Sequence

from optcourse.checking import CellToRun, Program, Scored, SearchRequest, State, search_in
from optgrade.sandbox.processes import Sandbox

from .plan import Plan


class Pointing:
    def __init__(self) -> None:
        self._sandbox: Sandbox | None = None

    def add_pointers(
        self, plan: Plan, cells: Sequence[CellToRun], scored: Scored, files: Mapping[str, bytes]
    ) -> None:
        for suite in plan.checks.suites if plan.search_seconds else ():
            report, cell = scored.reports[suite.name], scored.defined_in.get(suite.name)
            if report.state != State.FAILED or report.explained or cell is None:
                continue
            sources = [other.source for other in cells]
            # What stands above the answer, or in its cell, takes precedence over what stands below.
            program = Program.of(suite.name, [*reversed(sources[cell + 1 :]), *sources[: cell + 1]])
            if program is None:
                continue
            self._sandbox = self._sandbox or Sandbox([], ["numpy.random"], plan.private, searching=True)
            request = SearchRequest(program, suite.public(), plan.search_seconds)
            if finding := search_in(self._sandbox, request, files):
                finding.add_to(report, program, request.suite)

    def close(self) -> None:
        if self._sandbox:
            self._sandbox.close()
            self._sandbox = None
