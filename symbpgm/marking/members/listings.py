"""Answers whose items are spread over several clauses: which of the clauses count, and what they add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from symbpgm.marking.found import Found
from symbpgm.reading.clauses import Clause
from symbpgm.reading.lists import describes_the_graph, has_alternatives, is_a_side_remark
from symbpgm.reading.pieces import Mention
from symbpgm.support.wording import say

T = TypeVar("T")
MOST_READINGS = 40
"""How many parts of a text, counted from its end, are each tried as the answer."""


@dataclass(frozen=True)
class Listing(Generic[T]):
    """A clause, with the items that it gives."""

    clause: Clause
    items: list[T]


def concluding(listings: list[Listing[T]], clauses: Sequence[Clause], cues: Sequence[str] = ()) -> list[Listing[T]]:
    """From the last clause that announces the answer on, by "so", "answer" or one of the cues. Or else all of them."""
    last_sentence = listings[-1].clause.sentence
    for start in reversed(range(len(clauses))):
        clause = clauses[start]
        announces = clause.role == "conclusion" or clause.has("answer", *cues)
        if announces and clause.sentence <= last_sentence:
            later = set(clauses[start:])
            return [each for each in listings if each.clause in later] or listings
    return listings


def gathered(listings: Sequence[Listing[T]]) -> list[T]:
    """All their items, each once, in the order of the text."""
    return list(dict.fromkeys(item for each in listings for item in each.items))


def found_in(main: Sequence[Listing[T]], everything: Sequence[Listing[T]], clauses: Sequence[Clause]) -> Found:
    """The items of `main` as the answer. The student may also have meant everything, or any one clause."""
    found = Found([gathered(main)], line=main[-1].clause.segment.line, clauses=[each.clause for each in main])
    found.other_readings = [gathered(everything), *(each.items for each in everything[-MOST_READINGS:])]
    # A later clause may name what is left out, in words that were not understood.
    found.other_readings += [gathered(main[:end]) for end in range(1, min(len(main), MOST_READINGS))]
    sentences = {each.clause.sentence for each in main}
    with_items = {each.clause for each in everything}
    relevant = [clause for clause in clauses if clause.sentence in sentences or clause in with_items]
    if any(clause.polarity in ("hedged", "asked") or has_alternatives(clause) for clause in relevant):
        found.objection = say("is-hedged")
    return found


def find_empty_answer(clauses: Sequence[Clause]) -> Found:
    """The empty list, where the text says "none" or "no edge is needed"."""
    for clause in reversed(clauses):
        if is_a_side_remark(clause):
            continue
        denies_any = clause.has("negation") and clause.has("joining", "edge", "member") and not clause.has_claims
        if clause.has("nothing") or denies_any:
            found = empty_answer_in(clause)
            if clause.polarity != "asserted" or clause.has("alternative"):
                found.objection = say("is-hedged")
            if any(map(_may_add_in_words, clauses)):
                found.unsure = say("may-be-misread")
            return found
    return Found()


def opens_with_nothing(clauses: Sequence[Clause]) -> bool:
    """Whether it begins with "none" or "there are not any", and all the names after that only explain why."""
    first, *rest = clauses
    says_nothing_else = all(piece.has("nothing", "negation", "any") for piece in first.words)
    naming = (each for each in rest if any(isinstance(piece, Mention) for piece in each.pieces))
    only_explain = all(is_a_side_remark(each) or describes_the_graph(each) for each in naming)
    return first.has("nothing", "any") and says_nothing_else and only_explain and first.polarity == "asserted"


def empty_answer_in(clause: Clause) -> Found:
    return Found([[]], line=clause.segment.line, clauses=[clause])


def _may_add_in_words(clause: Clause) -> bool:
    """As "one new link, between the risk factors" does."""
    is_denied = clause.has("negation", "nothing", "arrows")
    return clause.has("joining") and not is_denied and not is_a_side_remark(clause)
