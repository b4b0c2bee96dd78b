"""Put parts of the installed project into a zip."""

import io
import re
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib import import_module, metadata
from pathlib import Path

from .folder import write_whole


@contextmanager
def writing_zip(output: Path) -> Iterator[zipfile.ZipFile]:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        yield archive
    write_whole(output, content.getvalue())


def add_package(archive: zipfile.ZipFile, package: str, folder: str) -> None:
    """Add a package's code. An installed optgrade's starter course holds solutions, and stays out."""
    root = Path(str(import_module(package).__file__)).parent
    for path in sorted(root.rglob("*.py")):
        if "starter" not in path.relative_to(root).parts:
            archive.write(path, f"{folder}/{path.relative_to(root.parent).as_posix()}")


def add_script(archive: zipfile.ZipFile, script: Path) -> None:
    """Add a file at the zip's root, with the right to run it."""
    member = zipfile.ZipInfo(script.name)
    member.external_attr = 0o100755 << 16
    archive.writestr(member, script.read_bytes())


def requirements(names: Collection[str]) -> list[str]:
    """Return the project's own version bounds for these packages."""
    return [line for line in metadata.requires("optcourse") or [] if re.split(r"[^\w-]", line)[0] in names]
