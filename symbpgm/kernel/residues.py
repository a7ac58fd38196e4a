"""Arrays of large integers as their residues modulo small primes, on which BLAS computes exactly.

A double holds every integer up to 2^53. The primes are below 2^22 and residues are taken around zero, so a sum of 1,024
products of residues is about 2^52 at most, and nothing is ever rounded. The first axis of an array runs over the primes.
"""

import functools
import itertools
import math
from dataclasses import dataclass

import numpy as np

from symbpgm.exact.integers import is_prime
from symbpgm.model.cells import Array, array

# Past this, changing from some primes to others costs more than Python's own arithmetic.
MOST_BITS = 10_000
_PRODUCTS = 1024
_CACHED_CELLS = 32_768


def primes_needed(bits: int) -> int:
    """Enough that their product is over four times any number of that length. Each gives more than 21.9 bits."""
    return (bits + 2) * 10 // 219 + 1


@functools.cache
def first_primes(count: int) -> Array:
    odd = range(2**22 - 1, 0, -2)
    return np.array(list(itertools.islice((each for each in odd if is_prime(each)), count)), dtype=float)


def reduce(cells: Array, primes: Array) -> Array:
    """Take the nearest multiple of its prime from each cell. A quotient that is off by one still leaves a residue."""
    rows = cells.reshape(len(primes), -1)
    height = max(1, _CACHED_CELLS // rows.shape[1])
    for top in range(0, len(rows), height):
        moduli = primes[top : top + height, None]
        for start in range(0, rows.shape[1], _CACHED_CELLS):
            part = rows[top : top + height, start : start + _CACHED_CELLS]
            multiples = part * (1 / moduli)
            np.rint(multiples, out=multiples)
            multiples *= moduli
            part -= multiples
    return rows.reshape(cells.shape)


def matmul(left: Array, right: Array, primes: Array) -> Array:
    """The matrix products modulo the primes. A long sum is cut into runs that a double holds exactly."""
    length = left.shape[-1]
    if length == 1:
        return reduce(left * right, primes)
    if length <= _PRODUCTS:
        return reduce(left @ right, primes)
    runs = (slice(start, start + _PRODUCTS) for start in range(0, length, _PRODUCTS))
    partial_sums = (matmul(left[..., run], right[..., run, :], primes) for run in runs)
    return reduce(functools.reduce(np.add, partial_sums), primes)


@dataclass(frozen=True, eq=False)
class Base:
    """The values of the places in a way of writing integers."""

    places: tuple[int, ...]

    def modulo(self, count: int) -> Array:
        """A row for each of the first so many primes."""
        rounded_up = 32 * math.ceil(count / 32)  # so that nearby counts share an entry of the cache
        return _places_modulo(self, rounded_up)[:count]


@functools.lru_cache(maxsize=256)
def _places_modulo(base: Base, count: int) -> Array:
    primes = first_primes(count)
    rows = [[place % prime for place in base.places] for prime in map(int, primes)]
    return reduce(np.array(rows, dtype=float), primes)


@functools.cache
def _binary(length: int) -> Base:
    return Base(tuple(2 ** (16 * place) for place in reversed(range(length))))


@functools.cache
def _chinese(count: int) -> tuple[Base, Array]:
    """By the Chinese remainder theorem x = Σ yᵢ M/pᵢ - a M, where yᵢ is the i-th residue times the i-th inverse."""
    primes = [int(prime) for prime in first_primes(count)]
    product = math.prod(primes)
    inverses = np.array([pow(product // prime, -1, prime) for prime in primes], dtype=float)
    return Base((*(product // prime for prime in primes), -product)), inverses


@dataclass(frozen=True)
class Digits:
    """An array of integers, none negative, in small digits. One matrix product gives their residues for any primes.

    Dividing out the common factor, going to residues and coming back loses nothing:

    >>> digits, common, largest = Digits.of(array([6, 2 * 10**20], [2]))
    >>> count = primes_needed(largest.bit_length())
    >>> Digits.of_residues([digits.modulo(count, slice(None))]).times(common).tolist()
    [6, 200000000000000000000]
    """

    base: Base
    digits: Array
    """A row for each place, and a column for each cell that is stored."""
    shape: tuple[int, ...]
    stored: Array | None = None
    """The positions of those cells, where the rest are zero."""

    @staticmethod
    def of(cells: Array) -> tuple["Digits", int, int]:
        """The cells over their common factor, then that factor, then the largest of what is left."""
        stored = cells.reshape(-1).astype(bool).nonzero()[0]
        values = cells.reshape(-1)[stored].tolist()
        common = math.gcd(*values)
        if common > 1:
            values = [value // common for value in values]
        largest = max(values, default=0)
        length = largest.bit_length() // 16 + 1
        packed = b"".join(map(int.to_bytes, values, itertools.repeat(2 * length)))
        digits = np.frombuffer(packed, ">u2").reshape(-1, length).T.astype(float)
        positions = stored if len(stored) < cells.size else None
        return Digits(_binary(length), digits, cells.shape, positions), common, largest

    @staticmethod
    def of_residues(parts: list[Array]) -> "Digits":
        """From the residues, in batches, for as many of the first primes as `primes_needed` asks."""
        count = sum(map(len, parts))
        shape = parts[0].shape[1:]
        primes = first_primes(count)
        base, inverses = _chinese(count)
        digits = np.empty((count + 1, math.prod(shape)))
        np.concatenate(parts, out=digits[:count].reshape(count, *shape))
        digits[:count] *= inverses[:, None]
        reduce(digits[:count], primes)
        # Σ yᵢ/pᵢ is a + x/M, and x/M is under 1/4, so the error of the doubles cannot change the nearest integer.
        digits[count] = np.rint((1 / primes) @ digits[:count])
        return Digits(base, digits, shape)

    def modulo(self, count: int, batch: slice) -> Array:
        """The residues for a batch of the first so many primes."""
        found = matmul(self.base.modulo(count)[batch], self.digits, first_primes(count)[batch])
        if self.stored is not None:
            values = found
            found = np.zeros((len(values), math.prod(self.shape)))
            for row, part in zip(found, values, strict=True):
                row[self.stored] = part
        return found.reshape(len(found), *self.shape)

    def times(self, factor: int) -> Array:
        """As Python's integers again. Every cell must be stored."""
        places = array((place * factor for place in self.base.places), [len(self.digits)])
        values: Array = places @ self.digits.astype(np.int64).astype(object)
        return values.reshape(self.shape)
