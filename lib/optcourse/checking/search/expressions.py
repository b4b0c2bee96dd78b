"""Edits of an expression that depend on what is around it: its constants, names, comparisons and calls."""

import ast
import builtins
import math
import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import combinations
from typing import Any

import numpy as np

from .edits import Change, Edit, Topic, located
from .profiling import Profile, Sort
from .rules import CONFUSED, KEYWORDS
from .sites import Site, called

# (cost, topic, the new expression)
Option = tuple[float, Topic, ast.expr]

_COMPARISONS: dict[type, list[tuple[float, type]]] = {
    ast.Lt: [(1, ast.LtE), (1.5, ast.Gt), (2, ast.GtE), (3, ast.NotEq)],
    ast.LtE: [(1, ast.Lt), (1.5, ast.GtE), (2, ast.Gt), (3, ast.Eq)],
    ast.Gt: [(1, ast.GtE), (1.5, ast.Lt), (2, ast.LtE), (3, ast.NotEq)],
    ast.GtE: [(1, ast.Gt), (1.5, ast.LtE), (2, ast.Lt), (3, ast.Eq)],
    ast.Eq: [(1.5, ast.NotEq), (1.8, ast.LtE), (1.8, ast.GtE), (2.5, ast.Lt), (2.5, ast.Gt), (2.5, ast.In)],
    ast.NotEq: [(1.5, ast.Eq), (2, ast.Lt), (2, ast.Gt), (3, ast.NotIn)],
    ast.Is: [(1, ast.Eq), (1.5, ast.IsNot)],
    ast.IsNot: [(1, ast.NotEq), (1.5, ast.Is)],
    ast.In: [(1.5, ast.NotIn), (2.5, ast.Eq)],
    ast.NotIn: [(1.5, ast.In), (2.5, ast.NotEq)],
}
_HOMES = {"_np": np, "_np.linalg": np.linalg, "_np.random": np.random, "_math": math}


def expression_edits(profile: Profile, words: list[str]) -> Iterator[Edit]:
    """`words` are texts from the expected results, which a constant may have been meant to be."""
    constants = [site.node.value for site in profile.layout.sites if isinstance(site.node, ast.Constant)]
    for site in profile.layout.sites:
        anchor = site.node if site.is_a_value else site.statement
        if not profile.reached.get(anchor):
            continue
        for cost, topic, new in _options(site, profile, [*constants, *words]):
            family = _family(site.node, new)
            yield Edit(cost, topic, anchor, partial(_changes, site, new), (site.node.lineno,), family)


def _changes(site: Site, new: ast.expr) -> list[Change]:
    return [(site.container, site.key, located(new, site.node))]


def _family(old: ast.expr, new: ast.expr) -> object:
    match old, new:
        case ast.Constant(), ast.Constant():
            return repr(old.value), repr(new.value)
        case ast.Constant(), ast.Name():
            return repr(old.value), new.id
        case ast.Name(), ast.Name():
            return frozenset([old.id, new.id]), old.lineno
        case ast.Compare(), ast.Compare():
            return frozenset(str(list(map(type, node.ops))) for node in (old, new))
        case ast.Call(), ast.Call():
            return (
                frozenset([called(old, [])[0], called(new, [])[0]]),
                tuple(k.arg for k in new.keywords),
                len(new.args),
            )
    return None


def _options(site: Site, profile: Profile, constants: list[Any]) -> Iterator[Option]:
    node = site.node
    if isinstance(node, ast.FormattedValue):
        for digits in ("02", ".2f", ".1f", ""):
            yield 3, Topic.TYPE, _with(node, format_spec=ast.JoinedStr([ast.Constant(digits)]))
    elif isinstance(node, ast.Attribute) and site.is_a_value and profile.sort(node) == Sort.FUNCTION:
        yield 0.5, Topic.FUNCTION, ast.Call(node, [], [])
    elif isinstance(node, ast.Constant):
        yield from _constants(site, node.value, constants)
    elif isinstance(node, ast.Compare):
        for k, comparison in enumerate(node.ops):
            for cost, other in _COMPARISONS[type(comparison)]:
                yield cost, Topic.COMPARISON, _with(node, ops=[*node.ops[:k], other(), *node.ops[k + 1 :]])
        if len(node.ops) > 1:
            strict = all(isinstance(op, ast.Lt | ast.Gt) for op in node.ops)
            if strict or all(isinstance(op, ast.LtE | ast.GtE) for op in node.ops):
                yield (
                    1.2,
                    Topic.COMPARISON,
                    _with(node, ops=[_COMPARISONS[type(op)][0][1]() for op in node.ops]),
                )
    elif isinstance(node, ast.Call):
        yield from _calls(site, node, profile)
    elif isinstance(node, ast.BinOp) and isinstance(call := node.left, ast.Call) and call.args:
        yield 2.6, Topic.BRACKETS, _with(call, args=[_with(node, left=call.args[0]), *call.args[1:]])
    elif isinstance(node, ast.Tuple | ast.List):
        for name in site.names if site.is_read and isinstance(site.parent, ast.Return) else ():
            yield 3.4, Topic.RESULT, _with(node, elts=[*node.elts, _expression(name)])
        has_an_unread = any(isinstance(e, ast.Name) and e.id in profile.layout.unread for e in node.elts)
        yield from (
            (0.4 if has_an_unread else 1.6, Topic.ORDER, _with(node, elts=elts))
            for elts in _reordered(node.elts)
        )
        if site.is_read and len(node.elts) > 1:
            yield from ((3, Topic.EXTRA, _with(node, elts=elts)) for elts in _one_fewer(node.elts))
    elif isinstance(node, ast.BoolOp) and len(node.values) > 2:
        other_operator = ast.Or() if isinstance(node.op, ast.And) else ast.And()
        yield 1.5, Topic.CONDITION, _with(node, op=other_operator)
        yield from ((2.5, Topic.CONDITION, _with(node, values=values)) for values in _one_fewer(node.values))
    if isinstance(node, ast.Name) and (site.field == "test" or isinstance(site.parent, ast.BoolOp)):
        yield 1.2, Topic.CONDITION, _expression(f"{node.id} is not None")
    if site.is_a_value or isinstance(node, ast.Name):
        yield from _variables(site, profile)


