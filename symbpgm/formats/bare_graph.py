"""A graph with no numbers, as it is being read from another tool's notation. Its variables are binary."""

from dataclasses import dataclass, field, replace

from symbpgm.model.builder import graph_model
from symbpgm.model.declarations import BINARY
from symbpgm.model.model import Model
from symbpgm.support.errors import SymbpgmError


@dataclass
class BareGraph:
    source: str
    nodes: dict[str, None] = field(default_factory=dict)
    """In the order of their first mention."""
    edges: dict[tuple[str, str], bool] = field(default_factory=dict)
    """Each with whether it is an arrow."""
    latent: list[str] = field(default_factory=list)

    def add_node(self, name: str) -> None:
        if not name.strip():
            raise SymbpgmError("a node needs a name.")
        self.nodes.setdefault(name)

    def add_edge(self, tail: str, head: str, directed: bool = True) -> None:
        if tail == head:
            raise SymbpgmError(f"{tail} has an edge to itself.")
        self.add_node(tail)
        self.add_node(head)
        if directed or (head, tail) not in self.edges:
            self.edges[tail, head] = directed

    def model(self, title: str = "", directed: bool = True) -> Model:
        """`directed` is for a graph with no edges."""
        if not self.nodes:
            raise SymbpgmError(f"{self.source}: the graph has no nodes.")
        kinds = set(self.edges.values()) or {directed}
        if len(kinds) > 1:
            raise SymbpgmError(f"{self.source}: the graph has both arrows and undirected edges. Use one kind.")
        model = graph_model(dict.fromkeys(self.nodes, BINARY), list(self.edges), kinds.pop())
        return replace(model, title=title, latent=tuple(dict.fromkeys(self.latent)))
