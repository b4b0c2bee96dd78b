"""The way in for a student's own functions and problems, which is the same for every explorer."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec

from .._arguments import Vector
from ..problem import Problem
from .attempts import Fault
from .definitions import Definitions
from .frame import Explorer
from .watchdog import Overdue, Watchdog

Arguments = ParamSpec("Arguments")

# For one value of a problem. It is longer than an attempt, so that the two limits never fall together.
_SECONDS = 3.0


def takes_yours(explore: Callable[Arguments, Explorer]) -> Callable[Arguments, Explorer]:
    """Guard each function and problem among an explorer's arguments, and watch for new definitions."""

    @wraps(explore)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Explorer:
        try:
            call = signature(explore).bind(*args, **kwargs)
        except TypeError:
            return explore(*args, **kwargs)  # Python's own message names the explorer.
        definitions = Definitions(call.arguments.values())
        for name, value in call.arguments.items():
            if isinstance(value, Problem):
                call.arguments[name] = _guarded_problem(value)
            elif callable(value):
                call.arguments[name] = _answering(value, name)
        try:
            explorer = explore(*call.args, **call.kwargs)
        except Fault as fault:  # Without its problem, an explorer has no map to draw on.
            raise ValueError(str(fault)) from None
        explorer._watch(definitions)
        return explorer

    return guarded


def _name(function: Callable[..., Any], role: str) -> str:
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else role


def _answering(function: Callable[..., Any], role: str) -> Callable[..., Any]:
    """Catch a missing `return` here, before NumPy turns its None into NaN."""
    name = _name(function, role)

    @wraps(function, updated=())
    def answering(*args: Any, **kwargs: Any) -> Any:
        answer = function(*args, **kwargs)
        if answer is None:
            raise Fault(f"Your {name} returned None. Does every way through it end with `return`?")
        if isinstance(answer, tuple | list) and any(part is None for part in answer):
            raise Fault(f"Your {name} returned None as part of its answer. Does a helper lack its `return`?")
        return answer

    return answering


def _guarded_problem(problem: Problem) -> Problem:
    def guard(function: Callable[[Vector], Any], role: str) -> Callable[[Vector], Any]:
        answering, watchdog = _answering(function, role), Watchdog(_SECONDS)

        def limited(x: Vector) -> Any:
            try:
                return watchdog.call(answering, x)
            except Overdue:
                point = ", ".join(f"{coordinate:.4g}" for coordinate in x)
                raise Fault(
                    f"Your {_name(function, role)} did not finish within {_SECONDS:g} s at x = ({point}). "
                    "Does every loop end?"
                ) from None

        return limited

    hess = None if problem.hess is None else guard(problem.hess, "hess")
    return replace(problem, f=guard(problem.f, "f"), grad=guard(problem.grad, "grad"), hess=hess)
