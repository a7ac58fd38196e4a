"""Sentences and clauses, and whether each is asserted, hedged or withdrawn."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from symbpgm.reading.cues import grammar_words
from symbpgm.reading.pauses import lacks_a_comma, lacks_a_full_stop
from symbpgm.reading.pieces import (
    CLOSING,
    NOTHING,
    Maths,
    Mention,
    Piece,
    Sign,
    Word,
    any_has,
    at,
    is_word,
    says_little,
    touch,
    written,
)
from symbpgm.reading.scanning import own_names, scan
from symbpgm.reading.segments import Segment
from symbpgm.reading.setting import Setting

Role = Literal["plain", "conclusion", "reason", "aside"]
Polarity = Literal["asserted", "hedged", "withdrawn", "asked"]
# Longer ones are cut, so that the time to read a text stays in proportion to its length.
_LONGEST_CLAUSE = 120
_MOST_CLAUSES = 40
_REACH_INTO_A_BRACKET = 12
_REACH_OF_DISOWNING = 8
_PAUSES = (",", "-", "—", "--", "——", "...")
_COMMENT_SIGNS = ("#", "//")
_ROLES: dict[str, Role] = {
    "conclusion": "conclusion",
    "reason": "reason",
    "concession": "aside",
    "check": "aside",
    "contrast": "plain",
}


@dataclass(eq=False)
class Clause:
    """Part of a sentence. Its role comes from the word or sign that opens it, such as "so", "because" or a bracket."""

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

    @property
    def as_typed(self) -> str:
        """Its stretch of the line, without markup."""
        return self.segment.text[min(piece.start for piece in self.pieces) : max(piece.end for piece in self.pieces)]

    def __str__(self) -> str:
        return written(self.pieces)


def clauses(segments: Sequence[Segment], setting: Setting, is_yes_or_no: bool) -> list[Clause]:
    """The clauses of an answer, each with its role and with how firmly it is said.

    Lines are cut at punctuation and at words such as "so". Then a correction withdraws what it corrects, and a word
    such as "maybe" hedges its own clause. In "0.3. Wait, maybe 0.4", the 0.3 is withdrawn and the 0.4 is hedged.
    """
    names = own_names([segment.text for segment in segments], setting)
    found: list[Clause] = []
    for segment in segments:
        first_sentence = found[-1].sentence + 1 if found else 0
        found += _Cutter(segment, first_sentence, is_yes_or_no and not found).cut(scan(segment.text, setting, names))
    found = _with_corrections(found, is_yes_or_no)
    for clause in found:
        # Where the answer is yes or no, "wrong" is an answer, but "I do not believe" and "just kidding" are not.
        is_disowned = any(piece.has("disowning") and not piece.has("falsehood") for piece in clause.pieces)
        if clause.polarity == "asserted" and (_has_a_hedge(clause) or is_disowned):
            clause.polarity = "hedged"
    return found


def _has_a_hedge(clause: Clause) -> bool:
    """The last word of "it can not pass W either" is none."""
    ends_in_an_adverb = is_word(clause.pieces[-1], "closes-a-denial") and len(clause.words) > 1
    return any_has(clause.pieces[:-1] if ends_in_an_adverb else clause.pieces, "hedge", "doubt")


def is_in_doubt(found: Sequence[Clause]) -> bool:
    """Whether something hedges the answer as a whole, as "not sure" does, a "maybe" alone, or a word on its marks."""
    if any(clause.has("marking") for clause in found):
        return True
    live = (clause for clause in found if clause.is_live)
    return any(clause.has("doubt") or (clause.polarity == "hedged" and len(clause.words) == 1) for clause in live)


class _Cutter:
    """Cuts one line. A remark in brackets is a clause of its own, and the one that it interrupts goes on after it."""

    def __init__(self, segment: Segment, sentence: int, may_open_with_a_verdict: bool) -> None:
        self._may_open_with_a_verdict = may_open_with_a_verdict
        self._segment = segment
        self._sentence = sentence
        self._current = Clause(segment, sentence)
        self._clauses = [self._current]
        self._in_sentence = [self._current]
        self._brackets: list[Clause | None] = []
        """For each open bracket, the clause that it interrupts, or None if it holds a list."""
        self._open_asides = 0

    def cut(self, pieces: Sequence[Piece]) -> list[Clause]:
        for place, piece in enumerate(pieces):
            if piece.is_sign(*CLOSING.values()) and self._brackets:
                interrupted = self._brackets.pop()
                if interrupted:
                    self._open_asides -= 1
                    self._current = interrupted
                    continue
            role = self._role_begun_at(pieces, place)
            if role:
                self._begin_clause(role)
            elif self._is_too_long(at(pieces, place - 1), piece):
                self._end_sentence()
                self._add_clause(self._current.role)
            # A sign that parts two clauses belongs to neither.
            if role is None or not isinstance(piece, Sign):
                self._current.pieces.append(piece)
        for clause in self._clauses:
            clause.pieces = _with_its_formula_whole(clause.pieces)
        return [clause for clause in self._clauses if clause.pieces]

    def _role_begun_at(self, pieces: Sequence[Piece], place: int) -> Role | None:
        """That of the clause which the piece begins, if it begins one. Open brackets and sentences are kept count of."""
        before, piece, after = at(pieces, place - 1), pieces[place], at(pieces, place + 1)
        is_in_list = bool(self._brackets) and self._brackets[-1] is None
        if piece.is_sign(*CLOSING):
            return self._open_bracket(pieces, place)
        if _ends_a_sentence(before, piece, after) and not is_in_list:
            if piece.is_sign("?"):
                for clause in self._in_sentence:
                    clause.polarity = "asked"
            self._end_sentence()
            opens_a_comment = piece.is_sign(*_COMMENT_SIGNS) and place > 0
            return "aside" if opens_a_comment else "plain"
        if _is_a_pause(before, piece, after) and not is_in_list:
            return "plain"
        if piece.is_sign(":") and self._current.role == "reason" and _ends_a_reason(self._current):
            return "plain"
        if piece.is_sign("∴", "=>", "=>>"):
            return "conclusion"
        if piece.has("gloss") and (isinstance(before, Maths) or not self._current.pieces):
            return "aside"
        if is_word(piece, "next") and before.has("copula") and after.text:
            return None  # "the cliques are then ABC and ACD"
        its_own = next((role for kind, role in _ROLES.items() if piece.has(kind)), None)
        if self._brackets or self._segment.is_from_table:
            return its_own
        if lacks_a_full_stop(before, piece):
            self._end_sentence()
            return its_own or "plain"
        follows_a_pause = lacks_a_comma(self._segment.text, pieces, place, self._may_open_with_a_verdict)
        return its_own or ("plain" if follows_a_pause else None)

    def _open_bracket(self, pieces: Sequence[Piece], place: int) -> Role | None:
        may_interrupt = bool(self._current.pieces) and not pieces[place].is_sign("{")
        is_the_predicate = at(pieces, place - 1).has("copula") and isinstance(at(pieces, place + 1), Mention)
        if may_interrupt and not is_the_predicate and _holds_prose(pieces, place):
            self._brackets.append(self._current)
            self._open_asides += 1
            return "aside"
        self._brackets.append(None)
        return None

    def _is_too_long(self, before: Piece, piece: Piece) -> bool:
        """A long clause is cut at a word or after a comma, and at twice that length anywhere."""
        is_a_joint = isinstance(piece, Word) or before.is_sign(",")
        longest = _LONGEST_CLAUSE if is_a_joint else 2 * _LONGEST_CLAUSE
        return len(self._current.pieces) > longest

    def _begin_clause(self, role: Role) -> None:
        if len(self._in_sentence) > _MOST_CLAUSES:
            self._end_sentence()
        if self._open_asides:
            role = "aside"
        elif role == "plain" and not self._current.words:
            role = self._current.role  # after "So," the conclusion is still to come
        self._add_clause(role)

    def _add_clause(self, role: Role) -> None:
        self._current = Clause(self._segment, self._sentence, role)
        self._clauses.append(self._current)
        self._in_sentence.append(self._current)

    def _end_sentence(self) -> None:
        self._sentence += 1
        self._in_sentence = []


def _with_its_formula_whole(pieces: list[Piece]) -> list[Piece]:
    """Where nothing but asides parts its terms, as in "8 - 1 (all false) - 2 (both true) = 5"."""
    places = [place for place, piece in enumerate(pieces) if isinstance(piece, Maths)]
    gaps = (pieces[one + 1 : other] for one, other in itertools.pairwise(places))
    if len(places) < 2 or not all(map(_is_at_most_a_label, gaps)) or any_has(pieces, "operator"):
        return pieces
    first, *later = (pieces[place] for place in places)
    if first.text[0] in "+-*" or not all(piece.text[0] in "+-*=≈" for piece in later):
        return pieces
    whole = Maths(" ".join(piece.text for piece in (first, *later)), first.start, later[-1].end)
    rest = pieces[places[-1] + 1 :]
    return [*pieces[: places[0]], whole, *([] if _is_at_most_a_label(rest) else rest)]


def _is_at_most_a_label(gap: Sequence[Piece]) -> bool:
    """As the (H) of "2 + 4 (H) + 6" is."""
    is_a_name = len(gap) == 3 and gap[0].is_sign("(") and isinstance(gap[1], Mention) and gap[2].is_sign(")")
    return not gap or is_a_name


def _ends_a_reason(clause: Clause) -> bool:
    """Whether a colon does, as in "since P(a) = 0.3:" and "given that Mary called:"."""
    return bool(clause.pieces) and (
        isinstance(clause.pieces[-1], Maths) or is_word(clause.pieces[0], "before-a-condition")
    )


def _holds_prose(pieces: Sequence[Piece], opening: int) -> bool:
    """Whether a bracket is a remark, as "(by symmetry)" is, and not a list such as (A, B) or (true, false)."""
    for piece in pieces[opening + 1 : opening + _REACH_INTO_A_BRACKET]:
        if piece.is_sign(*CLOSING.values()):
            return False
        is_prose = isinstance(piece, Word) and len(piece.text) > 1 and not piece.has("truth", "falsehood")
        if is_prose or isinstance(piece, Maths) or not piece.text.isascii():
            return True
    return False


def _ends_a_sentence(before: Piece, piece: Piece, after: Piece) -> bool:
    if piece.is_sign("."):
        is_abbreviation = before.text.lower() in grammar_words("abbreviation") and after is not NOTHING
        return not is_abbreviation
    if piece.is_sign("#") and touch(piece, after) and isinstance(after, Word):
        return False  # the "number of" in #SAT
    return piece.is_sign("!", "?", ";", *_COMMENT_SIGNS)


def _is_a_pause(before: Piece, piece: Piece, after: Piece) -> bool:
    """Whether it is a comma or a dash that parts clauses, as those of "A, B, and C" and "v-structure" do not."""
    if not piece.is_sign(*_PAUSES):
        return False
    follows_an_item = _is_listed(before) or before.is_sign(*CLOSING.values())
    precedes_an_item = _is_listed(after) or after.is_sign(*CLOSING, "+", "-", "¬", "~") or after.has("conjunction")
    ends_a_set = before.is_sign("}") and isinstance(after, Mention)
    is_between_items = follows_an_item and precedes_an_item and not ends_a_set
    is_hyphen = piece.is_sign("-") and touch(piece, after)
    return not is_between_items and not is_hyphen


def _is_listed(piece: Piece) -> bool:
    """Whether it may be an item in a list of names: a variable, or a single letter."""
    is_a_letter = isinstance(piece, Word) and len(piece.text) == 1 and piece.text.isascii()
    is_the_pronoun = piece.text.isupper() and piece.text in grammar_words("one-letter-pronoun")
    return isinstance(piece, Mention) or (is_a_letter and not is_the_pronoun)


def _with_corrections(found: list[Clause], is_yes_or_no: bool) -> list[Clause]:
    """A "wait" withdraws all that came before. "That is wrong" withdraws its own sentence, or else all before it."""
    kept: list[Clause] = []
    withdrawn_up_to = 0
    last_claim = max((place for place, clause in enumerate(found) if clause.has_claims), default=-1)
    for place, clause in enumerate(found):
        cue = _place_of_correction(clause, is_the_last_claim=place >= last_claim and not is_yes_or_no)
        if cue is not None or _opens_with_correction(clause, is_yes_or_no):
            if cue:
                kept.append(Clause(clause.segment, clause.sentence, clause.role, clause.pieces[:cue]))
                clause.pieces = clause.pieces[cue:]
            withdrawn_up_to = len(kept)
        elif clause is not found[-1] and (clause.has("earlier-attempt") or _is_why_it_was_thought(clause, kept)):
            clause.polarity = "withdrawn"
        elif clause.has("disowning") and not is_yes_or_no and not _is_a_way_out(clause):
            clause.polarity = "withdrawn"
            if disowned := _claim_disowned_by(clause, kept):
                disowned.polarity = "withdrawn"
            else:
                withdrawn_up_to = len(kept)
        kept.append(clause)
    for clause in kept[:withdrawn_up_to]:
        clause.polarity = "withdrawn"
    return kept


def _is_a_way_out(clause: Clause) -> bool:
    """As "or 0.45 in case I took the wrong column" is, and "0.45 if I am wrong". It withdraws nothing."""
    has_an_if = any(is_word(piece, "if") for piece in clause.pieces)
    return (clause.pieces[0].has("alternative") or has_an_if) and clause.has_claims


def _is_why_it_was_thought(clause: Clause, earlier: Sequence[Clause]) -> bool:
    """As the reason is in "at first I thought yes because of the chord"."""
    return clause.role == "reason" and bool(earlier) and earlier[-1].has("earlier-attempt")


def _place_of_correction(clause: Clause, is_the_last_claim: bool) -> int | None:
    """That of its first word such as "oops". With nothing after it, "sorry" or "instead" corrects nothing."""
    cue = next((place for place, piece in enumerate(clause.pieces) if piece.has("correction")), None)
    if cue is None:
        return None
    follows_a_value = any(isinstance(piece, Maths) for piece in clause.pieces[:cue])
    precedes_a_claim = any(isinstance(piece, Maths | Mention) for piece in clause.pieces[cue:])
    if is_word(clause.pieces[cue], "instead") and at(clause.pieces, cue + 1).has("supposition"):
        return None  # "observing J instead would do the same"
    is_mild = is_word(clause.pieces[cue], "mild-correction")
    return None if is_mild and not precedes_a_claim and (follows_a_value or is_the_last_claim) else cue


def _opens_with_correction(clause: Clause, is_yes_or_no: bool) -> bool:
    """As "actually" does. "No" corrects only if it stands alone, and cannot be the answer."""
    opening = clause.pieces[0]
    if not opening.has("opening-correction"):
        return False
    if opening.has("negation", "no", "falsehood"):
        return len(clause.pieces) == 1 and not is_yes_or_no
    return True


def _claim_disowned_by(clause: Clause, earlier: Sequence[Clause]) -> Clause | None:
    """The clause itself in "0.3 is wrong", and the last claim of its sentence in "I got 0.3, which is wrong"."""
    for candidate in (clause, *reversed(earlier[-_REACH_OF_DISOWNING:])):
        if candidate.sentence == clause.sentence and candidate.has_claims:
            return candidate
    return None
