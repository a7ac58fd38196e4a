"""Where a log-likelihood is largest: by the sign of its derivative, or for probabilities that sum to 1 by Lagrange's rule."""

import contextlib
import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import sympy
from sympy import Expr, Symbol, oo

from symbpgm.exact.domain import Domain
from symbpgm.exact.equality import is_zero
from symbpgm.exact.equations import numerator_in
from symbpgm.exact.intervals import estimate, sign_at
from symbpgm.exact.numbers import rational
from symbpgm.exact.sign import sign, sign_given
from symbpgm.exact.tidy import tidy
from symbpgm.inference.algebra.roots import real_roots
from symbpgm.inference.bayes.likelihood import Kernel, NoClosedForm
from symbpgm.notation.plates import by_logarithms, logarithm, multiplied_out
from symbpgm.support.errors import SymbpgmError, listed

Shape = Literal["one peak", "rises", "falls", "several"]
_ENDS = {"probability": (sympy.S.Zero, sympy.S.One), "positive": (sympy.S.Zero, oo), "real": (-oo, oo)}
_MOST_AT_AN_END = 3


class NoMaximum(SymbpgmError):
    """There is none, or more than one."""


class Peak(NamedTuple):
    """The maximum in one symbol, while any others are held still."""

    kernel: Kernel
    symbol: Symbol
    low: Expr
    high: Expr
    best: Expr
    shape: Shape
    roots: tuple[Expr, ...] = ()
    """Where the derivative is 0, in the range or not."""
    candidates: tuple[Expr, ...] = ()
    """Where there are several local maxima, all of them."""
    assumed: tuple[Expr, ...] = ()
    """What has to be positive, and may not be."""

    @property
    def point(self) -> dict[Symbol, Expr]:
        return {self.symbol: self.best}


class Shares(NamedTuple):
    """The maximum of Σ count · log(share), where the shares sum to 1. Each is then its count over the total."""

    kernel: Kernel
    counts: dict[Expr, Expr]
    point: dict[Symbol, Expr]
    assumed: tuple[Expr, ...] = ()


