"""The images that an assignment's prose shows."""

import re
from pathlib import Path

from symbpgm.document.blocks import Picture, picture
from symbpgm.runtime import files
from symbpgm.support.errors import LimitError, SymbpgmError, clipped
from symbpgm.support.limits import Limits

_LARGEST = 5_000_000
_OPENINGS = {"png": rb"\x89PNG\r\n", "jpg": rb"\xff\xd8\xff", "svg": rb"(?s)[^<]{0,9}<.{0,2000}?(?<=<)svg\b"}


def require_local(name: str) -> None:
    if re.match(r"[A-Za-z][\w+.-]+:|//", name):
        raise SymbpgmError(
            f"the image {clipped(name)} is not fetched. Save it beside the assignment, and name that file."
        )


def open_image(path: Path, limits: Limits) -> Picture:
    content = files.read_bytes(path, limits)
    if len(content) > _LARGEST:
        raise LimitError(f"{path}: every sheet carries the image, so it may have {_LARGEST:,} bytes at most.")
    for extension, opening in _OPENINGS.items():
        if re.match(opening, content):
            return picture(content, extension)
    raise SymbpgmError(f"{path}: an image must be a PNG, a JPEG or an SVG file.")
