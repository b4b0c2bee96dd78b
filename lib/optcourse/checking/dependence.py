"""What a function's behaviour depends on, beside its arguments."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType, NoneType
from typing import Any

import numpy as np

Scope = dict[str, Any]

_FIXED = (NoneType, int, float, complex, str, bytes, range, np.generic, np.ufunc, BuiltinFunctionType)
_LIBRARIES = {*sys.stdlib_module_names, "numpy", "scipy", "matplotlib", "optcourse"}


@dataclass(frozen=True)
class Dependence:
    """`identities` change when a name is rebound. A dict, an array or a class can also change in place."""

    identities: tuple[int, ...]
    can_change_in_place: bool


def state_of(function: object, names: Scope, notebook: Scope) -> Dependence:
    """Follow the globals that a function and its helpers read, with their values in `names`."""
    identities, can_change = [], False
    pending, seen = [function], set()
    while pending:
        value = pending.pop()
        identities.append(id(value))
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, tuple):
            pending += value
        elif isinstance(value, FunctionType) and _is_plain_function(value, notebook):
            pending += [names.get(name) for name in _names_in(value.__code__)]
            pending += [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        elif isinstance(value, np.ndarray):
            can_change = True
        elif not isinstance(value, _FIXED) and not _is_from_a_library(value):
            # There is no telling which globals an object's methods read, so count them all.
            return Dependence((id(function), *map(id, names.values())), can_change_in_place=True)
    return Dependence(tuple(identities), can_change)


def _is_plain_function(value: FunctionType, notebook: Scope) -> bool:
    return value.__globals__ is notebook and not value.__closure__ and not vars(value)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _is_from_a_library(value: object) -> bool:
    if isinstance(value, ModuleType):
        module = value.__name__
    elif callable(value) and hasattr(value, "__qualname__"):
        module = str(getattr(value, "__module__", ""))
    else:
        return False
    return module.split(".")[0] in _LIBRARIES
