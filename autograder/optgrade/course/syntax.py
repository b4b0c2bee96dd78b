"""Read a cell as Python."""

import ast

from optcourse.checking import parse


def statements(source: str) -> list[ast.stmt] | None:
    """Return a cell's statements, or None if it is not plain Python."""
    try:
        return parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
