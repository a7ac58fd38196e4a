"""From an undirected graph to a directed one: `chordal`, `triangulate`, `direct` and `junction_tree`."""

import itertools
import re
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
from symbpgm.questions.question import Form, Proposition, Setup
from symbpgm.questions.trails import cycle_node, edge_nodes, junction_tree_claim, trail_node
from symbpgm.support.wording import Text, say

_DASHES = ("---", "--", "——", "—", "-")
_MOST_NEIGHBOURS_SHOWN = 10
_MOST_CHORDS_SHOWN = 6
_MOST_NODES_FOR_STAGES = 12


def not_chordal(graph: nx.Graph) -> Judgement | None:
    cycle = chordal.chordless_cycle(graph)
    if not cycle:
        return None
    return incorrect(say("chordless", cycle=cycle_node(graph, cycle)), diagnoses=["not-chordal"])


class IsChordal(GraphQuestion):
    """A graph is chordal if every cycle of four or more nodes has a chord."""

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
        return YesNo(not self.cycle, say("is-not-chordal" if self.cycle else "is-chordal"))

    def claims(self) -> Iterable[Claim]:
        return [whether(self.answer.value, facts.Chordal(added=()))]

    def explain(self) -> Iterable[Block]:
        yield from self.moralizing()
        yield step(rules.DEFINITION, say("define-chordal"))
        loop = [*self.cycle, self.cycle[0]] if self.cycle else []
        sentence, claim = self.witness
        drawn = picture(self.model, edges=self.undirected.edges, directed=False, trail=loop)
        yield step(rules.CHORDALITY, sentence, drawn, claims=[claim])

    @property
    def proposition(self) -> Proposition:
        return Proposition("chordal")


