"""What the sandbox is told when it starts."""

from dataclasses import dataclass


@dataclass
class Startup:
    """How the sandbox confines itself. With `fork`, it forks each session from one preloaded process.

    A sandbox that is `searching` runs no notebooks, but looks for the line of a mistake.
    """

    scratch: str
    preload: list[str]
    fork: bool
    nobody: bool
    seccomp: bool
    landlock: bool
    readable: list[str]
    listable: list[str]
    memory: int
    searching: bool
