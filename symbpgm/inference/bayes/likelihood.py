"""The likelihood of some observations, as a product of powers and one exponential."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.domain import Domain
from symbpgm.exact.numbers import number, rational
from symbpgm.exact.tidy import in_factors
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.inference.discrete.posterior import ZeroProbability, probability
from symbpgm.model.conditionals import FamilyConditional
from symbpgm.model.factor import Factor
from symbpgm.model.observations import ANY_VALUE, Observations, Row
from symbpgm.notation import tree
from symbpgm.notation.plates import Plate, by_logarithms, logarithm, multiplied_out
from symbpgm.support.errors import LimitError, listed


class NoClosedForm(LimitError):
    def __init__(self, why: str) -> None:
        super().__init__(f"no closed form is known: {why}.")


class Term(NamedTuple):
    """A density, which is multiplied over some of the observations."""

    density: Expr
    plate: Plate

    @property
    def varies(self) -> bool:
        """Whether it differs from one observation to the next."""
        return self.density.has(*map(Symbol, self.plate.members)) if self.plate.members else False


@dataclass(frozen=True)
class Kernel:
    """Π base^power · exp(rest)."""

    powers: Mapping[Expr, Expr]
    rest: Expr

    @staticmethod
    def of(log: Expr, symbols: Collection[Symbol]) -> "Kernel":
        """From its logarithm, without the factors that hold none of the symbols."""
        terms = (term for term in sympy.Add.make_args(multiplied_out(log)) if term.has(*symbols))
        return Kernel(*by_logarithms(sympy.Add(*terms)))

    @property
    def log(self) -> Expr:
        return sympy.Add(*(power * sympy.log(base) for base, power in self.powers.items()), self.rest)

    @property
    def terms(self) -> list[Expr]:
        return [*(power * sympy.log(base) for base, power in self.powers.items()), *sympy.Add.make_args(self.rest)]

    def slope(self, symbol: Symbol) -> Expr:
        """The derivative of its logarithm."""
        return self.log.diff(symbol)


def _repeated(density: Expr, times: Expr) -> Term:
    return Term(density, Plate("i", times, ()))


def fixed_values(seen: Observations) -> dict[Symbol, Expr]:
    return {
        Symbol(name): rational(number(state) or 0)
        for name, state in seen.fixed.items()
        if name in seen.model.supports and state != ANY_VALUE
    }


def at_fixed_values(factor: Factor, seen: Observations, states: Mapping[str, str] | None = None) -> Expr:
    """The factor's density, where the observed variables outside the plate have their values."""
    values = fixed_values(seen) | {Symbol(name): seen.symbol(name) for name in seen.repeated}
    return factor.entries[factor.index({**seen.fixed, **(states or {})})].xreplace(values)


def terms_of(seen: Observations, unknowns: Collection[str], domain: Domain, strategy: Strategy) -> list[Term]:
    """Every factor of an observed variable. Its parents must be observed too, or be among the unknowns."""
    model = seen.model
    known = {*seen.fixed, *seen.repeated, *unknowns}
    factors = [model.conditionals[name] for name in (*seen.fixed, *seen.repeated)] if model.directed else []
    hidden = [parent for factor in factors for parent in factor.parents if parent not in known]
    has_gaps = any(None in row for row in seen.counts or ())
    if hidden or has_gaps or not model.directed:
        terms = list(_by_rows(seen, hidden, strategy))
    else:
        terms = [term for factor in factors for term in _of_factor(factor, seen)]
    terms = [term for term in terms if term.plate.size != 0]
    if any(term.density == 0 for term in terms):
        raise ZeroProbability("the observations have probability 0, whatever the parameters are.")
    return [term if term.varies else term._replace(density=in_factors(term.density, domain)) for term in terms]


def _by_rows(seen: Observations, hidden: list[str], strategy: Strategy) -> Iterator[Term]:
    """Where something is not observed, each row has the probability that inference gives it."""
    model = seen.model
    is_shared = bool(model.plates) and not all(map(model.plate_of, model.variables))
    if model.supports or is_shared or seen.are_symbols or (seen.fixed and seen.repeated):
        raise NoClosedForm(f"{listed(dict.fromkeys(hidden)) or 'something'} would have to be summed or integrated out")
    for states, count in seen.assignments():
        if states:
            yield _repeated(probability(model, tree.events_of(states), (), strategy), rational(count))


def _of_factor(factor: Factor, seen: Observations) -> Iterator[Term]:
    if factor.child in seen.fixed:
        yield _repeated(at_fixed_values(factor, seen), sympy.S.One)
        return
    if (formula := _one_formula(factor, seen)) is not None:
        yield Term(formula, seen.plate)
        return
    axes = [name for name in factor.axes if name in seen.repeated]
    if seen.counts is None:
        if axes != [factor.child] or not seen.is_counted(axes[0]):
            raise NoClosedForm("the likelihood is no short formula in sums of the observations. Give their values")
        for state, count in seen.symbolic_counts(axes[0]).items():
            yield _repeated(at_fixed_values(factor, seen, {axes[0]: state}), count)
        return
    groups: dict[tuple[str, ...], dict[Row, Fraction]] = defaultdict(dict)
    places = [seen.repeated.index(name) for name in axes]
    for row, count in seen.counts.items():
        groups[tuple(row[place] or "" for place in places)][row] = count
    for states in sorted(
        groups, key=lambda row: list(map(tuple.index, (factor.variables[name] for name in axes), row))
    ):
        density = at_fixed_values(factor, seen, dict(zip(axes, states, strict=True)))
        yield Term(density, seen.plate_over(groups[states]))


def _one_formula(factor: Factor, seen: Observations) -> Expr | None:
    """The density of one observation in its own value, as θ^x (1 − θ)^(1 − x) is, where one family serves them all."""
    if not isinstance(factor, FamilyConditional) or not set(factor.choosers) <= set(seen.fixed):
        return None
    member, child = factor.member(seen.fixed), factor.scope[-1]
    if not factor.variables[child]:
        return at_fixed_values(factor, seen)
    has_fixed_chances = not any(each.free_symbols for each in member.parameters)
    has_other_values = any(name in seen.fixed or name in seen.repeated for name in factor.parents)
    if member.name == "categorical" or has_fixed_chances or has_other_values:
        return None
    return member.density(seen.symbol(child))


def log_likelihood(terms: Iterable[Term], symbols: Collection[Symbol] | None = None) -> Expr:
    """With some symbols given, it leaves out what holds none of them."""
    logs = ((logarithm(term.density), term.plate) for term in terms)
    return sympy.Add(*(plate.total(log if symbols is None else Kernel.of(log, symbols).log) for log, plate in logs))


def range_limits(seen: Observations) -> list[Expr]:
    """What must not be negative for each observation of a uniform variable to lie between its ends."""
    limits = []
    for name in (*seen.fixed, *seen.repeated):
        factor = seen.model.conditionals.get(name)
        if not isinstance(factor, FamilyConditional) or all(each.name != "uniform" for each in factor.members):
            continue
        if not set(factor.choosers) <= set(seen.fixed) or any(each in seen.repeated for each in factor.parents):
            raise NoClosedForm(f"the range of {name} differs from one observation to the next")
        low, high = factor.member(seen.fixed).ends
        if name in seen.fixed:
            least = most = rational(number(seen.fixed[name]) or 0)
        else:
            least, most = seen.plate.over("min", seen.symbol(name)), seen.plate.over("max", seen.symbol(name))
        limits += [limit for limit, end in ((least - low, low), (high - most, high)) if end.free_symbols]
    return limits
