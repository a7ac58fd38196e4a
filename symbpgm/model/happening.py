"""What an event means to the solvers, and in a table given by `equals`. The checker has a meaning of its own."""

import functools
import itertools
from collections.abc import Mapping

from sympy import Expr

from symbpgm.exact.domain import Domain
from symbpgm.exact.sign import sign
from symbpgm.model.entries import evaluated
from symbpgm.notation import tree
from symbpgm.notation.names import Vocabulary
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node
from symbpgm.notation.values import NoValue, to_sympy
from symbpgm.support.errors import SymbpgmError

SIGNS_OF_THE_DIFFERENCE = {"<": {-1}, "≤": {-1, 0}, "=": {0}, "≠": {-1, 1}, "≥": {0, 1}, ">": {1}}
"""Those of left − right, where each relation holds."""


def holds(event: Node, assignment: Mapping[str, str]) -> bool:
    """Whether the event happens when the variables have these states.

    >>> holds(tree.Or((tree.Is("A", "t"), tree.Is("B", "t"))), {"A": "f", "B": "t"})
    True
    """
    match event:
        case tree.Is():
            return assignment[event.variable] == event.state
        case tree.Not():
            return not holds(event.event, assignment)
        case tree.Or():
            return any(holds(part, assignment) for part in event.events)
        case tree.Xor():
            return sum(holds(part, assignment) for part in event.events) % 2 == 1
        case tree.Compare():
            return _compares(event, assignment)
    return all(holds(part, assignment) for part in event.children())


@functools.lru_cache(maxsize=100)
def differences(event: tree.Compare) -> list[tuple[Expr, str]]:
    """Each side minus the next, with the sign between them."""
    sides = [to_sympy(side, Vocabulary()) for side in event.sides]
    pairs = zip(itertools.pairwise(sides), event.signs, strict=True)
    return [(left - right, relation) for (left, right), relation in pairs]


def _compares(event: tree.Compare, assignment: Mapping[str, str]) -> bool:
    try:
        signs = [(sign(evaluated(gap, assignment), Domain()), relation) for gap, relation in differences(event)]
    except NoValue:
        signs = [(None, "")]
    if any(found is None for found, _ in signs):
        where = ", ".join(f"{name}={assignment[name]}" for name in tree.mentioned(event))
        raise SymbpgmError(f"the event {text(event)} is undefined at {where}.")
    return all(found in SIGNS_OF_THE_DIFFERENCE[relation] for found, relation in signs)
