"""Open the course in JupyterLab. The first run installs what it needs into .venv, in this folder."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
VENV = HERE / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# The longest path that the packages add to this folder's is 161 characters. Windows allows 260 in all.
ROOM_FOR_PATHS = 170


def require_room_for_long_paths() -> None:
    trial = HERE / ("x" * ROOM_FOR_PATHS)
    try:
        trial.touch()
        trial.unlink()
    except PermissionError:
        sys.exit("This folder cannot be written to. Unzip the handout into a folder of your own.")
    except OSError:
        sys.exit(r"This folder's path is too long. Move it somewhere shorter, such as C:\optcourse.")


def install() -> None:
    import tomllib

    print("Setting up. This takes a few minutes, once.", flush=True)
    require_room_for_long_paths()
    project = tomllib.loads((HERE / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    packages = [*project["dependencies"], *project["optional-dependencies"]["lab"]]
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", *packages]):
        sys.exit("Setting up failed. Check your connection, and run this again.")
    link_library()


def link_library() -> None:
    """The link is relative, so it is ASCII. Python on Windows misreads one to a folder such as Zoë."""
    site_packages = Path(sysconfig.get_path("purelib", "venv", vars={"base": str(VENV)}))
    (site_packages / "optcourse.pth").write_text(os.path.relpath(HERE / "lib", site_packages) + "\n")


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (a student may run this with any Python)
        sys.exit(f"This course needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    installed = VENV / "installed.txt"
    wanted = f"{HERE}\n{(HERE / 'pyproject.toml').read_text(encoding='utf-8')}"
    if not installed.exists() or installed.read_text(encoding="utf-8") != wanted:
        install()
        installed.write_text(wanted, encoding="utf-8")

    os.chdir(HERE)
    start_page = "--LabApp.default_url=/lab/tree/lectures/00-start.ipynb"
    command = [str(PYTHON), "-m", "jupyterlab", start_page, *sys.argv[1:]]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main()
