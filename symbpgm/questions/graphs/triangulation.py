"""From an undirected graph to a directed one: `chordal`, `triangulate`, `direct` and `junction_tree`."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import networkx as nx

from symbpgm.answers.base import CORRECT, Answer, Judgement, Reading, incorrect
from symbpgm.answers.plain import Stated, YesNo, read_edges, read_group
from symbpgm.document.blocks import Block, Inline, Paragraph, step, table
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import basics, chordal, moral
from symbpgm.graphs.basics import Edge
from symbpgm.graphs.chordal import JunctionTree, Removal
from symbpgm.model.builder import graph_model
from symbpgm.notation import facts, tree
from symbpgm.notation.edges import Link
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.statements import whether
from symbpgm.notation.tree import Var
from symbpgm.proof import rules
from symbpgm.proof.steps import Claim, InModel
from symbpgm.questions.arguments import no_arguments
from symbpgm.questions.folding import MOST_LISTED, first_shown, some
from symbpgm.questions.graphs.graph_question import GraphQuestion, groups, pairs
from symbpgm.questions.graphs.moralization import added_edges, new_edges, unmarried
from symbpgm.questions.pictures import picture, tree_picture
from symbpgm.questions.question import Setup
from symbpgm.questions.trails import cycle_node, edge_nodes, junction_tree_claim, trail_node
from symbpgm.support.wording import Text, say

_DASHES = ("---", "--", "——", "—", "-")


def not_chordal(graph: nx.Graph) -> Judgement | None:
    cycle = chordal.chordless_cycle(graph)
    return incorrect(say("chordless", cycle=cycle_node(graph, cycle)), diagnoses=["not-chordal"]) if cycle else None


class IsChordal(GraphQuestion):
    names = ("chordal",)

    @cached_property
    def cycle(self) -> list[str] | None:
        return chordal.chordless_cycle(self.undirected)

    @cached_property
    def witness(self) -> tuple[Text, Claim]:
        if self.cycle:
            sentence = say("chordless", cycle=cycle_node(self.undirected, self.cycle))
            return sentence, facts.ChordlessCycle(tuple(self.cycle))
        order = tuple(chordal.perfect_order(self.undirected) or ())
        return say("perfect-order", order=some(map(Var, order))), facts.PerfectOrder(order, added=())

    def solve(self) -> Answer:
        sentence, _ = self.witness
        return YesNo(not self.cycle, say("is-not-chordal" if self.cycle else "is-chordal"), (sentence,))

    def claims(self) -> Iterable[Claim]:
        return [whether(self.answer.value, facts.Chordal(added=()))]

    def explain(self) -> Iterable[Block]:
        yield from self.moralizing()
        yield step(rules.DEFINITION, say("define-chordal"))
        loop = [*self.cycle, self.cycle[0]] if self.cycle else []
        sentence, claim = self.witness
        drawn = picture(self.model, edges=self.undirected.edges, directed=False, trail=loop)
        yield step(rules.CHORDALITY, sentence, drawn, claims=[claim])


@dataclass(frozen=True)
class Triangulate(GraphQuestion):
    """Given a list of variables as the order, the answer is unique. Otherwise any triangulation is right."""

    is_minimal: bool = False

    names: ClassVar[Words] = ("triangulate", "minimal_triangulation")
    takes_order = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        no_arguments(parser)
        return cls(setup, is_minimal=name == "minimal_triangulation")

    @property
    def name(self) -> str:
        return "minimal_triangulation" if self.is_minimal else self.names[0]

    @property
    def prompt(self) -> Inline:
        order = self.strategy.order
        return say(
            f"ask-{self.name}", order=say("in-order", order=tuple(map(Var, order))) if isinstance(order, tuple) else ""
        )

    @property
    def is_ordered(self) -> bool:
        return isinstance(self.strategy.order, tuple)

    @cached_property
    def removals(self) -> list[Removal]:
        removals = list(chordal.eliminate(self.undirected, self.full_order()))
        if not self.is_minimal:
            return removals
        chords = [edge for removal in removals for edge in removal.fill]
        graph = self.with_chords(chords)
        while needless := chordal.needless_chord(graph, chords):
            chords.remove(needless)
            graph.remove_edge(*needless)
        return list(chordal.eliminate(self.undirected, chordal.perfect_order(graph) or ()))

    @cached_property
    def chords(self) -> list[Edge]:
        return [edge for removal in self.removals for edge in removal.fill]

    def with_chords(self, chords: Iterable[Edge]) -> nx.Graph:
        return basics.make(self.graph, [*self.undirected.edges, *chords], directed=False)

    def solve(self) -> Answer:
        return added_edges(self.chords, self.with_chords(self.chords), "chords-are")

    def fill_in(self, chords: Iterable[Sequence[str]]) -> Claim:
        """These chords are what the order adds. It is the user's order, where one was given and nothing is spared."""
        order = tuple(each.node for each in self.removals)
        if isinstance(self.strategy.order, tuple) and not self.is_minimal:
            order = self.strategy.order
        return facts.FillIn(order, tuple(each.neighbours for each in self.removals), pairs(chords))

    def claims(self) -> Iterable[Claim]:
        added, edges = self.answer.value["added"], self.answer.value["edges"]
        return [facts.Triangulation(pairs(added), pairs(edges), self.is_minimal), self.fill_in(added)]

    def explain(self) -> Iterator[Block]:
        yield from self.moralizing()
        rows = [
            (Var(each.node), some(map(Var, each.neighbours), 10), some(edge_nodes(each.fill), 6))
            for each in self.removals
        ]
        yield step(
            rules.FILL_IN,
            say("eliminate-on-graph"),
            table(map(say, ("column-eliminated", "column-neighbours", "column-fill")), rows[:MOST_LISTED]),
            first_shown(len(rows), MOST_LISTED),
            *(self._stages() if len(self.graph) <= 12 else ()),
            claims=[self.fill_in(self.chords)],
        )
        drawn = picture(
            self.model, say("caption-chords"), edges=self.undirected.edges, directed=False, added=self.chords
        )
        adds_nothing = facts.PerfectOrder(tuple(each.node for each in self.removals), tuple(self.chords))
        yield step(
            rules.CHORDALITY, say("now-chordal" if self.chords else "already-chordal"), drawn, claims=[adds_nothing]
        )

    def _stages(self) -> Iterator[Block | None]:
        gone, edges = [], list(self.undirected.edges)
        for node, _, fill in self.removals:
            gone.append(node)
            edges = [edge for edge in (*edges, *fill) if node not in edge]
            if fill:
                yield picture(
                    self.model,
                    say("graph-after", variable=Var(node)),
                    edges=edges,
                    directed=False,
                    added=fill,
                    gone=gone,
                )

    def read(self, source: str) -> Reading:
        return read_edges(source, self.model)

    def judge(self, given: Reading, rounding: Rounding) -> Judgement:
        added, fault = new_edges(given, self.graph)
        if not fault and self.model.directed and len(added) < len(given):
            fault = unmarried(self.graph, added)
        chords = [edge for edge in added if not self.undirected.has_edge(*edge)]
        graph = self.with_chords(chords)
        if fault or (fault := not_chordal(graph)):
            return fault
        if self.is_minimal:
            if needless := chordal.needless_chord(graph, chords):
                return incorrect(say("chord-needless", edge=edge_nodes([needless])[0]), diagnoses=["not-minimal"])
            return CORRECT
        return incorrect(say("other-order")) if self.is_ordered and set(chords) != set(self.chords) else CORRECT


