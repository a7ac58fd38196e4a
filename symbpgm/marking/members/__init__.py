"""Finding an answer that is names, edges, an assignment, or anything else in a notation of its own, among prose."""

from symbpgm.marking.members.assignments import find_assignment
from symbpgm.marking.members.edges import find_edges
from symbpgm.marking.members.entries import find_entry
from symbpgm.marking.members.names import find_names
from symbpgm.marking.members.own_notation import find_in_own_notation
from symbpgm.marking.members.policies import find_policy
from symbpgm.marking.members.sets import find_sets
from symbpgm.marking.members.solutions import find_solutions

__all__ = [
    "find_assignment",
    "find_edges",
    "find_entry",
    "find_in_own_notation",
    "find_names",
    "find_policy",
    "find_sets",
    "find_solutions",
]
