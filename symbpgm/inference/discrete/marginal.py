"""One run of elimination: the product of the factors, given some events, summed down to some variables."""

import itertools
import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sympy import Expr

from symbpgm.exact.sign import sign
from symbpgm.graphs.elimination import greedy_order
from symbpgm.inference.model_graph import ancestors, factors_of
from symbpgm.kernel import executor
from symbpgm.kernel.affording import require_affordable
from symbpgm.kernel.plan import Plan, Scope, cheapest_plan, make_plan, quick_plan
from symbpgm.kernel.tables import Cell, Table, kernel_of
from symbpgm.kernel.zeros import possible_states
from symbpgm.model.cells import Array, Cells, array
from symbpgm.model.factor import EventFactor, Factor
from symbpgm.model.happening import holds
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node
from symbpgm.notation.values import from_sympy
from symbpgm.support.errors import SymbpgmError, listed
from symbpgm.support.limits import DEFAULT, Limits

# A run past these is shown as a summary, so it may take shortcuts that a worked derivation would have to explain.
MOST_STEPS = 16
_LARGE_TABLE = 2_000
# What testing an event on one assignment counts as, against the limit on cells.
_CELLS_PER_TEST = 50


@dataclass(frozen=True)
class Strategy:
    """How to eliminate. `order` is a list of variables, the name of a heuristic, or None for the cheapest found."""

    order: Scope | str | None = None
    method: str | None = None
    limits: Limits = DEFAULT


class DependsOnParameters(SymbpgmError):
    """Which of two values is larger could not be settled for all values of the parameters."""


