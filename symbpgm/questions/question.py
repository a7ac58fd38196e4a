"""What every kind of question offers. A subclass that gives its `names` is found by them, with nothing to register."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from sympy import Expr

from symbpgm.answers.base import Answer, Judgement
from symbpgm.document.blocks import Block
from symbpgm.exact.rounding import Rounding
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.learning.data import Data
from symbpgm.model.model import Model
from symbpgm.notation.events import read_states
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node
from symbpgm.questions import overview
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import Text, say

T = TypeVar("T")


@dataclass(frozen=True)
class Mistake:
    """A known mistake. `answer` works out what it would give, by solving a rewritten model or question."""

    id: str
    text: Text
    answer: Callable[[], Answer]


class Question(ABC):
    names: ClassVar[tuple[str, ...]] = ()
    methods: ClassVar[tuple[str, ...]] = ()
    takes_order: ClassVar[bool] = False
    needs_numbers: ClassVar[bool] = False
    needs_discrete: ClassVar[bool] = False
    needs_data: ClassVar[bool] = False
    allows_cycles: ClassVar[bool] = False
    shows_scopes: ClassVar[bool] = True
    """False where a list of the factors on a problem sheet would give the answer away."""

    subject: Node | None = None
    """The formula that a student's chain of equalities must evaluate, where the question has one."""

    data: Data

    def __init__(self, model: Model, name: str, parser: Parser, strategy: Strategy) -> None:
        self.model, self.name, self.strategy = model, name, strategy
        self.text = " ".join(parser.source.split())
        self._wrong: dict[object, Answer | None] = {}
        self.parse(parser)

    @classmethod
    def applies(cls, model: Model, strategy: Strategy) -> bool:
        """Of the classes with one name, the most derived that applies is the one asked."""
        return True

    @classmethod
    def fits(cls, parser: Parser) -> bool:
        """Whether what follows the name is of this class's form, where two share a name."""
        return True

    def parse(self, parser: Parser) -> None:
        """Read what follows the question's name."""
        if parser.take("("):
            parser.expect(")")

    @abstractmethod
    def solve(self) -> Answer: ...

    @abstractmethod
    def explain(self) -> Iterable[Block]: ...

    @property
    def prompt(self) -> object:
        """The question as a problem sheet puts it."""
        return say("find", subject=self.subject)

    def setting(self) -> Iterable[Block]:
        """What a problem sheet shows before the prompt: all that is needed, and nothing that gives the answer away."""
        starts_em = self.needs_data and not self.data.is_complete
        yield from overview.blocks(self.model, tables=self.needs_numbers or starts_em, scopes=self.shows_scopes)
        yield from [overview.data_table(self.data)] if self.needs_data else ()

    @property
    def checked_model(self) -> Model:
        """The model of which the derivation's equalities are true."""
        return self.model

    def conditions(self) -> Iterable[Expr]:
        return ()

    def mistakes(self) -> Iterable[Mistake]:
        return ()

    def read(self, source: str) -> Any:
        return self.answer.marked.read(source)

    def judge(self, given: Any, rounding: Rounding) -> Judgement:
        return self.answer.marked.judge(given, rounding)

    @cached_property
    def answer(self) -> Answer:
        return self.solve()

    @cached_property
    def known_mistakes(self) -> list[Mistake]:
        return list(self.mistakes())

    def answer_under(self, mistake: Mistake) -> Answer | None:
        """What the mistake gives, unless that is the right answer or none."""
        if mistake.answer not in self._wrong:
            self._wrong[mistake.answer] = None
            with contextlib.suppress(SymbpgmError):
                if not (answer := mistake.answer().marked).same_as(self.answer.marked):
                    self._wrong[mistake.answer] = answer
        return self._wrong[mistake.answer]

    @property
    def wrong_answers(self) -> list[tuple[Mistake, Answer]]:
        return [(mistake, answer) for mistake in self.known_mistakes if (answer := self.answer_under(mistake))]

    @property
    def free_strategy(self) -> Strategy:
        """For side calculations, which the user's order and method do not bind."""
        return Strategy(limits=self.strategy.limits)


def bracketed(parser: Parser, read: Callable[[], T]) -> T:
    parser.expect("(")
    found = read()
    parser.expect(")")
    return found


def optional(parser: Parser, read: Callable[[], T], default: T) -> T:
    """What stands in brackets after the question's name, where the brackets may be empty or missing."""
    if not parser.take("(") or parser.take(")"):
        return default
    found = read()
    parser.expect(")")
    return found


def read_evidence(parser: Parser) -> dict[str, str]:
    """The states after a bar, if there is one."""
    return read_states(parser) if parser.take("|") else {}


def given_text(evidence: Iterable[Node]) -> object:
    """The ", given ..." of a prompt."""
    return say("given-evidence", evidence=events) if (events := tuple(evidence)) else ""
