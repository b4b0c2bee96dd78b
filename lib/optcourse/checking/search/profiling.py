"""Watch the program run: which of its expressions each case reaches, and what kinds of value they have."""

import ast
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Flag, auto
from typing import Any

import numpy as np

from .edits import applied, located
from .sites import Layout
from .trials import Bench, Trial


class Sort(Flag):
    INTEGER = auto()
    FLOAT = auto()
    TRUTH = auto()
    VECTOR = auto()
    MATRIX = auto()
    MASK = auto()
    LIST = auto()
    TUPLE = auto()
    TEXT = auto()
    DICT = auto()
    FUNCTION = auto()
    NONE = auto()
    MODULE = auto()
    OTHER = auto()

    NUMBER = INTEGER | FLOAT
    ARRAY = VECTOR | MATRIX
    NUMERIC = NUMBER | ARRAY
    SEQUENCE = LIST | TUPLE | TEXT
    DATA = NUMERIC | SEQUENCE | TRUTH | MASK | DICT | NONE | OTHER


_SORTS: list[tuple[Any, Sort]] = [
    (bool | np.bool_, Sort.TRUTH),
    (int | np.integer, Sort.INTEGER),
    (float | complex | np.inexact, Sort.FLOAT),
    (str, Sort.TEXT),
    (list, Sort.LIST),
    (tuple, Sort.TUPLE),
    (dict, Sort.DICT),
    (type(None), Sort.NONE),
    (type(np), Sort.MODULE),
]


def overlap(one: Sort, other: Sort) -> bool:
    return bool(one._value_ & other._value_)  # `one & other` takes ten times as long.


def sort_of(value: Any) -> Sort:
    if isinstance(value, np.ndarray):
        if value.dtype == bool:
            return Sort.MASK
        return (Sort.FLOAT, Sort.VECTOR, Sort.MATRIX)[min(value.ndim, 2)]
    plain = next((sort for kind, sort in _SORTS if isinstance(value, kind)), None)
    return plain or (Sort.FUNCTION if callable(value) else Sort.OTHER)


@dataclass
class Profile:
    """`reached` has, for each node and statement, the keys of the cases that ran it."""

    layout: Layout
    trials: dict[str, Trial] = field(default_factory=dict)
    reached: dict[ast.AST, set[str]] = field(default_factory=lambda: defaultdict(set))
    _sorts: dict[ast.AST | str, Sort] = field(default_factory=dict)

    def sort(self, what: ast.AST | str) -> Sort:
        """Say what an expression or a variable was seen to be. One that never ran could be any data."""
        if isinstance(what, ast.Constant):
            return sort_of(what.value)
        by_name = self._sorts.get(what.id) if isinstance(what, ast.Name) else None
        return self._sorts.get(what) or by_name or Sort.DATA

    def may_be(self, name: str, sort: Sort) -> bool:
        """Say whether a variable is worth trying where this sort is wanted."""
        return overlap(self._sorts.get(name, Sort.DATA), sort)

    @classmethod
    def of(cls, tree: ast.Module, bench: Bench, keys: Iterable[str], budget: int) -> "Profile":
        """Run the cases, with every expression wrapped in a call that records its value."""
        profile = cls(Layout(tree))
        sites = [site for site in profile.layout.sites if site.is_a_value]
        examples: dict[tuple[int, type, int], Any] = {}
        begun: set[int] = set()

        def seen(index: int, value: Any) -> Any:
            examples[index, type(value), value.ndim if type(value) is np.ndarray else 0] = value
            return value

        def begin(index: int) -> int:
            begun.add(index)
            return index

        def wrapped(index: int, node: ast.expr) -> ast.expr:
            start = ast.Call(ast.Name("_begin", ast.Load()), [ast.Constant(index)], [])
            return located(ast.Call(ast.Name("_seen", ast.Load()), [start, node], []), node)

        with applied([(site.container, site.key, wrapped(k, site.node)) for k, site in enumerate(sites)]):
            function = bench.load(tree, _seen=seen, _begin=begin)
        if function is None:
            return profile
        at_loading = set(begun)
        for key, trial in bench.run_each(function, keys, budget):
            profile.trials[key] = trial
            for index in begun | at_loading:
                profile.reached[sites[index].node].add(key)
                profile.reached[sites[index].statement].add(key)
            begun.clear()
        profile._sorts |= {
            node.name: Sort.FUNCTION for node in tree.body if isinstance(node, ast.FunctionDef)
        }
        for (index, _, _), value in examples.items():
            profile._learn(sites[index].node, value)
            statement = sites[index].statement
            if isinstance(statement, ast.Assign) and statement.value is sites[index].node:
                profile._learn(statement.targets[0], value)
        for _, case in bench.cases.values() if profile.layout.unread else ():
            for name, value in case.named(bench.suite.parameters).items():
                if name in profile.layout.unread:
                    profile._sorts[name] = profile._sorts.get(name, Sort(0)) | sort_of(value)
        return profile

    def _learn(self, node: ast.expr, value: Any) -> None:
        for what in (node, node.id) if isinstance(node, ast.Name) else (node,):
            self._sorts[what] = self._sorts.get(what, Sort(0)) | sort_of(value)
