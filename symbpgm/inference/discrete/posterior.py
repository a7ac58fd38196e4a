"""Conditional probabilities, as quotients of marginals."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import sympy
from sympy import Expr

from symbpgm.exact.sign import nonzero_conditions
from symbpgm.inference.discrete.marginal import Marginal, Strategy, rows_of
from symbpgm.inference.discrete.propagation import METHODS, marginal
from symbpgm.inference.events import holds
from symbpgm.kernel.tables import Cell, Table, kernel_of
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node, Var
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.limits import ANSWER_ROWS


class ZeroProbability(SymbpgmError):
    """Conditioning on something that cannot happen."""


def split(events: Sequence[Node]) -> tuple[tuple[str, ...], tuple[Node, ...]]:
    """The bare variables, and the events proper."""
    bare = dict.fromkeys(event.name for event in events if isinstance(event, Var))
    return tuple(bare), tuple(event for event in events if not isinstance(event, Var))


def impossible(model: Model, evidence: Sequence[Node], strategy: Strategy) -> ZeroProbability:
    if not model.normalized and (
        not evidence or Marginal(model, strategy=Strategy(limits=strategy.limits)).total() == 0
    ):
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
    """P(events | given), with a value for each assignment of the bare variables."""

    def __init__(self, model: Model, events: Sequence[Node], given: Sequence[Node], strategy: Strategy) -> None:
        self.model, self.strategy = model, strategy
        self.asked, self.claims = split(events)
        self.context, self.evidence = split(given)
        self.variables = self.context + self.asked
        self.over = tree.mentioned(*events)
        """The variables of the query."""
        if model.has_numbers and (rows := math.prod(model.sizes[name] for name in self.variables)) > ANSWER_ROWS:
            strategy.limits.require("cells", rows * 500, f"the answer has {rows:,} rows, which count as {{}} cells")
        self.is_direct = model.normalized and not given
        # Messages go to the variable that is asked about, so it must stay in the graph.
        self.is_direct &= strategy.method not in METHODS or len(self.over) > 1
        self.is_normalizing = not self.is_direct and (not self.claims or len(self.over) == 1)
        """Whether one table over the query gives both the numerator and the denominator."""
        self.is_normalizing &= not set(self.over) & set(self.context)
        self.denominator: Marginal | None = None
        if self.is_normalizing:
            self.numerator = marginal(model, self.context + self.over, self.evidence, strategy)
        else:
            wide = with_last(strategy, tree.mentioned(*self.claims))
            self.numerator = marginal(model, self.variables, self.claims + self.evidence, wide)
            if not self.is_direct:
                self.denominator = marginal(model, self.context, self.evidence, with_last(strategy, self.over))

    @cached_property
    def normalizer(self) -> Table | None:
        if self.is_normalizing:
            return self.numerator.table.summed(self.over)
        return None if self.denominator is None else self.denominator.table

    @cached_property
    def values(self) -> dict[tuple[str, ...], Expr]:
        """By the states of `variables`. A row whose condition is impossible is left out."""
        kernel, table, totals = kernel_of(self.model), self.numerator.table, self.normalizer
        blocks = table.grouped(self.context, table.scope[len(self.context) :])
        values = {}
        for index, context in enumerate(rows_of(self.model, self.context)):
            total = 1 if totals is None else totals.cells.flat[index]
            if kernel.is_zero(total):
                continue
            above, below = (
                (1, total) if self.is_normalizing else (totals.denominator if totals else 1, total * table.denominator)
            )
            for row, cell in zip(rows_of(self.model, self.asked), self._selected(blocks[index]), strict=True):
                values[context + row] = kernel.value(cell * above, below)
        if not values:
            raise impossible(self.model, self.evidence, self.strategy)
        return values

    def _selected(self, cells: Sequence[Cell]) -> Sequence[Cell]:
        if not (self.is_normalizing and self.claims):
            return cells
        (name,) = self.over
        kept = [cell * self.claims_hold(state) for state, cell in zip(self.model.variables[name], cells, strict=True)]
        return kept if self.asked else [sum(kept)]

    def claims_hold(self, state: str) -> bool:
        return all(holds(claim, {self.over[0]: state}) for claim in self.claims)

    def conditions(self) -> list[Expr]:
        if not self.model.parameters or self.normalizer is None:
            return []
        totals = (self.numerator.value(cell, self.normalizer) for cell in self.normalizer.cells.flat)
        return [condition for total in totals for condition in nonzero_conditions(total, self.model.domain)]


def probability(
    model: Model, events: Sequence[Node], given: Sequence[Node] = (), strategy: Strategy | None = None
) -> Expr:
    return Posterior(model, events, given, strategy or Strategy()).values.get((), sympy.nan)
