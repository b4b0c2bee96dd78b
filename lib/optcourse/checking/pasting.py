"""Write a case as code. Its numbers are exact and nothing is left out, so that pasted it fails again."""

import math
import re
import textwrap
from typing import Any

import numpy as np

from .cases import Function

_WIDTH = 96


def call_as_code(name: str, args: dict[str, Any], kwargs: dict[str, Any]) -> str:
    inline = {key for key, value in kwargs.items() if isinstance(value, int | float)}
    arguments = args | {key: value for key, value in kwargs.items() if key not in inline}
    definitions: dict[str, str] = {}
    # A function's constant may have the name of an argument, or of another's constant, but another value.
    reserved = {key: _bound(value) for key, value in arguments.items()} | {name: ""}

    def define(variable: str, value: Any) -> None:
        if isinstance(value, Function) and all(_is_free(*pair, reserved) for pair in _constants(value)):
            for constant, content in value.constants.items():
                reserved[constant] = _bound(content)
                define(constant, content)
            definitions.setdefault(variable, value.source)
        else:
            definitions.setdefault(variable, _bound(value))

    for variable, value in arguments.items():
        define(variable, value)
    words = [*args, *(f"{key}={literal(v) if key in inline else key}" for key, v in kwargs.items())]
    lines = [f"{variable} = {code}" for variable, code in definitions.items()]
    if any(re.search(r"\bmath\.", line) for line in lines):
        lines.insert(0, "import math")
    return "\n".join([*lines, f"{name}({', '.join(words)})"])


def _constants(function: Function) -> list[tuple[str, Any]]:
    inner = [pair for c in function.constants.values() if isinstance(c, Function) for pair in _constants(c)]
    return [*function.constants.items(), *inner]


def _is_free(variable: str, value: Any, reserved: dict[str, str]) -> bool:
    return variable not in reserved or reserved[variable] == _bound(value)


def _bound(value: Any) -> str:
    """Write a value as one expression, which needs no other variable."""
    if not isinstance(value, Function):
        return literal(value)
    if not value.constants:
        return value.source
    constants = ", ".join(map(_bound, value.constants.values()))
    return f"(lambda {', '.join(value.constants)}: {value.source})({constants})"


def literal(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return _array(value)
    if isinstance(value, np.generic):
        return literal(value.item())
    if isinstance(value, list):
        return f"[{', '.join(map(_bound, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_bound, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_bound(item)}" for key, item in value.items()) + "}"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return repr(value)


def _array(array: np.ndarray) -> str:
    if array.size == 0:
        return f"np.zeros({array.shape}, {type(array.dtype.type().item()).__name__})"
    rows = [literal(row.tolist()) for row in array] if array.ndim > 1 else []
    whole = literal(array.tolist())
    if rows and len(whole) > _WIDTH // 2:
        return "np.array([\n" + "".join(f"{_wrapped(row)},\n" for row in rows) + "])"
    return f"np.array({whole})" if len(whole) <= _WIDTH else f"np.array(\n{_wrapped(whole)}\n)"


def _wrapped(numbers: str) -> str:
    return textwrap.fill(
        numbers, _WIDTH, initial_indent=" " * 4, subsequent_indent=" " * 5, break_on_hyphens=False
    )
