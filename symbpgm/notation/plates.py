"""Sums and products over the index of a plate. With no observations at hand, each comes down to statistics such as Σ_i x_i."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.numbers import rational, sympy_text
from symbpgm.support.errors import LimitError, SymbpgmError
from symbpgm.support.limits import NUMBER_DIGITS

PlateOperator = Literal["sum", "prod", "max", "min"]
Rows = Sequence[tuple[tuple[Fraction, ...], Fraction]]
"""The values of a plate's variables in each distinct observation, with how often it occurs."""
# A sum that is no polynomial keeps a term for each distinct observation.
_MOST_TERMS = 2_000
_LARGEST_FACTORIAL = 5_000


@dataclass(frozen=True)
class Plate:
    """
    >>> plate, x, theta = Plate("i", Symbol("n"), ("x_i",)), Symbol("x_i"), Symbol("theta")
    >>> plate.over("sum", theta - x)
    -sum_i(x_i) + n*theta
    """

    index: str
    size: Expr
    members: tuple[str, ...]
    rows: Rows | None = field(default=None, compare=False, repr=False)

    def __getstate__(self) -> dict[str, object]:
        """Its remembered totals refer back to it, which a pickle cannot rebuild."""
        return {name: value for name, value in vars(self).items() if name != "_totals"}

    def over(self, operator: PlateOperator, body: Expr) -> Expr:
        if operator == "sum":
            return self.total(body)
        if operator == "prod":
            return exponential(self.total(logarithm(body)))
        if not body.is_Symbol or body.name not in self.members:
            raise SymbpgmError(f"{operator}_{self.index} is taken of one variable of the plate.")
        if self.rows is None:
            return Statistic(operator, self, body)
        column = [row[self.members.index(body.name)] for row, _ in self.rows]
        return rational(max(column) if operator == "max" else min(column))

    def total(self, body: Expr) -> Expr:
        symbols = list(map(Symbol, self.members))
        coefficients: dict[Expr, Expr] = defaultdict(lambda: sympy.S.Zero)
        for term in sympy.Add.make_args(multiplied_out(body)):
            coefficient, varying = term.as_independent(*symbols, as_Add=False)
            coefficients[varying] += coefficient
        return sympy.Add(*(each * self._total_of(varying) for varying, each in coefficients.items() if each != 0))

    def _total_of(self, term: Expr) -> Expr:
        if term == 1:
            return self.size
        if term not in self._totals:
            self._totals[term] = self._added_up(term)
        return self._totals[term]

    @cached_property
    def _totals(self) -> dict[Expr, Expr]:
        return {}

    def _added_up(self, term: Expr) -> Expr:
        symbols = list(map(Symbol, self.members))
        if self.rows is None:
            if not term.free_symbols <= set(symbols):
                raise SymbpgmError(f"the sum over {self.index} has no short form. Give the observations.")
            return Statistic("sum", self, term)
        powers = term.as_powers_dict()
        if powers.keys() <= set(symbols) and all(each.is_Integer and each > 0 for each in powers.values()):
            return rational(_sum_of_powers(self.rows, [int(powers.get(symbol, 0)) for symbol in symbols]))
        if len(self.rows) > _MOST_TERMS:
            raise LimitError(
                f"this needs a term for each of {len(self.rows):,} values, and the limit is {_MOST_TERMS:,}."
            )
        largest = max((abs(value) for row, _ in self.rows for value in row), default=0)
        if term.has(sympy.factorial) and largest > _LARGEST_FACTORIAL:
            raise LimitError(f"this needs the factorial of a number above {_LARGEST_FACTORIAL:,}, which is the limit.")
        points = ((dict(zip(symbols, map(rational, row), strict=True)), count) for row, count in self.rows)
        return sympy.Add(*(rational(count) * term.xreplace(point) for point, count in points))


def _sum_of_powers(rows: Rows, powers: list[int]) -> Fraction:
    """Terms over one denominator are added as whole numbers, which is many times quicker."""
    numerators: dict[int, int] = defaultdict(int)
    for row, count in rows:
        top, bottom = count.numerator, count.denominator
        for value, power in zip(row, powers, strict=True):
            top, bottom = top * value.numerator**power, bottom * value.denominator**power
        numerators[bottom] += top
    return sum((Fraction(top, bottom) for bottom, top in numerators.items()), Fraction(0))


class Statistic(Symbol):  # type: ignore[misc]  # sympy's classes have no types
    """A symbol for a sum, a maximum or a minimum over observations that are not given."""

    operator: PlateOperator
    plate: Plate
    body: Expr

    def __new__(cls, operator: PlateOperator, plate: Plate, body: Expr) -> "Statistic":
        symbol: Statistic = Symbol.__xnew__(cls, f"{operator}_{plate.index}({sympy_text(body)})")
        symbol.operator, symbol.plate, symbol.body = operator, plate, body
        return symbol

    def __getnewargs_ex__(self) -> tuple[tuple[object, ...], dict[str, object]]:
        return (self.operator, self.plate, self.body), {}


def multiplied_out(value: Expr) -> Expr:
    """As a sum of products. What stands inside a logarithm or another function is left as it is."""
    inside = {each: sympy.Dummy() for each in sorted(value.atoms(sympy.Function), key=sympy.default_sort_key)}
    expanded = sympy.expand(value.xreplace(inside), power_base=False, power_exp=False)
    return expanded.xreplace({dummy: each for each, dummy in inside.items()})


def logarithm(value: Expr) -> Expr:
    """That of a product of positive factors, as a sum."""
    if value.is_Mul and not value.could_extract_minus_sign():
        return sympy.Add(*map(logarithm, value.args))
    if isinstance(value, sympy.exp):
        return value.args[0]
    if value.is_Pow:
        return value.exp * logarithm(value.base)
    return sympy.log(value)


def by_logarithms(value: Expr) -> tuple[dict[Expr, Expr], Expr]:
    """(powers, rest), where the value is rest + Σ power · log(base)."""
    powers: dict[Expr, Expr] = defaultdict(lambda: sympy.S.Zero)
    rest = []
    for term in sympy.Add.make_args(multiplied_out(value)):
        logarithms = [part for part in sympy.Mul.make_args(term) if isinstance(part, sympy.log)]
        if len(logarithms) == 1:
            powers[logarithms[0].args[0]] += term / logarithms[0]
        else:
            rest.append(term)
    return {base: power for base, power in powers.items() if power != 0}, sympy.Add(*rest)


def exponential(value: Expr) -> Expr:
    """The inverse of `logarithm`."""
    powers, rest = by_logarithms(value)
    for base, power in powers.items():
        if base.is_Rational and power.is_Rational and abs(power) * math.log10(max(base.p, base.q)) > NUMBER_DIGITS:
            raise LimitError(f"this needs a number of more than {NUMBER_DIGITS:,} digits, which is the limit.")
    return math.prod((base**power for base, power in powers.items()), start=sympy.exp(rest))
