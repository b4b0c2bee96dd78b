"""Apply the table of rules to a program's expressions."""

import ast
import builtins
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice, product
from typing import Any

from .edits import Change, Edit, Topic, located
from .profiling import Profile, Sort, overlap
from .rules import LETTERS, RULES, WORDS
from .sites import Site, called

Bound = dict[str, ast.expr]

_UNREAD_BONUS = 1.5
_RARE = 3.5
_MAX_WAYS = 60


@dataclass(eq=False)
class _Rule:
    cost: float
    topic: Topic
    pattern: ast.expr
    replacement: ast.expr
    words: tuple[str, ...]


@cache
def parsed_rules() -> dict[type, list[_Rule]]:
    """The rules, by the class of node that they match. Those under `ast.Name` match any."""
    by_class = defaultdict(list)
    for topic, rows in RULES.items():
        for cost, text in rows:
            left, right = text.split(" -> ")
            pattern = ast.parse(left, mode="eval").body
            for choice in right.split(" ; "):
                words = [word for word in re.findall(r"(?<![\w.])[a-z]+", choice) if word in WORDS]
                replacement = ast.parse(choice, mode="eval").body
                by_class[type(pattern)].append(_Rule(cost, topic, pattern, replacement, tuple(words)))
    return by_class


@cache
def _rules_for_any(sort: Sort) -> list[_Rule]:
    return [rule for rule in parsed_rules()[ast.Name] if overlap(sort, LETTERS[ast.unparse(rule.pattern)])]


def rewrites(profile: Profile, *, rare: bool) -> Iterator[Edit]:
    @cache
    def choices(words: tuple[str, ...], in_scope: tuple[str, ...]) -> list[tuple[tuple[str, ...], float]]:
        """Each way to put variables for the words, and what it adds to the cost."""
        fitting = [[name for name in in_scope if profile.may_be(name, WORDS[word])] for word in words]
        ways = list(islice(product(*fitting), _MAX_WAYS))
        guessing = 0.25 * math.log(len(ways) or 1)
        return [
            (way, guessing - _UNREAD_BONUS * bool(profile.layout.unread.intersection(way))) for way in ways
        ]

    for site in profile.layout.sites:
        if not site.is_a_value:
            continue
        specific = [] if isinstance(site.node, ast.Name) else parsed_rules().get(type(site.node), [])
        is_open = not isinstance(site.node, ast.Constant) and profile.reached.get(site.node)
        general = _rules_for_any(profile.sort(site.node)) if is_open else []
        in_scope, lines = tuple(site.names), (site.node.lineno,)
        is_assigned = isinstance(site.parent, ast.Assign)
        for rule in (*specific, *general):
            may_be_common = rule.cost - _UNREAD_BONUS * bool(rule.words and profile.layout.unread) < _RARE
            if (rare and rule.cost < _RARE) or not (rare or may_be_common):
                continue
            bound: Bound = {}
            if _matches(rule.pattern, site.node, bound, profile, site) and not _same_further_out(rule, site):
                for names, surcharge in choices(rule.words, in_scope):
                    if rare == (rule.cost >= _RARE and surcharge >= 0):
                        # What a value lacks can be added where it is made or, likelier, where it is used.
                        cost = (
                            rule.cost + surcharge + 0.2 * (is_assigned and isinstance(rule.pattern, ast.Name))
                        )
                        changes = partial(_changes, site, rule.replacement, bound, names)
                        yield Edit(cost, _topic(rule, site), site.node, changes, lines, (rule, names))


def _topic(rule: _Rule, site: Site) -> Topic:
    """Almost any change to one side of a comparison can switch it, so the rule's topic says little."""
    wraps_a_side = isinstance(rule.pattern, ast.Name) and isinstance(site.parent, ast.Compare)
    return Topic.CONDITION if wraps_a_side and rule.topic in (Topic.SIGN, Topic.MISSING) else rule.topic


def _matches(pattern: Any, node: Any, bound: Bound, profile: Profile, site: Site) -> bool:
    if isinstance(pattern, ast.Name) and pattern.id in LETTERS:
        bound[pattern.id] = node
        is_value = isinstance(node, ast.expr) and not isinstance(node, (ast.Slice, ast.Starred))
        return is_value and overlap(profile.sort(node), LETTERS[pattern.id])
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, ast.Call) and isinstance(pattern.func, ast.Name):
        name, args = called(node, site.names)
        return (
            name == pattern.func.id
            and not node.keywords
            and _matches(pattern.args, args, bound, profile, site)
        )
    if isinstance(pattern, list):
        return len(pattern) == len(node) and all(
            _matches(*pair, bound, profile, site) for pair in zip(pattern, node)
        )
    if isinstance(pattern, ast.AST):
        return all(
            _matches(getattr(pattern, f), getattr(node, f), bound, profile, site) for f in pattern._fields
        )
    return bool(pattern == node)


def _same_further_out(rule: _Rule, site: Site) -> bool:
    """A factor on part of a product is a factor on the whole, so it is tried once. So is a term of a sum."""
    if not isinstance(rule.pattern, ast.Name) or not isinstance(site.parent, ast.BinOp | ast.UnaryOp):
        return False
    match rule.replacement:
        case ast.UnaryOp(op=ast.USub()) | ast.BinOp(
            ast.Name(), ast.Mult() | ast.Div(), ast.Constant() | ast.Name(id="number")
        ):
            is_a_negation = isinstance(rule.replacement, ast.UnaryOp)
            in_a_product = isinstance(site.parent.op, ast.Mult | ast.Div | ast.MatMult | ast.USub)
            return in_a_product or (
                is_a_negation and site.field == "right" and isinstance(site.parent.op, ast.Add | ast.Sub)
            )
        case ast.BinOp(ast.Name(), ast.Add() | ast.Sub()):
            return isinstance(site.parent.op, ast.Add | ast.Sub)
    return False


def _changes(site: Site, replacement: ast.expr, bound: Bound, names: tuple[str, ...]) -> list[Change]:
    new = _filled(replacement, bound, iter(names))
    return [(site.container, site.key, located(new, site.node))]


def _filled(template: Any, bound: Bound, names: Iterator[str]) -> Any:
    if isinstance(template, ast.Name):
        if template.id in bound:
            return bound[template.id]
        if template.id in WORDS:
            return ast.Name(next(names), ast.Load())
        is_ours = template.id == "np" or (template.id.isalpha() and hasattr(builtins, template.id))
        return ast.Name(f"_{template.id}" if is_ours else template.id, template.ctx)
    if isinstance(template, list):
        return [_filled(item, bound, names) for item in template]
    if isinstance(template, ast.AST):
        return type(template)(
            **{field: _filled(value, bound, names) for field, value in ast.iter_fields(template)}
        )
    return template
