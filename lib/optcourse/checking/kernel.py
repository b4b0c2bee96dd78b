"""What the student's running kernel knows: the cells that it ran, and where its notebook is."""

import inspect
import linecache
import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from IPython.core.getipython import get_ipython

from .report import Hint
from .search.program import Program

_START = Path.cwd()  # A kernel starts in its notebook's folder, and the student may leave it.
_LEVELS_TO_THE_COURSE = 3  # From assignments/release/hw2.


class Advice(ValueError):
    """An error that says what to do. A notebook shows it without a traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def history() -> list[str]:
    """The cells that this kernel has run, as they were typed."""
    shell = get_ipython()
    return list(shell.history_manager.input_hist_raw) if shell and shell.history_manager else []


def program_of(function: Any) -> Program | None:
    """Find the source of a function from a cell or from a file, with all that it needs."""
    function = inspect.unwrap(getattr(function, "pyfunc", function)) if callable(function) else None
    if not inspect.isfunction(function):
        return None
    names = [name for name, value in function.__globals__.items() if value is function]
    entry = names[0] if function.__name__ == "<lambda>" and names else function.__name__
    shell = get_ipython()
    if shell and function.__globals__ is shell.user_ns:
        return Program.of(entry, history())
    return Program.of(entry, ["".join(linecache.getlines(function.__code__.co_filename))])


def notebook_folder() -> Path:
    return _START


def named_notebook() -> Path | None:
    """The file that JupyterLab or VS Code started this kernel for, unless it has been renamed since."""
    shell = get_ipython()
    name = (shell.user_ns.get("__vsc_ipynb_file__") if shell else None) or os.environ.get(
        "JPY_SESSION_NAME", ""
    )
    places = [Path(name), _START / Path(name).name]
    return next(
        (path for path in places if path.is_absolute() and path.suffix == ".ipynb" and path.is_file()), None
    )


def lecture_address(hint: Hint) -> str | None:
    """Link to a section by a path from the notebook's folder. JupyterLab names a heading by its words."""
    for level, folder in enumerate([_START, *_START.parents][: _LEVELS_TO_THE_COURSE + 1]):
        if hint.lecture and (
            found := sorted((folder / "lectures").glob(f"{hint.lecture}*.ipynb"), key=lambda p: len(p.name))
        ):
            return f"{'../' * level}lectures/{quote(found[0].name)}#{hint.section.replace(' ', '-')}"
    return None
