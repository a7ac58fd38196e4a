"""The verdict on a text that has been read. Where the reading is in doubt, it is neither accepted nor called wrong."""

import itertools
from collections.abc import Iterator, Sequence

import sympy

from symbpgm.answers.base import CORRECT, Judgement, Reading, incorrect, worst
from symbpgm.answers.value import Value, Written
from symbpgm.exact.rounding import Rounding
from symbpgm.marking import misread_lines, requirements
from symbpgm.marking.accounting.case_counts import miscounted_cases, misforced_values
from symbpgm.marking.accounting.changes import false_start
from symbpgm.marking.accounting.days import may_end_in_the_last_day, misdated_beliefs
from symbpgm.marking.accounting.loose_numbers import first_unexplained
from symbpgm.marking.accounting.moments import misstated_marginals, misstated_precisions, misstated_stages
from symbpgm.marking.accounting.near_misses import near_miss
from symbpgm.marking.accounting.sample_weights import misstated_factors
from symbpgm.marking.accounting.terms_of_sums import cancelling_slips
from symbpgm.marking.asked import shape_of
from symbpgm.marking.bearing import doubts_in_words
from symbpgm.marking.confirming.unconfirmed import first_unconfirmed
from symbpgm.marking.diagnosing import diagnosed, for_a_student, is_too_coarse, with_a_check
from symbpgm.marking.found import Found
from symbpgm.marking.misnaming import miscalled_values
from symbpgm.marking.read_as import read_as
from symbpgm.marking.remarks import Remarks
from symbpgm.marking.rows_of_work import doubtful_rows, rows_out_of_step
from symbpgm.marking.standing import values_of
from symbpgm.marking.stated_orders import has_an_unread_order
from symbpgm.marking.stated_parts import FalseRemark, miscounted_tables, misstated_fraction, misvalued_names
from symbpgm.marking.sureness import may_be_misread
from symbpgm.marking.texts import ReadText
from symbpgm.marking.unknowns import has_a_number_in_words, unknowns_beside_the_answer
from symbpgm.marking.verdict import Verdict
from symbpgm.marking.waypoints import any_off_the_way, first_off_the_way, misvalued_paths
from symbpgm.marking.written_values import written_value
from symbpgm.questions.question import Question
from symbpgm.support.errors import TextError, clipped
from symbpgm.support.wording import Text, say

_MOST_ANSWERS = 20
_LONGEST_QUOTATION = 80
_MOST_OTHER_READINGS = 40
_LIKE_A_MISREADING = {"complement", "states-reversed", "transposed-table", "too-few-digits"}
_FAULTS_OF_A_TABLE = ("missing-entry", "wrong-count", "repeated-entry")


def _unreadable(reason: Text) -> Judgement:
    return Judgement("unreadable", (reason,))


