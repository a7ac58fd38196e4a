"""Writing the site, as a folder or as a SCORM 1.2 package."""

import hashlib
import json
import warnings
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from symbpgm.classroom.assignment import Assignment
from symbpgm.classroom.assignment_file import read_assignment
from symbpgm.classroom.platforms.archives import zipped
from symbpgm.classroom.preparing import prepare
from symbpgm.formats import yaml_data
from symbpgm.model.located import as_typed, mapping
from symbpgm.render import math_font
from symbpgm.runtime import files
from symbpgm.support.errors import SymbpgmError, SymbpgmWarning, listed, printable
from symbpgm.support.templates import template
from symbpgm.web.page import page_files
from symbpgm.web.requests import Host
from symbpgm.web.site.bundles import engine_files

_PRIVATE_KEYS = ("seed", "students", "columns")
_FOR_PRACTICE = "practice"
_OUR_OWN_FILE = "engine/first.bin"


def _plain(item: object) -> object:
    """As JSON holds it, and without what an essay's marker should look for."""
    if isinstance(item, Mapping):
        return {as_typed(key): "" if key == "essay" else _plain(value) for key, value in item.items()}
    return list(map(_plain, item)) if isinstance(item, list) else item


def _without_comments(path: Path) -> bytes:
    """An instructor may note an answer in a model file."""
    if path.suffix.lower() not in (".yaml", ".yml"):
        return path.read_bytes()
    return json.dumps(_plain(yaml_data.parse(files.read_text(path), str(path))), ensure_ascii=False, indent=1).encode()


def _public_files(assignment: Assignment) -> tuple[dict[str, bytes], dict[str, str], bool]:
    """The assignment without its roster and its seed, the files that it then needs, and whether its variants are others."""
    data = mapping(yaml_data.parse(files.read_text(assignment.path), str(assignment.path)), "an assignment")
    # An assignment with a roster is graded, and its variants stay its own even where it has no seed.
    hides_the_seed = "seed" in data or "students" in data
    public = {key: value for key, value in data.items() if key not in _PRIVATE_KEYS} | {"title": assignment.title}
    if hides_the_seed:
        public["seed"] = _FOR_PRACTICE if data.get("seed") != _FOR_PRACTICE else "0"
    text = json.dumps(_plain(public), ensure_ascii=False, indent=1).encode()
    with files.scratch({"assignment.yaml": text}) as folder:
        needed = read_assignment(
            folder / "assignment.yaml", assignment.limits, assignment.path.parent.joinpath
        ).named_files
    stored = {name: f"file-{place}{''.join(path.suffixes[-2:])}" for place, (name, path) in enumerate(needed.items())}
    return (
        {"assignment.yaml": text} | {stored[name]: _without_comments(path) for name, path in needed.items()},
        stored,
        hides_the_seed,
    )


def site_files(assignment: Assignment | None, runtime: Path | None) -> dict[str, bytes]:
    own: dict[str, bytes] = {}
    stored: dict[str, str] = {}
    hides_the_seed = False
    font = math_font.usual()
    if assignment:
        prepare(assignment)
        own, stored, hides_the_seed = _public_files(assignment)
    with files.scratch(own) as folder:
        public = assignment and read_assignment(
            folder / "assignment.yaml", locate=lambda name: folder / stored.get(name, "none")
        )
        site = page_files(Host(font, public, hides_the_seed), "browser", None, has_review=False)
    own["settings.json"] = json.dumps({"font": font, "files": stored, "hides_the_seed": hides_the_seed}).encode()
    site |= engine_files(runtime, own)
    # A browser renews what it keeps for offline use when this script changes.
    version = hashlib.sha256(b"".join(content for _, content in sorted(site.items()))).hexdigest()[:16]
    kept = json.dumps({"version": version, "files": ["./", *sorted(site)]})
    site["offline.js"] = site["offline.js"].replace(b'{ version: "", files: [""] }', kept.encode())
    return site


def _warn_of_open_keys(assignment: Assignment) -> None:
    same_for_all = [each.id for each in assignment.problems if each.variation is None and each.asked_parts]
    if same_for_all and assignment.roster.ids:
        message = f"these problems do not vary, so the site shows the solutions to your sheets: {listed(same_for_all)}."
        warnings.warn(message, SymbpgmWarning, stacklevel=3)


def _require_no_loss(output: Path, names: Iterable[str]) -> None:
    """Only an earlier site is written over."""
    if output.suffix.lower() == ".zip":
        is_ours = zipfile.is_zipfile(output) and zipfile.Path(output, _OUR_OWN_FILE).exists()
        in_the_way = [output] if output.exists() else []
    else:
        is_ours = (output / _OUR_OWN_FILE).exists()
        in_the_way = [output / name for name in sorted(names) if (output / name).exists()]
    if in_the_way and not is_ours:
        raise SymbpgmError(f"{in_the_way[0]} would be replaced, and is no part of an earlier site. Choose another -o.")


def write_site(assignment: Assignment | None, output: Path, runtime: Path | None) -> int:
    """Gives its size in bytes."""
    if assignment:
        _warn_of_open_keys(assignment)
    _require_no_loss(output, ["index.html"])  # before the engine is built, which takes a while
    site = site_files(assignment, runtime)
    _require_no_loss(output, site)
    if output.suffix.lower() == ".zip":
        title = printable(assignment.title) if assignment else "symbpgm"
        manifest = template("symbpgm.web.site", "imsmanifest.xml").render(title=title, names=sorted(site))
        files.write(output, zipped([("imsmanifest.xml", manifest.encode()), *sorted(site.items())]))
    else:
        files.folder(output / "engine")
        # The page comes last, so that it never names what is not there yet.
        for name in sorted(site, key=lambda name: (name in ("index.html", "offline.js"), name != _OUR_OWN_FILE)):
            files.write(output / name, site[name])
    return sum(map(len, site.values()))
