"""Pyodide, and the libraries that are compiled for it. Each is fetched once, and checked by its hash at every use."""

import hashlib
import sys
from pathlib import Path
from typing import NamedTuple

from symbpgm.runtime import files, programs
from symbpgm.support.errors import SymbpgmError

_PLATFORM = "pyemscripten_2026_0_wasm32"


class Download(NamedTuple):
    name: str
    version: str
    sha256: str

    @property
    def file(self) -> str:
        if self == PYODIDE:
            return f"{self.name}-{self.version}.tgz"
        return f"{self.name}-{self.version}-cp314-cp314-{_PLATFORM}.whl"


PYODIDE = Download("pyodide", "314.0.8", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb")
NUMPY = Download("numpy", "2.6.0rc1", "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8")
FLINT = Download("python_flint", "0.9.0", "b31f5c00e0e36040ab58d00b3025156e20869b990d776e4bf90f870b1ee11ad3")
SAT = Download("python_sat", "1.9.dev27", "839eb452b1793d37fa70292297cfec7b8783d04e1bc5ccf06428e4a83b98a0cb")


def content_of(download: Download, folder: Path | None) -> bytes:
    """From the user's own folder if it has the file, and else from the cache, which npm or pip fills."""
    own = folder / download.file if folder else None
    path = own if own and files.is_file(own) else programs.cache() / download.file
    content = files.read_bytes(path) if files.is_file(path) else _fetched(download)
    if hashlib.sha256(content).hexdigest() != download.sha256:
        raise SymbpgmError(f"{path} is not the file that was published. Delete it, and try again.")
    if not files.is_file(path):
        files.write(path, content)
    return content


def _fetched(download: Download) -> bytes:
    what = f"fetching {download.file}"
    with files.scratch({}) as folder:
        if download != PYODIDE:
            options = [
                "--quiet",
                "--no-deps",
                "--only-binary=:all:",
                f"--platform={_PLATFORM}",
                "--python-version=3.14",
            ]
            programs.run(
                what,
                sys.executable,
                "-m",
                "pip",
                "download",
                *options,
                "--dest",
                folder,
                f"{download.name}=={download.version}",
            )
        elif programs.is_installed("npm"):
            programs.run(what, "npm", "pack", f"{download.name}@{download.version}", "--pack-destination", folder)
        else:
            raise SymbpgmError(
                f"a site needs {download.file}, which is a package of npm. Install Node.js, which has npm, "
                "or put that file in a folder and name the folder with --runtime."
            )
        return files.read_bytes(folder / download.file)
