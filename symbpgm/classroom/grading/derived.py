"""How one probability follows from others, worked out from their events alone.

With a = P(W) and b = P(R, W), it finds that P(R | W) is b / a. What the earlier parts do not give, such as P(W | R)
where they give only P(R), enters with its true value.
"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import sympy
from sympy import Expr, Symbol

from symbpgm.inference.discrete.marginal import Marginal, Strategy, rows_of
from symbpgm.model.happening import holds
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.tree import Probability

Outcomes = frozenset[int]
"""An event, as the places of the assignments at which it holds."""
_MOST_ASSIGNMENTS = 1_024


class _Known(NamedTuple):
    """`value` is the probability of `event` within `given`, or where that is None, the weight of the event."""

    value: Expr
    event: Outcomes
    given: Outcomes | None


def is_small_enough(model: Model, terms: Sequence[Probability]) -> bool:
    names = tree.mentioned(*terms)
    is_discrete = not model.supports and set(names) <= set(model.variables)
    return is_discrete and math.prod(model.sizes[name] for name in names) <= _MOST_ASSIGNMENTS


class Derivation:
    def __init__(
        self, model: Model, known: Mapping[Symbol, Probability], wanted: Sequence[Probability], strategy: Strategy
    ) -> None:
        names = tree.mentioned(*known.values(), *wanted)
        marginal = Marginal(model, names, (), strategy)
        self._assignments = [dict(zip(names, row, strict=True)) for row in rows_of(model, names)]
        self._weights = list(map(marginal.value, marginal.table.cells.flat))
        self._everything = self._outcomes(())
        self._is_normalized = model.normalized
        stated = [self._known(symbol, term) for symbol, term in known.items()]
        complements = [_Known(1 - value, given - event, given) for value, event, given in stated if given is not None]
        self._facts = [fact for fact in (*stated, *complements) if fact.event]

    def _outcomes(self, events: Sequence[tree.Node]) -> Outcomes:
        """Those of weight 0 are left out, so that two events which differ only in them are one."""
        both = tree.And(tuple(events))
        places = enumerate(self._assignments)
        return frozenset(place for place, states in places if self._weights[place] != 0 and holds(both, states))

    def _known(self, symbol: Symbol, term: Probability) -> _Known:
        given = self._outcomes(term.given) if term.letter == "P" else None
        return _Known(symbol, self._outcomes(term.events + term.given), given)

    def formulas(self, term: Probability) -> Iterator[Expr]:
        """The ways to the term, the most direct first. Each is its true value where the known ones are true."""
        numerators = list(self._ways(self._outcomes(term.events + term.given)))
        if term.letter != "P":
            yield from numerators
            return
        for numerator, denominator in itertools.product(numerators, self._ways(self._outcomes(term.given))):
            yield sympy.cancel(numerator / denominator)

    def _true(self, event: Outcomes) -> Expr:
        return sympy.Add(*(self._weights[place] for place in event))

    def _weight(self, fact: _Known, depth: int = 0) -> Expr:
        """By the product rule, with the student's own value for the condition, if there is one."""
        if fact.given is None:
            return fact.value
        can_go_on = depth < len(self._facts)
        of_the_condition = (each for each in self._facts if each.event == fact.given and each.given != fact.given)
        earlier = next(of_the_condition, None) if can_go_on else None
        return fact.value * (self._weight(earlier, depth + 1) if earlier else self._true(fact.given))

    def _ways(self, event: Outcomes) -> Iterator[Expr]:
        """To the weight of an event: as it was given, as a sum of given parts, through wider events, or as it truly is."""
        if event == self._everything and self._is_normalized:
            yield sympy.S.One
            return
        exact = [fact for fact in self._facts if fact.event == event]
        yield from map(self._weight, exact[:2])
        parts = _disjoint([fact for fact in self._facts if fact.event < event])
        rest = event.difference(*(fact.event for fact in parts))
        if parts and not (exact and rest):
            yield sympy.Add(*map(self._weight, parts), self._true(rest))
        if not exact and rest:
            yield from self._by_difference(event)
            yield from self._by_total_probability(event)
        if not exact:
            yield self._true(event)

    def _by_difference(self, event: Outcomes) -> Iterator[Expr]:
        """P(a, e) = P(e) − P(¬a, e)."""
        for wider in (fact for fact in self._facts if event < fact.event):
            others = _disjoint([fact for fact in self._facts if fact.event <= wider.event - event])
            if not wider.event.difference(event, *(fact.event for fact in others)):
                yield self._weight(wider) - sympy.Add(*map(self._weight, others))

    def _by_total_probability(self, event: Outcomes) -> Iterator[Expr]:
        """P(e) = Σ P(e | h) P(h), over the hypotheses h whose probabilities the student has given."""
        hypotheses = _disjoint([fact for fact in self._facts if fact.event & event and fact.event != self._everything])
        if hypotheses:
            rest = event.difference(*(fact.event for fact in hypotheses))
            terms = (
                self._true(event & each.event) / self._true(each.event) * self._weight(each) for each in hypotheses
            )
            yield sympy.Add(*terms, self._true(rest))


def _disjoint(facts: Sequence[_Known]) -> list[_Known]:
    """Each that overlaps none before it."""
    chosen: list[_Known] = []
    for fact in facts:
        if all(fact.event.isdisjoint(each.event) for each in chosen):
            chosen.append(fact)
    return chosen
