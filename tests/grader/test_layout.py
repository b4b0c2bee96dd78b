"""The grader's shape. import-linter holds the direction of its imports."""

import ast
import importlib
import pkgutil
from pathlib import Path

import optcourse.checking
import optgrade

ROOT = Path(optgrade.__file__).parent


def test_the_grader_takes_only_public_names_from_the_library():
    public = {"optcourse": set(optcourse.__all__), "optcourse.checking": set(optcourse.checking.__all__)}
    public["optcourse"].add("checking")
    for path in ROOT.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and str(node.module).startswith("optcourse"):
                assert {alias.name for alias in node.names} <= public[node.module], path


def test_few_modules_lie_outside_the_stages_and_every_module_imports():
    assert len(list(ROOT.glob("*.py"))) <= 8
    names = [module.name for module in pkgutil.walk_packages([str(ROOT)], "optgrade.")]
    modules = [importlib.import_module(name) for name in names if name != "optgrade.__main__"]
    assert [module.__name__ for module in modules if not module.__doc__] == []
