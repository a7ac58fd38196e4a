"""Finding a set or an order of variables."""

import re
import string
from collections.abc import Sequence
from dataclasses import replace

from symbpgm.marking.found import Found
from symbpgm.marking.members.listings import (
    Listing,
    concluding,
    empty_answer_in,
    find_empty_answer,
    found_in,
    gathered,
    opens_with_nothing,
)
from symbpgm.questions.question import Question
from symbpgm.reading import lists
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Mention, Piece, Word, at, is_word
from symbpgm.reading.setting import Setting
from symbpgm.reading.walks import BACKWARD
from symbpgm.support.wording import say

Listings = list[Listing[str]]
_ITS_RANK = r"""['"]? ?[:=(：（] ?(\d{1,4})\b"""


def find_names(question: Question, every_clause: Sequence[Clause], setting: Setting) -> Found:
    """The variables that a text gives as its answer: those of its conclusion, or else all outside its explanations.

    The answer is in doubt if the text also denies one of them, or lists a member that the conclusion leaves out.
    """
    clauses = [clause for clause in every_clause if clause.is_live]
    if question.form == "names" and (rest := _all_but(clauses, set(question.own_variables), setting)):
        return rest
    everything, denied = _names_by_clause(every_clause, set(question.own_variables), setting)
    plain = _without_explanations([each for each in everything if each.clause.is_live])
    if plain and opens_with_nothing(clauses):
        return replace(empty_answer_in(clauses[0]), other_readings=[gathered(plain)])
    if not plain:
        return find_empty_answer(clauses)
    if question.form == "order":
        complete = [each for each in plain if len(each.items) == len(setting.model.variables)]
        main = complete[-1:] or plain
    else:
        main = concluding(plain, clauses, ("blanket", "order"))
    if _only_adds(main):
        main = [each for each in everything if not lists.only_explains(each.clause)] or main

    found = found_in(main, everything, clauses)
    if question.form == "order" and (ranked := _by_their_ranks(found.answers[0], clauses)):
        found.answers = [ranked]
    if question.form == "order" and _may_be_in_another_order(main, clauses, len(setting.model.variables)):
        found.objection = say("order-in-doubt")
    answer = set(found.answers[0])
    # In "R1 and the umbrella U2", the word only describes the name that follows it.
    by_name = (
        piece for each in main for piece in each.clause.pieces if isinstance(piece, Mention) and not piece.is_worded
    )
    found.other_readings.append([name for name in dict.fromkeys(each.variable for each in by_name) if name in answer])
    members = {name for each in plain if _lists_members(each) for name in each.items}
    adds_to_what_it_denies = bool(denied) and all(each.clause.has("addition") for each in plain)
    if answer & denied or members - answer or adds_to_what_it_denies or _grows_after_it_is_given(main):
        found.doubt = say("two-answers")
    unknown = lists.unknown_item([clause for clause in clauses if clause.role != "aside"])
    if unknown:
        found.objection = say("name-not-known", name=unknown.text)
    elif any(_looks_like_a_name(piece, setting) for clause in clauses for piece in clause.pieces[1:]):
        found.unsure = say("no-answer-found")
    return found


def _may_be_in_another_order(main: Listings, clauses: Sequence[Clause], length: int) -> bool:
    """By arrows that point back, by a row of ranks, or by words, as in "L after G" and "L last, before it G"."""
    pieces = [piece for each in main for piece in each.clause.pieces]
    rows = (clause.segment.text.split() for clause in clauses)
    ranks = [row for row in rows if len(row) == length and all(map(str.isdecimal, row))]
    has_other_ranks = any(row != sorted(row, key=int) for row in ranks)
    names = gathered(main)
    last = (place for place, piece in enumerate(pieces) if isinstance(piece, Mention) and piece.variable == names[-1])
    before_the_last_name = pieces[: next(last, len(pieces))]
    said = before_the_last_name if len(names) == length else (piece for clause in clauses for piece in clause.pieces)
    is_out_of_turn = any(is_word(piece, "out-of-turn") for piece in said)
    return has_other_ranks or is_out_of_turn or any(piece.is_sign(*BACKWARD) for piece in pieces)


def _grows_after_it_is_given(main: Listings) -> bool:
    """As in "{G, S}. D is the other parent of G", which may be why D is left out."""
    first, *later = main
    is_the_whole = any(piece.is_sign("{") for piece in first.clause.pieces) or first.clause.has("blanket", "answer")
    in_later_sentences = (each for each in later if each.clause.sentence > first.clause.sentence)
    remarks = (each for each in in_later_sentences if each.clause.has("member") and not each.clause.has("addition"))
    adds_a_name = any(name not in first.items for each in remarks for name in each.items)
    return is_the_whole and not first.clause.has("member") and adds_a_name


