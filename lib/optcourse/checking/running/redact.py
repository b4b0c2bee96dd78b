"""Copy the library without the bodies of the graded pieces, so that no route in the sandbox leads to one."""

import ast
from collections.abc import Sequence
from pathlib import Path

import optcourse

from ..statements import parse


def copy_library(target: Path, forbidden: Sequence[str]) -> None:
    root, prefixes = Path(optcourse.__file__).parent, tuple(f"{name}." for name in forbidden)
    for path in root.rglob("*.py"):
        relative = path.relative_to(root.parent)
        module, source = ".".join(relative.with_suffix("").parts), path.read_text(encoding="utf-8")
        if any(f"{module}.".startswith(prefix) or prefix.startswith(f"{module}.") for prefix in prefixes):
            tree = parse(source)
            for node in ast.walk(tree):
                if isinstance(node, ast.FunctionDef) and f"{module}.{node.name}.".startswith(prefixes):
                    message = f"The library's {node.name} is not available while this assignment is graded."
                    node.body = parse(f"raise RuntimeError({message!r})").body
            source = ast.unparse(tree)
        (target / relative).parent.mkdir(parents=True, exist_ok=True)
        (target / relative).write_text(source, encoding="utf-8")