@dataclass(frozen=True)
class _Search:
    kernel: Kernel
    symbol: Symbol
    domain: Domain
    limits: Sequence[Expr]
    others: Collection[Symbol]
    """The unknowns that are still to be found."""

    @cached_property
    def slope(self) -> Expr:
        return tidy(self.kernel.slope(self.symbol), self.domain)

    @cached_property
    def bounds(self) -> list[Expr]:
        """What must not be negative, beyond the symbol's own range."""
        every = (*self.kernel.powers, *self.limits, *self.domain.constraints)
        return [each for each in dict.fromkeys(every) if each.has(self.symbol) and sign(each, self.domain) != 1]

    @property
    def ends(self) -> tuple[Expr, Expr]:
        return self._range[0], self._range[1]

    def _larger(self, one: Expr, other: Expr, assumed: list[Expr]) -> Expr:
        """Where that cannot be told, the one that depends on the observations is taken to be."""
        found = 1 if other == -oo else sign_given(one - other, self.domain)
        if found is None:
            one, other = (one, other) if one.free_symbols else (other, one)
            assumed.append(one - other)
        return other if found in (0, -1) else one

    @cached_property
    def _range(self) -> tuple[Expr, Expr, list[Expr]]:
        """Its ends, and what has to be positive for those to be its ends."""
        low, high = _ENDS[self.domain.kind(self.symbol)]
        assumed: list[Expr] = []
        for bound in self.bounds:
            rate = bound.diff(self.symbol)
            if not rate.is_Rational:
                raise NoClosedForm(f"the range of {self.symbol} is not an interval with known ends")
            if bound == self.symbol and any(term.has(1 / self.symbol**2) for term in self.kernel.terms):
                raise NoMaximum(f"{self.symbol} and −{self.symbol} fit equally well. Declare it as positive.")
            end = sympy.expand(self.symbol - bound / rate)
            if end.has(*self.others):
                continue
            if rate > 0:
                low = self._larger(end, low, assumed)
            else:
                high = -self._larger(-end, -high, assumed)
        if low != -oo and high != oo:
            room = sign_given(high - low, self.domain)
            if room == -1:
                raise NoMaximum(f"these observations are impossible, whatever {self.symbol} is.")
            assumed += [high - low] if room is None else []
        return low, high, assumed

    def _sign(self, value: Expr, assumed: Sequence[Expr] = ()) -> int | None:
        return sign_given(value, self.domain, [*assumed, *self.bounds])

    def _peak(self, best: Expr, shape: Shape, candidates: Sequence[Expr] = (), assumed: Sequence[Expr] = ()) -> Peak:
        is_at_an_end = best in self.ends
        if best in (oo, -oo) or (is_at_an_end and self._height(best) == oo):
            raise NoMaximum(
                f"there is no maximum: it keeps growing as {self.symbol} goes to {str(best).replace('oo', '∞')}."
            )
        if self.slope.free_symbols - {self.symbol}:
            roots = [best] if shape == "one peak" else []
        else:
            roots = self._roots()
        assumed = list(dict.fromkeys([*assumed, *self._range[2]]))
        return Peak(self.kernel, self.symbol, *self.ends, best, shape, tuple(roots), tuple(candidates), tuple(assumed))

    def _height(self, value: Expr) -> Expr:
        """At a local maximum, where it can only be infinite by growing without bound."""
        height = self.kernel.log.xreplace({self.symbol: value})
        return oo if height.has(sympy.zoo, sympy.nan, oo, -oo) else height

    def peak(self) -> Peak:
        if self.slope == 0:
            low, high = self.ends
            within = f" from {low} to {high}" if self.limits else ""
            raise NoMaximum(f"every value of {self.symbol}{within} fits these observations equally well.")
        has_other_symbols = any(each.free_symbols - {self.symbol} for each in (self.slope, *self.ends))
        return self._in_symbols() if has_other_symbols else self._in_numbers()

    def _roots(self) -> list[Expr]:
        equation = numerator_in(self.symbol, self.slope)
        match equation.polynomials:
            case [[a, 0, c]] if equation.base == self.symbol and self.ends[0] == 0:
                square = tidy(-c / a, self.domain)
                return [] if self._sign(square) == -1 else [sympy.sqrt(square)]
        return real_roots(equation, self.symbol, self.domain)

    def _in_numbers(self) -> Peak:
        """The roots of the derivative cut the range into stretches, in each of which it keeps its sign."""
        low, high = self.ends
        inside = [root for root in self._roots() if _is_below(low, root) and _is_below(root, high)]
        cuts = [low, *inside, high]
        signs = [sign_at(self.slope, {self.symbol: _between(*stretch)}) for stretch in itertools.pairwise(cuts)]
        turns = itertools.pairwise([1, *signs, -1])
        maxima = [cut for cut, turn in zip(cuts, turns, strict=True) if turn == (1, -1)]
        if None in signs or not maxima:
            raise NoClosedForm("the sign of the derivative could not be told")
        if len(maxima) == 1 and len(set(signs)) == 1:
            return self._peak(maxima[0], "rises" if signs[0] == 1 else "falls")
        if len(maxima) == 1 and maxima[0] in inside:
            return self._peak(maxima[0], "one peak")
        return self._peak(self._highest(maxima), "several", maxima)

    def _highest(self, maxima: Sequence[Expr]) -> Expr:
        heights = {each: self._height(each) for each in maxima}
        for candidate, height in heights.items():
            rivals = (other for each, other in heights.items() if each != candidate)
            if height == oo or all(other != oo and sign_at(height - other) == 1 for other in rivals):
                return candidate
        raise NoMaximum(f"several values of {self.symbol} fit equally well. They are among {listed(map(str, maxima))}.")

    def _in_symbols(self) -> Peak:
        low, high = self.ends
        assumed = [power for power in self.kernel.powers.values() if self._sign(power) is None]
        direction = self._sign(self.slope, [*assumed, *self._range[2]])
        if direction in (1, -1):
            return self._peak(high if direction == 1 else low, "rises" if direction == 1 else "falls", (), assumed)
        roots = [root for root in self._roots() if all(self._sign(gap, assumed) != -1 for gap in self._margins(root))]
        if len(roots) != 1 or self._sign(self.slope * distance(roots[0], self.symbol), assumed) != 1:
            raise NoClosedForm(f"where the maximum in {self.symbol} lies depends on the values of the other symbols")
        above, below = sympy.fraction(roots[0])
        side = -1 if self._sign(below, assumed) == -1 else 1
        if side == -1 or above.could_extract_minus_sign():
            roots = [sympy.expand(side * above) / sympy.expand(side * below)]
        doubtful = [gap for gap in self._margins(roots[0]) if self._sign(gap, assumed) is None]
        return self._peak(roots[0], "one peak", (), [*assumed, *(tidy(gap, self.domain) for gap in doubtful)])

    def _margins(self, root: Expr) -> list[Expr]:
        """What must not be negative for the root to be in range."""
        if root.is_Pow and root.exp == sympy.S.Half:
            return [root.base]
        low, high = self.ends
        gaps = [root - low] if low != -oo else []
        gaps += [high - root] if high != oo else []
        return gaps + [bound.xreplace({self.symbol: root}) for bound in self.bounds if bound.has(*self.others)]


def distance(best: Expr, symbol: Symbol) -> Expr:
    """Something with the sign of best − symbol, and no square root in it."""
    return best.base - symbol**2 if best.is_Pow and best.exp == sympy.S.Half else best - symbol


def _is_below(low: Expr, high: Expr) -> bool:
    return low == -oo or high == oo or sign_at(high - low) == 1


def _between(low: Expr, high: Expr) -> Expr:
    if low == -oo:
        return sympy.S.Zero if high == oo else rational(estimate(high) or 0) - 1
    start = rational(estimate(low) or 0)
    return start + 1 if high == oo else (start + rational(estimate(high) or 0)) / 2


