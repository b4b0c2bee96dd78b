"""An edit of a syntax tree, which is made in place and then undone, since copying the tree would be slow."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

# Put a value into a list of nodes, or into the `vars` of a node: (container, key, value).
Change = tuple[Any, Any, Any]


class Topic(StrEnum):
    """The kind of thing that an edit changes. It is all that a student is told of the edit."""

    OPERATOR = "an operator"
    SIGN = "a sign"
    BRACKETS = "the order of the operations, and the brackets"
    COMPARISON = "the comparison"
    CONDITION = "the condition"
    NAN = "what the comparison gives for NaN"
    CONSTANT = "a constant"
    TOLERANCE = "the tolerance"
    INDEX = "an index or a bound"
    SHAPE = "the shapes, and the axis"
    NAME = "which variable is used"
    ORDER = "the order of the operands or arguments"
    FUNCTION = "which function is applied"
    ARGUMENTS = "the arguments of the call"
    MISSING = "whether a term, a factor or an operation is missing"
    EXTRA = "whether there is a term, a factor or an operation too many"
    COPY = "whether an array or list is shared, or changed in place"
    TYPE = "the type of the value"
    VALUE = "the value that is used"
    ASSIGNMENT = "what is assigned, and to what"
    RESULT = "how the result gets to the caller"
    INDENTATION = "the indentation"
    POSITION = "when this runs, relative to the statements around it"
    CONTROL = "which statement should run next"
    NEEDLESS = "whether this statement belongs here"
    LACKING = "whether a statement is missing here"


@dataclass(eq=False)
class Edit:
    """`cost` is about −log of the chance that this is the slip. The edit matters only where `node` runs.

    Edits with one `family` mend the same slip in different places, so they are also tried all at once.
    """

    cost: float
    topic: Topic
    node: ast.AST
    changes: Callable[[], list[Change]]
    lines: tuple[int, ...]
    family: object = None

    @property
    def moves_code(self) -> bool:
        """Then it can matter to a case that has never run it."""
        return self.topic in (Topic.INDENTATION, Topic.POSITION, Topic.CONTROL)

    def overlaps(self, other: "Edit") -> bool:
        """Two edits of one block's statements each replace the whole block, so only the later one holds."""
        places = {(id(container), key) for container, key, _ in self.changes()}
        return any((id(container), key) in places for container, key, _ in other.changes())


@contextmanager
def applied(changes: Sequence[Change]) -> Iterator[None]:
    before = [(container, key, container[key]) for container, key, _ in changes]
    for container, key, value in changes:
        container[key] = value
    try:
        yield
    finally:
        for container, key, value in reversed(before):
            container[key] = value


def located(new: Any, old: Any) -> Any:
    """Give a new node the place of an old one. Its parts that already have a place keep it."""
    if isinstance(new, ast.expr | ast.stmt | ast.keyword):
        if hasattr(new, "lineno"):
            return new
        new.lineno = new.end_lineno = old.lineno
        new.col_offset = new.end_col_offset = 0
    for child in ast.iter_child_nodes(new):
        located(child, old)
    return new
