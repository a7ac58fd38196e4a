"""What a decision problem is worth, found again from the joint weights: sum over what is seen, maximize over what is chosen."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.intervals import sign_at
from symbpgm.exact.numbers import rational
from symbpgm.exact.sign import sign
from symbpgm.exact.stretches import Stretch, branch_at, only_symbol, rivalries, stretches
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Var
from symbpgm.proof.context import Context, shown
from symbpgm.proof.outcomes import CannotCheck, require, require_same
from symbpgm.proof.steps import Finding
from symbpgm.proof.weights import Quantity, quantity, total
from symbpgm.support.wording import say

States = Mapping[str, str]
_UNITS_OF_A_SIGN = 300


def _weight(states: States, context: Context) -> Quantity:
    return context.evaluator.weight(list(map(Var, states)), {Var(name): state for name, state in states.items()})


def _unbeaten(values: Sequence[Quantity], context: Context) -> list[Quantity]:
    if all(isinstance(each, Fraction) for each in values):
        return [max(values)]
    kept: list[Quantity] = []
    for value in values:
        context.budget.spend(_UNITS_OF_A_SIGN * (1 + len(kept)))
        signs = [sign(rational(value) - rational(other), context.model.domain) for other in kept]
        if -1 not in signs and 0 not in signs:
            kept = [*(other for other, found in zip(kept, signs, strict=True) if found != 1), value]
    return kept


def _totals(known: States, order: Words, model: DecisionNetwork, context: Context) -> tuple[Quantity, list[Quantity]]:
    """The weight of what is known under one policy, and that weight times the utility under each unbeaten policy."""
    if not order:
        terms = []
        for utility in model.utilities:
            for rest in context.rows([name for name in utility.scope if name not in known]):
                states = {**known, **rest}
                terms.append(quantity(_weight(states, context) * quantity(utility.entries[utility.index(states)])))
        return _weight(known, context), [total(terms)]
    below = [_totals({**known, **row}, order[1:], model, context) for row in context.rows(order[:1])]
    if order[0] in model.decisions:
        return below[0][0], _unbeaten([value for _, values in below for value in values], context)
    sums: list[Quantity] = [Fraction(0)]
    for _, values in below:
        sums = _unbeaten(list(map(total, itertools.product(sums, values))), context)
    return total(weight for weight, _ in below), sums


def _in_time(model: DecisionNetwork, known: States, learned: Words = ()) -> Words:
    later = (name for decision, observed in model.decisions.items() for name in (*observed, decision))
    return tuple(name for name in dict.fromkeys((*learned, *later)) if name not in known)


def policy_values(known: States, learned: Words, context: Context) -> list[Expr]:
    model = context.model
    assert isinstance(model, DecisionNetwork)
    weight, totals = _totals(known, _in_time(model, known, learned), model, context)
    require(not context.evaluator.is_zero(weight), "it cannot come about")
    return [rational(each) / rational(weight) for each in totals]


def _values_by_action(known: States, decision: str, context: Context) -> dict[str, list[Expr]]:
    return {each[decision]: policy_values({**known, **each}, (), context) for each in context.rows([decision])}


def _is_ever_above(value: Expr, rivals: Sequence[Expr], context: Context) -> bool:
    domain, gaps = context.model.domain, [value - each for each in rivals]
    signs = [sign(gap, domain) for gap in gaps]
    if -1 in signs or 0 in signs or None not in signs:
        return -1 not in signs and 0 not in signs
    symbol = only_symbol(gaps)
    found = stretches(gaps, symbol, domain) if symbol else None
    points = (
        domain.points(sympy.Tuple(*gaps).free_symbols, 20)
        if found is None
        else [{symbol: each.inside} for each in found]
    )
    is_above = any(all(sign_at(gap, point) == 1 for gap in gaps) for point in points)
    if found is None and not is_above:
        raise CannotCheck(say("cannot-decide"))
    return is_above


@dataclass(frozen=True, eq=False)
class IsWorth(Finding):
    """With these things known, and these others learned at once, the best expected utility is this."""

    known: States
    learned: Words
    value: Expr
    """It may be a max of formulas."""

    def __str__(self) -> str:
        return "the best expected utility" + "".join(f", {name}={state}" for name, state in self.known.items())

    def check(self, context: Context) -> None:
        claimed = list(self.value.args) if isinstance(self.value, sympy.Max) else [self.value]
        found = policy_values(self.known, self.learned, context)
        for value in found:
            require(not _is_ever_above(value, claimed, context), f"a policy gives {shown(value)}")
        for value in claimed:
            require(not _is_ever_above(value, found, context), f"no policy gives {shown(value)}")


@dataclass(frozen=True, eq=False)
class AreTheBestActions(Finding):
    """Just these are best, each for at least some values of the parameters, or tied with one that is."""

    known: States
    decision: str
    actions: Words

    def __str__(self) -> str:
        return f"the best actions for {self.decision}"

    def check(self, context: Context) -> None:
        values = _values_by_action(self.known, self.decision, context)
        listed = [value for action in self.actions for value in values[action]]
        for action, own in values.items():
            others = [value for other, each in values.items() if other != action for value in each]
            if action in self.actions:
                beats_it = (all(sign(rival - value, context.model.domain) == 1 for value in own) for rival in others)
                require(not any(beats_it), f"{action} is beaten")
            else:
                require(
                    listed and not any(_is_ever_above(value, listed, context) for value in own),
                    f"{action} may be better",
                )
                is_tied = all(each.is_number for each in listed) and context.are_equal(
                    sympy.Max(*own), sympy.Max(*listed)
                )
                require(not is_tied, f"{action} is as good")


@dataclass(frozen=True, eq=False)
class AreBestWhere(Finding):
    """Each case has actions, and formulas that are not negative where those are best. The cases cover every value."""

    known: States
    decision: str
    cases: Sequence[tuple[Words, Sequence[Expr]]]

    def __str__(self) -> str:
        return f"the thresholds for {self.decision}"

    def check(self, context: Context) -> None:
        values = _values_by_action(self.known, self.decision, context)
        every = [value for own in values.values() for value in own]
        for point in self._points(every, context):
            claimed = [
                actions for actions, margins in self.cases if all(sign_at(each, point) != -1 for each in margins)
            ]
            require(bool(claimed), "the cases leave a gap")
            best = branch_at(sympy.Max(*every, evaluate=False), point)
            for action in itertools.chain(*claimed):
                require(any(sign_at(value - best, point) != -1 for value in values[action]), f"{action} is beaten")

    def _points(self, values: Sequence[Expr], context: Context) -> Iterable[dict[Symbol, Expr]]:
        """With one parameter, a point between each two crossings. A threshold must then be one of the crossings."""
        domain, symbol = context.model.domain, only_symbol(values)
        gaps = [one - other for one, other in itertools.combinations(values, 2)]
        found = stretches(gaps, symbol, domain) if symbol else None
        if found is None:
            return map(dict, domain.points(sympy.Tuple(*values).free_symbols, 20))
        ends = {end for each in found for end in each}
        for margin in (each for _, margins in self.cases for each in margins):
            require(any(margin.subs(symbol, end) == 0 for end in ends), "no two formulas cross at a threshold")
        return [{symbol: each.inside} for each in found]


@dataclass(frozen=True, eq=False)
class HasCases(Finding):
    """On each stretch of its parameter, a formula with max in it equals a plain one. They cover its range."""

    value: Expr
    cases: Sequence[tuple[Stretch, Expr]]

    def __str__(self) -> str:
        return "the cases"

    def check(self, context: Context) -> None:
        symbol = only_symbol([self.value])
        found = stretches(rivalries(self.value), symbol, context.model.domain) if symbol else None
        if found is None:
            raise CannotCheck(say("cannot-decide"))
        ends = {-sympy.oo, sympy.oo, *(end for each in found for end in each)}
        require(
            all(end in ends for stretch, _ in self.cases for end in stretch), "no two formulas cross at a threshold"
        )
        for each in found:
            own = [value for (low, high), value in self.cases if low < each.inside < high]
            require(len(own) == 1, "the cases overlap or leave a gap")
            context.require_equal(own[0], branch_at(self.value, {symbol: each.inside}), "one case")


@dataclass(frozen=True)
class IsGain(Finding):
    informed: Expr
    uninformed: Expr
    gain: Expr

    def __str__(self) -> str:
        return "the difference"

    def check(self, context: Context) -> None:
        difference = self.informed - self.uninformed
        if not difference.has(sympy.Max):
            context.require_equal(self.gain, difference, "it")
        elif difference != self.gain:
            require(not self.gain.has(sympy.Max), "it is another formula")
            HasCases(difference, [(Stretch(-sympy.oo, sympy.oo), self.gain)]).check(context)


@dataclass(frozen=True, eq=False)
class ListsEverySituation(Finding):
    """These are all the ways in which the variables known at a decision can be."""

    given: States
    decision: str
    situations: Sequence[States]

    def __str__(self) -> str:
        return f"the situations of {self.decision}"

    def check(self, context: Context) -> None:
        assert isinstance(context.model, DecisionNetwork)
        order = _in_time(context.model, self.given)
        rows = context.rows(order[: order.index(self.decision)])
        possible = (row for row in rows if not context.evaluator.is_zero(_weight({**self.given, **row}, context)))
        claimed, found = ((frozenset(each.items()) for each in side) for side in (self.situations, possible))
        require_same(claimed, found, "the situations")
