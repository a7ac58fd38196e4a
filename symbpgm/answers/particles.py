"""An answer that is some particles. Their order does not matter."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.document.blocks import Block, Inline, Paragraph
from symbpgm.exact.rounding import Rounding
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.scanner import BRACKETS
from symbpgm.support.wording import say

_COUNT_AFTER = re.compile(r"[:=*x]\s*(\d{1,4})")


@dataclass(frozen=True)
class WrittenParticles:
    states: Words

    def as_read(self) -> list[Inline]:
        return [tree.State(state) for state in self.states]


@dataclass(frozen=True)
class Particles(Answer):
    model: Model
    variable: str
    states: Words

    @property
    def value(self) -> list[str]:
        return list(self.states)

    def data(self) -> list[str]:
        return self.value

    def blocks(self) -> Iterable[Block]:
        return [
            Paragraph(
                say("particles-are", variable=tree.Var(self.variable), states=tuple(map(tree.State, self.states)))
            )
        ]

    def read(self, source: str) -> WrittenParticles:
        """One by one, or each state with its count, as in `sun: 2, rain: 1`."""
        parser = Parser(source, self.model.vocabulary)
        opening = parser.take(*BRACKETS)
        states: list[str] = []
        while not states or (not parser.done() and not parser.peek(".", *BRACKETS.values())):
            state = parser.state(self.variable)
            count = parser.match(_COUNT_AFTER)
            states += [state] * (int(count[1]) if count else 1)
            parser.take(",", ";")
        if opening:
            parser.expect(BRACKETS[opening])
        parser.finish()
        return WrittenParticles(tuple(states))

    def judge(self, given: WrittenParticles, rounding: Rounding) -> Judgement:
        if len(given.states) != len(self.states):
            return incorrect(say("wrong-particle-count"))
        return CORRECT if sorted(given.states) == sorted(self.states) else incorrect()

    def same_as(self, other: Answer) -> bool:
        return sorted(self.value) == sorted(other.value)
