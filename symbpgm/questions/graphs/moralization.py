"""From a directed graph to an undirected one: `immoralities` and `moralize`."""

import itertools
from collections.abc import Iterable, Sequence
from functools import cached_property

import networkx as nx

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.plain import Stated, read_edges
from symbpgm.document.blocks import Block, Paragraph, step, table
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import basics, moral, separation
from symbpgm.graphs.basics import Edge
from symbpgm.graphs.separation import Separation
from symbpgm.notation import facts
from symbpgm.notation.edges import Link
from symbpgm.notation.scanner import Scanner
from symbpgm.notation.tree import Node, Var
from symbpgm.proof import rules
from symbpgm.proof.steps import Claim
from symbpgm.questions.folding import MOST_LISTED, some
from symbpgm.questions.graphs.graph_question import GraphQuestion, groups, pairs
from symbpgm.questions.graphs.groups import read_groups
from symbpgm.questions.pictures import immoralities_picture, picture
from symbpgm.questions.question import Form
from symbpgm.questions.trails import edge_nodes, statement_node, trail_node
from symbpgm.support.wording import say

_MOST_LOSSES_SHOWN = 12


def added_edges(added: Sequence[Edge], whole: nx.Graph, key: str) -> Stated:
    """The answer that holds both the new edges and the whole graph. `key` is the sentence that lists the new ones."""
    value = {
        "added": list(map(list, basics.edges_in_order(whole, added))),
        "edges": list(map(list, basics.edges_in_order(whole))),
    }
    return Stated(value, [Paragraph(say(key, edges=some(edge_nodes(added))))])


def new_edges(given: Sequence[Link], graph: nx.Graph) -> tuple[list[Edge], Judgement | None]:
    """The edges that an answer adds. It may list just those, or the whole graph, and then it must list all of it."""
    skeleton = basics.skeleton(graph)
    listed = basics.edges_in_order(skeleton, ((link.tail, link.head) for link in given))
    added = [pair for pair in listed if not skeleton.has_edge(*pair)]
    if any(link.directed for link in given):
        return added, incorrect(say("edges-must-be-undirected"))
    lost = [edge for edge in basics.edges_in_order(skeleton) if edge not in listed]
    lists_the_whole_graph = added != listed
    if lost and lists_the_whole_graph:
        return added, incorrect(say("edge-dropped", edge=edge_nodes(lost)[0]))
    return added, None


def unmarried(graph: nx.DiGraph, added: Sequence[Edge]) -> Judgement | None:
    """The fault, if the added edges leave two parents of one child unjoined."""
    for first, second, _ in moral.immoralities(graph):
        if (first, second) not in added:
            return incorrect(say("mistake-parents-unmarried"), diagnoses=["parents-unmarried"])
    return None


