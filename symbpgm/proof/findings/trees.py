"""The finding that a tree keeps the most mutual information."""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import networkx as nx
import sympy
from sympy import Expr

from symbpgm.exact.numbers import rational
from symbpgm.notation import tree
from symbpgm.notation.names import Pair
from symbpgm.notation.tree import Var
from symbpgm.proof.context import Context
from symbpgm.proof.outcomes import require
from symbpgm.proof.steps import Finding

Observations = Sequence[tuple[Mapping[str, str], Fraction]]


def _information(pair: Pair, observations: Observations | None, context: Context) -> Expr:
    """In the data, where there are any, it is H(A) + H(B) − H(A, B)."""
    if observations is None:
        return rational(context.value(tree.Information((Var(pair[0]),), (Var(pair[1]),))))
    context.budget.spend(len(observations))
    size = sum(count for _, count in observations)

    def entropy(names: Sequence[str]) -> Expr:
        shares: Counter[tuple[str, ...]] = Counter()
        for row, count in observations:
            shares.update({tuple(row[name] for name in names): count / size})
        return -sympy.Add(*(rational(share) * sympy.log(rational(share)) for share in shares.values() if share))

    return entropy(pair[:1]) + entropy(pair[1:]) - entropy(pair)


@dataclass(frozen=True, eq=False)
class InformationsAre(Finding):
    values: Mapping[Pair, Expr]
    observations: Observations | None

    def __str__(self) -> str:
        return "the mutual informations"

    def check(self, context: Context) -> None:
        for pair, claimed in self.values.items():
            context.require_equal(
                claimed, _information(pair, self.observations, context), f"that of {' and '.join(pair)}"
            )


@dataclass(frozen=True, eq=False)
class BestTree(Finding):
    """The edges make a tree of all the variables, and no other pair has more information than an edge on its path."""

    edges: Sequence[Pair]
    observations: Observations | None

    def __str__(self) -> str:
        return "the Chow–Liu tree"

    def check(self, context: Context) -> None:
        graph = nx.empty_graph(context.model.variables)
        graph.add_edges_from(self.edges)
        require(
            len(self.edges) == len(context.model.variables) - 1 and nx.is_tree(graph), "it is no tree of the variables"
        )
        pairs = itertools.combinations(context.model.variables, 2)
        weights = {frozenset(pair): _information(pair, self.observations, context) for pair in pairs}
        for pair, weight in weights.items():
            for edge in itertools.pairwise(nx.shortest_path(graph, *sorted(pair))):
                gain = weight - weights[frozenset(edge)]
                require(
                    context.evaluator.sign(gain) <= 0,
                    f"{' -- '.join(sorted(pair))} would be better than {' -- '.join(edge)}",
                )
