"""Entropy and mutual information, in nats, from one joint distribution."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import sympy
from sympy import Expr

from symbpgm.exact.domain import Domain
from symbpgm.exact.integers import coprime_base
from symbpgm.exact.numbers import sympy_text
from symbpgm.exact.tidy import tidy
from symbpgm.notation.names import Words

_SMALL_PRIMES = (2, 3, 5, 7, 11, 13)
_MOST_LOGARITHMS_FACTORED = 64


class Term(NamedTuple):
    """chance · log(ratio), at one row of the joint distribution."""

    row: Words
    chance: Expr
    ratio: Expr


class Joint:
    def __init__(self, names: Words, chances: Mapping[Words, Expr], domain: Domain) -> None:
        self.names = names
        self.domain = domain
        self.chances = {row: chance for row, chance in chances.items() if chance != 0}

    def marginal(self, names: Sequence[str]) -> list[Expr]:
        """The probability of these variables' states, at each row."""
        places = [self.names.index(name) for name in names]
        keys = [tuple(row[place] for place in places) for row in self.chances]
        totals: dict[Words, Expr] = defaultdict(int)
        for key, chance in zip(keys, self.chances.values(), strict=True):
            totals[key] += chance
        return [totals[key] for key in keys]

    def _terms(self, ratios: Iterable[Expr]) -> list[Term]:
        return [Term(*cell, tidy(ratio, self.domain)) for cell, ratio in zip(self.chances.items(), ratios, strict=True)]

    def entropy_terms(self, given: Words) -> list[Term]:
        """The ratio is P(x | z), and the entropy is minus the sum."""
        return self._terms(xz / z for xz, z in zip(self.chances.values(), self.marginal(given), strict=True))

    def information_terms(self, left: Words, right: Words, given: Words) -> list[Term]:
        """The ratio is P(x, y | z) / (P(x | z) P(y | z))."""
        marginals = (self.marginal(names) for names in (given, left + given, right + given))
        return self._terms(
            xyz * z / (xz * yz) for xyz, z, xz, yz in zip(self.chances.values(), *marginals, strict=True)
        )

    def collected(self, terms: Iterable[Term]) -> dict[Expr, Expr]:
        """The total chance of each ratio."""
        chances: dict[Expr, Expr] = defaultdict(int)
        for term in terms:
            chances[term.ratio] += term.chance
        return {ratio: tidy(chance, self.domain) for ratio, chance in chances.items()}

    def total(self, terms: Iterable[Term]) -> Expr:
        """The sum, in the logarithms of small whole numbers where that is shorter: 3 log(2) / 8."""
        chances = self.collected(terms)
        plain = sympy.Add(*(chance * sympy.log(ratio) for ratio, chance in chances.items()))
        if len(chances) > _MOST_LOGARITHMS_FACTORED or not all(ratio.is_Rational for ratio in chances):
            return plain
        base = coprime_base({*_SMALL_PRIMES, *(int(part) for ratio in chances for part in (ratio.p, ratio.q))})
        weights = {
            each: sum(chance * sympy.multiplicity(each, ratio) for ratio, chance in chances.items()) for each in base
        }
        factored = sympy.Add(*(weight * sympy.log(each) for each, weight in weights.items()))
        return min(factored, plain, key=lambda form: len(sympy_text(form)))