class Direct(Triangulate):
    names = ("direct",)

    @cached_property
    def dag(self) -> nx.DiGraph:
        self.require(directed=False)
        return chordal.directed_along(self.graph, self.removals)

    def solve(self) -> Answer:
        edges = basics.edges_in_order(self.dag)
        value = {"added": list(map(list, self.chords)), "edges": list(map(list, edges))}
        shown = Paragraph(say("edges-are", edges=edge_nodes(edges, directed=True)))
        return Stated(
            value,
            [
                shown,
                picture(
                    self.model, edges=edges, directed=True, added=[e for e in edges if not self.graph.has_edge(*e)]
                ),
            ],
        )

    def claims(self) -> Iterable[Claim]:
        added, arrows = self.answer.value["added"], self.answer.value["edges"]
        return [facts.Directing(pairs(added), pairs(arrows)), self.fill_in(added)]

    def explain(self) -> Iterator[Block]:
        yield from super().explain()
        yield step(rules.DIRECTING, say("direct-backwards"), claims=self.conclusion)

    def read(self, source: str) -> list[Link]:
        return read_edges(source, self.model, directed=True)

    def judge(self, given: list[Link], rounding: Rounding) -> Judgement:
        if not all(link.directed for link in given):
            return incorrect(say("edges-must-be-directed"))
        dag = basics.make(self.graph, (link[:2] for link in given), directed=True)
        if cycle := basics.cycle(dag):
            return incorrect(say("has-cycle", cycle=cycle_node(dag, cycle)))
        if lost := [edge for edge in self.graph.edges if not dag.has_edge(*edge) and not dag.has_edge(*edge[::-1])]:
            return incorrect(say("edge-dropped", edge=edge_nodes(lost)[0]))
        if found := moral.immoralities(dag):
            trail = trail_node(dag, [found[0].first, found[0].child, found[0].second])
            return incorrect(say("new-immorality", trail=trail), diagnoses=["new-immorality"])
        if not self.chords and (extra := [edge for edge in dag.edges if not self.graph.has_edge(*edge)]):
            return incorrect(say("chord-needless", edge=edge_nodes(extra)[0]))
        has_the_same_edges = set(map(frozenset, dag.edges)) == set(map(frozenset, self.dag.edges))
        return incorrect(say("other-order")) if self.is_ordered and not has_the_same_edges else CORRECT


