"""Where the argument is part of the answer: a reason for a yes or a no, or the work for anything else."""

from collections.abc import Sequence

from symbpgm.answers.base import Judgement, Reading, incorrect
from symbpgm.marking.accounting.case_counts import counts_by_cases
from symbpgm.marking.bearing import known_names
from symbpgm.marking.grounding import Sources, calculations_in
from symbpgm.marking.reaching import stops_short
from symbpgm.marking.standing import values_of
from symbpgm.marking.stated_parts import counts_each_table
from symbpgm.marking.texts import ReadText, read_text
from symbpgm.marking.waypoints import stays_on_the_way
from symbpgm.notation.tree import Node
from symbpgm.questions.question import Question
from symbpgm.reading.pieces import Word
from symbpgm.reading.remarks import topics_of
from symbpgm.reading.segments import Segment
from symbpgm.reading.setting import Setting
from symbpgm.reading.strange_words import strange_words
from symbpgm.reading.symbolic import Term
from symbpgm.support.wording import say

_FEWEST_WORDS_OF_AN_EXPLANATION = 3


def _missing(require: str) -> Judgement:
    lack = "work-missing" if require == "work" else "reason-missing"
    return incorrect(say(lack), diagnoses=[lack])


def of_a_bare_answer(
    question: Question, given: Reading, judgement: Judgement, require: str, lines: Sequence[Segment], setting: Setting
) -> Judgement:
    """A formula such as 0.3 · 0.8 / 0.275 is its own work."""
    if not setting.wants_numbers:
        return _missing(require)
    return of_the_text(question, given, judgement, require, read_text(question, lines, setting))


def of_the_text(
    question: Question, given: Reading, judgement: Judgement, require: str | None, text: ReadText
) -> Judgement:
    """The judgement on a right answer, once its argument is counted.

    Work is shown by a calculation that draws on the model. Anything else that may be work goes to a person.
    """
    if proposition := question.proposition:
        from symbpgm.marking.reasons.verdicts import argument_in, judge_argument

        argument = argument_in(text.clauses, text.work, question, given)
        for line, why in argument.faults:
            text.work.marks[line].add("wrong", why)
        if require:
            first_line = next(iter(text.work.marks.values()))
            first_line.steps += argument.steps
            first_line.steps += [False for _ in argument.faults]
        if argument.lack and any(strange_words(clause.pieces, known_names(text)) for clause in text.clauses):
            argument.lack = None  # what seems to be missing may be in those words
        return judge_argument(argument, text.clauses, proposition, is_required=require is not None)
    if require is None:
        return judgement
    sources = Sources(question, text.work)
    judgement = _on_its_work(question, judgement, require, text, sources)
    if judgement.accepted and stops_short(text, sources):
        return Judgement("undecided", (say("work-stops-short"),))
    return judgement


def _on_its_work(question: Question, judgement: Judgement, require: str, text: ReadText, sources: Sources) -> Judgement:
    calculations = calculations_in(text.work)
    steps = [each for each in calculations if not _is_the_result_itself(each, text)]
    if any(map(sources.lead_to, steps)) or sources.are_passed_through():
        return judgement
    if counts_each_table(question, text.work) or stays_on_the_way(question, text.work) or text.has_true_equations:
        return judgement
    if _has_the_true_likelihood(text) or _drops_idle_evidence(text):
        return judgement
    if counts_by_cases(text) or text.exclusions.are_shown:
        return judgement
    if calculations or _has_an_explanation(text) or _has_other_results(text):
        return Judgement("undecided", (say("work-not-understood"),))
    return _missing(require)


def _is_the_result_itself(formula: Node, text: ReadText) -> bool:
    """As (a + 3)/(a + b + 4) is, or ln 2 − 1/4, where no simpler exact form comes after it."""
    if not text.work.setting.is_symbolic or len(text.work.checked) > 1:
        return False
    exact = [side.entries[0] for side in values_of(text.work.checked[0]) if side.relation != "≈"]
    return formula in exact[-1:]


def _has_the_true_likelihood(text: ReadText) -> bool:
    """With a word on how it changes, that is all the work that an estimate on the boundary needs."""
    heads = (each for each in text.work.checked if isinstance(each.head, Term) and each.head.kind == "objective")
    is_true = any(text.work.marks[each.chain.line].steps[:1] == [True] for each in heads)
    return is_true and any(topics_of(clause) & {"rising", "falling"} for clause in text.clauses)


def _drops_idle_evidence(text: ReadText) -> bool:
    """As "they are independent, so P(D | S) = P(D) = 0.4" does. The rest is read off a table."""
    chains = (each for each in text.work.checked if each.has_side(text.work.setting.subject))
    sides = (formula for each in chains for formula in each.reading.formulas[1:])
    says_why = any("independent" in topics_of(clause) for clause in text.clauses)
    return says_why and any(map(text.work.links.is_given_entry, sides))


def _has_an_explanation(text: ReadText) -> bool:
    """Whether it has more words than "the answer is" or "the probability is"."""
    words = (piece for clause in text.clauses for piece in clause.words if isinstance(piece, Word))
    return sum(not word.has("answer", "quantity") for word in words) >= _FEWEST_WORDS_OF_AN_EXPLANATION


def _has_other_results(text: ReadText) -> bool:
    """One that is worked out, or several that are only stated. They may be the parts of the answer."""
    others = [checked for checked in text.work.checked if not checked.has_side(text.work.setting.subject)]
    live = (checked for checked in others if checked.chain.clause.is_live and values_of(checked))
    stated = [checked for checked in live if not text.is_of_the_answer(checked.chain.clause)]
    return any(checked.links for checked in others) or len(stated) > 1
