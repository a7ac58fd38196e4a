"""Passing messages on a tree of clusters, which is a factor tree or a junction tree."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from symbpgm.graphs import basics, chordal
from symbpgm.inference.discrete.marginal import Marginal, Strategy
from symbpgm.kernel.plan import Scope, cheapest_plan, make_plan
from symbpgm.kernel.tables import Table
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.notation.tree import Node
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.lazy import nx

METHODS = ("messages", "junction-tree")
Route = tuple[int, int]


class Cluster(NamedTuple):
    """A variable, a factor or a clique. `factors` are the numbers of those that it holds."""

    name: str
    scope: Scope
    factors: tuple[int, ...] = ()


def factor_names(factors: Sequence[Factor], taken: Iterable[str]) -> list[str]:
    """A different name for each: a potential's own, and f_A for the conditional of A."""
    names = [f"f_{factor.child}" if factor.child else (factor.name or "f") for factor in factors]
    counts = Counter([*set(taken), *names])
    return [name if counts[name] == 1 else f"{name}_{index}" for index, name in enumerate(names, 1)]


class Propagation(Marginal):
    """A marginal found by messages. Evidence picks rows of the factors, so an observed variable leaves the graph."""

    drops_barren = False

    @cached_property
    def free(self) -> Scope:
        return tuple(name for name in self.model.variables if name not in self.fixed)

    @cached_property
    def _structure(self) -> tuple[list[Cluster], list[Route]]:
        return self._factor_tree() if self.strategy.method != "junction-tree" else self._junction_tree()

    @property
    def clusters(self) -> list[Cluster]:
        return self._structure[0]

    @cached_property
    def graph(self) -> nx.Graph:
        graph = nx.empty_graph(len(self.clusters))
        graph.add_edges_from(self._structure[1])
        return graph

    def _factor_tree(self) -> tuple[list[Cluster], list[Route]]:
        """A cluster for each variable and then one for each factor, which is linked to the variables of its scope."""
        place = {name: i for i, name in enumerate(self.free)}
        clusters = [Cluster(name, (name,)) for name in self.free]
        links = [(place[name], len(place) + i) for i, scope in enumerate(self.scopes) for name in scope]
        names = factor_names(self.factors, self.model.variables)
        clusters += [Cluster(name, scope, (i,)) for i, (name, scope) in enumerate(zip(names, self.scopes, strict=True))]
        loop = basics.cycle(nx.Graph(links)) if links else None
        if loop:
            around = " -- ".join(clusters[int(i)].name for i in (*loop, loop[0]))
            raise SymbpgmError(
                f"the factor graph has the loop {around}, and messages "
                "are exact only on a tree. Use --method junction-tree, or ask for loopy_bp."
            )
        return clusters, links

    def _junction_tree(self) -> tuple[list[Cluster], list[Route]]:
        """The cliques of an elimination. The query counts as a scope, so that one clique holds all of it."""
        scopes = [*self.scopes, self.keep]
        sizes = {name: self.model.sizes[name] for name in self.free}
        chosen = cheapest_plan(scopes, self.free, (), (), sizes) if self.strategy.order is None else self.plan
        order = tuple(dict.fromkeys((*chosen.order, *self.free)))
        cost = make_plan(scopes, order, (), sizes).cost
        self.strategy.limits.require("cells", 2 * cost, "the junction tree needs {} cells of arithmetic")
        pairs = ((a, b) for scope in scopes for a in scope for b in scope if a != b)
        graph = basics.make(self.free, pairs, directed=False)
        self.junctions = chordal.junction_tree(graph, list(chordal.eliminate(graph, order)))
        cliques = self.junctions.cliques or [()]
        holders = {name: [i for i, clique in enumerate(cliques) if name in clique] for name in self.free}
        held: list[list[int]] = [[] for _ in cliques]
        for number, scope in enumerate(self.scopes):
            candidates = holders[scope[0]] if scope else [0]
            home = next(i for i in candidates if set(scope) <= set(cliques[i]))
            held[home].append(number)
        return [Cluster(f"C{i + 1}", clique, tuple(held[i])) for i, clique in enumerate(cliques)], self.junctions.edges

    def home(self, names: Sequence[str]) -> int:
        """The smallest cluster that holds all the variables."""
        homes = [i for i, cluster in enumerate(self.clusters) if set(names) <= set(cluster.scope)]
        if not homes:
            raise SymbpgmError(
                f"no one factor holds {', '.join(names)}, so messages do not give their joint. Use --method junction-tree."
            )
        return min(homes, key=lambda i: math.prod(self.model.sizes[name] for name in self.clusters[i].scope))

    @cached_property
    def roots(self) -> list[int]:
        """The cluster that is asked about or that the order ends in, then one in each other part of the graph."""
        named = self.strategy.order if isinstance(self.strategy.order, tuple) else ()
        in_order = [*self.free, *(name for name in named if name in self.free)]
        root = self.home(self.keep or in_order[-1:])
        return [root, *(min(part) for part in nx.connected_components(self.graph) if root not in part)]

    def towards(self, root: int, beyond: int | None = None) -> list[Route]:
        """The messages that reach a cluster, in an order in which they can be sent, leaving out one neighbour's."""
        links = [(other, root) for other in self.graph[root] if other != beyond]
        for source, target in links:
            links += [(other, source) for other in self.graph[source] if other != target]
        return links[::-1]

    @cached_property
    def inward(self) -> list[Route]:
        return [link for root in self.roots for link in self.towards(root)]

    @property
    def outward(self) -> list[Route]:
        return [(target, source) for source, target in reversed(self.inward)]

    def separator(self, link: Route) -> Scope:
        source, target = link
        return tuple(name for name in self.clusters[source].scope if name in self.clusters[target].scope)

    def incoming(self, cluster: int, beyond: int | None = None) -> list[Route]:
        return [(other, cluster) for other in sorted(self.graph[cluster]) if other != beyond]

    @cached_property
    def messages(self) -> dict[Route, Table]:
        """Those sent so far."""
        return {}

    def send(self, links: Iterable[Route]) -> None:
        for link in links:
            if link not in self.messages:
                source, target = link
                self.messages[link] = self.belief(source, self.separator(link), beyond=target)

    def belief(self, cluster: int, keep: Scope, beyond: int | None = None) -> Table:
        """The cluster's factors times the messages that it has received, reduced to some of its variables."""
        scope = self.clusters[cluster].scope
        tables = [self.inputs[held] for held in self.clusters[cluster].factors]
        tables += [self.messages[link] for link in self.incoming(cluster, beyond)]
        return self._reduced(tables, scope, keep)

    def _reduced(self, tables: Sequence[Table], scope: Scope, keep: Scope) -> Table:
        sizes = {name: self.model.sizes[name] for name in scope}
        order = [name for name in scope if name not in keep]
        plan = make_plan([table.scope for table in tables], order, keep, sizes, order if self.maximize else ())
        return self._run(plan, tables)

    @cached_property
    def table(self) -> Table:
        if self.maximize and self.hidden:
            raise SymbpgmError(
                "max-product and max-sum messages maximize over every variable, and this question sums some out. "
                "Ask for mpe, or use --method elimination."
            )
        if not self.clusters:
            return super().table
        self.send(self.inward)
        beliefs = [self.belief(root, self.keep if root == self.roots[0] else ()) for root in self.roots]
        return self._reduced(beliefs, self.keep, self.keep)

    def every_marginal(self) -> dict[str, Table]:
        """The unnormalized marginal of each variable, from one pass inwards and one outwards."""
        self.send([*self.inward, *self.outward])
        homes: dict[str, int] = {}
        # The clusters with the fewest variables come last, and so are the ones that stay.
        for i, cluster in sorted(enumerate(self.clusters), key=lambda pair: len(pair[1].scope), reverse=True):
            homes |= dict.fromkeys(cluster.scope, i)
        return {name: self.belief(homes[name], (name,)) for name in self.free}


def marginal(
    model: Model, keep: Iterable[str], events: Iterable[Node], strategy: Strategy, maximize: Iterable[str] = ()
) -> Marginal:
    """A run by the strategy's method."""
    if strategy.method in (*METHODS, "max-sum"):
        return Propagation(model, keep, events, strategy, maximize)
    return Marginal(model, keep, events, strategy, maximize)
