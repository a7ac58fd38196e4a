"""What one student has handed in, and what a class has."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from symbpgm.classroom.assignment import Assignment
from symbpgm.classroom.students import Details
from symbpgm.support.wording import Text, say


@dataclass(frozen=True)
class Submission:
    student: str
    answers: Mapping[str, str]
    doubts: Mapping[str, Text] = field(default_factory=dict)
    """Why a person must look at a part, where that is clear before it is marked."""
    drawn_for: Mapping[str, str] = field(default_factory=dict)
    """For each part that was asked by a quiz of ours, the name under which its variant was drawn."""
    attempt: str = ""
    time: str = ""
    details: Details = field(default_factory=dict)
    """What its row says of the student."""

    @property
    def is_empty(self) -> bool:
        return not any(self.answers.values())


@dataclass(frozen=True)
class Batch:
    submissions: list[Submission]
    notes: list[Text]
    attempts: str = "each"
    """The rule by which a student's several submissions count."""


def stranger_doubts(assignment: Assignment) -> dict[str, Text]:
    """A mistyped id draws another variant, against which a right answer would be marked wrong."""
    return {part.id: say("review-stranger") for part in assignment.varied_parts}
