"""Which function is a student's answer, and which globals it runs with.

The answer is their last own definition. Scratch work may reuse a name that it needs, so there can be
several readings. The first has the globals as they stood at its self-check, or at the end of its cell if
that comes later. The others have them as at its definition, as at the end, and with imports put back.
"""

import ast
import builtins
import inspect
import math
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .statements import bound_by, is_stub

Scope = dict[str, Any]

_NOT_THEIR_OWN = ("optcourse", "numpy", "scipy", "sklearn")


@dataclass
class _Claim:
    """A function under an exercise's name, with the globals at each moment that matters, the latest first."""

    function: Callable[..., Any]
    node: ast.stmt
    rank: int
    moments: list[Scope]
    replaced: list["_Claim"] = field(default_factory=list)


class Answers:
    """`exercises` gives each name its self-check's cell and its number of positional arguments."""

    def __init__(self, scope: Scope, exercises: dict[str, tuple[int, int]]) -> None:
        self.scope, self.exercises = scope, exercises
        self.claims: dict[str, _Claim] = {}
        self._readings: dict[str, list[tuple[Callable[..., Any], Scope]]] = {}
        self._statements: dict[str, list[ast.stmt]] = defaultdict(list)
        self._seen: Scope = {}
        self._ever: Scope = {}
        self._imported: Scope = {}
        self._fresh: set[str] = set()
        self._pristine = [(vars(m), dict(vars(m))) for m in (builtins, math, np, np.linalg, np.random)]
        self._recursion_limit = sys.getrecursionlimit()

    def written(self, name: str) -> bool:
        return name in self.claims and self.claims[name].rank > 1

    def after_statement(self, node: ast.stmt) -> None:
        for name in bound_by(node):
            self._statements[name].append(node)
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            if (name := alias.asname or alias.name.split(".")[0]) in self.scope:
                self._imported.setdefault(name, self.scope[name])

        for name, (_, arity) in self.exercises.items():
            function, old = self.scope.get(name), self.claims.get(name)
            if function is self._seen.get(name) or not callable(function):
                continue
            self._seen[name] = function
            claim = _Claim(function, node, _rank(function, node, arity), [self._ever | self.scope])
            if not old or claim.rank >= old.rank:
                # `armijo = partial(armijo, sigma=0.3)` is an experiment, and not a new answer.
                if old and self.written(name) and isinstance(node, ast.Assign):
                    claim.replaced = old.replaced or [old]
                self.claims[name] = claim
                self._fresh.add(name)
            elif is_stub(node):
                self.scope[name] = self._seen[name] = old.function

    def after_cell(self, index: int) -> None:
        self._ever |= self.scope
        for name, claim in self.claims.items():
            if index == self.exercises[name][0] or name in self._fresh:
                claim.moments.insert(0, dict(self._ever))
        self._fresh.clear()

    def settle(self) -> dict[str, int]:
        """List each answer's readings, without those that differ only in names it never uses. Count them."""
        unshadowed = {name: vars(builtins)[name] for name in self._ever.keys() & vars(builtins).keys()}
        unshadowed = {name: value for name, value in unshadowed.items() if not name.startswith("_")}
        answers = {name: claim.function for name, claim in self.claims.items() if self.written(name)}
        for name, last in self.claims.items():
            distinct: dict[tuple[int, ...], tuple[Callable[..., Any], Scope]] = {}
            for claim in (last, *last.replaced):
                needed = sorted(self._needs(claim.node))
                for moment in (*claim.moments, self._ever, claim.moments[0] | unshadowed | self._imported):
                    scope = self._ever | unshadowed | moment | answers | {name: claim.function}
                    key = (id(claim), *(id(scope.get(word)) for word in needed))
                    distinct.setdefault(key, (claim.function, scope))
            self._readings[name] = list(distinct.values())
        return {name: len(self._readings.get(name, ())) for name in self.exercises}

    def _needs(self, node: ast.stmt) -> set[str]:
        """The globals that a definition may read, directly or through the student's helpers."""
        names, pending = set[str](), [node]
        while pending:
            parts = list(ast.walk(pending.pop()))
            is_function = isinstance(parts[0], ast.FunctionDef)
            local = {part.arg for part in parts if isinstance(part, ast.arg) and is_function}
            fresh = {part.id for part in parts if isinstance(part, ast.Name)} - local - names
            names |= fresh
            pending += [other for word in fresh for other in self._statements[word]]
        return names

    def mend_modules(self) -> None:
        """Undo patches to NumPy, math and the builtins, which would otherwise reach every answer."""
        for names, originals in self._pristine:
            names.update(originals)
        sys.setrecursionlimit(self._recursion_limit)

    def prepare(self, name: str, reading: int) -> Callable[..., Any]:
        self.mend_modules()
        function, scope = self._readings[name][min(reading, len(self._readings[name]) - 1)]
        self.scope.update(scope)
        return function


def _rank(function: Callable[..., Any], node: ast.stmt, arity: int) -> int:
    """Order the claims to a name: a stub, an import, a namesake with other arguments, a real answer."""
    if is_stub(node):
        return 0
    if str(getattr(function, "__module__", "")).startswith(_NOT_THEIR_OWN):
        return 1
    try:
        inspect.signature(function).bind(*range(arity))
    except TypeError:
        return 2
    except ValueError:  # It has no signature to read.
        pass
    return 3
