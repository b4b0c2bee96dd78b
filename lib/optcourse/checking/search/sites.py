"""The places in a program where an edit can go."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

# Messages, annotations and patterns decide no result.
_NOT_EDITED = {"annotation", "returns", "decorator_list", "exc", "cause", "msg", "pattern", "type", "bases"}


@dataclass
class Site:
    """An expression, which is `container[key]`. `names` are the variables that it could read."""

    node: ast.expr
    container: Any
    key: Any
    parent: ast.AST
    field: str
    statement: ast.stmt
    names: list[str]

    @property
    def is_read(self) -> bool:
        return isinstance(getattr(self.node, "ctx", ast.Load()), ast.Load)

    @property
    def in_a_format(self) -> bool:
        return isinstance(self.parent, ast.JoinedStr) or self.field == "format_spec"

    @property
    def is_a_value(self) -> bool:
        """Say whether it can be put into a larger expression."""
        is_syntax = isinstance(self.node, ast.Slice | ast.Starred) or self.in_a_format
        has_a_slice = isinstance(self.node, ast.Tuple) and any(
            isinstance(e, ast.Slice) for e in self.node.elts
        )
        return self.is_read and not is_syntax and not has_a_slice and self.field != "func"


@dataclass
class Block:
    """A list of statements, which is `field` of `owner`. `outer` is the block that holds the owner."""

    owner: ast.stmt
    field: str
    outer: "Block | None"

    @property
    def statements(self) -> list[ast.stmt]:
        return getattr(self.owner, self.field)

    def around(self) -> Iterator["Block"]:
        """This block, and those that hold it within its function."""
        yield self
        if self.outer and not isinstance(self.owner, ast.FunctionDef):
            yield from self.outer.around()


class Layout:
    """`unread` are the variables that nothing reads, which is often the sign of a slip.

    `optional` has, for each function, its parameters that have defaults.
    """

    def __init__(self, tree: ast.Module) -> None:
        self.sites: list[Site] = []
        self.blocks: list[Block] = []
        self.optional = {f.name: _optional(f.args) for f in ast.walk(tree) if isinstance(f, ast.FunctionDef)}
        constants = [name for node in tree.body if isinstance(node, ast.Assign) for name in _variables(node)]
        constants += [node.name for node in tree.body if isinstance(node, ast.FunctionDef)]
        for node in tree.body:
            self._visit(node, node, constants, None)
        self.reads = Counter(s.node.id for s in self.sites if isinstance(s.node, ast.Name) and s.is_read)
        self.variables = _variables(tree)
        counters = [loop.target for loop in ast.walk(tree) if isinstance(loop, ast.For | ast.comprehension)]
        dummies = {"_", *(name for target in counters for name in _variables(target))}
        self.unread = {name for name in self.variables if not self.reads[name]} - dummies

    def _visit(self, node: ast.AST, statement: ast.stmt, names: list[str], block: Block | None) -> None:
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            names = list(dict.fromkeys([*_variables(node), *names]))
        for field, value in ast.iter_fields(node):
            if field in _NOT_EDITED:
                continue
            inner = block
            if (
                isinstance(value, list)
                and value
                and isinstance(value[0], ast.stmt)
                and isinstance(node, ast.stmt)
            ):
                self.blocks.append(inner := Block(node, field, block))
            places = enumerate(value) if isinstance(value, list) else [(field, value)]
            for key, child in places:
                if not isinstance(child, ast.AST) or is_text(child):
                    continue
                if isinstance(child, ast.expr):
                    container = value if isinstance(value, list) else vars(node)
                    self.sites.append(Site(child, container, key, node, field, statement, names))
                self._visit(child, child if isinstance(child, ast.stmt) else statement, names, inner)


def called(call: ast.Call, variables: list[str]) -> tuple[str, list[ast.expr]]:
    """Give the last name of what is called, and its arguments. A method's object is its first argument."""
    if isinstance(call.func, ast.Name):
        return call.func.id, call.args
    if not isinstance(call.func, ast.Attribute):
        return "", call.args
    root = call.func.value
    while isinstance(root, ast.Attribute):
        root = root.value
    in_a_module = isinstance(root, ast.Name) and root.id not in variables
    return call.func.attr, call.args if in_a_module else [call.func.value, *call.args]


def is_text(node: ast.AST) -> bool:
    """Say whether a statement is a docstring, or its like."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _optional(parameters: ast.arguments) -> list[str]:
    with_defaults = parameters.args[len(parameters.args) - len(parameters.defaults) :]
    return [parameter.arg for parameter in (*with_defaults, *parameters.kwonlyargs)]


def _variables(node: ast.AST) -> list[str]:
    found = []
    for part in ast.walk(node):
        if isinstance(part, ast.arg):
            found.append(part.arg)
        elif isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
            found.append(part.id)
    return list(dict.fromkeys(found))
