"""What an argument says of a graph: its trails, whether each is open, and the part that each node plays."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from symbpgm.reading.clauses import Clause
from symbpgm.reading.lists import Walk, letters, walks
from symbpgm.reading.pieces import Mention, Piece, Sign, any_has, at, says_little
from symbpgm.reading.setting import Setting
from symbpgm.reading.yes_no import negation_of

ROLES = ("collider", "fork", "chain", "non-collider")
BREAK = Sign(",,", 0, 0)
"""Stands between two clauses of a sentence."""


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
    def clause(self) -> list[Piece]:
        """The words of the walk's own clause."""
        return [*_until_break(self.before[::-1])[::-1], *_until_break(self.after)]

    @property
    def is_denied(self) -> bool:
        """As in "there is no edge A–C"."""
        since_the_colon = itertools.takewhile(lambda piece: not piece.is_sign(":"), _until_break(self.before[::-1]))
        is_negated = any_has(since_the_colon, "negation") and not any_has(self.before[-3:], "cycle")
        words = [piece for piece in _until_break(self.after) if not says_little(piece)]
        is_said_missing = at(words, 0).has("negation", "different") and (
            len(words) == 1
            or at(words, 1).has("edge", "joining", "chord", "different")
            or not at(words, 1).has("open", "blocked", *ROLES, "observed", "chordal", "chordless")
        )
        return is_negated or (is_said_missing and not (self.walk and len(self.walk.nodes) > 2))

    @property
    def is_open(self) -> bool | None:
        """What it says of its trail, where it says just one thing."""
        for words in (self.after, self.before):
            said = {
                piece.has("open") != negation_of(part, place).is_negated ^ _is_negated_noun(part, place)
                for part in clauses_in(words)
                for place, piece in enumerate(part)
                if piece.has("open", "blocked")
            }
            if said:
                return said.pop() if len(said) == 1 and not any_has(words, "supposition") else None
        return None

    @property
    def shape(self) -> str | None:
        """The role that it gives to the middle of its three nodes, as in "A → B ← C is a v-structure"."""
        words = [piece for piece in _until_break(self.after) if not says_little(piece)]
        is_predicate = any_has(self.after[:1], "copula") and not isinstance(at(words, 1), Mention)
        if self.walk is None or len(self.walk.nodes) != 3 or self.is_listed or not is_predicate:
            return None
        return next(filter(at(words, 0).has, ROLES), None)

    @property
    def names(self) -> set[str]:
        """The variables that it mentions outside its walk."""
        return {piece.variable for piece in self.pieces if isinstance(piece, Mention)}


def _is_negated_noun(pieces: Sequence[Piece], place: int) -> bool:
    """In "no trail is open", the "no" reaches past the noun."""
    return not negation_of(pieces, place).is_clear


def _until_break(pieces: Sequence[Piece]) -> list[Piece]:
    return list(itertools.takewhile(lambda piece: piece is not BREAK, pieces))


def clauses_in(pieces: Sequence[Piece]) -> list[list[Piece]]:
    return [list(run) for is_break, run in itertools.groupby(pieces, lambda piece: piece is BREAK) if not is_break]


def _in_words(pieces: Sequence[Piece], setting: Setting) -> Iterator[tuple[Walk, bool]]:
    """ "From C to R to W", "the loop A, B, C, D", and ABCD."""
    place = 0
    while place < len(pieces):
        last = place
        joints = []
        while isinstance(at(pieces, last), Mention):
            step = 2 + (at(pieces, last + 1).is_sign(",") and at(pieces, last + 2).has("conjunction"))
            joint = at(pieces, last + 1)
            if isinstance(joint, Mention) and not joint.is_worded:
                step = 1
            elif not (
                joint.is_sign(",", "<") or joint.has("conjunction") or joint.text.lower() in ("to", "then", "到")
            ) or not isinstance(at(pieces, last + step), Mention):
                break
            joints.append(joint.text.lower())
            last += step
        nodes = tuple(piece.variable for piece in pieces[place : last + 1] if isinstance(piece, Mention)) or tuple(
            letters(pieces[place], setting)
        )
        if len(nodes) > 2:
            yield Walk(nodes, ("-",) * (len(nodes) - 1), place, last), set(joints) - {"to", "到"} != set() or not joints
        place = last + 1


