"""Notice what would distort the judge's clock: imports, and threads that are left running."""

import threading
import time
from typing import Any

from .link import Link
from .messages import Loading


class ImportWatch:
    """An import hook that finds nothing, but tells the judge that an import is going on."""

    def __init__(self, link: Link) -> None:
        self._link, self._told = link, 0.0

    def find_spec(self, *args: Any, **kwargs: Any) -> None:
        on_main_thread = threading.current_thread() is threading.main_thread()
        if on_main_thread and time.monotonic() - self._told > 0.1:
            self._told = time.monotonic()
            self._link.send(Loading(compiling=False))


class ThreadWatch:
    """An idle thread, such as a pool's or a progress bar's, is harmless. A busy one is charged to answers."""

    def __init__(self) -> None:
        self._known = set(threading.enumerate())

    def one_is_busy(self) -> bool:
        if threading.active_count() == 1 or self._known.issuperset(threading.enumerate()):
            return False
        self._known = set(threading.enumerate())
        before = time.process_time()
        time.sleep(0.1)
        return time.process_time() - before > 0.004