class ImmoralitiesQuestion(GraphQuestion):
    """An immorality is X -> Z <- Y with no edge between X and Y."""

    names = ("immoralities", "v_structures")

    @cached_property
    def found(self) -> list[moral.Immorality]:
        return moral.immoralities(self.arrows)

    def _node(self, first: str, second: str, child: str) -> Node:
        return trail_node(self.graph, [first, child, second])

    def solve(self) -> Answer:
        value = [{"parents": [first, second], "child": child} for first, second, child in self.found]
        return Stated(value, [Paragraph(say("immoralities-are", list=some(self._node(*each) for each in self.found)))])

    def claims(self) -> Iterable[Claim]:
        return [facts.Immoralities(tuple((*each["parents"], each["child"]) for each in self.answer.value))]

    def explain(self) -> Iterable[Block]:
        colliders = (
            (a, b, child)
            for child in self.graph
            for a, b in itertools.combinations(basics.in_order(self.graph, self.arrows.pred[child]), 2)
        )
        rows = [
            (self._node(*each), say("pair-immoral" if each in self.found else "pair-adjacent"))
            for each in itertools.islice(colliders, MOST_LISTED)
        ]
        listing = table((), rows) if rows else None
        pictures = [picture(self.model), immoralities_picture(self.model, self.found) if self.found else None]
        yield step(rules.IMMORALITY, say("define-immorality"), listing, *pictures, claims=self.conclusion)

    def read(self, source: str) -> list[list[str]]:
        given = read_groups(source, self.model, chains=True, may_lead_on=False)
        if any(len(group) not in (2, 3) for group in given):
            Scanner(source).fail(say("write-immorality", example="X -> Z <- Y"), 0)
        return given

    def _child_among(self, group: Sequence[str]) -> str | None:
        """The node that the others all point to. A student may write it in the middle or last."""
        for node in group:
            if all(self.arrows.has_edge(other, node) for other in group if other != node):
                return node
        return None

    def judge(self, given: list[list[str]], rounding: Rounding) -> Judgement:
        seen: set[tuple[str, str, str]] = set()
        for group in given:
            # Two parents alone stand for their immoralities with every child.
            if len(group) == 2:
                named = {each for each in self.found if {each.first, each.second} == set(group)}
                if named:
                    seen |= named
                    continue
            child = self._child_among(group)
            if len(set(group)) != 3 or child is None:
                return incorrect(say("not-two-parents", nodes=tuple(map(Var, group))))
            first, second = basics.in_order(self.graph, set(group) - {child})
            if (first, second, child) not in self.found:
                return incorrect(
                    say("mistake-married-parents", trail=self._node(first, second, child)),
                    diagnoses=["married-parents"],
                )
            seen.add((first, second, child))
        return CORRECT if len(seen) == len(self.found) else incorrect(say("something-missing"))


class Moralize(GraphQuestion):
    """Join every two parents of a child, and drop the directions."""

    names = ("moralize", "moralise")

    @cached_property
    def added(self) -> list[Edge]:
        return moral.moral_edges(self.arrows)

    def solve(self) -> Answer:
        return added_edges(self.added, self.undirected, "moral-edges-are")

    def claims(self) -> Iterable[Claim]:
        return [facts.MoralGraph(pairs(self.answer.value["added"]), pairs(self.answer.value["edges"]))]

    def explain(self) -> Iterable[Block]:
        found = moral.immoralities(self.arrows)
        reasons = (
            say("marry", edge=edge_nodes([(a, b)])[0], child=Var(child), table=self.model.conditionals[child].node())
            for a, b, child in found[:MOST_LISTED]
        )
        yield step(
            rules.IMMORALITY,
            say("marry-parents" if found else "no-immorality"),
            picture(self.model),
            *map(Paragraph, reasons),
            claims=[facts.Immoralities(groups(found))],
        )
        drawn = picture(self.model, say("caption-moral"), directed=False, added=self.added)
        yield step(rules.MORALIZATION, say("drop-directions"), drawn, claims=self.conclusion)
        if not self.added:
            yield step(
                rules.MORALIZATION,
                say("nothing-lost"),
                claims=[facts.Equivalent(tuple(self.undirected.edges), directed=False)],
            )
            return
        lost = [
            Separation((a,), (b,), separation.minimal_separator(self.graph, (a,), (b,)) or ())
            for a, b in self.added[:_MOST_LOSSES_SHOWN]
        ]
        statements = [say("bracketed", text=statement_node(each)) for each in lost]
        yield step(
            rules.MORALIZATION, say("lost", statements=statements), claims=[facts.Separated(*each) for each in lost]
        )

    def read(self, source: str) -> list[Link]:
        return read_edges(source, self.model)

    def judge(self, given: list[Link], rounding: Rounding) -> Judgement:
        added, fault = new_edges(given, self.graph)
        if fault:
            return fault
        if fault := unmarried(self.arrows, added):
            return fault
        for a, b in added:
            if (a, b) not in self.added:
                return incorrect(say("mistake-no-common-child", a=Var(a), b=Var(b)), diagnoses=["no-common-child"])
        return CORRECT

    @property
    def form(self) -> Form:
        return "added edges"