def passages(clauses: Sequence[Clause], setting: Setting) -> list[Passage]:
    found: list[Passage] = []
    heading: list[Piece] = []
    for _, group in itertools.groupby(
        (each for each in clauses if each.polarity == "asserted"), lambda clause: clause.sentence
    ):
        sentence = list(group)
        line = sentence[0].segment.line
        pieces = [piece for clause in sentence for piece in (BREAK, *clause.pieces)][1:]
        signed = [(walk, False) for walk in walks(pieces)]
        taken = {place for walk, _ in signed for place in range(walk.first, walk.last + 1)}
        outside = [BREAK if place in taken else piece for place, piece in enumerate(pieces)]
        spans = sorted([*signed, *_in_words(outside, setting)], key=lambda each: each[0].first)
        if not spans:
            found.append(Passage(line, None, pieces))
            heading = pieces[-40:] if pieces[-1].is_sign(":") else []
            continue
        own: list[tuple[Passage, list[Piece]]] = []
        starts = [0, *(walk.last + 1 for walk, _ in spans)]
        ends = [*(walk.first for walk, _ in spans), len(pieces)]
        between = [pieces[start:end] for start, end in zip(starts, ends, strict=True)]
        for number, (walk, is_listed) in enumerate(spans):
            after, leading = _parted(between[number + 1]) if number + 1 < len(spans) else (between[-1], [])
            before = between[0] if number == 0 else own[-1][1]
            own.append((Passage(line, walk, list(before or heading), after, is_listed), leading))
        # Walks that are listed together share what is said before the first and after the last.
        for (passage, _), (following, _) in reversed(list(itertools.pairwise(own))):
            if (
                all(says_little(piece) or piece.has("negation") for piece in passage.after + following.before)
                and following.before != heading
            ) or not passage.after + following.before:
                passage.after = following.after
        for (passage, _), (following, _) in itertools.pairwise(own):
            if passage.after is following.after:
                following.before = [*passage.before, *following.before]
        found += [passage for passage, _ in own]
    return found


def _parted(between: list[Piece]) -> tuple[list[Piece], list[Piece]]:
    """The words between two walks: those that end the first one's clause, and those that lead to the second."""
    joints = [place for place, piece in enumerate(between) if piece is BREAK or piece.has("conjunction")]
    cut = joints[-1] if joints else len(between)
    return between[:cut], between[cut + 1 :]


def roles_in(pieces: Sequence[Piece]) -> Iterator[tuple[str, str, bool]]:
    """Each node with the role that it is given, and whether that is denied: "A is a collider", or "the collider at A"."""
    for clause in clauses_in(pieces):
        for place, piece in enumerate(clause):
            role = next((each for each in ROLES if piece.has(each)), None)
            if role is None or any_has(clause, "supposition"):
                continue
            following = at(clause, place + 1)
            if following.text.lower() in ("at", "node", ":", "("):
                following = at(clause, place + 2)
            subject = _subject_of(clause, place)
            if subject:
                yield from ((name, role, negation_of(clause, place).is_negated) for name in subject)
            elif isinstance(following, Mention) and not any_has(clause[:place], "negation"):
                yield following.variable, role, False


def _subject_of(clause: Sequence[Piece], place: int) -> list[str]:
    """The A of "A is not an unobserved collider"."""
    index = place - 1
    has_verb = False
    while index >= 0 and not isinstance(clause[index], Mention):
        piece = clause[index]
        is_plain = piece.text.lower() in (
            "a",
            "an",
            "the",
            "their",
            "its",
            "both",
            "also",
            "itself",
            "一个",
            "个",
            "一",
            "被",
            "已",
            "已经",
            "都",
            "still",
            "not",
        )
        if not (is_plain or piece.has("copula", "negation", "observed", "unobserved")):
            return []
        has_verb |= piece.has("copula", "negation") or not piece.text.isascii()
        index -= 1
    is_an_object = at(clause, index - 1).text.lower() in ("of", "to", "between", "from", "through", "via") or at(
        clause, index - 1
    ).is_sign("-", "->", "→", "<-", "←", "—")
    is_one_of_a_pair = at(clause, index - 1).has("conjunction") and isinstance(at(clause, index - 2), Mention)
    subject = at(clause, index)
    is_of_a_pair = is_one_of_a_pair and at(clause, index - 3).text.lower() in ("of", "to", "between", "from")
    return (
        [subject.variable]
        if isinstance(subject, Mention)
        and (has_verb or not clause[place].text.isascii())
        and not is_an_object
        and not is_of_a_pair
        else []
    )


def observations_in(pieces: Sequence[Piece]) -> Iterator[tuple[str, bool]]:
    """Each node that is said to be observed, or not to be."""
    for clause in clauses_in(pieces):
        if any_has(clause, "supposition") or any(
            piece.text.lower() in ("when", "once", "whether", "only") for piece in clause
        ):
            continue
        for place, piece in enumerate(clause):
            is_a_preposition = isinstance(at(clause, place + 1), Mention) or piece.text.lower() == "evidence"
            if piece.has("observed", "unobserved") and not is_a_preposition:
                negation = negation_of(clause, place)
                # The reach of "neither A nor B", or of any second denial, is not to be trusted.
                is_clear = negation.is_clear and sum(each.has("negation") for each in clause[:place]) <= 1
                for name in (
                    _subject_of(clause, place) if is_clear and not any_has(clause[:place], "alternative") else ()
                ):
                    yield name, piece.has("observed") != negation.is_negated


def blockers_in(pieces: Sequence[Piece]) -> Iterator[str]:
    """The A of "blocked at A" and of "A blocks"."""
    for clause in clauses_in(pieces):
        for place, piece in enumerate(clause):
            if not piece.has("blocked") or any_has(clause, "supposition", "negation"):
                continue
            following = [
                each
                for each in clause[place + 1 : place + 6]
                if not each.has(*ROLES, "observed", "unobserved") and each.text.lower() not in ("the", "node")
            ]
            before = at(clause, place - 1)
            if at(following, 0).text.lower() in ("at", "by") and isinstance(blocker := at(following, 1), Mention):
                yield blocker.variable
            elif isinstance(before, Mention) and piece.text.lower() != "blocked":
                yield before.variable