def _by_their_ranks(names: Sequence[str], clauses: Sequence[Clause]) -> list[str] | None:
    """As in "A: 1, C: 3, B: 2", where each name has a place of its own."""
    typed = "\n".join(dict.fromkeys(clause.segment.source for clause in clauses))
    places = {name: re.search(rf"(?<!\w){re.escape(name)}{_ITS_RANK}", typed) for name in names}
    ranks = {name: int(place[1]) for name, place in places.items() if place}
    return sorted(ranks, key=ranks.__getitem__) if len(set(ranks.values())) == len(names) else None


def _all_but(clauses: Sequence[Clause], own: set[str], setting: Setting) -> Found | None:
    """A text that says only "everything except S"."""
    if len(clauses) != 1 or clauses[0].polarity != "asserted":
        return None
    (clause,) = clauses
    words = [piece for piece in clause.words if not isinstance(piece, Mention)]
    says_only_that = clause.has("except") and all(piece.has("except", "every") for piece in words)
    left_out = {piece.variable for piece in clause.pieces if isinstance(piece, Mention)}
    if not says_only_that or not left_out or isinstance(clause.words[0], Mention):
        return None
    rest = [name for name in setting.model.variables if name not in left_out | own]
    return Found([rest], unsure=say("no-answer-found"), line=clause.segment.line)


def _names_by_clause(clauses: Sequence[Clause], own: set[str], setting: Setting) -> tuple[Listings, set[str]]:
    """What each clause lists, and all that the text denies. `own` are the variables that the question is about."""
    listings = []
    denied: set[str] = set()
    for clause in clauses:
        names, refused = lists.listed_and_denied(clause, setting)
        names = [name for name in names if not _only_glosses(name, clause, clauses, setting)]
        is_a_bare_list = len(clause.words) == len(names) and not clause.has("copula")
        lists_its_own = (is_a_bare_list and len(names) > len(own)) or _lists_itself(clause, own)
        if not lists_its_own:
            names = [name for name in names if name not in own]
        if names:
            listings.append(Listing(clause, names))
        if clause.is_live and not lists.only_explains(clause):
            denied.update(refused)
    return listings, denied


def _only_glosses(name: str, clause: Clause, clauses: Sequence[Clause], setting: Setting) -> bool:
    """As "today's umbrella" does beside U2. In a chain such a word is of no one day."""
    own = [each for each in clause.pieces if isinstance(each, Mention) and each.variable == name]
    if not own or not all(each.is_worded and setting.stands_for_several(each.text.lower()) for each in own):
        return False
    by_name = (piece for each in clauses for piece in each.pieces if isinstance(piece, Mention) and not piece.is_worded)
    return any(each.variable.rstrip(string.digits) == name.rstrip(string.digits) for each in by_name)


def _lists_itself(clause: Clause, own: set[str]) -> bool:
    """Whether the question's own variable stands in a list with others, and not as its subject."""
    if len(own) != 1:
        return False
    for place, piece in enumerate(clause.pieces):
        if isinstance(piece, Mention) and piece.variable in own:
            before, after = at(clause.pieces, place - 1), at(clause.pieces, place + 1)
            opens_a_list = after.is_sign(",") and not before.has("reference", "filler")
            if opens_a_list or before.is_sign(",", "{"):
                return True
    return False


def _without_explanations(listings: Listings) -> Listings:
    """Where every clause explains, as "A blocks the trail" does, the first must serve as the answer."""
    plain = [each for each in listings if not lists.only_explains(each.clause)]
    return plain or [each for each in listings if not lists.is_a_side_remark(each.clause)][:1]


def _only_adds(listings: Listings) -> bool:
    """Whether they add to what came before, as "I forgot E" does, and draw no conclusion of their own."""
    adds = any(each.clause.has("addition") for each in listings)
    return adds and not any(each.clause.role == "conclusion" for each in listings)


def _lists_members(listing: Listing[str]) -> bool:
    """As "the parents are B and E" does, or a clause of names alone."""
    return listing.clause.has("member") or len(listing.clause.words) == len(listing.items)


def _looks_like_a_name(piece: Piece, setting: Setting) -> bool:
    """Whether it is an unknown word with a capital, which may be the student's name for a variable."""
    is_unknown = isinstance(piece, Word) and not piece.cues
    return is_unknown and piece.text[0].isupper() and not lists.letters(piece, setting)
