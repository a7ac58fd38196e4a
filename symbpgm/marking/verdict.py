"""The verdict on one answer, and its feedback."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from symbpgm.answers.base import Judgement, Outcome, Reading
from symbpgm.document.blocks import Block, Document, Inline, Marked, Paragraph, Result, Verbatim
from symbpgm.marking.marks import Mark
from symbpgm.questions.question import Question
from symbpgm.render import output
from symbpgm.render.common import inline
from symbpgm.render.presentable import Presentable
from symbpgm.support.wording import Text, catalogue, say

_SIGNS = {"right": "✓", "follows": "✓", "rounded": "≈", "unknown": "?", "wrong": "✗", "remark": " "}


def known_diagnoses() -> list[str]:
    """The ids of all diagnoses. Each has a short description in the wording."""
    return [key.removeprefix("diagnosis-") for key in catalogue() if key.startswith("diagnosis-")]


class Verdict(Presentable):
    """What `check` found. It is true where the answer is accepted."""

    def __init__(
        self,
        question: Question,
        judgement: Judgement,
        marks: Sequence[Mark] = (),
        pointer: str = "",
        understood: Inline = None,
        shows_lines: bool = True,
        given: Reading = None,
    ) -> None:
        self._given = given
        """The final answer as it was read, if one was found."""
        self._question = question
        self._judgement = judgement
        self._marks = tuple(marks) if shows_lines else ()
        self._pointer = pointer
        self._understood = say("read-no-answer") if understood is None else understood
        self._credited: Sequence[Mark] = marks
        """All the marks, also where the answer is too short for them to be shown."""
        self._reveal = False
        self._hint: Text | None = None

    @property
    def read_as(self) -> str:
        """What the answer was understood to say."""
        return inline(self._understood, "en")

    @property
    def verdict(self) -> Outcome:
        return self._judgement.verdict

    @property
    def accepted(self) -> bool:
        return self._judgement.accepted

    @property
    def diagnoses(self) -> list[str]:
        return list(dict.fromkeys(self._judgement.diagnoses))

    @property
    def first_wrong_line(self) -> int | None:
        return next((mark.line for mark in self._marks if mark.status == "wrong"), None)

    @property
    def feedback(self) -> str:
        return str(self)

    def _sound_share(self) -> Fraction:
        """The share of the equalities that hold or follow. A repeated line counts once, and a missing end as one more."""
        lines = {mark.text: mark.steps for mark in self._credited}
        steps = [holds for each in lines.values() for holds in each]
        count = len(steps)
        if all(steps):
            count += 1
        return Fraction(sum(steps), count)

    def _blocks(self) -> Iterator[Block]:
        reasons = list({str(each): each for each in self._judgement.reasons}.values())
        if sum(mark.status != "remark" for mark in self._marks) > 1:
            for mark in self._marks:
                yield Marked(mark.line, _SIGNS[mark.status], mark.text, tuple(mark.notes))
            if self.first_wrong_line:
                reasons.insert(0, say("first-wrong-line", line=self.first_wrong_line))
        else:
            faulty = [mark for mark in self._marks if mark.status in ("wrong", "unknown")]
            notes = [note for mark in faulty for note in mark.notes]
            reasons = [note for note in notes if note not in reasons] + reasons
        head: Text = say(f"verdict-{self.verdict}")
        if reasons:
            head = say("sentences", first=head, second=reasons[0])
        lines: list[Block] = [Paragraph(head)]
        lines += [Paragraph(reason) for reason in reasons[1:]]
        if self._pointer:
            lines.append(Verbatim(self._pointer))
        lines.append(Paragraph(say("read-as", what=self._understood)))
        if self._hint:
            lines.append(Paragraph(say("next-hint", hint=self._hint)))
        yield Result(tuple(lines))
        if self._reveal:
            yield Paragraph(say("the-answer-is"))
            yield from self._question.answer.blocks()

    def _document(self, detail: str | None) -> Document:
        return Document(self._question.prompt, tuple(self._blocks()), self._question.model.title or None, is_reply=True)

    def to_dict(self, *, detail: str | None = None, lang: str = "en") -> dict[str, Any]:
        feedback = str(output.render(self._document(detail), "text", lang)).rstrip("\n")
        data: dict[str, object] = {
            "verdict": self.verdict,
            "diagnoses": self.diagnoses,
            "feedback": feedback,
            "first_wrong_line": self.first_wrong_line,
            "read_as": inline(self._understood, lang),
        }
        if self._hint:
            data["hint"] = inline(self._hint, lang)
        if self._reveal:
            data["answer"] = self._question.answer.data()
        return data

    def __bool__(self) -> bool:
        return self.accepted

    def __repr__(self) -> str:
        return f"<verdict {self.verdict}>"
