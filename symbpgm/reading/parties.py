"""Whom a remark on kinship is about. In "B and E are the parents of A", B and E are the relatives and A is the owner."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from symbpgm.reading.cues import is_chinese
from symbpgm.reading.pieces import Mention, Piece, Word, any_has, at, is_word, last_of, partners
from symbpgm.reading.remarks import Remark, has_word, names_in, outside_walks
from symbpgm.reading.walks import walks

_REACH_OF_AN_OWNER = 6


class Parties(NamedTuple):
    """Either list is empty where the text does not say."""

    relatives: list[str]
    owners: list[str]
    is_denied: bool


def parties_of(remark: Remark, earlier: Sequence[str]) -> Parties:
    """`earlier` are the names to which "they" or an aside may refer."""
    before, after = outside_walks(remark.lead), outside_walks(remark.after)
    owners = _owners_after(after)
    listed = _listed_after_the_owner(before, after) if owners else listed_after(after)
    if possessor := _possessor(before):
        owners, before = possessor
    elif not owners and is_word(at(before, 0), "its", "owning") and not names_in(before) and _follows_an_and(remark):
        owners = names_in(outside_walks(remark.before))[:1]  # "G is unobserved and has no descendants"
    subjects = last_list(before)
    # The denial of "neither G nor its child L" is not of the kinship.
    is_denied = remark.is_denied and not listed
    if not owners and _is_theirs(before):
        return Parties(subjects, [], is_denied)
    if not owners and (has_word(remark.clause.pieces, "in-common") or _has_them(before)):
        holders = subjects or [name for name in earlier if name not in listed]
        return Parties(listed, holders, is_denied)
    is_a_chinese_verb = remark.topic == "neighbour" and is_chinese(remark.words) and not possessor
    is_in_apposition = at(before, len(before) - 2).is_sign(",") and is_word(last_of(before), "article")
    has_a_verb = any_has(before, "copula", "plural", "negation") or is_a_chinese_verb or is_in_apposition
    relatives = listed or (subjects if has_a_verb else [])
    refers_back = any_has(before, "plural", "they") or (remark.topic == "neighbour" and at(before, 0).has("copula"))
    refers_back |= has_word(before[:2], "it") and any_has(before, "copula") and len(earlier) == 1 and not is_denied
    if not relatives and not subjects and (shared := _shared_subject(remark)):
        relatives = shared
    elif not relatives and not subjects and refers_back:
        relatives = list(earlier)
    elif not relatives and not subjects and _glosses_the_last_name(remark) and not is_denied:
        relatives = list(earlier[-1:])
    if remark.topic == "neighbour" and not owners and not listed and len(relatives) == 2:
        return Parties(relatives[:1], relatives[1:], is_denied)
    return Parties(relatives, owners, is_denied)


def _shared_subject(remark: Remark) -> list[str]:
    """The Z of "Z blocks the path and is not a descendant of X"."""
    opening = remark.clause.pieces[0]
    goes_on_with_a_verb = _follows_an_and(remark) and at(remark.lead, 0).has("copula", "no")
    return [opening.variable] if isinstance(opening, Mention) and goes_on_with_a_verb else []


def _follows_an_and(remark: Remark) -> bool:
    return at(remark.before, len(remark.before) - len(remark.lead) - 1).has("conjunction")


def _glosses_the_last_name(remark: Remark) -> bool:
    """In brackets, or by "which is"."""
    pieces = remark.clause.pieces
    return remark.clause.role == "aside" or (
        is_word(pieces[0], "opens-a-relative-clause") and at(pieces, 1).has("copula")
    )


def _is_theirs(before: Sequence[Piece]) -> bool:
    """As in "W is their common child"."""
    predicate = itertools.dropwhile(lambda piece: not piece.has("copula"), before)
    return bool(names_in(before)) and has_word(predicate, "their")


def listed_after(after: Sequence[Piece]) -> list[str]:
    """The names straight after the noun, as in "parents: D, I"."""
    rest = list(itertools.dropwhile(_opens_a_list, after))
    return [] if at(rest, 0).has("conjunction") or at(rest, 0).is_sign(",") else _first_list(rest)


def groups_in(pieces: Sequence[Piece], variables: Collection[str]) -> Iterator[set[str]]:
    """The sets of variables that are written as ABC, as A–B–C or as {A, B, C}."""
    yield from (set(walk.nodes) for walk in walks(pieces))
    for opening, closing in partners(pieces).items():
        yield set(names_in(outside_walks(pieces[opening:closing])))
    by_letter = {name.lower(): name for name in variables} | {name: name for name in variables}
    for piece in pieces:
        is_run_together = isinstance(piece, Word) and not piece.cues and set(piece.text) <= set(by_letter)
        if is_run_together:
            yield {by_letter[letter] for letter in piece.text}


def _listed_after_the_owner(before: Sequence[Piece], after: Sequence[Piece]) -> list[str]:
    """The D and I of "the parents of G are D and I"."""
    is_the_subject = not names_in(before) and isinstance(at(after, 1), Mention) and at(after, 2).has("copula", "plural")
    return _first_list(after[3:]) if is_the_subject else []


def last_list(before: Sequence[Piece]) -> list[str]:
    from_the_last_name = itertools.dropwhile(lambda piece: not isinstance(piece, Mention), reversed(before))
    return names_in(_run_of_a_list(from_the_last_name))[::-1]


def _first_list(pieces: Sequence[Piece]) -> list[str]:
    """Without the S of "L and S is a root", which begins something new."""
    run = _run_of_a_list(pieces)
    if at(run, 1).is_sign(",") and at(run, 2).has("conjunction"):
        return names_in(run[:1])  # a list of two has no comma
    names = names_in(run)
    following = at(pieces, len(run))
    begins_anew = following.has("copula", "possessive") and not following.has("plural")
    return names[:-1] if len(names) > 1 and begins_anew else names


def _run_of_a_list(pieces: Iterable[Piece]) -> list[Piece]:
    def is_of_a_list(piece: Piece) -> bool:
        is_a_joint = piece.has("conjunction", "alternative") or piece.is_sign(",", "{", "}", "&")
        return isinstance(piece, Mention) or is_a_joint or is_word(piece, "article")

    return list(itertools.takewhile(is_of_a_list, pieces))


def _opens_a_list(piece: Piece) -> bool:
    return piece.is_sign(":", "=", "(") or piece.has("copula") or is_word(piece, "node")


def _owners_after(after: Sequence[Piece]) -> list[str]:
    """The A of "parent of A", of "adjacent to A", and of "child of the collider A"."""
    if not is_word(at(after, 0), "of", "towards"):
        return []
    describing = itertools.takewhile(lambda piece: isinstance(piece, Word) and not piece.has("copula"), after)
    start = len(list(describing))
    return _first_list(after[start:]) if start < _REACH_OF_AN_OWNER else []


def _possessor(before: Sequence[Piece]) -> tuple[list[str], list[Piece]] | None:
    """The A of "A's parent", and the pieces before it."""
    for place in reversed(range(max(1, len(before) - _REACH_OF_AN_OWNER), len(before))):
        piece = before[place]
        start = place - 2 if is_word(before[place - 1], "single") else place - 1  # Chinese says "L 唯一的父节点"
        owner = at(before, start)
        if piece.has("possessive") and isinstance(owner, Mention):
            owners = last_list(before[: start + 1]) if has_word(before[place:], "in-common") else [owner.variable]
            return owners, list(before[: start - 2 * (len(owners) - 1)])
        if isinstance(piece, Mention) or piece.has("copula"):
            break
    return None


def _has_them(before: Sequence[Piece]) -> bool:
    since_the_last_name = itertools.takewhile(lambda piece: not isinstance(piece, Mention), reversed(before))
    return has_word(since_the_last_name, "having")
