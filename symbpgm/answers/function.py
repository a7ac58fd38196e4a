"""An answer that is a formula in some variables, such as an energy or a conditional in sigmoid form."""

import itertools
import math
import random
from collections.abc import Iterable
from dataclasses import dataclass

from sympy import Expr

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.value import Written, point_text, read_value
from symbpgm.document.blocks import Block, equation
from symbpgm.exact.equality import compare
from symbpgm.exact.numbers import number, sympy_text
from symbpgm.exact.rounding import Rounding
from symbpgm.model.entries import evaluated
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.statements import Equal
from symbpgm.notation.tree import Node
from symbpgm.notation.values import over_variables
from symbpgm.proof.steps import Claim
from symbpgm.support.wording import say

_MOST_ROWS = 1_024
_DRAWN_ROWS = 40


@dataclass(frozen=True)
class Function(Answer):
    model: Model
    subject: Node
    formula: Expr

    @property
    def left_side(self) -> Node:
        return self.subject

    @property
    def value(self) -> Expr:
        return self.formula

    def data(self) -> str:
        return sympy_text(self.formula)

    def blocks(self) -> Iterable[Block]:
        return [equation(self.subject, over_variables(self.formula, self.model.vocabulary, self.model.decimals))]

    def claims(self) -> Iterable[Claim]:
        return [Equal(self.subject, over_variables(self.formula, self.model.vocabulary))]

    def read(self, source: str) -> Written:
        numeric = [name for name, states in self.model.variables.items() if None not in map(number, states)]
        parser = Parser(source, self.model.vocabulary, values=numeric)
        parser.take("=")
        written = read_value(parser)
        parser.finish()
        return written

    def judge(self, given: Written, rounding: Rounding) -> Judgement:
        return self._compare(given.value)

    def _compare(self, other: Expr) -> Judgement:
        """Two formulas may agree only at the variables' states, as a² and a do where a is 0 or 1."""
        model = self.model
        if compare(other, self.formula, model.domain).equal:
            return CORRECT
        used = {symbol.name for symbol in other.free_symbols | self.formula.free_symbols}
        names = [name for name, states in model.variables.items() if states and name in used]
        choices = [model.variables[name] for name in names]
        decided = math.prod(map(len, choices)) <= _MOST_ROWS
        rows: Iterable[tuple[str, ...]]
        if decided:
            rows = itertools.product(*choices)
        else:
            chance = random.Random(16)
            rows = (tuple(map(chance.choice, choices)) for _ in range(_DRAWN_ROWS))
        for row in rows:
            states = dict(zip(names, row, strict=True))
            found = compare(evaluated(other, states), evaluated(self.formula, states), model.domain)
            if found.equal is False:
                reasons = []
                if states:
                    reasons.append(say("differs-at", point=tree.events_of(states)))
                if found.witness:
                    reasons.append(point_text(found.witness))
                return incorrect(*reasons)
            if found.equal is None:
                decided = False
        return CORRECT if decided else Judgement("undecided")

    def same_as(self, other: Answer) -> bool:
        return self._compare(other.value).verdict != "incorrect"