@dataclass(frozen=True)
class Triangulate(GraphQuestion):
    """Eliminate the nodes one by one, and join the remaining neighbours of each. The new edges are the chords.

    Given a list of variables as the order, the answer is unique. Otherwise any triangulation is right.
    """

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
        in_order = say("in-order", order=tuple(map(Var, order))) if isinstance(order, tuple) else ""
        return say(f"ask-{self.name}", order=in_order)

    @property
    def is_ordered(self) -> bool:
        return isinstance(self.strategy.order, tuple)

    @cached_property
    def removals(self) -> list[Removal]:
        removals = list(chordal.eliminate(self.undirected, self.full_order()))
        if not self.is_minimal:
            return removals
        # Drop the chords that are not needed, and eliminate again in an order that adds just the rest.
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
        added = self.answer.value["added"]
        edges = self.answer.value["edges"]
        return [facts.Triangulation(pairs(added), pairs(edges), self.is_minimal), self.fill_in(added)]

    def explain(self) -> Iterator[Block]:
        yield from self.moralizing()
        rows = [
            (Var(node), some(map(Var, neighbours), _MOST_NEIGHBOURS_SHOWN), some(edge_nodes(fill), _MOST_CHORDS_SHOWN))
            for node, neighbours, fill in self.removals
        ]
        stages = self._stages() if len(self.graph) <= _MOST_NODES_FOR_STAGES else ()
        yield step(
            rules.FILL_IN,
            say("eliminate-on-graph"),
            table(map(say, ("column-eliminated", "column-neighbours", "column-fill")), rows[:MOST_LISTED]),
            first_shown(len(rows), MOST_LISTED),
            *stages,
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
        """A picture of what is left after each elimination that adds a chord."""
        gone = []
        edges = list(self.undirected.edges)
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
        lists_the_whole_graph = len(added) < len(given)
        if not fault and self.model.directed and lists_the_whole_graph:
            fault = unmarried(self.graph, added)
        if fault:
            return fault
        chords = [edge for edge in added if not self.undirected.has_edge(*edge)]
        graph = self.with_chords(chords)
        if fault := not_chordal(graph):
            return fault
        if self.is_minimal:
            if needless := chordal.needless_chord(graph, chords):
                return incorrect(say("chord-needless", edge=edge_nodes([needless])[0]), diagnoses=["not-minimal"])
            return CORRECT
        if self.is_ordered and set(chords) != set(self.chords):
            return incorrect(say("other-order"))
        return CORRECT

    @property
    def form(self) -> Form:
        return "added edges"


class Direct(Triangulate):
    """Triangulate, and point each edge at the end that is eliminated first. That makes no immorality."""

    names = ("direct",)

    @cached_property
    def dag(self) -> nx.DiGraph:
        self.require(directed=False)
        return chordal.directed_along(self.graph, self.removals)

    def solve(self) -> Answer:
        edges = basics.edges_in_order(self.dag)
        value = {"added": list(map(list, self.chords)), "edges": list(map(list, edges))}
        shown = Paragraph(say("edges-are", edges=edge_nodes(edges, directed=True)))
        added = [edge for edge in edges if not self.graph.has_edge(*edge)]
        return Stated(value, [shown, picture(self.model, edges=edges, directed=True, added=added)])

    def claims(self) -> Iterable[Claim]:
        added = self.answer.value["added"]
        arrows = self.answer.value["edges"]
        return [facts.Directing(pairs(added), pairs(arrows)), self.fill_in(added)]

    def explain(self) -> Iterator[Block]:
        yield from super().explain()
        yield step(rules.DIRECTING, say("direct-backwards"), claims=self.conclusion)

    def read(self, source: str) -> list[Link]:
        return read_edges(source, self.model, directed=True)

    def judge(self, given: list[Link], rounding: Rounding) -> Judgement:
        if not all(link.directed for link in given):
            return incorrect(say("edges-must-be-directed"))
        dag = basics.make(self.graph, ((link.tail, link.head) for link in given), directed=True)
        if cycle := basics.cycle(dag):
            return incorrect(say("has-cycle", cycle=cycle_node(dag, cycle)))
        if lost := [(a, b) for a, b in self.graph.edges if not dag.has_edge(a, b) and not dag.has_edge(b, a)]:
            return incorrect(say("edge-dropped", edge=edge_nodes(lost)[0]))
        if found := moral.immoralities(dag):
            first, second, child = found[0]
            trail = trail_node(dag, [first, child, second])
            return incorrect(say("new-immorality", trail=trail), diagnoses=["new-immorality"])
        extra = [edge for edge in dag.edges if not self.graph.has_edge(*edge)]
        if extra and not self.chords:
            return incorrect(say("chord-needless", edge=edge_nodes(extra)[0]))
        has_the_same_edges = set(map(frozenset, dag.edges)) == set(map(frozenset, self.dag.edges))
        if self.is_ordered and not has_the_same_edges:
            return incorrect(say("other-order"))
        return CORRECT

    @property
    def form(self) -> Form:
        return "arrows"


class Junction(Triangulate):
    """A tree on the cliques of the triangulated graph, in which those that hold any one variable are connected."""

    names = ("junction_tree",)

    @cached_property
    def tree(self) -> JunctionTree:
        return chordal.junction_tree(self.graph, self.removals)

    def solve(self) -> Answer:
        cliques, edges = self.tree
        value = {
            "cliques": list(map(list, cliques)),
            "edges": [{"between": list(edge), "separator": list(self.tree.separator(edge))} for edge in edges],
        }
        rows = [
            (tree.braced(cliques[a]), tree.braced(self.tree.separator((a, b))), tree.braced(cliques[b]))
            for a, b in edges
        ]
        header = map(say, ("column-clique", "column-separator", "column-clique"))
        shown: Block
        if rows:
            shown = table(header, rows[:MOST_LISTED])
        else:
            shown = Paragraph(say("cliques-are", cliques=tree.braced(cliques[0])))
        return Stated(value, [shown, first_shown(len(rows), MOST_LISTED), tree_picture(self.tree)])

    def claims(self) -> Iterable[Claim]:
        cliques = groups(self.answer.value["cliques"])
        links = self.answer.value["edges"]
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
        has_empty_separator = any(not self.tree.separator(edge) for edge in edges)
        apart = Paragraph(say("empty-separators")) if has_empty_separator else None
        yield step(rules.JUNCTION_TREE, say("join-cliques"), apart, claims=[junction_tree_claim(self.tree)])
        rows = []
        for node in itertools.islice(self.graph, MOST_LISTED):
            in_cliques = sum(node in clique for clique in cliques)
            in_separators = sum(node in self.tree.separator(edge) for edge in edges)
            rows.append((Var(node), in_cliques, in_separators))
        yield step(
            rules.JUNCTION_TREE,
            say("running-intersection"),
            table(map(say, ("column-variable", "column-in-cliques", "column-in-separators")), rows),
            claims=[junction_tree_claim(self.tree)],
        )

    def read(self, source: str) -> JunctionTree:
        """Chains of clusters, as in `{A, B} -- {B, C}` or `AB - BC`. A separator may stand in square brackets."""
        parser = Parser(source.strip().replace("\n", ";"), self.model.vocabulary)
        numbers: dict[tuple[str, ...], int] = {}
        edges: set[tuple[int, int]] = set()

        def cluster() -> int:
            names = read_group(parser, [","] if parser.peek("{", "(", "[") else [])
            return numbers.setdefault(basics.in_order(self.graph, names), len(numbers))

        def separator() -> set[str]:
            """Its variables. Any other words in its brackets are passed over."""
            end = parser.text.find("]", parser.at)
            if end == -1:
                parser.expected("']'")
            words = re.findall(r"\w+", parser.text[parser.at : end])
            parser.at = end + 1
            parser.expect(*_DASHES)
            names = (name for word in words for name in ([word] if word in self.graph else word))
            return {name for name in names if name in self.graph}

        def chain() -> None:
            brackets_hold_separators = not parser.peek("[")
            previous = cluster()
            while parser.take(*_DASHES):
                start = parser.at
                between = separator() if brackets_hold_separators and parser.take("[") else set()
                following = cluster()
                one, other = (set(list(numbers)[each]) for each in (previous, following))
                if between and between != one & other:
                    parser.fail(say("separator-is-shared"), start)
                edges.add((min(previous, following), max(previous, following)))
                previous = following

        chain()
        while parser.take(",", ";") and not parser.done():
            chain()
        parser.finish()
        given = JunctionTree(list(numbers), sorted(edges))
        if not edges and chordal.breaks_running_intersection(given):
            parser.fail(say("join-clusters", example="{X, Y} -- {Y, Z}"), 0)
        return given

    def judge(self, given: JunctionTree, rounding: Rounding) -> Judgement:
        if given.edges and not nx.is_forest(nx.Graph(given.edges)):
            return incorrect(say("not-a-tree"))
        single_nodes = [(node,) for node in self.graph]
        for scope in [*single_nodes, *self.undirected.edges]:
            if not any(set(scope) <= set(cluster) for cluster in given.cliques):
                marriages = moral.moral_edges(self.graph)
                is_moral = scope in marriages or scope[::-1] in marriages
                diagnoses = ["parents-unmarried"] if is_moral else []
                return incorrect(say("no-cluster-holds", scope=tree.braced(scope)), diagnoses=diagnoses)
        if node := chordal.breaks_running_intersection(given):
            return incorrect(say("intersection-broken", node=Var(node)), diagnoses=["running-intersection"])
        maximal = {each for each in given.cliques if not any(set(each) < set(other) for other in given.cliques)}
        if self.is_ordered and maximal != set(self.tree.cliques):
            return incorrect(say("other-order"))
        return CORRECT

    @property
    def form(self) -> Form:
        return "notation"
