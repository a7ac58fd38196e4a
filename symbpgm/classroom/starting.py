"""A commented assignment to start from."""

import os
from importlib import resources
from pathlib import Path

from symbpgm.runtime import files
from symbpgm.support.errors import SymbpgmError, printable


def write_starter(path: Path, language: str) -> None:
    if os.path.lexists(path):
        raise SymbpgmError(f"{path} exists, and is left as it is. Name another file.")
    starter = (resources.files("symbpgm.classroom") / "starters" / f"{language}.yaml").read_text(encoding="utf-8")
    files.write(path, starter.replace("THIS.yaml", printable(path.name).replace("\n", " ")))
