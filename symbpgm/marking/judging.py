"""From a student's text to a verdict."""

import contextlib
import math
import re
from typing import NamedTuple

from symbpgm.answers.base import CORRECT, Judgement, Reading, incorrect
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.function import Function
from symbpgm.answers.table_reading import WrittenTable
from symbpgm.answers.value import Value, Written
from symbpgm.exact.rounding import Rounding
from symbpgm.marking import shorthand
from symbpgm.marking.reasons import same_term
from symbpgm.marking.verdict import Verdict
from symbpgm.marking.work import EqualityChain, Mark, Work
from symbpgm.model.kinds import UndirectedGraph
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.scanner import PastLimit, Scanner
from symbpgm.notation.tree import Node, is_arithmetic
from symbpgm.notation.values import NoValue, to_sympy
from symbpgm.proof.generic import with_drawn_tables
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.questions.question import Question
from symbpgm.reading.lines import Line, UnreadableLine, WorkReader
from symbpgm.support.errors import LimitError, TextError
from symbpgm.support.limits import TEXT_LENGTH
from symbpgm.support.wording import say

_LOOKS_LIKE_WORK = re.compile(r"[=≈∝＝\n]|\b(?:P|p|Pr|Z)\s*[(\[（]|Σ|sum_|\\sum|^\s*Z\s*$|\S\s+\S+\s")
_LEADS_TO_ANSWER = re.compile(r"(?:\bis |\bare |[:：]\s*|是 ?)")
_COURTESIES = re.compile(
    r"^\s*(?:(?:final )?(?:answer|ans|solution)\s*[:：=]|答案?[:：是为]|解[:：]|P\s*(?=[=≈][^=≈]*$))"
    r"|(?:^|(?<=[=≈:：]))\s*(?:about|approx(?:imately|\.)?|roughly|大?约[为是]?)(?=\s*[-.0-9])"
    r"|(?<=[0-9])\s*(?:\.\.\.|…|\(rounded\)|(?:assignments|models|parameters|solutions)\.?|个)\s*$",
    re.IGNORECASE,
)
_TIMES = re.compile(r"(?<=[0-9)]) ?x ?(?=[0-9(])")
_BRACKETED_END = re.compile(r"(.*[0-9%])\s+[(（]([^a-z\n]{1,200})[)）]\.?\s*", re.DOTALL)
_OF_DIGITS = {"too-few-digits", "not-exact", "rounding"}


class _Conclusion(NamedTuple):
    """An answer that was found in a longer text. It may itself be None or false."""

    given: Reading


class _Result(NamedTuple):
    """A value that the work reaches, and the mark of its line."""

    value: Written | WrittenTable
    mark: Mark


def mark(question: Question, source: str, rounding: Rounding) -> Verdict:
    _ = question.answer  # a bad question is the caller's error, whatever the answer is
    verdict = _mark_text(question, source, rounding)
    if verdict.accepted or len(source) > TEXT_LENGTH:
        return verdict
    if verdict.verdict == "unreadable" and (bare := _without_courtesies(question, source)) != source:
        # The digits of 0.666... are cut off, and not badly rounded.
        other = _mark_text(question, bare, rounding)
        if other.accepted or (other.verdict == "incorrect" and not _OF_DIGITS & set(other.diagnoses)):
            return other
    # 0.708 (70.8%) reads as a product, and is more likely the same value twice.
    parts = _BRACKETED_END.fullmatch(source)
    if not parts:
        return verdict
    value, in_brackets = parts.groups()
    first = _mark_text(question, value, rounding)
    if not first.accepted:
        return verdict
    if _mark_text(question, in_brackets, Rounding()).accepted or _mark_text(question, in_brackets, rounding).accepted:
        return first
    return Verdict(question, Judgement("unreadable", (say("ambiguous-bracket"),)))


def _without_courtesies(question: Question, source: str) -> str:
    names = question.model.vocabulary
    bare = _COURTESIES.sub("", source)
    return bare if names.variable("x") or names.parameter_index.find("x") else _TIMES.sub(" * ", bare)


