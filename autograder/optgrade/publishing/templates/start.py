"""Open the course in JupyterLab. The first run installs what it needs into .venv, in this folder."""

import os
import subprocess
import sys
import venv
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 (a student may run this with any Python)
    sys.exit(f"This course needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")

here = Path(__file__).resolve().parent
python = here / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
installed = here / ".venv" / "installed.txt"
wanted = f"{here}\n{(here / 'pyproject.toml').read_text(encoding='utf-8')}"

if not installed.exists() or installed.read_text(encoding="utf-8") != wanted:
    print("Setting up. This takes a few minutes, once.", flush=True)
    venv.create(here / ".venv", with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([python, "-m", "pip", "install", "--quiet", "--editable", here]):
        sys.exit("Setting up failed. Check your connection, and run this again.")
    installed.write_text(wanted, encoding="utf-8")

os.chdir(here)
command = [
    str(python),
    "-m",
    "jupyterlab",
    "--LabApp.default_url=/lab/tree/lectures/00-start.ipynb",
    *sys.argv[1:],
]
if os.name == "nt":
    sys.exit(subprocess.call(command))
os.execv(python, command)
