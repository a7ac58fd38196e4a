"""What a text asserts of the model in words alone: who is whose parent, and how colliders act."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbpgm.reading.clauses import Clause
from symbpgm.reading.negation import back_to_the_colon
from symbpgm.reading.pieces import Mention, Piece, any_has, at, says_little
from symbpgm.reading.remarks import names_in

KINSHIPS = ("parent-of", "child-of", "ancestor-of", "descendant-of")
_LONGEST_PREDICATE = 6


class Kinship(NamedTuple):
    """As in "B is a parent of A"."""

    relative: str
    relation: str
    of: str


class RuleOfTrails(NamedTuple):
    """As in "an unobserved collider always blocks"."""

    is_of_colliders: bool
    is_observed: bool | None
    is_open: bool


def _is_plain(clause: Clause) -> bool:
    """Whether it is asserted with no "if" and no "or"."""
    return clause.polarity == "asserted" and not clause.has("supposition", "alternative")


def kinships(clause: Clause, earlier: Clause | None) -> Iterator[Kinship]:
    """Each kinship that a clause plainly asserts: "B and E are parents of A" gives two.

    `earlier` is the clause before it in its sentence, to whose variables "they" refers.
    """
    pieces = clause.pieces
    if not _is_plain(clause) or any_has(back_to_the_colon(pieces), "negation", "respectively"):
        return
    for verb, piece in enumerate(pieces):
        if not piece.has("copula"):
            continue
        predicate = _predicate(pieces[verb + 1 : verb + 1 + _LONGEST_PREDICATE])
        if predicate:
            for relative in _subjects(pieces[:verb], earlier):
                yield Kinship(relative, *predicate)


def _predicate(pieces: Sequence[Piece]) -> tuple[str, str] | None:
    """The relation and the variable of "a parent of A", or of "A's parent"."""
    words = [piece for piece in pieces if piece.has("genitive", "possessive") or not says_little(piece)]
    first, link, last, following = (at(words, place) for place in range(4))
    if following.has("possessive"):
        return None  # "a parent of A's child"
    if link.has("genitive"):
        noun, owner = first, last
    elif link.has("possessive"):
        owner, noun = first, last
    else:
        return None
    relation = next(filter(noun.has, KINSHIPS), None)
    return (relation, owner.variable) if relation and isinstance(owner, Mention) else None


def _subjects(before: Sequence[Piece], earlier: Clause | None) -> list[str]:
    """The variables before the verb, where they are all that the clause has so far."""
    colons = [place for place, piece in enumerate(before) if piece.is_sign(":")]
    if colons:
        before = before[colons[-1] + 1 :]
    others = [piece for piece in before if not isinstance(piece, Mention) and not piece.has("reason")]
    if not all(map(says_little, others)) or any_has(others, "genitive", "possessive", "reference", "copula"):
        return []
    if any_has(others, "they") and earlier and len(names_in(earlier.pieces)) == 2:
        return names_in(earlier.pieces)
    return names_in(before)


def rule_of_trails(clause: Clause) -> RuleOfTrails | None:
    """A law about all colliders or all other nodes, where the clause states one with no exception."""
    is_a_law = clause.has("always", "never") and not clause.has_claims and not clause.has("descendant", "except")
    roles = {piece.has("collider") for piece in clause.pieces if piece.has("collider", "fork", "chain", "non-collider")}
    effects = {piece.has("open") for piece in clause.pieces if piece.has("open", "blocked")}
    has_other_denials = any(piece.has("negation") and not piece.has("never") for piece in clause.pieces)
    says_one_thing = len(roles) == 1 and len(effects) == 1 and not has_other_denials
    if not (is_a_law and _is_plain(clause) and says_one_thing):
        return None
    is_observed = None
    if clause.has("unobserved"):
        is_observed = False
    elif clause.has("observed", "conditioning"):
        is_observed = True
    return RuleOfTrails(roles.pop(), is_observed, is_open=effects.pop() != clause.has("never"))
