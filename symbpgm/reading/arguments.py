"""An argument about a graph, cut into passages: one for each trail or cycle, with what is said of it."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from symbpgm.reading.clauses import Clause
from symbpgm.reading.lists import letters
from symbpgm.reading.negation import back_to_the_colon, negation_of
from symbpgm.reading.pieces import Mention, Piece, Sign, any_has, at, is_word, says_little
from symbpgm.reading.setting import Setting
from symbpgm.reading.walks import Walk, walks

ROLES = ("collider", "fork", "chain", "non-collider")
BREAK = Sign(",,", 0, 0)
"""Stands between two clauses of a sentence."""
_LONGEST_HEADING = 40
_REACH_OF_CYCLE = 3


@dataclass
class Passage:
    """The part of a sentence that belongs to one trail or cycle, or to none."""

    line: int
    walk: Walk | None
    before: list[Piece] = field(default_factory=list)
    after: list[Piece] = field(default_factory=list)
    is_listed: bool = False
    """Whether its nodes were only listed, with no signs between them."""

    @property
    def pieces(self) -> list[Piece]:
        return [*self.before, BREAK, *self.after]

    def has(self, *kinds: str) -> bool:
        return any_has(self.pieces, *kinds)

    @property
    def nodes(self) -> tuple[str, ...]:
        """Those of its walk, if it has one."""
        return self.walk.nodes if self.walk else ()

    @property
    def names(self) -> set[str]:
        """The variables that it mentions outside its walk."""
        return {piece.variable for piece in self.pieces if isinstance(piece, Mention)}

    @property
    def clause(self) -> list[Piece]:
        """The words of the walk's own clause."""
        return [*_since_break(self.before), *_until_break(self.after)]

    @property
    def _predicate(self) -> list[Piece]:
        """The words that matter between the walk and the end of its clause."""
        return [piece for piece in _until_break(self.after) if not says_little(piece)]

    @property
    def is_denied(self) -> bool:
        """As in "there is no edge A–C", or "A–C is missing"."""
        follows_a_denial = any_has(back_to_the_colon(_since_break(self.before)), "negation")
        # In "no chord in the cycle A–B–C–D" it is not the cycle that is denied.
        is_called_a_cycle = any_has(self.before[-_REACH_OF_CYCLE:], "cycle")
        if follows_a_denial and not is_called_a_cycle:
            return True
        return len(self.nodes) <= 2 and _says_missing(self._predicate)

    @property
    def is_open(self) -> bool | None:
        """What it says of its trail, where it says just one thing. The words after the trail come first.

        Not so in "it blocks A → B ← C", where the trail ends the clause of its verb. Those before a "but" are of another.
        """
        is_an_object = any_has(self.before[-1:], "open", "blocked") and not _until_break(self.after)
        its_statement = back_to_the_colon(_since_break(self.before))[::-1]
        leading_up = list(itertools.takewhile(lambda piece: not piece.has("contrast"), self.before[::-1]))[::-1]
        up_to_a_but = list(itertools.takewhile(lambda piece: not piece.has("contrast"), self.after))
        is_conceded = any_has(its_statement, "concession") and not any_has(up_to_a_but, "open", "blocked")
        for words in (its_statement,) if is_an_object or is_conceded else (self.after, leading_up):
            said = set(_openness_in(words))
            if not said:
                continue
            if len(said) > 1 or any_has(words, "supposition"):
                return None
            return said.pop()
        return None

    def is_said_not_to_be(self, *kinds: str) -> bool:
        """As in "A–B–C–D is not a cycle"."""
        words = self._predicate
        is_denied = at(words, 0).has("negation") and not at(words, 1).has(
            "chord", "chordless", "observed", "open", "blocked"
        )
        begins_anew = is_word(at(words, 0), "neither")  # "…, and neither the collider nor its child is observed"
        return is_denied and not begins_anew and any_has(words[1 : 1 + _REACH_OF_CYCLE], *kinds)

    @property
    def is_said_to_fail(self) -> bool:
        """As an order is in "a, b, c adds an edge" and in "a, b, c is not perfect", but not in "adds no edge"."""
        words = self._predicate
        return any_has(words, "joining", "falsehood") != any_has(words, "negation", "nothing")

    @property
    def shape(self) -> str | None:
        """The role that it gives to the middle of its three nodes, as in "A → B ← C is a v-structure"."""
        words = self._predicate
        is_predicate = at(self.after, 0).has("copula") and not isinstance(at(words, 1), Mention)
        if len(self.nodes) != 3 or self.is_listed or not is_predicate:
            return None
        return role_named_by(at(words, 0))


def role_named_by(piece: Piece) -> str | None:
    return next(filter(piece.has, ROLES), None)


def _says_missing(predicate: Sequence[Piece]) -> bool:
    """As "is not an edge" does, but not "is not open"."""
    if not at(predicate, 0).has("negation", "different"):
        return False
    denied = at(predicate, 1)
    if denied.has("edge", "joining", "chord", "different"):
        return True
    return not denied.has("open", "blocked", *ROLES, "observed", "chordal", "chordless")


def _openness_in(pieces: Sequence[Piece]) -> Iterator[bool]:
    """For each "open" or "blocked", whether it comes to saying that a trail is open."""
    for clause in clauses_in(pieces):
        for place, piece in enumerate(clause):
            if piece.has("open", "blocked"):
                negation = negation_of(clause, place)
                # In "no trail is open", the "no" reaches past the noun.
                has_a_denied_noun = not negation.is_clear
                is_denied = negation.is_negated != has_a_denied_noun
                yield piece.has("open") != is_denied


