"""Reading a user's file within the size limit, and writing one whole or not at all."""

import contextlib
import gzip
import os
import uuid
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from symbpgm.support.errors import SymbpgmError
from symbpgm.support.limits import DEFAULT, Limits

Pathlike = str | os.PathLike[str]


def read_bytes(path: Path, limits: Limits = DEFAULT) -> bytes:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            content = file.read(limits.file_bytes + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise SymbpgmError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    limits.require("file_bytes", len(content), f"{path}: the file holds at least {{}} bytes")
    return content


def decode(content: bytes, place: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise SymbpgmError(f"{place}:{line}: this is not UTF-8 text. Save the file as UTF-8.") from None


def read_text(path: Path, limits: Limits = DEFAULT) -> str:
    return decode(read_bytes(path, limits), str(path))


@contextlib.contextmanager
def replacing(path: Pathlike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".symbpgm-{uuid.uuid4().hex}.part")
    try:
        if target.exists() and not target.is_file():
            raise SymbpgmError(f"{path}: cannot be written: it is not a plain file.")
        try:
            with draft.open("xb") as file:
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SymbpgmError(f"{path}: cannot be written: {error.strerror}.") from None


def write(path: Pathlike, content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def is_file(path: Pathlike) -> bool:
    """Whether there is something to read there. A name too long to be a path is simply no file."""
    return os.path.exists(path) and not os.path.isdir(path)


def under(folder: Path) -> list[Path]:
    """The files at any depth, in order of their paths."""
    return [path for path in sorted(folder.rglob("*")) if path.is_file()]


def folder(path: Path) -> Path:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SymbpgmError(f"{path}: the folder cannot be made: {error.strerror}.") from None
    return path
