"""Writing the site, as a folder or as a SCORM 1.2 package."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from symbpgm.classroom.assignment import Assignment
from symbpgm.classroom.assignment_file import read_assignment
from symbpgm.classroom.platforms.archives import zipped
from symbpgm.classroom.preparing import prepare
from symbpgm.formats import yaml_data
from symbpgm.model.located import as_typed, mapping
from symbpgm.render import math_font
from symbpgm.runtime import files
from symbpgm.support.errors import printable
from symbpgm.support.templates import template
from symbpgm.web.page import page_files
from symbpgm.web.requests import Host
from symbpgm.web.site.bundles import engine_files

_PRIVATE_KEYS = ("seed", "students", "columns")
_FOR_PRACTICE = "practice"


def _plain(item: object) -> object:
    """As JSON holds it, and without what an essay's marker should look for."""
    if isinstance(item, Mapping):
        return {as_typed(key): "" if key == "essay" else _plain(value) for key, value in item.items()}
    return list(map(_plain, item)) if isinstance(item, list) else item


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
        {"assignment.yaml": text} | {stored[name]: path.read_bytes() for name, path in needed.items()},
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


def write_site(assignment: Assignment | None, output: Path, runtime: Path | None) -> int:
    """Gives its size in bytes."""
    site = site_files(assignment, runtime)
    if output.suffix.lower() == ".zip":
        title = printable(assignment.title) if assignment else "symbpgm"
        manifest = template("symbpgm.web.site", "imsmanifest.xml").render(title=title, names=sorted(site))
        files.write(output, zipped([("imsmanifest.xml", manifest.encode()), *sorted(site.items())]))
    else:
        files.folder(output / "engine")
        # The page comes last, so that it never names what is not there yet.
        for name in sorted(site, key=lambda name: name in ("index.html", "offline.js")):
            files.write(output / name, site[name])
    return sum(map(len, site.values()))
