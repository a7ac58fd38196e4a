"""A second opinion on a verdict, from the last sentence by itself. Where the two disagree, a person decides."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from symbpgm.marking.checked import Checked
from symbpgm.marking.verdict import Verdict
from symbpgm.marking.weighing import Weighing
from symbpgm.notation import tree
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Mention, is_word
from symbpgm.reading.remarks import topics_of
from symbpgm.reading.segments import Segment
from symbpgm.support.wording import say

_OF_A_REMARK = ("prior", "comparison", "supposition", "open")
Weigh = Callable[[Sequence[Segment]], Weighing]


def with_a_second_opinion(lines: Sequence[Segment], weigh: Weigh) -> Verdict:
    """A text may be right and then end in a wrong answer, or end in the right one where we took another."""
    whole = weigh(lines)
    verdict = whole.verdict()
    is_a_wrong_result = verdict.verdict == "incorrect" and whole.result_is_wrong
    parts = _parted_before_the_last_sentence(whole) if verdict.accepted or is_a_wrong_result else None
    if parts is None:
        return verdict
    rest, last = parts
    ending = weigh([last])
    if is_a_wrong_result:
        disagrees = _is_right(ending) and not _defines_a_name_in_use(ending, whole) and ending.verdict().accepted
        disagrees = disagrees or (_is_of_another_case(ending) and _is_right(weigh(rest)))
    else:
        # If the rest is not right by itself, the last sentence only completes it, as the last row of a table does.
        disagrees = _is_a_wrong_answer(ending) and not _tells_of_members(ending, whole) and _is_right(weigh(rest))
    return whole.to_a_person(say("two-answers")) if disagrees else verdict


def _is_of_another_case(ending: Weighing) -> bool:
    """As "with a = b = 1 this is …" and "if the sensor were faulty, …" are."""
    sets_a_parameter = any(each.chain.sets_a_parameter for each in ending.text.work.checked)
    return sets_a_parameter or ending.text.clauses[0].pieces[0].has("supposition")


def _is_a_wrong_answer(ending: Weighing) -> bool:
    """ "The prior is 0.001" is none, nor "no other edge is needed" or "it has no parents"."""
    clauses = ending.text.clauses
    says_more = any(is_word(piece, "the-rest") for clause in clauses for piece in clause.pieces)
    is_a_remark = any(clause.has(*_OF_A_REMARK) or clause.polarity == "asked" for clause in clauses)
    values = [each for each in ending.text.work.checked if ending.text.is_of_the_answer(each.chain.clause)]
    is_a_remark |= bool(values) and all(each.is_as_it_is_called for each in values)
    is_a_remark |= ending.text.work.setting.is_probability and any(map(_adds_up_to_one, values))
    denies_relatives = ending.question.form == "names" and (ending.given == [] or any(map(_denies_a_tie, clauses)))
    if says_more or is_a_remark or denies_relatives or _is_about_other_variables(ending):
        return False
    return ending.result_is_wrong and ending.verdict().verdict == "incorrect"


def _adds_up_to_one(checked: Checked) -> bool:
    return isinstance(checked.head, tree.Add) and checked.reading.formulas[-1] == tree.ONE


def _tells_of_members(ending: Weighing, whole: Weighing) -> bool:
    """As "D is a co-parent" does, after a set that has D."""
    clauses = ending.text.clauses
    if ending.question.form != "names" or not all(clause.has("member") for clause in clauses):
        return False
    concludes = any(clause.role == "conclusion" or clause.has("answer", "blanket", "only") for clause in clauses)
    return not concludes and set(ending.given) < set(whole.given)


def _denies_a_tie(clause: Clause) -> bool:
    """As "J and M have no other parents" does. Its names are no list."""
    return clause.has("negation") and not topics_of(clause).isdisjoint({"parent", "child", "spouse", "dependent"})


def _is_about_other_variables(ending: Weighing) -> bool:
    """As "the alarm itself has probability 0.761" is, where a burglary is asked about."""
    clauses, setting = ending.text.clauses, ending.text.work.setting
    named = {piece.variable for clause in clauses for piece in clause.pieces if isinstance(piece, Mention)}
    concludes = any(clause.role == "conclusion" or clause.has("answer") for clause in clauses)
    has_parts = setting.is_probability or bool(ending.question.counts_by_variable)
    return has_parts and bool(named) and named.isdisjoint(setting.asked) and not concludes


def _defines_a_name_in_use(ending: Weighing, whole: Weighing) -> bool:
    """As "d = 0.3" does, after "0.12/d"."""
    names = {name for checked in ending.text.work.checked for name in checked.names}
    earlier = (formula for checked in whole.text.work.checked for formula in checked.reading.formulas[1:])
    return any(not names.isdisjoint(formula.walk()) for formula in earlier)


def _is_right(part: Weighing) -> bool:
    return part.result is not None and part.result.accepted


def _parted_before_the_last_sentence(whole: Weighing) -> tuple[list[Segment], Segment] | None:
    lines, clauses = whole.text.lines, whole.text.clauses
    sentence = [clause for clause in clauses if clause.sentence == clauses[-1].sentence]
    segment = sentence[0].segment
    if len(sentence) == len(clauses) or segment.is_from_table or not sentence[0].is_live:
        return None
    start = min(clause.pieces[0].start for clause in sentence)
    earlier = [*lines[: lines.index(segment)], replace(segment, text=segment.text[:start])]
    return earlier, replace(segment, text=segment.text[start:])
