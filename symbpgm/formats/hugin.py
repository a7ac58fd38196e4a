"""Hugin's NET."""

import re
from collections.abc import Iterator, Sequence

from symbpgm.formats.cursor import STRING, Cursor, unquoted
from symbpgm.formats.exported import Export, identifier, visible
from symbpgm.formats.imported import Network, not_modelled, read_cells
from symbpgm.model.model import Model
from symbpgm.notation.names import quoted
from symbpgm.support.errors import SymbpgmError

_OTHERS = ("continuous", "decision", "utility", "function", "class", "instance", "temporal")
_RESERVED = ("net", "node", "discrete", "potential", "data", "states", "label", "position", *_OTHERS)
_BLOCK = re.compile(rf"(?:discrete\s+)?(net|node|potential|{'|'.join(_OTHERS)})\b(?:(?<!node)\s+node\b)?")
_NAME = re.compile(r'[^\s(){}|;="]+')
_HEADER = re.compile(r"\(([^()|]*+)\|?([^()|]*+)\)")
_ATTRIBUTE = re.compile(rf'(\w++)\s*+=((?:{STRING}|[^;"{{}}]++)*+);')
_OPEN = re.compile(r"\{")
_CLOSE = re.compile(r"\}")
_END = re.compile(r"\Z")


def read(text: str, source: str, strict: bool) -> Model:
    cursor = Cursor(text, source, r"%[^\r\n]*")
    network = Network(source, strict)
    title = ""
    tables = []
    while not cursor.match(_END):
        block = cursor.expect(_BLOCK, "'net', 'node' or 'potential'")
        with cursor.reading(block.start()):
            if block[1] == "net":
                attributes = _attributes(cursor)
                title = " ".join(_strings(attributes.get("label", attributes.get("name", ""))))
            elif block[1] == "potential":
                header = cursor.expect(_HEADER, "'( child | parents )'")
                children, parents = header[1].split(), header[2].split()
                tables.append((block.start(), children, parents, _attributes(cursor)))
            else:
                name = cursor.expect(_NAME, "a name")[0]
                if block[1] not in ("node", "decision", "utility"):
                    raise not_modelled(block[1], name)
                states = _states(_attributes(cursor))
                if block[1] == "utility":
                    network.declare_utility(name)
                else:
                    (network.declare if block[1] == "node" else network.declare_decision)(name, states)
    for position, children, parents, attributes in tables:
        with cursor.reading(position, f"the table of {' '.join(children)}"):
            if len(children) != 1:
                raise SymbpgmError("a potential must have one variable before the bar.")
            if children[0] in network.decisions:
                network.add_known(children[0], parents)  # any table that it has is only a policy to start from
                continue
            if "data" not in attributes:
                raise SymbpgmError("a potential without data is not read. Have Hugin generate its table first.")
            words = attributes["data"].replace("(", " ").replace(")", " ").split()
            if children[0] in network.utilities:
                network.add_utility(children[0], parents, words)
                continue
            cells = read_cells(words, network.shape(children[0], parents))
            # Hugin lets an author type counts, such as (10 90), and divides by their sum itself.
            network.add_cells(children[0], parents, cells, are_counts=cells.denominator == 1)
    return network.model(title)


def _attributes(cursor: Cursor) -> dict[str, str]:
    cursor.expect(_OPEN, "'{'")
    found = {}
    while not cursor.match(_CLOSE):
        name, value = cursor.expect(_ATTRIBUTE, "'name = value;' or '}'").groups()
        if name in found and name in ("data", "states"):
            raise SymbpgmError(f"'{name}' is given twice.")
        found[name] = value
    return found


def _strings(value: str) -> list[str]:
    return [unquoted(word) for word in re.findall(rf'{STRING}|[^\s()"]+', value)]


def _states(attributes: dict[str, str]) -> list[str]:
    """Hugin leaves the labels of a numbered node empty. Such a state goes by its value, or else by its place."""
    labels = _strings(attributes.get("states", ""))
    values = _strings(attributes.get("state_values", ""))
    fallback = values if len(values) == len(labels) else map(str, range(len(labels)))
    return [label if label.strip() else other for label, other in zip(labels, fallback, strict=True)]


def write(model: Model) -> str:
    export = Export(model, "NET", _node_name)
    return export.finished(_lines(export))


def _node_name(name: str) -> str:
    return f"{name}_" if name in _RESERVED else identifier(name)


def _nested(rows: Sequence[str], sizes: Sequence[int]) -> str:
    """The rows in brackets, one level for each parent, with the last parent innermost."""
    for size in reversed(sizes):
        rows = ["(" + "\n    ".join(rows[start : start + size]) + ")" for start in range(0, len(rows), size)]
    return rows[0]


def _lines(export: Export) -> Iterator[str]:
    model, places = export.model, export.places()
    yield "net"
    yield "{"
    if model.title:
        yield f"  label = {quoted(visible(model.title))};"
    yield "}"
    lowest = max(y for _, y in places.values())
    for name, states in export.states.items():
        x, y = places[name]
        yield ""
        yield f"node {export.names[name]}"
        yield "{"
        yield f"  states = ({' '.join(map(quoted, states))});"
        yield f"  position = ({x} {lowest - y});"
        yield "}"
    for factor in export.conditionals():
        *parents, child = (export.names[name] for name in factor.scope)
        header = f"{child} | {' '.join(parents)}" if parents else child
        rows = [f"({' '.join(row)})" for row in export.rows(factor)]
        parent_sizes = [model.sizes[name] for name in factor.parents]
        yield ""
        yield f"potential ({header})"
        yield "{"
        yield f"  data = {_nested(rows, parent_sizes)};"
        yield "}"
