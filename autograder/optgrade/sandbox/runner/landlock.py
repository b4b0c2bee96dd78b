"""Landlock, by its three system calls. Wrappers look for libc with ldconfig, which bubblewrap hides."""

import ctypes
import os
import struct
import sys
from typing import Any

from .seccomp import forbid_new_privileges

_CREATE, _ADD_RULE, _RESTRICT = 444, 445, 446  # The same on every architecture.
_ASK_VERSION, _PATH_BENEATH = 1, 1

# Rights, from linux/landlock.h.
_EXECUTE, _WRITE, _READ, _LIST = 1 << 0, 1 << 1, 1 << 2, 1 << 3
_MAKE_CHAR, _MAKE_SOCKET, _MAKE_PIPE, _MAKE_BLOCK, _MAKE_LINK = 1 << 6, 1 << 9, 1 << 10, 1 << 11, 1 << 12
_MAKE_SPECIAL = _MAKE_CHAR | _MAKE_SOCKET | _MAKE_PIPE | _MAKE_BLOCK | _MAKE_LINK
_BIND_TCP, _CONNECT_TCP = 1 << 0, 1 << 1
_ABSTRACT_SOCKETS, _SIGNALS = 1 << 0, 1 << 1
# How many rights on files each early version knows. From version 5 on there are 16.
_FILE_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15}


def _call(*arguments: Any) -> int:
    words = [ctypes.c_long(a) if isinstance(a, int) else a for a in arguments]
    if (result := ctypes.CDLL(None, use_errno=True).syscall(*words)) < 0:
        raise OSError(ctypes.get_errno(), "Landlock refused")
    return result


def version() -> int:
    """Return the kernel's version of Landlock, or 0 if it has none."""
    try:
        return _call(_CREATE, None, 0, _ASK_VERSION) if sys.platform == "linux" else 0
    except OSError:
        return 0


def restrict(readable: list[str], listable: list[str], scratch: str) -> None:
    """Deny this process, and its children, all that this kernel can deny and is not named here."""
    abi = version()
    files = (1 << _FILE_RIGHTS.get(abi, 16)) - 1
    network = _BIND_TCP | _CONNECT_TCP if abi >= 4 else 0
    scopes = _ABSTRACT_SOCKETS | _SIGNALS if abi >= 6 else 0
    denied = struct.pack("3Q", files, network, scopes)
    ruleset = _call(_CREATE, denied, len(denied), 0)

    rules = [(path, _READ | _LIST if os.path.isdir(path) else _READ) for path in readable]
    rules += [(path, _LIST) for path in listable]
    rules += [(os.devnull, _READ | _WRITE), (scratch, files & ~_EXECUTE & ~_MAKE_SPECIAL)]
    for path, access in rules:
        if os.path.exists(path):
            handle = os.open(path, os.O_PATH)
            _call(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", access, handle), 0)
            os.close(handle)
    forbid_new_privileges()
    _call(_RESTRICT, ruleset, 0)
    os.close(ruleset)
