"""`solve_for(p; P(D=yes | T=pos) = 1/2)`: the values of a parameter, in its range, at which an equation holds."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import sympy
from sympy import Expr, Symbol

from symbpgm.answers.base import Answer
from symbpgm.answers.solutions import Solutions, as_a_root
from symbpgm.document.blocks import Block, Display, Inline, Paragraph, step
from symbpgm.exact.equality import is_zero
from symbpgm.exact.equations import Factored, numerator_in
from symbpgm.exact.intervals import Point
from symbpgm.exact.sign import nonzero_conditions, sign
from symbpgm.exact.tidy import tidy
from symbpgm.inference.algebra.roots import is_out_of_range, margins, real_roots
from symbpgm.notation import tree
from symbpgm.notation.events import hint
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.solutions import AllSolutions
from symbpgm.proof.steps import Claim
from symbpgm.questions.algebra.formula import FormulaQuestion, require_closed
from symbpgm.questions.algebra.terms import explain_terms, formulas_in, worked_out
from symbpgm.questions.question import Form, Mistake, Question, Setup
from symbpgm.runtime import deadlines
from symbpgm.support.errors import SymbpgmError, clipped
from symbpgm.support.wording import say


@dataclass(frozen=True)
class SolveFor(Question):
    parameter: str
    left: Node
    right: Node

    names = ("solve_for",)
    needs_numbers = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        parser.allow_terms()
        parser.expect("(")
        start = parser.skip()
        word = parser.word() or parser.expected(say("a-parameter"))
        parameter = parser.vocabulary.parameter_index.find(word)
        if parameter is None:
            known = list(parser.vocabulary.parameters)
            declared = say("declared-parameters", known=tuple(known[:12]))
            parser.fail(say("unknown-name", name=clipped(word), hint=hint(word, known), declared=declared), start)
        parser.expect(";", ",", ":")
        left = parser.expression()
        if not parser.take("=="):
            parser.expect("=")
        right = parser.expression()
        parser.expect(")")
        return cls(setup, parameter, left, right)

    def validate(self) -> None:
        require_closed(self.equation)

    @property
    def unknown(self) -> Symbol:
        return self.model.parameters[self.parameter]

    @property
    def equation(self) -> Node:
        return tree.Row((self.left, "=", self.right))

    @property
    def prompt(self) -> Inline:
        return say("ask-solve", parameter=tree.Parameter(self.parameter), equation=self.equation)

    @property
    def form(self) -> Form:
        return "solutions"

    @cached_property
    def difference(self) -> FormulaQuestion:
        return FormulaQuestion(self.setup, tree.minus(self.left, self.right))

    def _factored(self, difference: Expr) -> Factored:
        if is_zero(difference, self.model.domain):
            raise SymbpgmError(
                f"the equation holds for every value of {self.parameter}. To prove that, ask holds(...)."
            )
        return numerator_in(self.unknown, difference)

    def _roots_of(self, difference: Expr) -> list[Expr]:
        solve = functools.partial(real_roots, self._factored(difference), self.unknown, self.model.domain)
        return deadlines.within(self.strategy.limits.seconds, "solving the equation", solve)

    @cached_property
    def roots(self) -> list[Expr]:
        return self._roots_of(self.difference.answer.value)

    @property
    def supposed(self) -> Sequence[Point]:
        return [{self.unknown: root} for root in self.roots]

    def _is_defined_at(self, root: Expr) -> bool:
        """Cancelling may have hidden a condition that has probability 0 there."""
        formula = tree.replaced(self.difference.node, tree.Parameter(self.parameter), tree.Exact(root))
        try:
            model = self.model.subs({self.unknown: root})
        except SymbpgmError:
            return False
        has_derivatives = any(isinstance(part, tree.Derivative) for part in formula.walk())
        return has_derivatives or formulas_in(model, self.free_strategy).value(formula, {}) is not None

    def _in_range(self, roots: Iterable[Expr]) -> list[Expr]:
        return [root for root in roots if not is_out_of_range(root, self.unknown, self.model.domain)]

    def solve(self) -> Answer:
        return Solutions(self.model, self.parameter, list(filter(self._is_defined_at, self._in_range(self.roots))))

    def conditions(self) -> Iterator[Expr]:
        domain = self.model.domain
        for root in self.answer.value:
            if root.free_symbols:
                yield from nonzero_conditions(sympy.denom(sympy.together(root)), domain)
                doubtful = (each for each in margins(root, self.unknown, domain) if sign(each, domain) is None)
                yield from (sympy.Ge(tidy(each, domain), 0, evaluate=False) for each in doubtful)

    def claims(self) -> Iterable[Claim]:
        return [AllSolutions(self.parameter, self.left, self.right, self.roots, self.answer.value)]

    def explain(self) -> Iterator[Block]:
        formulas, domain = self.difference.formulas, self.model.domain
        base, polynomials = self._factored(self.difference.answer.value)
        yield from explain_terms(formulas.terms, self.setup)
        compound = [
            side for side in (self.left, self.right) if not tree.is_arithmetic(side) and not tree.is_a_term(side)
        ]
        if compound:
            lines = (worked_out(side, formulas, {}, tidy(formulas.value(side, {}), domain)) for side in compound)
            yield step(rules.SUBSTITUTION, say("put-values-in"), *lines)
        parameter = tree.Parameter(self.parameter)
        factors = [_written(coefficients, base) for coefficients in polynomials]
        cleared = Display(tree.Row((tree.product(factors), "=", tree.ZERO))) if factors else None
        key = "clear-denominators" if factors else "unknown-drops-out"
        yield step(rules.ROOTS, say(key, parameter=parameter), cleared, claims=self.conclusion)
        if factors:
            listed = (Display(as_a_root(self.parameter, root)) for root in self.roots)
            yield step(
                rules.ROOTS,
                say("its-roots" if self.roots else "no-roots", n=len(self.roots)),
                *listed,
                claims=self.conclusion,
            )
        if rejected := [root for root in self.roots if root not in self.answer.value]:
            reasons = (
                say(
                    "root-undefined" if self._in_range([root]) else "root-out-of-range",
                    root=as_a_root(self.parameter, root),
                )
                for root in rejected
            )
            kind = say(f"is-{domain.kind(self.unknown)}", name=parameter)
            yield step(rules.ROOTS, say("keep-in-range", range=kind), *map(Paragraph, reasons), claims=self.conclusion)

    def _under(self, mistake: Mistake) -> Answer:
        return Solutions(self.model, self.parameter, self._in_range(self._roots_of(mistake.answer().value)))

    def mistakes(self) -> Iterator[Mistake]:
        every_root = Solutions(self.model, self.parameter, self.roots)
        yield Mistake.giving("out-of-range", say("mistake-out-of-range"), every_root)
        for mistake in self.difference.mistakes_in_the_terms():
            yield mistake._replace(answer=functools.partial(self._under, mistake))


def _written(coefficients: Sequence[Expr], base: Expr) -> Node:
    """A polynomial from its highest power down."""
    terms = (each * base**power for power, each in reversed(list(enumerate(reversed(coefficients)))) if each != 0)
    parts = [from_sympy(term) for term in terms]
    return tree.add(each for part in parts for each in (part.terms if isinstance(part, tree.Add) else [part]))
