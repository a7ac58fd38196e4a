"""From a student's text to a verdict."""

import contextlib
import math
import re
from collections.abc import Iterator
from typing import Any

from symbpgm.answers.base import CORRECT, Judgement, incorrect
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
from symbpgm.notation.scanner import PastLimit, Scanner
from symbpgm.notation.tree import Node, is_arithmetic
from symbpgm.notation.values import NoValue, to_sympy
from symbpgm.proof.generic import with_drawn_tables
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.questions.question import Question
from symbpgm.reading.lines import Line, Side, UnreadableLine, WorkReader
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
    if (parts := _BRACKETED_END.fullmatch(source)) and (first := _mark_text(question, parts[1], rounding)):
        if _mark_text(question, parts[2], Rounding()) or _mark_text(question, parts[2], rounding):
            return first
        return Verdict(question, Judgement("unreadable", (say("ambiguous-bracket"),)))
    return verdict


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


def diagnosed(question: Question, given: Any, rounding: Rounding) -> Judgement:
    """The question's judgement, with every known mistake that would have given this answer."""
    judgement = question.judge(given, rounding)
    if judgement.verdict != "incorrect" or {"too-few-digits", "not-exact"} & set(judgement.diagnoses):
        return judgement
    matching = [mistake for mistake, answer in question.wrong_answers if answer.matches(given)]
    reasons = (*(mistake.text for mistake in matching), *judgement.reasons)
    return incorrect(*reasons, diagnoses=[*(mistake.id for mistake in matching), *judgement.diagnoses])


def _mark_work(question: Question, source: str, rounding: Rounding, as_answer: TextError) -> Verdict:
    model, answer = question.model, question.answer
    stated = None if question.subject is not None else next(_conclusions(question, source), None)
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
        return Verdict(question, diagnosed(question, stated[0], rounding))
    if stated is not None and not question.needs_numbers:
        return Verdict(question, diagnosed(question, stated[0], rounding))

    def judged(lines: list[Line]) -> Verdict:
        work = Work(question, lines)
        final, last = _final(work, rounding) if stated is None else (diagnosed(question, stated[0], rounding), None)
        if final is None:
            _require_no_doubt(lines, work, as_answer)
            key = "unfinished" if model.has_numbers else "unfinished-graph"
            final = incorrect(say(key), diagnoses=["unfinished"])
        return Verdict(question, _combined(work, final, last), work.marks)

    lines = shorthand.with_own_states(model, lines)
    if verdict := judged(lines):
        return verdict
    others = []
    for reading in shorthand.with_states(question, lines):
        with contextlib.suppress(TextError, NoValue):
            others.append(judged(reading))
    return max(others, key=lambda each: (each.accepted, each.first_wrong_line or math.inf), default=verdict)


def _require_no_doubt(lines: list[Line], work: Work, as_answer: TextError) -> None:
    """The answer may be in a line that could not be read, and then the work must not be called wrong."""
    if not work.chains:
        raise as_answer
    for line in lines:
        if line.doubt and not any(each.status == "wrong" for each in work.marks):
            raise UnreadableLine(line.number, line.doubt)


def _combined(work: Work, final: Judgement, last: Mark | None) -> Judgement:
    marks = work.marks
    if wrong := [each for each in marks if each.status == "wrong"]:
        named = final.diagnoses and not {"unfinished", *_OF_DIGITS} & set(final.diagnoses)
        return incorrect(
            *(final.reasons if named else ()), diagnoses=[*wrong[0].diagnoses, *(final.diagnoses if named else ())]
        )
    if final.verdict == "incorrect" and last is not None and (work.rounded or len(work.chains[-1].sides) == 1):
        last.add("wrong")
        is_early = any(side is not work.chains[-1].sides[-1][0] for side in work.rounded)
        if is_early and not {"too-few-digits", "not-exact"} & set(final.diagnoses):
            return incorrect(say("mistake-rounded-inputs"), diagnoses=["rounded-early", *final.diagnoses])
    if final.accepted and any(each.status == "unknown" for each in marks):
        return Judgement("undecided", (say("some-unchecked"),))
    return final


