"""Checking what is said of another graph on the model's variables: that it is a map of the model's independences."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from symbpgm.notation import facts
from symbpgm.notation.statements import Independent
from symbpgm.notation.tree import Var
from symbpgm.proof.context import Context
from symbpgm.proof.graph_checks import pair_statements, require_forward, subsets
from symbpgm.proof.outcomes import Budget, CannotCheck, require, require_same
from symbpgm.proof.plain_graph import PlainGraph, closure
from symbpgm.proof.relations import is_independent
from symbpgm.support.wording import say


def check_other_graph(fact: facts.OtherGraph, context: Context) -> None:
    own = context.graph
    other = own.with_edges(fact.edges, fact.directed)
    require(other.is_acyclic, "it has a directed cycle")
    match fact:
        case facts.IMap():
            require(_is_imap(other, context), "it asserts an independence that the model lacks")
        case facts.PerfectMap():
            require(_is_imap(other, context), "it asserts an independence that the model lacks")
            require(_shows_everything(other, context), "the model has an independence that it does not show")
        case facts.MinimalMap():
            require_forward(fact.edges if fact.directed else (), fact.order)
            _require_minimal(other, lambda graph: _is_imap(graph, context))
        case facts.CompleteGraph():
            require_forward(fact.edges if fact.directed else (), fact.order)
            require(other.is_clique(other.nodes), "two nodes are not joined")
        case facts.Equivalent():
            same = _follows(own, other, context.budget) and _follows(other, own, context.budget)
            require(same, "one of them has a separation that the other lacks")
        case facts.SameSkeleton():
            require_same(other.skeleton, own.skeleton, "the model's edges")
        case facts.VisibleGraph():
            visible = replace(other, nodes=tuple(node for node in own.nodes if node not in context.model.latent))
            _require_minimal(visible, lambda graph: _follows(graph, own, context.budget))
        case _:
            raise CannotCheck(say("cannot-label"))


def _follows(graph: PlainGraph, source: PlainGraph, budget: Budget) -> bool:
    """Whether every separation of the graph is one of the source. Its local statements imply all the others."""
    budget.spend(len(graph.nodes) * (len(source.nodes) + len(source.edges)) // 2)
    return all(source.separates([node], rest, given) for node, rest, given in graph.local_statements())


def _holds(left: Iterable[str], right: Iterable[str], given: Iterable[str], context: Context) -> bool:
    sides = (tuple(map(Var, sorted(side))) for side in (left, right, given))
    return is_independent(Independent(*sides), context)


def _is_imap(graph: PlainGraph, context: Context) -> bool:
    if not all(_holds([node], rest, given, context) for node, rest, given in graph.local_statements()):
        return False
    model = context.model
    has_zeros = model.has_numbers and any(factor.entries.has_zero for factor in model.factors)
    if graph.directed or not has_zeros or context.graph.moral.skeleton <= graph.skeleton:
        return True
    # Where a distribution has zeros, an undirected graph asserts more than its local statements.
    for given in subsets(graph.nodes, context.budget):
        rest = set(graph.nodes) - set(given)
        while rest:
            part = closure([min(rest)], graph.neighbours, walls=set(given))
            rest -= part
            if rest and not _holds(part, rest, given, context):
                return False
    return True


def _shows_everything(graph: PlainGraph, context: Context) -> bool:
    if not _follows(context.graph, graph, context.budget):
        return False
    if not context.model.has_numbers:
        return True
    return all(
        graph.separates([a], [b], given) or not _holds([a], [b], given, context)
        for a, b, given in pair_statements(graph.nodes, context.budget)
    )


def _require_minimal(graph: PlainGraph, is_map: Callable[[PlainGraph], bool]) -> None:
    require(is_map(graph), "it asserts an independence that the model lacks")
    for edge in graph.edges:
        thinner = graph.with_edges((other for other in graph.edges if other != edge), graph.directed)
        require(not is_map(thinner), f"the edge between {edge[0]} and {edge[1]} can be spared")
