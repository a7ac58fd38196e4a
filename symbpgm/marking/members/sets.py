"""Finding an answer that is several sets, in which "or" lists them and "none" may mean two things."""

import re
from collections.abc import Sequence

from symbpgm.marking.found import Found
from symbpgm.marking.members.listings import Listing, concluding, empty_answer_in, find_empty_answer, opens_with_nothing
from symbpgm.marking.members.own_notation import find_in_own_notation
from symbpgm.questions.question import Question
from symbpgm.reading.clauses import Clause
from symbpgm.reading.lists import is_a_side_remark
from symbpgm.reading.pieces import written
from symbpgm.reading.setting import Setting, with_own_names
from symbpgm.support.errors import TextError
from symbpgm.support.wording import say

_SET = re.compile(r"\{[^{}]*\}|∅|(?i:empty set)|空集")


def find_sets(question: Question, clauses: Sequence[Clause], setting: Setting) -> Found:
    live = [clause for clause in clauses if clause.is_live]
    listings = [Listing(each, _SET.findall(written(each.pieces))) for each in live if not is_a_side_remark(each)]
    listings = [each for each in listings if each.items]
    if not listings and live and opens_with_nothing(live):
        return _none(question, empty_answer_in(live[0]))
    if not listings:
        found = find_in_own_notation(question, clauses, setting)
        return found if found.answers else _none(question, find_empty_answer(live))
    main = concluding(listings, live)
    try:
        sets = question.read(with_own_names(", ".join(item for each in main for item in each.items), question.model))
    except TextError:
        return Found()
    found = Found([sets], line=main[-1].clause.segment.line, clauses=[each.clause for each in main])
    if any(each.clause.polarity != "asserted" for each in main):
        found.objection = say("is-hedged")
    if any(each.clause.has("negation") for each in main) or len({each.clause.sentence for each in listings}) > 1:
        found.unsure = say("no-answer-found")
    if any(each.clause.has("negation") for each in main):
        found.doubt = say("is-denied")
    return found


def _none(question: Question, found: Found) -> Found:
    """It is taken as "no set will do". It may have meant "no variable is needed"."""
    if found.answers and question.answer.value == [[]]:
        found.objection = say("sets-in-braces")
    return found
