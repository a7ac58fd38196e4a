"""Where the argument is part of the answer: a reason for a yes or a no, or the work for anything else."""

from collections.abc import Sequence
from fractions import Fraction

from symbpgm.answers.base import Judgement, Reading, incorrect
from symbpgm.answers.value import decimal_of
from symbpgm.marking.closeness import approximate, given_numbers
from symbpgm.marking.reasons.verdicts import argument_in, judge_argument
from symbpgm.marking.slips import number_in
from symbpgm.marking.texts import ReadText, read_text
from symbpgm.marking.work import Work, terms
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.questions.question import Question
from symbpgm.reading.pieces import Word
from symbpgm.reading.segments import Segment
from symbpgm.reading.setting import Setting
from symbpgm.support.errors import SymbpgmError, unknown
from symbpgm.support.wording import say

REQUIREMENTS = ("reason", "work")


def read_requirement(given: str | None) -> str | None:
    if given is not None and given not in REQUIREMENTS:
        raise SymbpgmError(unknown("requirement", str(given), REQUIREMENTS))
    return given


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
    """The judgement on a right answer, once its argument is counted."""
    if proposition := question.proposition:
        argument = argument_in(text.clauses, text.work, proposition, given)
        for line, why in argument.faults:
            text.work.marks[line].add("wrong", why)
        if require:
            next(iter(text.work.marks.values())).steps += argument.steps + [False] * len(argument.faults)
        return judge_argument(argument, text.clauses, proposition, is_required=require is not None)
    if require is None:
        return judgement
    formulas = [
        entry
        for checked in text.work.checked
        if checked.chain.clause.polarity == "asserted"
        for entries in checked.entries.values()
        for entry in entries
    ]
    compound = [formula for formula in formulas if len(_operands(formula, text.work)) > 1]
    if any(_is_drawn_from_the_model(formula, text.work) for formula in compound):
        return judgement
    has_an_explanation = (
        sum(
            isinstance(piece, Word) and not piece.has("answer", "quantity")
            for clause in text.clauses
            for piece in clause.words
        )
        > 2
    )
    has_other_results = (
        sum(len(checked.links) > 0 and not checked.has_side(text.work.setting.subject) for checked in text.work.checked)
        > 0
    )
    if compound or has_an_explanation or has_other_results:
        return Judgement("undecided", (say("work-not-understood"),))
    return _missing(require)


def _operands(formula: Node, work: Work) -> list[Node]:
    """Its terms, symbols and numbers. A fraction of whole numbers is one number, and so is 2.8·10⁻¹."""
    is_a_fraction = isinstance(formula, tree.Quotient) and all(
        (shown := decimal_of(part)) and shown.places == 0 for part in formula.children()
    )
    if (
        decimal_of(formula)
        or is_a_fraction
        or isinstance(formula, tree.Probability | tree.Apply | tree.Parameter | tree.Expectation)
    ):
        return [formula]
    return [operand for child in formula.children() for operand in _operands(child, work)]


def _is_drawn_from_the_model(formula: Node, work: Work) -> bool:
    """Whether it combines two or more of the model's own terms or numbers, or of values that the work has established."""
    if len(terms(formula)) > 1:
        return True
    model = work.model
    established = [
        approximate(work.links.value_if_any(entries[0]))
        for checked in work.checked
        if checked.links and terms(checked.reading.formulas[0]) and not checked.has_side(work.setting.subject)
        for entries in list(checked.entries.values())[:1]
    ]
    established += [approximate(work.links.value_if_any(term)) for term in _parts_of_the_question(work.setting)]
    known: list[Fraction] = [each for each in established if each]
    if work.counts:
        known += [Fraction(count) for count in range(1, 5)] + [
            Fraction(size - less) for size in model.sizes.values() for less in (0, 1)
        ]
    drawn = 0
    for operand in _operands(formula, work):
        number = number_in(operand, model)
        is_known = number is not None and (
            number in given_numbers(model) or any(abs(number - each) * 100 <= abs(each) for each in known)
        )
        drawn += bool(
            isinstance(operand, tree.Parameter)
            or terms(operand)
            or (is_known and (work.counts or number not in (0, 1)))
        )
    return drawn > 1


def _parts_of_the_question(setting: Setting) -> list[Node]:
    subject = setting.subject
    if not isinstance(subject, tree.Probability) or not subject.given or tree.free_variables(subject):
        return []
    opposite = (tree.Not(tree.And(subject.events)),)
    joint = [tree.Probability(events + subject.given, (), "P̃") for events in (subject.events, opposite, ())]
    return [*joint, tree.Probability(subject.given, subject.events), tree.Probability(subject.given, opposite)]
