"""The checker's own meaning for an event: the set of assignments in it."""

import functools
import itertools
import operator
from collections.abc import Mapping, Sequence

from sympy import Expr

from symbpgm.exact.domain import Domain
from symbpgm.exact.numbers import number, rational
from symbpgm.exact.sign import sign
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node
from symbpgm.notation.values import operate
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.support.wording import say

RELATIONS = {"<": operator.lt, "≤": operator.le, "=": operator.eq, "≠": operator.ne, "≥": operator.ge, ">": operator.gt}


def assignments_in(event: Node, states: Mapping[str, Sequence[str]]) -> set[Words]:
    """Each is a state for every variable of `states`, in order.

    >>> sorted(assignments_in(tree.Not(tree.Is("A", "t")), {"A": "tf", "B": "01"}))
    [('f', '0'), ('f', '1')]
    """
    everything = set(itertools.product(*states.values()))
    place = {name: index for index, name in enumerate(states)}

    def members(part: Node) -> set[Words]:
        match part:
            case tree.Is():
                return {row for row in everything if row[place[part.variable]] == part.state}
            case tree.Not():
                return everything - members(part.event)
            case tree.Or():
                return set().union(*map(members, part.events))
            case tree.Xor():
                return functools.reduce(operator.xor, map(members, part.events))
            case tree.And():
                return everything.intersection(*map(members, part.events))
            case tree.Compare():
                return {row for row in everything if is_ordered(part, _as_numbers(part, row, place))}
        raise CannotCheck(say("cannot-label"))

    return members(event)


def _as_numbers(event: Node, row: Words, place: Mapping[str, int]) -> dict[str, Expr]:
    return {name: rational(number(row[place[name]])) for name in tree.mentioned(event)}


def number_at(side: Node, numbers: Mapping[str, Expr]) -> Expr:
    if isinstance(side, tree.NumberOf):
        return numbers[side.variable]
    return operate(side, [number_at(child, numbers) for child in side.children()])


def is_ordered(event: tree.Compare, numbers: Mapping[str, Expr]) -> bool:
    values = [number_at(side, numbers) for side in event.sides]
    for (left, right), relation in zip(itertools.pairwise(values), event.signs, strict=True):
        rise = sign(right - left, Domain())
        if rise is None:
            raise CannotCheck(say("cannot-decide"))
        if not RELATIONS[relation](0, rise):
            return False
    return True


def happens(event: Node, assignment: Mapping[str, str]) -> bool:
    return bool(assignments_in(event, {name: [assignment[name]] for name in tree.mentioned(event)}))
