"""What a student's folder has been given. No zip has this file, so unzipping leaves it alone."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

RECORD = ".handouts.json"


@dataclass
class Received:
    """For each path, `digests` has every version given, the newest last, and `made` that one's time."""

    course: str = ""
    digests: dict[str, list[str]] = field(default_factory=dict)
    made: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, home: Path) -> "Received":
        """Without a record, a file counts as the student's own unless a handout knows it."""
        try:
            stored = json.loads((home / RECORD).read_bytes())
            return cls(stored["course"], stored["digests"], stored["made"])
        except (OSError, ValueError, KeyError, TypeError):
            return cls()

    def add(self, name: str, digest: str, made: str) -> None:
        self.digests[name] = [*(other for other in self.digests.get(name, []) if other != digest), digest]
        self.made[name] = made

    def save(self, home: Path) -> None:
        write_whole(home / RECORD, json.dumps(asdict(self)).encode())


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that a run that is stopped leaves all of it or none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        if path.exists():
            partial.chmod(path.stat().st_mode)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
