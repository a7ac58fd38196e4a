"""The Bayesian Interchange Format, as JavaBayes, bnlearn, pgmpy and pyAgrum write it."""

import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from symbpgm.formats.cursor import STRING, Cursor, unquoted
from symbpgm.formats.exported import Export, visible
from symbpgm.formats.imported import Network
from symbpgm.model.model import Model
from symbpgm.notation.names import quoted
from symbpgm.support.errors import SymbpgmError, listed, unknown

_NAME = rf'{STRING}|[^\s,|;(){{}}"]+'
_WORD = re.compile(_NAME)
_SPACED_NAME = re.compile(rf'{STRING}|[^\r\n,|;(){{}}"]{{1,1000}}?(?=\s*\{{)')
_STATE = re.compile(rf'{STRING}|[^\s,|"]+')
_BLOCK = re.compile(rf"{STRING}|\b(network|variable|probability)\b")
_OPEN = re.compile(r"\{")
_CLOSE = re.compile(r"\}")
_PROPERTY = re.compile(rf'property\b(?:{STRING}|[^;"])*+;')
_TYPE = re.compile(rf'type\s+discrete\s*\[\s*([0-9]{{1,9}})\s*\]\s*\{{((?:{STRING}|[^{{}}"])*+)\}}\s*;?')
_HEADER = re.compile(rf'\(((?:{STRING}|[^()"])*+)\)')
_ENTRY = re.compile(rf'(?:(table|default)\b|\(((?:{STRING}|[^;"])*)\))([^;{{}}()]*+);')


@dataclass
class _Table:
    position: int
    header: str
    names: list[str] = field(default_factory=list)
    whole: dict[str, list[str]] = field(default_factory=dict)
    """The numbers after the words `table` and `default`."""
    rows: list[tuple[int, str, list[str]]] = field(default_factory=list)
    """Each labelled row, as its position, its label and its numbers."""


def read(text: str, source: str, strict: bool) -> Model:
    cursor = Cursor(text, source, r"//[^\r\n]*|/\*.*?(?:\*/|\Z)")
    network = Network(source, strict)
    title = ""
    tables = []
    # The specification allows any text between blocks.
    while block := _BLOCK.search(cursor.text, cursor.at):
        cursor.at = block.end()
        if block[1] == "network":
            title = _title(cursor)
        elif block[1] == "variable":
            _variable(cursor, network)
        elif block[1] == "probability":
            tables.append(_probability(cursor))
    # The size of the whole is checked before any table is made.
    for table in tables:
        table.names = _family(table.header, network)
        with cursor.reading(table.position, f"the table of {table.names[0]}"):
            network.shape(table.names[0], table.names[1:])
    for table in tables:
        child, *parents = table.names
        with cursor.reading(table.position, f"the table of {child}"):
            network.add(child, parents, _numbers(table, network, cursor))
    return network.model(title)


def _title(cursor: Cursor) -> str:
    """The network's name. Its properties are skipped, so that no word in one begins a block."""
    name = cursor.match(_SPACED_NAME) or cursor.match(_WORD)
    while cursor.match(_OPEN) or cursor.match(_PROPERTY):
        pass
    return unquoted(name[0]) if name else ""


def _variable(cursor: Cursor, network: Network) -> None:
    start = cursor.at
    name = unquoted((cursor.match(_SPACED_NAME) or cursor.expect(_WORD, "the variable's name"))[0])
    cursor.expect(_OPEN, "'{'")
    states: list[str] = []
    with cursor.reading(start):
        while not cursor.match(_CLOSE):
            if not cursor.match(_PROPERTY):
                declared = cursor.expect(_TYPE, "'type discrete [ n ] { ... };', as only discrete variables are read")
                states = _states(declared[2], int(declared[1]))
                if len(states) != int(declared[1]):
                    raise SymbpgmError(f"{name} is said to have {declared[1]} states, but lists {len(states)}.")
        network.declare(name, states)


def _states(text: str, count: int) -> list[str]:
    """bnlearn and pgmpy leave spaces unquoted, so commas alone part the states where that gives as many as it should."""
    if '"' in text:
        return [unquoted(word) for word in _STATE.findall(text)]
    by_commas = [" ".join(state.split()) for state in text.split(",")]
    by_spaces = text.replace(",", " ").split()
    return by_commas if len(by_commas) == count and all(by_commas) else by_spaces


