"""An assignment: its problems, and the parts of each that earn points."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from symbpgm.classroom.students import Roster
from symbpgm.classroom.variants.gaps import filled_text
from symbpgm.classroom.variants.variation import Variation
from symbpgm.document.blocks import Block, Picture
from symbpgm.document.prose import Markdown, plain_blocks
from symbpgm.exact.numbers import decimal
from symbpgm.exact.rounding import Rounding
from symbpgm.learning.data import Data
from symbpgm.model.model import Model
from symbpgm.support.limits import Limits

LINES = "lines"
ATTEMPT_RULES = ("latest", "first", "best", "each")


def points_text(points: Fraction) -> str:
    return decimal(points) or "0"


@dataclass(frozen=True)
class Prose:
    text: str = ""
    picture: Callable[[str], Picture] | None = None
    """Opens the images of Markdown. It is None where the text is plain."""

    def blocks(self, gaps: Mapping[str, str] | None = None) -> list[Block]:
        def fill(words: str) -> str:
            return filled_text(words, gaps or {})

        if self.picture is None:
            return plain_blocks(fill(self.text))
        return Markdown(self.picture, fill).blocks(self.text) if self.text else []


@dataclass(frozen=True)
class Uses:
    """The earlier parts from which a part's answer follows."""

    labels: tuple[str, ...]
    formula: str | None
    """How it follows, where the instructor has written that."""
    place: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Part:
    """What earns points, and has a column. A problem without parts is one of these, with no label."""

    id: str
    label: str
    place: str
    text: Prose
    points: Fraction
    space: int | None
    """The lines left to write on."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Essay(Part):
    guidance: Prose
    """What the marker should look for."""


@dataclass(frozen=True, eq=False, kw_only=True)
class AskedPart(Part):
    question: str
    order: tuple[str, ...] | str | None
    method: str | None
    data: Data | None
    rounding: Rounding
    require: str | None
    credit: Mapping[str, Fraction]
    """The share of the points for each diagnosis, and under `LINES` for lines of work that hold."""
    uses: Uses | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Problem:
    id: str
    place: str
    text: Prose
    model: Model | None
    parts: tuple[Part, ...]
    variation: Variation | None
    seed: str
    format: int
    limits: Limits

    @property
    def points(self) -> Fraction:
        return sum((part.points for part in self.parts), Fraction(0))

    @property
    def asked_parts(self) -> list[AskedPart]:
        return [part for part in self.parts if isinstance(part, AskedPart)]


@dataclass(frozen=True, eq=False, kw_only=True)
class Assignment:
    title: str
    text: Prose
    course: str
    due: str
    language: str
    attempts: str
    problems: tuple[Problem, ...]
    roster: Roster
    columns: Mapping[str, str]
    path: Path
    limits: Limits
    reopen: Callable[[], "Assignment"]
    named_files: Mapping[str, Path] = field(default_factory=dict)
    """The other files that it needs, by the names that it gives them."""

    @property
    def students(self) -> tuple[str, ...]:
        return self.roster.ids

    @property
    def parts(self) -> list[Part]:
        return [part for problem in self.problems for part in problem.parts]

    @property
    def varied_parts(self) -> list[Part]:
        return [part for problem in self.problems if problem.variation for part in problem.parts]

    @property
    def varies(self) -> bool:
        return bool(self.varied_parts)

    @property
    def points(self) -> Fraction:
        return sum((problem.points for problem in self.problems), Fraction(0))

    def __reduce__(self) -> tuple[Callable[[], "Assignment"], tuple[()]]:
        """A worker process that was not forked reads the file again."""
        return self.reopen, ()
