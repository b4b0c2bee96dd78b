"""Run grading jobs on a Dask cluster. Each is sent with its files, so workers need no shared disk."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from optgrade.course.digests import software
from optgrade.course.folder import CourseError
from optgrade.sandbox import confinement

from .jobs import Graded, Job, close_graders, run
from .plan import Plan


def _describe_worker() -> tuple[str, str]:
    return software(), str(confinement.level())


def _keep(plan: Plan) -> Plan:
    return plan


class Cluster:
    def __init__(self, plan: Plan, jobs: Iterable[Job], address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise CourseError(
                'A cluster needs the extra. In the project\'s folder, run: pip install ".[cluster]"'
            ) from None
        try:
            self._client: Any = Client(address, timeout=15, set_as_default=False)
            self._client.wait_for_workers(1, timeout=60)
        except (OSError, ValueError) as error:
            raise CourseError(f"No Dask scheduler with a worker answers at {address}: {error}") from None
        self._plan, self._jobs = plan, iter(jobs)
        try:
            workers = list(self._client.run(_describe_worker).values())
        except ImportError:
            workers = []
        if {version for version, _ in workers} != {software()}:
            self._client.close()
            raise CourseError(
                "Install this same version of optcourse on every worker, so that all score alike."
            )
        self.level = "; ".join(sorted({level for _, level in workers}))

    def results(self) -> Iterator[Graded]:
        from distributed import KilledWorker, as_completed

        # The result of a task, unlike scattered data, is made again if its worker dies.
        plan = self._client.submit(_keep, self._plan, pure=False)
        running = as_completed(loop=self._client.loop)

        def submit(count: int) -> None:
            for job in islice(self._jobs, count):
                with_files = replace(job, entries=[entry.loaded() for entry in job.entries])
                running.add(self._client.submit(run, plan, with_files, pure=False))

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
        self._client.run(close_graders, self._plan.key, on_error="ignore")
        self._client.close()
