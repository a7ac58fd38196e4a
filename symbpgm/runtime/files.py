"""Reading a user's file within the size limit, and writing one whole or not at all."""

import bz2
import contextlib
import functools
import gzip
import lzma
import os
import shutil
import tempfile
import uuid
import zlib
from collections.abc import Callable, Iterator, Mapping
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO

from symbpgm.support.errors import SymbpgmError
from symbpgm.support.limits import DEFAULT, Limits

Pathlike = str | os.PathLike[str]
_OPENERS: dict[str, Callable[[Path], BufferedIOBase]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": functools.partial(gzip.compress, mtime=0),
    ".xz": lzma.compress,
    ".bz2": bz2.compress,
}


def _open_plain(path: Path) -> BufferedIOBase:
    return path.open("rb")


def read_bytes(path: Path, limits: Limits = DEFAULT) -> bytes:
    try:
        with _OPENERS.get(path.suffix.lower(), _open_plain)(path) as file:
            content = file.read(limits.file_bytes + 1)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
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
                # Before anything is written, so that private grades are never open to others.
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SymbpgmError(f"{path}: cannot be written: {error.strerror}.") from None


def write(path: Pathlike, content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextlib.contextmanager
def scratch(contents: Mapping[str, bytes]) -> Iterator[Path]:
    """A folder with these files, which is gone afterwards."""
    with tempfile.TemporaryDirectory() as name:
        for file, content in contents.items():
            write(Path(name, file), content)
        yield Path(name)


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
