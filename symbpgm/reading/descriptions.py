"""What is said of a node in note form or by a pronoun, as in "at G: collider, unobserved". Such a reading is loose."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbpgm.reading.arguments import BREAK, ROLES, Passage, role_named_by
from symbpgm.reading.pieces import Mention, Piece, Word, at, is_word, says_little
from symbpgm.reading.roles import begins_a_statement

_REACH_OF_AN_ADJECTIVE = 3
_REACH_OF_A_PAIR = 4


class Description(NamedTuple):
    node: str | None
    """None for any inner node of the passage's trail, as in "it has no collider"."""
    kind: str
    """A role, or "observed"."""
    is_denied: bool


def descriptions_in(passage: Passage) -> Iterator[Description]:
    """Each word for a role or for being observed, with the node that follows it, or else the one last spoken of."""
    is_restricted = any(is_word(piece, "restricting") and not piece.has("only") for piece in passage.pieces)
    if passage.has("supposition") or is_restricted:
        return
    is_a_heading = len(passage.nodes) == 3 and at(passage.after, 0).is_sign(":")
    yield from _descriptions(passage.before, None)
    yield from _descriptions(passage.after, passage.nodes[1] if is_a_heading else None)


def _descriptions(pieces: Sequence[Piece], topic: str | None) -> Iterator[Description]:
    subject = topic
    is_denied = False
    located = sum(is_word(piece, "locating") for piece in pieces)
    for place, piece in enumerate(pieces):
        if piece is BREAK and located > 1:
            topic = subject = None  # remarks in brackets come after their clause, so each may be of either node
        if kind := _kind_of(piece):
            is_false = is_denied != piece.has("unobserved")
            if node := _described_after(pieces, place):
                yield from () if is_denied else [Description(node, kind, is_false)]
            elif _is_of_any_node(pieces, place):
                yield Description(None, kind, is_false)
            elif subject and _stands_by_itself(pieces, place):
                yield Description(subject, kind, is_false)
        elif any(is_word(each, "after-a-pair") for each in pieces[place : place + _REACH_OF_A_PAIR]):
            continue  # "A 是 J 和 M 之间的对撞节点" is still about A
        elif isinstance(piece, Mention):
            subject = piece.variable if _may_be_a_subject(pieces, place) else None
            topic = subject
        elif piece.has("negation"):
            is_denied = True
        elif piece is BREAK or piece.is_sign(":") or (piece.has("conjunction") and not _joins_names(pieces, place)):
            is_denied = False
        elif is_word(piece, "it"):
            subject = topic
        elif isinstance(piece, Word) and not says_little(piece):
            subject = None


def _kind_of(piece: Piece) -> str | None:
    if piece.has("observed", "unobserved") and not is_word(piece, "noun-for-observed"):
        return "observed"
    return role_named_by(piece)


def _described_after(pieces: Sequence[Piece], place: int) -> str | None:
    """The G of "the unobserved collider G"."""
    if isinstance(at(pieces, place + 1), Mention) and begins_a_statement(pieces, place + 1):
        return None
    for piece in pieces[place + 1 : place + 1 + _REACH_OF_AN_ADJECTIVE]:
        if isinstance(piece, Mention):
            return piece.variable
        if not (piece.has(*ROLES, "descendant", "member") or is_word(piece, "node", "noun-for-a-node", "locating")):
            break
    return None


def _stands_by_itself(pieces: Sequence[Piece], place: int) -> bool:
    """As "observed" does not in "observed descendant", nor "given" in "given the evidence"."""
    following = at(pieces, place + 1)
    has_an_object = pieces[place].has("conditioning") and following is not BREAK and bool(following.text)
    return not has_an_object and not following.has("descendant", "member", "trail")


def _is_of_any_node(pieces: Sequence[Piece], place: int) -> bool:
    """As in "has no collider" and "nothing on it is observed"."""
    before = [piece for piece in pieces[max(0, place - 5) : place] if piece is BREAK or not says_little(piece)]
    if not before or not _stands_by_itself(pieces, place) or _kind_of(at(pieces, place + 1)):
        return False
    is_of_no_role = pieces[place].has(*ROLES) and is_word(at(pieces, place - 1), "denial-of-a-thing")
    is_said_of_none = before[-1].has("nothing") and at(pieces, place - 1).has("copula")
    return is_of_no_role or (is_said_of_none and not pieces[place].has(*ROLES))


def _may_be_a_subject(pieces: Sequence[Piece], place: int) -> bool:
    """Not so the G of "G's child", of "a child of G", or of "between D and G"."""
    before, after = at(pieces, place - 1), at(pieces, place + 1)
    is_in_a_list = (before.is_sign(",") and place > 1) or _joins_names(pieces, place - 1)
    return not (after.has("possessive") or is_word(before, "before-a-pair") or is_in_a_list)


def _joins_names(pieces: Sequence[Piece], place: int) -> bool:
    has_two_names = isinstance(at(pieces, place - 1), Mention) and isinstance(at(pieces, place + 1), Mention)
    return has_two_names and pieces[place].has("conjunction")
