"""Finding an answer that the question's own reader can read, once the prose around it is taken away."""

from collections.abc import Sequence

from symbpgm.answers.base import Reading
from symbpgm.marking.found import Found
from symbpgm.marking.members.listings import (
    MOST_READINGS,
    Listing,
    concluding,
    empty_answer_in,
    find_empty_answer,
    opens_with_nothing,
)
from symbpgm.notation.scanner import PastLimit
from symbpgm.questions.question import Question
from symbpgm.reading.clauses import Clause
from symbpgm.reading.lists import describes_the_graph, has_alternatives, is_a_side_remark
from symbpgm.reading.pieces import Mention
from symbpgm.reading.setting import Setting, with_own_names
from symbpgm.reading.stretches import Stretch, stretches
from symbpgm.reading.walks import walks
from symbpgm.support.errors import TextError
from symbpgm.support.wording import say

_LONGEST_STRAY = 3
"""A stretch of no more characters than this may be only a name that the prose mentions."""
_EMPTY_ANSWER = "none"
"""As the notation spells it, in every language."""


def find_in_own_notation(question: Question, clauses: Sequence[Clause], setting: Setting) -> Found:
    """The concluding stretches without prose, read all together as one answer, or else each as its own."""
    live = [clause for clause in clauses if clause.is_live]
    if live and opens_with_nothing(live) and _read(question, _EMPTY_ANSWER):
        return empty_answer_in(live[0])
    every = stretches(_without_later_remarks(live), setting)[-MOST_READINGS:]
    readable = [each for each in every if _read(question, each.text) and not is_a_side_remark(each.clauses[0])]
    readable = [each for each in readable if not _is_a_stray_name(each)] or readable
    if not readable:
        found = find_empty_answer(live) if _read(question, _EMPTY_ANSWER) else Found()
        if any(clause.has_claims and not is_a_side_remark(clause) for clause in live):
            found.unsure = say("no-answer-found")  # the names may be a member that is told of in words
        return found
    main = concluding([Listing(each.clauses[0], [each.text]) for each in readable], live)
    texts = [each.items[0] for each in main]

    found = Found(_read_together(question, texts) or _read(question, *texts))
    found.other_readings = _read(question, *(each.text for each in every))
    found.clauses = [clause for each in readable for clause in each.clauses]
    found.line = found.clauses[-1].segment.line
    for each in main:
        if each.clause.polarity != "asserted" or has_alternatives(each.clause):
            found.objection = say("is-hedged")
        elif each.clause.has("negation"):
            found.objection = say("is-denied")
    if len(every) > 1 or any(clause.has("negation", "nothing") for clause in live):
        found.unsure = say("no-answer-found")
    unread = [each for each in every if each.text not in texts]
    if any(_may_belong_to_the_answer(each, main[0].clause) for each in unread):
        found.doubt = say("not-all-read")
    return found


def _without_later_remarks(clauses: Sequence[Clause]) -> list[Clause]:
    """After the first sentence with names, those of "D and I are not adjacent" are no part of the answer."""
    first = min((clause.sentence for clause in clauses if clause.has_claims), default=0)
    is_remark = (
        each.sentence > first and describes_the_graph(each) and not any(walks(each.pieces)) for each in clauses
    )
    return [clause for clause, is_left_out in zip(clauses, is_remark, strict=True) if not is_left_out]


def _read(question: Question, *texts: str) -> list[Reading]:
    """The reading of each text that has one."""
    readings = []
    for text in texts:
        try:
            readings.append(question.read(with_own_names(text, question.model)))
        except PastLimit:
            raise
        except TextError:
            continue
    return readings


def _read_together(question: Question, texts: Sequence[str]) -> list[Reading]:
    """One reading of several texts, with the first separator that the notation takes."""
    if len(texts) < 2:
        return []
    return _read(question, *(joint.join(texts) for joint in ("; ", ", ", " ")))[:1]


def _is_a_stray_name(stretch: Stretch) -> bool:
    mentions = sum(isinstance(piece, Mention) for clause in stretch.clauses for piece in clause.pieces)
    return mentions == 1 and len(stretch.text) <= _LONGEST_STRAY


def _may_belong_to_the_answer(stretch: Stretch, start_of_the_answer: Clause) -> bool:
    clause = stretch.clauses[0]
    comes_with_it = clause.sentence >= start_of_the_answer.sentence
    return comes_with_it and len(stretch.text) > _LONGEST_STRAY and not is_a_side_remark(clause)
