"""Running another program, and the folder that keeps what was downloaded."""

import shutil
import subprocess
from pathlib import Path

from symbpgm.runtime import files
from symbpgm.support.errors import SymbpgmError, clipped


def is_installed(program: str) -> bool:
    return shutil.which(program) is not None


def run(what: str, program: str, *arguments: str | Path) -> None:
    done = subprocess.run(
        [shutil.which(program) or program, *arguments], capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise SymbpgmError(f"{what} failed: {clipped(done.stderr.strip()[-600:], 600)}")


def cache() -> Path:
    import platformdirs

    return files.folder(platformdirs.user_cache_path("symbpgm"))
