"""dagitty's `dag { a -> {b c}; b <-> c; u [latent] }`. Each `<->` becomes a latent common cause."""

import itertools
import re

from symbpgm.formats.bare_graph import BareGraph
from symbpgm.formats.cursor import STRING, Cursor, unquoted
from symbpgm.model.declarations import common_cause
from symbpgm.model.model import Model
from symbpgm.support.errors import LimitError, SymbpgmError
from symbpgm.support.limits import NESTING

_KIND = re.compile(r"(dag|pdag|mag|pag)\b[^{}]{0,100}\{")
_NAME = rf"{STRING}|[\w.]+"
_NODE = re.compile(_NAME)
_SETTING = re.compile(rf"\w+\s*=\s*(?:{_NAME})")
_SIGN = re.compile(r"<->|->|<-|--")
_ATTRIBUTES = re.compile(rf'\[((?:{STRING}|[^\]"])*+)\]')
_SEPARATOR = re.compile(r"[;,]")
_OPEN = re.compile(r"\{")
_CLOSE = re.compile(r"\}")
_END = re.compile(r"\Z")
_MOST_EDGES = 1_000_000


def read(text: str, source: str, strict: bool) -> Model:
    reader = _Reader(text, source)
    cursor = reader.cursor
    kind = cursor.expect(_KIND, "'dag {'")
    if kind[1] != "dag":
        raise SymbpgmError(f"{source}: this is a {kind[1]}, which stands for a class of graphs. Only a dag is read.")
    reader.statements(depth=1)
    cursor.expect(_END, "nothing after the last '}'")
    for first, second in reader.confounded:
        reader.add_common_cause(first, second)
    return reader.graph.model()


class _Reader:
    def __init__(self, text: str, source: str) -> None:
        self.cursor = Cursor(text, source, r"//[^\r\n]*|#[^\r\n]*")
        self.graph = BareGraph(source)
        self.confounded: dict[tuple[str, str], None] = {}

    def statements(self, depth: int) -> list[str]:
        """Up to the closing brace. Gives every node that they mention."""
        cursor = self.cursor
        if depth > NESTING:
            raise LimitError(f"{cursor.source}: the graph is nested more than {NESTING} deep, which is the limit.")
        mentioned: list[str] = []
        while not cursor.match(_CLOSE):
            if not cursor.match(_SEPARATOR) and not cursor.match(_SETTING):
                mentioned += self._chain(depth)
        return list(dict.fromkeys(mentioned))

    def _chain(self, depth: int) -> list[str]:
        """A node or a group, and the edges that go on from it."""
        cursor = self.cursor
        groups = [self._group(depth)]
        while sign := cursor.match(_SIGN):
            groups.append(self._group(depth))
            with cursor.reading(sign.start()):
                self._join(groups[-2], sign[0], groups[-1])
        attributes = cursor.match(_ATTRIBUTES)
        flags = re.findall(r"\w+", re.sub(STRING, "", attributes[1])) if attributes else []
        if len(groups) == 1 and not {"latent", "unobserved", "l", "u"}.isdisjoint(flags):
            self.graph.latent += groups[0]
        return [node for group in groups for node in group]

    def _group(self, depth: int) -> list[str]:
        if self.cursor.match(_OPEN):
            return self.statements(depth + 1)
        name = self.cursor.expect(_NODE, "a node, or '}'")
        with self.cursor.reading(name.start()):
            self.graph.add_node(unquoted(name[0]))
        return [unquoted(name[0])]

    def _join(self, left: list[str], sign: str, right: list[str]) -> None:
        if len(self.graph.edges) + len(self.confounded) + len(left) * len(right) > _MOST_EDGES:
            raise LimitError(f"the graph has more than {_MOST_EDGES:,} edges, which is the limit.")
        for one, other in itertools.product(left, right):
            if sign == "<->" and one != other:
                self.confounded.setdefault((min(one, other), max(one, other)))
            elif sign == "<-":
                self.graph.add_edge(other, one)
            else:
                self.graph.add_edge(one, other, directed=sign != "--")

    def add_common_cause(self, first: str, second: str) -> None:
        cause = common_cause(first, second, self.graph.nodes)
        self.graph.add_edge(cause, first)
        self.graph.add_edge(cause, second)
        self.graph.latent.append(cause)