class Junction(Triangulate):
    names = ("junction_tree",)

    @cached_property
    def tree(self) -> JunctionTree:
        return chordal.junction_tree(self.graph, self.removals)

    def solve(self) -> Answer:
        cliques, edges = self.tree
        value = {
            "cliques": list(map(list, cliques)),
            "edges": [{"between": list(e), "separator": list(self.tree.separator(e))} for e in edges],
        }
        rows = [
            (tree.braced(cliques[a]), tree.braced(self.tree.separator((a, b))), tree.braced(cliques[b]))
            for a, b in edges
        ]
        header = map(say, ("column-clique", "column-separator", "column-clique"))
        shown = (
            table(header, rows[:MOST_LISTED])
            if rows
            else Paragraph(say("cliques-are", cliques=tree.braced(cliques[0])))
        )
        return Stated(value, [shown, first_shown(len(rows), MOST_LISTED), tree_picture(self.tree)])

    def claims(self) -> Iterable[Claim]:
        cliques, links = groups(self.answer.value["cliques"]), self.answer.value["edges"]
        ends = tuple((first, second) for first, second in (link["between"] for link in links))
        filled = graph_model(self.model.variables, list(self.with_chords(self.chords).edges), directed=False)
        return [
            facts.JunctionTreeOf(cliques, ends, groups(link["separator"] for link in links)),
            self.fill_in(self.chords),
            InModel(filled, facts.MaximalCliques(cliques)),
        ]

    def explain(self) -> Iterator[Block]:
        yield from super().explain()
        cliques, edges = self.tree
        yield step(
            rules.JUNCTION_TREE,
            say("cliques-are", cliques=some(map(tree.braced, cliques))),
            claims=self.conclusion[-1:],
        )
        apart = Paragraph(say("empty-separators")) if not all(map(self.tree.separator, edges)) else None
        yield step(rules.JUNCTION_TREE, say("join-cliques"), apart, claims=[junction_tree_claim(self.tree)])
        rows = (
            (
                Var(node),
                sum(node in clique for clique in cliques),
                sum(node in self.tree.separator(edge) for edge in edges),
            )
            for node in itertools.islice(self.graph, MOST_LISTED)
        )
        yield step(
            rules.JUNCTION_TREE,
            say("running-intersection"),
            table(map(say, ("column-variable", "column-in-cliques", "column-in-separators")), rows),
            claims=[junction_tree_claim(self.tree)],
        )

    def read(self, source: str) -> JunctionTree:
        """Chains of clusters, as in `{A, B} -- {B, C}` or `AB - BC`. A separator in square brackets is passed over."""
        parser = Parser(source.strip().replace("\n", ";"), self.model.vocabulary)
        numbers: dict[tuple[str, ...], int] = {}
        edges = set()

        def cluster() -> int:
            names = read_group(parser, [","] if parser.peek("{", "(", "[") else [])
            return numbers.setdefault(basics.in_order(self.graph, names), len(numbers))

        while not numbers or (parser.take(",", ";") and not parser.done()):
            labelled, last = not parser.peek("["), cluster()
            while parser.take(*_DASHES):
                if labelled and parser.take("["):
                    parser.at = parser.text.find("]", parser.at) + 1 or parser.expected("']'")
                    parser.expect(*_DASHES)
                previous, last = last, cluster()
                edges.add((min(previous, last), max(previous, last)))
        parser.finish()
        given = JunctionTree(list(numbers), sorted(edges))
        if not edges and chordal.breaks_running_intersection(given):
            parser.fail(say("join-clusters", example="{X, Y} -- {Y, Z}"), 0)
        return given

    def judge(self, given: JunctionTree, rounding: Rounding) -> Judgement:
        if given.edges and not nx.is_forest(nx.Graph(given.edges)):
            return incorrect(say("not-a-tree"))
        for scope in [*((node,) for node in self.graph), *self.undirected.edges]:
            if not any(set(scope) <= set(cluster) for cluster in given.cliques):
                is_moral = scope in moral.moral_edges(self.graph) or scope[::-1] in moral.moral_edges(self.graph)
                diagnoses = ["parents-unmarried"] if is_moral else []
                return incorrect(say("no-cluster-holds", scope=tree.braced(scope)), diagnoses=diagnoses)
        if node := chordal.breaks_running_intersection(given):
            return incorrect(say("intersection-broken", node=Var(node)), diagnoses=["running-intersection"])
        widest = {c for c in given.cliques if not any(set(c) < set(other) for other in given.cliques)}
        return incorrect(say("other-order")) if self.is_ordered and widest != set(self.tree.cliques) else CORRECT
