"""The next step after the last sound line of some work, without its result."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import Literal

from symbpgm.document.blocks import ShownStep
from symbpgm.document.claims import shown_claims
from symbpgm.marking.checked import terms
from symbpgm.marking.closeness import given_numbers
from symbpgm.marking.settings import setting_of
from symbpgm.marking.slips import number_in
from symbpgm.marking.texts import read_text
from symbpgm.marking.work import Work
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.statements import At, Definition, Relation
from symbpgm.notation.tree import Node
from symbpgm.notation.values import NoValue
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.questions.question import Question
from symbpgm.reading.segments import segments
from symbpgm.reading.symbolic import Term
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import Text, catalogue, say

_ROUNDING = Fraction(1, 200)
Shape = frozenset[tuple[frozenset[str], frozenset[str]]]
"""The probabilities and factors of a formula by their variables, whatever states those have."""


def hint_for(question: Question, source: str) -> Text:
    return hints_for(question, source)[0]


def hints_for(question: Question, source: str) -> list[Text]:
    """The next step, and then each of those after it."""
    if question.proposition:
        # Which rule comes next would itself tell yes from no.
        key = f"check-{question.proposition.property}"
        return [say(key if key in catalogue() else "check-yes-or-no")]
    try:
        setting = setting_of(question)
        work = read_text(question, segments(source, setting), setting).work
    except (SymbpgmError, CannotCheck, NoValue, RecursionError):
        return _next_steps(question, [])
    redo = _step_to_redo(work)
    return [redo] if redo else _next_steps(question, list(_sound_sides(work)), _rules_in_symbols(work))


def _rules_in_symbols(work: Work) -> set[str]:
    """The rules that work in symbols has used, as its names show, up to its first wrong line."""
    used = set()
    for checked in work.checked:
        if work.marks[checked.chain.line].status == "wrong":
            break
        if isinstance(checked.head, Term) and checked.entries:
            has_a_logarithm = any(
                isinstance(part, tree.Call) and part.function == "log" for part in checked.first_entries[0].walk()
            )
            if checked.head.kind == "slope":
                used.add("derivative")
            elif has_a_logarithm:
                used.add("logarithm")
            else:
                used.add("likelihood")
    return used


def _step_to_redo(work: Work) -> Text | None:
    """Where the first false step only put in numbers or worked them out, the plan was sound."""
    for checked in work.checked:
        for link in checked.links:
            if link.truth != "false":
                continue
            before, after = checked.entries[link.left][0], checked.entries[link.right][0]
            line = checked.chain.sides[link.right].segment.line
            if tree.is_arithmetic(before) and tree.is_arithmetic(after):
                return say("hint-redo", line=line)
            puts_in_numbers = len(terms(before)) > 1 and tree.is_arithmetic(after)
            return say("hint-multiply-out") if puts_in_numbers else None
    return None


def _sound_sides(work: Work) -> Iterator[Node]:
    """Those before the first false link."""
    for checked in work.checked:
        broken = [link.right for link in checked.links if link.truth == "false"]
        for place, entries in checked.entries.items():
            if not broken or place < broken[0]:
                yield from entries
        if broken:
            return


def _next_steps(question: Question, sound: Sequence[Node], used: Collection[str] = ()) -> list[Text]:
    blocks = question.explain_at_length() if sound else question.explain()
    shown = (block for block in blocks if isinstance(block, ShownStep))
    steps = [step for step in shown if f"hint-{step.rule.id}" in catalogue()]
    if not steps:
        return [say("check-by-definition")]

    # The student's own fraction will do for the one with which we begin.
    has_a_fraction = any(isinstance(each, tree.Quotient) and len(_shape(each)) > 1 for each in sound)
    upcoming = 1 if has_a_fraction and steps[0].rule.id in ("conditional-probability", "bayes") else 0
    for place, step in enumerate(steps):
        progress = _progress(step, sound, question.model)
        is_its_first_use = all(each.rule != step.rule for each in steps[:place])
        if progress == "done" or (step.rule.id in used and is_its_first_use):
            upcoming = max(upcoming, place + 1)
        elif progress == "begun":
            upcoming = max(upcoming, place)
    return [_hint_at(step, question) for step in steps[upcoming:]] or [say("hint-finish")]


def _progress(step: ShownStep, sound: Sequence[Node], model: Model) -> Literal["not begun", "begun", "done"]:
    """A step is done when the work has the last number that it finds or, if it finds none, its formula."""
    written = _worked_out(sound, model)
    formulas = [relation.right for relation in _relations(step)]
    results = results_of(step, model)
    is_found = [any(abs(each - result) <= abs(result) * _ROUNDING for each in written) for result in results]
    shapes = set(map(_shape, formulas))
    has_its_formula = any(len(_shape(each)) > 1 and _shape(each) in shapes for each in sound)
    if results:
        ends_in_a_total = step.rule.id == "normalization"
        is_done = all(is_found) if ends_in_a_total else is_found[-1]
    else:
        is_done = has_its_formula
    if is_done:
        return "done"
    return "begun" if any(is_found) or has_its_formula else "not begun"


def results_of(step: ShownStep, model: Model) -> list[Fraction]:
    return _worked_out([relation.right for relation in _relations(step)], model)


def _worked_out(formulas: Sequence[Node], model: Model) -> list[Fraction]:
    """Those that are numbers, and not just the model's own."""
    numbers = (number_in(formula, model) for formula in formulas)
    return [number for number in numbers if number and number != 1 and number not in given_numbers(model)]


def _relations(step: ShownStep) -> Iterator[Relation]:
    for claim in shown_claims(step.blocks):
        relation = claim.relation if isinstance(claim, At) else claim
        if isinstance(relation, Relation):
            yield relation


def _shape(formula: Node) -> Shape:
    shape = set()
    for term in terms(formula):
        given = term.given if isinstance(term, tree.Probability) else ()
        shape.add((frozenset(tree.mentioned(term)), frozenset(tree.mentioned(*given))))
    return frozenset(shape)


def _hint_at(step: ShownStep, question: Question) -> Text:
    if step.rule.id == "forward" and "viterbi" in question.names:
        return say("hint-best-path")
    hint = say(f"hint-{step.rule.id}")
    definition = next((each for each in _relations(step) if isinstance(each, Definition)), None)
    if step.rule.id == "sum-out" and definition and isinstance(definition.right, tree.Sum):
        return say("sentences", first=hint, second=say("hint-over", variables=list(definition.right.variables)))
    return hint
