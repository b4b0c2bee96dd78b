"""Which function is a student's answer, and in which states of the notebook it is judged.

The answer is their last own definition. A saved notebook does not show the order in which its cells ran,
and scratch work may change what an answer reads, so there can be several *readings* of it. It is read in
the live state at the end of its cell and at each self-check. After the last cell it is read with the final
state, and with names put back that were rebound or deleted. Readings that cannot differ are left out.
"""

import ast
import builtins
import inspect
import math
import sys
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .dependence import Scope, state_of
from .statements import is_stub

MAX_LIVE_READINGS = 12
MAX_FINAL_READINGS = 6

_NOT_THEIR_OWN = ("optcourse", "numpy", "scipy", "sklearn")
# The ranks of the claims to an exercise's name. A later claim counts unless its rank is lower.
_STUB, _IMPORTED, _OTHER_ARGUMENTS, _ANSWER = range(4)


@dataclass
class Reading:
    """One way to run an answer. Of all the readings of one `definition`, the best counts."""

    exercise: str
    definition: int
    cell: int
    number: int
    at_self_check: bool


@dataclass
class _Claim:
    """A function under an exercise's name, with the globals at each moment that matters, the latest first."""

    function: Callable[..., Any]
    rank: int
    definition: int
    cell: int
    moments: list[Scope]
    wrapped: "_Claim | None" = None


@dataclass
class _Prepared:
    function: Callable[..., Any]
    names: Scope = field(default_factory=dict)
    # States are told apart by identity, so their values must stay alive.
    held: Scope = field(default_factory=dict)


class Answers:
    """Follows a notebook's globals as it runs. `arities` counts each exercise's positional arguments."""

    def __init__(self, scope: Scope, arities: Mapping[str, int]) -> None:
        self.scope, self.arities = scope, arities
        self._claims: dict[str, _Claim] = {}
        self._statements_run = 0
        self._seen: Scope = {}
        self._ever: Scope = {}
        self._imported: Scope = {}
        self._defined_in_this_cell: list[str] = []
        self._prepared: list[_Prepared] = []
        self._states_read: set[Hashable] = set()
        self._live_readings = Counter[str]()
        self._pristine = [(vars(m), dict(vars(m))) for m in (builtins, math, np, np.linalg, np.random)]
        self._recursion_limit = sys.getrecursionlimit()

    def defined(self, name: str) -> bool:
        return name in self._claims

    def written(self, name: str) -> bool:
        return name in self._claims and self._claims[name].rank > _IMPORTED

    def after_statement(self, node: ast.stmt, cell: int) -> None:
        self._statements_run += 1
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                name = alias.asname or alias.name.split(".")[0]
                if name in self.scope:
                    self._imported.setdefault(name, self.scope[name])
        for name in self.arities:
            function = self.scope.get(name)
            if callable(function) and function is not self._seen.get(name):
                self._seen[name] = function
                self._weigh_claim(name, function, node, cell)

    def _weigh_claim(self, name: str, function: Callable[..., Any], node: ast.stmt, cell: int) -> None:
        rank, old = _rank(function, node, self.arities[name]), self._claims.get(name)
        if old and rank < old.rank:
            if rank == _STUB:
                self.scope[name] = self._seen[name] = old.function
            return
        claim = _Claim(function, rank, old.definition + 1 if old else 0, cell, [self._ever | self.scope])
        # `armijo = partial(armijo, sigma=0.3)` may be an experiment, so the function under it still counts.
        if old and self.written(name) and isinstance(node, ast.Assign):
            claim.wrapped, claim.definition = old.wrapped or old, old.definition
        self._claims[name] = claim
        self._defined_in_this_cell.append(name)

    def after_cell(self) -> list[Reading]:
        self._ever |= self.scope
        names, self._defined_in_this_cell = dict.fromkeys(self._defined_in_this_cell), []
        return [reading for name in names for reading in self._live(name, at_self_check=False)]

    def at_self_check(self, name: str) -> list[Reading]:
        return self._live(name, at_self_check=True)

    def _live(self, name: str, at_self_check: bool) -> list[Reading]:
        if not self.written(name) or self._live_readings[name] >= MAX_LIVE_READINGS:
            return []
        claim = self._claims[name]
        claim.moments.insert(0, self._ever | self.scope)
        if not self._is_new(name, claim, self.scope):
            return []
        self._live_readings[name] += 1
        self._prepared.append(_Prepared(claim.function, held=claim.moments[0]))
        return [Reading(name, claim.definition, claim.cell, len(self._prepared) - 1, at_self_check)]

    def at_the_end(self) -> list[Reading]:
        shadowed = self._ever.keys() & vars(builtins).keys()
        unshadowed = {name: vars(builtins)[name] for name in shadowed if not name.startswith("_")}
        others = {name: claim.function for name, claim in self._claims.items() if self.written(name)}
        readings = []
        for name, last in self._claims.items():
            own = []
            for claim in filter(None, (last, last.wrapped)):
                restored = claim.moments[0] | unshadowed | self._imported
                for moment in (self._ever, restored, claim.moments[-1], *claim.moments):
                    names = self._ever | unshadowed | moment | others | {name: claim.function}
                    if self._is_new(name, claim, names):
                        self._prepared.append(_Prepared(claim.function, names))
                        own.append(Reading(name, last.definition, claim.cell, len(self._prepared) - 1, False))
            readings += own[:MAX_FINAL_READINGS]
        return readings

    def _is_new(self, name: str, claim: _Claim, names: Scope) -> bool:
        state = state_of(claim.function, names, self.scope)
        when = self._statements_run if state.can_change_in_place else None
        key = (name, claim.definition, state.identities, when)
        is_new = key not in self._states_read
        self._states_read.add(key)
        return is_new

    def mend_modules(self) -> None:
        """Undo patches to NumPy, math and the builtins, which would otherwise reach every answer."""
        for names, originals in self._pristine:
            names.update(originals)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), self._recursion_limit))

    def prepare(self, number: int) -> Callable[..., Any]:
        """Put the globals as one reading has them, and return its function."""
        self.mend_modules()
        self.scope.update(self._prepared[number].names)
        return self._prepared[number].function


def _rank(function: Callable[..., Any], node: ast.stmt, arity: int) -> int:
    if is_stub(node):
        return _STUB
    if str(getattr(function, "__module__", "")).startswith(_NOT_THEIR_OWN):
        return _IMPORTED
    try:
        inspect.signature(function).bind(*range(arity))
    except TypeError:
        return _OTHER_ARGUMENTS
    except ValueError:  # It has no signature to read.
        pass
    return _ANSWER