class Weighing:
    """`as_a_whole` is why the text could not be read as one piece of mathematics, which says most where it is one."""

    def __init__(self, text: ReadText, rounding: Rounding, require: str | None, as_a_whole: TextError) -> None:
        self.text = text
        self.question = text.question
        self.rounding = rounding
        self.require = require
        self.as_a_whole = as_a_whole
        self.marks = list(text.work.marks.values())
        self.wrong_lines = [mark for mark in self.marks if mark.status == "wrong"]
        self.found = Found() if text.formula_reached else text.found
        self.given: Reading = None
        self.result = CORRECT if text.formula_reached else None
        """The judgement on the final answer alone, if there is one."""
        if self.found.answers:
            self.result, self.given = _on_the_answers(self.question, self.found.answers, rounding)

    @property
    def result_is_wrong(self) -> bool:
        return self.result is not None and self.result.verdict == "incorrect"

    @property
    def _has_lines(self) -> bool:
        return self.text.has_work or len(self.marks) > 1

    def verdict(self) -> Verdict:
        if reason := self._why_unclear():
            return self.to_a_person(reason)
        if (self.wrong_lines or self.result_is_wrong) and may_end_in_the_last_day(self.text):
            return self.to_a_person(say("no-answer-found"))
        if self.text.unread and not self._is_wrong_whatever_is_unread():
            return self._on_what_is_unread()
        if self.wrong_lines and (reason := self._why_it_may_be_misread()):
            return self.to_a_person(reason)
        if self.wrong_lines:
            return self._as_verdict(self._on_a_wrong_line())
        if self.result is None:
            return self._on_no_answer()
        if self.result_is_wrong:
            return self._as_verdict(self._on_a_wrong_result(self.result))
        return self._as_verdict(self._on_the_rest(self.result))

    def _as_verdict(self, judgement: Judgement, pointer: str = "") -> Verdict:
        understood = read_as(self.question, self.given) if self.found.answers else self.text.formula_reached
        given = self.given if self.found.answers else None
        return Verdict(self.question, judgement, self.marks, pointer, understood, self._has_lines, given)

    def to_a_person(self, reason: Text, pointer: str = "") -> Verdict:
        """No line is called wrong where the answer as a whole is not."""
        for mark in self.wrong_lines:
            mark.status = "unknown"
        return self._as_verdict(_unreadable(reason), pointer)

    def _why_unclear(self) -> Text | None:
        """Where the answer is hedged or denied, or is one of several."""
        found = self.found
        if self.text.is_in_doubt:
            return say("is-hedged" if found.answers else "no-answer-found")
        if any(piece.is_sign("?") for clause in found.clauses for piece in clause.pieces):
            return say("is-hedged")
        if found.answers and has_an_unread_order(self.text):
            return say("order-in-doubt")
        if self.result and self.result.verdict == "unreadable":
            return self.result.reasons[0]
        if not found.objection or (self.wrong_lines and not found.answers):
            return None
        is_a_bare_table = not found.answers and not self.text.has_prose
        if is_a_bare_table and self.as_a_whole.reason.key in _FAULTS_OF_A_TABLE:
            return self.as_a_whole.reason
        return found.objection

    def _on_what_is_unread(self) -> Verdict:
        first = self.text.unread[0]
        is_one_formula = not self.text.has_prose and not self._has_lines and "P(" not in first.piece.text
        error = self.as_a_whole if is_one_formula else first.error
        reason = for_a_student(error.reason)
        if len(self.marks) > 1:
            reason = say("on-line", line=first.clause.segment.line, reason=reason)
        if first.clause.segment.line == self.found.line:
            self.found = Found()  # a part of a formula is not what was meant
        return self.to_a_person(reason, error.pointer)

    def _is_wrong_whatever_is_unread(self) -> bool:
        """What was not read may be a correction, unless it comes before the fault, or there are two faults."""
        last_unread = max(each.clause.segment.line for each in self.text.unread)
        if self.result is None:
            return bool(self.wrong_lines) and last_unread < self.wrong_lines[0].line
        ends_in_its_answer = not self.found.other_readings and last_unread < (self.found.line or 0)
        return self.result_is_wrong and (bool(self.wrong_lines) or ends_in_its_answer)

    def _why_it_may_be_misread(self) -> Text | None:
        may_be_true = misread_lines.is_of_a_special_case(self.text) or misread_lines.goes_on_in_words(self.text)
        if may_be_true or self._may_be_right_of_the_evidence():
            return say("line-in-doubt", line=self.wrong_lines[0].line)
        if self.result_is_wrong and misread_lines.may_have_the_right_answer(self.text, self.wrong_lines):
            return say("no-answer-found")
        if self.result is None:
            is_no_value = not self.text.work.setting.wants_numbers or self.question.form == "policy"
            may_be_right = is_no_value and misread_lines.has_no_plain_slip(self.text, self.wrong_lines)
            return say("no-answer-found") if may_be_right or misread_lines.holds_the_right_values(self.text) else None
        return misread_lines.before_a_right_answer(self.text, self.wrong_lines) if self.result.accepted else None

    def _may_be_right_of_the_evidence(self) -> bool:
        may_be_misread = misread_lines.may_have_the_evidence_by_its_letter(self.text)
        return may_be_misread and misread_lines.holds_the_right_values(self.text)

    def _may_have_an_answer(self) -> bool:
        return has_a_number_in_words(self.text) or misread_lines.holds_the_right_values(self.text)

    def _on_no_answer(self) -> Verdict:
        question = self.question
        if self.text.is_unfinished and not self._may_have_an_answer():
            reason = say("unfinished" if question.model.has_numbers else "unfinished-graph")
            mistake = self._mistake_in_the_last_value()
            return self._as_verdict(incorrect(reason, *mistake.reasons, diagnoses=["unfinished", *mistake.diagnoses]))
        if self.text.has_prose or self.text.has_work or isinstance(question.answer.marked.value, bool):
            return self.to_a_person(say("yes-or-no" if question.proposition else "no-answer-found"))
        return self.to_a_person(for_a_student(self.as_a_whole.reason), self.as_a_whole.pointer)

    def _mistake_in_the_last_value(self) -> Judgement:
        """Work that stops at P(B=t | A=t), where more was given, has most likely left that out on purpose."""
        work = self.text.work
        valued = [each for each in work.checked if values_of(each) and not each.reading.is_vector]
        if not valued or not isinstance(shape_of(self.question), Value):
            return incorrect()
        last = written_value(valued[-1], work.setting)
        known = self.question.wrong_answers
        matching = [mistake for mistake, answer in known if mistake.id == "evidence-ignored" and answer.matches(last)]
        return incorrect(*(each.text for each in matching), diagnoses=[each.id for each in matching])

    def _on_a_wrong_line(self) -> Judgement:
        """A wrong line outweighs a right result."""
        of_the_line, result = self.wrong_lines[0].diagnoses, self.result
        self._blame_an_earlier_line()
        if result and result.accepted and self.question.proposition:
            notes = [] if self._has_lines else self.wrong_lines[0].notes
            return incorrect(say("right-but-reason"), *notes, diagnoses=["false-reason", *of_the_line])
        if result and result.diagnoses:
            is_only_rounding = "rounding" in result.diagnoses or is_too_coarse(result)
            if not (is_only_rounding and of_the_line):
                return incorrect(*result.reasons, diagnoses=[*of_the_line, *result.diagnoses])
        return incorrect(*([] if self._has_lines else self.wrong_lines[0].notes), diagnoses=of_the_line)

    def _on_a_wrong_result(self, result: Judgement) -> Judgement:
        found, work = self.found, self.text.work
        if found.unsure:
            return _unreadable(found.unsure)
        if misread_lines.may_go_on_to_another_answer(self.text):
            return _unreadable(say("no-answer-found"))
        is_a_known_mistake = bool(set(result.diagnoses) - _LIKE_A_MISREADING)
        if not is_a_known_mistake and (word := next(unknowns_beside_the_answer(self.text), None)):
            return _unreadable(say("word-not-understood", word=word))
        if may_be_misread(self.text, is_a_known_mistake):
            return _unreadable(say("may-be-misread"))
        others = found.other_readings[-_MOST_OTHER_READINGS:]
        if any(self.question.judge(given, self.rounding).accepted for given in others):
            return _unreadable(say("two-answers"))
        if self._was_rounded_early(result):
            result = incorrect(say("mistake-rounded-inputs"), diagnoses=["rounded-early", *result.diagnoses])
        if found.line and self._has_lines:
            cause = self._first_cause()
            if cause:
                work.marks[cause.line].add("wrong", cause.why)
                result = incorrect() if is_too_coarse(result) else result  # it is near the answer only by chance
            else:
                work.marks[self._where_the_result_begins(result)].add("wrong")
        return with_a_check(self.question, self.given, result)

    def _first_cause(self) -> FalseRemark | None:
        """Of a wrong result, where no equation shows it."""
        causes = (
            miscounted_tables(self.question, self.text.work),
            self._miscounted_lists(),
            self._misstated_parts(),
            rows_out_of_step(self.text),
            self._false_steps(),
        )
        return next(itertools.chain(*causes), None)

    def _blame_an_earlier_line(self) -> None:
        """The last line may be false only because it names the term that earlier lines have got wrong."""
        (last, *others) = self.wrong_lines
        is_only_the_result = self.result_is_wrong and not others and last.line == self.found.line
        cause = self._first_cause() if is_only_the_result and "arithmetic" not in last.diagnoses else None
        if cause and cause.line < last.line:
            self.text.work.marks[cause.line].add("wrong", cause.why)
            last.status, last.notes = "follows", [say("follows-from", line=cause.line)]

    def _misstated_parts(self) -> Iterator[FalseRemark]:
        yield from miscounted_cases(self.text)
        yield from self.text.exclusions.miscounted
        yield from misforced_values(self.text)
        yield from misstated_factors(self.text)
        yield from misdated_beliefs(self.text)
        yield from misstated_fraction(self.text.work)
        yield from misvalued_names(self.text.work)
        yield from misstated_stages(self.text)
        yield from misstated_precisions(self.text)
        yield from misstated_marginals(self.text)
        yield from (FalseRemark(each.chain.line, say("weight-is-false")) for each in misvalued_paths(self.text.work))
        yield from miscalled_values(self.text)

    def _miscounted_lists(self) -> Iterator[FalseRemark]:
        if self.question.counts_by_variable:
            from symbpgm.marking.accounting.counts import miscounted_in_a_list

            yield from miscounted_in_a_list(self.question, self.text.work)

    def _where_the_result_begins(self, result: Judgement) -> int:
        """A product that is rightly worked out on the next line was wrong from the start, unless only its rounding is."""
        assert self.found.line
        chains = [each for each in self.text.work.checked if each.chain.line == self.found.line and each.links]
        if len(chains) != 1 or not {"rounding", "rounded-early"}.isdisjoint(result.diagnoses) or is_too_coarse(result):
            return self.found.line
        (checked,) = chains
        return checked.chain.sides[min(checked.entries)].segment.line

    def _false_steps(self) -> Iterator[FalseRemark]:
        """Of a false reason only the line is told, since the rest would give the answer away."""
        text = self.text
        if self.question.proposition:
            from symbpgm.marking.reasons.verdicts import argument_in

            argument = argument_in(text.clauses, text.work, self.question, self.given)
            yield from (FalseRemark(line, say("reason-is-false")) for line, _ in argument.faults)
        yield from (FalseRemark(each.line, say("equation-not-met")) for each in text.false_equations)
        stray = first_off_the_way(self.question, text.work)
        if stray and stray.chain.line < (self.found.line or 0):
            yield FalseRemark(stray.chain.line, say("off-the-way"))

    def _was_rounded_early(self, result: Judgement) -> bool:
        """Whether every line holds to its digits, and yet the result is off."""
        work = self.text.work
        links = [link for checked in work.checked for link in checked.links]
        rounds_on_the_way = any(link.truth == "rounded" for link in links[:-1])
        derives_the_subject = any(checked.has_side(work.setting.subject) and checked.links for checked in work.checked)
        derives_the_subject |= bool(work.setting.own_terms.words)
        has_no_other_cause = set(result.diagnoses) <= {"rounding", "rounded-early"}
        return rounds_on_the_way and derives_the_subject and has_no_other_cause

    def _stray_step(self) -> Text | None:
        """Why a value on the way to a right answer seems false, though no equation shows it to be."""
        work = self.text.work
        if vector := any_off_the_way(self.question, work):
            return say("on-line", line=vector.chain.line, reason=say("off-the-way"))
        if misstated := next(self._misstated_parts(), None):
            return misstated.why
        if row := next(doubtful_rows(self.text), None):
            return say("on-line", line=row.chain.line, reason=say("row-in-doubt"))
        stray = first_unexplained(self.text) or next(cancelling_slips(work), None)
        stray = stray or near_miss(self.text) or false_start(self.text)
        return say("value-unexplained", value=stray) if stray else None

    def _false_trail(self) -> Text | None:
        if self.text.implied is None:
            return None
        from symbpgm.marking.reasons.verdicts import first_fault_beside

        return first_fault_beside(self.text.clauses, self.text.work, self.text.implied)

    def _has_an_unchecked_line(self) -> bool:
        """A factorization has been judged as the answer, though as a line of work its potentials have no values."""
        is_a_formula_alone = "factorization" in self.question.names and len(self.text.work.checked) == 1
        return any(
            mark.status == "unknown" and not (is_a_formula_alone and mark.line == self.found.line)
            for mark in self.marks
        )

    def _on_the_rest(self, result: Judgement) -> Judgement:
        """A right result is accepted if all else is true, and if it has the argument that is asked for."""
        text = self.text
        if self.found.doubt:
            return _unreadable(self.found.doubt)
        if not result.accepted:
            return result
        if self._has_an_unchecked_line():
            return Judgement("undecided", (say("some-unchecked"),))
        remark = Remarks(self.question, text.clauses, text.work).first_false()
        if remark and remark.is_certain:
            text.work.marks[remark.line].add("wrong", remark.why)
            return incorrect(say("right-but-reason"), remark.why, diagnoses=["false-reason"])
        argued = requirements.of_the_text(self.question, self.given, result, self.require, text)
        if not argued.accepted:
            return argued
        if remark:
            return Judgement("undecided", (remark.why,))
        if stray := self._stray_step() or self._false_trail():
            return Judgement("undecided", (stray,))
        doubt = next(doubts_in_words(text), None)
        if doubt:
            return _unreadable(doubt)
        if unconfirmed := first_unconfirmed(text):
            return Judgement(
                "undecided", (say("remark-unconfirmed", remark=clipped(unconfirmed.as_typed, _LONGEST_QUOTATION)),)
            )
        return argued


