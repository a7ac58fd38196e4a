"""Reading a graph: relatives, paths, cycles, topological order, cliques and edges."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import networkx as nx

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.plain import Names, Stated, YesNo, judge_all, read_edges, read_names
from symbpgm.document.blocks import Block, Display, Inline, Paragraph, ShownStep, step, table
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import basics
from symbpgm.model.kinds import BlanketGraph
from symbpgm.notation import facts, tree
from symbpgm.notation.edges import Link
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.statements import whether
from symbpgm.notation.tree import Var
from symbpgm.proof import rules
from symbpgm.proof.steps import Claim
from symbpgm.questions import overview
from symbpgm.questions.arguments import bracketed
from symbpgm.questions.folding import MOST_LISTED, some
from symbpgm.questions.graphs.graph_question import (
    GraphQuestion,
    from_blankets,
    groups,
    pairs,
    require_disjoint,
    two_sets,
)
from symbpgm.questions.graphs.groups import read_groups
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Form, Mistake, Proposition, Setup
from symbpgm.questions.trails import cycle_node, edge_nodes, trail_node
from symbpgm.support.errors import LimitError
from symbpgm.support.wording import say

MOST_PATHS = 1_000


@dataclass(frozen=True)
class RelativesQuestion(GraphQuestion):
    relation: str
    node: str

    names = ("neighbours", "neighbors", "parents", "children", "ancestors", "descendants")
    allows_cycles = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, name.replace("neighbors", "neighbours"), bracketed(parser, parser.name))

    @property
    def name(self) -> str:
        return self.relation

    @property
    def prompt(self) -> Inline:
        return say("ask-relatives", relation=say(f"relation-{self.relation}"), node=Var(self.node))

    def _relatives(self, relation: str) -> Names:
        if relation == "neighbours":
            found = nx.all_neighbors(self.graph, self.node)
        else:
            ways = {
                "parents": nx.DiGraph.predecessors,
                "children": nx.DiGraph.successors,
                "ancestors": nx.ancestors,
                "descendants": nx.descendants,
            }
            found = ways[relation](self.arrows, self.node)
        names = basics.in_order(self.graph, found)
        relatives = say(f"relation-{relation}")
        sentence = say("relatives-are", relation=relatives, node=Var(self.node), names=tree.braced(names))
        return Names(self.model, names, sentence)

    def solve(self) -> Answer:
        return self._relatives(self.relation)

    def claims(self) -> Iterable[Claim]:
        return [facts.Relatives(self.relation, self.node, tuple(self.answer.value))]

    def explain(self) -> Iterable[Block]:
        sentence = say(f"define-{self.relation}", node=Var(self.node))
        yield step(rules.DEFINITION, sentence, picture(self.model, asked=[self.node]))

    def mistakes(self) -> Iterator[Mistake]:
        opposite = {
            "parents": "children",
            "children": "parents",
            "ancestors": "descendants",
            "descendants": "ancestors",
        }
        if self.relation in opposite:
            yield Mistake(
                "arrows-reversed", say("mistake-against-arrows"), lambda: self._relatives(opposite[self.relation])
            )

    @property
    def form(self) -> Form:
        return "names"

    @property
    def kinship(self) -> str:
        return self.relation

    @property
    def own_variables(self) -> Words:
        return (self.node,)


@dataclass(frozen=True)
class Paths(GraphQuestion):
    """A path follows the arrows, and a trail may go against them. Neither visits a node twice."""

    left: Words
    right: Words
    along_arrows: bool = True

    names = ("paths", "trails")
    allows_cycles = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        left, right = bracketed(parser, lambda: two_sets(parser))
        return cls(setup, left, right, along_arrows=name == "paths")

    def validate(self) -> None:
        require_disjoint(self.left, self.right)

    @property
    def name(self) -> str:
        return "paths" if self.along_arrows else "trails"

    @property
    def prompt(self) -> Inline:
        return say(f"ask-{self.name}", left=list(map(Var, self.left)), right=list(map(Var, self.right)))

    def solve(self) -> Answer:
        graph = self.graph if self.along_arrows else basics.skeleton(self.graph)
        found = basics.simple_paths(graph, self.left, self.right, MOST_PATHS)
        if found is None:
            raise LimitError(f"there are more than {MOST_PATHS:,} {self.name}, which is the limit on listing them.")
        lines = [Display(trail_node(self.graph, path)) for path in found[:MOST_LISTED]]
        return Stated(found, [Paragraph(say("found-count", n=len(found))), *lines])

    def claims(self) -> Iterable[Claim]:
        return [facts.AllPaths(self.left, self.right, self.along_arrows, groups(self.answer.value))]

    def explain(self) -> Iterable[Block]:
        sentence = say("define-paths" if self.along_arrows and self.model.directed else "define-trails")
        yield step(rules.DEFINITION, sentence, picture(self.model, asked=self.left + self.right))

    def read(self, source: str) -> list[list[str]]:
        return read_groups(source, self.model, chains=True)

    def judge(self, given: list[list[str]], rounding: Rounding) -> Judgement:
        forwards = [path if path[0] in self.left else path[::-1] for path in given]
        return judge_all(forwards, self.answer.value, [tree.joined(map(Var, path)) for path in given])


class Cycles(GraphQuestion):
    names = ("cycles",)
    allows_cycles = True

    def _ranks(self, nodes: Sequence[str]) -> list[int]:
        return [self.model.rank[node] for node in nodes]

    def _canonical(self, cycle: Sequence[str]) -> list[str]:
        """From its earliest node, and if it has no arrows, towards the earlier of that node's two neighbours."""
        repeats_its_start = len(cycle) > 1 and cycle[0] == cycle[-1]
        nodes = list(cycle[:-1] if repeats_its_start else cycle)
        ways = [nodes] if self.model.directed else [nodes, nodes[::-1]]
        turns = [way[start:] + way[:start] for way in ways for start in range(len(nodes))]
        return min(turns, key=self._ranks)

    def solve(self) -> Answer:
        found = list(itertools.islice(nx.simple_cycles(self.graph), MOST_PATHS + 1))
        if len(found) > MOST_PATHS:
            raise LimitError(f"there are more than {MOST_PATHS:,} cycles, which is the limit on listing them.")
        found = sorted(map(self._canonical, found), key=lambda cycle: (len(cycle), self._ranks(cycle)))
        lines = [Display(cycle_node(self.graph, cycle)) for cycle in found[:MOST_LISTED]]
        return Stated(found, [Paragraph(say("found-count", n=len(found))), *lines])

    def claims(self) -> Iterable[Claim]:
        return [facts.AllCycles(groups(self.answer.value))]

    def explain(self) -> Iterable[Block]:
        yield step(
            rules.DEFINITION,
            say("define-directed-cycle" if self.model.directed else "define-cycle"),
            picture(self.model),
        )

    def read(self, source: str) -> list[list[str]]:
        return read_groups(source, self.model, chains=True)

    def judge(self, given: list[list[str]], rounding: Rounding) -> Judgement:
        cycles = [self._canonical(cycle) for cycle in given]
        return judge_all(cycles, self.answer.value, [tree.joined(map(Var, cycle)) for cycle in given])


