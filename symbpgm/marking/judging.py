"""From a student's text to a verdict: segment it, make claims, account for everything, and judge."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from symbpgm.answers.base import Judgement, Reading, incorrect, worst
from symbpgm.answers.value import Written
from symbpgm.exact.rounding import Rounding
from symbpgm.marking import requirements
from symbpgm.marking.finding import ReadText, is_our_own_key, read_text, setting_of, whole_answer
from symbpgm.marking.found import Found
from symbpgm.marking.marks import Mark
from symbpgm.marking.read_as import read_as
from symbpgm.marking.remarks import Remarks, miscounted_tables, misstated_fraction
from symbpgm.marking.self_checks import self_check
from symbpgm.marking.verdict import Verdict
from symbpgm.notation.scanner import PastLimit, Scanner
from symbpgm.notation.values import NoValue
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.questions.question import Question
from symbpgm.reading.segments import segments
from symbpgm.support.errors import LimitError, SymbpgmError, TextError
from symbpgm.support.wording import Text, say

_TOO_COARSE = {"too-few-digits", "not-exact"}


def mark(question: Question, source: str, rounding: Rounding, require: str | None = None) -> Verdict:
    _ = question.answer  # a bad question is the caller's error, whatever the answer is
    try:
        verdict = _mark(question, source, rounding, require)
    except TextError as error:
        verdict = Verdict(question, Judgement("unreadable", (for_a_student(error.reason),)), pointer=error.pointer)
    except NoValue as error:
        verdict = Verdict(question, Judgement("unreadable", (error.reason,)))
    except (LimitError, CannotCheck, RecursionError):
        verdict = Verdict(question, Judgement("undecided", (say("line-unchecked", reason=say("cannot-afford")),)))
    except SymbpgmError:  # only a person can mark this question
        if not is_our_own_key(question, source, needs_steps=bool(require)):
            raise
        verdict = Verdict(question, Judgement("undecided"))
    may_be_our_key = verdict.verdict != "incorrect" or "\n" in source.strip()
    if not verdict.accepted and may_be_our_key and is_our_own_key(question, source, needs_steps=bool(require)):
        return Verdict(question, Judgement("correct"), understood=say("read-as-the-key"))
    return verdict


def for_a_student(reason: Text) -> Text:
    """An author is told to declare a symbol. A student cannot."""
    if reason.key != "unknown-name":
        return reason
    declared = reason.slots["declared"]
    known = declared.slots["known"] if isinstance(declared, Text) else ()
    return Text(reason.key, {**reason.slots, "declared": say("symbols-are" if known else "no-symbols", known=known)})


def _mark(question: Question, source: str, rounding: Rounding, require: str | None) -> Verdict:
    if Scanner(source).done():
        raise TextError(say("blank"), "", 0)
    setting = setting_of(question)
    lines = segments(source, setting)
    try:
        given = whole_answer(question, lines)
    except PastLimit:
        raise
    except TextError as error:
        return _verdict(question, read_text(question, lines, setting), rounding, require, error)
    judgement = diagnosed(question, given, rounding)
    if judgement.verdict == "incorrect" and len(lines) > 1 and setting.wants_numbers:
        by_line = _verdict(
            question, read_text(question, lines, setting), rounding, require, TextError(say("blank"), "", 0)
        )
        if by_line.verdict == "incorrect" and by_line.first_wrong_line:
            return by_line
    if judgement.accepted and require:
        judgement = requirements.of_a_bare_answer(question, given, judgement, require, lines, setting)
    return Verdict(question, _with_a_check(question, given, judgement), understood=understood(question, given))


def understood(question: Question, given: Reading) -> object:
    return read_as(given, question.answer.marked, question.form == "order")


def diagnosed(question: Question, given: Reading, rounding: Rounding) -> Judgement:
    """The question's judgement, with every known mistake that would have given this answer."""
    judgement = question.judge(given, rounding)
    if judgement.verdict != "incorrect" or _TOO_COARSE & set(judgement.diagnoses):
        return judgement
    matching = [mistake for mistake, answer in question.wrong_answers if answer.matches(given)]
    is_named_already = {mistake.id for mistake in matching} >= set(judgement.diagnoses) and judgement.diagnoses
    reasons = (*(mistake.text for mistake in matching), *(() if is_named_already else judgement.reasons))
    return incorrect(*reasons, diagnoses=[*(mistake.id for mistake in matching), *judgement.diagnoses])


