"""How much memory a student's process may have on this machine."""

from pathlib import Path

from optcourse.checking import SESSION_MEMORY

FULL = SESSION_MEMORY

_FOR_THE_JUDGE = 192 * 2**20
_CONTAINER_LIMITS = [Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes")]


def limit() -> int:
    """A small container would kill the judge together with a greedy notebook, so stay inside it."""
    for path in _CONTAINER_LIMITS:
        if path.exists() and (size := path.read_text().strip()).isdigit():
            return min(FULL, int(size) - _FOR_THE_JUDGE)
    return FULL
