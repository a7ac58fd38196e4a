"""Metropolis' algorithm, driven by given uniform numbers."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import sympy
from sympy import Expr

from symbpgm.exact.intervals import sign_at
from symbpgm.exact.numbers import rational
from symbpgm.exact.tidy import tidy
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.support.errors import SymbpgmError

State = Mapping[str, str]


class Move(NamedTuple):
    variable: str
    proposed: str
    ratio: Expr
    is_accepted: bool
    state: State
    """After the move."""


def changed_factors(model: Model, old: State, new: State) -> list[Factor]:
    changed = {name for name in old if old[name] != new[name]}
    return [factor for factor in model.factors if not changed.isdisjoint(factor.scope)]


def weight_ratio(model: Model, old: State, new: State) -> Expr:
    factors = changed_factors(model, old, new)
    above, below = (sympy.Mul(*(each.entries[each.index(state)] for each in factors)) for state in (new, old))
    return tidy(above / below, model.domain)


def metropolis(
    model: Model, start: State, free: Sequence[str], uniforms: Sequence[Fraction], keeps_every_move: bool = False
) -> Iterator[Move]:
    """One number picks among the changes of a single variable, all equally likely. The next accepts it if it is below the ratio."""
    if any(factor.entries[factor.index(start)] == 0 for factor in model.factors):
        raise SymbpgmError("the state to start from has probability 0.")
    state = start
    for picking, deciding in zip(uniforms[::2], uniforms[1::2], strict=True):
        changes = [(name, other) for name in free for other in model.variables[name] if other != state[name]]
        name, proposed = changes[int(picking * len(changes))]
        ratio = weight_ratio(model, state, {**state, name: proposed})
        is_accepted = sign_at(ratio - rational(deciding)) == 1 or (keeps_every_move and ratio != 0)
        state = {**state, name: proposed} if is_accepted else state
        yield Move(name, proposed, ratio, is_accepted, state)
