"""A seccomp filter, for what Landlock leaves open: UDP, Unix sockets, file modes and new processes.

The filter is a program in classic BPF, which the kernel runs on each system call. It has one register.
"""

import ctypes
import errno
import platform
import struct
import sys
from typing import NamedTuple


class Numbers(NamedTuple):
    """A system call's number on each processor that has it."""

    x86_64: int | None
    aarch64: int | None


_REFUSED = {
    # The network
    "socket": Numbers(41, 198),
    "socketpair": Numbers(53, 199),
    "connect": Numbers(42, 203),
    # New processes
    "fork": Numbers(57, None),
    "vfork": Numbers(58, None),
    "execve": Numbers(59, 221),
    "execveat": Numbers(322, 281),
    # Signalling, reading or slowing other processes
    "kill": Numbers(62, 129),
    "tkill": Numbers(200, 130),
    "tgkill": Numbers(234, 131),
    "rt_sigqueueinfo": Numbers(129, 138),
    "rt_tgsigqueueinfo": Numbers(297, 240),
    "pidfd_open": Numbers(434, 434),
    "ptrace": Numbers(101, 117),
    "process_vm_readv": Numbers(310, 270),
    "process_vm_writev": Numbers(311, 271),
    "prctl": Numbers(157, 167),
    "setpriority": Numbers(141, 140),
    "sched_setscheduler": Numbers(144, 119),
    "sched_setattr": Numbers(314, 274),
    # Files' modes, owners, times and attributes
    "chmod": Numbers(90, None),
    "fchmod": Numbers(91, 52),
    "fchmodat": Numbers(268, 53),
    "fchmodat2": Numbers(452, 452),
    "chown": Numbers(92, None),
    "fchown": Numbers(93, 55),
    "lchown": Numbers(94, None),
    "fchownat": Numbers(260, 54),
    "utime": Numbers(132, None),
    "utimes": Numbers(235, None),
    "futimesat": Numbers(261, None),
    "utimensat": Numbers(280, 88),
    "setxattr": Numbers(188, 5),
    "lsetxattr": Numbers(189, 6),
    "fsetxattr": Numbers(190, 7),
    "setxattrat": Numbers(463, 463),
    "removexattr": Numbers(197, 14),
    "lremovexattr": Numbers(198, 15),
    "fremovexattr": Numbers(199, 16),
    "removexattrat": Numbers(466, 466),
    # Disk and memory beyond the resource limits
    "truncate": Numbers(76, 45),
    "fallocate": Numbers(285, 47),
    "memfd_create": Numbers(319, 279),
    "shmget": Numbers(29, 194),
    "shmat": Numbers(30, 196),
    "semget": Numbers(64, 190),
    "msgget": Numbers(68, 186),
    "mq_open": Numbers(240, 180),
    # Kernel services that could get around this filter
    "add_key": Numbers(248, 217),
    "request_key": Numbers(249, 218),
    "keyctl": Numbers(250, 219),
    "io_uring_setup": Numbers(425, 425),
    "bpf": Numbers(321, 280),
    "unshare": Numbers(272, 97),
}
_CLONE, _CLONE3, _PRLIMIT = Numbers(56, 220), Numbers(435, 435), Numbers(302, 261)
_CLONE_THREAD = 0x10000
_AUDIT_ARCH = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
_FIRST_X32_CALL = 0x40000000  # From here on, x86-64 has the same calls again under other numbers.

# Offsets into the kernel's struct seccomp_data.
_CALL_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
# Opcodes, from linux/bpf_common.h, and verdicts, from linux/seccomp.h.
_LOAD, _RETURN = 0x20, 0x06
_EQUALS, _AT_LEAST, _HAS_BITS = 0x15, 0x35, 0x45
_RET_ALLOW, _RET_ERRNO = 0x7FFF0000, 0x00050000

_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _MODE_FILTER = 22, 38, 2
_CAPABILITY_VERSION_3 = 0x20080522


class Instruction(NamedTuple):
    opcode: int
    skip_if_true: int
    skip_if_false: int
    operand: int


Program = list[Instruction]


def _load(offset: int) -> Program:
    return [Instruction(_LOAD, 0, 0, offset)]


def _allow() -> Program:
    return [Instruction(_RETURN, 0, 0, _RET_ALLOW)]


def _fail(error: int = errno.EPERM) -> Program:
    return [Instruction(_RETURN, 0, 0, _RET_ERRNO | error)]


def _if(test: int, operand: int, then: Program) -> Program:
    """Run `then` if the register passes the test."""
    return [Instruction(test, 0, len(then), operand), *then]


def _unless(test: int, operand: int, then: Program) -> Program:
    return [Instruction(test, len(then), 0, operand), *then]


def _allow_only_if_first_argument(test: int, operand: int) -> Program:
    return _load(_FIRST_ARGUMENT) + _if(test, operand, _allow()) + _fail()


def program(machine: str) -> Program:
    def on_call(numbers: Numbers, then: Program) -> Program:
        number = getattr(numbers, machine)
        return [] if number is None else _if(_EQUALS, number, then)

    code = _load(_ARCHITECTURE) + _unless(_EQUALS, _AUDIT_ARCH[machine], _fail())
    code += _load(_CALL_NUMBER) + _if(_AT_LEAST, _FIRST_X32_CALL, _fail())
    for numbers in _REFUSED.values():
        code += on_call(numbers, _fail())
    # clone3 hides its flags from the filter. Told that it does not exist, the C library uses clone.
    code += on_call(_CLONE3, _fail(errno.ENOSYS))
    code += on_call(_CLONE, _allow_only_if_first_argument(_HAS_BITS, _CLONE_THREAD))
    this_process = 0
    code += on_call(_PRLIMIT, _allow_only_if_first_argument(_EQUALS, this_process))
    return code + _allow()


def available() -> bool:
    is_64_bit = struct.calcsize("P") == 8
    return sys.platform == "linux" and platform.machine() in _AUDIT_ARCH and is_64_bit


def forbid_new_privileges() -> None:
    """The kernel asks for this before it accepts a filter, or a Landlock rule set."""
    _prctl(_PR_SET_NO_NEW_PRIVS, 1, ctypes.c_ulong(0))


def install() -> None:
    """Drop root's capabilities, if any, and install the filter. Threads stay allowed."""
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION_3, 0))
    no_capabilities = bytes(24)
    _require(ctypes.CDLL(None, use_errno=True).capset(header, no_capabilities))
    forbid_new_privileges()
    instructions = program(platform.machine())
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in instructions))
    _prctl(_PR_SET_SECCOMP, _MODE_FILTER, struct.pack("HP", len(instructions), ctypes.addressof(code)))


def _prctl(option: int, value: int, data: bytes | ctypes.c_ulong) -> None:
    unused = ctypes.c_ulong(0)
    _require(ctypes.CDLL(None, use_errno=True).prctl(option, ctypes.c_ulong(value), data, unused, unused))


def _require(result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), "The kernel refused to confine this process")
