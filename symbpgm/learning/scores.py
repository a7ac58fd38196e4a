"""BIC and BDeu, exactly. A score is a sum of logarithms of primes, so equal scores are equal in every digit."""

import functools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import sympy
from sympy import Expr

from symbpgm.exact.integers import prime_factors
from symbpgm.exact.intervals import estimate, sign_at
from symbpgm.learning.data import Data, Observation
from symbpgm.model.model import Model
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.limits import Limits

_primes = functools.lru_cache(maxsize=200_000)(prime_factors)
_BITS = 96
_LOG_2 = sympy.log(2)
_FEW_FACTORS, _LARGEST_SIEVED = 300, 10**10
# What the work counts as, against the limit on cells.
_CELLS_PER_FAMILY = 300
_BDEU_CELLS_PER_ROW = 50


@functools.lru_cache(maxsize=200_000)
def _scaled_logarithm(prime: int) -> int:
    """2^_BITS · log(prime), to within 2."""
    logarithm = estimate(sympy.log(prime, evaluate=False), bits=2 * _BITS)
    assert logarithm is not None
    return int(logarithm * 2**_BITS)


def _log_as_it_stands(prime: int) -> Expr:
    """`log(prime, evaluate=False)` without working out again that log takes one or two arguments, which is slow."""
    logarithm = Expr.__new__(sympy.log, sympy.Integer(prime))
    logarithm.nargs = _LOG_2.nargs
    return logarithm


@functools.total_ordering
@dataclass(frozen=True)
class LogScore:
    """A sum of logarithms of whole numbers, kept by primes so that a tie is exact. Here log 6 = log 2 + log 3:

    >>> LogScore.of([(6, 2)]) == LogScore.of([(2, 2)]) + LogScore.of([(3, 2)])
    True
    """

    halves: frozenset[tuple[int, int]] = frozenset()
    """(p, k) stands for k/2 · log p."""

    @staticmethod
    def of(terms: Iterable[tuple[int, int]]) -> "LogScore":
        """The sum of k/2 · log n over pairs (n, k)."""
        total: Counter[int] = Counter()
        for count, halves in terms:
            for prime, power in _primes(count):
                total[prime] += halves * power
        return LogScore(frozenset((prime, halves) for prime, halves in total.items() if halves))

    def __add__(self, other: "LogScore") -> "LogScore":
        return LogScore.of([*self.halves, *other.halves])

    def __sub__(self, other: "LogScore") -> "LogScore":
        return LogScore.of([*self.halves, *((prime, -halves) for prime, halves in other.halves)])

    @functools.cached_property
    def _bounds(self) -> tuple[int, int]:
        """Two whole numbers between which a fixed multiple of the score lies."""
        middle = sum(halves * _scaled_logarithm(prime) for prime, halves in self.halves)
        error = 2 * sum(abs(halves) for _, halves in self.halves)
        return middle - error, middle + error

    def __lt__(self, other: "LogScore") -> bool:
        low, high = self._bounds
        other_low, other_high = other._bounds
        if high < other_low:
            return True
        if other_high < low:
            return False
        return self != other and sign_at((other - self).value) == 1

    @property
    def value(self) -> Expr:
        """In sympy's own order of terms. Its evaluation of each would take most of the time, and change none."""
        by_factor: dict[int, list[Expr]] = defaultdict(list)
        for prime, halves in sorted(self.halves):
            logarithm = _log_as_it_stands(prime)
            by_factor[halves].append(
                logarithm if halves == 2 else sympy.Mul(sympy.Rational(halves, 2), logarithm, evaluate=False)
            )
        by_first = {group[0]: group for group in by_factor.values()}
        firsts = sorted(by_first, key=functools.cmp_to_key(sympy.Basic.compare))
        return sympy.Add(*(term for first in firsts for term in by_first[first]), evaluate=False)


