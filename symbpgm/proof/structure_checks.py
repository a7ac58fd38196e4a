"""Checking facts about equivalent DAGs, reduced graphs and treewidth, by other routes than the solver's."""

import itertools
import math
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass

from symbpgm.notation import facts
from symbpgm.notation.names import Pair
from symbpgm.proof.context import Context
from symbpgm.proof.graph_checks import check_fact, require_forward, unordered
from symbpgm.proof.outcomes import Budget, require, require_same
from symbpgm.proof.plain_graph import PlainGraph, closure
from symbpgm.proof.steps import Finding


def check_any_fact(fact: facts.Fact, context: Context) -> None:
    """With the checks of this module beside those of `graph_checks`."""
    check_fact(fact, context)


@check_fact.register
def _ordered_independences(fact: facts.OrderedIndependences, context: Context) -> None:
    graph = context.graph
    require_same(fact.order, graph.nodes, "the variables")
    require_forward(graph.edges, fact.order)
    rests = {node: set(fact.order[:place]) - graph.parents[node] for place, node in enumerate(fact.order)}
    found = [unordered([node], rest, graph.parents[node]) for node, rest in rests.items() if rest]
    require_same((unordered(*each) for each in fact.statements), found, "the ordered statements")


@check_fact.register
def _pairwise_independences(fact: facts.PairwiseIndependences, context: Context) -> None:
    context.budget.spend(len(context.graph.nodes) ** 3 // 10)
    local = context.graph.local_statements()
    found = {unordered([node], [other], (rest | given) - {other}) for node, rest, given in local for other in rest}
    require_same((unordered(*each) for each in fact.statements), found, "the pairwise statements")


def _compelled(graph: PlainGraph) -> set[Pair]:
    """By Chickering's labelling, which takes each node with its latest parent, in a topological order."""
    order = sorted(graph.nodes, key=lambda node: len(graph.ancestry([node])))
    compelled_parents: dict[str, set[str]] = {}
    for node in order:
        parents = graph.parents[node]
        compelled_parents[node] = set()
        if not parents:
            continue
        latest = max(parents, key=order.index)
        is_chained = not compelled_parents[latest] <= parents
        is_immoral = not parents - {latest} <= graph.parents[latest]
        compelled_parents[node] = parents if is_chained or is_immoral else compelled_parents[latest]
    return {(parent, node) for node, parents in compelled_parents.items() for parent in parents}


@check_fact.register
def _essential_graph(fact: facts.EssentialGraph, context: Context) -> None:
    compelled = _compelled(context.graph)
    require_same(fact.arrows, compelled, "the compelled arrows")
    reversible = (edge for edge in context.graph.edges if edge not in compelled)
    require_same(map(frozenset, fact.edges), map(frozenset, reversible), "the reversible edges")


@check_fact.register
def _are_compelled(fact: facts.Compelled, context: Context) -> None:
    require(_compelled(context.graph).issuperset(fact.arrows), "one of them can point the other way")


def _equivalent_dags(arrows: frozenset[Pair], budget: Budget) -> int:
    """By Chickering's theorem, they are all reached by turning arrows whose ends have the same other parents."""
    found = {arrows}
    waiting = [arrows]
    while waiting:
        dag = waiting.pop()
        budget.spend(len(dag) ** 2 // 4 + 1)
        for a, b in dag:
            is_covered = {tail for tail, head in dag if head == b} == {a, *(tail for tail, head in dag if head == a)}
            if is_covered and (turned := dag - {(a, b)} | {(b, a)}) not in found:
                found.add(turned)
                waiting.append(turned)
    return len(found)


@dataclass(frozen=True)
class ClassSize(Finding):
    """So many DAGs have the graph's independences."""

    count: int

    def __str__(self) -> str:
        return "the number of equivalent DAGs"

    def check(self, context: Context) -> None:
        compelled = _compelled(context.graph)
        free = context.graph.with_edges((edge for edge in context.graph.edges if edge not in compelled), directed=True)
        total = 1
        for part in {frozenset(closure([node], free.neighbours)) for node in free.nodes}:
            arrows = frozenset(edge for edge in free.edges if edge[0] in part)
            total *= math.factorial(len(part)) if free.is_clique(part) else _equivalent_dags(arrows, context.budget)
        require(self.count == total, f"there are {total}")


@check_fact.register
def _reduced(fact: facts.Reduced, context: Context) -> None:
    moral = context.graph.moral
    kept = [node for node in moral.nodes if node not in fact.observed + fact.summed]
    context.budget.spend(len(kept) * len(moral.edges) // 10)
    found = set()
    for node in kept:
        through = closure([node], moral.neighbours, walls=set(moral.nodes) - set(fact.summed))
        found |= {
            frozenset((node, other))
            for each in through
            for other in moral.neighbours[each]
            if other in kept and other != node
        }
    require_same(map(frozenset, fact.edges), found, "the edges")


@check_fact.register
def _reversal(fact: facts.Reversal, context: Context) -> None:
    graph, (a, b) = context.graph, fact.arrow
    require(fact.arrow in graph.edges, "the graph has no such arrow")
    new = graph.with_edges(fact.arrows, directed=True)
    shared = (graph.parents[a] | graph.parents[b]) - {a}
    for node, parents in {**graph.parents, a: shared | {b}, b: shared}.items():
        require_same(new.parents[node], parents, f"the parents of {node}")
    require(new.is_acyclic, "it has a cycle")


@check_fact.register
def _width_at_most(fact: facts.WidthAtMost, context: Context) -> None:
    graph = context.graph.moral
    require_same(fact.order, graph.nodes, "the variables")
    widest = max(map(len, graph.neighbours_on_elimination(fact.order, context.budget)))
    require(widest <= fact.width, f"a node has {widest} neighbours")


@check_fact.register
def _width_at_least(fact: facts.WidthAtLeast, context: Context) -> None:
    graph = context.graph.moral
    if not fact.groups:
        require(
            fact.width == 0 or not _has_a_narrower_order(graph, fact.width, context.budget), "some order is narrower"
        )
        return
    group_of = {node: place for place, group in enumerate(fact.groups) for node in group}
    require(len(group_of) == sum(map(len, fact.groups)), "the groups overlap")
    for place, group in enumerate(fact.groups):
        require(
            closure(group[:1], graph.neighbours, set(graph.nodes) - set(group)) == set(group),
            "a group is not connected",
        )
        touched = {group_of[other] for node in group for other in graph.neighbours[node] if other in group_of} - {place}
        require(len(touched) >= fact.width, f"a group touches only {len(touched)} others")


def _has_a_narrower_order(graph: PlainGraph, width: int, budget: Budget) -> bool:
    """Every set of nodes that can go first, each with fewer neighbours than the width, is tried."""
    seen: set[frozenset[str]] = set()
    waiting: list[Mapping[str, Set[str]]] = [graph.neighbours]
    while waiting:
        around = waiting.pop()
        if len(around) <= width:
            return True
        for node in _worth_trying(around, width):
            budget.spend(1 + len(around) // 4)
            if (left := frozenset(around) - {node}) not in seen:
                seen.add(left)
                joined = {other: (around[other] | around[node]) - {node, other} for other in around[node]}
                waiting.append({other: joined.get(other, around[other]) for other in around if other != node})
    return False


def _worth_trying(around: Mapping[str, Set[str]], width: int) -> Iterator[str]:
    """Removing a node whose neighbours but one are a clique leaves a minor, which is never wider."""
    low = [node for node in around if len(around[node]) < width]
    for node in low:
        gaps = [{a, b} for a, b in itertools.combinations(around[node], 2) if b not in around[a]]
        if not gaps or set.intersection(*gaps):
            return iter([node])
    return iter(low)
