"""`cpdag` and `equivalence_class`: what all the DAGs with a graph's independences share, and how many they are."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import sympy

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.plain import Stated, read_edges
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, Inline, Paragraph, step
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import basics, equivalence, moral
from symbpgm.graphs.basics import Edge
from symbpgm.graphs.equivalence import Forced, Pattern
from symbpgm.notation import facts, tree
from symbpgm.notation.edges import Link
from symbpgm.notation.tree import Var
from symbpgm.proof import rules
from symbpgm.proof.steps import Claim
from symbpgm.proof.structure_checks import ClassSize
from symbpgm.questions.folding import MOST_LISTED, first_shown, some
from symbpgm.questions.graphs.graph_question import GraphQuestion, groups, pairs
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Form, Mistake
from symbpgm.questions.trails import edge_nodes, trail_node
from symbpgm.support.wording import Text, say

_MOST_DRAWN = 12


class _OfTheClass(GraphQuestion):
    @cached_property
    def found(self) -> tuple[Pattern, list[Forced]]:
        return equivalence.essential_graph(self.arrows)

    @property
    def pattern(self) -> Pattern:
        return self.found[0]

    def drawn(self, arrows: Iterable[Edge], caption: Inline = None) -> Block | None:
        """The skeleton, with only these arrows on it."""
        return picture(self.model, caption, directed=False, arrows=arrows)

    def _why_forced(self, forced: Forced) -> Text:
        (a, b), witnesses = forced.arrow, list(map(Var, forced.witnesses))
        arrow = edge_nodes([forced.arrow], directed=True)[0]
        return say(f"forced-{forced.rule}", arrow=arrow, a=Var(a), b=Var(b), c=witnesses[0], d=witnesses[-1])

    def finding_the_pattern(self) -> Iterator[Block]:
        pattern, forced = self.found
        immoralities = moral.immoralities(self.arrows)
        skeleton = facts.SameSkeleton(tuple(self.model.edges), directed=False)
        yield step(rules.SKELETON, say("keep-the-skeleton"), self.drawn((), say("caption-skeleton")), claims=[skeleton])
        listed = some(trail_node(self.graph, [first, child, second]) for first, second, child in immoralities)
        yield step(
            rules.IMMORALITY,
            say("keep-the-immoralities", list=listed) if immoralities else say("none-to-keep"),
            self.drawn(equivalence.immoral_arrows(self.arrows), say("caption-immoralities")) if immoralities else None,
            claims=[facts.Immoralities(groups(immoralities))],
        )
        if forced:
            reasons = map(Paragraph, map(self._why_forced, forced[:MOST_LISTED]))
            claim = facts.Compelled(tuple(each.arrow for each in forced))
            yield step(
                rules.FORCED_ARROW,
                say("others-are-forced"),
                *reasons,
                first_shown(len(forced), MOST_LISTED),
                claims=[claim],
            )
        free = pattern.undirected
        yield step(
            rules.FORCED_ARROW,
            say("rest-are-free", edges=some(edge_nodes(free)), n=len(free)) if free else say("all-are-forced"),
            self.drawn(pattern.arrows, say("caption-cpdag")),
            claims=[facts.EssentialGraph(tuple(sorted(pattern.arrows)), tuple(free))],
        )


class Cpdag(_OfTheClass):
    """An edge has an arrow if it points that way in every equivalent DAG."""

    names = ("cpdag", "essential_graph")

    def solve(self) -> Answer:
        arrows, free = basics.edges_in_order(self.arrows, self.pattern.arrows), self.pattern.undirected
        shown = Paragraph(say("cpdag-is", arrows=some(edge_nodes(arrows, directed=True)), edges=some(edge_nodes(free))))
        return Stated({"directed": list(map(list, arrows)), "undirected": list(map(list, free))}, [shown])

    def claims(self) -> Iterable[Claim]:
        return [facts.EssentialGraph(pairs(self.answer.value["directed"]), pairs(self.answer.value["undirected"]))]

    def explain(self) -> Iterable[Block]:
        return self.finding_the_pattern()

    def read(self, source: str) -> list[Link]:
        return read_edges(source, self.model)

    def judge(self, given: list[Link], rounding: Rounding) -> Judgement:
        pattern = self.pattern
        for link in given:
            if not pattern.skeleton.has_edge(link.tail, link.head):
                return incorrect(say("not-in-the-skeleton", edge=edge_nodes([(link.tail, link.head)])[0]))
        if len({frozenset((link.tail, link.head)) for link in given}) < pattern.skeleton.number_of_edges():
            return incorrect(say("skeleton-incomplete"))
        written = {(link.tail, link.head) for link in given if link.directed}
        arrows = {(a, b) for a, b in written if (b, a) not in written}  # an edge may be drawn as two arrows
        return CORRECT if arrows == pattern.arrows else self._fault_in(arrows)

    def _fault_in(self, arrows: set[Edge]) -> Judgement:
        def first(edges: set[Edge], directed: bool) -> tree.Node:
            return edge_nodes(basics.edges_in_order(self.arrows, edges), directed)[0]

        true = self.pattern.arrows
        if backwards := {(a, b) for a, b in arrows if (b, a) in true}:
            return incorrect(say("arrow-changes-the-class", arrow=first(backwards, directed=True)))
        if extra := arrows - true:
            return incorrect(
                say("mistake-reversible-edge", arrow=first(extra, directed=True)), diagnoses=["reversible-edge"]
            )
        if lost := set(equivalence.immoral_arrows(self.arrows)) - arrows:
            return incorrect(
                say("mistake-immorality-lost", edge=first(lost, directed=False)), diagnoses=["immorality-lost"]
            )
        return incorrect(say("mistake-forced-arrow-missed"), diagnoses=["forced-arrow-missed"])

    @property
    def form(self) -> Form:
        return "mixed edges"


class EquivalenceClass(_OfTheClass):
    """How many DAGs have the graph's independences, the graph itself among them."""

    names = ("equivalence_class",)

    @cached_property
    def counts(self) -> list[dict[str, int]]:
        return [equivalence.counts_by_root(component) for component in self.pattern.components()]

    def _count(self, count: int) -> Answer:
        return Value(self.model, tree.Row((tree.Parameter("N"),)), sympy.Integer(count), is_count=True)

    def solve(self) -> Answer:
        return self._count(math.prod(sum(each.values()) for each in self.counts))

    def claims(self) -> Iterable[Claim]:
        return [ClassSize(int(self.answer.value))]

    def explain(self) -> Iterator[Block]:
        yield from self.finding_the_pattern()
        if not self.counts:
            return
        totals = [tree.Number(str(sum(each.values()))) for each in self.counts]
        lines = [_by_root(each) for each in self.counts[:MOST_LISTED]]
        if len(totals) > 1:
            lines.append(say("parts-multiply", product=tree.product(totals, dotted=True)))
        yield step(rules.CLASS_SIZE, say("choose-a-root"), *map(Paragraph, lines), claims=self.conclusion)
        if self.answer.value <= _MOST_DRAWN:
            dags = [basics.edges_in_order(self.arrows, each) for each in equivalence.members(self.pattern)]
            listed = (Paragraph(tuple(self._free_arrows(dag))) for dag in dags)
            drawn = (self.drawn(dag, str(number)) for number, dag in enumerate(dags, 1))
            claims = [facts.Equivalent(tuple(dag), directed=True) for dag in dags]
            yield step(rules.CLASS_SIZE, say("these-are-the-dags"), *listed, *drawn, claims=claims)

    def _free_arrows(self, dag: Sequence[Edge]) -> Iterable[tree.Node]:
        return edge_nodes((arrow for arrow in dag if arrow not in self.pattern.arrows), directed=True)

    def mistakes(self) -> Iterator[Mistake]:
        for free in dict.fromkeys([len(self.pattern.undirected), len(self.model.edges)]):
            yield Mistake.giving("every-direction-counted", say("mistake-every-direction"), self._count(2**free))
        yield Mistake.giving("itself-left-out", say("mistake-itself-left-out"), self._count(int(self.answer.value) - 1))


def _by_root(counts: dict[str, int]) -> Text:
    terms = tree.add(tree.Number(str(count)) for count in itertools.islice(counts.values(), MOST_LISTED))
    total = tree.Number(str(sum(counts.values())))
    shown = tree.Row((terms, "=", total)) if len(counts) <= MOST_LISTED else total
    return say("ways-by-root", nodes=some(map(Var, counts)), sum=shown)
