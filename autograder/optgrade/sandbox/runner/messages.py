"""What crosses the wall between the judge and the sandbox."""

from dataclasses import dataclass


@dataclass
class Startup:
    """How the sandbox confines itself. With `fork`, it forks each session from one preloaded process."""

    scratch: str
    preload: list[str]
    fork: bool
    nobody: bool
    seccomp: bool
    landlock: bool
    readable: list[str]
    listable: list[str]
