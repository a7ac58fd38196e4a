"""`variance(x | y=1)` and `covariance(x, y | z=1)`."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import sympy

from symbpgm.document.blocks import Block, equation, step
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node
from symbpgm.proof import rules
from symbpgm.questions.algebra.formula import FormulaQuestion
from symbpgm.questions.question import DEVIATION, Lettered, Mistake, Setup
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

_TWO = tree.Number("2")


@dataclass(frozen=True)
class Moment(FormulaQuestion):
    """Var(X) = E[X²] − E[X]², and Cov(X, Y) = E[X Y] − E[X] E[Y]."""

    node: tree.Variance | tree.Covariance

    names = ("variance", "covariance")

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        node = parser.statistic(name)
        assert isinstance(node, tree.Variance | tree.Covariance)
        return cls(setup, node)

    def _mean(self, function: Node) -> Node:
        return tree.Expectation(function, self.node.given)

    @property
    def _mean_of_the_product(self) -> Node:
        if isinstance(self.node, tree.Variance):
            return self._mean(tree.Power(self.node.body, _TWO))
        return self._mean(tree.product([self.node.first, self.node.second]))

    @property
    def formula(self) -> Node:
        if isinstance(self.node, tree.Variance):
            return tree.minus(self._mean_of_the_product, tree.Power(self._mean(self.node.body), _TWO))
        return tree.minus(self._mean_of_the_product, tree.product(map(self._mean, (self.node.first, self.node.second))))

    def explain(self) -> Iterable[Block]:
        key = "define-variance" if isinstance(self.node, tree.Variance) else "define-covariance"
        yield step(rules.MOMENT, say(key), equation(self.node, self.formula))
        yield from super().explain()

    @cached_property
    def lettered(self) -> Sequence[Lettered]:
        node = self.node
        with contextlib.suppress(SymbpgmError):
            if isinstance(node, tree.Variance):
                return [Lettered(DEVIATION, [sympy.sqrt(self.answer.value)])]
            return [Lettered("correlation", [self.instead(_correlation(node)).value])]
        return ()

    def mistakes(self) -> Iterator[Mistake]:
        def giving(identifier: str, formula: Node) -> Mistake:
            return Mistake(identifier, say(f"mistake-{identifier}"), lambda: self.instead(formula))

        node = self.node
        yield giving("means-not-subtracted", self._mean_of_the_product)
        if isinstance(node, tree.Variance):
            yield giving("mean-not-squared", tree.minus(self._mean_of_the_product, self._mean(node.body)))
            yield giving("root-of-variance", tree.Call("sqrt", node))
        else:
            yield giving("correlation-for-covariance", _correlation(node))
            yield Mistake("assumed-independent", say("mistake-zero-covariance"), lambda: self.instead(tree.ZERO))
        if node.given:
            prior = replace(node, given=())
            text = say("mistake-evidence-ignored", other=prior, dropped=list(node.given))
            yield Mistake("evidence-ignored", text, lambda: self.instead(prior))


def _correlation(covariance: tree.Covariance) -> Node:
    spreads = tree.product(tree.Variance(each, covariance.given) for each in (covariance.first, covariance.second))
    return tree.Quotient(covariance, tree.Call("sqrt", spreads))
