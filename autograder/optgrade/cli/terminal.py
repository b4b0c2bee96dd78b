"""What the commands print. Names and paths are always printed as text, never read as markup."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

console = Console(markup=False, highlight=False, emoji=False)


def _printable(text: str) -> str:
    """A file's name could hold a terminal's escape codes, or letters that it cannot show."""
    text = text.encode(console.encoding, errors="replace").decode(console.encoding)
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "?", text)


def say(*lines: str, style: str | None = None) -> None:
    for line in lines:
        console.print(_printable(line), style=style, soft_wrap=True)


def some(names: list[str], most: int | None = 12) -> str:
    shown = names[:most]
    return "; ".join(shown) + (f"; and {len(names) - len(shown)} more" if len(shown) < len(names) else "")


def near(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    grid = Table(box=None, pad_edge=False)
    for title in header:
        grid.add_column(title, overflow="fold")
    for row in rows:
        grid.add_row(*(_printable(str(cell)) for cell in row))
    console.print(grid)


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    """Show a bar, and give the function that moves it on by one."""
    columns = [*Progress.get_default_columns(), MofNCompleteColumn()]
    with Progress(*columns, console=console, refresh_per_second=4) as bar:
        task = bar.add_task(label, total=total, visible=total > 0)
        yield lambda: bar.advance(task)
