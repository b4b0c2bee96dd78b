"""Give up rights before any student code runs. None of this can be undone by the process."""

import os
import resource
from contextlib import suppress

FILE_SIZE = 32 * 2**20
MAPPED_LIBRARIES = 2 * 2**30
NOBODY = 65534


def limit_resources(memory: int) -> None:
    limits = {
        resource.RLIMIT_DATA: memory,
        resource.RLIMIT_AS: memory + MAPPED_LIBRARIES,
        resource.RLIMIT_FSIZE: FILE_SIZE,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: 256,
        resource.RLIMIT_CPU: 600,  # In case the judge is killed while this process spins.
    }
    for kind, value in limits.items():
        # macOS refuses the limits on memory, so the judge watches that too.
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (value, value))


def become_nobody() -> None:
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
