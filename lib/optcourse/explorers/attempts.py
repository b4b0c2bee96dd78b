"""Run a student's code for one picture, and put what goes wrong into words."""

import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import TypeVar

from .._deadline import TooSlow, deadline

Result = TypeVar("Result")

NOT_WRITTEN = "Yours is not written yet. Once it is, run its cell and then this one."
_SECONDS = 2.0  # What a student's function may take for one picture.


class Fault(Exception):
    """A student's function gave no answer. The message is ready to show.

    Not a ValueError, which a map would take for a point outside the domain.
    """


def attempt(compute: Callable[[], Result]) -> tuple[Result | None, str]:
    """Run code that calls a student's function. Return (its result, "") or (None, what went wrong)."""
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()), deadline(_SECONDS):
            return compute(), ""
    except NotImplementedError:
        return None, NOT_WRITTEN
    except TooSlow:
        return None, f"Yours did not finish within {_SECONDS:g} s. Does every loop end?"
    except Fault as fault:
        return None, str(fault)
    except (Exception, SystemExit) as error:
        return None, f"Yours raised {type(error).__name__}: {str(error)[:300]}"
