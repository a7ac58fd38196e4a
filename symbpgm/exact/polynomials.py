"""Polynomials with integer coefficients: FLINT's where it is installed, and otherwise sympy's, which are slower."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol, cast

import sympy
from sympy.polys.rings import PolyElement, PolyRing

from symbpgm.exact.integers import flint_for

Powers = tuple[int, ...]
_FEW_GENERATORS = 8


class Polynomial(Protocol):
    """What symbpgm asks of a polynomial. Terms come in descending lexicographic order, and `/` must be exact."""

    def __add__(self, other: "Polynomial | int") -> "Polynomial": ...
    def __radd__(self, other: int) -> "Polynomial": ...
    def __sub__(self, other: "Polynomial | int") -> "Polynomial": ...
    def __rsub__(self, other: int) -> "Polynomial": ...
    def __mul__(self, other: "Polynomial | int") -> "Polynomial": ...
    def __rmul__(self, other: int) -> "Polynomial": ...
    def __truediv__(self, other: "Polynomial") -> "Polynomial": ...
    def __pow__(self, power: int) -> "Polynomial": ...
    def __neg__(self) -> "Polynomial": ...
    def __len__(self) -> int: ...
    def is_zero(self) -> bool: ...
    def is_one(self) -> bool: ...
    def is_constant(self) -> bool: ...
    def terms(self) -> Iterable[tuple[Powers, int]]: ...
    def monoms(self) -> Sequence[Powers]: ...
    def coeffs(self) -> Sequence[int]: ...
    def degrees(self) -> Powers: ...
    def leading_coefficient(self) -> int: ...
    def term_content(self) -> "Polynomial": ...
    def gcd(self, other: "Polynomial") -> "Polynomial": ...
    def factor(self) -> tuple[int, list[tuple["Polynomial", int]]]: ...
    def subs(self, values: dict[int, int]) -> "Polynomial": ...


class PolynomialRing(Protocol):
    def constant(self, value: int) -> Polynomial: ...
    def gens(self) -> Sequence[Polynomial]: ...
    def from_dict(self, terms: dict[Powers, int]) -> Polynomial: ...


def polynomial_ring(generators: int) -> PolynomialRing:
    if (flint := flint_for(is_small=generators <= _FEW_GENERATORS)) is not None:
        return cast(PolynomialRing, flint.fmpz_mpoly_ctx.get(("x", generators), "lex"))
    return _SympyRing(PolyRing(f"x:{generators}", sympy.ZZ, "lex"))


@dataclass(frozen=True)
class _SympyRing:
    ring: PolyRing

    def constant(self, value: int) -> Polynomial:
        return _SympyPolynomial(self.ring(value))

    def gens(self) -> Sequence[Polynomial]:
        return [_SympyPolynomial(generator) for generator in self.ring.gens]

    def from_dict(self, terms: dict[Powers, int]) -> Polynomial:
        return _SympyPolynomial(self.ring.from_dict(terms))


def _bare(value: object) -> PolyElement:
    return value.element if isinstance(value, _SympyPolynomial) else value


@dataclass(frozen=True, eq=False)
class _SympyPolynomial:
    """A polynomial of sympy's under the names that FLINT uses."""

    element: PolyElement

    def __add__(self, other: Polynomial | int) -> Polynomial:
        return _SympyPolynomial(self.element + _bare(other))

    def __sub__(self, other: Polynomial | int) -> Polynomial:
        return _SympyPolynomial(self.element - _bare(other))

    def __rsub__(self, other: int) -> Polynomial:
        return _SympyPolynomial(other - self.element)

    def __mul__(self, other: Polynomial | int) -> Polynomial:
        return _SympyPolynomial(self.element * _bare(other))

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: Polynomial) -> Polynomial:
        return _SympyPolynomial(self.element.exquo(_bare(other)))

    def __pow__(self, power: int) -> Polynomial:
        return _SympyPolynomial(self.element**power if power else self.element.ring.one)

    def __neg__(self) -> Polynomial:
        return _SympyPolynomial(-self.element)

    def __eq__(self, other: object) -> bool:
        return bool(self.element == _bare(other))

    def __len__(self) -> int:
        return len(self.element)

    def is_zero(self) -> bool:
        return not self.element

    def is_one(self) -> bool:
        return self == 1

    def is_constant(self) -> bool:
        return bool(self.element.is_ground)

    def terms(self) -> Iterable[tuple[Powers, int]]:
        return [(powers, int(coefficient)) for powers, coefficient in self.element.terms()]

    def monoms(self) -> Sequence[Powers]:
        return [powers for powers, _ in self.terms()]

    def coeffs(self) -> Sequence[int]:
        return [coefficient for _, coefficient in self.terms()]

    def degrees(self) -> Powers:
        return tuple(max(degree, -1) for degree in self.element.degrees())

    def leading_coefficient(self) -> int:
        return int(self.element.LC)

    def term_content(self) -> Polynomial:
        """The greatest monomial that divides every term."""
        lowest_powers = tuple(map(min, zip(*self.monoms(), strict=True)))
        return _SympyRing(self.element.ring).from_dict({lowest_powers: math.gcd(*self.coeffs())})

    def gcd(self, other: Polynomial) -> Polynomial:
        return _SympyPolynomial(self.element.gcd(_bare(other)))

    def factor(self) -> tuple[int, list[tuple[Polynomial, int]]]:
        content, factors = self.element.factor_list()
        return int(content), [(_SympyPolynomial(factor), power) for factor, power in factors]

    def subs(self, values: dict[int, int]) -> Polynomial:
        generators = self.element.ring.gens
        return _SympyPolynomial(self.element.subs([(generators[index], value) for index, value in values.items()]))
