"""What every shape of answer offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, runtime_checkable

from symbpgm.document.blocks import Block, Inline
from symbpgm.exact.rounding import Rounding
from symbpgm.model.kinds import Symbols
from symbpgm.notation.tree import Node
from symbpgm.proof.steps import Claim
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import Text

Outcome = Literal["correct", "rounded", "incorrect", "unreadable", "undecided"]


Reading = Any
"""What an answer's `read` makes of a student's text, and its `judge` takes. Each shape of answer has its own."""
Native = Any
"""An answer as a Python program gets it, which is of another type for each kind of question."""


@runtime_checkable
class ShowsItself(Protocol):
    """A reading that needs nothing of its question to be shown."""

    def as_read(self) -> Sequence[Inline]:
        """What it says, item by item, in our own notation."""


@dataclass(frozen=True)
class Judgement:
    verdict: Outcome
    reasons: tuple[Text, ...] = ()
    diagnoses: tuple[str, ...] = ()

    @property
    def accepted(self) -> bool:
        return self.verdict in ("correct", "rounded")


CORRECT = Judgement("correct")


def incorrect(*reasons: Text, diagnoses: Iterable[str] = ()) -> Judgement:
    return Judgement("incorrect", reasons, tuple(diagnoses))


def worst(parts: Iterable[Judgement]) -> Judgement:
    severity = ("correct", "rounded", "undecided", "incorrect")
    return max(parts, key=lambda each: severity.index(each.verdict), default=CORRECT)


def is_plainly_wrong(judgement: Judgement) -> bool:
    """And not merely rounded in another way than was asked."""
    return judgement.verdict == "incorrect" and not judgement.diagnoses


class Answer(ABC):
    @property
    @abstractmethod
    def value(self) -> Native:
        """The answer for a Python program."""

    @abstractmethod
    def data(self) -> object:
        """The answer in JSON."""

    @abstractmethod
    def blocks(self) -> Iterable[Block]:
        """The answer as the last lines of a derivation."""

    @property
    def marked(self) -> "Answer":
        """What a student's answer is held against, which may be only a part of this one."""
        return self

    @property
    def as_value(self) -> "Answer | None":
        """The number that a student gives for it, where it is no number itself."""
        return None

    @property
    def left_side(self) -> Node | None:
        """What it is the value of, where a student may write that before an equals sign."""
        return None

    @property
    def symbols(self) -> Symbols | None:
        """Those in which the work is done, where it is algebra alone."""
        return None

    def in_words(self, kind: str) -> Reading | None:
        return None

    @property
    def has_decimals(self) -> bool:
        """Whether a student may have numbers to round."""
        return False

    def claims(self) -> Iterable[Claim]:
        """What makes the answer right, where its own formula says so. Otherwise its question must."""
        return ()

    def figures(self) -> Iterable[Block]:
        return ()

    def read(self, source: str) -> Reading:
        """A student's text as something that `judge` takes."""
        raise SymbpgmError("this question asks for an explanation, which a person must mark.")

    def judge(self, given: Reading, rounding: Rounding) -> Judgement:
        return CORRECT if given == self.value else incorrect()

    def matches(self, given: Reading) -> bool:
        """Whether a student's answer is so close to this one that chance is an unlikely reason."""
        return self.judge(given, Rounding()).accepted

    def same_as(self, other: "Answer") -> bool:
        return bool(self.value == other.value)
