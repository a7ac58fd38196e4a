"""What the questions about a graph share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from symbpgm.document.blocks import Block, Inline, Paragraph, step
from symbpgm.graphs import basics, moral
from symbpgm.graphs.elimination import greedy_order
from symbpgm.inference.model_graph import graph_of
from symbpgm.model.kinds import BlanketGraph
from symbpgm.notation import facts
from symbpgm.notation.edges import read_links
from symbpgm.notation.facts import Groups, Pairs
from symbpgm.notation.parser import Parser
from symbpgm.proof import rules
from symbpgm.questions import overview
from symbpgm.questions.folding import names, some
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Question
from symbpgm.questions.trails import edge_nodes
from symbpgm.support.errors import SymbpgmError, listed
from symbpgm.support.lazy import nx
from symbpgm.support.wording import say


class GraphQuestion(Question):
    @property
    def graph(self) -> nx.Graph:
        return graph_of(self.model)

    @cached_property
    def undirected(self) -> nx.Graph:
        """The graph itself, or its moral graph."""
        return moral.moral_graph(self.graph)

    @property
    def prompt(self) -> Inline:
        return say(f"ask-{self.name}")

    @property
    def name(self) -> str:
        """What messages call the question."""
        return self.names[0]

    def require(self, directed: bool) -> None:
        if self.model.directed == directed or not self.model.edges:
            return
        if directed:
            raise SymbpgmError(
                f"'{self.name}' needs a directed graph, and this model is undirected. See the question 'direct'."
            )
        raise SymbpgmError(
            f"'{self.name}' needs an undirected graph, and this model is directed. See the question 'moralize'."
        )

    @cached_property
    def arrows(self) -> nx.DiGraph:
        """The graph, for a question that needs it directed. One without edges counts as directed."""
        self.require(directed=True)
        return self.graph if self.model.directed else basics.make(self.graph, (), directed=True)

    def full_order(self) -> list[str]:
        """The user's order of all the variables, or that of a heuristic."""
        order = self.strategy.order or "min-fill"
        if isinstance(order, str):
            return greedy_order(self.undirected.edges, [list(self.model.variables)], self.model.sizes, order)
        if missing := [name for name in self.model.variables if name not in order]:
            raise SymbpgmError(f"the order is incomplete: it leaves out {listed(missing)}. List every variable.")
        return list(order)

    def moralizing(self) -> Iterator[Block]:
        """The first step of an undirected question on a directed model."""
        if self.model.directed and self.model.edges:
            added = moral.moral_edges(self.graph)
            yield step(
                rules.MORALIZATION,
                say("moralize-first", edges=some(edge_nodes(added))),
                picture(self.model, directed=False, added=added),
                claims=[facts.MoralGraph(tuple(added), tuple(self.undirected.edges))],
            )


def from_blankets(model: BlanketGraph) -> Block:
    others = [name for name in model.variables if name not in model.blankets]
    note = Paragraph(say("no-blanket-parts-them", nodes=names(others))) if len(others) > 1 else None
    claims = [facts.Blanket((name,), members) for name, members in model.blankets.items()]
    return step(
        rules.MARKOV_BLANKET, say("edges-from-blankets"), *overview.blankets(model), note, picture(model), claims=claims
    )


@dataclass(frozen=True)
class TypedGraph:
    """A graph on the model's variables, given inside a question."""

    edges: Pairs
    directed: bool

    @staticmethod
    def read(parser: Parser) -> TypedGraph:
        start = parser.skip()
        _, links = read_links(parser, parser.name)
        if len({link.directed for link in links}) > 1:
            parser.fail(say("mixed-graph"), start)
        typed = TypedGraph(tuple((link.tail, link.head) for link in links), any(link.directed for link in links))
        if typed.directed and (cycle := basics.cycle(typed.on(parser.vocabulary.variables))):
            parser.fail(say("typed-cycle", cycle=" -> ".join([*cycle, cycle[0]])), start)
        return typed

    def on(self, variables: Iterable[str]) -> nx.Graph:
        return basics.make(variables, self.edges, self.directed)


def pairs(edges: Iterable[Sequence[str]]) -> Pairs:
    """Edges of an answer, as a fact holds them."""
    return tuple((a, b) for a, b in edges)


def groups(lists: Iterable[Iterable[str]]) -> Groups:
    return tuple(map(tuple, lists))


def require_disjoint(*groups: Sequence[str]) -> None:
    seen: set[str] = set()
    for group in groups:
        if shared := [name for name in group if name in seen]:
            raise SymbpgmError(
                f"the sets overlap: {listed(shared)} is in more than one of them. They must be disjoint."
            )
        seen |= set(group)


def two_sets(parser: Parser) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """`A, B; C`, `A ⊥ C`, or just `A, C`."""
    left = parser.names() or parser.expected(say("a-variable"))
    if parser.take(";", "_||_", "_|_", "⊥⊥", "⊥", ","):
        return left, parser.names() or parser.expected(say("a-variable"))
    if len(left) != 2:
        parser.expected("';'")
    return left[:1], left[1:]
