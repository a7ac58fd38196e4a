"""Where the parameters of a model may lie."""

import random
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from sympy import Dummy, Expr, Rational, Symbol

from symbpgm.exact.intervals import Point, sign_at

KINDS = ("probability", "positive", "real")


def real_dummy(is_positive: bool) -> Dummy:
    """A new symbol that sympy knows to be real, and to be positive if it is. Otherwise its sign is left open."""
    return Dummy(real=True, positive=True if is_positive else None)


@dataclass(frozen=True)
class Domain:
    """The kind of each symbol, and expressions that the model needs to be non-negative besides."""

    kinds: Mapping[Symbol, str] = field(default_factory=dict)
    constraints: tuple[Expr, ...] = ()

    def kind(self, symbol: Expr) -> str:
        return self.kinds.get(symbol, "real")

    def admits(self, symbol: Symbol, value: Expr) -> bool:
        """Whether a constant lies in the symbol's own range."""
        if self.kind(symbol) == "probability":
            return -1 not in (sign_at(value), sign_at(1 - value))
        return self.kind(symbol) == "real" or sign_at(value) == 1

    def signed(self, symbols: Iterable[Symbol]) -> dict[Symbol, Dummy]:
        """A stand-in for each symbol, from which sympy can tell its sign."""
        return {symbol: real_dummy(is_positive=self.kind(symbol) != "real") for symbol in symbols}

    def with_variables(self, supports: Mapping[str, tuple[Expr, Expr]]) -> "Domain":
        """With each of these variables as a symbol that ranges over its support."""
        kinds, bounds = dict(self.kinds), list(self.constraints)
        for name, (low, high) in supports.items():
            x = Symbol(name)
            if (low, high) == (0, 1):
                kinds[x] = "probability"
            else:
                kinds[x] = "positive" if low >= 0 else "real"
                bounds += [x - low, high - x] if high.is_finite else []
        return Domain(kinds, tuple(bounds))

    def by_signs(self, value: Expr) -> Expr:
        """The value after the laws that need its symbols' signs, such as √(σ²) = σ."""
        signed = self.signed(sorted(value.free_symbols, key=str))
        return value.xreplace(signed).xreplace({dummy: symbol for symbol, dummy in signed.items()})

    def points(self, symbols: Iterable[Symbol], tries: int) -> Iterator[Point]:
        """Interior points that meet the constraints: always the same ones, and those with small numbers first."""
        wanted = set(symbols)
        constraints = [bound for bound in self.constraints if bound.free_symbols & wanted]
        ordered = sorted(wanted.union(*(bound.free_symbols for bound in constraints)), key=str)
        chance = random.Random(16)
        for attempt in range(tries if ordered else 1):
            # Every other point is near zero, where entries such as 1 - p - q are still positive.
            shrink = len(ordered) + attempt if constraints and attempt % 2 else 1
            point = {symbol: self._draw(symbol, chance, 5 + attempt * attempt) / shrink for symbol in ordered}
            if all(sign_at(bound, point, (128,)) == 1 for bound in constraints):
                yield point

    def _draw(self, symbol: Symbol, chance: random.Random, steps: int) -> Expr:
        share = Rational(chance.randrange(1, steps), steps)
        if self.kind(symbol) == "probability":
            return share
        if self.kind(symbol) == "positive":
            return 5 * share
        return 5 * share * chance.choice((1, -1))