def _mark_text(question: Question, source: str, rounding: Rounding) -> Verdict:
    try:
        if Scanner(source).done():
            raise TextError(say("blank"), "", 0)
        try:
            given = question.read(source)
        except PastLimit:
            raise
        except TextError as error:
            return _mark_work(question, source, rounding, error)
        return Verdict(question, diagnosed(question, given, rounding))
    except TextError as error:
        return Verdict(question, Judgement("unreadable", (error.reason,)), pointer=error.pointer)
    except NoValue as error:
        return Verdict(question, Judgement("unreadable", (error.reason,)))
    except (LimitError, CannotCheck):
        return Verdict(question, Judgement("undecided", (say("line-unchecked", reason=say("cannot-afford")),)))


def diagnosed(question: Question, given: Reading, rounding: Rounding) -> Judgement:
    """The question's judgement, with every known mistake that would have given this answer."""
    judgement = question.judge(given, rounding)
    if judgement.verdict != "incorrect" or {"too-few-digits", "not-exact"} & set(judgement.diagnoses):
        return judgement
    matching = [mistake for mistake, answer in question.wrong_answers if answer.matches(given)]
    reasons = (*(mistake.text for mistake in matching), *judgement.reasons)
    return incorrect(*reasons, diagnoses=[*(mistake.id for mistake in matching), *judgement.diagnoses])


def _mark_work(question: Question, source: str, rounding: Rounding, as_answer: TextError) -> Verdict:
    model, answer = question.model, question.answer
    stated = _conclusion(question, source) if question.subject is None else None
    if not _LOOKS_LIKE_WORK.search(source) or (question.subject is None and stated is None):
        raise as_answer
    named = with_drawn_tables(model) if isinstance(model, UndirectedGraph) else model
    try:
        lines = WorkReader(named, answer if isinstance(answer, Distribution) else None).read(source)
    except TextError:
        if as_answer.reason.key in ("missing-entry", "wrong-count", "repeated-entry"):
            raise as_answer from None
        if stated is None:
            raise
        return Verdict(question, diagnosed(question, stated.given, rounding))
    if stated is not None and not question.needs_numbers:
        return Verdict(question, diagnosed(question, stated.given, rounding))

    def judged(lines: list[Line]) -> Verdict:
        work = Work(question, lines)
        if stated is None:
            final, last = _final(work, rounding)
        else:
            final, last = diagnosed(question, stated.given, rounding), None
        if final is None:
            _require_no_doubt(lines, work, as_answer)
            key = "unfinished" if model.has_numbers else "unfinished-graph"
            final = incorrect(say(key), diagnoses=["unfinished"])
        return Verdict(question, _combined(work, final, last), work.marks)

    lines = shorthand.with_own_states(model, lines)
    verdict = judged(lines)
    if verdict.accepted:
        return verdict
    others = []
    for reading in shorthand.with_states(question, lines):
        with contextlib.suppress(TextError, NoValue):
            others.append(judged(reading))
    # Of the other readings, the kindest counts: one that is accepted, or else the one that goes wrong latest.
    return max(others, key=lambda each: (each.accepted, each.first_wrong_line or math.inf), default=verdict)


def _require_no_doubt(lines: list[Line], work: Work, as_answer: TextError) -> None:
    """The answer may be in a line that could not be read, and then the work must not be called wrong."""
    if not work.chains:
        raise as_answer
    for line in lines:
        if line.doubt and not any(each.status == "wrong" for each in work.marks):
            raise UnreadableLine(line.number, line.doubt)


def _combined(work: Work, final: Judgement, last: Mark | None) -> Judgement:
    """One judgement from those on the lines and on the result. A wrong line outweighs a right result."""
    marks = work.marks
    if wrong := [each for each in marks if each.status == "wrong"]:
        names_a_mistake = final.diagnoses and not {"unfinished", *_OF_DIGITS} & set(final.diagnoses)
        if names_a_mistake:
            return incorrect(*final.reasons, diagnoses=[*wrong[0].diagnoses, *final.diagnoses])
        return incorrect(diagnoses=wrong[0].diagnoses)
    if final.verdict == "incorrect" and last is not None and (work.rounded or len(work.chains[-1].sides) == 1):
        last.add("wrong")
        is_early = any(side is not work.chains[-1].last for side in work.rounded)
        if is_early and not {"too-few-digits", "not-exact"} & set(final.diagnoses):
            return incorrect(say("mistake-rounded-inputs"), diagnoses=["rounded-early", *final.diagnoses])
    if final.accepted and any(each.status == "unknown" for each in marks):
        return Judgement("undecided", (say("some-unchecked"),))
    return final