def _family(header: str, network: Network) -> list[str]:
    """The child and then its parents. Spaces part them too, except inside a name that is declared."""
    parts = [part.strip() for part in re.split("[|,]", header)]
    if all(part in network.variables for part in parts):
        return parts
    return [unquoted(name) for name in _WORD.findall(header)]


def _probability(cursor: Cursor) -> _Table:
    position = cursor.at
    header = cursor.expect(_HEADER, "'( child | parents )'")[1]
    table = _Table(position, header)
    if not _WORD.search(header):
        cursor.fail("a variable between the brackets")
    cursor.expect(_OPEN, "'{'")
    while True:
        if entry := cursor.match(_ENTRY):
            keyword, label, entries = entry.groups()
            numbers = entries.replace(",", " ").split()
            if keyword:
                table.whole.setdefault(keyword, numbers)
            else:
                table.rows.append((entry.start(), label, numbers))
        elif not cursor.match(_PROPERTY):
            cursor.expect(_CLOSE, "a row that ends in ';', or '}'")
            return table


def _numbers(table: _Table, network: Network, cursor: Cursor) -> list[str]:
    """Labelled rows come first, then `table`, and `default` fills the rest, wherever each stands in the block."""
    child, *parents = table.names
    *sizes, size = network.shape(child, parents)
    count = math.prod(sizes)
    parent_states = itertools.product(*(network.variables[name] for name in parents))
    index = {states: row for row, states in enumerate(parent_states)}
    rows: list[list[str] | None] = [None] * count
    for position, label, numbers in table.rows:
        states = tuple(_states(label, len(parents)))
        row = index.get(states)
        if row is None or rows[row] is not None or len(numbers) != size:
            with cursor.reading(position, f"the table of {child}, row ({label.strip()})"):
                raise SymbpgmError(_fault(states, numbers, table, network) or "it is repeated.")
        rows[row] = numbers
    flat, default = table.whole.get("table"), table.whole.get("default")
    for kind, given, needed in (("table", flat, count * size), ("default", default, size)):
        if given is not None and len(given) != needed:
            raise SymbpgmError(f"'{kind}' has {len(given):,} numbers, but needs {needed:,}.")
    words: list[str] = []
    for row, labelled in enumerate(rows):
        if labelled:
            words += labelled
        elif flat:
            # In a flat table the child changes slowest.
            words += flat[row::count]
        elif default:
            words += default
        else:
            raise SymbpgmError(f"{network.row_name(parents, row)} is missing.")
    return words


def _fault(states: tuple[str, ...], numbers: list[str], table: _Table, network: Network) -> str | None:
    child, *parents = table.names
    if len(states) != len(parents):
        return f"it needs one state for each of {listed(parents)}."
    for name, state in zip(parents, states, strict=True):
        if state not in network.variables[name]:
            return unknown(f"state of {name}", state, network.variables[name])
    size = len(network.variables[child])
    if len(numbers) != size:
        return f"it has {len(numbers)} numbers, but {child} has {size} states."
    return None


def write(model: Model) -> str:
    export = Export(model, "BIF")
    return export.finished(_lines(export))


def _word(name: str) -> str:
    return name if re.fullmatch(r"(?:[\w.<>=+-]|/(?!/))+", name) else quoted(name)


def _lines(export: Export) -> Iterator[str]:
    names = {name: _word(new) for name, new in export.names.items()}
    states = {name: list(map(_word, new)) for name, new in export.states.items()}
    title = _word(visible(export.model.title or "unknown"))
    yield f"network {title} {{"
    yield "}"
    for name, listing in states.items():
        yield f"variable {names[name]} {{"
        yield f"  type discrete [ {len(listing)} ] {{ {', '.join(listing)} }};"
        yield "}"
    for factor in export.conditionals():
        header = names[factor.scope[-1]]
        if factor.parents:
            header += " | " + ", ".join(names[parent] for parent in factor.parents)
        yield f"probability ( {header} ) {{"
        labels = itertools.product(*(states[parent] for parent in factor.parents))
        for label, row in zip(labels, export.rows(factor), strict=True):
            head = f"({', '.join(label)})" if label else "table"
            yield f"  {head} {', '.join(row)};"
        yield "}"
