"""Which confinement this machine offers, and what confined code may read."""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import optcourse
from optgrade.course.folder import CourseError

from .runner import landlock

PYTHON = os.path.realpath(sys.executable)

_SYSTEM = [
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/share/fonts",
    "/usr/share/zoneinfo",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/mime.types",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
]


@dataclass(frozen=True)
class Level:
    landlock: bool
    bubblewrap: bool

    def __bool__(self) -> bool:
        return self.landlock or self.bubblewrap

    def __str__(self) -> str:
        if self.landlock and self.bubblewrap:
            return "Landlock and bubblewrap"
        if self.landlock:
            return "Landlock"
        if self.bubblewrap:
            return "bubblewrap"
        return "none. Warning: student code can read and change your files, and use the network"


def level() -> Level:
    """Use all that works here, unless OPTCOURSE_CONFINEMENT names a level."""
    asked = os.environ.get("OPTCOURSE_CONFINEMENT", "auto").lower()
    if asked == "auto":
        return Level(landlock.version() > 0, _has_bubblewrap())
    if asked not in ("landlock", "bubblewrap", "none"):
        raise CourseError(f"OPTCOURSE_CONFINEMENT must be auto, landlock, bubblewrap or none, not {asked!r}.")
    chosen = Level(
        asked == "landlock" and landlock.version() > 0, asked == "bubblewrap" and _has_bubblewrap()
    )
    if not chosen and asked != "none":
        raise CourseError(f"OPTCOURSE_CONFINEMENT asks for {asked}, which does not work on this machine.")
    return chosen


@cache
def _has_bubblewrap() -> bool:
    if not shutil.which("bwrap"):
        return False
    trial = [*bubblewrap([], []), PYTHON, "-S", "-c", "import ctypes"]
    return subprocess.run(trial, env=loader_environment(), capture_output=True).returncode == 0


def nobody_can_run_python() -> bool:
    """Say whether root, with no confinement to hand, can at least run student code as the user nobody."""
    folders = map(Path, [os.path.realpath(sys.base_prefix), tempfile.gettempdir(), *package_folders()])
    ways = (step for folder in folders if folder.exists() for step in (folder, *folder.parents))
    return os.geteuid() == 0 and all(step.stat().st_mode & stat.S_IXOTH for step in ways)


def loader_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}


def package_folders() -> list[str]:
    return [
        os.path.realpath(path) for path in sys.path if Path(path).name in ("site-packages", "dist-packages")
    ]


def _roots() -> list[Path]:
    pythons = [f"{prefix}/{lib}" for prefix in (sys.base_prefix, sys.prefix) for lib in ("lib", "lib64")]
    paths = [*_SYSTEM, *map(os.path.realpath, pythons), *package_folders()]
    return [Path(path) for path in dict.fromkeys(paths) if os.path.exists(path)]


def _hidden(private: Iterable[str]) -> list[Path]:
    """The course, and every copy of this project, where one of them lies inside a readable folder."""
    roots = _roots()
    packages = [Path(folder) for folder in package_folders()]
    packages += [folder for root in roots for folder in root.glob("python3*/*-packages")]
    copies = [folder / name for folder in packages for name in ("optcourse", "optgrade")]
    copies += [Path(optcourse.__file__).parent, Path(__file__).parents[1]]
    paths = {path.resolve() for path in (*map(Path, private), *copies)}
    return [path for path in paths if path.is_dir() and any(root.resolve() in path.parents for root in roots)]


def landlock_paths(private: Iterable[str]) -> tuple[list[str], list[str]]:
    """Return what may be read, and what may only be listed. Landlock can allow but not deny."""
    hidden = _hidden(private)

    def around(path: Path) -> Iterator[Path]:
        if any(path in secret.parents for secret in hidden):
            for child in path.iterdir():
                if not child.is_symlink():
                    yield from around(child)
        elif path not in hidden:
            yield path

    roots = sorted({root.resolve() for root in _roots()})
    readable = {str(path) for root in roots for path in around(root)}
    return [*readable, "/dev/urandom"], [str(root) for root in roots if root.is_dir()]


def bubblewrap(private: Iterable[str], binds: list[str]) -> list[str]:
    """Return the command that runs what follows it with Python's files and `binds`, and nothing else."""
    command = [str(shutil.which("bwrap")), "--unshare-all", "--new-session", "--cap-drop", "ALL"]
    for path in (*map(str, _roots()), PYTHON):
        command += ["--ro-bind", path, path]
    for secret in _hidden(private):
        aliases = {
            root / secret.relative_to(root.resolve()) for root in _roots() if root.resolve() in secret.parents
        }
        for alias in map(str, aliases):
            command += ["--tmpfs", alias, "--remount-ro", alias]
    for device in (os.devnull, "/dev/urandom"):
        command += ["--dev-bind", device, device]
    return [*command, *binds, "--remount-ro", "/", "--chdir", "/"]
