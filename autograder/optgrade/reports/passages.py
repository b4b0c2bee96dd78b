"""The text of a Markdown cell, with the pictures that it shows."""

import mimetypes
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from optgrade.course.archive import Entry
from optgrade.course.notebooks import Cell


@dataclass
class Passage:
    """`pictures` maps an address in the text to a data URL."""

    text: str
    pictures: dict[str, str]

    @classmethod
    def of(cls, cell: Cell, beside: Sequence[Entry] = ()) -> "Passage":
        """`beside` are the files in the notebook's folder."""
        if cell["cell_type"] == "code":
            return cls(f"~~~~~~\n{cell['source']}\n~~~~~~", {})
        pictures = {
            f"attachment:{name}": f"data:{kind};base64,{''.join(data)}"
            for name, bundle in cell.get("attachments", {}).items()
            for kind, data in bundle.items()
            if kind.startswith("image/")
        }
        for file in beside:
            kind = mimetypes.guess_type(file.name)[0] or ""
            if kind.startswith("image/") and file.name in unquote(cell["source"]):
                data_url = f"data:{kind};base64,{b64encode(file.read()).decode()}"
                pictures[file.name] = pictures[f"./{file.name}"] = data_url
        return cls(cell["source"], pictures)