def _with(node: Any, **fields: Any) -> Any:
    return type(node)(**dict(ast.iter_fields(node)) | fields)


def _reordered(items: list[ast.expr]) -> Iterator[list[ast.expr]]:
    for i, j in combinations(range(min(len(items), 8)), 2):
        swapped = list(items)
        swapped[i], swapped[j] = items[j], items[i]
        yield swapped
    if len(items) == 3:
        yield [*items[1:], items[0]]
        yield [items[2], *items[:2]]


def _one_fewer(items: list[Any]) -> Iterator[list[Any]]:
    return ([*items[:k], *items[k + 1 :]] for k in range(min(len(items), 8)))


def _constants(site: Site, value: Any, others: list[Any]) -> Iterator[Option]:
    topic = Topic.CONSTANT
    if isinstance(site.parent, ast.Slice | ast.Subscript):
        topic = Topic.INDEX
    elif isinstance(site.parent, ast.keyword) and site.parent.arg == "axis":
        topic = Topic.SHAPE
    tried = {repr(value)}
    for cost, new in _other_values(value, [other for other in others if type(other) is type(value)]):
        if repr(new) not in tried:
            tried.add(repr(new))
            yield cost, topic, ast.Constant(new)
    for empty in (ast.List([], ast.Load()), ast.List([ast.List([], ast.Load())], ast.Load())):
        yield 4, Topic.VALUE, empty
    if isinstance(value, str) and value in vars(builtins):
        yield 2, Topic.TYPE, _expression(value)
    if isinstance(value, str) and re.fullmatch(r"([^{}]*\{\w+\})+[^{}]*", value):
        yield 1, Topic.TYPE, _expression(f"f{value!r}")


def _other_values(value: Any, others: list[Any]) -> Iterator[tuple[float, Any]]:
    if isinstance(value, bool):
        yield 1.5, not value
    elif isinstance(value, int | float):
        if 0 < abs(value) < 0.01:
            yield from ((2, new) for new in (-value, 0, value / 1000, value * 1000))
            yield from ((2.5, 10.0**-power) for power in (3, 6, 9, 10, 12, 15))
        else:
            yield from ((1.7, new) for new in (value + 1, value - 1))
        yield from ((2.3, new) for new in (0, 1, -value, -1, 2 * value, value / 2))
        yield from ((2.6, new) for new in (10 * value, value / 10, 100 * value, math.inf, -math.inf))
        if value == 0:
            yield 2, 1e-9
        yield from ((3, new) for new in (1e-9, -1e-9, 1e-12, 2, 0.5, float(value), *others))
    elif isinstance(value, str):
        yield from ((2, new) for new in (value.lower(), value.upper(), value + value.upper(), *others))
        yield from ((2.5, new) for new in ("", " ", value.strip(), f"{value} ", value[:-1], value[1:]))
        yield from ((3.5, new) for new in _completed(value))
        yield from ((3, new) for new in ([int(value)] if value.isdecimal() else []))
    if isinstance(value, int):
        yield 3.5, str(value)
    yield from ((3.5, new) for new in (None, 0, "", False, True))


def _completed(letters: str) -> Iterator[str]:
    """A string of characters to look for may lack one."""
    if len(letters) > 2:
        for missing in sorted(set("aeiouy0123456789 .,!?") - set(letters)):
            yield from (letters + missing, missing + letters)


