"""Marginals of a model with continuous variables: sums over the discrete ones, and integrals over the others."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.domain import Domain
from symbpgm.exact.gammas import with_gammas_cancelled
from symbpgm.exact.intervals import sign_at
from symbpgm.exact.numbers import number, rational
from symbpgm.exact.tidy import factored
from symbpgm.graphs import basics
from symbpgm.inference.continuous.integrals import Integral, IntegralNotFound, apart, integrate
from symbpgm.inference.continuous.regions import Region, regions
from symbpgm.inference.discrete.marginal import Marginal, Strategy, rows_of
from symbpgm.inference.model_graph import graph_of
from symbpgm.model.caching import per_model
from symbpgm.model.conditionals import FamilyConditional
from symbpgm.model.entries import evaluated
from symbpgm.model.kinds import MarkovNetwork
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.runtime import deadlines
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.limits import Limits

_POINTS_TRIED = 12
T = TypeVar("T")
_CELLS_PER_INTEGRAL = 100_000


@per_model
def as_parameters(model: Model) -> Model:
    """The discrete part of the model, with each continuous variable as a symbol that ranges over its support."""
    return replace(
        model.recast(MarkovNetwork, (factor for factor in model.factors if factor.axes == factor.scope)),
        variables={name: states for name, states in model.variables.items() if states},
        supports={},
        spaces={},
        plates={},
        domain=model.domain.with_variables(model.supports),
    )


@per_model
def require_non_negative(model: Model) -> None:
    """Refuse a potential that a few points of the support show to be negative."""
    domain = as_parameters(model).domain
    for factor in model.factors:
        if factor.axes == factor.scope:
            continue
        for entry in factor.entries.values():
            if entry.has(*model.parameters.values()):
                continue
            for point in domain.points(entry.free_symbols, _POINTS_TRIED):
                if sign_at(entry, point, (128,)) == -1:
                    where = ", ".join(f"{symbol}={value}" for symbol, value in point.items())
                    raise SymbpgmError(f"{factor!r} is negative at {where}, and no potential can be.")


def simplifying(limits: Limits, work: Callable[[], T]) -> T:
    """sympy's factoring has no bound of its own."""
    return deadlines.within(limits.seconds, "simplifying the result", work)


def plain(value: Expr, domain: Domain, limits: Limits) -> Expr:
    """The value with its roots and exponentials gathered, for which sympy must know the signs."""
    signed = domain.signed(sorted(value.free_symbols, key=str))

    def gathered() -> Expr:
        cancelled = with_gammas_cancelled(value) if value.has(sympy.gamma) else value
        joined = sympy.powsimp(cancelled.xreplace(signed), combine="exp")
        if joined.is_Add:
            return joined
        coefficient, exponent = apart(joined)
        return sympy.factor_terms(coefficient) * sympy.exp(factored(exponent))

    return simplifying(limits, gathered).xreplace({dummy: symbol for symbol, dummy in signed.items()})


@dataclass(frozen=True)
class Case:
    """One assignment of the discrete variables that the continuous factors mention."""

    states: dict[str, str]
    weight: Expr
    """What the discrete factors contribute."""
    integrand: Expr
    integrals: tuple[Integral, ...]
    value: Expr
    shifts: Mapping[str, Expr]
    """Where an event bounds x + y, that sum is called x in the integrals, and y is its shift."""


