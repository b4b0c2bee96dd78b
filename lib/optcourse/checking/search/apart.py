"""Run a self-check's search in a process of its own, so that no edit can harm the student's kernel."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from ..limits import MAX_MEMORY, ONE_THREAD
from .findings import Finding
from .request import FILE_NAME, SearchRequest, decode_finding

_SECONDS_TO_START = 0.9
_PATIENCE = 8  # On a busy machine, wait this many times as long as the search itself may take.


@contextmanager
def searching_apart(request: SearchRequest) -> Iterator[Callable[[], Finding | None]]:
    """Start the search at once, and give the function that waits for it. It is ended on leaving."""
    with tempfile.TemporaryDirectory(prefix="optcourse-", ignore_cleanup_errors=True) as folder:
        Path(folder, FILE_NAME).write_bytes(request.encode())
        answer = Path(folder, "finding.json")
        paths = os.pathsep.join(os.path.abspath(path) for path in sys.path)
        try:
            process = subprocess.Popen(
                [sys.executable, "-m", __package__, str(answer)],
                cwd=folder,
                env=os.environ | ONE_THREAD | {"PYTHONPATH": paths, "MPLBACKEND": "agg"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        except OSError:
            yield lambda: None
            return
        try:
            yield lambda: _wait(process, answer, request.seconds + _SECONDS_TO_START)
        finally:
            process.kill()
            process.wait()


def _wait(process: subprocess.Popen[bytes], answer: Path, seconds: float) -> Finding | None:
    give_up_at = time.monotonic() + _PATIENCE * seconds
    while process.poll() is None:
        with suppress(psutil.Error):
            watched = psutil.Process(process.pid)
            if sum(watched.cpu_times()[:2]) > seconds or watched.memory_info().rss > MAX_MEMORY:
                return None
        if time.monotonic() > give_up_at:
            return None
        time.sleep(0.01)
    return decode_finding(answer.read_bytes()) if answer.exists() else None