def _variables(site: Site, profile: Profile) -> Iterator[Option]:
    node, layout = site.node, profile.layout
    sort = profile.sort(node)
    if isinstance(node, ast.Name) and site.field == "func":
        sort = Sort.FUNCTION
    if sort == Sort.MODULE or (
        isinstance(node, ast.Name) and site.field == "func" and node.id not in site.names
    ):
        return
    for alike in (Sort.NUMBER, Sort.LIST | Sort.VECTOR | Sort.TUPLE):
        if sort & alike:
            sort |= alike
    is_one_number = isinstance(node, ast.Constant | ast.Name) and site.is_read and sort & Sort.NUMBER
    for name in site.names:
        if is_one_number and profile.may_be(name, Sort.VECTOR | Sort.LIST):
            yield 4.5, Topic.VALUE, _expression(f"{name}[0]")
            yield 4.5, Topic.VALUE, _expression(f"_len({name})")
        if isinstance(node, ast.Name) and name != node.id:
            cost = (2.0 if site.is_read else 3.0) if profile.may_be(name, sort) else 5.0
        elif not isinstance(node, ast.Name) and profile.may_be(name, sort):
            cost = 3.0 if isinstance(node, ast.Constant) else 4.2
        else:
            continue
        cost += 0.02 * len(site.names) - 1.5 * (name in layout.unread)
        yield cost, Topic.NAME, ast.Name(name, getattr(node, "ctx", ast.Load()))


def _calls(site: Site, call: ast.Call, profile: Profile) -> Iterator[Option]:
    name, args = called(call, site.names)
    is_method = len(args) > len(call.args)
    for other in _confused().get(name, []):
        if isinstance(call.func, ast.Attribute):
            yield 1.8, Topic.FUNCTION, _with(call, func=ast.Attribute(call.func.value, other, ast.Load()))
        if not isinstance(call.func, ast.Attribute) and hasattr(builtins, other):
            yield 1.8, Topic.FUNCTION, _with(call, func=_expression(f"_{other}"))
        elif home := next((path for path, module in _HOMES.items() if hasattr(module, other)), None):
            yield 2.2, Topic.FUNCTION, _with(call, func=_expression(f"{home}.{other}"), args=args)
    if isinstance(call.func, ast.Name) and name not in site.names and hasattr(np, name):
        yield 2, Topic.FUNCTION, _with(call, func=_expression(f"_np.{name}"))

    if len(call.args) == 1 and isinstance(inner := call.args[0], ast.Call) and len(inner.args) == 1:
        yield 2.3, Topic.BRACKETS, _with(inner, args=[_with(call, args=inner.args)])
    if len(call.args) == 2 and isinstance(inner := call.args[0], ast.Call):
        yield 2.3, Topic.BRACKETS, _with(call, args=[_with(inner, args=[*inner.args, call.args[1]])])
    if len(call.args) == 1 and isinstance(term := call.args[0], ast.BinOp):
        yield 2.6, Topic.BRACKETS, _with(term, left=_with(call, args=[term.left]))
        yield 2.8, Topic.BRACKETS, _with(term, right=_with(call, args=[term.right]))
    yield from ((2, Topic.ORDER, _with(call, args=other)) for other in _reordered(call.args))
    yield from ((2.4, Topic.EXTRA, arg) for arg in args[:3] if not isinstance(arg, ast.Starred))
    yield from ((3, Topic.ARGUMENTS, _with(call, args=other)) for other in _one_fewer(call.args))
    yield from (
        (2, _topic_of(k), _with(call, keywords=ks)) for k, ks in zip(call.keywords, _one_fewer(call.keywords))
    )
    for choices, takers in KEYWORDS.items():
        for choice in choices.split(" ; ") if name in takers.split() else ():
            key, value = choice.split("=")
            new = ast.keyword(key, _expression(value))
            kept = [keyword for keyword in call.keywords if keyword.arg != key]
            yield 1.9, _topic_of(new), _with(call, keywords=[*kept, new])
    given = {keyword.arg for keyword in call.keywords}
    if left_out := [
        key for key in profile.layout.optional.get(name, []) if key in site.names and key not in given
    ]:
        passed_on = [ast.keyword(key, _expression(key)) for key in left_out]
        yield 1.8, Topic.ARGUMENTS, _with(call, keywords=[*call.keywords, *passed_on])
    is_their_own = not is_method and isinstance(call.func, ast.Name) and not hasattr(builtins, name)
    for extra in (*site.names, "0", "1") if is_method or is_their_own or name == "round" else ():
        cost = 3.5 if is_their_own or extra.isdecimal() else 5
        yield cost, Topic.ARGUMENTS, _with(call, args=[*call.args, _expression(extra)])


def _topic_of(keyword: ast.keyword) -> Topic:
    topics = {"axis": Topic.SHAPE, "keepdims": Topic.SHAPE, "dtype": Topic.TYPE}
    return topics.get(str(keyword.arg), Topic.ARGUMENTS)


def _expression(text: str) -> ast.expr:
    node = ast.parse(text, mode="eval").body
    for part in ast.walk(node):
        vars(part).pop("lineno", None)  # So that `located` gives it the place of what it replaces.
    return node


@cache
def _confused() -> dict[str, list[str]]:
    others: dict[str, list[str]] = {}
    for group in CONFUSED.split(";"):
        for name in group.split():
            others.setdefault(name, []).extend(other for other in group.split() if other != name)
    return others
