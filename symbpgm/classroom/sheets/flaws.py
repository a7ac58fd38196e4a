"""What makes a problem a poor question, as some of its variants show it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from symbpgm.answers.plain import Names
from symbpgm.answers.value import Value
from symbpgm.classroom.assignment import Problem
from symbpgm.classroom.sheets.short_forms import as_asked, short_answer
from symbpgm.classroom.variants.drawing import groups
from symbpgm.classroom.variants.merit import CLASSIC, told_apart
from symbpgm.classroom.variants.separations import needs_a_collider, separation_in, trail_count
from symbpgm.classroom.variants.tables import has_equal_rows, keeps_the_order
from symbpgm.classroom.variants.variant import AskedTask, Variant
from symbpgm.exact.numbers import fraction, number
from symbpgm.inference.model_graph import factors_of
from symbpgm.marking.judging import mark
from symbpgm.model.factor import Factor
from symbpgm.notation import tree
from symbpgm.notation.printing import text
from symbpgm.questions.discrete.sensitivity import Sensitivity
from symbpgm.render.common import inline
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import Text, say

_FEWEST_ANSWERS = 4
_LONGEST_EXACT = 16
_NEARLY = Fraction(49, 50)


def flaws_of_a_problem(problem: Problem, variants: Sequence[Variant]) -> Iterator[Text]:
    prose = " ".join([problem.text.text, *(part.text.text for part in problem.parts)])
    named = re.findall(r"<(\w+)>", prose)
    tags = re.findall(r"</(\w+)>", prose)
    if unfilled := [f"<{name}>" for name in dict.fromkeys(named) if name not in (*variants[0].gaps, *tags)]:
        yield say("flaw-unfilled", gaps=unfilled)
    if problem.variation is None or problem.model is None:
        return
    drawn = [group[0] for group in groups(problem.variation, problem.model)]
    for old in drawn:
        place = list(factors_of(problem.model)).index(old)
        tables = [factors_of(variant.model)[place] for variant in variants if variant.model]
        yield from _of_a_table(old, tables)
    if quoted := _numbers_of_tables(prose, drawn):
        yield say("flaw-quoted-numbers", numbers=quoted)


def _has_fractions(factor: Factor) -> bool:
    return factor.has_numbers and factor.entries.denominator is not None


def _of_a_table(old: Factor, drawn: Sequence[Factor]) -> Iterator[Text]:
    if not old.child:
        return
    entries = [list(map(fraction, factor.entries.values())) for factor in drawn]
    if equal := sum(has_equal_rows(old, each) for each in entries):
        yield say("flaw-equal-rows", table=old.node(), count=equal, all=len(drawn))
    if _has_fractions(old) and old.parents:
        given = list(map(fraction, old.entries.values()))
        if turned := sum(not keeps_the_order(old, given, each) for each in entries):
            yield say("flaw-turned", table=old.node(), count=turned, all=len(drawn))


def _numbers_of_tables(prose: str, drawn: Sequence[Factor]) -> list[str]:
    entries = {fraction(value) for factor in drawn if _has_fractions(factor) for value in factor.entries.values()}
    written = dict.fromkeys(re.findall(r"(?<![\w.])(?:[0-9]{1,9}\.[0-9]{1,9}\\?%?|[0-9]{1,3}\\?%)", prose))
    values = {each: (number(each.rstrip("\\%")) or 0) / (100 if each.endswith("%") else 1) for each in written}
    return [each for each, value in values.items() if value in entries]


def flaws_of_a_part(problem: Problem, tasks: Sequence[AskedTask]) -> Iterator[Text]:
    if _needs_a_person(tasks[0]):
        yield say("flaw-by-hand")
        return
    if problem.variation:
        yield from _too_few_answers(tasks, is_alone=len(problem.asked_parts) == 1)
    checks: dict[str, Callable[[AskedTask], bool]] = {
        "flaw-certain": _is_certain,
        "flaw-in-the-table": _stands_in_a_table,
        "flaw-rounds-to-zero": _rounds_to_zero,
        "flaw-too-long": _is_too_long,
        "flaw-empty": _is_empty,
        "flaw-near-tie": _is_a_near_tie,
        "flaw-no-trail": _is_seen_at_a_glance,
    }
    for key, applies in checks.items():
        if count := sum(map(applies, tasks)):
            yield _how_often(say(key), count, len(tasks))
    if problem.variation and _never_needs_a_collider(tasks):
        yield say("flaw-no-collider")
    hidden = Counter(identifier for task in tasks for identifier in _hidden_mistakes(task))
    for identifier, count in hidden.items():
        yield _how_often(say("flaw-hidden", mistake=say(f"diagnosis-{identifier}"), id=identifier), count, len(tasks))


def _how_often(flaw: Text, count: int, tried: int) -> Text:
    return flaw if tried == 1 else say("sentences", first=flaw, second=say("flaw-how-often", count=count, all=tried))


def _needs_a_person(task: AskedTask) -> bool:
    try:
        mark(task.question, "1", task.part.rounding)
    except SymbpgmError:
        return True
    return False


def _too_few_answers(tasks: Sequence[AskedTask], is_alone: bool) -> Iterator[Text]:
    """Among several parts, one that is the same for all is no flaw."""
    answers = {inline(short_answer(task, "en"), "en") for task in tasks}
    if len(answers) == 1 and is_alone:
        yield say("flaw-one-answer")
    elif 1 < len(answers) < _FEWEST_ANSWERS and tasks[0].side is None:
        yield say("flaw-few-answers", count=len(answers), all=len(tasks))


def _probability(task: AskedTask) -> Value | None:
    answer = task.question.answer.marked
    is_one = isinstance(answer, Value) and isinstance(answer.subject, tree.Probability) and answer.subject.letter == "P"
    return answer if isinstance(answer, Value) and is_one else None


def _is_certain(task: AskedTask) -> bool:
    answer = _probability(task)
    return answer is not None and answer.exact in (0, 1)


def _stands_in_a_table(task: AskedTask) -> bool:
    """Whether it asks for an entry of a conditional, whatever the numbers are."""
    answer = _probability(task)
    if answer is None or not isinstance(answer.subject, tree.Probability):
        return False
    events, given = set(tree.mentioned(*answer.subject.events)), set(tree.mentioned(*answer.subject.given))
    return any(events == {each.child} and given == set(each.parents) for each in factors_of(answer.model) if each.child)


def _rounds_to_zero(task: AskedTask) -> bool:
    answer = task.question.answer.marked
    shown = as_asked(answer.exact, task.part.rounding) if isinstance(answer, Value) and answer.exact != 0 else None
    return isinstance(shown, tree.Number) and shown.value == 0


def _is_too_long(task: AskedTask) -> bool:
    shown = short_answer(task, "en")
    is_a_number = task.question.answer.marked.has_decimals and isinstance(shown, tree.Node)
    return (
        task.part.rounding.kind == "exact"
        and is_a_number
        and isinstance(shown, tree.Node)
        and len(text(shown)) > _LONGEST_EXACT
    )


def _is_empty(task: AskedTask) -> bool:
    answer = task.question.answer.marked
    return isinstance(answer, Names) and not answer.names


def _is_a_near_tie(task: AskedTask) -> bool:
    """Whether a student who rounds could pick the wrong one of the two entries that move a probability most."""
    if not isinstance(task.question, Sensitivity):
        return False
    sizes = sorted({abs(each.slope) for each in task.question.strongest}, reverse=True)
    return len(sizes) > 1 and sizes[1] > sizes[0] * _NEARLY


def _is_seen_at_a_glance(task: AskedTask) -> bool:
    """Whether the two sides are neighbours, or have no trail between them."""
    statement = separation_in(task)
    if statement is None:
        return False
    edges = set(map(frozenset, task.question.model.edges))
    are_neighbours = any(frozenset((a, b)) in edges for a in statement.left for b in statement.right)
    return are_neighbours or trail_count(task) == 0


def _never_needs_a_collider(tasks: Sequence[AskedTask]) -> bool:
    is_drawn = len({(task.source, task.question.model.edges) for task in tasks}) > 1
    is_d_separation = separation_in(tasks[0]) is not None and tasks[0].question.model.directed
    return is_drawn and is_d_separation and not any(map(needs_a_collider, tasks))


def _hidden_mistakes(task: AskedTask) -> list[str]:
    known = {mistake.id for mistake in task.question.known_mistakes}
    return [identifier for identifier in CLASSIC if identifier in known and identifier not in told_apart(task)]
