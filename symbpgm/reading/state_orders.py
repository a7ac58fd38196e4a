"""A vector whose sentence goes on to name its states, as in "P(G) = (0.3, 0.2, 0.5) for C, B and A"."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from symbpgm.notation.tree import Probability, Var
from symbpgm.reading.chains import Chain
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Mention, Piece, has_maths
from symbpgm.reading.setting import Setting
from symbpgm.reading.shorthand import Vector


def put_in_the_models_order(chains: Sequence[Chain], clauses: Sequence[Clause], setting: Setting) -> None:
    """That is the order in which the term before it is checked."""
    following = dict(itertools.pairwise(clauses))
    for chain in chains:
        match chain.sides[0].formula:
            case Probability(events=(Var(name),)):
                states = setting.model.variables.get(name, ())
                named = _states_named(name, _words_after(chain, following.get(chain.clause)))
                if named and sorted(named) == sorted(states):
                    _reorder(chain, [named.index(state) for state in states])


def _words_after(chain: Chain, following: Clause | None) -> list[Piece]:
    """None if another value follows, since they may be its label."""
    if chain.after and chain.after[-1] is not chain.clause.pieces[-1]:
        return []
    if following is None or following.sentence != chain.clause.sentence or has_maths(following.pieces):
        return chain.after
    return [*chain.after, *following.pieces] if following.has("respectively") else chain.after


def _states_named(variable: str, words: Sequence[Piece]) -> list[str]:
    if any(piece.has("comparison", "best", "negation") for piece in words):
        return []  # "B is likelier than A" ranks them
    return [each.state for each in words if isinstance(each, Mention) and each.variable == variable and each.state]


def _reorder(chain: Chain, places: Sequence[int]) -> None:
    """Only if all its sides are written out, so that none is left in the other order."""
    vectors = [side.formula for side in chain.sides[1:] if isinstance(side.formula, Vector)]
    if len(vectors) == len(chain.sides) - 1 and all(len(each.items) == len(places) for each in vectors):
        in_order = (Vector(tuple(each.items[place] for place in places)) for each in vectors)
        chain.sides[1:] = [replace(side, formula=each) for side, each in zip(chain.sides[1:], in_order, strict=True)]
