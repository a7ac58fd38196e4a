"""Writing a model in the format that a file's extension names."""

from collections.abc import Callable
from pathlib import Path

from symbpgm.formats import bif, dimacs, hugin, own_yaml, uai, xdsl, xmlbif
from symbpgm.formats.loading import EXTENSIONS, extension_of
from symbpgm.model.model import Model
from symbpgm.runtime import files
from symbpgm.support.errors import SymbpgmError, unknown

WRITERS: dict[str, Callable[[Model], str]] = {
    "yaml": own_yaml.write,
    "bif": bif.write,
    "xmlbif": xmlbif.write,
    "net": hugin.write,
    "xdsl": xdsl.write,
    "uai": uai.write,
    "dimacs": dimacs.write,
}


def dumps(model: Model, format: str = "yaml") -> str:
    """The model as the text of a file. A SymbpgmWarning says what the format could not hold."""
    if format not in WRITERS:
        raise SymbpgmError(unknown("format", format, WRITERS))
    return WRITERS[format](model)


def save(model: Model, path: files.Pathlike) -> None:
    """Write the model in the format that the extension names, compressed if that ends in .gz, .xz or .bz2."""
    extension = extension_of(path)
    if extension not in EXTENSIONS:
        raise SymbpgmError(f"{path}: {unknown('extension', extension, EXTENSIONS)}")
    content = dumps(model, EXTENSIONS[extension]).encode()
    compress = files.COMPRESSORS.get(Path(path).suffix.lower())
    files.write(path, compress(content) if compress else content)
