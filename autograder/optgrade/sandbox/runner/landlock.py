"""Landlock, by its three system calls. Wrappers look for libc with ldconfig, which bubblewrap hides."""

import ctypes
import os
import struct
import sys
from typing import Any

_CREATE, _ADD_RULE, _RESTRICT = 444, 445, 446  # The same on every architecture.
_EXECUTE, _WRITE, _READ, _LIST = 1, 2, 4, 8
_MAKE_SPECIAL = 1 << 6 | 1 << 9 | 1 << 10 | 1 << 11 | 1 << 12  # Devices, sockets, pipes and links.


def _call(*arguments: Any) -> int:
    words = [ctypes.c_long(a) if isinstance(a, int) else a for a in arguments]
    if (result := ctypes.CDLL(None, use_errno=True).syscall(*words)) < 0:
        raise OSError(ctypes.get_errno(), "Landlock refused")
    return result


def version() -> int:
    """Return the kernel's version of Landlock, or 0 if it has none."""
    try:
        return _call(_CREATE, None, 0, 1) if sys.platform == "linux" else 0
    except OSError:
        return 0


def restrict(readable: list[str], listable: list[str], scratch: str) -> None:
    """Deny this process, and its children, all that this kernel can deny and is not named here."""
    abi = version()
    files = 2 ** {1: 13, 2: 14, 3: 15, 4: 15}.get(abi, 16) - 1
    tcp, signals_and_sockets = 3 * (abi >= 4), 3 * (abi >= 6)
    ruleset = _call(_CREATE, struct.pack("3Q", files, tcp, signals_and_sockets), 24, 0)

    rules = [(path, _READ | _LIST * os.path.isdir(path)) for path in readable]
    rules += [(path, _LIST) for path in listable]
    rules += [(os.devnull, _READ | _WRITE), (scratch, files & ~_EXECUTE & ~_MAKE_SPECIAL)]
    for path, access in rules:
        if os.path.exists(path):
            handle = os.open(path, os.O_PATH)
            _call(_ADD_RULE, ruleset, 1, struct.pack("=Qi", access, handle), 0)
            os.close(handle)
    ctypes.CDLL(None).prctl(38, *map(ctypes.c_ulong, (1, 0, 0, 0)))  # No new privileges.
    _call(_RESTRICT, ruleset, 0)
    os.close(ruleset)
