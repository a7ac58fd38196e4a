"""`condition_on(A)` and `sum_out(A)`: the undirected graph over the variables that are left."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import networkx as nx

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.plain import Stated, read_edges
from symbpgm.document.blocks import Block, Inline, Paragraph, step
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import basics, chordal
from symbpgm.graphs.basics import Edge
from symbpgm.notation import facts
from symbpgm.notation.edges import Link
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Var
from symbpgm.proof import rules
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import bracketed
from symbpgm.questions.folding import MOST_LISTED, names, some
from symbpgm.questions.graphs.graph_question import GraphQuestion, pairs
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Form, Setup
from symbpgm.questions.trails import edge_nodes
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say


@dataclass(frozen=True)
class _Reduction(GraphQuestion):
    removed: Words

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, bracketed(parser, lambda: parser.names() or parser.expected(say("a-variable"))))

    def validate(self) -> None:
        if len(self.removed) == len(self.model.variables):
            raise SymbpgmError("no variable would be left.")

    @property
    def prompt(self) -> Inline:
        first = say("moralize-it-first") if self.model.directed else ""
        return say(f"ask-{self.name}", nodes=names(self.removed), first=first)

    @property
    def sums_out(self) -> bool:
        return self.name == "sum_out"

    def _edges_from(self, graph: nx.Graph, sums_out: bool) -> list[Edge]:
        fill = (edge for removal in chordal.eliminate(graph, self.removed) for edge in removal.fill) if sums_out else ()
        edges = (edge for edge in itertools.chain(graph.edges, fill) if set(edge).isdisjoint(self.removed))
        return basics.edges_in_order(graph, edges)

    @cached_property
    def edges(self) -> list[Edge]:
        return self._edges_from(self.undirected, self.sums_out)

    def solve(self) -> Answer:
        return Stated(
            {"edges": list(map(list, self.edges))}, [Paragraph(say("edges-are", edges=some(edge_nodes(self.edges))))]
        )

    def claims(self) -> Iterable[Claim]:
        observed, summed = ((), self.removed) if self.sums_out else (self.removed, ())
        return [facts.Reduced(observed, summed, pairs(self.answer.value["edges"]))]

    def drawn(self) -> Block | None:
        added = [edge for edge in self.edges if not self.undirected.has_edge(*edge)]
        return picture(self.model, edges=self.edges, directed=False, added=added, gone=self.removed)

    def read(self, source: str) -> list[Link]:
        return read_edges(source, self.model, may_stand_alone=True)

    def judge(self, given: list[Link], rounding: Rounding) -> Judgement:
        if any(link.directed for link in given):
            return incorrect(say("edges-must-be-undirected"))
        listed = basics.edges_in_order(self.undirected, ((link.tail, link.head) for link in given))
        if listed == self.edges:
            return CORRECT
        if left_in := [name for name in self.removed if any(name in edge for edge in listed)]:
            return incorrect(say("is-no-longer-there", node=Var(left_in[0])))
        if listed == self._edges_from(self.undirected, not self.sums_out):
            identifier = "neighbours-not-joined" if self.sums_out else "neighbours-joined"
            return incorrect(say(f"mistake-{identifier}"), diagnoses=[identifier])
        if listed and listed == [edge for edge in self.edges if not self.undirected.has_edge(*edge)]:
            return Judgement("undecided", (say("only-new-edges"),))
        if any(listed == self._edges_from(basics.skeleton(self.graph), each) for each in (self.sums_out, False)):
            return incorrect(say("mistake-not-moralized"), diagnoses=["not-moralized"])
        if extra := [edge for edge in listed if edge not in self.edges]:
            return incorrect(say("does-not-belong", item=edge_nodes(extra)[0]))
        return incorrect(say("something-missing"))

    @property
    def form(self) -> Form:
        return "edges"

    @property
    def own_variables(self) -> Words:
        return self.removed


class ConditionOn(_Reduction):
    """An observed variable only picks rows of its factors, so it leaves the graph with its edges."""

    names = ("condition_on",)

    def explain(self) -> Iterator[Block]:
        yield from self.moralizing()
        sentence = say("observed-leave", nodes=names(self.removed), n=len(self.removed))
        yield step(rules.REDUCED_GRAPH, sentence, self.drawn(), claims=self.conclusion)


class SumOut(_Reduction):
    """A sum over a variable makes one factor of all that mention it, and so joins its neighbours."""

    names = ("sum_out",)

    def explain(self) -> Iterator[Block]:
        yield from self.moralizing()
        lines = (
            say(
                "sum-joins",
                node=Var(each.node),
                neighbours=some(map(Var, each.neighbours)),
                edges=some(edge_nodes(each.fill)),
            )
            for each in itertools.islice(chordal.eliminate(self.undirected, self.removed), MOST_LISTED)
        )
        yield step(
            rules.REDUCED_GRAPH,
            say("sums-join-neighbours"),
            *map(Paragraph, lines),
            self.drawn(),
            claims=self.conclusion,
        )
