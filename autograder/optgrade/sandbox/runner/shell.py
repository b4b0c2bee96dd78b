"""As much of a notebook's surroundings as grading needs: magics, display, and captured output."""

import builtins
import io
import shlex
import sys
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path
from typing import Any

import IPython.display
import matplotlib.pyplot as plt
from matplotlib.figure import Figure

import optcourse
from optcourse.checking import Sink

_MAX_TEXT, _MAX_FIGURES, _MAX_PNG = 10_000, 20, 2**20


class _Unshown:
    """Stands in for an explorer, which needs a browser and the library's own algorithms."""

    def __call__(self, *args: Any, **kwargs: Any) -> "_Unshown":
        return self

    set = figure = __call__

    def __repr__(self) -> str:
        return "[An explorer. It runs in JupyterLab, and is not drawn during grading.]"


class Shell:
    """What `get_ipython()` returns. Shell commands do nothing, nor do magics but %run and %%writefile."""

    def __init__(self, drawing: bool, written: Callable[[str], bool]) -> None:
        self.text = Sink(_MAX_TEXT)
        self.pictures: list[str] = []
        self._figures_left = _MAX_FIGURES if drawing else 0

        vars(builtins).update(get_ipython=lambda: self, display=self.display, exit=sys.exit, quit=sys.exit)
        vars(IPython.display).update(display=self.display)
        vars(plt).update(show=lambda *args, **kwargs: self.show())  # pyplot sets attributes on it.
        vars(optcourse).update({name: _Unshown() for name in dir(optcourse) if name.startswith("explore_")})
        vars(optcourse).update(
            check=self._ignore, load_checks=self._ignore, ready=lambda *names: all(map(written, names))
        )

    def _ignore(self, *args: Any, **kwargs: Any) -> None:
        pass

    def run_line_magic(self, name: str, line: str) -> None:
        if name == "run" and (scripts := [word for word in shlex.split(line) if word.endswith(".py")]):
            exec(compile(Path(scripts[0]).read_bytes(), scripts[0], "exec"), vars(sys.modules["__main__"]))

    def system(self, command: str) -> None:
        print("[Shell commands do not run during grading.]")

    getoutput = system

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name == "writefile":
            Path(line.split()[-1]).write_text(cell, encoding="utf-8")

    def display(self, *values: Any, **options: Any) -> None:
        for value in values:
            if not isinstance(value, Figure):
                print(repr(value), file=self.text)
                continue
            if self._figures_left:
                self._figures_left -= 1
                png = io.BytesIO()
                value.savefig(png, format="png", dpi=min(80, 1200 / max(value.get_size_inches())))
                self.pictures += [b64encode(png.getvalue()).decode()] * (png.tell() <= _MAX_PNG)
            plt.close(value)

    def show(self) -> None:
        self.display(*map(plt.figure, plt.get_fignums()))

    def take_output(self) -> tuple[str, list[str]]:
        output = self.text.text, self.pictures
        self.text, self.pictures = Sink(_MAX_TEXT), []
        return output