class Marginal:
    """The unnormalized table over `keep`. Variables in `maximize` are maximized out, after the rest are summed out."""

    drops_barren = True

    def __init__(
        self,
        model: Model,
        keep: Iterable[str] = (),
        events: Iterable[Node] = (),
        strategy: Strategy | None = None,
        maximize: Iterable[str] = (),
    ) -> None:
        self.model = model
        self.keep = tuple(keep)
        self.maximize = tuple(maximize)
        self.maximized = self.maximize
        """All that were asked for, of which `maximize` keeps those that are not implied."""
        self.events = tuple(dict.fromkeys(events))
        self.strategy = strategy or Strategy()

        simple = [event for event in self.events if isinstance(event, tree.Is)]
        compound = [event for event in self.events if not isinstance(event, tree.Is)]
        # A variable keeps its axis if it is asked about, is in a compound event, or is given two different states.
        tangled = {*self.keep, *self.maximize, *tree.mentioned(*compound)}
        observed = [event.variable for event in simple]
        if len(set(observed)) < len(observed):
            tangled |= {name for name, count in Counter(observed).items() if count > 1}
        self.fixed = {event.variable: event.state for event in simple if event.variable not in tangled}
        """Evidence that picks rows of the tables. Any other event enters as an indicator factor."""
        loose = [event for event in self.events if not (isinstance(event, tree.Is) and event.variable in self.fixed)]

        named = self.strategy.order if isinstance(self.strategy.order, tuple) else ()
        self.factors = list(factors_of(model))
        self._relevant: Collection[str] = model.variables
        if model.directed and self.drops_barren:
            self._relevant = ancestors(model, {*tangled, *self.fixed, *named})
            self.factors = [factor for factor in self.factors if factor.child in self._relevant or not factor.child]
        hidden = set(self._relevant).difference(self.keep, self.maximize, self.fixed)
        self.hidden = tuple(sorted(hidden, key=model.rank.__getitem__))
        self.factors += [self._indicator(event) for event in loose]

        self.is_large = len(self.hidden + self.maximize) > MOST_STEPS or len(self.factors) > 2 * MOST_STEPS
        self.implied: dict[str, str] = {}
        """Variables that zeros leave with one possible state. They count as evidence."""
        self._kept_states: dict[str, Array] = {}
        self.scopes = self._free_scopes()
        self._quick: Plan | None = None
        if model.has_numbers and self.strategy.order is None and self.strategy.method in (None, "elimination"):
            self.is_large = self.is_large or any(factor.entries.entries.size > _LARGE_TABLE for factor in self.factors)
            if self.is_large:
                self._quick = quick_plan(self.scopes, self.hidden, self.maximize, self.keep, self._sizes())
            if self.is_large and not self._quick:
                self._narrow()

    def __getstate__(self) -> dict[str, object]:
        """FLINT's polynomials cannot be pickled, so the tables are computed again if they are wanted."""
        return {name: value for name, value in vars(self).items() if name not in ("inputs", "trace", "joint", "table")}

    @cached_property
    def barren(self) -> tuple[str, ...]:
        """The variables that are no ancestor of any in the question. They sum to 1, and so are left out."""
        return tuple(name for name in self.model.variables if name not in self._relevant)

    def _free_scopes(self) -> list[Scope]:
        return [tuple(itertools.filterfalse(self.fixed.__contains__, factor.scope)) for factor in self.factors]

    def _sizes(self) -> dict[str, int]:
        names = sorted({*self.hidden, *self.keep, *self.maximize}, key=self.model.rank.__getitem__)
        sizes = {name: self.model.sizes[name] for name in names}
        return sizes | {name: len(kept) for name, kept in self._kept_states.items()}

    def _narrow(self) -> None:
        """Drop the states that zeros rule out."""
        fixed = self._fixed_indices()
        masks = [Table(f.axes, f.entries.nonzero).restricted(fixed) for f in self.factors if f.entries.has_zero]
        alive = possible_states([(mask.scope, mask.cells) for mask in masks])
        for name in self.hidden + self.maximize:
            if alive is None:
                # Where every weight is zero, any one assignment shows it.
                states = np.zeros(1, dtype=int)
            elif name in alive:
                states = np.flatnonzero(alive[name])
            else:
                continue
            if len(states) == 1:
                self.implied[name] = self.model.variables[name][states[0]]
            elif not self.maximize:
                self._kept_states[name] = states
        self.fixed |= self.implied
        self.hidden = tuple(name for name in self.hidden if name not in self.implied)
        self.maximize = tuple(name for name in self.maximize if name not in self.implied)
        self.scopes = self._free_scopes()

    def _fixed_indices(self) -> dict[str, int]:
        return {name: self.model.variables[name].index(state) for name, state in self.fixed.items()}

    def _indicator(self, event: Node) -> Factor:
        variables = {name: self.model.variables[name] for name in tree.mentioned(event)}
        shape = [len(states) for states in variables.values()]
        cost = _CELLS_PER_TEST * math.prod(shape)
        self.strategy.limits.require("cells", cost, f"the event {text(event)[:60]} needs {{}} cells")
        rows = (dict(zip(variables, row, strict=True)) for row in itertools.product(*variables.values()))
        truths = array((int(holds(event, row)) for row in rows), shape)
        return EventFactor("", variables, Cells(truths, denominator=1), event)

    @cached_property
    def plan(self) -> Plan:
        if self._quick:
            return self._quick
        order = self.strategy.order
        sizes = self._sizes()
        if order is None:
            return cheapest_plan(self.scopes, self.hidden, self.maximize, self.keep, sizes)
        if isinstance(order, str):
            chosen = greedy_order(self.scopes, (self.hidden, self.maximize), sizes, heuristic=order)
        else:
            chosen = self._completed(order)
        return make_plan(self.scopes, chosen, self.keep, sizes, set(self.maximize))

    def _completed(self, order: Scope) -> list[str]:
        if missing := [name for name in self.hidden if name not in order]:
            raise SymbpgmError(f"the order is incomplete: it leaves out {listed(missing)}, which must be summed out.")
        chosen = [name for name in dict.fromkeys(order + self.maximize) if name in self.hidden + self.maximize]
        for name in chosen[: len(self.hidden)]:
            if name in self.maximize:
                raise SymbpgmError(
                    f"the order maximizes over {name} before it has summed out {listed(self.hidden)}. "
                    "Sums and maxima do not commute, so put the summed variables first."
                )
        return chosen

    @cached_property
    def inputs(self) -> list[Table]:
        kernel = kernel_of(self.model)
        return self.restricted(map(kernel.lower, self.factors))

    def restricted(self, whole: Iterable[Table]) -> list[Table]:
        """Without the rows that the evidence and the zeros rule out."""
        fixed = self._fixed_indices()
        tables = [table.restricted(fixed) for table in whole]
        return [table.narrowed(self._kept_states) for table in tables] if self._kept_states else tables

    def require_affordable(self, limits: Limits) -> None:
        require_affordable(self.plan, self.inputs, limits)

    def _run(self, plan: Plan, tables: Sequence[Table]) -> Table:
        require_affordable(plan, tables, self.strategy.limits)
        return executor.execute(plan, tables, self.larger if kernel_of(self.model).ring else None)

    @cached_property
    def trace(self) -> list[Table]:
        """Every table of the plan: the inputs, then one for each step, then the result."""
        self.require_affordable(self.strategy.limits)
        return executor.trace(self.plan, self.inputs, self.larger if kernel_of(self.model).ring else None)

    @cached_property
    def joint(self) -> Table:
        """The product of the factors with nothing summed out, which is what enumeration works from."""
        scope = self.keep + self.maximize + self.hidden
        sizes = {name: self.model.sizes[name] for name in scope}
        return self._run(make_plan(self.scopes, (), scope, sizes), self.inputs)

    @cached_property
    def table(self) -> Table:
        if self.maximize:
            return self.trace[-1]
        if self.strategy.method == "enumeration":
            return self.joint.summed(self.hidden)
        return self._run(self.plan, self.inputs)

    def value(self, cell: Cell, table: Table | None = None) -> Expr:
        return kernel_of(self.model).value(cell, (table or self.table).denominator)

    def total(self) -> Expr:
        return self.value(self.table.summed(self.keep).cells[()])

    def larger(self, left: Cell, right: Cell, denominator: Cell) -> Cell:
        kernel = kernel_of(self.model)
        found = 0 if left == right else sign(kernel.value(left - right, denominator), self.model.domain)
        if found is None:
            a, b = (text(from_sympy(kernel.value(cell, denominator)))[:200] for cell in (left, right))
            raise DependsOnParameters(
                f"the maximum may depend on the parameters: it takes knowing which of {a} and {b} is larger. "
                "Give the parameters values with --set, or with model.subs in Python."
            )
        return left if found >= 0 else right


def rows_of(model: Model, names: Sequence[str]) -> list[tuple[str, ...]]:
    return list(itertools.product(*(model.variables[name] for name in names)))
