"""The parts of a cell that can still run, when the whole cannot."""

import ast
import re
from collections.abc import Callable

_WRAPPING_MAGIC = re.compile(r"\A\s*%%(time|capture|prun)\b.*")
_STARTS_A_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_MAX_PIECES = 50  # A statement can look like several, if it has a long string or unindented brackets.


def without_wrapping_magic(source: str) -> str | None:
    """Return the body of a %%time cell or its like, with the same line numbers, or None for another cell."""
    body, found = _WRAPPING_MAGIC.subn(lambda magic: "\n" * magic[0].count("\n"), source)
    return body if found else None


def valid_statements(source: str, transform: Callable[[str], str]) -> str:
    """Blank each top-level statement that has a syntax error. `transform` turns magics into Python."""
    pieces = _pieces(source)
    kept, start = [], 0
    while start < len(pieces):
        for end in range(start + 1, min(len(pieces), start + _MAX_PIECES) + 1):
            if _parses(statement := "".join(pieces[start:end]), transform):
                break
        else:
            end, statement = start + 1, "\n" * pieces[start].count("\n")
        kept.append(statement)
        start = end
    return "".join(kept)


def _pieces(source: str) -> list[str]:
    pieces = [""]
    for line in source.splitlines(keepends=True):
        if _STARTS_A_STATEMENT.match(line):
            pieces.append("")
        pieces[-1] += line
    return pieces


def _parses(source: str, transform: Callable[[str], str]) -> bool:
    try:
        ast.parse(transform(source))
    except (SyntaxError, ValueError, RecursionError):
        return False
    return True
