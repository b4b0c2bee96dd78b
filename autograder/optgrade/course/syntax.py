"""Parse Python from any thread."""

import ast
import threading

# Up to Python 3.11.7, two threads inside ast.parse can make each other raise SystemError.
_one_at_a_time = threading.Lock()


def parse(source: str) -> ast.Module:
    with _one_at_a_time:
        return ast.parse(source)


def statements(source: str) -> list[ast.stmt] | None:
    """Return a cell's statements, or None if it is not plain Python."""
    try:
        return parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
