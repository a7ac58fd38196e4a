"""What a question asks of a student: an answer of some shape, and perhaps an argument."""

from symbpgm.answers.base import Answer
from symbpgm.questions.question import Question
from symbpgm.support.errors import SymbpgmError, unknown

_REQUIREMENTS = ("reason", "work")


def shape_of(question: Question) -> Answer:
    """The part of the answer that is marked. A table with one entry counts as a value."""
    answer = question.answer.marked
    return answer.as_value or answer


def read_requirement(given: str | None) -> str | None:
    if given is not None and given not in _REQUIREMENTS:
        raise SymbpgmError(unknown("requirement", str(given), _REQUIREMENTS))
    return given
