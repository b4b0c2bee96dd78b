"""Bring the newest version of each file into a student's folder, and never write over their work."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path

from .contents import digest, has_all_of
from .manifest import WORK, Handout
from .received import Received, write_whole


class Update:
    """After `run`, `changes` says what was done, and `warnings` what the student should look at."""

    def __init__(self, home: Path, handouts: Iterable[Handout]) -> None:
        self.home, self.received = home, Received.of(home)
        self.handouts = sorted(handouts, key=lambda handout: handout.manifest.made, reverse=True)
        self.changes: list[str] = []
        self.warnings: list[str] = []
        self.program_changed = False

    def run(self) -> None:
        if not self.handouts:
            return
        newest = self.handouts[0].manifest
        # A handout may have only some of the assignments, but it has the whole program.
        work = {name for each in self.handouts for name in each.manifest.files if name.startswith(WORK)}
        for name in sorted({*work, *newest.files}):
            try:
                if name in work:
                    self._bring_work(name)
                else:
                    self._bring_program(name)
            except OSError as error:
                self.warnings.append(
                    f"{name} cannot be updated ({error.strerror}). Close it, and start again."
                )
        if self.program_changed:
            self.changes.append("Updated the library.")
        self.warnings = list(dict.fromkeys(self.warnings))
        self.received.course = newest.course
        self.received.save(self.home)

    def _newest(self, name: str) -> tuple[Handout, bytes | None]:
        """The same handout may be here twice, zipped and unzipped. Read from one that is intact."""
        having = [handout for handout in self.handouts if name in handout.manifest.files]
        copies = (each.read(name) for each in having if each.manifest.made == having[0].manifest.made)
        return having[0], next((content for content in copies if content is not None), None)

    def _is_as_given(self, name: str, path: Path) -> bool:
        given = set(self.received.digests.get(name, []))
        for manifest in (handout.manifest for handout in self.handouts):
            given.update(manifest.earlier.get(name, []), [manifest.files.get(name, "")])
        return _digest_of(path) in given

    def _bring_work(self, name: str) -> None:
        (handout, content), path = self._newest(name), self.home / name
        wanted, made = handout.manifest.files[name], handout.manifest.made
        if path.exists() and made <= self.received.made.get(name, ""):
            return
        self._point_to_work_in_originals(name)
        last_given = self.received.digests.get(name, [])[-1:]
        if content is None:
            self._go_on_from_original(name, handout)
            return
        if not path.exists():
            write_whole(path, content)
            self.changes.append(f"Added {name}.")
        elif _digest_of(path) == wanted:
            pass
        elif self._is_as_given(name, path):
            write_whole(path, content)
            self.changes.append(f"Updated {name}, which you had not changed.")
        elif last_given:
            if last_given != [wanted]:
                self._put_beside(name, content)
        elif not has_all_of(name, path.read_bytes(), content):
            self._put_beside(name, content)
        self.received.add(name, wanted, made)

    def _put_beside(self, name: str, content: bytes) -> None:
        candidates = (_numbered(self.home / name, "new", k) for k in count(1))
        beside = next(path for path in candidates if not path.exists() or self._is_as_given(name, path))
        write_whole(beside, content)
        self.warnings.append(
            f"You have changed {name}, so it is kept. The new one is beside it: {beside.name}."
        )

    def _point_to_work_in_originals(self, name: str) -> None:
        """A student who opened an original, and saved it, would otherwise think their work was gone."""
        for handout in self.handouts:
            if name in handout.manifest.files and handout.place(name).exists() and handout.read(name) is None:
                self.warnings.append(f"You have changed {handout.place(name)}. That work is still there.")

    def _go_on_from_original(self, name: str, handout: Handout) -> None:
        """The newest original has been changed or lost. What was done to it is the student's work."""
        original, path = handout.place(name), self.home / name
        if isinstance(original, Path) and original.is_file() and not path.exists():
            write_whole(path, original.read_bytes())
            self.warnings.append(f"It is copied to {name}. Go on in that one.")
            self.received.add(name, handout.manifest.files[name], handout.manifest.made)
        else:
            self.warnings.append(f"There is no clean {name} to copy. Download the handout into this folder.")

    def _bring_program(self, name: str) -> None:
        (handout, content), path = self._newest(name), self.home / name
        wanted, made = handout.manifest.files[name], handout.manifest.made
        last_made, last_given = self.received.made.get(name, ""), self.received.digests.get(name, [])[-1:]
        edited = bool(last_given) and path.exists() and not self._is_as_given(name, path)
        if made < last_made:
            wanted, made, content = last_given[0], last_made, None
        if _digest_of(path) != wanted:
            if edited and last_given == [wanted]:
                return
            if content is None:
                if self._is_as_given(name, path):  # An older handout was unzipped over it.
                    self.warnings.append("The library is not the newest handout's. Unzip that one again.")
                return
            if edited:
                kept = next(p for k in count(1) if not (p := _numbered(path, "yours", k)).exists())
                path.rename(kept)
                self.warnings.append(f"{name} is new. The one that you had changed is now {kept.name}.")
            write_whole(path, content)
            self.program_changed = True
        # A module that used to be a package would be hidden by it.
        old_package = path.with_suffix("") / "__init__.py"
        if path.suffix == ".py" and old_package.exists():
            old_package.replace(old_package.with_suffix(".old"))
        self.received.add(name, wanted, made)


def _digest_of(path: Path) -> str | None:
    return digest(path.name, path.read_bytes()) if path.is_file() else None


def _numbered(path: Path, word: str, k: int) -> Path:
    return path.with_stem(f"{path.stem}-{word}" if k == 1 else f"{path.stem}-{word}-{k}")
