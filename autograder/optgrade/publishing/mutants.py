"""Mechanical mutants of a model solution, to measure how much its checks would miss."""

import ast
import copy
from collections.abc import Iterator

_SWAPS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.USub: [ast.UAdd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.GtE, ast.LtE],
    ast.LtE: [ast.Gt, ast.Lt],
    ast.Gt: [ast.LtE, ast.GtE],
    ast.GtE: [ast.Lt, ast.Gt],
}
_OPPOSITES = [("min", "max"), ("minimum", "maximum"), ("argmin", "argmax"), ("any", "all"), ("sum", "mean")]
_NAMES = dict(_OPPOSITES) | {b: a for a, b in _OPPOSITES}


def mutants(source: str) -> Iterator[tuple[str, str]]:
    """Yield (the change, the new source): an operator flipped, a constant changed, an argument ignored."""
    tree = ast.parse(source)
    original = ast.unparse(tree).splitlines()
    for index, node in enumerate(ast.walk(tree)):
        for attribute, value in _changes(node):
            mutant = copy.deepcopy(tree)
            setattr(list(ast.walk(mutant))[index], attribute, value)
            text = ast.unparse(mutant)
            changed = [pair for pair in zip(original, text.splitlines()) if pair[0] != pair[1]]
            if changed:  # No arithmetic changes a constant such as 1e999.
                before, after = changed[0]
                yield f"{before.strip()}  →  {after.strip()}", text


def _changes(node: ast.AST) -> Iterator[tuple[str, object]]:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.UnaryOp(op=op) | ast.BoolOp(op=op):
            yield from (("op", other()) for other in _SWAPS.get(type(op), []))
        case ast.Compare(ops=ops):
            for k, comparison in enumerate(ops):
                for other in _SWAPS.get(type(comparison), []):
                    yield "ops", [*ops[:k], other(), *ops[k + 1 :]]
        case ast.Constant(value=bool(flag)):
            yield "value", not flag
        case ast.Constant(value=int(number) | float(number)):
            yield "value", number + 1 if number + 1 != number else 2 * number
        case ast.Name(id=name) if name in _NAMES:
            yield "id", _NAMES[name]
        case ast.Attribute(attr=name) if name in _NAMES:
            yield "attr", _NAMES[name]
        case ast.FunctionDef(args=args, body=body):
            defaults = dict(zip(args.kwonlyargs, args.kw_defaults))
            defaults.update(zip(reversed(args.args), reversed(args.defaults)))
            for argument in (*args.args, *args.kwonlyargs):
                fixed = ast.unparse(defaults.get(argument) or ast.Constant(1.0))
                yield "body", [*ast.parse(f"{argument.arg} = {fixed}").body, *body]