def _conclusions(question: Question, source: str) -> Iterator[tuple[Any]]:
    """The answer to a question that is no formula, from the last paragraph or the end of one of its lines."""
    paragraph = re.split(r"\n\s*\n", source.strip())[-1]
    for text in [paragraph, *paragraph.splitlines()[::-1][:4]]:
        starts = [0, *(found.end() for found in _LEADS_TO_ANSWER.finditer(text))][:4]
        if isinstance(question.answer.marked, Value | Distribution | Function):
            starts += [found.end() for found in re.finditer("[=≈＝]", text)][-2:]
        for start in starts:
            negated = re.search(r"\b(?:not|no|never)\b|n't|[不非没]", text[:start], re.IGNORECASE)
            try:
                yield from [(question.read(text[start:]),)] if not negated else []
            except TextError:
                continue


def _results(chain: EqualityChain, work: Work) -> list[tuple[Any, Mark]]:
    """The values with which a chain ends, the one that counts first. After an exact value, "≈" is only a courtesy."""
    found: list[tuple[Side, Any, Mark]] = []
    for side, line in reversed(chain.sides):
        if isinstance(side.formula, WrittenTable):
            found.append((side, side.formula, line))
        elif is_arithmetic(formula := work.with_numbers(side.formula)) and side.relation != "∝":
            if found and formula != side.formula:
                break
            found.append((side, Written(formula, to_sympy(formula, work.model.vocabulary)), line))
        else:
            break
    if len(found) > 1 and found[0][0].relation == "≈":
        found[:2] = found[1], found[0]
    return [(value, line) for _, value, line in found]


def _final(work: Work, rounding: Rounding) -> tuple[Judgement | None, Mark | None]:
    """The judgement on the result that the work reaches, or None where it reaches none."""
    question = work.question
    about = [
        chain for chain in work.chains if any(same_term(side.formula, question.subject) for side, _ in chain.sides)
    ]
    if not work.model.has_numbers:
        return (CORRECT if any(_uses_only_tables(chain, work) for chain in about) else None), None
    if isinstance(question.answer, Distribution):
        results = _tables(work, about, question.answer)
    else:
        results = next(filter(None, (_results(chain, work) for chain in reversed(about))), [])
        if not results and work.chains and (results := _results(work.chains[-1], work)):
            head = work.chains[-1].sides[0]
            aside = (
                isinstance(head[0].formula, Node) and not is_arithmetic(head[0].formula) and not head[1].line.defines
            )
            if aside and not any(question.judge(value, rounding).accepted for value, _ in results):
                return None, None
    if not results:
        return None, None
    judged = [(diagnosed(question, value, rounding), line) for value, line in results[:3]]
    counted = results[0] if work.chains[-1].sides[-1][0].relation != "≈" else results[:2][-1]
    fallback = next(pair for pair, result in zip(judged, results, strict=False) if result is counted)
    return next((pair for pair in judged if pair[0].accepted), fallback)


def _uses_only_tables(chain: EqualityChain, work: Work) -> bool:
    """With no numbers, the end is a formula in the model's own factors, or in those that the work has defined."""
    last = chain.sides[-1][0].formula
    terms = [part for part in last.walk() if isinstance(part, tree.Probability)] if isinstance(last, Node) else []
    return len(chain.sides) > 1 and all(
        work.judge.table_for(term) or (term == tree.Z != work.question.subject) for term in terms
    )


def _tables(work: Work, about: list[EqualityChain], answer: Distribution) -> list[tuple[Any, Mark]]:
    """A vector at the end of the main chain, or else the entries as the work finds them one by one."""
    for chain in reversed(about or work.chains[-1:]):
        if vectors := [pair for pair in _results(chain, work) if isinstance(pair[0], WrittenTable)]:
            return vectors
    cells, last = {}, None
    for chain in work.chains:
        for row in answer.cells:
            states = {tree.Var(name): state for name, state in zip(answer.variables, row, strict=True)}
            in_table = chain in about and chain.states == states
            if (in_table or any(same_term(side.formula, answer.entry(row)) for side, _ in chain.sides[:2])) and (
                found := _results(chain, work)
            ):
                cells[row], last = found[0]
    return [(WrittenTable(cells), last)] if last is not None and len(cells) == len(answer.cells) else []
