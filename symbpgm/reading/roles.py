"""What an argument says of single nodes: that one is a collider, is observed, or blocks a trail."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbpgm.reading.arguments import ROLES, clauses_in, role_named_by
from symbpgm.reading.negation import negation_of
from symbpgm.reading.pieces import NOTHING, Mention, Piece, any_has, at, is_word

_REACH_OF_BLOCKED = 5
_LONGEST_PREDICATE = 4


class RoleClaim(NamedTuple):
    node: str
    role: str
    is_denied: bool = False


def roles_in(pieces: Sequence[Piece]) -> Iterator[RoleClaim]:
    """Each role that a node is given or denied: "A is not a collider", or "the collider at A"."""
    for clause in clauses_in(pieces):
        if any_has(clause, "supposition"):
            continue
        for place, piece in enumerate(clause):
            role = role_named_by(piece)
            if role is None:
                continue
            subject = _subject_of(clause, place) or _place_before(clause, place)
            following = at(clause, place + 1)
            if is_word(following, "node-before-a-name"):
                following = at(clause, place + 2)
            if isinstance(following, Mention) and begins_a_statement(clause, place + 1):
                following = NOTHING  # "C is a fork W a collider"
            if _is_followed_by_another_statement(clause, place):
                following = NOTHING
            if isinstance(following, Mention):
                subject = None  # "J 是对撞节点 A 的后代" calls A a collider, and not J
            if is_word(following, "locating", "node") or following.is_sign(":", "("):
                following = at(clause, place + 2)
            if subject is not None:
                yield RoleClaim(subject, role, negation_of(clause, place).is_negated)
            elif isinstance(following, Mention) and not any_has(clause[:place], "negation"):
                yield RoleClaim(following.variable, role)


def _place_before(clause: Sequence[Piece], place: int) -> str | None:
    """The b of "在 b 处有 v 结构"."""
    node, where, verb = (at(clause, place - step) for step in (3, 2, 1))
    is_located = is_word(where, "after-a-place") and is_word(verb, "owning")
    return node.variable if is_located and isinstance(node, Mention) else None


def _is_followed_by_another_statement(clause: Sequence[Piece], place: int) -> bool:
    """As the role is in "A 是对撞节点 M 是它的后代", which lacks a comma."""
    is_a_predicate = at(clause, place - 1).has("copula")
    rest = [piece for piece in clause[place + 1 : place + 1 + _LONGEST_PREDICATE] if not piece.is_sign("(", ")")]
    return is_a_predicate and isinstance(at(rest, 0), Mention) and at(rest, 1).has("copula")


def begins_a_statement(pieces: Sequence[Piece], place: int) -> bool:
    """Whether the name at that place has a predicate of its own, as W has in "C observed W not observed"."""
    following = at(pieces, place + 1)
    follows_a_predicate = any(
        isinstance(piece, Mention) for piece in pieces[max(0, place - _LONGEST_PREDICATE) : place]
    )
    has_its_own = following.has("negation", "unobserved") or is_word(following, "article")
    return follows_a_predicate and has_its_own


def _subject_of(clause: Sequence[Piece], place: int) -> str | None:
    """The A of "A is not an unobserved collider"."""
    index = place - 1
    while _may_follow_a_subject(at(clause, index)):
        index -= 1
    subject = at(clause, index)
    if not isinstance(subject, Mention) or _is_an_object(clause, index):
        return None
    has_verb = any_has(clause[index + 1 : place], "copula", "negation")
    # Chinese needs no verb.
    is_chinese = any(not piece.text.isascii() for piece in clause[index + 1 : place + 1])
    return subject.variable if has_verb or is_chinese else None


def _may_follow_a_subject(piece: Piece) -> bool:
    if isinstance(piece, Mention):
        return False
    return is_word(piece, "before-a-role") or piece.has("copula", "plural", "negation", "observed", "unobserved")


def _is_an_object(clause: Sequence[Piece], place: int) -> bool:
    """As B is in "the child of B", in "A → B" and in "between A and B"."""
    before = at(clause, place - 1)
    if is_word(before, "before-an-object") or before.is_sign("-", "->", "→", "<-", "←", "—"):
        return True
    is_second_of_a_pair = before.has("conjunction") and isinstance(at(clause, place - 2), Mention)
    return is_second_of_a_pair and is_word(at(clause, place - 3), "before-a-pair")


def observations_in(pieces: Sequence[Piece]) -> Iterator[tuple[str, bool]]:
    """Each node that is said to be observed, or not to be. "Only when A is observed" says neither."""
    for clause in clauses_in(pieces):
        if any_has(clause, "supposition") or any(is_word(piece, "restricting") for piece in clause):
            continue
        for place, piece in enumerate(clause):
            if observed := _object_of_we_observed(clause, place):
                yield observed, True
            if not _is_said_of_a_subject(clause, place):
                continue
            negation = negation_of(clause, place)
            # The reach of "neither A nor B", or of any second denial, is not to be trusted.
            denials = sum(each.has("negation") for each in clause[:place])
            if not negation.is_clear or denials > 1 or any_has(clause[:place], "alternative"):
                continue
            subject = _subject_of(clause, place)
            if subject is not None:
                yield subject, piece.has("observed") != negation.is_negated


def _object_of_we_observed(clause: Sequence[Piece], place: int) -> str | None:
    """The A of "we have observed A"."""
    if (
        not clause[place].has("observed")
        or not is_word(at(clause, place - 1), "observer")
        or any_has(clause, "negation")
    ):
        return None
    named = [piece for piece in clause[place + 1 :] if not is_word(piece, "definite-article")]
    return named[0].variable if len(named) == 1 and isinstance(named[0], Mention) else None


def _is_said_of_a_subject(clause: Sequence[Piece], place: int) -> bool:
    """As "given" is in "A is given", but not in "given A"."""
    piece = clause[place]
    if not piece.has("observed", "unobserved") or is_word(piece, "noun-for-observed"):
        return False
    following = at(clause, place + 1)
    return not isinstance(following, Mention) and not following.has("member")


def blockers_in(pieces: Sequence[Piece]) -> Iterator[str]:
    """The A of "blocked at A" and of "A blocks"."""
    for clause in clauses_in(pieces):
        if any_has(clause, "supposition", "negation"):
            continue
        for place, piece in enumerate(clause):
            if not piece.has("blocked"):
                continue
            after = clause[place + 1 : place + 1 + _REACH_OF_BLOCKED]
            words = [each for each in after if not _describes_a_node(each)]
            preposition, agent = at(words, 0), at(words, 1)
            if is_word(preposition, "before-a-blocker") and isinstance(agent, Mention):
                yield agent.variable
            elif not is_word(piece, "passive-of-block"):
                yield from _subjects_ending_at(clause, place - 1)


def _subjects_ending_at(clause: Sequence[Piece], place: int) -> list[str]:
    """One name, or the two of "both G and I" and of "G 和 I 都"."""
    ends_in_both = at(clause, place).has("every") and at(clause, place).has("plural")
    last = place - 1 if ends_in_both else place
    second, joint, first, opening = (at(clause, last - step) for step in range(4))
    is_of_both = joint.has("conjunction") and (ends_in_both or is_word(opening, "both"))
    return [
        each.variable for each in ((first, second) if is_of_both else (at(clause, place),)) if isinstance(each, Mention)
    ]


def _describes_a_node(piece: Piece) -> bool:
    """As each word of "the unobserved collider node" does."""
    return piece.has(*ROLES, "observed", "unobserved") or is_word(piece, "definite-article", "node")
