"""Notice that a function given to an explorer, or a helper that it calls, has been defined again.

The explorer keeps what it was given, as any Python call does: two explorers may be there to compare two
versions of one function. So it says to run its cell again.
"""

import builtins
import dis
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from types import CodeType, FunctionType
from typing import Any

from ..problem import Problem

Namespace = dict[str, Any]


class Definitions:
    """The names behind some functions or problems, and what each name means now."""

    def __init__(self, given: Iterable[object]) -> None:
        self._meanings: list[tuple[Namespace, str, object]] = []
        for thing in given:
            self._follow(thing, seen=set())

    def __bool__(self) -> bool:
        return bool(self._meanings)

    def changed(self) -> list[str]:
        """List the names that have come to mean other code."""
        names = [name for space, name, old in self._meanings if _differs(old, space.get(name))]
        return list(dict.fromkeys(names))

    def _follow(self, thing: object, seen: set[int]) -> None:
        if id(thing) in seen or not _is_code(thing):
            return
        seen.add(id(thing))
        notebook = vars(sys.modules["__main__"])
        self._note_names(thing, notebook)
        parts: list[object] = []
        if isinstance(thing, Problem):
            parts = [thing.f, thing.grad, thing.hess]
        elif isinstance(thing, partial):
            parts = [thing.func, *thing.args, *thing.keywords.values()]
        elif isinstance(thing, FunctionType):
            parts = list(_captured(thing))
            self._note_names(thing, thing.__globals__)
            if not thing.__globals__.get("__package__"):  # A package's helpers are not the student's.
                parts += self._note_helpers(thing)
        for part in parts:
            self._follow(part, seen)

    def _note_names(self, thing: object, space: Namespace) -> None:
        """Prefer a function's own name, since another one may be a loop's variable."""
        own_name = getattr(thing, "__name__", "")
        if space.get(own_name) is thing:
            names = [own_name]
        else:  # IPython keeps recent outputs under names that start with an underscore.
            names = [name for name, value in list(space.items()) if value is thing and name[0] != "_"]
        self._meanings += [(space, name, thing) for name in names]

    def _note_helpers(self, function: FunctionType) -> list[object]:
        """Note the functions that this one calls by name, and the names that mean nothing yet."""
        space, helpers = function.__globals__, []
        for name in _global_names(function.__code__):
            missing = name not in space and not hasattr(builtins, name)
            if missing or _is_code(space.get(name)):
                self._meanings.append((space, name, space.get(name)))
                helpers.append(space.get(name))
        return helpers


def _is_code(thing: object) -> bool:
    return callable(thing) or isinstance(thing, Problem)


def _captured(function: FunctionType) -> Iterator[object]:
    """Yield the default arguments, and the variables of the enclosing function."""
    yield from function.__defaults__ or ()
    yield from (function.__kwdefaults__ or {}).values()
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:  # The variable has no value yet.
            continue


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)


def _differs(old: object, new: object) -> bool:
    """A cell that is run again unchanged makes a new function, but not a different one."""
    if new is old or new is None:
        return False
    if isinstance(old, FunctionType) and isinstance(new, FunctionType):
        return old.__code__ != new.__code__ or repr(list(_captured(old))) != repr(list(_captured(new)))
    return old is None or _is_code(new)
