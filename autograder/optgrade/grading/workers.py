"""Run grading jobs on this machine. Results come back as they finish."""

import atexit
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from multiprocessing.queues import SimpleQueue
from typing import Protocol

from optgrade.course.folder import CourseError
from optgrade.sandbox import confinement

from .jobs import Graded, Job, close_graders, run
from .plan import Plan


class Workers(Protocol):
    """`level` says how they confine student code."""

    level: str

    def results(self) -> Iterator[Graded]: ...

    def close(self) -> None: ...


class ThisProcess:
    """One job after another. Its sandbox stays open, for the next press of a button in Formgrader."""

    def __init__(self, plan: Plan, jobs: list[Job]) -> None:
        self.level, self._plan, self._jobs = str(confinement.level()), plan, jobs

    def results(self) -> Iterator[Graded]:
        return (run(self._plan, job) for job in self._jobs)

    def close(self) -> None:
        pass


atexit.register(close_graders)


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


_plan: Plan


def _start_worker(plan: Plan, free_cores: "SimpleQueue[int] | None") -> None:
    global _plan
    _plan = plan
    if free_cores:
        os.sched_setaffinity(0, {free_cores.get()})
    # Ctrl-C reaches the whole group, and the parent deals with it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _exit)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit(*signal_details: object) -> None:
    try:
        close_graders()
    finally:
        os._exit(1)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)


def _run_here(job: Job) -> Graded:
    return run(_plan, job)


class Cores:
    def __init__(self, plan: Plan, jobs: list[Job], processes: int) -> None:
        self.level = str(confinement.level())
        processes = max(1, min(processes, len(jobs)))
        # Spawned and not forked: a fork would copy the caller's threads and database connection.
        context = multiprocessing.get_context("spawn")
        free_cores = None
        if processes == cores() and hasattr(os, "sched_setaffinity"):
            # A judge and its sandbox take turns, many times over, which is quickest on one core.
            free_cores = context.SimpleQueue()
            for core in os.sched_getaffinity(0):
                free_cores.put(core)
        self._pool = ProcessPoolExecutor(processes, context, _start_worker, (plan, free_cores))
        self._waiting, self._others = iter(jobs), set(multiprocessing.active_children())
        self._running: set[Future[Graded]] = set()
        self._submit(16 * processes)

    def _submit(self, count: int) -> None:
        self._running |= {self._pool.submit(_run_here, job) for job in islice(self._waiting, count)}

    def results(self) -> Iterator[Graded]:
        try:
            while self._running:
                done, self._running = wait(self._running, return_when=FIRST_COMPLETED)
                self._submit(len(done))
                yield from (future.result() for future in done)
        except BrokenProcessPool:
            raise CourseError(
                "A grading process was killed. Run the command again to finish the rest."
            ) from None

    def close(self) -> None:
        for worker in set(multiprocessing.active_children()) - self._others:
            worker.terminate()
        self._pool.shutdown(cancel_futures=True)
