"""`log_likelihood`: how well the tables as they stand account for the data."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import sympy
from sympy import Expr

from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, Equation, Inline, Paragraph, equation, step
from symbpgm.exact.numbers import rational
from symbpgm.learning import estimation
from symbpgm.notation import tree
from symbpgm.notation.statements import Definition
from symbpgm.notation.tree import Node
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.fits import LogLikelihoodIs
from symbpgm.proof.steps import Claim
from symbpgm.questions.folding import MOST_ROWS, is_readable
from symbpgm.questions.question import Mistake, Question, label
from symbpgm.support.wording import say


class LogLikelihood(Question):
    """L = Σ log P(row), over the rows of the data."""

    names = ("log_likelihood",)
    needs_numbers = needs_discrete = needs_data = True

    @property
    def prompt(self) -> Inline:
        return say("find-log-likelihood")

    @cached_property
    def terms(self) -> list[tuple[Node, Fraction, Expr]]:
        return estimation.likelihood_terms(self.model, self.data, self.strategy)

    def solve(self) -> Value:
        return Value(self.model, label(self.model, "L"), estimation.log_likelihood(self.terms))

    def claims(self) -> Iterable[Claim]:
        return [LogLikelihoodIs(self.data.observations, self.answer.value)]

    def explain(self) -> Iterable[Block]:
        head = label(self.model, "L")
        formula = _weighted_logarithms((node, count) for node, count, _ in self.terms)
        if impossible := [node for node, _, chance in self.terms if chance == 0]:
            yield step(
                rules.ZERO_PROBABILITY,
                say("data-impossible"),
                equation(impossible[0], tree.ZERO),
                claims=[Definition(head, formula)],
            )
            return
        sentence = say("log-by-entry" if self.model.directed and self.data.is_complete else "log-by-row")
        numbers = _weighted_logarithms(
            (from_sympy(chance, self.model.decimals), count) for _, count, chance in self.terms[:MOST_ROWS]
        )
        if len(self.terms) > MOST_ROWS or not is_readable(numbers):
            folded = Paragraph(say("table-folded", rows=len(self.terms)))
            yield step(rules.LOG_LIKELIHOOD, sentence, folded, claims=[Definition(head, formula)])
        else:
            yield step(rules.LOG_LIKELIHOOD, sentence, Equation((head, formula, numbers), defines=True))

    def mistakes(self) -> Iterator[Mistake]:
        right = self.solve()
        if right.exact != -sympy.oo:
            yield Mistake("log-base", say("mistake-log-base"), lambda: replace(right, exact=right.exact / sympy.log(2)))


def _weighted_logarithms(terms: Iterable[tuple[Node, Fraction]]) -> Node:
    return tree.add(
        tree.log(chance) if count == 1 else tree.product([from_sympy(rational(count)), tree.log(chance)])
        for chance, count in terms
    )
