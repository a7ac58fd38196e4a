"""`polytree` and `treewidth`: how far a graph is from a tree."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import networkx as nx
import sympy

from symbpgm.answers.base import Answer
from symbpgm.answers.plain import YesNo
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, step, table
from symbpgm.graphs import basics, chordal, width
from symbpgm.notation import facts, tree
from symbpgm.notation.statements import Denied, whether
from symbpgm.notation.tree import Var
from symbpgm.proof import rules
from symbpgm.proof.steps import Claim
from symbpgm.questions.folding import MOST_LISTED, first_shown, some
from symbpgm.questions.graphs.graph_question import GraphQuestion
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Mistake, Proposition
from symbpgm.questions.trails import edge_nodes, trail_node
from symbpgm.support.wording import Text, say


class IsPolytree(GraphQuestion):
    """At most one trail joins any two nodes of a polytree. It need not be connected."""

    names = ("polytree",)

    @cached_property
    def loop(self) -> list[str] | None:
        return basics.cycle(basics.skeleton(self.arrows))

    def solve(self) -> Answer:
        return YesNo(not self.loop, say("is-not-polytree" if self.loop else "is-polytree"))

    def claims(self) -> Iterable[Claim]:
        return [whether(self.answer.value, facts.Forest())]

    def explain(self) -> Iterator[Block]:
        yield step(rules.DEFINITION, say("define-polytree"))
        if self.loop:
            around = [*self.loop, self.loop[0]]
            sentence = say("has-a-loop", trail=trail_node(self.graph, around))
            yield step(rules.CYCLE, sentence, picture(self.model, trail=around), claims=[Denied(facts.Forest())])
            return
        parts = nx.number_connected_components(basics.skeleton(self.graph))
        sentence = say("has-no-loop", nodes=len(self.graph), edges=len(self.model.edges), n=parts)
        yield step(
            rules.CYCLE, sentence, picture(self.model, say("caption-skeleton"), directed=False), claims=self.conclusion
        )

    def mistakes(self) -> Iterator[Mistake]:
        if self.loop:
            yield Mistake.giving("acyclic-as-polytree", say("mistake-acyclic-as-polytree"), YesNo(True))
        elif any(degree > 1 for _, degree in self.arrows.in_degree):
            yield Mistake.giving("tree-for-polytree", say("mistake-tree-for-polytree"), YesNo(False))

    @property
    def proposition(self) -> Proposition:
        return Proposition("polytree")


class Treewidth(GraphQuestion):
    """Over all orders of elimination in the moral graph, the least of the most neighbours that a node has when it goes."""

    names = ("treewidth",)

    @cached_property
    def found(self) -> width.Width:
        return width.treewidth(self.undirected)

    def _count(self, count: int) -> Answer:
        return Value(self.model, tree.State("treewidth"), sympy.Integer(count), is_count=True)

    def solve(self) -> Answer:
        return self._count(self.found.width)

    def claims(self) -> Iterable[Claim]:
        claimed = int(self.answer.value)
        return [facts.WidthAtMost(self.found.order, claimed), facts.WidthAtLeast(claimed, self.found.minor)]

    def explain(self) -> Iterator[Block]:
        at_most, at_least = self.conclusion
        removals = list(chordal.eliminate(self.undirected, self.found.order))
        chords = [edge for removal in removals for edge in removal.fill]
        rows = (
            (Var(each.node), some(map(Var, each.neighbours)), some(edge_nodes(each.fill)))
            for each in removals[:MOST_LISTED]
        )
        yield from self.moralizing()
        yield step(rules.DEFINITION, say("define-treewidth"))
        yield step(
            rules.TREEWIDTH,
            say("width-at-most", width=self.found.width),
            table(map(say, ("column-variable", "column-neighbours", "column-fill")), rows),
            first_shown(len(removals), MOST_LISTED),
            picture(self.model, edges=self.undirected.edges, directed=False, added=chords),
            claims=[
                at_most,
                facts.FillIn(self.found.order, tuple(each.neighbours for each in removals), tuple(chords)),
            ],
        )
        if self.found.width:
            yield step(rules.TREEWIDTH, self._why_no_narrower(), claims=[at_least])

    def _why_no_narrower(self) -> Text:
        least, _, minor = self.found
        if not minor:
            return say("width-by-search", width=least)
        merged = [tree.braced(group) for group in minor if len(group) > 1]
        nodes = some(Var(group[0]) for group in minor)
        if merged:
            keeps_all = sum(map(len, minor)) == len(self.graph)
            return say(
                "width-by-merging" if keeps_all else "width-by-minor",
                groups=some(merged),
                nodes=tree.braced(node for group in minor for node in group),
                width=least,
            )
        return say("width-by-clique" if len(minor) == least + 1 else "width-by-degree", nodes=nodes, width=least)

    def mistakes(self) -> Iterator[Mistake]:
        yield Mistake.giving("clique-size-for-width", say("mistake-clique-size"), self._count(self.found.width + 1))
        skeleton = basics.skeleton(self.graph)
        if self.model.directed:
            yield Mistake(
                "not-moralized", say("mistake-not-moralized"), lambda: self._count(width.treewidth(skeleton).width)
            )
        yield Mistake("fill-in-ignored", say("mistake-fill-in-ignored"), self._by_the_largest_clique)

    def _by_the_largest_clique(self) -> Answer:
        return self._count(max(map(len, basics.maximal_cliques(self.undirected))) - 1)