class IsDag(GraphQuestion):
    names = ("dag", "acyclic")
    allows_cycles = True

    @cached_property
    def reason(self) -> ShownStep:
        if not self.model.directed and self.model.edges:
            return step(rules.CYCLE, say("edges-undirected"), claims=[facts.EdgesAre(self.model.edges, directed=False)])
        if cycle := basics.cycle(self.arrows):
            sentence = say("has-cycle", cycle=cycle_node(self.graph, cycle))
            drawn = picture(self.model, trail=[*cycle, cycle[0]])
            return step(rules.CYCLE, sentence, drawn, claims=[facts.Cycle(tuple(cycle))])
        order = tuple(basics.topological_order(self.arrows))
        sentence = say("order-shows-acyclic", order=some(map(Var, order)))
        return step(rules.TOPOLOGICAL_ORDER, sentence, picture(self.model), claims=[facts.TopologicalOrder(order)])

    def solve(self) -> Answer:
        holds = self.reason.rule == rules.TOPOLOGICAL_ORDER
        return YesNo(holds, say("is-dag" if holds else "is-not-dag"))

    def claims(self) -> Iterable[Claim]:
        return [whether(self.answer.value, facts.Dag())]

    def explain(self) -> Iterable[Block]:
        yield self.reason

    @property
    def proposition(self) -> Proposition:
        return Proposition("dag")


class OrderQuestion(GraphQuestion):
    """Any order in which each parent comes before its children is right."""

    names = ("topological_order",)

    def solve(self) -> Answer:
        order = tuple(basics.topological_order(self.arrows))
        return Names(self.model, order, say("order-is", order=tuple(map(Var, order))))

    def claims(self) -> Iterable[Claim]:
        return [facts.TopologicalOrder(tuple(self.answer.value))]

    def explain(self) -> Iterable[Block]:
        rows = [(Var(node), tuple(map(Var, self.arrows.pred[node]))) for node in self.answer.value[:MOST_LISTED]]
        parents = table(map(say, ("column-variable", "column-parents")), rows)
        yield step(rules.TOPOLOGICAL_ORDER, say("take-ready"), picture(self.model), parents, claims=self.conclusion)

    def read(self, source: str) -> list[str]:
        return read_names(source, self.model)

    def judge(self, given: list[str], rounding: Rounding) -> Judgement:
        if sorted(given) != sorted(self.model.variables):
            return incorrect(say("each-variable-once"))
        place = {name: index for index, name in enumerate(given)}
        backwards = [(a, b) for a, b in self.model.edges if place[a] > place[b]]
        if not backwards:
            return CORRECT
        witness = say("edge-backwards", edge=edge_nodes(backwards[:1], directed=True)[0])
        all_are_backwards = len(backwards) == len(self.model.edges)
        if all_are_backwards and len(backwards) > 1:
            return incorrect(witness, say("mistake-against-arrows"), diagnoses=["arrows-reversed"])
        return incorrect(witness)

    @property
    def form(self) -> Form:
        return "order"


