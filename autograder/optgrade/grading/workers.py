"""Run grading jobs on this machine's cores, or on a Dask cluster. Results come back as they finish."""

import atexit
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import islice
from multiprocessing.queues import SimpleQueue
from typing import Any

from optgrade.course.archive import Entry
from optgrade.course.digests import software
from optgrade.course.folder import CourseError
from optgrade.course.notebooks import Notebook
from optgrade.sandbox import confinement

from .grader import close_graders, grader_for
from .plan import Plan


@dataclass(frozen=True)
class Job:
    student: str
    entries: list[Entry]
    newest_first: list[str]
    work: str


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


_plan: Plan


def _start_worker(plan: Plan, places: "SimpleQueue[int] | None") -> None:
    global _plan
    _plan = plan
    if places:
        os.sched_setaffinity(0, {places.get()})
    signal.signal(
        signal.SIGINT, signal.SIG_IGN
    )  # Ctrl-C reaches the whole group, and the parent deals with it.
    signal.signal(signal.SIGTERM, _exit)
    atexit.register(close_graders)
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


def _run_here(job: Job) -> tuple[str, Notebook]:
    return _run(_plan, job)


def _run(plan: Plan, job: Job) -> tuple[str, Notebook]:
    return job.student, grader_for(plan).grade(job.entries, job.newest_first, job.work)


class Cores:
    def __init__(self, plan: Plan, jobs: list[Job], processes: int) -> None:
        self.level = str(confinement.level())
        processes = max(1, min(processes, len(jobs)))
        # Spawned and not forked: a fork would copy the caller's threads and database connection.
        context = multiprocessing.get_context("spawn")
        places = None
        if processes == cores() and hasattr(os, "sched_setaffinity"):
            # A judge and its sandbox take turns, many times over, which is quickest on one core.
            places = context.SimpleQueue()
            for core in os.sched_getaffinity(0):
                places.put(core)
        self._pool = ProcessPoolExecutor(processes, context, _start_worker, (plan, places))
        self._waiting, self._others = iter(jobs), set(multiprocessing.active_children())
        self._running: set[Future[tuple[str, Notebook]]] = set()
        self._submit(16 * processes)

    def _submit(self, count: int) -> None:
        self._running |= {self._pool.submit(_run_here, job) for job in islice(self._waiting, count)}

    def results(self) -> Iterator[tuple[str, Notebook]]:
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


def _describe_worker() -> tuple[str, str]:
    return software(), str(confinement.level())


def _keep(plan: Plan) -> Plan:
    return plan


class Cluster:
    """Sends each job with its files, so that the workers need no shared disk."""

    def __init__(self, plan: Plan, jobs: Iterable[Job], address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise CourseError(
                'A cluster needs the extra. In the project\'s folder, run: pip install ".[cluster]"'
            ) from None
        try:
            self._client = Client(address, timeout=15, set_as_default=False)
            self._client.wait_for_workers(1, timeout=60)
        except (OSError, ValueError) as error:
            raise CourseError(f"No Dask scheduler with a worker answers at {address}: {error}") from None
        self._plan, self._jobs = plan, iter(jobs)
        try:
            versions, levels = zip(*self._client.run(_describe_worker).values())
        except ImportError:
            versions = levels = ()
        if set(versions) != {software()}:
            self._client.close()
            raise CourseError(
                "Install this same version of optcourse on every worker, so that all score alike."
            )
        self.level = "; ".join(sorted(set(levels)))

    def results(self) -> Iterator[tuple[str, Notebook]]:
        from distributed import KilledWorker, as_completed

        # The result of a task, unlike scattered data, is made again if its worker dies.
        plan = self._client.submit(_keep, self._plan, pure=False)
        running = as_completed(loop=self._client.loop)

        def submit(count: int) -> None:
            for job in islice(self._jobs, count):
                packed = Job(
                    job.student, [entry.loaded() for entry in job.entries], job.newest_first, job.work
                )
                running.add(self._client.submit(_run, plan, packed, pure=False))

        submit(4 * max(1, sum(self._client.nthreads().values())))
        for future in running:
            try:
                yield future.result()
            except KilledWorker:
                raise CourseError(
                    "The cluster's workers keep dying. Run the command again to finish the rest."
                ) from None
            submit(1)

    def close(self) -> None:
        closing: Any = self._client.run
        closing(close_graders, self._plan.key, on_error="ignore")
        self._client.close()
