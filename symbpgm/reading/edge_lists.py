"""Lists of edges in prose."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbpgm.notation.edges import Link
from symbpgm.reading.clauses import Clause
from symbpgm.reading.lists import letters
from symbpgm.reading.negation import is_denied
from symbpgm.reading.pieces import Mention, Piece, any_has, at, is_word, says_little
from symbpgm.reading.setting import Setting
from symbpgm.reading.walks import walks

_LONGEST_PREDICATE = 5
_REACH_OF_ORDER = 2


class _Span(NamedTuple):
    """Edges, with the places of the first and the last piece that give them."""

    first: int
    last: int
    links: list[Link]


def edges_in(clause: Clause, setting: Setting, directed: bool) -> tuple[list[Link], list[Link]]:
    """The edges that a clause gives, and those that it denies: A–B, (A, B), AB, or "marry A and B"."""
    pieces = clause.pieces
    signed = [_Span(walk.first, walk.last, walk.links) for walk in walks(pieces)]
    taken = {place for span in signed for place in range(span.first, span.last + 1)}
    given: list[Link] = []
    denied: list[Link] = []
    for span in sorted([*signed, *_without_signs(pieces, taken, setting, directed)]):
        links = [link for link in span.links if link.tail != link.head]
        if is_denied(pieces, span.first, span.last) or _says_not_joined(pieces, span.last + 1):
            denied += links
        else:
            given += links
    return given, denied


def _without_signs(pieces: Sequence[Piece], taken: set[int], setting: Setting, directed: bool) -> Iterator[_Span]:
    """The edges that are not written as walks, whose places are `taken`."""
    has_said_join = False
    place = 0
    while place < len(pieces):
        if pieces[place].has("joining"):
            has_said_join = True
        end = _end_of_names(pieces, place, taken)
        pair = letters(pieces[place], setting)
        if len(pair) == 2:
            yield _Span(place, place, [Link(pair[0], pair[1], directed)])
        elif end > place:
            is_an_order = any_has(pieces[max(0, place - _REACH_OF_ORDER) : place], "order")
            is_joined = (has_said_join and not is_an_order) or _says_joined(pieces, end)
            yield from _among_names(pieces, place, end, is_joined, directed)
        place = max(end, place + 1)


def _among_names(pieces: Sequence[Piece], first: int, end: int, is_joined: bool, directed: bool) -> Iterator[_Span]:
    """The edges of one list of names: "(A, B)", "join A, B and C", or "join A to B and C"."""
    nodes = [piece.variable for piece in pieces[first:end] if isinstance(piece, Mention)]
    are_distinct = len(set(nodes)) == len(nodes)
    is_bracketed = at(pieces, first - 1).is_sign("(", "{", "[") and at(pieces, end).is_sign(")", "}", "]")
    if len(nodes) == 2 and are_distinct and (is_bracketed or is_joined):
        yield _Span(first, end - 1, [Link(nodes[0], nodes[1], directed)])
    elif len(nodes) > 2 and is_joined:
        names_the_pairs = any(is_word(piece, "pairing") for piece in pieces[first:end])
        if are_distinct and not directed and not names_the_pairs:
            yield _Span(first, end - 1, [Link(a, b, False) for a, b in itertools.combinations(nodes, 2)])
        else:
            yield from _pairs_with_to(pieces, first, end, directed)


def _pairs_with_to(pieces: Sequence[Piece], first: int, end: int, directed: bool) -> Iterator[_Span]:
    """As in "A to B and C to D", or "A to B and C"."""
    tail = None
    for place in range(first, end):
        piece = pieces[place]
        if not isinstance(piece, Mention):
            continue
        if is_word(at(pieces, place + 1), "pairing"):
            tail = piece.variable
        elif tail:
            yield _Span(place, place, [Link(tail, piece.variable, directed)])


def _end_of_names(pieces: Sequence[Piece], first: int, taken: set[int]) -> int:
    """The place after the list of names that begins at `first`, or `first` itself if none does."""
    end = place = first
    while isinstance(at(pieces, place), Mention) and place not in taken:
        place += 1
        end = place
        if _ends_a_pair(pieces[first:end], at(pieces, end)):
            break
        while _links_names(at(pieces, place)):
            place += 1
    return end


def _ends_a_pair(so_far: Sequence[Piece], following: Piece) -> bool:
    """As the comma of "A and B, C and D" does. One list has its "and" at the end."""
    is_a_pair = len(so_far) == 3 and so_far[1].has("conjunction")
    return is_a_pair and following.is_sign(",")


def _links_names(piece: Piece) -> bool:
    return piece.is_sign(",", "&") or piece.has("conjunction") or is_word(piece, "pairing", "definite-article")


def _says_joined(pieces: Sequence[Piece], start: int) -> bool:
    """Whether "are married" or "are not married" begins there."""
    predicate = pieces[start : start + _LONGEST_PREDICATE]
    words = [piece for piece in predicate if not says_little(piece) and not piece.has("negation")]
    return at(words, 0).has("joining")


def _says_not_joined(pieces: Sequence[Piece], start: int) -> bool:
    """Whether "need not be married" begins there. The "not" must leave room for the verb."""
    end = start + _LONGEST_PREDICATE
    return any_has(pieces[start : end - 1], "negation") and any_has(pieces[start:end], "joining")
