"""Sentences and clauses, and whether each is asserted, hedged or withdrawn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from symbpgm.reading.pieces import CLOSING, NOTHING, Maths, Mention, Piece, Word, any_has, at, says_little, written
from symbpgm.reading.scanning import own_names, scan
from symbpgm.reading.segments import Segment
from symbpgm.reading.setting import Setting

Role = Literal["plain", "conclusion", "reason", "aside"]
Polarity = Literal["asserted", "hedged", "withdrawn", "asked"]
# Longer ones are cut, so that the time to read a text stays in proportion to its length.
_LONGEST_CLAUSE = 120
_MOST_CLAUSES = 40
_ROLES: dict[str, Role] = {
    "conclusion": "conclusion",
    "reason": "reason",
    "concession": "aside",
    "check": "aside",
    "contrast": "plain",
}


@dataclass(eq=False)
class Clause:
    segment: Segment
    sentence: int
    role: Role = "plain"
    pieces: list[Piece] = field(default_factory=list)
    polarity: Polarity = "asserted"

    def has(self, *kinds: str) -> bool:
        return any_has(self.pieces, *kinds)

    @property
    def has_claims(self) -> bool:
        return any(isinstance(piece, Maths | Mention) for piece in self.pieces)

    @property
    def is_live(self) -> bool:
        return self.polarity != "withdrawn"

    @property
    def words(self) -> list[Piece]:
        """Its pieces, without those that say little."""
        return [piece for piece in self.pieces if not says_little(piece)]

    def __str__(self) -> str:
        return written(self.pieces)


def clauses(segments: Sequence[Segment], setting: Setting, is_yes_or_no: bool) -> list[Clause]:
    names = own_names([segment.text for segment in segments])
    found: list[Clause] = []
    for segment in segments:
        first_sentence = found[-1].sentence + 1 if found else 0
        found += [
            each for each in list(_cut(segment, scan(segment.text, setting, names), first_sentence)) if each.pieces
        ]
    found = _with_corrections(found, is_yes_or_no)
    for clause in found:
        # Where the answer is yes or no, "wrong" is an answer, but "I do not believe" and "just kidding" are not.
        is_disowned = any(piece.has("disowning") and not piece.has("falsehood") for piece in clause.pieces)
        if clause.polarity == "asserted" and (clause.has("hedge", "doubt") or is_disowned):
            clause.polarity = "hedged"
    return found


def is_in_doubt(found: Sequence[Clause]) -> bool:
    """Whether something hedges the answer as a whole, as "not sure" does, or a "maybe" that stands alone."""
    live = (clause for clause in found if clause.is_live)
    return any(clause.has("doubt") or (clause.polarity == "hedged" and len(clause.words) == 1) for clause in live)


def _holds_prose(pieces: Sequence[Piece], opening: int) -> bool:
    for index in range(opening + 1, min(len(pieces), opening + 12)):
        if pieces[index].is_sign(")", "]", "}"):
            return False
        is_prose = (
            isinstance(pieces[index], Word)
            and len(pieces[index].text) > 1
            and not pieces[index].has("truth", "falsehood")
        )
        if is_prose or isinstance(pieces[index], Maths) or not pieces[index].text.isascii():
            return True
    return False


def _is_listed(piece: Piece) -> bool:
    return isinstance(piece, Mention) or (
        isinstance(piece, Word) and len(piece.text) == 1 and piece.text.isascii() and piece.text != "I"
    )


def _cut(segment: Segment, pieces: Sequence[Piece], sentence: int) -> Iterator[Clause]:
    """A remark in brackets is a clause of its own, and the one that it interrupts goes on after it."""
    current = Clause(segment, sentence)
    yield current
    # For each open bracket, the clause that it interrupts, if it does.
    brackets: list[Clause | None] = []
    asides = 0
    in_sentence = [current]
    for place, piece in enumerate(pieces):
        before, after = at(pieces, place - 1), at(pieces, place + 1)
        is_in_list = bool(brackets) and brackets[-1] is None
        role: Role | None = None
        if piece.is_sign(*CLOSING):
            is_aside = piece.text != "{" and bool(current.pieces) and _holds_prose(pieces, place)
            brackets.append(current if is_aside else None)
            if is_aside:
                asides += 1
                role = "aside"
        elif piece.is_sign(*CLOSING.values()) and brackets:
            if interrupted := brackets.pop():
                asides -= 1
                current = interrupted
                continue
        elif piece.is_sign("#") and piece.end == after.start and isinstance(after, Word):
            pass  # the "number of" in #SAT
        elif piece.is_sign("!", "?", ";", "#", "//") or (piece.is_sign(".") and not _is_abbreviation(before, after)):
            if not is_in_list:
                for clause in in_sentence if piece.text == "?" else ():
                    clause.polarity = "asked"
                sentence += 1
                in_sentence = []
                role = "aside" if piece.text in ("#", "//") and place > 0 else "plain"
        elif piece.is_sign(",", "-", "—", "--", "——", "...") and not is_in_list:
            is_between_names = _is_listed(before) or before.is_sign(")", "}", "]")
            is_between_names &= (
                _is_listed(after) or after.is_sign("(", "{", "[", "+", "-", "¬", "~") or after.has("conjunction")
            )
            is_hyphen = piece.text == "-" and piece.end == after.start
            if not is_between_names and not is_hyphen:
                role = "plain"
        elif piece.is_sign(":") and current.role == "reason" and isinstance(before, Maths):
            role = "plain"
        elif piece.is_sign("∴", "=>", "=>>"):
            role = "conclusion"
        elif piece.has("gloss") and (isinstance(before, Maths) or not current.pieces):
            role = "aside"
        elif isinstance(piece, Word):
            role = next((_ROLES[kind] for kind in _ROLES if piece.has(kind)), None)
        is_a_joint = isinstance(piece, Word) or before.is_sign(",")
        if role is None and len(current.pieces) > (_LONGEST_CLAUSE if is_a_joint else 2 * _LONGEST_CLAUSE):
            sentence += 1
            in_sentence = []
            current = Clause(segment, sentence, current.role)
            in_sentence.append(current)
            yield current
        if len(in_sentence) > _MOST_CLAUSES and role:
            sentence += 1
            in_sentence = []
        if role:
            is_just_begun = not current.words and role == "plain"
            current = Clause(segment, sentence, "aside" if asides else current.role if is_just_begun else role)
            in_sentence.append(current)
            yield current
        if role is None or isinstance(piece, Word):
            current.pieces.append(piece)


def _is_abbreviation(before: Piece, after: Piece) -> bool:
    return (
        before.text.lower() in ("approx", "ca", "cf", "vs", "ans", "eq", "fig", "e.g", "i.e", "prob")
        and after is not NOTHING
    )


def _with_corrections(found: list[Clause], is_yes_or_no: bool) -> list[Clause]:
    """ "Wait" withdraws all that came before. "That is wrong" withdraws its own sentence, or else all before it."""
    kept: list[Clause] = []
    withdrawn_up_to = 0
    for clause in found:
        opening = clause.pieces[0]
        is_bare_no = opening.has("negation", "no", "falsehood")
        opens_anew = opening.has("opening-correction") and not (is_bare_no and (is_yes_or_no or len(clause.pieces) > 1))
        cue = next((place for place, piece in enumerate(clause.pieces) if piece.has("correction")), None)
        if (
            cue is not None
            and any(isinstance(piece, Maths) for piece in clause.pieces[:cue])
            and not any(isinstance(piece, Maths) for piece in clause.pieces[cue:])
        ):
            cue = None  # "0.284 instead"
        if cue is not None or opens_anew:
            if cue:
                kept.append(Clause(clause.segment, clause.sentence, clause.role, clause.pieces[:cue]))
                clause.pieces = clause.pieces[cue:]
            withdrawn_up_to = len(kept)
        elif clause.has("earlier-attempt") and clause is not found[-1]:
            clause.polarity = "withdrawn"
        elif clause.has("disowning") and not is_yes_or_no:
            own = [each for each in kept[-8:] if each.sentence == clause.sentence and each.has_claims][-1:]
            clause.polarity = "withdrawn"
            if not clause.has_claims and own:
                own[0].polarity = "withdrawn"
            elif not clause.has_claims:
                withdrawn_up_to = len(kept)
        kept.append(clause)
    for clause in kept[:withdrawn_up_to]:
        clause.polarity = "withdrawn"
    return kept
