"""Finding the entry of a table that is said to move a probability most, and checking the numbers beside it."""

from collections.abc import Sequence

import sympy

from symbpgm.answers.value import Written, is_match
from symbpgm.marking.checked import Checked
from symbpgm.marking.found import Found
from symbpgm.marking.standing import first_objection, values_of
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import written_value
from symbpgm.notation import tree
from symbpgm.questions.discrete.sensitivity import NO_ENTRY, Sensitivity
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import grammar_words, is_chinese
from symbpgm.reading.lists import has_alternatives
from symbpgm.reading.pieces import Maths, Mention, Piece, has_maths
from symbpgm.reading.strange_words import strange_words
from symbpgm.support.wording import Text, say

_CHANGES_THE_SENSE = ("negation", "falsehood", "disowning", "reversal", "supposition", "except", "contrast")


def find_entry(question: Sensitivity, clauses: Sequence[Clause], work: Work) -> Found:
    live = [clause for clause in clauses if clause.is_live]
    chains = [each for each in work.checked if each.chain.clause.is_live]
    named = [each for each in chains if _is_an_entry(each, question)]
    if not named:
        return _no_entry(live)
    chosen = [each for each in named if _is_singled_out(each.chain.clause)] or named
    found = Found([Written(entry, sympy.nan) for entry in dict.fromkeys(each.head for each in chosen)])
    found.other_readings = [Written(each.head, sympy.nan) for each in named]
    found.line = chosen[-1].chain.line
    found.clauses = [each.chain.clause for each in chosen]
    found.objection = first_objection(each.chain for each in chosen)
    if any(clause.polarity != "asserted" or has_alternatives(clause) for clause in found.clauses):
        found.objection = say("is-hedged")
    found.unsure = _doubt_in_words(live)

    entry = chosen[0]
    for checked in chains:
        if checked in named:
            entry = checked
        elif checked.head != question.term and not _check_number(checked, entry, question, work):
            found.doubt = say("not-all-read")
    found.doubt = found.doubt or found.unsure
    return found


def _is_an_entry(checked: Checked, question: Sensitivity) -> bool:
    return isinstance(checked.head, tree.Probability) and checked.head != question.term


def _is_singled_out(clause: Clause) -> bool:
    return clause.has("answer", "best") or clause.role == "conclusion" or _says(clause.pieces, "most")


def _says(pieces: Sequence[Piece], kind: str) -> bool:
    words = [piece.text.lower() for piece in pieces]
    return any(word in "".join(words) if is_chinese(word[0]) else word in words for word in grammar_words(kind))


def _check_number(checked: Checked, entry: Checked, question: Sensitivity, work: Work) -> bool:
    """Whether it is known to be the entry's derivative, right or wrong, or else is the entry's value."""
    influence = question.influence_of(entry.head)
    if influence is None or not values_of(checked) or checked.reading.is_vector:
        return False
    written, domain = written_value(checked, work.setting), work.model.domain
    slope, now = (sympy.Rational(each) for each in (influence.slope, influence.now))
    if is_match(written, slope, domain, least_digits=1):
        return True
    if not _says(checked.chain.clause.pieces, "derivative"):
        return is_match(written, now, domain)
    is_its_size = is_match(written, abs(slope), domain, least_digits=1)
    is_said_outright = checked.is_lone and not checked.chain.clause.has("comparison", "approximation", "negation")
    if is_said_outright and not is_its_size and len(work.checked) == 2:
        work.marks[checked.chain.line].add("wrong", say("another-derivative", entry=entry.head))
        return True
    return is_its_size and _says(checked.chain.clause.pieces, "size")


def _doubt_in_words(live: Sequence[Clause]) -> Text | None:
    if any(clause.has(*_CHANGES_THE_SENSE) or _says(clause.pieces, "least") for clause in live):
        return say("not-all-read")
    return _unknown_word(live)


def _unknown_word(live: Sequence[Clause]) -> Text | None:
    usual = [word for kind in ("influence", "most", "derivative", "size") for word in grammar_words(kind)]
    # A Chinese word with no cue comes as single characters.
    known = {*usual, *filter(is_chinese, "".join(usual))}
    for clause in live:
        if strange := strange_words(clause.pieces, known):
            return say("word-not-understood", word=strange[0])
        if any(
            char.isdigit() for piece in clause.pieces if not isinstance(piece, Maths | Mention) for char in piece.text
        ):
            return say("not-all-read")
    return None


def _no_entry(live: Sequence[Clause]) -> Found:
    """As in "no entry moves it"."""
    if len(live) != 1 or has_maths(live[0].pieces) or not live[0].pieces[0].has("nothing", "negation"):
        return Found()
    if live[0].polarity != "asserted" or _unknown_word(live) or not _says(live[0].pieces, "influence"):
        return Found()
    return Found([NO_ENTRY], line=live[0].segment.line, clauses=list(live))
