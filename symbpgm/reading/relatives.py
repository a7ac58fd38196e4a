"""Variables that are called parents or children in passing: "parents: D, I", "its child A", "G has no children"."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbpgm.reading.assertions import KINSHIPS
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Mention, Piece, any_has, at, is_word, says_little

_REACH_OF_AN_OWNER = 5


class Relatives(NamedTuple):
    relation: str
    names: list[str]
    """Empty where there are said to be none."""
    of: str | None
    """None where the clause does not say whose they are."""
    is_of_a_relative: bool
    """As in "the child's other parent"."""


def relatives_in(clause: Clause) -> Iterator[Relatives]:
    pieces = clause.pieces
    if clause.has("supposition", "alternative"):
        return
    for place, noun in enumerate(pieces):
        relation = next(filter(noun.has, KINSHIPS), None)
        before, after = pieces[:place], pieces[place + 1 :]
        if relation is None or any_has(before[-2:], "genitive"):  # "the other parents of its children: D"
            continue
        owner = _owner(before)
        is_of_a_relative = owner is None and any_has(before, *KINSHIPS)
        if _says_none(before, after):
            yield Relatives(relation, [], owner or _holder(before), is_of_a_relative)
        elif (names := _listed(after)) and not any_has(before, "negation"):
            yield Relatives(relation, names, owner, is_of_a_relative)


def _owner(before: Sequence[Piece]) -> str | None:
    """The G of "G's parents", and of "G's other parent"."""
    pairs = list(itertools.pairwise(before[-_REACH_OF_AN_OWNER:]))
    owners = [owner.variable for owner, link in pairs if isinstance(owner, Mention) and link.has("possessive")]
    return owners[-1] if owners else None


def _holder(before: Sequence[Piece]) -> str | None:
    """The G of "G has no parents"."""
    names = [piece for piece in before if isinstance(piece, Mention)]
    return names[0].variable if len(names) == 1 else None


def _says_none(before: Sequence[Piece], after: Sequence[Piece]) -> bool:
    """As "no parents" and "parents: none" do, but not "no parents in common"."""
    last = at(before, len(before) - 1)
    is_denied = is_word(last, "denial-of-a-thing") or last.has("nothing")
    ends_there = not after or after[0].is_sign(":")
    return (is_denied and ends_there) or (len(after) == 2 and after[0].is_sign(":") and after[1].has("nothing"))


def _listed(after: Sequence[Piece]) -> list[str]:
    """The names straight after the noun. In "the parents of G" there are none."""
    opening = itertools.dropwhile(lambda piece: piece.is_sign(":", "=", "{") or piece.has("copula"), after)
    run = list(itertools.takewhile(_is_of_a_list, opening))
    if not run or not isinstance(run[0], Mention):
        return []
    names = [piece.variable for piece in run if isinstance(piece, Mention)]
    # The last name may begin something new, as I does in "its child L, and I is unobserved".
    following = at(after, after.index(run[-1]) + 1)
    is_a_subject = len(names) > 1 and following.has("copula") and not following.has("plural")
    begins_anew = isinstance(run[-1], Mention) and (following.has("possessive") or is_a_subject)
    return names[:-1] if begins_anew else names


def _is_of_a_list(piece: Piece) -> bool:
    return isinstance(piece, Mention) or piece.is_sign(",") or (piece.has("conjunction") and says_little(piece))
