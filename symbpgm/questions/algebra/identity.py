"""`holds(left = right)`: for the model's own numbers, or on a graph alone for every positive distribution on it."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from symbpgm.answers.base import Answer
from symbpgm.answers.plain import Unsettled, YesNo
from symbpgm.document.blocks import Block, Inline, Paragraph, ValueRow, in_model, step
from symbpgm.graphs.separation import Separation
from symbpgm.inference.algebra import counterexamples
from symbpgm.inference.algebra.counterexamples import Tables
from symbpgm.inference.algebra.proving import Step, prove
from symbpgm.inference.model_graph import factors_of
from symbpgm.model.builder import graph_model
from symbpgm.model.factor import BarePotential
from symbpgm.model.kinds import MarkovNetwork
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.comparisons import SIGNS
from symbpgm.notation.parser import Parser
from symbpgm.notation.statements import Equal, equal_chain
from symbpgm.notation.tree import Probability, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.identities import FailsAt, HoldsForTheNumbers, PositiveOnTheGraph
from symbpgm.proof.steps import Claim, InModel
from symbpgm.questions.algebra import refuting
from symbpgm.questions.algebra.deciding import Outcome, Relation
from symbpgm.questions.algebra.proof_steps import proof_steps
from symbpgm.questions.algebra.terms import explain_terms, formulas_in, worked_out
from symbpgm.questions.arguments import bracketed
from symbpgm.questions.folding import MOST_ROWS, values
from symbpgm.questions.graphs.graph_question import GraphQuestion, require_disjoint
from symbpgm.questions.graphs.separated import SeparationQuestion, read_separation
from symbpgm.questions.question import Mistake, Proposition, Setup
from symbpgm.support.errors import LimitError
from symbpgm.support.wording import say

_MOST_SYMBOLS = 16
_LONGEST_CALCULATION = 6


def _read_relation(parser: Parser) -> Relation:
    """An independence is read as its product form."""
    if "⊥" in parser.text or "_|" in parser.text:
        statement = read_separation(parser)
        require_disjoint(*statement)
        left, right, given = (tuple(map(parser.vocabulary.placeholder, side)) for side in statement)
        return Relation(
            Probability(left + right, given), "=", tree.product(Probability(side, given) for side in (left, right))
        )
    formula = parser.expression()
    if parser.peek("!=", "≠"):
        parser.fail(say("ask-the-equality"))
    return Relation(formula, SIGNS[parser.take(*SIGNS) or parser.expected("'='")], parser.expression())


def bare_graph_of(model: Model) -> Model:
    """What a proof is about. A Markov network keeps the names of its factors."""
    if not model.has_numbers:
        return model
    if model.kind == "markov":
        potentials = tuple(BarePotential(factor.name, factor.variables) for factor in model.factors)
        return MarkovNetwork(variables=model.variables, factors=potentials)
    return graph_model(model.variables, model.edges, model.directed)


@dataclass(frozen=True)
class Identity(GraphQuestion):
    """
    >>> import symbpgm
    >>> chain = symbpgm.loads("a -> b -> c")
    >>> [symbpgm.solve(chain, f"holds(P(c | a, b) = P(c | {name}))").value for name in "ab"]
    [False, True]
    """

    relation: Relation

    names = ("holds",)
    needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        parser.allow_terms(factor.name for factor in factors_of(setup.model) if isinstance(factor, BarePotential))
        return cls(setup, bracketed(parser, lambda: _read_relation(parser)))

    @property
    def prompt(self) -> Inline:
        return say("ask-holds-here" if self.model.has_numbers else "ask-holds-always", claim=self.relation.node)

    @cached_property
    def bare_graph(self) -> Model:
        return bare_graph_of(self.model)

    @cached_property
    def proof(self) -> list[Step] | None:
        left, sign, right = self.relation
        has_own_factors = self.model.kind in ("bayesian", "markov")
        names_a_factor = any(isinstance(part, tree.Apply) for part in self.relation.node.walk())
        if sign != "=" or (names_a_factor and not has_own_factors):
            return None
        search = functools.partial(prove, left, right, self.bare_graph, may_factorize=has_own_factors)
        # To cite the very independence that is to be shown is the last resort.
        calculation = search(without=self.independence) if self.independence else None
        return calculation if calculation and len(calculation) <= _LONGEST_CALCULATION else search()

    def _tested_in(self, model: Model, is_sampled: bool = False) -> Outcome:
        return self.relation.tested(formulas_in(model, self.strategy), is_sampled)

    def _fails_in(self, example: Model) -> bool:
        return self._tested_in(example, is_sampled=True).fails_at is not None

    @cached_property
    def on_the_numbers(self) -> Outcome:
        formulas = formulas_in(self.model, self.strategy)
        outcome = self.relation.tested(formulas)
        if not outcome.rows:
            raise formulas.why_undefined
        return outcome

    @cached_property
    def tables(self) -> Tables | None:
        """Those of a counterexample on the graph."""
        mentioned = tree.mentioned(self.relation.node)
        try:
            if self.relation.sign == "=" and not self._fails_in(
                counterexamples.with_drawn_tables(self.model, mentioned)
            ):
                return None
        except LimitError:
            if self.proof is None:
                raise
            return None
        return counterexamples.counterexample(self.model, mentioned, self._fails_in)

    @cached_property
    def holds_with_symbols(self) -> bool:
        """Whether the two sides are one function of the tables' entries, where no shorter proof was found."""
        is_rational = not any(isinstance(part, tree.Statistic | tree.Call) for part in self.relation.node.walk())
        if self.relation.sign != "=" or not is_rational:
            return False
        general = counterexamples.with_symbols(self.model, tree.mentioned(self.relation.node), _MOST_SYMBOLS)
        outcome = general and self._tested_in(general)
        return bool(outcome and outcome.rows and outcome.is_certain and outcome.fails_at is None)

    def solve(self) -> Answer:
        claim = self.relation.node
        if self.model.has_numbers:
            outcome = self.on_the_numbers
            if outcome.fails_at is not None:
                return YesNo(False, say("fails-here", claim=claim))
            return YesNo(True, say("holds-here", claim=claim)) if outcome.is_certain else Unsettled()
        if self.tables is not None:
            return YesNo(False, say("fails-sometimes", claim=claim))
        is_proved = self.proof is not None or self.holds_with_symbols
        return YesNo(True, say("holds-always", claim=claim)) if is_proved else Unsettled()

    @cached_property
    def example(self) -> Model:
        """The model in which a false claim fails."""
        return self.model if self.model.has_numbers else counterexamples.with_tables(self.model, self.tables or {})

    @cached_property
    def failure(self) -> FailsAt:
        outcome = self.on_the_numbers if self.model.has_numbers else self._tested_in(self.example, is_sampled=True)
        return FailsAt(*self.relation, outcome.rows[-1].states, outcome.fails_at or {})

    def claims(self) -> Iterable[Claim]:
        left, _, right = self.relation
        if self.answer.value is None:
            return []
        if self.model.has_numbers:
            return [HoldsForTheNumbers(*self.relation) if self.answer.value else self.failure]
        if not self.answer.value:
            return [PositiveOnTheGraph(self.example), InModel(self.example, self.failure)]
        return equal_chain(left, *(each.before for each in (self.proof or [])[1:]), right)

    def explain(self) -> Iterator[Block]:
        left, _, right = self.relation
        if self.answer.value is None:
            yield step(rules.METHOD, say("searched-the-numbers" if self.model.has_numbers else "searched-both"))
        elif not self.answer.value:
            yield from self._refutation()
        elif self.proof:
            yield from in_model(self.bare_graph, proof_steps(self.proof, left, self.bare_graph))
            if self.model.has_numbers:
                yield step(rules.METHOD, say("numbers-not-needed"))
        elif self.proof is not None:
            yield step(rules.DISTRIBUTE, say("proof-only-order"), claims=[Equal(left, right)])
        elif self.model.has_numbers:
            yield from self._state_by_state()
        else:
            yield step(rules.ENUMERATION, say("proof-by-symbols"), claims=self.conclusion)

    def _refutation(self) -> Iterator[Block]:
        if self.independence and not self.model.has_numbers:
            yield from refuting.open_trail_step(self.model, self.independence)
        if not self.model.has_numbers:
            yield refuting.tables_step(self.model, self.tables or {}, self.example)
        yield from refuting.both_sides(self.example, self.failure, self.strategy)

    def _state_by_state(self) -> Iterator[Block]:
        outcome, (left, _, right) = self.on_the_numbers, self.relation
        decimals = self.model.decimals
        if not self.relation.variables:
            formulas = formulas_in(self.model, self.strategy)
            (row,) = self.relation.tested(formulas).rows
            yield from explain_terms(formulas.terms, self.setup)
            sides = [worked_out(side, formulas, {}, value) for side, value in ((left, row.left), (right, row.right))]
            shown = (each for each in sides if not tree.is_arithmetic(each.sides[0]))
            yield step(rules.SUBSTITUTION, say("both-sides-are"), *shown, claims=self.conclusion)
            return
        rows = [
            ValueRow(tuple(states.values()), (from_sympy(one, decimals), from_sympy(other, decimals)))
            for states, one, other in outcome.rows
        ]
        is_plain = not any(variable.primes for variable in self.relation.variables)
        table: Block = Paragraph(say("table-folded", rows=len(rows)))
        if len(rows) <= MOST_ROWS and is_plain:
            table = values(self.relation.variables, (left, right), rows)
        note = Paragraph(say("states-skipped", n=outcome.skipped)) if outcome.skipped else None
        yield step(rules.ENUMERATION, say("state-by-state"), table, note, claims=self.conclusion)

    @cached_property
    def independence(self) -> Separation | None:
        """What the claim says, if it is P(x | y, z) = P(x | z) or P(x, y | z) = P(x | z) P(y | z), either way round."""
        left, sign, right = self.relation
        terms = [part for part in self.relation.node.walk() if isinstance(part, Probability)]
        events = [event for term in terms for event in term.children()]
        if sign != "=" or not all(isinstance(event, Var) and not event.primes for event in events):
            return None
        return refuting.independence_in(left, right) or refuting.independence_in(right, left)

    @property
    def proposition(self) -> Proposition | None:
        if self.answer.value is None:
            return None
        sides = (self.relation.left, self.relation.right) if self.relation.sign == "=" else None
        if statement := self.independence:
            trails = SeparationQuestion(self.setup, statement)
            kind = "independent" if self.model.has_numbers else "separated"
            return Proposition(kind, statement, lambda: trails.trails, sides=sides, is_to_be_proved=True)
        return Proposition("holds", sides=sides, is_to_be_proved=True)

    def mistakes(self) -> Iterator[Mistake]:
        if self.model.has_numbers and self.answer.value and self.proof is None and self.independence:
            yield Mistake.giving("not-separated-as-dependent", say("mistake-not-separated"), YesNo(False))
        elif self.independence:
            yield from SeparationQuestion(self.setup, self.independence).mistakes()
        elif self.answer.value is False and refuting.exchanges_the_sides(self.relation.left, self.relation.right):
            yield Mistake.giving("reversed-conditional", say("mistake-bar-has-sides"), YesNo(True))
