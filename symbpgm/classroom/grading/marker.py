"""Marking one student's submission, and writing its feedback."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from symbpgm.classroom.assignment import Assignment, Part, Problem, points_text
from symbpgm.classroom.grading.classmates import Likeness, likeness
from symbpgm.classroom.grading.review import Aid, Review, ReviewCase, ReviewEntry
from symbpgm.classroom.grading.scoring import (
    Score,
    as_the_quiz_asked,
    for_review,
    quoted_answer,
    score,
    with_follow_through,
)
from symbpgm.classroom.handed_in.submission import Submission
from symbpgm.classroom.sheets.short_forms import key_line, question_line
from symbpgm.classroom.variants.choosing import variant_for
from symbpgm.classroom.variants.variant import AskedTask, Variant
from symbpgm.document.blocks import Block, Document, Heading, Paragraph, Result
from symbpgm.render.common import inline
from symbpgm.render.output import render
from symbpgm.runtime import workers
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say


@dataclass(frozen=True)
class Graded:
    """One student's answer to one part."""

    score: Score
    entry: ReviewEntry | None = None
    """What a person has entered for it."""
    aid: Aid | None = None
    """There is one where it needs a row in the review, or has one."""
    variant: str = ""
    """Its fingerprint, where equal answers may be marked with it."""
    likeness: Likeness = field(default_factory=Likeness)

    @property
    def points(self) -> Fraction | None:
        return self.score.points

    def bare(self) -> "Graded":
        """Without what only its feedback needs."""
        return replace(self, score=replace(self.score, blocks=(), understood=None, verdict=None))


@dataclass(frozen=True)
class MarkedSubmission:
    submission: Submission
    parts: Sequence[Graded]
    format: str
    feedback: str | bytes

    @property
    def student(self) -> str:
        return self.submission.student

    @property
    def total(self) -> Fraction:
        return total_of(self.parts)

    @property
    def is_waiting(self) -> bool:
        return any(each.points is None for each in self.parts)


def total_of(parts: Sequence[Graded]) -> Fraction:
    return sum((each.points or Fraction(0) for each in parts), Fraction(0))


def _variant(problem: Problem, part: Part, submission: Submission) -> Variant:
    return variant_for(problem, submission.drawn_for.get(part.id, submission.student))


@dataclass(frozen=True)
class Marker:
    assignment: Assignment
    format: str = "html"
    language: str = "en"
    reveal: bool = False
    review: Review = field(default_factory=Review)

    def __call__(self, submission: Submission, guard: workers.Guard) -> MarkedSubmission:
        parts = self.graded(submission, guard)
        bare = [each.bare() for each in parts]
        if guard("the feedback"):
            return MarkedSubmission(submission, bare, *self.rendered(self.feedback(submission, parts)))
        return MarkedSubmission(
            submission, bare, "html", render(self.feedback(submission, bare), "html", self.language)
        )

    def _variants(self, submission: Submission) -> list[tuple[Variant, Part]]:
        problems = self.assignment.problems
        return [(_variant(problem, part, submission), part) for problem in problems for part in problem.parts]

    def graded(self, submission: Submission, guard: workers.Guard) -> list[Graded]:
        # Drawing comes before the first guard, so that its time is not held against an answer.
        variants = self._variants(submission)
        scores: dict[Part, Score] = {}
        for variant, part in variants:
            scores[part] = self._score(variant, part, submission, scores, is_safe=guard(part.id))
        return [self._reviewed(variant, part, submission, scores[part]) for variant, part in variants]

    def _score(
        self, variant: Variant, part: Part, submission: Submission, before: dict[Part, Score], is_safe: bool
    ) -> Score:
        answer = submission.answers.get(part.id, "")
        if part.id in submission.doubts:
            return for_review(answer, submission.doubts[part.id], is_personal=True)
        if not is_safe:
            return for_review(answer, say("review-stalled"))
        task = variant.task(part)
        own = score(task, answer)
        if isinstance(task, AskedTask) and part.id in submission.drawn_for:
            own = as_the_quiz_asked(task, answer, own)
        is_drawn_apart = variant.problem.variation is not None and bool(submission.drawn_for)
        if not isinstance(task, AskedTask) or task.part.uses is None or is_drawn_apart:
            return own
        used = [each for each in variant.asked if each.part.label in task.part.uses.labels]
        return with_follow_through(variant, task, answer, own, {each: before[each.part] for each in used})

    def _reviewed(self, variant: Variant, part: Part, submission: Submission, found: Score) -> Graded:
        """With the points and the comment that a person has given."""
        task = variant.task(part)
        case = ReviewCase(submission.student, part.id, submission.answers.get(part.id, ""))
        is_compared = isinstance(task, AskedTask) and variant.problem.variation and not found.is_personal
        alike = likeness(task, case.answer, found) if isinstance(task, AskedTask) and is_compared else Likeness()
        fingerprint = variant.fingerprint(part) if found.points is None and not found.is_personal else ""
        entry = self.review.own_entry(case) or self.review.shared_entry(case, fingerprint)
        if entry is None and found.points is not None:
            return Graded(found, likeness=alike)
        # The key of another variant would have a right answer marked wrong.
        is_of_another_variant = found.reason is not None and found.reason.key in ("review-stranger", "review-practice")
        aid = Aid(
            reason=inline(found.reason or say("review-added"), self.language),
            possible=points_text(part.points),
            question="" if is_of_another_variant else question_line(variant, task, self.language),
            key="" if is_of_another_variant else key_line(variant, task, self.language),
            read_as=inline(found.understood, self.language),
        )
        return Graded(_with_entry(found, entry, case.answer) if entry else found, entry, aid, fingerprint, alike)

    def feedback(self, submission: Submission, parts: Sequence[Graded]) -> Document:
        blocks: list[Block] = []
        for (variant, part), each in zip(self._variants(submission), parts, strict=True):
            most = points_text(part.points)
            if each.points is None:
                blocks.append(Heading(say("scored-later", id=part.id, most=most)))
            else:
                blocks.append(Heading(say("scored", id=part.id, points=points_text(each.points), most=most)))
            task = variant.task(part)
            if isinstance(task, AskedTask):
                blocks += [Paragraph(task.question.prompt), *each.score.blocks]
            else:
                blocks += [
                    *(part.text if part.text.text else variant.problem.text).blocks(variant.gaps),
                    *each.score.blocks,
                ]
            if self.reveal and isinstance(task, AskedTask):
                blocks += [Paragraph(say("the-answer-is")), *task.question.answer.blocks()]
        key = "total-so-far" if any(each.points is None for each in parts) else "total-is"
        most = points_text(self.assignment.points)
        total = say(key, student=submission.student, points=points_text(total_of(parts)), most=most)
        return Document(say("feedback-on", title=self.assignment.title), tuple(blocks), total)

    def rendered(self, document: Document) -> tuple[str, str | bytes]:
        try:
            return self.format, render(document, self.format, self.language)
        except SymbpgmError:  # an answer may hold a character that no font of a PDF has
            return "html", render(document, "html", self.language)


def _with_entry(found: Score, entry: ReviewEntry, answer: str) -> Score:
    first, *others = entry.comment.splitlines() or [""]
    comment = [Paragraph(say("marker-says", comment=first)), *map(Paragraph, filter(None, others))] if first else []
    if entry.points is None:
        return replace(found, blocks=(*found.blocks, *comment))
    blocks = (*quoted_answer(answer), Result((Paragraph(say("by-a-person")), *comment)))
    return replace(found, status="person", points=entry.points, blocks=blocks, diagnoses=())