def _until_break(pieces: Sequence[Piece]) -> list[Piece]:
    return list(itertools.takewhile(lambda piece: piece is not BREAK, pieces))


def _since_break(pieces: Sequence[Piece]) -> list[Piece]:
    return _until_break(pieces[::-1])[::-1]


def clauses_in(pieces: Sequence[Piece]) -> list[list[Piece]]:
    return [list(run) for is_break, run in itertools.groupby(pieces, lambda piece: piece is BREAK) if not is_break]


class _WrittenWalk(NamedTuple):
    walk: Walk
    is_listed: bool


def passages(clauses: Sequence[Clause], setting: Setting) -> list[Passage]:
    """Cuts each asserted sentence between its walks, so that each walk has the words that are about it.

    "A–B–D is blocked and A–C–D is open" is two passages. A sentence with no walk is one. If it ends with a colon,
    it is also the heading of the bare walks that follow.
    """
    found: list[Passage] = []
    heading: list[Piece] = []
    asserted = (clause for clause in clauses if clause.polarity == "asserted")
    for _, group in itertools.groupby(asserted, lambda clause: clause.sentence):
        sentence = list(group)
        line = sentence[0].segment.line
        pieces = [piece for clause in sentence for piece in (BREAK, *clause.pieces)][1:]
        written = _all_walks(pieces, setting)
        if written:
            own = _around_each_walk(pieces, written, line, heading)
            _share_words(own, heading)
            found += own
        else:
            found.append(Passage(line, None, pieces))
            heading = pieces[-_LONGEST_HEADING:] if pieces[-1].is_sign(":") else []
    return found


def _all_walks(pieces: Sequence[Piece], setting: Setting) -> list[_WrittenWalk]:
    signed = [_WrittenWalk(walk, is_listed=False) for walk in walks(pieces)]
    taken = {place for each in signed for place in each.walk.places}
    outside = [BREAK if place in taken else piece for place, piece in enumerate(pieces)]
    return sorted([*signed, *_in_words(outside, setting)], key=lambda each: each.walk.first)


def _in_words(pieces: Sequence[Piece], setting: Setting) -> Iterator[_WrittenWalk]:
    """Walks of three nodes or more without signs: "from C to R to W", "the loop A, B, C, D", and ABCD."""
    first = 0
    while first < len(pieces):
        last = first
        joints = []
        while (following := _next_in_list(pieces, last)) is not None:
            joints.append(pieces[last + 1])
            last = following
        names = [piece.variable for piece in pieces[first : last + 1] if isinstance(piece, Mention)]
        nodes = tuple(names or letters(pieces[first], setting))
        if len(nodes) > 2:
            is_walked = bool(joints) and all(is_word(joint, "towards") for joint in joints)
            yield _WrittenWalk(Walk(nodes, ("-",) * (len(nodes) - 1), first, last), is_listed=not is_walked)
        first = last + 1


def _next_in_list(pieces: Sequence[Piece], place: int) -> int | None:
    """The place of the name after the one at that place: B in "A B", "A to B" or "A, and B"."""
    if not isinstance(pieces[place], Mention):
        return None
    joint = at(pieces, place + 1)
    if isinstance(joint, Mention) and not joint.is_worded:
        return place + 1
    if not (joint.is_sign(",", "<") or joint.has("conjunction") or is_word(joint, "towards", "next")):
        return None
    following = place + 2
    if joint.is_sign(",") and at(pieces, following).has("conjunction"):
        following += 1
    return following if isinstance(at(pieces, following), Mention) else None


def _around_each_walk(
    pieces: list[Piece], written: Sequence[_WrittenWalk], line: int, heading: list[Piece]
) -> list[Passage]:
    found = []
    before = pieces[: written[0].walk.first]
    for number, (walk, is_listed) in enumerate(written):
        if number + 1 < len(written):
            after, before_the_next = _parted(pieces[walk.last + 1 : written[number + 1].walk.first])
        else:
            after, before_the_next = pieces[walk.last + 1 :], []
        found.append(Passage(line, walk, list(before or heading), after, is_listed))
        before = before_the_next
    return found


def _parted(between: list[Piece]) -> tuple[list[Piece], list[Piece]]:
    """The words between two walks: those that end the first one's clause, and those that lead to the second."""
    joints = [place for place, piece in enumerate(between) if piece is BREAK or piece.has("conjunction")]
    cut = joints[-1] if joints else len(between)
    return between[:cut], between[cut + 1 :]


def _share_words(own: Sequence[Passage], heading: list[Piece]) -> None:
    """Walks that are listed together share what is said before the first and after the last."""
    neighbours = list(itertools.pairwise(own))
    for passage, following in reversed(neighbours):
        between = passage.after + following.before
        says_nothing = all(says_little(piece) or piece.has("negation") for piece in between)
        has_its_own_verb = any_has(passage.before, "open", "blocked") and any_has(between, "contrast")
        if not between or (says_nothing and following.before != heading and not has_its_own_verb):
            passage.after = following.after
    for passage, following in neighbours:
        if passage.after is following.after:
            following.before = [*passage.before, *following.before]
