"""The checker's own graph, read from the factors, with the textbook's definitions and nothing clever."""

import itertools
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cached_property

from symbpgm.model.factor import BarePotential
from symbpgm.model.kinds import UndirectedGraph
from symbpgm.model.model import Model
from symbpgm.notation.names import Pair, Words
from symbpgm.proof.outcomes import Budget, require


@dataclass(frozen=True)
class PlainGraph:
    nodes: Words
    edges: tuple[Pair, ...]
    directed: bool

    @staticmethod
    def of(model: Model) -> "PlainGraph":
        if isinstance(model, UndirectedGraph):
            edges = list(model.links)
        elif model.directed:
            edges = [(parent, factor.scope[-1]) for factor in model.factors for parent in factor.scope[:-1]]
        else:
            edges = [pair for factor in model.factors for pair in itertools.combinations(factor.scope, 2)]
        return PlainGraph(tuple(model.variables), tuple(dict.fromkeys(edges)), model.directed)

    def _ends(self, pairs: Iterable[Pair]) -> dict[str, set[str]]:
        ends: dict[str, set[str]] = {node: set() for node in self.nodes}
        for start, end in pairs:
            require(start in ends and end in ends and start != end, f"{start} and {end} are not two variables")
            ends[start].add(end)
        return ends

    @cached_property
    def children(self) -> dict[str, set[str]]:
        return self._ends(self.edges if self.directed else ())

    @cached_property
    def parents(self) -> dict[str, set[str]]:
        return self._ends((child, parent) for parent, child in self.edges if self.directed)

    @cached_property
    def neighbours(self) -> dict[str, set[str]]:
        return self._ends([*self.edges, *((b, a) for a, b in self.edges)])

    @property
    def onward(self) -> dict[str, set[str]]:
        """Where one step of a path can lead."""
        return self.children if self.directed else self.neighbours

    @cached_property
    def skeleton(self) -> set[frozenset[str]]:
        return set(map(frozenset, self.edges))

    def with_edges(self, edges: Iterable[Pair], directed: bool) -> "PlainGraph":
        return PlainGraph(self.nodes, tuple(edges), directed)

    def without_arrows_from(self, nodes: Collection[str]) -> "PlainGraph":
        return self.with_edges((edge for edge in self.edges if edge[0] not in nodes), directed=True)

    def shuts_the_back_doors(self, causes: Collection[str], effects: Collection[str], given: Collection[str]) -> bool:
        return self.without_arrows_from(causes).separates(causes, effects, given)

    def ancestry(self, nodes: Iterable[str]) -> set[str]:
        """The nodes and all of their ancestors."""
        return closure(nodes, self.parents)

    def is_clique(self, nodes: Iterable[str]) -> bool:
        return all(b in self.neighbours[a] for a, b in itertools.combinations(nodes, 2))

    @cached_property
    def is_acyclic(self) -> bool:
        """Whether removing nodes that have no parents, again and again, leaves nothing."""
        parents_left = {node: len(self.parents[node]) for node in self.nodes}
        removed = [node for node in self.nodes if not parents_left[node]]
        for node in removed:
            for child in self.children[node]:
                parents_left[child] -= 1
                if not parents_left[child]:
                    removed.append(child)
        return len(removed) == len(self.nodes)

    def moralized(self, kept: Collection[str]) -> "PlainGraph":
        """The kept nodes, which must include their own parents, with each family made a clique."""
        if not self.directed:
            return self
        families = ([node, *sorted(self.parents[node])] for node in self.nodes if node in kept)
        return self.with_edges((pair for family in families for pair in itertools.combinations(family, 2)), False)

    @cached_property
    def moral(self) -> "PlainGraph":
        return self.moralized(set(self.nodes))

    def separates(self, left: Collection[str], right: Collection[str], given: Collection[str]) -> bool:
        """Lauritzen's criterion: the given nodes cut every path in the moral graph of the ancestors of all three.

        >>> collider = PlainGraph(("a", "b", "c"), (("a", "c"), ("b", "c")), directed=True)
        >>> collider.separates("a", "b", ""), collider.separates("a", "b", "c")
        (True, False)
        """
        flat = self.moralized(self.ancestry([*left, *right, *given]))
        return closure(left, flat.neighbours, walls=set(given)).isdisjoint(right)

    def local_statements(self) -> Iterator[tuple[str, set[str], set[str]]]:
        """Each node, what the local Markov property makes it independent of, and given what."""
        for node in self.nodes:
            given = self.parents[node] if self.directed else self.neighbours[node]
            rest = set(self.nodes) - given - closure([node], self.children)
            if rest:
                yield node, rest, given

    def immoralities(self) -> list[tuple[frozenset[str], str]]:
        return [
            (frozenset(pair), child)
            for child in self.nodes
            for pair in itertools.combinations(self.parents[child], 2)
            if not self.is_clique(pair)
        ]

    def neighbours_on_elimination(self, order: Iterable[str], budget: Budget) -> list[set[str]]:
        """To eliminate a node is to join its neighbours and remove it."""
        around = {node: set(others) for node, others in self.neighbours.items()}
        found = []
        for node in order:
            require(node in around, f"{node} is eliminated twice, or is no variable")
            neighbours = around.pop(node)
            budget.spend(1 + len(neighbours) ** 2 // 50)
            for other in neighbours:
                around[other] |= neighbours
                around[other] -= {node, other}
            found.append(neighbours)
        return found

    def is_chordal(self) -> bool:
        """Whether removing nodes whose neighbours form a clique, again and again, leaves nothing."""
        left = set(self.nodes)
        waiting = deque(self.nodes)
        while waiting:
            node = waiting.popleft()
            if node in left and self.is_clique(self.neighbours[node] & left):
                left.remove(node)
                waiting += self.neighbours[node] & left
        return not left

    def maximal_cliques(self, budget: Budget) -> list[Words]:
        """By Bron and Kerbosch's search. They come in the order of declaration."""
        rank = {node: index for index, node in enumerate(self.nodes)}
        found = []
        waiting = [
            ({node}, later, self.neighbours[node] - later)
            for node in self.nodes
            for later in [{other for other in self.neighbours[node] if rank[other] > rank[node]}]
        ]
        while waiting:
            clique, candidates, excluded = waiting.pop()
            budget.spend(1 + len(candidates))
            if not candidates and not excluded:
                found.append(sorted(rank[node] for node in clique))
                continue
            pivot = max(candidates | excluded, key=lambda node: (len(self.neighbours[node] & candidates), node))
            for node in sorted(candidates - self.neighbours[pivot]):
                waiting.append((clique | {node}, candidates & self.neighbours[node], excluded & self.neighbours[node]))
                candidates = candidates - {node}
                excluded = excluded | {node}
        return [tuple(self.nodes[index] for index in clique) for clique in sorted(found)]


def closure(starts: Iterable[str], onward: Mapping[str, set[str]], walls: Set[str] = frozenset()) -> set[str]:
    """The starts, and all that can be reached from them without entering a wall."""
    reached = set(starts)
    frontier = reached
    while frontier:
        frontier = {other for node in frontier for other in onward[node]} - reached - walls
        reached |= frontier
    return reached


def with_potentials(model: Model, budget: Budget) -> Model:
    """A bare undirected graph gets a potential for each maximal clique. Any other model has its factors already."""
    if not isinstance(model, UndirectedGraph):
        return model
    cliques = enumerate(PlainGraph.of(model).maximal_cliques(budget), 1)
    return model.with_factors(
        BarePotential(f"phi{number}", {name: model.variables[name] for name in clique}) for number, clique in cliques
    )
