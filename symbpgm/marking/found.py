"""What a text was taken to answer."""

from dataclasses import dataclass, field

from symbpgm.answers.base import Reading
from symbpgm.reading.clauses import Clause
from symbpgm.support.wording import Text


@dataclass
class Found:
    answers: list[Reading] = field(default_factory=list)
    """Each that is asserted, in the order of the text. All must be right."""
    other_readings: list[Reading] = field(default_factory=list)
    """What else the student may have meant. If one of these is right, the answer is not called wrong."""
    objection: Text | None = None
    """Why it can be neither accepted nor called wrong."""
    doubt: Text | None = None
    """Why it cannot be accepted, though it may be called wrong."""
    unsure: Text | None = None
    """Why it cannot be called wrong, though it may be accepted."""
    line: int | None = None
    clauses: list[Clause] = field(default_factory=list)
    """Those in which the answer stands."""
