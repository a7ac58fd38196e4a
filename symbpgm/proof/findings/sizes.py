"""Findings that count: free parameters, and the tables that an order of elimination makes."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import sympy
from sympy import Expr

from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node
from symbpgm.proof.context import Context
from symbpgm.proof.graph_checks import subsets
from symbpgm.proof.outcomes import require, require_same
from symbpgm.proof.steps import Finding

Sizes = Mapping[str, Expr]
"""The number of states of each variable, which may be a symbol."""


def _cells(names: Iterable[str], sizes: Sizes) -> Expr:
    return sympy.Mul(*(sizes[name] for name in names))


def _free_by_factor(sizes: Sizes, context: Context) -> list[Expr]:
    """A conditional loses one entry in each row. Potentials have Π (k - 1) for each set of variables that one covers."""
    if context.model.directed:
        return [_cells(each.scope, sizes) - _cells(each.scope[:-1], sizes) for each in context.factors]
    # Variables that are in the same factors act as one, which keeps a large table from having too many subsets.
    places: dict[str, list[int]] = defaultdict(list)
    for place, factor in enumerate(context.factors):
        for name in factor.scope:
            places[name].append(place)
    twins: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for name, own in places.items():
        twins[tuple(own)].append(name)
    merged = {names[0]: _cells(names, sizes) for names in twins.values()}
    counted: set[Words] = {()}
    counts = []
    for factor in context.factors:
        new = set(subsets(sorted(merged.keys() & factor.scope), context.budget)) - counted
        context.budget.spend(10 * len(new))
        counted |= new
        counts.append(sympy.Add(*(sympy.Mul(*(merged[name] - 1 for name in names)) for names in new)))
    return counts


@dataclass(frozen=True, eq=False)
class FreeParameters(Finding):
    """The model has so many free parameters, where one table for the joint has `full`."""

    states: Expr | None
    """The number of states that every variable is taken to have, if not its own."""
    count: Expr
    full: Expr
    by_factor: Sequence[Expr] = ()
    """What each of the first factors adds to those before it."""

    def __str__(self) -> str:
        return "the number of free parameters"

    def check(self, context: Context) -> None:
        sizes = _sizes(self.states, context)
        counts = _free_by_factor(sizes, context)
        context.require_equal(self.count, sympy.Add(*counts), "it")
        context.require_equal(self.full, _cells(sizes, sizes) - 1, "that of the full table")
        for claimed, count, factor in zip(self.by_factor, counts, context.factors, strict=False):
            context.require_equal(claimed, count, f"that of {factor!r}")


def _sizes(states: Expr | None, context: Context) -> Sizes:
    return {name: sympy.Integer(size) if states is None else states for name, size in context.model.sizes.items()}


@dataclass(frozen=True, eq=False)
class Costs(Finding):
    """The cells that elimination and sampling work through, with the model and with one full table."""

    states: Expr | None
    order: Words
    """All the variables but the one whose marginal is found."""
    inference: tuple[Expr, Expr]
    sampling: tuple[Expr, Expr]

    def __str__(self) -> str:
        return "the costs"

    def check(self, context: Context) -> None:
        sizes = _sizes(self.states, context)
        require(len(self.order) == len(sizes) - 1, "the order does not leave one variable")
        neighbours = context.graph.moral.neighbours_on_elimination(self.order, context.budget)
        products = [_cells([name, *others], sizes) for name, others in zip(self.order, neighbours, strict=True)]
        full = _cells(sizes, sizes)
        inference = sympy.Add(*products) if products else full
        sampling = sympy.Add(*sizes.values()) + (0 if context.model.directed else inference)
        for claimed, found in zip((*self.inference, *self.sampling), (inference, full, sampling, full), strict=True):
            context.require_equal(claimed, found, "a cost")


@dataclass(frozen=True, eq=False)
class EliminationSizes(Finding):
    """Eliminating all that is relevant, in this order, makes new factors over these scopes."""

    keep: Words
    events: tuple[Node, ...]
    order: Words
    scopes: Sequence[Words]
    largest: int | None
    """The cells of the largest product, unless states were ruled out first."""

    def __str__(self) -> str:
        return "the tables that elimination makes"

    def check(self, context: Context) -> None:
        model = context.model
        mentioned = tree.mentioned(*self.events)
        wanted = [*self.keep, *self.order, *mentioned]
        relevant = context.graph.ancestry(wanted) if model.directed else set(model.variables)
        observed = {event.variable for event in self.events if isinstance(event, tree.Is)}
        fixed = observed.difference(self.keep, self.order)
        require_same(self.order, relevant.difference(self.keep, fixed), "the variables to eliminate")
        scopes = [factor.scope for factor in context.factors if relevant.issuperset(factor.scope[-1:])]
        scopes += [tree.mentioned(event) for event in self.events]
        pairs = (pair for scope in scopes for pair in itertools.combinations(scope, 2) if fixed.isdisjoint(pair))
        neighbours = context.graph.with_edges(pairs, False).neighbours_on_elimination(self.order, context.budget)
        products = [set(self.keep)]
        for name, claimed, found in zip(self.order, self.scopes, neighbours, strict=True):
            require_same(claimed, found, f"the variables left with {name}")
            products.append({name, *found})
        largest = max(math.prod(model.sizes[name] for name in names) for names in products)
        require(self.largest in (None, largest), f"the largest table has {largest} cells")