def _tied_to(wanted: Symbol, kernel: Kernel, unknowns: Collection[Symbol], domain: Domain) -> list[Symbol]:
    """The unknowns that share a term or a constraint with the wanted one, directly or through others."""
    groups = [each.free_symbols & set(unknowns) for each in (*kernel.terms, *domain.constraints)]
    tied = {wanted}
    while joined := [group for group in groups if group & tied and not group <= tied]:
        tied = tied.union(*joined)
    return [symbol for symbol in unknowns if symbol in tied]


def shares(kernel: Kernel, parts: Sequence[Expr], domain: Domain) -> Shares | None:
    """`parts` sum to 1. There is no result unless the kernel is a product of their powers."""
    if kernel.rest != 0 or not set(kernel.powers) <= set(parts):
        return None
    counts = {part: kernel.powers.get(part, sympy.S.Zero) for part in parts}
    signs = {count: sign_given(count, domain) for count in counts.values()}
    total = sympy.Add(*counts.values())
    if -1 in signs.values() or is_zero(total, domain):
        raise NoMaximum("there is no single maximum.")
    point = {part: tidy(count / total, domain) for part, count in counts.items() if part.is_Symbol}
    return Shares(kernel, counts, point, tuple(count for count, known in signs.items() if known is None))


def maximize(
    kernel: Kernel, wanted: Symbol, unknowns: Sequence[Symbol], domain: Domain, limits: Sequence[Expr] = ()
) -> list[Peak | Shares]:
    """The stages that end with the best value of the wanted symbol. Each earlier one puts another unknown at its best."""
    tied = _tied_to(wanted, kernel, unknowns, domain)
    kernel = Kernel.of(kernel.log, tied)
    remainder = 1 - sympy.Add(*tied)
    is_a_row = len(tied) > 1 and remainder in (*domain.constraints, *kernel.powers)
    if is_a_row and (found := shares(kernel, [*tied, remainder], domain)):
        return [found]
    for symbol in sorted(tied, key=lambda each: (each != wanted, domain.kind(each) != "real")):
        others = [each for each in tied if each != symbol]
        try:
            peak = _Search(Kernel.of(kernel.log, [symbol]), symbol, domain, limits, others).peak()
        except NoClosedForm:
            if not others:
                raise
            continue
        if any(each.has(*others) for each in peak.assumed):
            continue
        if symbol != wanted:
            rest = _with_best(kernel, peak, others, domain)
            return [peak, *maximize(rest, wanted, others, domain, [each.xreplace(peak.point) for each in limits])]
        if not peak.best.has(*others):
            _require_no_tie(kernel, peak, others, domain)
            return [peak]
    raise NoClosedForm(f"{listed(map(str, tied))} cannot be maximized one after another")


def _with_best(kernel: Kernel, peak: Peak, others: Sequence[Symbol], domain: Domain) -> Kernel:
    return Kernel.of(_at(kernel, peak.point, domain).log, others)


def _at(kernel: Kernel, point: Mapping[Symbol, Expr], domain: Domain) -> Kernel:
    """With its constant factors kept."""
    logs = (power * logarithm(tidy(base.xreplace(point), domain)) for base, power in kernel.powers.items())
    return Kernel(*by_logarithms(multiplied_out(sympy.Add(*logs, kernel.rest.xreplace(point)))))


def _require_no_tie(kernel: Kernel, peak: Peak, others: Sequence[Symbol], domain: Domain) -> None:
    """The peak is best whatever the others are. But where those are 0 or 1, every value may be as good as the peak."""
    slope = tidy(kernel.slope(peak.symbol), domain)
    chances = [each for each in others if slope.has(each) and domain.kind(each) == "probability"]
    for corner in _corners(chances):
        is_impossible = any(is_zero(base.xreplace(corner), domain) for base in kernel.powers)
        if is_impossible or slope.xreplace(corner) != 0:
            continue
        at_the_peak = _at(kernel, peak.point, domain)
        shortfall = _top(at_the_peak, others, domain) - _top(_at(at_the_peak, corner, domain), others, domain)
        if is_zero(shortfall, domain):
            where = listed(f"{symbol} = {end}" for symbol, end in corner.items())
            raise NoMaximum(f"with {where}, every value of {peak.symbol} fits these observations equally well.")


def _corners(chances: Sequence[Symbol]) -> Iterator[dict[Symbol, Expr]]:
    """Each way to put one or a few of them at 0 or 1."""
    for size in range(1, _MOST_AT_AN_END + 1):
        for some in itertools.combinations(chances, size):
            for ends in itertools.product(_ENDS["probability"], repeat=size):
                yield dict(zip(some, ends, strict=True))


def _top(kernel: Kernel, unknowns: Sequence[Symbol], domain: Domain) -> Expr:
    """The largest value of its logarithm, wherever that is reached."""
    present = [each for each in unknowns if kernel.log.has(each)]
    if not present:
        return kernel.log
    for symbol in present:
        others = [each for each in present if each != symbol]
        with contextlib.suppress(NoClosedForm):
            peak = _Search(Kernel.of(kernel.log, [symbol]), symbol, domain, (), others).peak()
            return _top(_at(kernel, peak.point, domain), others, domain)
    raise NoClosedForm(f"{listed(map(str, present))} cannot be maximized one after another")
