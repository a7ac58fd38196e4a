"""The checker's own meaning for an event: the set of assignments in it."""

import itertools
from collections.abc import Mapping, Sequence

from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.support.wording import say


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
            case tree.And():
                return everything.intersection(*map(members, part.events))
        raise CannotCheck(say("cannot-label"))

    return members(event)


def happens(event: Node, assignment: Mapping[str, str]) -> bool:
    return bool(assignments_in(event, {name: [assignment[name]] for name in tree.mentioned(event)}))
