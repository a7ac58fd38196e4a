"""The engine's files in a few archives: what a first verdict needs, and what is fetched only when it is imported."""

import gzip
import importlib.metadata
import io
import json
import re
import tarfile
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from importlib import resources
from pathlib import Path, PurePosixPath

from symbpgm.classroom.platforms.archives import zipped
from symbpgm.classroom.variants.variant import digest
from symbpgm.runtime import files, programs
from symbpgm.support.errors import SymbpgmWarning
from symbpgm.web.site import downloads

Files = dict[str, bytes]
# These are plain Python, and are taken from this very installation.
_LIBRARIES = (
    *("sympy", "mpmath", "networkx", "PyYAML", "Jinja2", "MarkupSafe", "rich", "lazy_loader", "packaging", "pydot"),
    *("pyparsing", "markdown-it-py", "mdurl", "mdit-py-plugins", "latex2mathml"),
)
_RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide-lock.json")
_STANDARD = "python_stdlib.zip"
_MODULE = "pyodide.asm.wasm"
_UNNEEDED = re.compile(
    r"(?:^|/)(?:tests|benchmarks|__pycache__|f2py|include|\.\.)/|\.(?:pyi|pxd|a|c|h|pyd)$|/(?:RECORD|direct_url\.json)$"
)
_LICENCE = re.compile(r"\.dist-info/.*(?:LICEN[CS]E|COPYING)", re.IGNORECASE)


def _unzipped(content: bytes) -> Files:
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {
        name: archive.read(name) for name in archive.namelist() if not name.endswith("/") and not _UNNEEDED.search(name)
    }


def _installed() -> Iterator[tuple[str, bytes]]:
    for library in _LIBRARIES:
        for path in importlib.metadata.files(library) or ():
            if not _UNNEEDED.search(path.as_posix()) and path.suffix != ".so":
                yield path.as_posix(), path.read_binary()


def _our_own() -> Files:
    package = Path(__file__).parents[2]
    paths = (
        path for path in files.under(package) if not {"__pycache__", "static"} & set(path.relative_to(package).parts)
    )
    return {path.relative_to(package.parent).as_posix(): path.read_bytes() for path in paths}


def _module(path: str) -> str | None:
    """The name by which the file is imported."""
    *folders, name = PurePosixPath(path).parts
    if not name.endswith((".py", ".pyc", ".so")):
        return None
    stem = name.partition(".")[0]
    return ".".join(folders if stem == "__init__" else [*folders, stem])


def _compiled(runtime: Files, libraries: Files, ours: Files) -> tuple[Files, Files, set[str]]:
    """The standard library and all else as bytecode, with the modules of a first verdict.

    Only Pyodide's own Python writes bytecode that it reads, so node runs that. The libraries' is kept for the next time.
    """
    kept = programs.cache() / f"compiled-{digest(downloads.PYODIDE, downloads.NUMPY, sorted(libraries))}.zip"
    inputs = runtime | {"ours.zip": zipped(ours.items(), zipfile.ZIP_STORED)}
    if files.is_file(kept):
        inputs["libraries-compiled.zip"] = files.read_bytes(kept)
    else:
        standard = {f"standard/{name}": content for name, content in _unzipped(runtime[_STANDARD]).items()}
        inputs["libraries.zip"] = zipped((libraries | standard).items())
    scripts = {
        name: (resources.files("symbpgm.web.site") / name).read_bytes() for name in ("compiling.mjs", "compiling.py")
    }
    with files.scratch(inputs | scripts) as folder:
        programs.run("compiling the engine", "node", folder / "compiling.mjs", folder)
        results = {
            name: files.read_bytes(folder / name)
            for name in ("libraries-compiled.zip", "ours-compiled.zip", "first.json")
        }
    files.write(kept, results["libraries-compiled.zip"])
    every = _unzipped(results["libraries-compiled.zip"])
    standard = {name.removeprefix("standard/"): every.pop(name) for name in list(every) if name.startswith("standard/")}
    own = zipfile.ZipFile(io.BytesIO(results["ours-compiled.zip"]))
    return standard, every | {name: own.read(name) for name in own.namelist()}, set(json.loads(results["first.json"]))


def _end_to_end(members: Files) -> bytes:
    """A line of JSON with each name and size, and then the contents. The page splits this far faster than Python unzips."""
    names = sorted(members)
    sizes = json.dumps([(name, len(members[name])) for name in names])
    return b"".join([sizes.encode(), b"\n", *(members[name] for name in names)])


def engine_files(folder: Path | None, own_files: Mapping[str, bytes]) -> Files:
    """`own_files` go into the engine's home folder. `folder` may hold what would else be downloaded."""
    with tarfile.open(fileobj=io.BytesIO(downloads.content_of(downloads.PYODIDE, folder))) as archive:
        members = {name: archive.extractfile(f"package/{name}") for name in (*_RUNTIME, _STANDARD, _MODULE)}
        runtime = {name: member.read() for name, member in members.items() if member}
    libraries = dict(_installed()) | _unzipped(downloads.content_of(downloads.NUMPY, folder))
    later = {each.name: _unzipped(downloads.content_of(each, folder)) for each in (downloads.FLINT, downloads.SAT)}
    licences = {
        name: content
        for each in (libraries, *later.values())
        for name, content in each.items()
        if _LICENCE.search(name)
    }
    if programs.is_installed("node"):
        standard, every, first = _compiled(runtime, libraries, _our_own())
        runtime[_STANDARD] = zipped(standard.items(), zipfile.ZIP_STORED)
        is_later = {
            name
            for name in every
            if (module := _module(name)) and module not in first and not name.startswith("symbpgm/")
        }
        later["rest"] = {name: every.pop(name) for name in sorted(is_later)}
    else:
        warnings.warn(
            "without Node.js the engine is not compiled, and takes three times as long to start.", SymbpgmWarning, 2
        )
        every = libraries | _our_own()
    homes = {
        module: f"{bundle}.zip" for bundle, members in later.items() for name in members if (module := _module(name))
    }
    every |= {"later.json": json.dumps(homes).encode(), **own_files}
    site = {name: runtime[name] for name in _RUNTIME}
    at_once = {name: runtime[name] for name in (_MODULE, _STANDARD)}
    at_once["first"] = _end_to_end(every)
    # A static host may not compress, so the page unpacks these itself. A host might serve a .gz as something else.
    site |= {f"{name}.bin": gzip.compress(content, 6, mtime=0) for name, content in at_once.items()}
    site |= {f"{bundle}.zip": zipped(sorted(members.items())) for bundle, members in later.items()}
    notice = (resources.files("symbpgm.web.site") / "notice.txt").read_bytes()
    site["licences.txt"] = b"\n\n".join(
        [notice, *(name.encode() + b"\n\n" + text for name, text in sorted(licences.items()))]
    )
    return {f"engine/{name}": content for name, content in site.items()}
