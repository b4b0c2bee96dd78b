"""Give up rights before any student code runs. None of this can be undone by the process."""

import errno
import os
import resource
import sys
from contextlib import suppress
from typing import Any

MEMORY = 2**30
FILE_SIZE = 32 * 2**20
NOBODY = 65534


def limit_resources() -> None:
    limits = {
        resource.RLIMIT_DATA: MEMORY,
        resource.RLIMIT_AS: 3 * MEMORY,
        resource.RLIMIT_FSIZE: FILE_SIZE,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: 256,
        resource.RLIMIT_CPU: 600,  # In case the judge is killed while this process spins.
    }
    for kind, value in limits.items():
        # macOS refuses the limits on memory, so the judge watches that too.
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (value, value))


def refuse_processes() -> None:
    """Without a filter, stop Python's own ways of starting a process, such as a stray `pip install`."""
    starts = {"os.fork", "os.forkpty", "os.exec", "os.posix_spawn", "os.system", "subprocess.Popen"}

    def audit(event: str, arguments: Any) -> None:
        if event in starts:
            raise PermissionError(errno.EPERM, "No process can be started during grading")

    sys.addaudithook(audit)


def become_nobody() -> None:
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
