"""How far a "not" reaches."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from symbpgm.reading.pieces import Mention, Piece, any_has, at, is_word, says_little

MOST_GLUE = 14
"""How many pieces are searched before a word for the one that governs it."""
_REACH_BEFORE_AN_ITEM = 30
_REACH_AFTER_AN_ITEM = 8
_REACH_OF_REMOVAL = 3


class Negation(NamedTuple):
    is_negated: bool
    is_clear: bool
    """False where the clause has a "not" further back, whose reach cannot be told."""


def back_to_the_colon(pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces after the last colon, or all if there is none, from the last to the first."""
    return list(itertools.takewhile(lambda piece: not piece.is_sign(":"), reversed(pieces)))


def negation_of(pieces: Sequence[Piece], place: int) -> Negation:
    """Whether "not" governs the word at that place, as in "not necessarily independent". Two denials cancel."""
    is_negated = False
    for index in range(place - 1, max(place - MOST_GLUE, -1), -1):
        piece = pieces[index]
        if piece.has("negation") or piece.is_sign("¬"):
            is_negated = not is_negated
        elif _parts_two_statements(pieces, index):
            break
        elif not _lets_a_denial_through(piece):
            further_back = itertools.takewhile(_is_of_the_same_statement, reversed(pieces[:index]))
            return Negation(is_negated, is_clear=not any_has(further_back, "negation"))
    return Negation(is_negated, is_clear=True)


def _is_of_the_same_statement(piece: Piece) -> bool:
    return not piece.has("conjunction") and not is_word(piece, "closes-a-condition")


def _parts_two_statements(pieces: Sequence[Piece], place: int) -> bool:
    """A colon does, and so does "and", except in "A and B"."""
    joins_names = isinstance(at(pieces, place - 1), Mention) and isinstance(at(pieces, place + 1), Mention)
    return pieces[place].is_sign(":") or (pieces[place].has("conjunction") and not joins_names)


def _lets_a_denial_through(piece: Piece) -> bool:
    return says_little(piece) or isinstance(piece, Mention) or piece.has("glue", "marginally", "truth")


def is_denied(pieces: Sequence[Piece], first: int, last: int) -> bool:
    """Whether an item of a list is refused: "not B–E", "remove B–E", or "B–E is not needed"."""
    before = back_to_the_colon(pieces[max(0, first - _REACH_BEFORE_AN_ITEM) : first])
    just_before = pieces[max(0, first - _REACH_OF_REMOVAL) : first]
    if any_has(just_before, "arrows"):
        just_before = []  # "remove directions: B–E" keeps the edge
    after = pieces[last + 1 : last + 1 + _REACH_AFTER_AN_ITEM]
    return any_has(before, "negation", "except") or any_has(just_before, "removal") or _is_a_denial(after)


def _is_a_denial(predicate: Sequence[Piece]) -> bool:
    """As "is not needed" is. Chinese needs no verb before the "not"."""
    has_verb = False
    for piece in predicate:
        if isinstance(piece, Mention):
            continue
        if not says_little(piece):
            return piece.has("negation") and (has_verb or not piece.text.isascii())
        if piece.has("copula", "filler"):
            has_verb = True
    return False
