"""One student's process: run their cells a statement at a time, then answer the judge's calls."""

import ast
import linecache
import random
import re
import socket
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np
from IPython.core.inputtransformer2 import TransformerManager

from optcourse.checking import Answers, Ending, Outcome, Watch, bound_by, decode, observe, own_traceback

from .link import Link
from .shell import Shell

_TIMING = re.compile(r"\A\s*%%(time|capture|prun)\b.*|^([ \t]*)%time +", re.MULTILINE)
_transform = TransformerManager().transform_cell


class Session:
    def __init__(self, connection: socket.socket) -> None:
        self.link = Link(connection)
        self.job = self.link.receive()
        main = sys.modules["__main__"] = ModuleType("__main__")
        self.scope = vars(main)
        self.shell = Shell(self.job["drawing"], lambda name: self.answers.written(name))
        self.answers = Answers(self.scope, self.job["exercises"])
        self.troubles: dict[str, str] = {}
        # Definitions that lacked a name, which a cell further down may give. They run again at the end.
        self._too_early: list[tuple[int, int, ast.stmt, dict[str, Any]]] = []
        self._told_of_import = 0.0
        sys.meta_path.insert(0, self)
        # An answer may not switch off the watch, but a new thread still has to switch it on.
        sys.settrace = lambda tracer, settrace=sys.settrace: (
            settrace(tracer) if isinstance(tracer, Watch) else None
        )  # type: ignore[misc]

    def find_spec(self, *args: Any) -> None:
        """Tell the judge of each import, which can take seconds and is not the student's doing."""
        if (
            time.monotonic() - self._told_of_import > 0.1
            and threading.current_thread() is threading.main_thread()
        ):
            self._told_of_import = time.monotonic()
            self.link.send(["importing"])

    def serve(self) -> None:
        for index, source in enumerate(self.job["cells"]):
            if source:
                self._run_cell(index, source)
            self.answers.after_cell(index)
        for index, k, node, before in self._too_early:
            if all(self.scope.get(name) is value for name, value in before.items()):
                self._step(index, k, partial(self._execute, node, f"<cell {index + 1}>", False))
                self.answers.after_statement(node)
        self.answers.after_cell(len(self.job["cells"]))
        self.link.send(["return", self.answers.settle()])
        while True:
            self.link.send(["return", vars(self._call(*self.link.receive()))])

    def _run_cell(self, index: int, source: str) -> None:
        file, statements = f"<cell {index + 1}>", list[ast.stmt]()
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        if trouble := self._step(index, -1, lambda: statements.extend(_parse(source, file))):
            self._blame(source, trouble)
        for k, node in enumerate(statements):
            if self.job["hurry"] and not _defines(node):
                continue
            shown = node is statements[-1] and not source.rstrip().endswith(";")
            if trouble := self._step(index, k, partial(self._execute, node, file, shown)):
                self._blame(ast.get_source_segment(source, node) or "", trouble)
                if "NameError: " in trouble and (names := bound_by(node)):
                    self._too_early.append((index, k, node, {name: self.scope.get(name) for name in names}))
            self.answers.after_statement(node)
        self._step(
            index,
            len(statements),
            self.shell.show,
            announce=bool(sys.modules["matplotlib.pyplot"].get_fignums()),
        )
        text, pictures = self.shell.take_output()
        if text or pictures:
            self.link.send(["output", index, text, pictures])

    def _step(self, cell: int, k: int, action: Callable[[], None], announce: bool = True) -> str:
        """Do one thing, whatever it raises. If it hangs or crashes, the judge starts afresh and skips it."""
        if trouble := self.job["skip"].get(f"{cell}.{k}", ""):
            print(f"[Skipped a statement: {trouble}.]", file=self.shell.text)
            return trouble
        if announce:
            self.link.send(["at", cell, k])
        sys.stdout = sys.stderr = self.shell.text
        try:
            action()
        except MemoryError:
            self.link.send(["spoilt", "it ran out of memory"])
        except BaseException as error:
            self.answers.mend_modules()
            trouble = f"{own_traceback(error)}{type(error).__name__}: {str(error)[:400]}"
            print(trouble, file=self.shell.text)
        self.answers.mend_modules()
        if threading.active_count() > 1:
            self.link.send(["spoilt", "it left a thread running"])
        return trouble

    def _execute(self, node: ast.stmt, file: str, shown: bool) -> None:
        if not (shown and isinstance(node, ast.Expr)):
            exec(compile(ast.Module([node], []), file, "exec", self._flags()), self.scope)
        elif (value := eval(compile(ast.Expression(node.value), file, "eval"), self.scope)) is not None:
            self.shell.display(value)

    def _flags(self) -> int:
        """Carry `from __future__ import annotations` over from the statement that said it."""
        return getattr(self.scope.get("annotations"), "compiler_flag", 0)

    def _blame(self, source: str, trouble: str) -> None:
        for name in self.answers.exercises:
            if re.search(rf"\bdef\s+{name}\b", source):
                self.troubles[name] = trouble

    def _call(
        self, name: str, reading: int, arguments: Any, parameters: list[str], forbidden: list[str]
    ) -> Outcome:
        if name in self.troubles and not self.answers.written(name):
            return Outcome(
                Ending.MISSING, detail=f"The cell that defines {name} does not run. {self.troubles[name]}"
            )
        if name not in self.answers.claims:
            return Outcome(Ending.MISSING, detail=f"No function called {name} is defined.")
        if parameters:  # They come with an exercise's first case.
            self.parameters, self.forbidden = parameters, forbidden
            self.function = self.answers.prepare(name, reading)
            np.random.seed(0)  # noqa: NPY002 (an answer that uses the global generator should score the same each time)
            random.seed(0)
        self.link.functions.clear()
        args, kwargs = decode(arguments, self.link.borrow)
        outcome = observe(self.function, args, kwargs, self.parameters, self.forbidden)
        if threading.active_count() > 1:
            self.link.send(["threads"])
        return outcome


def _parse(source: str, file: str) -> list[ast.stmt]:
    try:
        body = ast.parse(source, file).body
    except SyntaxError:
        untimed = _TIMING.sub(lambda match: "pass" if match[1] else match[2], source)
        body = ast.parse(_transform(untimed), file).body
    statements: list[ast.stmt] = []
    for node in body:  # In `import tqdm, math`, the lack of one must not lose the other.
        if isinstance(node, ast.Import):
            statements += [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
        else:
            statements.append(node)
    return statements


def _defines(node: ast.stmt) -> bool:
    """Say whether a statement is of a kind that answers depend on."""
    inner = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
    return isinstance(node, ast.Assign | ast.AnnAssign) or any(
        isinstance(part, inner) for part in ast.walk(node)
    )
