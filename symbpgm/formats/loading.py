"""Opening a model from a file, from text or from the bundled examples."""

import codecs
import pkgutil
import re
from collections.abc import Callable
from importlib import resources
from pathlib import Path

from symbpgm.formats.table_orders import TABLE_ORDERS
from symbpgm.model.builder import from_data
from symbpgm.model.model import Model
from symbpgm.runtime import files
from symbpgm.support.errors import SymbpgmError, nearest, unknown
from symbpgm.support.limits import DEFAULT, Limits


def _read_typed(text: str, source: str, strict: bool) -> Model:
    """A graph or a factorization typed on its own."""
    key = "factorization" if re.search(r"\w\(", text) else "graph"
    return from_data({key: text})


def _read_xml(content: str | bytes, source: str, strict: bool, order: str | None = None) -> Model:
    """The root element tells the two formats apart, as both may end in .xml."""
    from symbpgm.formats import xdsl, xml_tree, xmlbif

    root = xml_tree.parse(content, source)
    if root.tag == "smile":
        return xdsl.read(root, source, strict, order)
    if root.tag not in ("bif", "network"):
        raise SymbpgmError(f"{root.place.place}: the root is <{root.tag}>. XMLBIF has <BIF> there, and XDSL <smile>.")
    _require_no_order(order, source)
    return xmlbif.read(root, source, strict)


def _require_no_order(order: str | None, source: str) -> None:
    if order not in (None, "standard"):
        raise SymbpgmError(f"{source}: --table-order is for XDSL and UAI files, and this is neither.")


# Each is imported when a file needs it, which keeps the command quick to start.
_READERS = {
    "yaml": "own_yaml:read",
    "bif": "bif:read",
    "xmlbif": "loading:_read_xml",
    "net": "hugin:read",
    "xdsl": "loading:_read_xml",
    "uai": "uai:read",
    "dne": "netica:read",
    "dsc": "dsc:read",
    "dsl": "genie_dsl:read",
    "dimacs": "dimacs:read",
    "dagitty": "dagitty:read",
    "dot": "dot:read",
    "model-string": "model_string:read",
    "formula": "dimacs:read_typed",
    "graph": "loading:_read_typed",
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
_READ_ONLY = {
    ".dne": "dne",
    ".dnet": "dne",
    ".dsc": "dsc",
    ".dsl": "dsl",
    ".dagitty": "dagitty",
    ".dot": "dot",
    ".gv": "dot",
}
_AFTER_COMMENTS = r"\A(?:\s++|(?://|#)[^\n]*+|/\*(?s:.*?)\*/)*+"
_OPENING_LENGTH = 20_000
# What gives a format away, where no extension names it. The first that matches counts.
_SIGNS = {
    "xmlbif": r"\A\s*<[?!\w]",
    "uai": r"\A\s*(?:MARKOV|BAYES)\s+[0-9#]",
    "dne": rf"{_AFTER_COMMENTS}bnet\s+\w+\s*\{{",
    "dsl": rf"{_AFTER_COMMENTS}net\s+\w+\s*\{{",
    "dsc": r"(?m)^[ \t]*node\b[^{}]{0,200}\{[^{}]{0,2000}\btype\s*[:=]\s*discrete",
    "dagitty": rf"{_AFTER_COMMENTS}(?:dag|pdag|mag|pag)\s*(?:\w+\s*)?\{{",
    "dot": rf'(?i){_AFTER_COMMENTS}(?:strict\s+)?(?:di)?graph\s*(?:\w+\s*|"[^"]*"\s*)?\{{',
    "model-string": rf"{_AFTER_COMMENTS}\[[^\[\],]+\]\s*(?:\[|\Z)",
    "net": r"(?m)^[ \t]*(?:net|(?:discrete )?node \w+)\s*\{",
    "bif": r"(?m)^[ \t]*(?:network|variable)\b[^:{]{0,200}\{",
    "dimacs": r"(?m)^[ \t]*p[ \t]+\w*cnf\b",
    "formula": r"(?s)\A(?![^:：]*+[:：])(?!.*?\w\().*?(?:[&|∧∨¬~]|\b(?:and|or)\b)",
    "graph": r"(?s)\A(?![^:：]*+[:：]).*?(?:->|<-|--|[→←↔—(])",
}


def extension_of(path: files.Pathlike) -> str:
    """That of the format, before any that names a compression."""
    name = Path(Path(path).name.lower())
    return Path(name.stem).suffix if name.suffix in files.COMPRESSORS else name.suffix


def examples() -> list[str]:
    """The names of the bundled models, any of which `load` accepts."""
    folder = resources.files("symbpgm") / "bundled"
    return sorted(file.name.removesuffix(".yaml") for file in folder.iterdir() if file.name.endswith(".yaml"))


def example_text(name: str) -> str:
    if name not in examples():
        raise SymbpgmError(unknown("example", name, examples()))
    return (resources.files("symbpgm") / "bundled" / f"{name}.yaml").read_text(encoding="utf-8")


def load(
    path: files.Pathlike,
    *,
    evidence: files.Pathlike | None = None,
    strict: bool = False,
    limits: Limits = DEFAULT,
    table_order: str | None = None,
) -> Model:
    """The model in a file of any supported format, or the bundled example of that name.

    With `strict`, an imported row that does not sum to exactly 1 is refused instead of rescaled. `evidence` is a UAI
    evidence file, whose observations become factors of 0 and 1. `table_order` is "standard", "pyagrum" or "pgmpy", for
    an XDSL or UAI file; without it, the program that saved the file is recognized.
    """
    model = _opened(path, strict, limits, table_order)
    if evidence is None:
        return model
    from symbpgm.formats import uai

    return uai.with_evidence(model, files.read_text(Path(evidence), limits), str(evidence))


def _opened(path: files.Pathlike, strict: bool, limits: Limits, order: str | None) -> Model:
    file, name = Path(path), str(path)
    if not files.is_file(file):
        if name in examples():
            return _read("yaml", example_text(name), name, strict, order)
        guess = nearest(file.name, examples())
        hint = f"Did you mean the example '{guess}'?" if guess else "`symbpgm examples` lists the bundled models."
        raise SymbpgmError(f"{name}: there is no such file or bundled example. {hint}")
    content = files.read_bytes(file, limits)
    kind = (EXTENSIONS | _READ_ONLY).get(extension_of(file))
    if kind == "bif" and content.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"<"):
        kind = "xmlbif"
    return _read(kind, content, name, strict, order)


