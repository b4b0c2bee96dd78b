"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Assignment = Annotated[str, Argument(metavar="HW", help="The assignment, such as hw2.")]
Output = Annotated[Path, Option("--output", "-o", help="The file to write.", dir_okay=False)]
