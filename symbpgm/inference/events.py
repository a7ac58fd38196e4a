"""What an event means to the solvers. The checker has a meaning of its own."""

from collections.abc import Mapping

from symbpgm.notation import tree
from symbpgm.notation.tree import Node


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
    return all(holds(part, assignment) for part in event.children())
