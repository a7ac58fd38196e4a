"""The checker's own meaning for a comparison of continuous variables: the stretches between its boundaries where it holds."""

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import number, rational
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.proof.event_sets import is_ordered, number_at
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.proof.standard_integrals import Bounds
from symbpgm.support.wording import say


class Stretches(NamedTuple):
    """With `variable` replaced by `substitute`, the events hold just where it lies in one of the intervals."""

    variable: str
    substitute: Expr
    intervals: list[Bounds]


def _gaps(events: Sequence[Node], numbers: Mapping[str, Expr]) -> list[Expr]:
    comparisons = (part for event in events for part in event.walk() if isinstance(part, tree.Compare))
    pairs = (pair for comparison in comparisons for pair in itertools.pairwise(comparison.sides))
    return [number_at(left, numbers) - number_at(right, numbers) for left, right in pairs]


def holds_at(event: Node, numbers: Mapping[str, Expr], states: Mapping[str, str]) -> bool:
    if isinstance(event, tree.Compare):
        return is_ordered(event, numbers)
    if isinstance(event, tree.Is):
        return states[event.variable] == event.state
    truths = [holds_at(part, numbers, states) for part in event.children()]
    if isinstance(event, tree.Not):
        return not truths[0]
    if isinstance(event, tree.Xor):
        return sum(truths) % 2 == 1
    return any(truths) if isinstance(event, tree.Or) else all(truths)


def numbers_of(events: Sequence[Node], states: Mapping[str, str]) -> dict[str, Expr]:
    """A variable with no state is its symbol."""
    compared = (part.variable for event in events for part in event.walk() if isinstance(part, tree.NumberOf))
    return {name: rational(number(states[name])) if name in states else Symbol(name) for name in compared}


def stretches(events: Sequence[Node], states: Mapping[str, str], supports: Mapping[str, Bounds]) -> Stretches:
    """For events that are all about one variable, or about one linear combination."""
    numbers = numbers_of(events, states)
    free = [name for name in supports if numbers.get(name) == Symbol(name)]
    unbounded = [name for name in free if supports[name] == (-sympy.oo, sympy.oo)]
    name = (unbounded or free)[-1]
    x = Symbol(name)
    first = next((gap for gap in _gaps(events, numbers) if gap.has(x)), x)
    substitute = x
    for absolute in sorted(first.atoms(sympy.Abs), key=str)[:1]:
        first = absolute.args[0]
    if len(free) > 1 and unbounded:
        substitute = x - sum(
            first.diff(Symbol(other)) / first.diff(x) * Symbol(other) for other in free if other != name
        )
    gaps = [sympy.expand(gap) for gap in _gaps(events, numbers | {name: substitute})]
    if any(not gap.free_symbols <= {x} for gap in gaps) or substitute.diff(x) != 1:
        raise CannotCheck(say("cannot-continuous"))
    low, high = supports[name]
    boundaries = {root for gap in gaps for root in _zeros(gap, x) if low < root < high}
    ends = [low, *sorted(boundaries, key=lambda root: estimate(root) or 0), high]
    others = {Symbol(other): sympy.S.Zero for other in free if other != name}
    intervals = []
    for interval in itertools.pairwise(ends):
        point = others | {x: _between(*interval)}
        at_the_point = {each: value.xreplace(point) for each, value in (numbers | {name: substitute}).items()}
        if all(holds_at(event, at_the_point, states) for event in events):
            intervals.append(interval)
    return Stretches(name, substitute, intervals)


def _zeros(gap: Expr, x: Symbol) -> list[Expr]:
    """All the points at which it may change its sign. An absolute value is tried with either sign."""
    if absolute := next(iter(sorted(gap.atoms(sympy.Abs), key=str)), None):
        inside = absolute.args[0]
        return [root for side in (inside, -inside) for root in _zeros(gap.xreplace({absolute: side}), x)] + _zeros(
            inside, x
        )
    if not gap.has(x):
        return []
    roots = sympy.roots(gap, x) if gap.is_polynomial(x) else {}
    if not roots or sum(roots.values()) != sympy.degree(gap, x) or any(root.is_real is None for root in roots):
        raise CannotCheck(say("cannot-continuous"))
    return [root for root in roots if root.is_real]


def _between(low: Expr, high: Expr) -> Expr:
    if low.is_finite and high.is_finite:
        return (low + high) / 2
    if low.is_finite:
        return low + 1
    return high - 1 if high.is_finite else sympy.S.Zero