def _read(kind: str | None, content: str | bytes, source: str, strict: bool, order: str | None) -> Model:
    if order is not None and order not in TABLE_ORDERS:
        raise SymbpgmError(unknown("table order", str(order), TABLE_ORDERS))
    if kind in ("xmlbif", "xdsl"):
        return _read_xml(content, source, strict, order)  # XML names its own encoding
    text = content if isinstance(content, str) else files.decode(content, source)
    if kind is None:
        return _read(_recognized(text), text, source, strict, order)
    reader: Callable[..., Model] = pkgutil.resolve_name(f"symbpgm.formats.{_READERS[kind]}")
    if kind == "uai":
        return reader(text, source, strict, order)
    _require_no_order(order, source)
    return reader(text, source, strict)


def loads(text: str, *, format: str | None = None, strict: bool = False, table_order: str | None = None) -> Model:
    """The model in some text. The format is recognized where it is not given."""
    if format is not None and format not in _READERS:
        raise SymbpgmError(unknown("format", format, _READERS))
    return _read(format, text.removeprefix("\ufeff"), "<text>", strict, table_order)


def _recognized(text: str) -> str:
    for kind, sign in _SIGNS.items():
        if re.search(sign, text[:_OPENING_LENGTH]):
            return kind
    return "yaml"


def load_or_typed(
    argument: str,
    *,
    evidence: str | None = None,
    strict: bool = False,
    limits: Limits = DEFAULT,
    table_order: str | None = None,
) -> Model:
    """A file or an example, or else a model typed in the argument itself."""
    is_file_name = files.is_file(argument) or argument in examples() or re.search(r"\.[A-Za-z]\w*$", argument)
    if not is_file_name and evidence is None and _recognized(argument) != "yaml":
        return loads(argument, table_order=table_order)
    return load(argument, evidence=evidence, strict=strict, limits=limits, table_order=table_order)