class HybridMarginal:
    """The unnormalized marginal over `keep` given the events, with each assignment weighed by `function`."""

    def __init__(
        self, model: Model, keep: Sequence[str], events: Sequence[Node], limits: Limits, function: Expr = sympy.S.One
    ) -> None:
        require_non_negative(model)
        self.model = model
        self.keep = tuple(keep)
        self.events = tuple(events)
        self.limits = limits
        self.function = function
        self.domain = as_parameters(model).domain
        self.bounding = [event for event in events if _bounds_a_continuous_variable(event, model)]
        self.fixed = _continuous_evidence(model, keep, [event for event in events if event not in self.bounding])
        if bare := [name for name in tree.mentioned(*self.bounding) if name in keep and name in model.supports]:
            raise SymbpgmError(f"the continuous {bare[0]} cannot stand both alone and in a comparison.")

        in_function = [name for name in model.variables if Symbol(name) in function.free_symbols]
        self.wanted = list(dict.fromkeys([*keep, *tree.mentioned(*events), *in_function]))
        relevant = basics.ancestors(graph_of(model), self.wanted) if model.directed else set(model.variables)
        self.dropped = [name for name in model.variables if name not in relevant]
        self.factors = [factor for factor in model.factors if not factor.child or factor.child in relevant]
        self.smooth = [factor for factor in self.factors if factor.axes != factor.scope]
        """The factors that mention a continuous variable."""
        self.symbolic = [name for name in model.supports if name in relevant and name not in self.fixed]
        self.hidden = [name for name in self.symbolic if name not in keep]

        self._require_integrable()

        in_smooth = {name for factor in self.smooth for name in factor.axes}
        self._variables = {name: states for name, states in model.variables.items() if states and name in relevant}
        self.discrete = [
            name
            for name in self._variables
            if name in (*in_smooth, *keep, *in_function, *tree.mentioned(*self.bounding))
        ]
        """The variables whose assignments are the cases."""

    def _require_integrable(self) -> None:
        """An integral runs over a variable's whole support, and over real numbers."""
        for name in self.symbolic:
            if name in self.model.spaces and (name in self.hidden or self.model.spaces[name] != "natural"):
                raise IntegralNotFound(f"no closed form is known: this needs a sum or an integral over all of {name}.")
        for factor in self.factors:
            members = (
                factor.members if isinstance(factor, FamilyConditional) and factor.child in self.model.supports else ()
            )
            if any(each.name == "uniform" and each.ends != self.model.supports[factor.scope[-1]] for each in members):
                raise IntegralNotFound(f"no closed form is known, since the range of {factor.child} is not fixed.")

    @cached_property
    def cases(self) -> list[Case]:
        model = self.model
        count = math.prod(model.sizes[name] for name in self.discrete)
        self.limits.require("cells", count * _CELLS_PER_INTEGRAL, f"{count:,} integrals count as {{}} cells")
        tables = tuple(factor for factor in self.factors if factor.axes == factor.scope)
        rest = replace(as_parameters(model), variables=self._variables, factors=tables)
        events = [event for event in self.events if not model.supports.keys() & tree.mentioned(event)]
        run = Marginal(rest, self.discrete, events, Strategy(limits=self.limits))
        evidence_is_in_range = all(self._is_in_support(name, state) for name, state in self.fixed.items())
        cases = []
        for row, cell in zip(rows_of(model, self.discrete), run.table.cells.flat, strict=True):
            weight = run.value(cell)
            states = dict(zip(self.discrete, row, strict=True))
            if weight != 0 and evidence_is_in_range and (allowed := self._regions(states)) is not None:
                cases.append(self._case(states, weight, allowed))
        return cases

    def _regions(self, states: dict[str, str]) -> dict[str, Region] | None:
        if not self.bounding:
            return {}
        return simplifying(self.limits, lambda: regions(self.bounding, states | self.fixed, self.model.supports))

    def _is_in_support(self, name: str, state: str) -> bool:
        low, high = self.model.supports[name]
        value = rational(number(state) or 0)
        return bool(low <= value <= high) and (value.is_Integer or name not in self.model.spaces)

    def _case(self, states: dict[str, str], weight: Expr, allowed: Mapping[str, Region]) -> Case:
        """Variable elimination with integrals: each one takes only the factors that mention its variable."""
        entries = (factor.entries[factor.index(states)] for factor in self.smooth)
        parts = [self.domain.by_signs(evaluated(entry, self.fixed)) for entry in entries]
        parts.append(evaluated(self.function, states | self.fixed))
        integrand = sympy.powsimp(sympy.Mul(*parts), combine="exp")
        shifts = {name: region.shift for name, region in allowed.items() if region.shift != 0}
        parts = [part.xreplace({Symbol(name): Symbol(name) - by for name, by in shifts.items()}) for part in parts]
        integrals: list[Integral] = []
        waiting = self.hidden[::-1]
        while waiting and sympy.oo not in parts and 0 not in parts:
            # A Gaussian integral keeps a closed form, so those go first.
            name = min(waiting, key=lambda each: (each in allowed, bool(self.model.supports[each][0].is_finite)))
            waiting.remove(name)
            x = Symbol(name)
            joined = sympy.powsimp(sympy.Mul(*(part for part in parts if part.has(x))), combine="exp")
            ranges = allowed[name].intervals if name in allowed else [self.model.supports[name]]
            pieces = [integrate(joined, x, each, self.domain, self.limits, name in allowed) for each in ranges]
            integrals += pieces
            if any(condition.has(*map(Symbol, waiting)) for piece in pieces for condition in piece.conditions):
                raise IntegralNotFound(
                    f"the integral over {name} could not be done: whether it converges depends on another variable."
                )
            parts = [*(part for part in parts if not part.has(x)), sympy.Add(*(piece.value for piece in pieces))]
        if 0 in parts:
            value = sympy.S.Zero
        elif sympy.oo in parts:
            value = sympy.oo
        else:
            value = plain(sympy.Mul(*parts), self.domain, self.limits)
        return Case(states, weight, integrand, tuple(integrals), value, shifts)

    @cached_property
    def values(self) -> dict[tuple[str, ...], Expr]:
        """By the states of the discrete variables that are kept."""
        kept = [name for name in self.keep if self.model.variables[name]]
        totals = dict.fromkeys(rows_of(self.model, kept), sympy.S.Zero)
        for case in self.cases:
            row = tuple(case.states[name] for name in kept)
            totals[row] += sympy.oo if case.value == sympy.oo else case.weight * case.value
        return totals

    def conditions(self) -> list[Expr]:
        return list(itertools.chain.from_iterable(each.conditions for case in self.cases for each in case.integrals))


def _bounds_a_continuous_variable(event: Node, model: Model) -> bool:
    compared = (part for part in event.walk() if isinstance(part, tree.Compare))
    fixed = (part.variable for part in event.walk() if isinstance(part, tree.Is))
    return bool(model.supports.keys() & tree.mentioned(*compared)) and model.supports.keys().isdisjoint(fixed)


def _continuous_evidence(model: Model, keep: Sequence[str], events: Sequence[Node]) -> dict[str, str]:
    fixed: dict[str, str] = {}
    for event in events:
        if model.supports.keys() & tree.mentioned(event):
            if not isinstance(event, tree.Is) or event.variable in (*fixed, *keep):
                raise SymbpgmError(
                    "a continuous variable may appear once, alone or with one value, as in x=1, or in comparisons."
                )
            fixed[event.variable] = event.state
    return fixed
