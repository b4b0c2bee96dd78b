"""Call a student's answer for the judge, while their notebook is paused."""

import random
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from ..answers import Answers
from ..calls import Watch, observe
from ..cases import Ending, Outcome
from ..plain import decode
from .link import Link
from .messages import Damage, Loading, Pause, Spoilt, Try
from .watching import ThreadWatch

NO_DEFINITION = -1


class Trials:
    """`troubles` says, for an exercise, why a statement that defines it did not run."""

    def __init__(self, link: Link, answers: Answers, threads: ThreadWatch) -> None:
        self.link, self.answers, self.threads = link, answers, threads
        self.troubles: dict[str, str] = {}
        _keep_the_watch_on()

    def serve(self, pause: Pause) -> None:
        """Return when the judge has no more to try here. The notebook's random numbers go on undisturbed."""
        numpy_state, python_state = np.random.get_state(), random.getstate()  # noqa: NPY002
        self.link.send(pause)
        while isinstance(request := self.link.receive(), Try):
            self.link.send(self._try(request))
        np.random.set_state(numpy_state)  # noqa: NPY002
        random.setstate(python_state)

    def _try(self, request: Try) -> Outcome:
        name = request.reading.exercise
        if name in self.troubles and not self.answers.written(name):
            why = f"The cell that defines {name} does not run. {self.troubles[name]}"
            return Outcome(Ending.MISSING, detail=why)
        if not self.answers.defined(name):
            return Outcome(Ending.MISSING, detail=f"No function called {name} is defined.")
        if request.first:
            self._function: Callable[..., Any] = self.answers.prepare(request.reading.number)
            self._parameters, self._forbidden = request.parameters, request.forbidden
            # An answer that uses the global generators should score the same each time.
            np.random.seed(0)  # noqa: NPY002
            random.seed(0)
        if "numba" in sys.modules:
            self.link.send(Loading(compiling=True))
        self.link.functions.clear()
        args, kwargs = decode(request.arguments, self.link.borrow)
        outcome = observe(self._function, args, kwargs, self._parameters, self._forbidden)
        if self.threads.one_is_busy():
            self.link.send(Spoilt(Damage.THREAD))
        return outcome


def _keep_the_watch_on() -> None:
    """An answer may not switch off the watch for forbidden calls, but a new thread has to switch it on."""
    settrace = sys.settrace

    def only_the_watch(tracer: Any, /) -> None:
        if isinstance(tracer, Watch):
            settrace(tracer)

    sys.settrace = only_the_watch
