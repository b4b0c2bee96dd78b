"""Ask the student which folder is theirs, update it, and tell them what changed."""

import sys
from contextlib import ExitStack
from datetime import date
from pathlib import Path

from .finding import folders_in_use_beside, handouts_for, is_in_use
from .manifest import handouts_in
from .updating import Update

NEWS = "whats-new.txt"


def choose_home(here: Path) -> Path:
    """A system may unzip a later handout into a new folder, inside the student's or beside it."""
    if is_in_use(here):
        return here
    if is_in_use(here.parent):
        return here.parent
    folders = folders_in_use_beside(here)
    if not folders:
        return here
    if not (sys.stdin and sys.stdin.isatty()):
        print(f'To add this handout to your earlier work, run: python start.py --into "{folders[0]}"')
        return here
    choices = {str(k): folder for k, folder in enumerate([*folders, here], start=1)}
    print("Which folder should this handout go into? Your work in it is kept.")
    for number, folder in choices.items():
        print(f"  {number}. {folder}", "(start afresh)" if folder == here else "(your earlier work)")
    while (answer := input("Type a number, or press Enter for 1: ").strip() or "1") not in choices:
        print(f"There is no folder {answer}.")
    return choices[answer]


def update(home: Path, here: Path) -> Update:
    is_first = not is_in_use(home)
    with ExitStack() as open_zips:
        found = [*handouts_for(home, open_zips), *(handouts_in(here) if here != home else [])]
        done = Update(home, found)
        done.run()
    news = done.warnings if is_first else [*done.warnings, *done.changes]
    if is_first:
        print(f"The lectures and assignments are now in {home}.", flush=True)
    if news:
        print(f"In {home}:", *news, sep="\n  ", flush=True)
        # JupyterLab's log soon fills the terminal.
        earlier = (home / NEWS).read_bytes() if (home / NEWS).exists() else b""
        (home / NEWS).write_bytes(
            "\n".join([str(date.today()), *news, "\n"]).encode(errors="replace") + earlier
        )
    return done
