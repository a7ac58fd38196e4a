"""Where the argument is part of the answer: a reason for a yes or a no, or the work for anything else."""

from collections.abc import Sequence
from fractions import Fraction

from symbpgm.answers.base import Judgement, Reading, incorrect
from symbpgm.answers.value import decimal_of
from symbpgm.marking.checked import terms
from symbpgm.marking.closeness import approximate, given_numbers
from symbpgm.marking.reasons.verdicts import argument_in, judge_argument
from symbpgm.marking.slips import number_in
from symbpgm.marking.texts import ReadText, read_text
from symbpgm.marking.work import Work
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.questions.question import Question
from symbpgm.reading.pieces import Word
from symbpgm.reading.segments import Segment
from symbpgm.reading.setting import Setting
from symbpgm.support.errors import SymbpgmError, unknown
from symbpgm.support.wording import say

REQUIREMENTS = ("reason", "work")
_FEWEST_WORDS_OF_AN_EXPLANATION = 3
_SMALL_COUNTS = (1, 2, 3, 4)
_ROUNDING = Fraction(1, 100)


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
    """The judgement on a right answer, once its argument is counted.

    Work is shown by a calculation that draws on the model. Anything else that may be work goes to a person.
    """
    if proposition := question.proposition:
        argument = argument_in(text.clauses, text.work, proposition, given)
        for line, why in argument.faults:
            text.work.marks[line].add("wrong", why)
        if require:
            first_line = next(iter(text.work.marks.values()))
            first_line.steps += argument.steps
            first_line.steps += [False for _ in argument.faults]
        return judge_argument(argument, text.clauses, proposition, is_required=require is not None)
    if require is None:
        return judgement
    calculations = _calculations(text.work)
    if any(_is_drawn_from_the_model(formula, text.work) for formula in calculations):
        return judgement
    if calculations or _has_an_explanation(text) or _has_other_results(text.work):
        return Judgement("undecided", (say("work-not-understood"),))
    return _missing(require)


def _calculations(work: Work) -> list[Node]:
    """The asserted formulas that combine two or more things."""
    formulas: list[Node] = []
    for checked in work.checked:
        if checked.chain.clause.polarity == "asserted":
            for entries in checked.entries.values():
                formulas += entries
    return [formula for formula in formulas if len(_operands(formula)) > 1]


def _has_an_explanation(text: ReadText) -> bool:
    """Whether it has more words than "the answer is" or "the probability is"."""
    words = (piece for clause in text.clauses for piece in clause.words if isinstance(piece, Word))
    return sum(not word.has("answer", "quantity") for word in words) >= _FEWEST_WORDS_OF_AN_EXPLANATION


def _has_other_results(work: Work) -> bool:
    return any(checked.links and not checked.has_side(work.setting.subject) for checked in work.checked)


def _operands(formula: Node) -> list[Node]:
    """Its terms, symbols and numbers. A fraction of whole numbers is one number, and so is 2.8·10⁻¹."""
    is_a_fraction = isinstance(formula, tree.Quotient) and all(map(_is_whole, formula.children()))
    is_a_term = isinstance(formula, tree.Probability | tree.Apply | tree.Parameter | tree.Expectation)
    if decimal_of(formula) or is_a_fraction or is_a_term:
        return [formula]
    return [operand for child in formula.children() for operand in _operands(child)]


def _is_whole(node: Node) -> bool:
    shown = decimal_of(node)
    return shown is not None and shown.places == 0


def _is_drawn_from_the_model(formula: Node, work: Work) -> bool:
    """Whether it combines two or more of the model's own terms or numbers, or of values that the work has established."""
    if len(terms(formula)) > 1:
        return True
    established = _established_numbers(work)
    return sum(_is_of_the_model(operand, established, work) for operand in _operands(formula)) > 1


def _is_of_the_model(operand: Node, established: Sequence[Fraction], work: Work) -> bool:
    if isinstance(operand, tree.Parameter) or terms(operand):
        return True
    number = number_in(operand, work.model)
    if number is None:
        return False
    # Any answer can be padded with "· 1 + 0".
    if number in (0, 1) and not work.counts:
        return False
    is_established = any(abs(number - each) <= abs(each) * _ROUNDING for each in established)
    return is_established or number in given_numbers(work.model)


def _established_numbers(work: Work) -> list[Fraction]:
    """The true values of the terms that the work finds on the way, and of the parts of Bayes' rule for the question."""
    formulas = []
    for checked in work.checked:
        is_a_step = checked.links and terms(checked.head) and not checked.has_side(work.setting.subject)
        if is_a_step and checked.entries:
            formulas.append(checked.first_entries[0])
    formulas += _parts_of_the_question(work.setting)
    values = (approximate(work.links.value_if_any(formula)) for formula in formulas)
    numbers = [value for value in values if value]
    if work.counts:
        numbers += map(Fraction, _SMALL_COUNTS)
        for size in work.model.sizes.values():
            numbers += [Fraction(size), Fraction(size - 1)]
    return numbers


def _parts_of_the_question(setting: Setting) -> list[Node]:
    subject = setting.subject
    if not isinstance(subject, tree.Probability) or not subject.given or tree.free_variables(subject):
        return []
    opposite = (tree.Not(tree.And(subject.events)),)
    joint = [tree.Probability(events + subject.given, (), "P̃") for events in (subject.events, opposite, ())]
    return [*joint, tree.Probability(subject.given, subject.events), tree.Probability(subject.given, opposite)]