def _with_a_check(question: Question, given: Reading, judgement: Judgement) -> Judgement:
    """Feedback is never a bare "Incorrect"."""
    only_points = all(
        reason.key in ("wrong-entry", "wrong-part", "something-missing", "wrong-proportions")
        for reason in judgement.reasons
    )
    if judgement.verdict == "incorrect" and not judgement.diagnoses and only_points:
        return replace(judgement, reasons=(*judgement.reasons, self_check(question, given)))
    return judgement


def _to_a_person(reason: Text) -> Judgement:
    return Judgement("unreadable", (reason,))


def _on_the_answers(question: Question, found: Found, rounding: Rounding) -> tuple[Judgement, Reading]:
    """The judgement on all that is offered as the answer, and the one of those that it is about."""
    judged = [(question.judge(given, rounding), given) for given in found.answers[-20:]]
    accepted = [each for each in judged if each[0].accepted]
    # "0.284, or roughly 0.3" is one answer, and its best form counts.
    against = [
        each for each in judged if not each[0].accepted and not (accepted and _TOO_COARSE & set(each[0].diagnoses))
    ]
    if len(found.answers) > len(judged) and not all(_is_the_same(each, found.answers[-1]) for each in found.answers):
        return _to_a_person(say("two-answers")), found.answers[-1]
    if not against:
        best = min(accepted, key=lambda each: each[0].verdict != "correct")
        return best
    last = against[-1][1]
    if accepted:
        return _to_a_person(say("two-answers")), last
    if worst(judgement for judgement, _ in against).verdict != "incorrect":
        return against[-1][0], last
    return diagnosed(question, last, rounding), last


def _is_the_same(one: Reading, other: Reading) -> bool:
    return bool(one.value == other.value if isinstance(one, Written) else one == other)


def _may_be_meant_rightly(question: Question, found: Found, rounding: Rounding) -> bool:
    return any(question.judge(given, rounding).accepted for given in found.other_readings[-40:])


