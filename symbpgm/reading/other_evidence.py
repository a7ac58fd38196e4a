"""What a sentence says would be so under other evidence: "given A they become dependent", "S alone would not do"."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from symbpgm.graphs.separation import Separation
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import is_chinese
from symbpgm.reading.pieces import Mention, Piece, any_has, at, is_word, says_little
from symbpgm.reading.remarks import has_word, names_in

_SEPARATING = ("independent", "separated", "blocked")
_CONNECTING = ("dependent", "connected", "open")
_OPENING_A_CONDITION = ("conditioning", "observed", "unobserved")
_ADDING_NOTHING = (
    "glue",
    "supposition",
    "marginally",
    "nothing",
    "negation",
    "addition",
    "they",
    "plural",
    "trail",
    "concession",
)
_LONGEST_STATEMENT = 30


class Supposition(NamedTuple):
    readings: list[Separation]
    """It may not say whether its evidence replaces the question's or adds to it."""
    says_separated: bool | None
    """None for "it would be the same"."""
    is_of_a_trail: bool
    """As "it would block it" is."""
    only_suffices: bool
    """As "B is not enough" does, which gives no reason."""


def supposition_in(clauses: Sequence[Clause], asked: Separation) -> Supposition | None:
    """None unless every word is understood."""
    pieces = [piece for clause in clauses for piece in clause.pieces]
    verbs = [piece for piece in pieces if _is_the_predicate(piece)]
    if len(verbs) != 1 or len(pieces) > _LONGEST_STATEMENT or not _is_all_understood(pieces):
        return None
    (verb,) = verbs
    suffices = is_word(verb, "sufficing")
    parts = _sides_and_evidence(clauses, verb)
    of_the_evidence, of_the_verb = _denials(pieces)
    if parts is None or of_the_evidence > 1 or of_the_verb > 1:
        return None
    sides, named = parts
    left, right = ((sides[0],), (sides[1],)) if sides else (asked.left, asked.right)
    evidence = _evidence_meant(named, pieces, asked, is_taken_away=bool(of_the_evidence), suffices=suffices)
    readings = [Separation(left, right, tuple(sorted(each))) for each in evidence if each.isdisjoint(left + right)]
    if not readings:
        return None
    says_separated = (
        None if any(map(_is_the_same, pieces)) else (suffices or verb.has(*_SEPARATING)) != bool(of_the_verb)
    )
    is_of_a_trail = verb.has("open", "blocked") or any_has(pieces, "trail")
    return Supposition(readings, says_separated, is_of_a_trail, suffices)


def _is_the_predicate(piece: Piece) -> bool:
    return piece.has(*_SEPARATING, *_CONNECTING) or is_word(piece, "sufficing")


def _is_the_same(piece: Piece) -> bool:
    return is_word(piece, "alike")


def _is_all_understood(pieces: Sequence[Piece]) -> bool:
    def is_understood(place: int, piece: Piece) -> bool:
        if isinstance(piece, Mention):
            return piece.state is None or piece.is_worded
        if piece.has("only"):
            follows_an_if = is_word(at(pieces, place - 1), "if")
            return isinstance(at(pieces, place + 1), Mention) or follows_an_if  # "only given A" would claim more
        if _is_the_same(piece):
            return has_word(pieces, "sufficing")
        has_a_role = _is_the_predicate(piece) or piece.has(*_OPENING_A_CONDITION, *_ADDING_NOTHING)
        is_idle = says_little(piece) and not piece.is_sign("→", "->", "←", "<-", "-", "—", "⊥", ":")
        return not piece.has("always", "unless") and (has_a_role or is_idle or is_word(piece, "beside-other-evidence"))

    return all(itertools.starmap(is_understood, enumerate(pieces)))


def _denials(pieces: Sequence[Piece]) -> tuple[int, int]:
    """How many there are of the evidence, as in "if A is not observed", and how many of the verb."""
    telling = [piece for piece in pieces if not says_little(piece) or piece.has(*_OPENING_A_CONDITION)]
    of_the_evidence = of_the_verb = 0
    for place, piece in enumerate(telling):
        denies_what_follows = piece.has("negation") and at(telling, place + 1).has("observed", "conditioning")
        if piece.has("marginally", "unobserved") or (piece.has("negation") and piece.has("conditioning", "nothing")):
            of_the_evidence += 1
        elif piece.has("negation"):
            of_the_evidence += denies_what_follows
            of_the_verb += not denies_what_follows
    return of_the_evidence, of_the_verb


def _sides_and_evidence(clauses: Sequence[Clause], verb: Piece) -> tuple[list[str], list[str]] | None:
    """There are two sides, or none where they are the question's own."""
    pieces = [piece for clause in clauses for piece in clause.pieces if not _is_replaced(piece, clause)]
    everyone = names_in(pieces)
    cue = next((place for place, piece in enumerate(pieces) if _opens_the_condition(piece)), None)
    if cue is None:
        is_said_of_the_evidence = is_word(verb, "sufficing") or verb.has("blocked")
        named = everyone if is_said_of_the_evidence else []
    else:
        own = next(clause for clause in clauses if pieces[cue] in clause.pieces)
        rest = (piece for piece in pieces[cue + 1 :] if piece in own.pieces)
        named = names_in(itertools.takewhile(lambda piece: piece is not verb and not piece.has("they"), rest))
        is_before_the_verb = verb in own.pieces and cue < pieces.index(verb)
        if is_before_the_verb and named == everyone and len(named) > 2 and not is_word(verb, "sufficing"):
            named = named[:-2] if verb.has("independent", "dependent") else named  # "given A, J and M are …"
    sides = [name for name in everyone if name not in named]
    return (sides, named) if len(sides) in (0, 2) else None


def _opens_the_condition(piece: Piece) -> bool:
    """The Chinese for "marginally" may be followed by what is not given."""
    return piece.has(*_OPENING_A_CONDITION) or (piece.has("marginally") and is_chinese(piece.text))


def _is_replaced(piece: Piece, clause: Clause) -> bool:
    """As H is in "R instead of H"."""
    place = clause.pieces.index(piece)
    return isinstance(piece, Mention) and at(clause.pieces, place - 1).has("comparison")


def _evidence_meant(
    named: Sequence[str], pieces: Sequence[Piece], asked: Separation, is_taken_away: bool, suffices: bool
) -> list[set[str]]:
    observed, new = set(asked.given), set(named)
    if is_taken_away:
        return [observed - new] if new else [set()]
    if not new:
        return []
    if replaced := set(names_in(after for before, after in itertools.pairwise(pieces) if before.has("comparison"))):
        return [observed - replaced | new]
    if has_word(pieces, "alone", "instead") or any_has(pieces, "only"):
        return [new]
    return [observed | new] if any_has(pieces, "addition") and not suffices else [new, observed | new]
