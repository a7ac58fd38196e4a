"""Opening a model from a file, from text or from the bundled examples."""

import re
from collections.abc import Callable
from importlib import resources
from pathlib import Path

from symbpgm.formats import bif, dimacs, hugin, own_yaml, uai, xdsl, xml_tree, xmlbif
from symbpgm.model.builder import from_data
from symbpgm.model.model import Model
from symbpgm.runtime import files
from symbpgm.support.errors import SymbpgmError, nearest, unknown
from symbpgm.support.limits import DEFAULT, Limits


def _read_typed(text: str, source: str, strict: bool) -> Model:
    """A graph or a factorization typed on its own."""
    key = "factorization" if re.search(r"\w\(", text) else "graph"
    return from_data({key: text})


def _read_xml(content: str | bytes, source: str, strict: bool) -> Model:
    """The root element tells the two formats apart, as both may end in .xml."""
    root = xml_tree.parse(content, source)
    readers = {"bif": xmlbif.read, "smile": xdsl.read}
    if root.tag not in readers:
        raise SymbpgmError(f"{root.place.place}: the root is <{root.tag}>. XMLBIF has <BIF> there, and XDSL <smile>.")
    return readers[root.tag](root, source, strict)


READERS: dict[str, Callable[[str, str, bool], Model]] = {
    "yaml": own_yaml.read,
    "bif": bif.read,
    "xmlbif": _read_xml,
    "net": hugin.read,
    "xdsl": _read_xml,
    "uai": uai.read,
    "dimacs": dimacs.read,
    "formula": dimacs.read_typed,
    "graph": _read_typed,
}
EXTENSIONS = {
    ".yaml": "yaml",
    ".yml": "yaml",
    ".bif": "bif",
    ".cnf": "dimacs",
    ".wcnf": "dimacs",
    ".dimacs": "dimacs",
    ".xmlbif": "xmlbif",
    ".bifxml": "xmlbif",
    ".xml": "xmlbif",
    ".net": "net",
    ".xdsl": "xdsl",
    ".uai": "uai",
}
_OPENING_LENGTH = 20_000
# What gives a format away, where no extension names it. The first that matches counts.
_SIGNS = {
    "xmlbif": re.compile(r"\A\s*<[?!\w]"),
    "uai": re.compile(r"\A\s*(?:MARKOV|BAYES)\s+[0-9#]"),
    "net": re.compile(r"^[ \t]*(?:net|(?:discrete )?node \w+)\s*\{", re.MULTILINE),
    "bif": re.compile(r"^[ \t]*(?:network|variable)\b[^:{]{0,200}\{", re.MULTILINE),
    "dimacs": re.compile(r"^[ \t]*p[ \t]+\w*cnf\b", re.MULTILINE),
    "formula": re.compile(r"\A(?![^:：]*+[:：])(?!.*?\w\().*?(?:[&|∧∨¬~]|\b(?:and|or)\b)", re.DOTALL),
    "graph": re.compile(r"\A(?![^:：]*+[:：]).*?(?:->|<-|--|[→←—(])", re.DOTALL),
}


def extension_of(path: files.Pathlike) -> str:
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def examples() -> list[str]:
    """The names of the bundled models, any of which `load` accepts."""
    folder = resources.files("symbpgm") / "bundled"
    return sorted(file.name.removesuffix(".yaml") for file in folder.iterdir() if file.name.endswith(".yaml"))


def example_text(name: str) -> str:
    if name not in examples():
        raise SymbpgmError(unknown("example", name, examples()))
    return (resources.files("symbpgm") / "bundled" / f"{name}.yaml").read_text(encoding="utf-8")


def load(
    path: files.Pathlike, *, evidence: files.Pathlike | None = None, strict: bool = False, limits: Limits = DEFAULT
) -> Model:
    """The model in a file of any supported format, or the bundled example of that name.

    With `strict`, an imported row that does not sum to exactly 1 is refused instead of rescaled. `evidence` is a UAI
    evidence file, whose observations become factors of 0 and 1.
    """
    model = _opened(path, strict, limits)
    if evidence is None:
        return model
    return uai.with_evidence(model, files.read_text(Path(evidence), limits), str(evidence))


def _opened(path: files.Pathlike, strict: bool, limits: Limits) -> Model:
    file, name = Path(path), str(path)
    if not files.is_file(file):
        if name in examples():
            return own_yaml.read(example_text(name), name, strict)
        guess = nearest(file.name, examples())
        hint = f"Did you mean the example '{guess}'?" if guess else "`symbpgm examples` lists the bundled models."
        raise SymbpgmError(f"{name}: there is no such file or bundled example. {hint}")
    content = files.read_bytes(file, limits)
    kind = EXTENSIONS.get(extension_of(file))
    if kind in ("xmlbif", "xdsl"):
        return _read_xml(content, name, strict)  # XML names its own encoding
    text = files.decode(content, name)
    return READERS[kind or _recognized(text)](text, name, strict)


def loads(text: str, *, format: str | None = None, strict: bool = False) -> Model:
    """The model in some text. The format is recognized where it is not given."""
    if format is not None and format not in READERS:
        raise SymbpgmError(unknown("format", format, READERS))
    text = text.removeprefix("\ufeff")
    return READERS[format or _recognized(text)](text, "<text>", strict)


def _recognized(text: str) -> str:
    for kind, sign in _SIGNS.items():
        if sign.search(text[:_OPENING_LENGTH]):
            return kind
    return "yaml"


def load_or_typed(
    argument: str, *, evidence: str | None = None, strict: bool = False, limits: Limits = DEFAULT
) -> Model:
    """A file or an example, or else a model typed in the argument itself."""
    is_file_name = files.is_file(argument) or re.search(r"\.[A-Za-z]\w*$", argument)
    if not is_file_name and evidence is None and _recognized(argument) != "yaml":
        return loads(argument)
    return load(argument, evidence=evidence, strict=strict, limits=limits)
