"""What the commands print. Names and paths are always printed as text, never read as markup."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Table

from optcourse.checking import State

if TYPE_CHECKING:
    from optgrade.records.results import Result

console = Console(markup=False, highlight=False, emoji=False)


def _printable(text: str) -> str:
    """A file's name could hold a terminal's escape codes."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "?", text)


def say(*lines: str, style: str | None = None) -> None:
    for line in lines:
        console.print(_printable(line), style=style, soft_wrap=True)


def near(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    grid = Table(box=None, pad_edge=False)
    for title in header:
        grid.add_column(title, overflow="fold")
    for row in rows:
        grid.add_row(*(_printable(str(cell)) for cell in row))
    console.print(grid)


def tally(counts: Counter[str]) -> str:
    return ", ".join(
        f"{counts[status]} {status}" for status in ("graded", "pending", "unreadable", "missing")
    )


def scores(results: "list[Result]") -> None:
    def row(result: "Result") -> tuple[str, ...]:
        s = result.standing
        score = f"{s.score:g} / {s.out_of:g}" if result.reports or result.status == "graded" else ""
        notes = [f"{s.pending:g} points to mark by hand"] * bool(s.pending and score) + ["late"] * bool(
            s.days_late
        )
        notes += [f"{name}: {mistake}" for name, mistake in result.mistakes()]
        notes += [
            f"{name}: calls a ready-made version"
            for name, r in result.reports.items()
            if r.state == State.FORBIDDEN
        ]
        notes += ["repaired"] * bool(result.remarks.repairs)
        return s.student, score, result.status, "\n".join([*notes, *result.needs])

    table(("Student", "Score", "Status", "Notes"), map(row, results))
    say("", tally(Counter(result.status for result in results)) + ".")
