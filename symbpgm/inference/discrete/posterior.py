"""Conditional probabilities, as quotients of marginals."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import sympy
from sympy import Expr

from symbpgm.exact.numbers import quotient
from symbpgm.exact.sign import nonzero_conditions
from symbpgm.inference.discrete.marginal import Marginal, Strategy, rows_of
from symbpgm.inference.discrete.plain_posterior import plain_weights
from symbpgm.inference.discrete.propagation import METHODS, marginal
from symbpgm.kernel.tables import Cell, Table, kernel_of
from symbpgm.model.happening import holds
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node, Var
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.limits import ANSWER_ROWS

_CELLS_PER_ROW = 500


class ZeroProbability(SymbpgmError):
    """Conditioning on something that cannot happen."""


def split(events: Sequence[Node]) -> tuple[tuple[str, ...], tuple[Node, ...]]:
    """The bare variables, and the events proper."""
    bare: dict[str, None] = {}
    proper = []
    for event in events:
        if isinstance(event, Var):
            bare[event.name] = None
        else:
            proper.append(event)
    return tuple(bare), tuple(proper)


def impossible(model: Model, evidence: Sequence[Node], strategy: Strategy) -> ZeroProbability:
    """The error for a zero denominator, which blames the model where Z = 0 and otherwise the evidence."""
    if model.normalized:
        z_is_zero = False
    elif evidence:
        z_is_zero = Marginal(model, strategy=Strategy(limits=strategy.limits)).total() == 0
    else:
        z_is_zero = True
    if z_is_zero:
        return ZeroProbability(
            "Z = 0: the product of the factors is zero for every assignment, so the model defines no distribution. "
            "Look for zeros that contradict each other."
        )
    return ZeroProbability(
        f"the evidence {text(tree.joined(evidence))} is impossible: it has probability 0, "
        "so nothing can be conditioned on it. Change or drop some of it."
    )


def with_last(strategy: Strategy, names: Sequence[str]) -> Strategy:
    """The strategy for a run that must also sum out variables that the user's order had no need to name."""
    if not isinstance(strategy.order, tuple):
        return strategy
    return replace(strategy, order=tuple(dict.fromkeys((*strategy.order, *names))))


class Posterior:
    """P(events | given), with a value for each assignment of the bare variables.

    In P(A, B=t | C, D=f), A is `asked`, B=t is `wanted`, C is `context` and D=f is `evidence`. There are three ways to it:
    - P(A) in a Bayesian network is one marginal as it stands (`is_direct`).
    - P(A | D=f) is the table of P(A, D=f) divided by its own sum (`is_normalizing`).
    - P(A=t, B=t | D=f) takes one elimination for the numerator and another for the denominator.
    """

    def __init__(self, model: Model, events: Sequence[Node], given: Sequence[Node], strategy: Strategy) -> None:
        self.model = model
        self.strategy = strategy
        self.asked, self.wanted = split(events)
        self.context, self.evidence = split(given)
        self.variables = self.context + self.asked
        self.over = tree.mentioned(*events) if self.wanted else self.asked
        """The variables of the query."""
        rows = math.prod([model.sizes[name] for name in self.variables]) if model.has_numbers else 0
        if rows > ANSWER_ROWS:
            cost = rows * _CELLS_PER_ROW
            strategy.limits.require("cells", cost, f"the answer has {rows:,} rows, which count as {{}} cells")
        # Messages go to the variable that is asked about, so it must stay in the graph.
        needs_its_variable = strategy.method in METHODS and len(self.over) <= 1
        self.is_direct = model.normalized and not given and not needs_its_variable
        """Whether the numerator is the answer as it stands."""
        fits_one_table = (not self.wanted or len(self.over) == 1) and set(self.over).isdisjoint(self.context)
        self.is_normalizing = not self.is_direct and fits_one_table
        """Whether one table over the query gives both the numerator and the denominator."""

    @cached_property
    def numerator(self) -> Marginal:
        if self.is_normalizing:
            return marginal(self.model, self.context + self.over, self.evidence, self.strategy)
        wide = with_last(self.strategy, tree.mentioned(*self.wanted))
        return marginal(self.model, self.variables, self.wanted + self.evidence, wide)

    @cached_property
    def denominator(self) -> Marginal | None:
        if self.is_normalizing or self.is_direct:
            return None
        return marginal(self.model, self.context, self.evidence, with_last(self.strategy, self.over))

    def __getstate__(self) -> dict[str, object]:
        """As for a marginal, the table stays behind."""
        return {name: value for name, value in vars(self).items() if name != "normalizer"}

    @cached_property
    def normalizer(self) -> Table | None:
        if self.is_normalizing:
            return self.numerator.table.summed(self.over)
        return None if self.denominator is None else self.denominator.table

    @cached_property
    def values(self) -> dict[tuple[str, ...], Expr]:
        """By the states of `variables`. A row whose condition is impossible is left out."""
        is_plain = self.is_normalizing and self.over and not self.context
        weights = plain_weights(self.model, self.over, self.evidence, self.strategy) if is_plain else None
        values = self._by_marginals() if weights is None else self._normalized(weights)
        if not values:
            raise impossible(self.model, self.evidence, self.strategy)
        return values

    def _normalized(self, weights: Sequence[int]) -> dict[tuple[str, ...], Expr]:
        total = sum(weights)
        rows = zip(rows_of(self.model, self.asked), self._selected(weights), strict=True)
        return {row: quotient(weight, total) for row, weight in rows} if total else {}

    def _by_marginals(self) -> dict[tuple[str, ...], Expr]:
        kernel = kernel_of(self.model)
        table = self.numerator.table
        totals = self.normalizer
        blocks = table.grouped(self.context, table.scope[len(self.context) :])
        values = {}
        for index, context in enumerate(rows_of(self.model, self.context)):
            total = 1 if totals is None else totals.cells.flat[index]
            if kernel.is_zero(total):
                continue
            # Each cell is multiplied by above / below. Two sums of one table share a denominator, which cancels.
            if self.is_normalizing:
                above, below = 1, total
            elif totals is None:
                above, below = 1, table.denominator
            else:
                above, below = totals.denominator, total * table.denominator
            for row, cell in zip(rows_of(self.model, self.asked), self._selected(blocks[index]), strict=True):
                values[context + row] = kernel.value(cell * above, below)
        return values

    def _selected(self, cells: Sequence[Cell]) -> Sequence[Cell]:
        if not (self.is_normalizing and self.wanted):
            return cells
        (name,) = self.over
        states = self.model.variables[name]
        kept = [cell if self.is_wanted(state) else 0 for state, cell in zip(states, cells, strict=True)]
        return kept if self.asked else [sum(kept)]

    def is_wanted(self, state: str) -> bool:
        return all(holds(event, {self.over[0]: state}) for event in self.wanted)

    def conditions(self) -> list[Expr]:
        if not self.model.parameters or self.normalizer is None:
            return []
        totals = (self.numerator.value(cell, self.normalizer) for cell in self.normalizer.cells.flat)
        return [condition for total in totals for condition in nonzero_conditions(total, self.model.domain)]


def probability(
    model: Model, events: Sequence[Node], given: Sequence[Node] = (), strategy: Strategy | None = None
) -> Expr:
    return Posterior(model, events, given, strategy or Strategy()).values.get((), sympy.nan)
