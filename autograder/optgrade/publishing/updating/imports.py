"""Which files of `exercises` an exercise needs, as its code says."""

import ast
from collections.abc import Iterable, Iterator
from functools import cache

from ..starter import EXERCISES, Files


def file_of(exercise: str) -> str:
    return f"{EXERCISES}{exercise}.py"


def needed_by(names: Iterable[str], files: Files) -> set[str]:
    """These files and all that they import. A path at which an import would find a new file counts too."""
    needed, waiting = set(), list(names)
    while waiting:
        name = waiting.pop()
        if name not in needed:
            needed.add(name)
            waiting += imported_by(name, files[name]) if name in files else []
    return needed


@cache
def imported_by(name: str, content: bytes) -> frozenset[str]:
    if not name.startswith(EXERCISES) or not name.endswith(".py"):
        return frozenset()
    try:
        tree = ast.parse(content)
    except (SyntaxError, ValueError):
        return frozenset()
    paths = set()
    for module in _modules(tree, package=name.split("/")[1:-1]):
        for end in range(2, len(module) + 1) if module[:1] == ["exercises"] else ():
            stem = EXERCISES + "/".join(module[1:end])
            paths |= {f"{stem}.py", f"{stem}/__init__.py"}
    return frozenset(paths)


def _modules(tree: ast.AST, package: list[str]) -> Iterator[list[str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = _absolute("." * node.level + (node.module or ""), package)
            yield from ([*module, alias.name] for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module"):
            match node.args:
                case [ast.Constant(str(name)), *_]:
                    yield _absolute(name, package)


def _absolute(module: str, package: list[str]) -> list[str]:
    rest = module.lstrip(".")
    dots = len(module) - len(rest)
    start = package[: len(package) + 1 - dots] if dots else []
    return [*start, *rest.split(".")] if rest else start
