"""Have another process search for the line of a mistake, so that no edit can do harm here."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from ..._deadline import TooSlow
from ..limits import MAX_MEMORY
from ..search.findings import Finding
from ..search.request import SECONDS_TO_START, SearchRequest
from .clock import TimedLink
from .link import Broken
from .messages import Search, from_json
from .processes import Processes, start_python

_PATIENCE = 8  # On a busy machine, wait this many times the processor time that a search may take.


def search_in(processes: Processes, request: SearchRequest, files: Mapping[str, bytes]) -> Finding | None:
    """Search in the grader's sandbox."""
    connection, pid = processes.start(files)
    try:
        with closing(connection):
            link = TimedLink(connection, pid, processes.memory, _refuse)
            link.ceiling = request.seconds + SECONDS_TO_START
            link.allow(link.ceiling)
            return link.ask(Search(request.to_json()), Finding)
    except (Broken, TooSlow, Exception):  # The student's code runs there, and can name any exception.
        return None
    finally:
        processes.end()


def _refuse(notice: object) -> None:
    raise Broken("it sent a message out of turn")


@contextmanager
def searching_meanwhile(request: SearchRequest) -> Iterator[Callable[[], Finding | None]]:
    """Start a self-check's search at once, and give the function that waits for it. Leaving ends it."""
    with tempfile.TemporaryDirectory(prefix="optcourse-", ignore_cleanup_errors=True) as folder:
        asked, answer = Path(folder, "request.json"), Path(folder, "finding.json")
        asked.write_text(json.dumps(request.to_json()), encoding="utf-8")
        try:
            process = start_python(
                "optcourse.checking.search", [str(asked), str(answer)], Path(folder), sys.path
            )
        except OSError:
            yield lambda: None
            return
        try:
            yield lambda: _wait(process, answer, request.seconds + SECONDS_TO_START)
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
    finding = from_json(json.loads(answer.read_bytes())) if answer.exists() else None
    return finding if isinstance(finding, Finding) else None