def _conclusion(question: Question, source: str) -> _Conclusion | None:
    """The answer to a question that is no formula, from the last paragraph or the end of one of its lines."""
    paragraph = re.split(r"\n\s*\n", source.strip())[-1]
    for text in [paragraph, *paragraph.splitlines()[::-1][:4]]:
        starts = [0, *(found.end() for found in _LEADS_TO_ANSWER.finditer(text))][:4]
        if isinstance(question.answer.marked, Value | Distribution | Function):
            starts += [found.end() for found in re.finditer("[=≈＝]", text)][-2:]
        for start in starts:
            negated = re.search(r"\b(?:not|no|never)\b|n't|[不非没]", text[:start], re.IGNORECASE)
            if not negated:
                with contextlib.suppress(TextError):
                    return _Conclusion(question.read(text[start:]))
    return None


def _results(chain: EqualityChain, work: Work) -> list[_Result]:
    """The values with which a chain ends, the one that counts first. After an exact value, "≈" is only a courtesy."""
    found: list[_Result] = []
    for side, line_mark in reversed(chain.sides):
        if isinstance(side.formula, WrittenTable):
            found.append(_Result(side.formula, line_mark))
            continue
        formula = work.with_numbers(side.formula)
        if not is_arithmetic(formula) or side.relation == "∝":
            break
        if found and formula != side.formula:
            break
        found.append(_Result(Written(formula, to_sympy(formula, work.model.vocabulary)), line_mark))
    if len(found) > 1 and chain.last.relation == "≈":
        found[0], found[1] = found[1], found[0]
    return found


def _final(work: Work, rounding: Rounding) -> tuple[Judgement | None, Mark | None]:
    """The judgement on the result that the work reaches, or None where it reaches none."""
    question = work.question
    about = [chain for chain in work.chains if chain.has_side(question.subject)]
    if not work.model.has_numbers:
        is_finished = any(_uses_only_tables(chain, work) for chain in about)
        return (CORRECT if is_finished else None), None
    if isinstance(question.answer, Distribution):
        results = _tables(work, about, question.answer)
    else:
        results = _values(work, about, rounding)
    if not results:
        return None, None
    judged = [(diagnosed(question, result.value, rounding), result.mark) for result in results[:3]]
    for judgement, line_mark in judged:
        if judgement.accepted:
            return judgement, line_mark
    if len(judged) > 1 and work.chains[-1].last.relation == "≈":
        return judged[1]
    return judged[0]


def _values(work: Work, about: list[EqualityChain], rounding: Rounding) -> list[_Result]:
    """The end of the last chain about the question that has one, or else the end of the work."""
    for chain in reversed(about):
        if results := _results(chain, work):
            return results
    if not work.chains:
        return []
    results = _results(work.chains[-1], work)
    head, head_mark = work.chains[-1].sides[0]
    is_aside = isinstance(head.formula, Node) and not is_arithmetic(head.formula) and not head_mark.line.defines
    if is_aside and not any(work.question.judge(result.value, rounding).accepted for result in results):
        return []
    return results


def _uses_only_tables(chain: EqualityChain, work: Work) -> bool:
    """With no numbers, the end is a formula in the model's own factors, or in those that the work has defined."""
    last = chain.last.formula
    terms = [part for part in last.walk() if isinstance(part, tree.Probability)] if isinstance(last, Node) else []
    may_use_z = work.question.subject != tree.Z
    return len(chain.sides) > 1 and all(work.judge.table_for(term) or (may_use_z and term == tree.Z) for term in terms)


def _tables(work: Work, about: list[EqualityChain], answer: Distribution) -> list[_Result]:
    """A vector at the end of the main chain, or else the entries as the work finds them one by one."""
    for chain in reversed(about or work.chains[-1:]):
        if vectors := [result for result in _results(chain, work) if isinstance(result.value, WrittenTable)]:
            return vectors
    cells: dict[Words, Reading] = {}
    last = None
    for chain in work.chains:
        for row in answer.cells:
            states = {tree.Var(name): state for name, state in zip(answer.variables, row, strict=True)}
            in_table = chain in about and chain.states == states
            is_entry = in_table or any(same_term(side.formula, answer.entry(row)) for side, _ in chain.sides[:2])
            if is_entry and (found := _results(chain, work)):
                cells[row], last = found[0]
    if last is None or len(cells) != len(answer.cells):
        return []
    return [_Result(WrittenTable(cells), last)]
