"""Any formula in probabilities, expectations, Z, parameters and numbers, such as the odds P(B=t | J=t) / P(B=f | J=t)."""

import functools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Self

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, step
from symbpgm.exact.sign import nonzero_conditions
from symbpgm.exact.tidy import tidy
from symbpgm.inference.algebra.formulas import Formulas
from symbpgm.notation import bits, tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node
from symbpgm.proof import rules
from symbpgm.questions.algebra.terms import explain_terms, formulas_in, question_for, worked_out
from symbpgm.questions.arguments import bracketed
from symbpgm.questions.discrete.probability import METHODS
from symbpgm.questions.question import Mistake, Question, Setup
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

# With more terms than this, a mistake in one of them would match an answer by chance too often.
_MOST_TERMS_DIAGNOSED = 4


def require_closed(formula: Node) -> None:
    if free := tree.free_variables(formula):
        name = free[0].name
        raise SymbpgmError(
            f"in a formula, {name} needs a state, as in {name}=state, or a sum over it, as in sum_{name}."
        )


@dataclass(frozen=True)
class FormulaQuestion(Question):
    """
    >>> import symbpgm
    >>> symbpgm.solve(symbpgm.load("burglary"), "P(B=t) / P(B=f)").value
    1/999
    """

    node: Node
    in_bits: bool = field(default=False, kw_only=True)
    """Only for marking an answer that says so."""

    names: ClassVar[Words] = ("formula",)
    methods = METHODS
    needs_numbers = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        parser.allow_terms()
        parser.reads_interventions = True
        return cls(setup, bracketed(parser, parser.expression) if name else parser.expression())

    def validate(self) -> None:
        require_closed(self.node)

    @property
    def subject(self) -> Node | None:
        return self.node

    @property
    def formula(self) -> Node:
        """What is worked out, term by term."""
        formula = _by_definition(self.node) if tree.has_an_intervention(self.node) else self.node
        return bits.in_bits(formula) if self.in_bits else formula

    def as_answered(self, source: str) -> Question:
        """A logarithm that the question writes out has its own base."""
        parts = list(self.node.walk())
        is_an_amount = any(isinstance(part, tree.Entropy | tree.Information) for part in parts)
        has_two_units = is_an_amount and not any(isinstance(part, tree.Call) for part in parts)
        return replace(self, in_bits=True) if has_two_units and bits.speaks_of_bits(source) else self

    @property
    def is_in_bits(self) -> bool:
        return self.in_bits

    @cached_property
    def formulas(self) -> Formulas:
        return formulas_in(self.model, self.strategy)

    def _value_in(self, formulas: Formulas, formula: Node) -> Value:
        value = formulas.value(formula, {})
        if value is None:
            raise formulas.why_undefined
        return Value(self.model, self.node, value if value.has(sympy.log) else tidy(value, self.model.domain))

    def solve(self) -> Answer:
        return self._value_in(self.formulas, self.formula)

    @cached_property
    def parts(self) -> Mapping[Node, Question]:
        _ = self.answer  # which finds the terms
        terms = (term for term, value in self.formulas.terms.items() if value is not None)
        return {term: question_for(term, self.setup) for term in terms if not isinstance(term, tree.Apply)}

    def conditions(self) -> Iterator[Expr]:
        if not self.model.parameters:
            return
        for part in self.parts.values():
            yield from part.conditions()
        for quotient in self.formula.walk():
            if isinstance(quotient, tree.Quotient) and _is_over_the_terms(quotient, self.formula):
                divisor = self.formulas.value(quotient.denominator, {})
                yield from () if divisor is None else nonzero_conditions(divisor, self.model.domain)

    def explain(self) -> Iterable[Block]:
        value = self.answer.value
        yield from explain_terms(self.formulas.terms, self.setup)
        yield step(rules.SUBSTITUTION, say("put-values-in"), worked_out(self.formula, self.formulas, {}, value))

    def instead(self, formula: Node) -> Answer:
        """The value of another formula, offered as that of this one."""
        return self._value_in(formulas_in(self.model, self.free_strategy), formula)

    def _with_wrong_terms(self, mistakes: Mapping[Node, Mistake]) -> Answer:
        formulas = formulas_in(self.model, self.free_strategy)
        formulas.terms = {**self.formulas.terms, **{term: each.answer().value for term, each in mistakes.items()}}
        return self._value_in(formulas, self.formula)

    def mistakes(self) -> Iterator[Mistake]:
        if isinstance(self.node, tree.Quotient):
            inverse = tree.Quotient(self.node.denominator, self.node.numerator)
            yield Mistake("ratio-inverted", say("mistake-ratio-inverted"), lambda: self.instead(inverse))
            numerator = self.node.numerator
            if tree.is_a_term(numerator):
                sentence = say("mistake-only-numerator", numerator=numerator)
                yield Mistake("only-numerator", sentence, lambda: self.instead(numerator))
        if self.in_bits:
            yield Mistake("other-base", say("mistake-nats-for-bits"), lambda: self.instead(self.node))
            return
        if any(isinstance(part, tree.Call) and part.function == "log" for part in self.node.walk()):
            for base in ("2", "10"):
                other = functools.partial(self.instead, _in_base(self.node, base))
                yield Mistake("other-base", say("mistake-other-base", base=base), other)
        yield from self.mistakes_in_the_terms()

    def mistakes_in_the_terms(self) -> Iterator[Mistake]:
        """A known mistake in any one term, and the same one in all the terms that are open to it."""
        if len(self.parts) > _MOST_TERMS_DIAGNOSED:
            return
        alike: dict[str, dict[Node, Mistake]] = {}
        for term, part in self.parts.items():
            for mistake in part.known_mistakes:
                if mistake.id not in ("rounded-early", "complement"):
                    alike.setdefault(mistake.id, {}).setdefault(term, mistake)
                    yield self._carried({term: mistake})
        yield from (self._carried(each) for each in alike.values() if len(each) > 1)

    def _carried(self, mistakes: Mapping[Node, Mistake]) -> Mistake:
        first = next(iter(mistakes.values()))
        text = say("mistake-in-terms", terms=list(mistakes), mistake=say(f"diagnosis-{first.id}"))
        return Mistake(first.id, text, functools.partial(self._with_wrong_terms, mistakes))


def _by_definition(formula: Node) -> Node:
    """With each expectation under an intervention as a sum."""
    if isinstance(formula, tree.Expectation) and tree.has_an_intervention(formula):
        inside = tree.free_variables(formula.body)
        return (
            tree.summed(inside, tree.product([formula.body, tree.Probability(inside, formula.given)]))
            if inside
            else formula.body
        )
    return tree.mapped(formula, _by_definition)


def _is_over_the_terms(part: Node, formula: Node) -> bool:
    """Whether it is closed, and stands outside every term of the formula."""
    inside = (each for term in formula.walk() if tree.is_a_term(term) for each in term.walk())
    return not tree.free_variables(part) and all(each is not part for each in inside)


def _in_base(formula: Node, base: str) -> Node:
    changed = tree.mapped(formula, lambda child: _in_base(child, base))
    is_a_logarithm = isinstance(changed, tree.Call) and changed.function == "log"
    return tree.Call(f"log{base}", *changed.children()) if is_a_logarithm else changed