class Cliques(GraphQuestion):
    """The maximal cliques, which for a directed model are those of its moral graph."""

    names = ("cliques",)
    shows_scopes = False

    def solve(self) -> Answer:
        cliques = basics.maximal_cliques(self.undirected)
        shown = Paragraph(say("cliques-are", cliques=some(map(tree.braced, cliques))))
        return Stated(list(map(list, cliques)), [shown])

    def claims(self) -> Iterable[Claim]:
        return [facts.MaximalCliques(groups(self.answer.value))]

    def explain(self) -> Iterable[Block]:
        yield from self.moralizing()
        yield step(rules.DEFINITION, say("define-clique"), None if self.model.directed else picture(self.model))

    def read(self, source: str) -> list[list[str]]:
        return read_groups(source, self.model)

    def judge(self, given: list[list[str]], rounding: Rounding) -> Judgement:
        graph = self.undirected
        wanted = [set(clique) for clique in self.answer.value]
        claimed = sorted(map(set, given), key=lambda group: sorted(self.model.rank[name] for name in group))
        without_marriages = list(map(set, basics.maximal_cliques(basics.skeleton(self.graph))))
        if self.model.directed and claimed == without_marriages and claimed != wanted:
            return incorrect(say("mistake-parents-unmarried"), diagnoses=["parents-unmarried"])
        for group in given:
            for a, b in itertools.combinations(dict.fromkeys(group), 2):
                if not graph.has_edge(a, b):
                    return incorrect(say("not-a-clique", scope=tree.braced(group), a=Var(a), b=Var(b)))
            if set(group) not in wanted:
                other = next(node for node in graph if all(graph.has_edge(node, member) for member in group))
                return incorrect(
                    say("not-maximal", scope=tree.braced(group), node=Var(other)), diagnoses=["not-maximal"]
                )
        return judge_all(list(map(set, given)), wanted, given)


class GraphOfFactors(GraphQuestion):
    """The graph that a factorization gives."""

    names = ("graph",)
    allows_cycles = True

    def setting(self) -> Iterable[Block]:
        if isinstance(self.model, BlanketGraph):
            return overview.blocks(self.model)
        return [Display(tree.Row((overview.joint(self.model), "=", overview.factorization(self.model))))]

    def solve(self) -> Answer:
        edges = basics.edges_in_order(self.graph)
        shown = Paragraph(say("edges-are", edges=edge_nodes(edges, self.model.directed)))
        return Stated({"directed": self.model.directed, "edges": list(map(list, edges))}, [shown, picture(self.model)])

    def claims(self) -> Iterable[Claim]:
        return [facts.EdgesAre(pairs(self.answer.value["edges"]), self.answer.value["directed"])]

    def explain(self) -> Iterable[Block]:
        if isinstance(self.model, BlanketGraph):
            yield from_blankets(self.model)
            return
        yield step(
            rules.GRAPH_OF_FACTORS,
            say("arrows-from-parents" if self.model.directed else "edges-from-scopes"),
            Display(overview.factorization(self.model)),
            claims=self.conclusion,
        )

    def read(self, source: str) -> list[Link]:
        return read_edges(source, self.model, self.model.directed)

    def judge(self, given: list[Link], rounding: Rounding) -> Judgement:
        directed = self.model.directed
        if any(link.directed != directed for link in given):
            return incorrect(say("edges-must-be-directed" if directed else "edges-must-be-undirected"))
        key = tuple if directed else frozenset
        edges = [(link.tail, link.head) for link in given]
        true_edges = set(self.model.edges)
        is_reversed = {(head, tail) for tail, head in edges} == true_edges
        if directed and is_reversed and set(edges) != true_edges:
            return incorrect(say("mistake-against-arrows"), diagnoses=["arrows-reversed"])
        return judge_all(list(map(key, edges)), list(map(key, self.model.edges)), edge_nodes(edges, directed))

    @property
    def form(self) -> Form:
        return "arrows" if self.model.directed else "edges"
