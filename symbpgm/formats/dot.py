"""Graphviz's DOT, through pydot. Only the nodes and edges count, and not how they are drawn."""

import html
import itertools
import re
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from symbpgm.formats.bare_graph import BareGraph
from symbpgm.formats.cursor import STRING
from symbpgm.model.located import at, placed
from symbpgm.model.model import Model
from symbpgm.runtime import deadlines
from symbpgm.support.errors import LimitError, SymbpgmError
from symbpgm.support.limits import DEFAULT

Parsed = Mapping[str, Any]
"""A graph, a node or an edge as pydot keeps it, which is how it hands over a subgraph at the end of an edge."""
# pydot reads slowly, and takes twice as long for each level of braces.
MOST_CHARACTERS = 50_000
MOST_NESTING = 6
_BRACED_LIST = re.compile(rf"{STRING}|(?P<list>\{{(?:\s*+(?:{STRING}|[\w.]++)\s*+,?+)++\s*+\}})", re.DOTALL)
_DEFAULTS = ("node", "edge", "graph")
_parsing = threading.Lock()  # pydot's parser is not safe for threads


def read(text: str, source: str, strict: bool) -> Model:
    if len(text) > MOST_CHARACTERS:
        raise LimitError(f"{source}: a DOT file may have {MOST_CHARACTERS:,} characters, and this has {len(text):,}.")
    _require_shallow(text, source)
    parsed = _parse(_BRACED_LIST.sub(_without_commas, text), source)
    reader = _Reader(is_directed=parsed["type"] == "digraph")
    graph = BareGraph(source)
    with at(placed(source)):
        nodes = reader.mentioned(parsed, {})
        names = reader.labels if reader.goes_by_labels(nodes) else {node: node for node in nodes}
        for node in nodes:
            graph.add_node(names[node])
        for tail, head, is_arrow in reader.edges:
            graph.add_edge(names[tail], names[head], is_arrow)
    return graph.model(directed=reader.is_directed)


def _require_shallow(text: str, source: str) -> None:
    braces = re.findall(r"[{}]", re.sub(STRING, "", text, flags=re.DOTALL))
    depths = itertools.accumulate(1 if brace == "{" else -1 for brace in braces)
    if max(depths, default=0) > MOST_NESTING:
        raise LimitError(f"{source}: the graph is nested more than {MOST_NESTING} deep, which is the limit for DOT.")


def _without_commas(found: re.Match[str]) -> str:
    """Graphviz takes `a -> {b, c}`, and pydot only `a -> {b c}`."""
    if not found["list"]:
        return found[0]
    return re.sub(rf"({STRING})|,", lambda part: part[1] or " ", found[0], flags=re.DOTALL)


def _parse(text: str, source: str) -> Parsed:
    from pydot.dot_parser import graphparser
    from pyparsing import ParseBaseException

    try:
        with _parsing:
            graphs = deadlines.within(
                DEFAULT.seconds, f"{source}: reading the graph", lambda: graphparser.parse_string(text, parse_all=True)
            )
    except ParseBaseException as error:
        hint = " Write several nodes in braces, as in a -> {b c}." if error.line[error.column - 1 :][:1] == "," else ""
        raise SymbpgmError(f"{source}:{error.lineno}: this is not valid DOT, at column {error.column}.{hint}") from None
    except RecursionError:
        raise LimitError(f"{source}: the graph is nested too deeply.") from None
    if len(graphs) != 1:
        raise SymbpgmError(f"{source}: the file holds {len(graphs)} graphs. Keep one.")
    return dict(graphs[0].obj_dict)


def _plain(word: str) -> str:
    """Without its quotation marks or markup, or the port after a colon."""
    if word.startswith("<"):  # a label in HTML
        return html.unescape(re.sub(r"<[^<>]*>", "", word[1:-1])).strip()
    quoted = re.match(STRING, word, re.DOTALL)
    return quoted[0][1:-1].replace('\\"', '"') if quoted else word.partition(":")[0]


def _statements(graph: Parsed) -> Iterator[Parsed]:
    groups = (group for kind in ("nodes", "edges", "subgraphs") for group in graph[kind].values())
    yield from sorted(itertools.chain.from_iterable(groups), key=lambda statement: statement["sequence"])


@dataclass
class _Reader:
    is_directed: bool
    labels: dict[str, str] = field(default_factory=dict)
    edges: list[tuple[str, str, bool]] = field(default_factory=list)

    def mentioned(self, graph: Parsed, edge_defaults: Mapping[str, str]) -> list[str]:
        """The nodes of a graph or a subgraph. Its edges and labels are noted on the way."""
        nodes: list[str] = []
        for statement in _statements(graph):
            attributes = {key: _plain(value or "") for key, value in statement["attributes"].items()}
            if statement["type"] == "edge":
                tails, heads = (self._end(end, edge_defaults) for end in statement["points"])
                nodes += [*tails, *heads]
                for tail, head in itertools.product(tails, heads):
                    self._add_edge(tail, head, {**edge_defaults, **attributes})
            elif statement["type"] != "node":
                nodes += self.mentioned(statement, edge_defaults)
            elif statement["name"] == "edge":
                edge_defaults = {**edge_defaults, **attributes}
            elif statement["name"] not in _DEFAULTS:
                nodes.append(_plain(statement["name"]))
                if attributes.get("label"):
                    self.labels[nodes[-1]] = attributes["label"]
        return list(dict.fromkeys(nodes))

    def _end(self, end: str | Parsed, edge_defaults: Mapping[str, str]) -> list[str]:
        return [_plain(end)] if isinstance(end, str) else self.mentioned(end, edge_defaults)

    def _add_edge(self, tail: str, head: str, attributes: Mapping[str, str]) -> None:
        direction = attributes.get("dir", "forward" if self.is_directed else "none")
        if attributes.get("style") == "invis":
            return  # it only guides the layout
        if direction == "forward" and attributes.get("arrowhead") == "none":
            direction = "none"
        if direction == "both":
            raise SymbpgmError(f"the edge between {tail} and {head} points both ways. Give them a common parent.")
        ends = (head, tail) if direction == "back" else (tail, head)
        self.edges.append((*ends, direction != "none"))

    def goes_by_labels(self, nodes: list[str]) -> bool:
        """Where the ids are mere numbers, as programs write them, and each node has a label of its own."""
        is_numbered = all(re.fullmatch(r"(?:n|node)?_?\d+", node, re.IGNORECASE) for node in nodes)
        return is_numbered and len(set(self.labels.values())) == len(nodes)
