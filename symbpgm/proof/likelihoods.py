"""The logarithm of the density of some observations, added up again from the model's own factors."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.numbers import number, rational
from symbpgm.exact.tidy import in_factors
from symbpgm.model.conditionals import FamilyConditional
from symbpgm.model.factor import Factor
from symbpgm.model.observations import ANY_VALUE, Observations
from symbpgm.notation import tree
from symbpgm.notation.plates import Statistic, logarithm, multiplied_out
from symbpgm.proof.context import Context
from symbpgm.proof.outcomes import CannotCheck, require
from symbpgm.support.wording import say

Points = list[tuple[Mapping[str, Fraction], Fraction]]
"""The numbers in each observation, with how often it occurs."""
_UNITS_PER_SUBSTITUTION = 50


class LogDensity:
    """With `symbols` given, it leaves out the terms that hold none of them."""

    def __init__(self, seen: Observations, symbols: Collection[Symbol] | None, context: Context) -> None:
        self.seen = seen
        self.symbols = symbols
        self.context = context

    def _terms(self, density: Expr) -> list[Expr]:
        require(density != 0, "the observations are impossible")
        terms = sympy.Add.make_args(multiplied_out(logarithm(in_factors(density, self.context.model.domain))))
        return [term for term in terms if self.symbols is None or term.has(*self.symbols)]

    def _with_fixed(self, value: Expr) -> Expr:
        fixed = {name: state for name, state in self.seen.fixed.items() if name in self.seen.model.supports}
        return value.xreplace(
            {Symbol(name): rational(number(state) or 0) for name, state in fixed.items() if state != ANY_VALUE}
        )

    def _entry(self, factor: Factor, states: Mapping[str, str]) -> Expr:
        return self._with_fixed(factor.entries[factor.index({**self.seen.fixed, **states})])

    def of_prior(self, name: str) -> Expr:
        factor = self.seen.model.conditionals[name]
        require(set(factor.parents) <= set(self.seen.fixed), f"{name} has a parent that is not observed")
        return sympy.Add(*self._terms(self._entry(factor, {})))

    def of_observations(self, unknown: str | None) -> Expr:
        seen, model = self.seen, self.seen.model
        observed = (*seen.fixed, *seen.repeated)
        are_parents_known = model.directed and all(
            parent in (*observed, unknown) for name in observed for parent in model.conditionals[name].parents
        )
        if not are_parents_known or any(None in row for row in seen.counts or ()):
            return sympy.Add(*self._row_by_row())
        once = (term for name in seen.fixed for term in self._terms(self._entry(model.conditionals[name], {})))
        over_the_plate = self._in_symbols if seen.counts is None else self._in_numbers
        return sympy.Add(*once, *(term for name in seen.repeated for term in over_the_plate(model.conditionals[name])))

    def _row_by_row(self) -> Iterator[Expr]:
        if self.seen.are_symbols or (self.seen.fixed and self.seen.repeated):
            raise CannotCheck(say("cannot-continuous"))
        for states, count in self.seen.assignments():
            chance = self.context.about(self.seen.model).value(tree.Probability(tree.events_of(states)))
            yield from (rational(count) * term for term in self._terms(rational(chance)))

    def _in_symbols(self, factor: Factor) -> Iterator[Expr]:
        seen, child = self.seen, factor.scope[-1]
        if seen.is_counted(child):
            for state, count in seen.symbolic_counts(child).items():
                yield from (count * term for term in self._terms(self._entry(factor, {child: state})))
            return
        assert isinstance(factor, FamilyConditional)
        for term in self._terms(self._with_fixed(factor.member(seen.fixed).density(Symbol(child)))):
            coefficient, varying = term.as_independent(*map(Symbol, seen.repeated), as_Add=False)
            yield coefficient * (seen.size if varying == 1 else Statistic("sum", seen.plate, varying))

    def _in_numbers(self, factor: Factor) -> Iterator[Expr]:
        seen = self.seen
        continuous = [name for name in factor.scope if name in seen.repeated and name not in factor.axes]
        groups: dict[tuple[tuple[str, str], ...], Points] = defaultdict(list)
        self.context.budget.spend(len(seen.counts or ()))
        for row, count in (seen.counts or {}).items():
            states = {name: state or "" for name, state in zip(seen.repeated, row, strict=True)}
            discrete = tuple((name, states[name]) for name in factor.axes if name in states)
            groups[discrete].append(({name: number(states[name]) or Fraction(0) for name in continuous}, count))
        for discrete, points in groups.items():
            for term in self._terms(self._entry(factor, dict(discrete))):
                coefficient, varying = (
                    term.as_independent(*map(Symbol, continuous), as_Add=False) if continuous else (term, sympy.S.One)
                )
                yield coefficient * self._added_up(varying, points)

    def _added_up(self, term: Expr, points: Points) -> Expr:
        powers = {} if term == 1 else term.as_powers_dict()
        if all(base.is_Symbol and power.is_Integer for base, power in powers.items()):
            self.context.budget.spend(len(points))
            total = Fraction(0)
            for values, count in points:
                for base, power in powers.items():
                    count *= values[base.name] ** int(power)
                total += count
            return rational(total)
        self.context.budget.spend(len(points) * _UNITS_PER_SUBSTITUTION)
        at_each = (
            rational(count) * term.xreplace({Symbol(name): rational(value) for name, value in values.items()})
            for values, count in points
        )
        return sympy.Add(*at_each)

    def limits(self) -> list[Expr]:
        """What must not be negative, for no observation of a uniform variable to have density 0."""
        seen = self.seen
        found = []
        for name in (*seen.fixed, *seen.repeated):
            factor = seen.model.conditionals.get(name)
            if not isinstance(factor, FamilyConditional) or all(each.name != "uniform" for each in factor.members):
                continue
            low, high = factor.member(seen.fixed).parameters
            if seen.are_symbols and name in seen.repeated:
                least, most = Statistic("min", seen.plate, Symbol(name)), Statistic("max", seen.plate, Symbol(name))
            else:
                states = (
                    [seen.fixed[name]]
                    if name in seen.fixed
                    else [row[seen.repeated.index(name)] for row in seen.counts or ()]
                )
                values = [number(state or "") or Fraction(0) for state in states]
                least, most = rational(min(values)), rational(max(values))
            found += [limit for limit, end in ((least - low, low), (high - most, high)) if end.free_symbols]
        return found
