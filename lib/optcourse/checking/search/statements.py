"""Edits of whole statements: their kind, their order and their indentation."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from .edits import Change, Edit, Topic, located
from .profiling import Profile, Sort
from .sites import Block, is_text

# (cost, topic, what stands in the statement's place)
Option = tuple[float, Topic, list[ast.stmt]]

_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv)
_LOOPS = (ast.For, ast.While)


def statement_edits(profile: Profile) -> Iterator[Edit]:
    for block in profile.layout.blocks:
        for statement in block.statements:
            if is_text(statement) or isinstance(statement, ast.Import | ast.ImportFrom):
                continue
            for cost, topic, new in _replacements(statement, block, profile):
                changes = [_rewritten(block, {statement: new})]
                yield _edit(cost, topic, statement, changes, family=(type(statement), topic, cost))
            yield from _moves(statement, block)
            yield from _insertions(statement, block, profile)
        yield from _simultaneous(block)
        if isinstance(block.owner, ast.FunctionDef):
            yield from _conversions(block, block.owner, profile)


def _edit(cost: float, topic: Topic, at: ast.stmt, changes: list[Change], family: object = None) -> Edit:
    return Edit(cost, topic, at, lambda: changes, (at.lineno,), family)


def _rewritten(block: Block, replacements: dict[ast.stmt, list[ast.stmt]]) -> Change:
    statements = [located(new, old) for old in block.statements for new in replacements.get(old, [old])]
    return vars(block.owner), block.field, statements or [located(ast.Pass(), block.owner)]


def _as(context: type, node: Any) -> Any:
    """Turn a target into the expression that reads it, or back."""
    return type(node)(**dict(ast.iter_fields(node)) | {"ctx": context()})


def _replacements(statement: ast.stmt, block: Block, profile: Profile) -> Iterator[Option]:
    in_a_loop = any(isinstance(outer.owner, _LOOPS) for outer in block.around())
    yield 2.8, Topic.NEEDLESS, []
    match statement:
        case ast.AugAssign(target, operator, value):
            yield 1.2, Topic.COPY, [ast.Assign([target], ast.BinOp(_as(ast.Load, target), operator, value))]
            yield 2, Topic.ASSIGNMENT, [ast.Assign([target], value)]
            for other in _OPERATORS:
                if not isinstance(operator, other):
                    is_a_sign = {other, type(operator)} == {ast.Add, ast.Sub}
                    yield (1.2 if is_a_sign else 2.2), Topic.OPERATOR, [ast.AugAssign(target, other(), value)]
            yield 2.5, Topic.ORDER, [ast.Assign([target], ast.BinOp(value, operator, _as(ast.Load, target)))]
            if profile.sort(target) & Sort.LIST:
                yield 2.5, Topic.TYPE, [ast.AugAssign(target, operator, ast.List([value], ast.Load()))]
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            for other in (ast.Add, ast.Sub, ast.Mult):
                yield (2 if in_a_loop else 3.5), Topic.ASSIGNMENT, [ast.AugAssign(target, other(), value)]
            for name in ("_max", "_min") if in_a_loop else ():
                keep_best = ast.Call(ast.Name(name, ast.Load()), [_as(ast.Load, target), value], [])
                yield 3, Topic.ASSIGNMENT, [ast.Assign([target], keep_best)]
            if isinstance(value, ast.Call):
                yield 2.5, Topic.ASSIGNMENT, [ast.Expr(value)]
                yield 3.5, Topic.RESULT, [ast.Return(value)]
        case ast.Assign([_, _, *_] as targets, value):
            yield 1.2, Topic.COPY, [ast.Assign([target], value) for target in targets]
        case ast.Expr(value):
            yield from _uses_of(value, profile)
        case ast.Return(value):
            yield from _other_endings(statement, value, in_a_loop)
        case ast.Break() | ast.Continue() | ast.Pass():
            yield 1.5, Topic.CONTROL, [ast.Continue() if isinstance(statement, ast.Break) else ast.Break()]
            yield 2, Topic.CONTROL, []
        case ast.Assert(test):
            yield 1.5, Topic.CONTROL, [ast.If(ast.UnaryOp(ast.Not(), test), [_refusal()], [])]
        case ast.Raise():
            yield 2, Topic.CONTROL, [_refusal()]
            for answer in (False, None, 0):
                yield 2.4, Topic.CONTROL, [ast.Return(ast.Constant(answer))]
        case ast.While(test, body):
            yield 3, Topic.CONTROL, [ast.If(test, body, [])]
        case ast.If(test, body, orelse):
            if not orelse:
                yield 2, Topic.CONTROL, [ast.While(test, body, [])]
            else:
                yield 2.2, Topic.CONDITION, [ast.If(test, orelse, body)]
            yield 3, Topic.CONDITION, body
            if orelse:
                yield 3, Topic.CONDITION, orelse
        case ast.For(target, items, body, orelse) if orelse:
            yield 3, Topic.INDENTATION, [ast.For(target, items, body, []), *orelse]


def _refusal() -> ast.stmt:
    return ast.Raise(ast.Name("_ValueError", ast.Load()))


def _uses_of(value: ast.expr, profile: Profile) -> Iterator[Option]:
    """A statement computes something, and drops it."""
    match value:
        case ast.Call(ast.Name("print"), args):
            if args:
                yield 1, Topic.RESULT, [ast.Return(args[-1])]
                yield 1.5, Topic.RESULT, [ast.Return(ast.Tuple(args, ast.Load()))]
            yield 1.5, Topic.CONTROL, [_refusal()]
            return
        case ast.Call(ast.Name("ValueError")):
            yield 1, Topic.CONTROL, [ast.Raise(value)]
        case ast.Compare(ast.Name() | ast.Subscript() as target, [ast.Eq()], [right]):
            yield 1, Topic.ASSIGNMENT, [ast.Assign([_as(ast.Store, target)], right)]
        case ast.Call(ast.Attribute(ast.Name() as items, "sort"), [], keywords):
            in_order = ast.Call(ast.Name("_sorted", ast.Load()), [items], keywords)
            yield 1.5, Topic.COPY, [ast.Assign([_as(ast.Store, items)], in_order)]
        case ast.Call(ast.Attribute(ast.Name() as items, "clear")):
            yield 1.5, Topic.COPY, [ast.Assign([_as(ast.Store, items)], ast.List([], ast.Load()))]
    if profile.sort(value) != Sort.NONE:
        yield 1.2, Topic.RESULT, [ast.Return(value)]
        for name in dict.fromkeys(part.id for part in ast.walk(value) if isinstance(part, ast.Name)):
            yield 1.5, Topic.ASSIGNMENT, [ast.Assign([ast.Name(name, ast.Store())], value)]
        for name in profile.layout.variables:
            yield 3, Topic.ASSIGNMENT, [ast.AugAssign(ast.Name(name, ast.Store()), ast.Add(), value)]


def _other_endings(statement: ast.stmt, value: ast.expr | None, in_a_loop: bool) -> Iterator[Option]:
    says_no = value is None or isinstance(value, ast.Constant | ast.JoinedStr) or "Error" in ast.dump(value)
    yield (1.2 if says_no else 3.5), Topic.CONTROL, [_refusal()]
    if in_a_loop:
        yield 2.2, Topic.CONTROL, [ast.Continue()]
        yield 2.4, Topic.CONTROL, [ast.Break()]
        for test in (value, ast.UnaryOp(ast.Not(), value)) if value else ():
            yield 3, Topic.CONTROL, [ast.If(test, [statement], [])]


def _moves(statement: ast.stmt, block: Block) -> Iterator[Edit]:
    siblings = block.statements
    k = siblings.index(statement)
    for j, other in enumerate(siblings):
        if j != k and not is_text(other):
            beside = [statement, other] if j < k else [other, statement]
            change = _rewritten(block, {statement: [], other: beside})
            cost = 1.6 if _depend(statement, other) else 2.6
            yield _edit(cost + 0.3 * abs(j - k), Topic.POSITION, statement, [change])
        if j != k and not isinstance(other, ast.FunctionDef):
            for field in ("body", "orelse"):
                inner = Block(other, field, block)
                if isinstance(getattr(other, field, None), list) and inner.statements:
                    yield from _moves_into(statement, block, inner, j - k)

    for inner, outer in pairwise(block.around()):
        ends_its_block = inner is block and statement is siblings[-1]
        for is_after in (True, False):
            beside = [inner.owner, statement] if is_after else [statement, inner.owner]
            changes = [_rewritten(block, {statement: []}), _rewritten(outer, {inner.owner: beside})]
            if is_after and ends_its_block:
                yield _edit(1.6, Topic.INDENTATION, statement, changes)
            else:
                yield _edit(2.8, Topic.POSITION, statement, changes)
        if inner is block and 0 < k < len(siblings) - 1:
            rest = siblings[k:]
            changes = [
                _rewritten(block, {s: [] for s in rest}),
                _rewritten(outer, {block.owner: [block.owner, *rest]}),
            ]
            yield _edit(2.6, Topic.INDENTATION, statement, changes)

    if isinstance(statement, ast.If):
        yield from _branches(statement, block, siblings[k - 1] if k else None)


def _depend(one: ast.stmt, other: ast.stmt) -> bool:
    """Say whether two assignments have a variable that one sets and the other reads."""
    if not all(isinstance(statement, ast.Assign | ast.AugAssign) for statement in (one, other)):
        return False
    first, second = ([part for part in ast.walk(s) if isinstance(part, ast.Name)] for s in (one, other))
    return any(a.id == b.id and type(a.ctx) is not type(b.ctx) for a in first for b in second)


def _moves_into(statement: ast.stmt, block: Block, inner: Block, distance: int) -> Iterator[Edit]:
    removal, first, last = _rewritten(block, {statement: []}), inner.statements[0], inner.statements[-1]
    at_end, at_start = (
        _rewritten(inner, {last: [last, statement]}),
        _rewritten(inner, {first: [statement, first]}),
    )
    if distance == -1:
        yield _edit(1.8, Topic.INDENTATION, statement, [removal, at_end])
    elif distance > 0 and isinstance(inner.owner, _LOOPS):
        # What is set before a loop may be needed afresh in each round, or in each round of a loop inside it.
        is_a_reset = isinstance(statement, ast.Assign) and isinstance(
            statement.value, ast.Constant | ast.List
        )
        yield _edit((1.4 if is_a_reset else 2.2) + 0.1 * distance, Topic.POSITION, statement, [at_start])
        yield _edit(3 + 0.1 * distance, Topic.POSITION, statement, [at_end])
        for deeper in (part for part in inner.statements if isinstance(part, _LOOPS)):
            yield from _moves_into(statement, block, Block(deeper, "body", inner), distance + 1)


def _branches(statement: ast.If, block: Block, previous: ast.stmt | None) -> Iterator[Edit]:
    """`if` for `elif`, `elif` for `if`, and an `else` at the wrong depth."""
    if isinstance(previous, ast.If) and not previous.orelse:
        changes = [_rewritten(block, {statement: []}), (vars(previous), "orelse", [statement])]
        yield _edit(2, Topic.CONTROL, statement, changes)
    if statement.orelse:
        cut: Change = vars(statement), "orelse", []
        first = statement.orelse[0]
        yield _edit(
            2, Topic.CONTROL, first, [cut, _rewritten(block, {statement: [statement, *statement.orelse]})]
        )
        yield _edit(2.4, Topic.CONTROL, first, [cut])
        if isinstance(first, ast.If):
            swapped = ast.If(first.test, first.body, [ast.If(statement.test, statement.body, first.orelse)])
            yield _edit(2.6, Topic.POSITION, statement, [_rewritten(block, {statement: [swapped]})])


def _insertions(statement: ast.stmt, block: Block, profile: Profile) -> Iterator[Edit]:
    if statement is not block.statements[-1] or isinstance(statement, ast.Return | ast.Raise):
        return

    def then(cost: float, new: ast.stmt, topic: Topic = Topic.LACKING) -> Edit:
        return _edit(cost, topic, statement, [_rewritten(block, {statement: [statement, new]})])

    names = profile.layout.variables
    if isinstance(block.owner, ast.FunctionDef):
        for name in names:
            yield then(2, ast.Return(ast.Name(name, ast.Load())), Topic.RESULT)
        for value in (True, False, 0, -1):
            yield then(2.5, ast.Return(ast.Constant(value)), Topic.RESULT)
    elif any(isinstance(outer.owner, _LOOPS) for outer in block.around()):
        yield then(2.4, ast.Break())
        yield then(3, ast.Continue())
        for name in (name for name in names if profile.may_be(name, Sort.INTEGER)):
            yield then(3.4, ast.AugAssign(ast.Name(name, ast.Store()), ast.Add(), ast.Constant(1)))
            yield then(4, ast.Assign([ast.Name(name, ast.Store())], ast.Constant(0)))
        for name in names:
            for other in names:
                if other != name and profile.may_be(other, profile.sort(name)):
                    yield then(4.4, ast.Assign([ast.Name(name, ast.Store())], ast.Name(other, ast.Load())))


def _simultaneous(block: Block) -> Iterator[Edit]:
    """Two assignments that should happen at once, or one that should be two."""
    for first, second in pairwise(block.statements):
        if isinstance(first, ast.Assign) and isinstance(second, ast.Assign):
            targets = ast.Tuple([first.targets[0], second.targets[0]], ast.Store())
            both = ast.Assign([targets], ast.Tuple([first.value, second.value], ast.Load()))
            yield _edit(3, Topic.POSITION, second, [_rewritten(block, {first: [], second: [both]})])
    for statement in block.statements:
        match statement:
            case ast.Assign([ast.Tuple(names)], ast.Tuple(values)):
                apart: list[ast.stmt] = [ast.Assign([target], value) for target, value in zip(names, values)]
                for order in (apart, apart[::-1]):
                    yield _edit(2.5, Topic.ASSIGNMENT, statement, [_rewritten(block, {statement: order})])


def _conversions(block: Block, function: ast.FunctionDef, profile: Profile) -> Iterator[Edit]:
    """An argument that is used as it came may need to be copied, or made an array of floats, first."""
    first, together = block.statements[0], []
    for name in (argument.arg for argument in function.args.args):
        uses = [
            s
            for s in profile.layout.sites
            if isinstance(s.node, ast.Name) and s.node.id == name and s.node.lineno >= function.lineno
        ]
        if not uses or not profile.may_be(name, Sort.LIST | Sort.ARRAY | Sort.DICT):
            continue
        for topic, text in (
            (Topic.COPY, f"{name} = {name}.copy()"),
            (Topic.TYPE, f"{name} = _np.array({name}, float)"),
        ):
            conversion = ast.increment_lineno(ast.parse(text).body[0], first.lineno - 1)
            changes = [_rewritten(block, {first: [conversion, first]})]
            yield _edit(2.6, topic, _likeliest_use(uses, profile), changes)
        together.append((conversion, _likeliest_use(uses, profile)))
    if len(together) > 1:
        changes = [_rewritten(block, {first: [*(conversion for conversion, _ in together), first]})]
        yield _edit(2.8, Topic.TYPE, together[0][1], changes)


def _likeliest_use(uses: list[Any], profile: Profile) -> ast.stmt:
    """Prefer a use that raised an error, and then one that writes."""
    errors = {trial.error_line for trial in profile.trials.values() if not trial.passed}

    def order(site: Any) -> tuple[bool, bool]:
        writes = not site.is_read or isinstance(getattr(site.parent, "ctx", None), ast.Store | ast.Del)
        return site.node.lineno not in errors, not writes and not isinstance(site.statement, ast.Expr)

    return min(uses, key=order).statement
