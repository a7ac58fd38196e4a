"""What has been observed: values outside a plate, and independent repetitions of the variables inside it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.domain import Domain
from symbpgm.exact.numbers import added, number, rational
from symbpgm.model.conditionals import FamilyConditional, conditional
from symbpgm.model.declarations import simplexes_in
from symbpgm.model.factor import Factor
from symbpgm.model.families import Member, components
from symbpgm.model.kinds import BayesianNetwork, Symbols
from symbpgm.model.model import Model
from symbpgm.notation.names import Words, is_word, true_and_false
from symbpgm.notation.plates import Plate
from symbpgm.support.errors import LimitError, SymbpgmError, clipped

T = TypeVar("T")
Row = tuple[str | None, ...]
ANY_VALUE = ""
"""In place of a value, for a variable that stays a symbol."""
_MOST_COPIES = 500


def stem_of(name: str, model: Model) -> str:
    """The x of x_i, which stands for all its observations."""
    return name.rpartition("_")[0] if model.plate_of(name) else name


def symbols_for(name: str, model: Model) -> tuple[Symbol, ...]:
    """A vector of probabilities has one for each component."""
    size = simplexes_in(model.spaces).get(name)
    return components(name, size) if size else (Symbol(name),)


@dataclass(frozen=True, eq=False)
class Observations:
    """In a model with no plate, each row of some data is a repetition of the whole model."""

    model: Model
    fixed: Mapping[str, str] = field(default_factory=dict)
    repeated: Words = ()
    counts: Mapping[Row, Fraction] | None = None
    """How often each row of the repeated variables occurs. With none, the observations are symbols."""
    in_order: tuple[Row, ...] = ()
    """The rows one by one, where they were typed so."""

    @property
    def are_symbols(self) -> bool:
        return bool(self.repeated) and self.counts is None

    @property
    def index(self) -> str:
        return (self.repeated and self.model.plate_of(self.repeated[0])) or "i"

    def assignments(self) -> Iterator[tuple[dict[str, str], Fraction]]:
        """What each row shows, with its count. Where nothing is repeated, the fixed values are the one row."""
        for row, count in (self.counts or {(): Fraction(1)}).items():
            states = {name: state for name, state in zip(self.repeated, row, strict=True) if state is not None}
            yield {**self.fixed, **states}, count

    def symbol(self, name: str) -> Symbol:
        """That of one observation."""
        return Symbol(name if self.model.plate_of(name) else f"{name}_{self.index}")

    def number(self, name: str, state: str | None) -> Fraction | None:
        """The number that a state counts as. A true state is 1."""
        truth = true_and_false(self.model.variables[name])
        if state is None:
            return None
        return Fraction(state == truth[0]) if truth and number(truth[1]) is None else number(state)

    def is_numeric(self, name: str) -> bool:
        return all(self.number(name, state) is not None for state in self.model.variables[name])

    def is_zero_or_one(self, name: str) -> bool:
        return {self.number(name, state) for state in self.model.variables[name]} == {0, 1}

    @cached_property
    def size(self) -> Expr:
        if self.counts is not None:
            return rational(added(self.counts.values()))
        size = self.model.plates.get(self.index, "0")
        return sympy.Integer(size) if size.isdigit() else Symbol(size)

    @cached_property
    def numeric(self) -> Words:
        """The repeated variables that can be summed over the plate."""
        return tuple(
            name
            for place, name in enumerate(self.repeated)
            if self.is_numeric(name) and all(row[place] is not None for row in self.counts or ())
        )

    @cached_property
    def numbers(self) -> dict[Row, tuple[Fraction, ...]]:
        """The values of the numeric variables in each row."""
        columns = []
        for name in self.numeric:
            place = self.repeated.index(name)
            states = [row[place] or "" for row in self.counts or ()]
            read = (lambda state, name=name: self.number(name, state)) if self.model.variables[name] else number
            columns.append([read(state) or Fraction(0) for state in states])
        rows = self.counts or ()
        return dict(zip(rows, zip(*columns, strict=True), strict=True)) if columns else dict.fromkeys(rows, ())

    def plate_over(self, counts: Mapping[Row, Fraction] | None) -> Plate:
        members = tuple(self.symbol(name).name for name in self.numeric)
        if counts is None:
            return Plate(self.index, self.size, members)
        size = self.size if counts is self.counts else rational(added(counts.values()))
        return Plate(self.index, size, members, [(self.numbers[row], count) for row, count in counts.items()])

    @cached_property
    def plate(self) -> Plate:
        return self.plate_over(self.counts)

    def symbolic_counts(self, name: str) -> dict[str, Expr]:
        """How often each state occurs among observations that are not given: Σ_i x_i ones, or else n_a, n_b, …."""
        states = self.model.variables[name]
        if self.is_zero_or_one(name):
            ones = self.plate.total(self.symbol(name))
            return {state: ones if self.number(name, state) else self.size - ones for state in states}
        labels = states if all(is_word(f"n_{state}") for state in states) else map(str, range(1, len(states) + 1))
        return {state: Symbol(f"n_{label}") for state, label in zip(states, labels, strict=True)}

    def is_counted(self, name: str) -> bool:
        """Whether observations that are not given are told by a count for each state, and not by sums."""
        factor = self.model.conditionals[name]
        is_binomial = isinstance(factor, FamilyConditional) and factor.members[0].name == "binomial"
        return bool(self.model.variables[name]) and not is_binomial

    def _what_sums_satisfy(self, is_bayesian: bool) -> tuple[list[Expr], list[Expr]]:
        """The symbols that are positive, and other values that cannot be negative."""
        positives, bounds = [self.size], []
        for name in self.repeated:
            if self.is_counted(name):
                counts = self.symbolic_counts(name).values()
                positives += counts
                bounds += [count for count in counts if not count.is_Symbol]
                continue
            x = self.symbol(name)
            total, squares = self.plate.total(x), self.plate.total(x**2)
            factor = self.model.conditionals[name]
            low, high = factor.members[0].ends if isinstance(factor, FamilyConditional) else self.model.supports[name]
            positives.append(squares)
            if self.model.supports.get(name, (low, high))[0] >= 0:
                positives += [total, self.plate.over("max", x), self.plate.over("min", x)]
            bounds += [total - self.size * low] if low.is_Rational and low != 0 else []
            bounds += [self.size * high - total] if high.is_Rational else []
            if not low.is_finite and isinstance(factor, FamilyConditional):
                centre = factor.members[0].parameters[0]
                is_known = centre.is_Rational or (is_bayesian and centre in self.model.parameters.values())
                bounds += [self.plate.total((x - centre) ** 2)] if is_known and centre != 0 else []
                bounds.append(self.size * squares - total**2)
            if isinstance(factor, FamilyConditional) and factor.members[0].name == "uniform":
                bounds.append(self.plate.over("max", x) - self.plate.over("min", x))
        return [each for each in positives if each.is_Symbol], bounds

    def symbols(self, unknowns: Words) -> Symbols:
        """Those in which work about these observations is done."""
        model = self.model
        free = [name for name in model.supports if name in unknowns or self.fixed.get(name) == ANY_VALUE]
        domain = model.domain.with_variables(
            {symbol.name: model.supports[name] for name in free for symbol in symbols_for(name, model)}
        )
        if self.are_symbols:
            positives, bounds = self._what_sums_satisfy(is_bayesian=bool(unknowns))
            domain = Domain({**domain.kinds, **dict.fromkeys(positives, "positive")}, (*domain.constraints, *bounds))
        return Symbols(
            variables={},
            domain=domain,
            decimals=model.decimals or self._has_decimals,
            plate=self.plate if self.repeated else None,
            unknowns=tuple(symbol.name for name in unknowns for symbol in symbols_for(name, model)),
        )

    @property
    def _has_decimals(self) -> bool:
        return any("." in (state or "") for row in (*(self.counts or ()), self.fixed.values()) for state in row)


def require_in_support(seen: Observations) -> None:
    model = seen.model
    for name, state in seen.fixed.items():
        if name in model.supports and state != ANY_VALUE:
            _require_possible(name, [number(state) or Fraction(0)], model)
    for place, name in enumerate(seen.numeric):
        if name in model.supports and seen.counts:
            _require_possible(name, [values[place] for values in seen.numbers.values()], model)


def _require_possible(name: str, values: list[Fraction], model: Model) -> None:
    factor = model.conditionals.get(name)
    ranges = {member.ends for member in factor.members} if isinstance(factor, FamilyConditional) else set()
    ends = [model.supports[name], *(ranges if len(ranges) == 1 else ())]
    outside = [value for value in values if value.denominator != 1] if name in model.spaces else []
    for low, high in ends:
        outside += [min(values)] if low.is_Rational and rational(min(values)) < low else []
        outside += [max(values)] if high.is_Rational and rational(max(values)) > high else []
    if outside:
        raise SymbpgmError(f"the observation {clipped(str(outside[0]))} lies outside the support of {name}.")


def alone_with(model: Model, name: str, member: Member, domain: Domain) -> Model:
    """The variable with this distribution, and one copy of each of its children that has no other parent."""
    prior = FamilyConditional(model.conditionals[name].name, {name: ()}, (member,))
    children = [factor for factor in model.factors if factor.parents == (name,)]
    kept = {name, *(factor.child for factor in children)}
    return BayesianNetwork(
        variables={each: states for each, states in model.variables.items() if each in kept},
        supports={each: ends for each, ends in model.supports.items() if each in kept},
        spaces={each: space for each, space in model.spaces.items() if each in kept},
        factors=(prior, *children),
        domain=Domain(
            {symbol: kind for symbol, kind in domain.kinds.items() if symbol not in symbols_for(name, model)},
            tuple(bound for bound in domain.constraints if not bound.has(*symbols_for(name, model))),
        ),
        decimals=model.decimals,
    )


def copy_of(name: str, count: int, model: Model) -> str:
    return f"{stem_of(name, model)}{count}" if model.plate_of(name) else name


def require_few_copies(copies: int) -> None:
    if copies > _MOST_COPIES:
        raise LimitError(
            f"no closed form is known, and a plate is written out for at most {_MOST_COPIES} observations."
        )


def unrolled(model: Model, copies: int) -> Model:
    """The ordinary network with x1, x2, … in place of x_i."""
    require_few_copies(copies)
    places = [(name, 1) for name in model.variables if not model.plate_of(name)]
    places += [(name, count) for count in range(1, copies + 1) for name in model.variables if model.plate_of(name)]
    original = {copy_of(name, count, model): name for name, count in places}
    if len(original) < len(places) or not original.keys().isdisjoint(model.parameters):
        raise SymbpgmError("once the plate is written out, two names run into each other. Rename one.")
    return replace(
        model,
        variables={copy: model.variables[name] for copy, name in original.items()},
        supports={copy: model.supports[name] for copy, name in original.items() if name in model.supports},
        spaces={copy: model.spaces[name] for copy, name in original.items() if name in model.spaces},
        factors=tuple(_copied(model.conditionals[name], count, model) for name, count in places),
        latent=tuple(copy for copy, name in original.items() if name in model.latent),
        plates={},
        positions={},
        words={meaning: words for meaning, words in model.words.items() if meaning.variable in original},
    )


def _copied(factor: Factor, count: int, model: Model) -> Factor:
    return _renamed(factor, {name: copy_of(name, count, model) for name in factor.scope})


def _renamed(factor: Factor, names: Mapping[str, str]) -> Factor:
    variables = {names.get(name, name): states for name, states in factor.variables.items()}
    symbols = {Symbol(old): Symbol(new) for old, new in names.items()}
    changed = factor if factor.axes == factor.scope else factor.mapped(lambda value: value.xreplace(symbols))
    if isinstance(changed, FamilyConditional):
        return replace(changed, name=f"P({list(variables)[-1]})", variables=variables)
    return conditional(variables, changed.entries)


def with_new_name(model: Model, old: str, new: str) -> Model:
    def keyed(by_name: Mapping[str, T]) -> dict[str, T]:
        return {new if name == old else name: value for name, value in by_name.items()}

    factors = tuple(_renamed(factor, {old: new}) for factor in model.factors)
    return replace(
        model,
        variables=keyed(model.variables),
        supports=keyed(model.supports),
        spaces=keyed(model.spaces),
        factors=factors,
    )
