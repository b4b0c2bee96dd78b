"""An exercise as data: its cases with their expected results, and what each known mistake gives.

A suite holds no solution and no mistaken code, only their outputs. So the visible part can travel
inside a released notebook, and the whole can travel to a grader on another machine.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache
from types import CodeType, SimpleNamespace
from typing import Any

import numpy as np

import optcourse

from .plain import decode, encode, show


class Kind(StrEnum):
    """What a check asks of each case."""

    VALUE = "value"
    RAISES = "raises"
    UNCHANGED = "unchanged"


class Ending(StrEnum):
    """How one call ended."""

    RETURNED = "returned"
    RAISED = "raised"
    NOT_PLAIN = "not plain"
    TOO_SLOW = "too slow"
    CRASHED = "crashed"
    FORBIDDEN = "forbidden"
    MISSING = "missing"


def case_key(check: int, case: int) -> str:
    return f"{check}.{case}"


@cache
def _compiled(source: str, mode: str) -> CodeType:
    return compile(source, "<exercise>", mode)


def _scope(**names: Any) -> dict[str, Any]:
    return {"np": np, "oc": optcourse, "math": math, **names}


@cache
def _rule(source: str) -> Callable[..., Any]:
    """Build the one function that `source` defines, with only np, math and oc in scope."""
    defined: dict[str, Any] = {}
    exec(_compiled(f"from __future__ import annotations\n{source}", "exec"), _scope(), defined)
    return list(defined.values())[-1]


def apply_rule(source: str, *args: Any, otherwise: Any) -> Any:
    """Apply an exercise's own rule, which may raise on a result that does not have the right form."""
    try:
        with np.errstate(all="ignore"):
            return _rule(source)(*args)
    except Exception:
        return otherwise


class Function:
    """A function to pass to an answer, as an expression: Function("lambda x: A @ x", A=A).

    The expression may use np, math, oc and the given constants. Students see it when the case fails.
    """

    def __init__(self, source: str, /, **constants: Any) -> None:
        self.source, self.constants = source, constants

    def build(self) -> Callable[..., Any]:
        constants = {name: c.build() if isinstance(c, Function) else c for name, c in self.constants.items()}
        return eval(_compiled(self.source, "eval"), _scope(**constants))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.build()(*args, **kwargs)


def _store(function: Any) -> Any:
    if not isinstance(function, Function):
        raise ValueError(
            f'Write {function!r} as text, such as Function("lambda t: t**2"), so that it can travel.'
        )
    return [function.source, encode(function.constants, _store)]


def restore(data: Any) -> Function:
    return Function(data[0], **decode(data[1], restore))


@dataclass
class Case:
    """One call. `arguments` is (args, kwargs, notes) and `expected` the reference's result, both encoded."""

    arguments: Any
    visible: bool
    expected: Any = None

    @classmethod
    def of(cls, args: Any, kwargs: Any, notes: Any, visible: bool) -> "Case":
        return cls(encode((args, kwargs, notes), _store), visible)

    @property
    def arity(self) -> int:
        """The number of positional arguments."""
        args, _, _ = decode(self.arguments, restore)
        return len(args)

    def named(self, parameters: list[str]) -> dict[str, Any]:
        args, kwargs, _ = decode(self.arguments, restore)
        return dict(zip(parameters, args)) | kwargs

    def given(self, parameters: list[str]) -> SimpleNamespace:
        return SimpleNamespace(**(self.named(parameters) | decode(self.arguments, restore)[2]))

    def as_code(self, name: str, parameters: list[str]) -> str:
        """Write the call as lines that a student can paste into a cell."""
        args, kwargs, _ = decode(self.arguments, restore)
        lines: list[str] = []

        def define(variable: str, value: Any) -> str:
            if isinstance(value, Function):
                for constant in value.constants.items():
                    define(*constant)
            line = f"{variable} = {value.source if isinstance(value, Function) else show(value)}"
            if line not in lines:
                lines.append(line)
            return variable

        def mention(variable: str, value: Any) -> str:
            return show(value) if isinstance(value, int | float) else define(variable, value)

        words = [define(*pair) for pair in zip(parameters, args)]
        words += [f"{key}={mention(key, value)}" for key, value in kwargs.items()]
        return "\n".join([*lines, f"{name}({', '.join(words)})"])


@dataclass
class Outcome:
    """What one call did. `value` is encoded. `error` names an exception, and `detail` is its message.

    `refused` means a ValueError from the answer's own `raise`, whose words are the student's choice.
    """

    ended: Ending
    value: Any = None
    error: str = ""
    detail: str = ""
    changed: list[str] = field(default_factory=list)
    traceback: str = ""
    printed: str = ""
    refused: bool = False

    def __post_init__(self) -> None:
        self.ended = Ending(self.ended)


@dataclass
class Check:
    name: str
    weight: float
    kind: Kind
    cases: list[Case]

    def __post_init__(self) -> None:
        self.kind = Kind(self.kind)


@dataclass
class Mistake:
    """`wrong` has the mistake's outcome for each case that it fails, by the case's key."""

    name: str
    hint: str
    lecture: str
    section: str
    wrong: dict[str, Outcome]


@dataclass
class Suite:
    name: str
    parameters: list[str]
    checks: list[Check]
    mistakes: list[Mistake]
    forbidden: list[str]
    rtol: float
    atol: float
    seconds: float
    max_calls: int
    accept: str | None = None
    symptom: str | None = None
    sketch: str | None = None

    def keyed_cases(self) -> dict[str, tuple[Check, Case]]:
        return {
            case_key(c, k): (check, case)
            for c, check in enumerate(self.checks)
            for k, case in enumerate(check.cases)
        }

    def case_at(self, key: str) -> tuple[Check, Case]:
        c, k = map(int, key.split("."))
        return self.checks[c], self.checks[c].cases[k]

    def to_json(self) -> dict[str, Any]:
        """`asdict` would copy every encoded array, which takes ten times as long."""
        checks = [vars(c) | {"cases": [vars(case) for case in c.cases]} for c in self.checks]
        mistakes = [vars(m) | {"wrong": {key: vars(o) for key, o in m.wrong.items()}} for m in self.mistakes]
        return vars(self) | {"checks": checks, "mistakes": mistakes}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Suite":
        checks = [Check(**c | {"cases": [Case(**case) for case in c["cases"]]}) for c in data["checks"]]
        mistakes = [
            Mistake(**m | {"wrong": {key: Outcome(**o) for key, o in m["wrong"].items()}})
            for m in data["mistakes"]
        ]
        return replace(cls(**data), checks=checks, mistakes=mistakes)
