"""What an argument amounts to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from symbpgm.model.model import Model
from symbpgm.notation.statements import Statement
from symbpgm.proof.checker import check_claim
from symbpgm.proof.context import Context
from symbpgm.proof.outcomes import Budget, Refuted
from symbpgm.reading.arguments import Passage
from symbpgm.reading.pieces import any_has
from symbpgm.support.wording import Text

_BUDGET = 200_000


@dataclass
class Argument:
    """A student's reason for a yes or a no. The judge for the kind of question fills in what it finds."""

    model: Model
    passages: Sequence[Passage]
    says_yes: bool
    faults: list[tuple[int, Text]] = field(default_factory=list)
    """What it says that is false, by line."""
    doubts: list[Text] = field(default_factory=list)
    """What may be false, or may only be loosely put."""
    steps: list[bool] = field(default_factory=list)
    """For each part that a sufficient reason needs, whether it is there and sound."""
    lack: Text | None = None
    """What is missing, where that is certain."""

    def __post_init__(self) -> None:
        self.context = Context(self.model, Budget(_BUDGET))

    @cached_property
    def has_nor(self) -> bool:
        """Whether a denial stands between two trails, as in "neither … nor … is open"."""
        return any(passage.walk and any_has(passage.after[-1:], "negation") for passage in self.passages[:-1])

    @property
    def is_sufficient(self) -> bool:
        return bool(self.steps) and all(self.steps)

    def holds(self, fact: Statement) -> bool:
        """Whether the proof checker accepts the fact of this model."""
        try:
            check_claim(fact, self.context)
        except Refuted:
            return False
        return True

    def has(self, *kinds: str) -> bool:
        return any(passage.has(*kinds) for passage in self.passages)

    def fault(self, passage: Passage, why: Text) -> None:
        self.faults.append((passage.line, why))