def _on_the_answers(question: Question, answers: Sequence[Reading], rounding: Rounding) -> tuple[Judgement, Reading]:
    """The judgement on all that is offered as the answer, and the one of those that it is about."""
    if len(answers) > _MOST_ANSWERS and not all(_is_the_same(each, answers[-1]) for each in answers):
        return _unreadable(say("two-answers")), answers[-1]
    judged = [(question.judge(given, rounding), given) for given in answers[-_MOST_ANSWERS:]]
    right = [(judgement, given) for judgement, given in judged if judgement.accepted]
    others = [(judgement, given) for judgement, given in judged if not judgement.accepted]
    if right:
        # "0.284, or roughly 0.3" is one answer, and its best form counts.
        rivals = [given for judgement, given in others if not is_too_coarse(judgement)]
        if rivals:
            return _unreadable(say("two-answers")), rivals[-1]
        exact = [(judgement, given) for judgement, given in right if judgement.verdict == "correct"]
        return (exact or right)[0]
    if worst(judgement for judgement, _ in others).verdict != "incorrect":
        return others[-1]
    _, last = others[-1]
    return diagnosed(question, last, rounding), last


def _is_the_same(one: Reading, other: Reading) -> bool:
    return bool(one == other or (isinstance(one, Written) and one.value is not sympy.nan and one.value == other.value))
