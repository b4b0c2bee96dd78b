"""Give up rights before any student code runs. None of this can be undone by the process."""

import ctypes
import errno
import os
import platform
import resource
import struct
import sys
from contextlib import suppress
from typing import Any

MEMORY = 2**30
FILE_SIZE = 32 * 2**20
NOBODY = 65534

# Landlock leaves UDP, Unix sockets, file modes and new processes alone, so a seccomp filter refuses them.
# Each system call has its number on (x86-64, AArch64).
_REFUSED = {
    "socket": (41, 198), "socketpair": (53, 199), "connect": (42, 203),
    "fork": (57, None), "vfork": (58, None), "execve": (59, 221), "execveat": (322, 281),
    "kill": (62, 129), "tkill": (200, 130), "tgkill": (234, 131), "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240), "pidfd_open": (434, 434), "ptrace": (101, 117),
    "process_vm_readv": (310, 270), "process_vm_writev": (311, 271), "prctl": (157, 167),
    "setpriority": (141, 140), "sched_setscheduler": (144, 119), "sched_setattr": (314, 274),
    "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53), "fchmodat2": (452, 452),
    "chown": (92, None), "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54),
    "utime": (132, None), "utimes": (235, None), "futimesat": (261, None), "utimensat": (280, 88),
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7), "setxattrat": (463, 463),
    "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16),
    "removexattrat": (466, 466), "truncate": (76, 45), "fallocate": (285, 47),
    "memfd_create": (319, 279), "shmget": (29, 194), "shmat": (30, 196), "semget": (64, 190),
    "msgget": (68, 186), "mq_open": (240, 180), "add_key": (248, 217), "request_key": (249, 218),
    "keyctl": (250, 219), "io_uring_setup": (425, 425), "bpf": (321, 280), "unshare": (272, 97),
}  # fmt: skip
_CLONE, _PRLIMIT, _CLONE3, _CLONE_THREAD = (56, 220), (302, 261), 435, 0x10000
_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}


def can_filter() -> bool:
    return sys.platform == "linux" and platform.machine() in _MACHINES and struct.calcsize("P") == 8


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
        with suppress(
            ValueError, OSError
        ):  # macOS refuses the limits on memory, so the judge watches that too.
            resource.setrlimit(kind, (value, value))


def filter_calls() -> None:
    """Drop root's capabilities, if any, and install the seccomp filter. Threads stay allowed."""
    column, machine = _MACHINES[platform.machine()]
    load, equal, at_least, has_bits, finish = 0x20, 0x15, 0x35, 0x45, 0x06
    allow, refuse = (finish, 0, 0, 0x7FFF0000), (finish, 0, 0, 0x50000 | errno.EPERM)
    program = [
        (load, 0, 0, 4),
        (equal, 1, 0, machine),
        refuse,
        (load, 0, 0, 0),
        (at_least, 0, 1, 2**30),
        refuse,
    ]
    for numbers in _REFUSED.values():
        if (number := numbers[column]) is not None:
            program += [(equal, 0, 1, number), refuse]
    # clone3 hides its flags from the filter. Told that it does not exist, the C library uses clone.
    program += [(equal, 0, 1, _CLONE3), (finish, 0, 0, 0x50000 | errno.ENOSYS)]
    program += [
        (equal, 0, 4, _CLONE[column]),
        (load, 0, 0, 16),
        (has_bits, 0, 1, _CLONE_THREAD),
        allow,
        refuse,
    ]
    program += [(equal, 0, 4, _PRLIMIT[column]), (load, 0, 0, 16), (equal, 0, 1, 0), allow, refuse, allow]

    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in program))
    libc, word = ctypes.CDLL(None, use_errno=True), ctypes.c_ulong
    if (
        libc.capset(ctypes.create_string_buffer(struct.pack("Ii", 0x20080522, 0)), bytes(24))
        or libc.prctl(38, word(1), word(0), word(0), word(0))  # No new privileges.
        or libc.prctl(22, word(2), struct.pack("HP", len(program), ctypes.addressof(code)), word(0), word(0))
    ):
        raise OSError(ctypes.get_errno(), "The seccomp filter was refused")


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