def _verdict(
    question: Question, text: ReadText, rounding: Rounding, require: str | None, as_a_whole: TextError
) -> Verdict:
    found = text.found
    marks = list(text.work.marks.values())
    wrong = [each for each in marks if each.status == "wrong"]
    given: Reading = None
    judgement: Judgement | None = None
    if text.is_finished_formula:
        judgement = Judgement("correct")
        found = Found()
    elif found.answers:
        judgement, given = _on_the_answers(question, found, rounding)

    def verdict(judgement: Judgement, pointer: str = "") -> Verdict:
        shown = understood(question, given) if found.answers else text.formula_reached
        made = Verdict(question, judgement, marks if text.has_work or len(marks) > 1 else (), pointer, shown)
        made._credited = marks
        return made

    def set_aside(judgement: Judgement, pointer: str = "") -> Verdict:
        """For a person. No line is called wrong where the answer as a whole is not."""
        for each in wrong:
            each.status = "unknown"
        return verdict(judgement, pointer)

    if text.is_in_doubt:
        return set_aside(_to_a_person(say("is-hedged" if found.answers else "no-answer-found")))
    if judgement and judgement.verdict == "unreadable":
        return set_aside(judgement)
    is_wrong = judgement is not None and judgement.verdict == "incorrect"
    if found.objection and (found.answers or not wrong):
        is_of_a_form = (
            not found.answers
            and not text.has_prose
            and as_a_whole.reason.key in ("missing-entry", "wrong-count", "repeated-entry")
        )
        return set_aside(_to_a_person(as_a_whole.reason if is_of_a_form else found.objection))
    unread = text.unread
    if (
        unread
        and not (wrong and is_wrong)
        and not (
            is_wrong
            and not found.other_readings
            and all(each.clause.segment.line < (found.line or 0) for each in unread)
        )
    ):
        error = unread[0].error if text.has_prose or text.has_work or len(marks) > 1 else as_a_whole
        reason = for_a_student(error.reason)
        if len(marks) > 1:
            reason = say("on-line", line=unread[0].clause.segment.line, reason=reason)
        if not wrong or any(each.clause.segment.line >= wrong[0].line for each in unread) or judgement is not None:
            return set_aside(_to_a_person(reason), error.pointer)
    if judgement is None and not wrong:
        if text.is_unfinished:
            return verdict(
                incorrect(
                    say("unfinished" if question.model.has_numbers else "unfinished-graph"), diagnoses=["unfinished"]
                )
            )
        if text.has_prose or isinstance(question.answer.marked.value, bool):
            return verdict(_to_a_person(say("yes-or-no" if question.proposition else "no-answer-found")))
        return verdict(_to_a_person(for_a_student(as_a_whole.reason)), as_a_whole.pointer)
    if wrong:
        if question.proposition and judgement and judgement.accepted:
            return verdict(incorrect(say("right-but-reason"), diagnoses=["false-reason", *wrong[0].diagnoses]))
        return verdict(_with_a_wrong_line(wrong, judgement))
    assert judgement is not None
    if is_wrong:
        if found.unsure or _may_be_meant_rightly(question, found, rounding):
            return verdict(_to_a_person(found.unsure or say("two-answers")))
        judgement = _with_early_rounding(text, judgement)
        if found.line and (text.has_work or len(marks) > 1):
            cause = next(itertools.chain(miscounted_tables(question, text.work), misstated_fraction(text.work)), None)
            text.work.marks[cause.line if cause else found.line].add("wrong", cause.why if cause else None)
        return verdict(_with_a_check(question, given, judgement))
    if found.doubt:
        return verdict(_to_a_person(found.doubt))
    if judgement.accepted and any(each.status == "unknown" for each in marks):
        return verdict(Judgement("undecided", (say("some-unchecked"),)))
    remark = Remarks(question, text.clauses, text.work).first_false() if judgement.accepted else None
    if remark and remark.is_certain:
        text.work.marks[remark.line].add("wrong", remark.why)
        return verdict(incorrect(say("right-but-reason"), remark.why, diagnoses=["false-reason"]))
    if judgement.accepted:
        judgement = requirements.of_the_text(question, given, judgement, require, text)
    if remark and judgement.accepted:
        return verdict(Judgement("undecided", (remark.why,)))
    return verdict(judgement)


def _with_a_wrong_line(wrong: Sequence[Mark], final: Judgement | None) -> Judgement:
    """A wrong line outweighs a right result."""
    names_a_mistake = final and final.diagnoses and not {"rounding", *_TOO_COARSE} & set(final.diagnoses)
    if final and (names_a_mistake or (final.diagnoses and not wrong[0].diagnoses)):
        return incorrect(*final.reasons, diagnoses=[*wrong[0].diagnoses, *final.diagnoses])
    return incorrect(diagnoses=wrong[0].diagnoses)


def _with_early_rounding(text: ReadText, judgement: Judgement) -> Judgement:
    links = [link for checked in text.work.checked for link in checked.links]
    is_early = any(link.truth == "rounded" for link in links[:-1])
    about_the_question = any(
        checked.has_side(text.work.setting.subject) and checked.links for checked in text.work.checked
    )
    if (
        is_early
        and about_the_question
        and not _TOO_COARSE & set(judgement.diagnoses)
        and set(judgement.diagnoses) <= {"rounding", "rounded-early"}
    ):
        return incorrect(say("mistake-rounded-inputs"), diagnoses=["rounded-early", *judgement.diagnoses])
    return judgement
