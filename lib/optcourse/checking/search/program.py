"""The part of a notebook that one answer needs, read without running it."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..statements import is_stub, parse

MAX_LINES = 400  # Of all the statements that an answer needs. Past this, no line is looked for.

_MAGIC = re.compile(r"^([ \t]*)[%!][%\w].*", re.MULTILINE)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)


@dataclass
class Piece:
    """A top-level statement, and the number of its first line in its cell."""

    line: int
    source: str


@dataclass
class Program:
    entry: str
    pieces: list[Piece]

    @classmethod
    def of(cls, entry: str, cells: Sequence[str]) -> "Program | None":
        """Take the last statement that binds `entry`, and likewise all that it reads."""
        statements = [(cell, node) for cell in cells for node in _statements(cell)]
        needed: set[int] = set()
        pending = [(entry, len(statements))]
        while pending:
            name, before = pending.pop()
            k = next((k for k in reversed(range(before)) if name in _names_bound(statements[k][1])), None)
            if k is None or k in needed:
                continue
            needed.add(k)
            node = statements[k][1]
            # A function reads its globals when it is called, and any other statement at once.
            is_function = any(isinstance(part, ast.FunctionDef | ast.Lambda) for part in ast.walk(node))
            pending += [(read, len(statements) if is_function else k) for read in _names_read(node)]
        if not needed:
            return None
        needed |= {k for k, (_, node) in enumerate(statements) if "*" in _names_bound(node)}
        imports_first = sorted(
            needed, key=lambda k: (not isinstance(statements[k][1], ast.Import | ast.ImportFrom), k)
        )
        pieces = [_piece(*statements[k]) for k in imports_first]
        too_long = sum(piece.source.count("\n") + 1 for piece in pieces) > MAX_LINES
        return None if too_long else cls(entry, pieces)

    def lines(self) -> list[tuple[int, str]]:
        """Each line of `source()`, with its number in its own cell."""
        return [pair for piece in self.pieces for pair in enumerate(piece.source.split("\n"), piece.line)]

    def source(self) -> str:
        return "\n".join(piece.source for piece in self.pieces)


@lru_cache(maxsize=2000)
def _statements(cell: str) -> list[ast.stmt]:
    for source in (cell, _MAGIC.sub(r"\1pass", cell)):
        try:
            return [
                node for node in parse(source).body if isinstance(node, _DEFINITIONS) and not is_stub(node)
            ]
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return []


def _piece(cell: str, node: ast.stmt) -> Piece:
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", [])))
    if node.col_offset:  # It follows a semicolon.
        return Piece(first, ast.unparse(node))
    lines = re.split(r"\r\n|\r|\n", cell)[first - 1 : node.end_lineno]
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        lines[-1] = lines[-1].encode()[: node.end_col_offset].decode()
    return Piece(first, "\n".join(lines))


def _names_bound(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return [alias.asname or alias.name.split(".")[0] for alias in aliases]
        case ast.Assign(targets=targets):
            return [name for target in targets for name in _names(target, ast.Store)]
        case ast.AnnAssign(target=target):
            return list(_names(target, ast.Store))
    return []


def _names_read(node: ast.stmt) -> set[str]:
    own = {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}
    if isinstance(node, ast.FunctionDef):
        own |= set(_names(node, ast.Store))
        own -= {name for part in ast.walk(node) if isinstance(part, ast.Global) for name in part.names}
    return set(_names(node, ast.Load)) - own


def _names(node: ast.AST, context: type) -> Iterator[str]:
    return (
        part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, context)
    )