class Scorer:
    """`sample_size` is BDeu's equivalent sample size, and None for BIC."""

    def __init__(self, model: Model, data: Data, sample_size: Fraction | None, limits: Limits) -> None:
        if not data.is_complete or any(count.denominator != 1 for count in data.counts.values()):
            raise SymbpgmError("a score needs complete data with whole counts: no latent variable, and no empty cell.")
        if sample_size:
            limits.require("cells", int(data.size) * _BDEU_CELLS_PER_ROW, "BDeu on these counts needs {} cells")
        limits.require("digits", int(data.size), "the data have {} rows")
        self.model = model
        self.data = data
        self.sample_size = sample_size
        self.limits = limits
        self._known: dict[tuple[str, frozenset[str]], LogScore] = {}
        self._work = 0

    def free_parameters(self, name: str, parents: Iterable[str]) -> int:
        return (self.model.sizes[name] - 1) * math.prod(self.model.sizes[parent] for parent in parents)

    def family(self, name: str, parents: frozenset[str]) -> LogScore:
        """The term of one variable with these parents. The score of a graph is the sum over its families."""
        if (name, parents) not in self._known:
            self._work += len(self.data.counts) + _CELLS_PER_FAMILY
            if self.sample_size:
                self._work += int(self.data.size)
            self.limits.require("cells", self._work, "the search has worked through {} cells")
            rows: dict[Observation, list[int]] = defaultdict(list)
            for row, count in self.data.tally([*sorted(parents), name]).items():
                rows[row[:-1]].append(int(count))
            terms = self._bdeu if self.sample_size else self._bic
            self._known[name, parents] = LogScore.of(terms(name, parents, list(rows.values())))
        return self._known[name, parents]

    def _bic(self, name: str, parents: frozenset[str], rows: list[list[int]]) -> Iterable[tuple[int, int]]:
        """Σ N(x, u) log(N(x, u) / N(u)) - d/2 · log N, for d free parameters, as the pairs that `LogScore.of` takes."""
        yield int(self.data.size), -self.free_parameters(name, parents)
        for row in rows:
            yield sum(row), -2 * sum(row)
            for count in row:
                yield count, 2 * count

    def _bdeu(self, name: str, parents: frozenset[str], rows: list[list[int]]) -> Iterable[tuple[int, int]]:
        """The log of Π_u Γ(α)/Γ(α + N(u)) Π_x Γ(β + N(x, u))/Γ(β).

        The sample size is shared evenly, so that each row of the table has α of it and each entry β.
        """
        alpha = (self.sample_size or Fraction(1)) / math.prod(self.model.sizes[parent] for parent in parents)
        beta = alpha / self.model.sizes[name]
        for row in rows:
            yield from _log_gamma_ratio(alpha, sum(row), halves=-2)
            for count in row:
                yield from _log_gamma_ratio(beta, count, halves=2)


def _log_gamma_ratio(alpha: Fraction, count: int, halves: int) -> Iterable[tuple[int, int]]:
    """So many halves of log Γ(α + n)/Γ(α). The ratio is the product of α + i for i below n."""
    if count < _FEW_FACTORS or alpha.numerator + count * alpha.denominator > _LARGEST_SIEVED:
        yield from ((alpha.numerator + i * alpha.denominator, halves) for i in range(count))
    else:
        yield from (
            (prime, halves * power) for prime, power in _sieved(alpha.numerator, alpha.denominator, count).items()
        )
    yield alpha.denominator, -halves * count


def _sieved(first: int, step: int, count: int) -> dict[int, int]:
    """The power of each prime in first · (first + step) ⋯, for so many factors. The two have no common factor."""
    factors = np.arange(count, dtype=np.int64) * step + first
    powers: Counter[int] = Counter()
    for prime in sympy.primerange(math.isqrt(int(factors[-1])) + 1):
        multiples = factors[-first * pow(step, -1, prime) % prime :: prime] if step % prime else factors[:0]
        while (is_divisible := multiples % prime == 0).any():
            powers[prime] += int(is_divisible.sum())
            multiples[is_divisible] //= prime
    powers.update(factors[factors > 1].tolist())
    return powers
