"""Names with arrows or dashes between them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbpgm.notation.edges import Link
from symbpgm.notation.tree import Node, Row, Var
from symbpgm.reading.pieces import Mention, Piece, at

FORWARD = ("-->", "->", "→", "—>")
BACKWARD = ("<--", "<-", "←")
BOTH_WAYS = ("↔", "<->", "<-->")
UNDIRECTED = ("---", "--", "——", "—", "-", "~", *BOTH_WAYS)
EDGE_SIGNS = (*FORWARD, *BACKWARD, *UNDIRECTED)


@dataclass(frozen=True)
class Walk:
    """Names with a sign between each two, as in B → A ← E."""

    nodes: tuple[str, ...]
    signs: tuple[str, ...]
    first: int
    last: int
    """The places of its ends among the pieces."""

    @property
    def links(self) -> list[Link]:
        pairs = zip(itertools.pairwise(self.nodes), self.signs, strict=True)
        return [Link(b, a, True) if sign in BACKWARD else Link(a, b, sign in FORWARD) for (a, b), sign in pairs]

    @property
    def places(self) -> range:
        return range(self.first, self.last + 1)


def walks(pieces: Sequence[Piece]) -> Iterator[Walk]:
    """Each longest run of names that edge signs join, whether or not the graph has those edges.

    >>> from symbpgm.reading.pieces import Sign
    >>> [walk.links for walk in walks([Mention("A", 0, 1, "A"), Sign("←", 1, 2), Mention("E", 2, 3, "E")])]
    [[Link(tail='E', head='A', directed=True)]]
    """
    first = 0
    while first < len(pieces):
        last = first
        while _begins_an_edge(pieces, last):
            last += 2
        if last > first:
            nodes = tuple(piece.variable for piece in pieces[first : last + 1] if isinstance(piece, Mention))
            signs = tuple(piece.text for piece in pieces[first + 1 : last : 2])
            yield Walk(nodes, signs, first, last)
        first = last + 1


def _begins_an_edge(pieces: Sequence[Piece], place: int) -> bool:
    has_two_ends = isinstance(at(pieces, place), Mention) and isinstance(at(pieces, place + 2), Mention)
    return has_two_ends and pieces[place + 1].is_sign(*EDGE_SIGNS)


def walk_node(walk: Walk) -> Row:
    """A walk as the feedback shows it, with one spelling for each kind of edge."""
    parts: list[Node | str] = [Var(walk.nodes[0])]
    for sign, name in zip(walk.signs, walk.nodes[1:], strict=True):
        parts += [_shown(sign), Var(name)]
    return Row(tuple(parts))


def _shown(sign: str) -> str:
    if sign in FORWARD:
        return "→"
    if sign in BACKWARD:
        return "←"
    return "—"
