"""Answers that match the library's source, or each other, once names and comments are ignored.

Sizes count the nodes of Python's syntax tree: a line of arithmetic has about ten.
"""

import ast
import copy
import inspect
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pkgutil import resolve_name

from optgrade.course import notebooks
from optgrade.course.digests import digest
from optgrade.submissions.definitions import Definition, last_definitions

MIN_SHARED = 60  # A shorter answer is the formula itself, and honest ones coincide.
MIN_FROM_LIBRARY = 30
SHARE_OF_LIBRARY = 0.75


def _with_helpers(
    name: str, defined: dict[str, Definition], exercises: Iterable[str]
) -> list[ast.FunctionDef]:
    names, helpers = [name], defined.keys() - set(exercises)
    for current in names:
        for node in ast.walk(defined[current].node):
            if isinstance(node, ast.Name) and node.id in helpers and node.id not in names:
                names.append(node.id)
    return [defined[word].node for word in names]


def _shape(nodes: Iterable[ast.AST]) -> list[str]:
    """List the nodes in order, with each name replaced by its order of appearance, and text left out."""
    order: dict[str, int] = {}
    shape, pending = [], list(nodes)[::-1]
    while pending:
        match node := pending.pop():
            case ast.Expr(value=ast.Constant()) | ast.expr_context() | ast.arguments():
                continue
            case ast.Constant(value=str()) | ast.JoinedStr():
                shape.append("text")
                continue
            case ast.Name(id=name):
                shape.append(f"name {order.setdefault(name, len(order))}")
            case ast.Constant(value=value):
                if isinstance(value, float) or (type(value) is int and abs(value) < 1e99):
                    shape.append(f"{value:.9g}")
                else:
                    shape.append("constant")
            case _:
                shape.append(type(node).__name__ + getattr(node, "attr", ""))
        children = node.body if isinstance(node, ast.FunctionDef) else list(ast.iter_child_nodes(node))
        pending += reversed(children)
    return shape


def _lines(functions: Iterable[ast.FunctionDef]) -> set[tuple[str, ...]]:
    """The shape of each statement, without the statements inside it or the library's checks on arguments."""
    shapes = set()
    for statement in (node for f in functions for node in ast.walk(f) if isinstance(node, ast.stmt)):
        head = copy.copy(statement)
        for part in ("body", "orelse", "handlers", "finalbody"):
            if hasattr(head, part):
                setattr(head, part, [])
        names = [node.id for node in ast.walk(head) if isinstance(node, ast.Name)]
        if not any(name == "require" or name.startswith("_require_") for name in names):
            shapes.add(tuple(_shape([head])))
    return shapes


class Likeness:
    def __init__(self, source: notebooks.Notebook, library_names: Iterable[str]) -> None:
        self.exercises = list(notebooks.exercise_points(source))
        # What the model solution also has is the natural way to write it, and no evidence.
        natural = _lines(definition.node for definition in last_definitions(source).values())
        self._library = {name: _lines([node]) - natural for name, node in _library_functions(library_names)}
        self._groups: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._copied: dict[tuple[str, str], list[str]] = {}
        self.from_library: list[tuple[str, str, str]] = []

    def add(self, student: str, notebook: notebooks.Notebook) -> None:
        defined = last_definitions(notebook)
        for exercise in (name for name in self.exercises if name in defined):
            functions = _with_helpers(exercise, defined, self.exercises)
            shape = _shape(functions)
            key = exercise, digest([" ".join(shape)])
            if len(shape) >= MIN_SHARED:
                self._groups[key].append(student)
            if key not in self._copied:
                self._copied[key] = self._most_like(functions)
            self.from_library += [(student, exercise, name) for name in self._copied[key]]

    def _most_like(self, functions: list[ast.FunctionDef]) -> list[str]:
        """Name the library's function that these are most like, if they are like any."""
        lines, matched = _lines(functions), Counter[str]()
        for name, distinctive in self._library.items():
            size = sum(map(len, lines & distinctive))
            if size >= max(MIN_FROM_LIBRARY, SHARE_OF_LIBRARY * sum(map(len, distinctive))):
                matched[name] = size
        return [name for name, _ in matched.most_common(1)]

    def groups(self) -> list[tuple[str, list[str]]]:
        """Smallest first: an answer that half the class shares says less than one that two students do."""
        found = [
            (exercise, students) for (exercise, _), students in self._groups.items() if len(students) > 1
        ]
        return sorted(found, key=lambda group: len(group[1]))


def _library_functions(names: Iterable[str]) -> Iterator[tuple[str, ast.FunctionDef]]:
    for name in names:
        if name.startswith("optcourse.") and name.count(".") > 1:
            try:
                source = inspect.getsource(resolve_name(":".join(name.rsplit(".", 1))))
            except (ImportError, AttributeError, TypeError):
                continue
            if isinstance(node := ast.parse(textwrap.dedent(source)).body[0], ast.FunctionDef):
                yield name, node
