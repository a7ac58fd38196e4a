"""The table behind a maximum: every candidate with its value, and which of them win."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from symbpgm.document.blocks import Block, ValueRow
from symbpgm.notation.tree import Node, Var
from symbpgm.questions.folding import values
from symbpgm.support.wording import say

MOST_CANDIDATES = 16


class Candidate(NamedTuple):
    kept: Mapping[str, str]
    """The states of the variables on which the maximum depends."""
    chosen: Mapping[str, str]
    """The states of those over which it is taken."""
    arithmetic: Node
    value: Node
    wins: bool


def candidates_table(body: Node, variables: tuple[Var, ...], candidates: Iterable[Candidate]) -> Block:
    rows = []
    for each in candidates:
        states = (*each.kept.values(), *each.chosen.values())
        rows.append(ValueRow(states, (each.value,), each.arithmetic, note=say("is-largest") if each.wins else None))
    return values(variables, (body,), rows, note="")
