"""The functions that a notebook defines, read without running it."""

import ast
import re
from dataclasses import dataclass

from optcourse.checking import is_stub
from optgrade.course import notebooks


def defines(source: str, name: str) -> bool:
    return name in source and bool(
        re.search(rf"^[ \t]*def\s+{name}\s*\(|^{name}\s*=\s*lambda", source, re.MULTILINE)
    )


def definitions(source: str) -> list[ast.FunctionDef] | None:
    """Return a cell's own functions, without stubs, or None if it is not plain Python."""
    try:
        return [
            node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef) and not is_stub(node)
        ]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@dataclass
class Definition:
    node: ast.FunctionDef
    cell: str


def last_definitions(notebook: notebooks.Notebook) -> dict[str, Definition]:
    sources = (cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code")
    return {node.name: Definition(node, source) for source in sources for node in definitions(source) or []}
