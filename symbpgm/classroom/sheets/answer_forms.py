"""What a sheet says of the form of an answer. It goes by the kind of question, and never by the answer's value."""

from symbpgm.answers.analytic import Analytic
from symbpgm.answers.base import Answer
from symbpgm.answers.best import Best
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.function import Function
from symbpgm.answers.joint_normal import JointNormal
from symbpgm.answers.named import Derived, Named
from symbpgm.answers.plain import YesNo
from symbpgm.answers.several import Several
from symbpgm.answers.value import Value, rule_text
from symbpgm.classroom.variants.variant import AskedTask
from symbpgm.marking.asked import shape_of
from symbpgm.notation import tree
from symbpgm.notation.values import from_sympy
from symbpgm.questions.question import Question
from symbpgm.support.wording import Text, catalogue, say

_MOST_LISTED = 4


def requirements(task: AskedTask) -> list[Text]:
    """What must be shown, and the rule for rounding where the answer has numbers to round."""
    part = task.part
    sentences = [say(f"rule-{part.require}")] if part.require else []
    if task.question.answer.marked.has_decimals:
        sentences += [say("rule-exact")] if part.rounding.kind == "exact" else rule_text(part.rounding)
    return sentences


def form_of(task: AskedTask) -> list[Text]:
    question = task.question
    own = f"form-of-{question.names[0]}"
    if own in catalogue():
        return [say(own)]
    if question.model.template == "decisions" and question.model.parameters:
        return [say("form-policy" if question.form == "policy" else "form-formula"), say("form-thresholds")]
    if question.form not in ("own", "notation"):
        return [say(f"form-{question.form.replace(' ', '-')}")]
    sentences = _by_shape(question, shape_of(question))
    if not question.answer.marked.has_decimals:
        return sentences
    if task.part.rounding.kind == "default":
        return [*sentences, say("form-digits")]
    # The rule for rounding says already that a number is wanted.
    return [sentence for sentence in sentences if sentence.key != "form-number"]


def _by_shape(question: Question, answer: Answer) -> list[Text]:
    is_about_numbers = isinstance(answer, Derived) and answer.has_decimals  # as an estimate from given data is
    symbols = [] if is_about_numbers else [from_sympy(symbol) for symbol in question.model.parameters.values()]
    in_symbols = [say("form-symbols", symbols=symbols)] if 0 < len(symbols) <= _MOST_LISTED else []
    match answer:
        case YesNo():
            return [say("form-yes-or-no")]
        case JointNormal():
            return [say("form-vector-and-matrix"), *in_symbols]
        case Named():
            return [say("form-kernel" if answer.up_to_scale else "form-family"), *in_symbols]
        case Analytic() if answer.variable:
            return [say("form-density", variable=tree.Var(answer.variable))]
        case Value() if answer.is_count and not answer.exact.free_symbols:
            return [say("form-count")]
        case Value() if not symbols and not answer.exact.free_symbols:
            return [say("form-number")]
        case Value() | Function():
            return [say("form-formula"), *in_symbols]
        case Distribution():
            return [_of_a_table(answer), *in_symbols]
        case Best():
            gaps = [tree.Row((tree.Var(name), "=", "…")) for name in answer.assignments[0]]
            return [say("form-assignment", example=tuple(gaps[:_MOST_LISTED]))]
        case Several():
            return [say("form-several")]
    return []


def _of_a_table(answer: Distribution) -> Text:
    labels = [tree.joined(map(tree.Is, answer.variables, row)) for row in answer.cells]
    if len(answer.variables) == 1 and len(labels) <= _MOST_LISTED:
        return say("form-vector", states=labels)
    return say("form-table", example=labels[0])
