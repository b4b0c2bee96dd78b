"""The filter is run here by a small interpreter, so that AArch64's is tried too.

The numbers are those of the kernel's linux/audit.h, linux/filter.h and tables of system calls.
"""

import errno

import pytest

from optgrade.sandbox.runner.seccomp import program

ALLOW, REFUSE = 0x7FFF0000, 0x00050000 | errno.EPERM
MACHINES = {
    "x86_64": {"architecture": 0xC000003E, "read": 0, "socket": 41, "clone": 56, "execve": 59, "kill": 62},
    "aarch64": {
        "architecture": 0xC00000B7,
        "read": 63,
        "socket": 198,
        "clone": 220,
        "execve": 221,
        "kill": 129,
    },
}


def verdict(machine, architecture, call, argument=0):
    code, counter, register = program(machine), 0, 0
    while True:
        opcode, if_true, if_false, operand = code[counter]
        counter += 1
        if opcode == 0x06:
            return operand
        if opcode == 0x20:
            register = {0: call, 4: architecture, 16: argument}[operand]
        else:
            passes = {0x15: register == operand, 0x35: register >= operand, 0x45: register & operand}[opcode]
            counter += if_true if passes else if_false


@pytest.mark.parametrize("machine", MACHINES)
def test_threads_and_reading_are_allowed_but_not_processes_signals_or_sockets(machine):
    known = MACHINES[machine]
    own, clone_thread, i386 = known["architecture"], 0x10000, 0x40000003
    assert (
        verdict(machine, own, known["read"]) == verdict(machine, own, known["clone"], clone_thread) == ALLOW
    )
    assert {verdict(machine, own, known[call]) for call in ("socket", "clone", "execve", "kill")} == {REFUSE}
    assert verdict(machine, i386, known["read"]) == REFUSE
