"""`independent`, decided from the numbers, and `independences`, the list that a graph implies."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.plain import Stated, YesNo, says_nothing
from symbpgm.document.blocks import Block, Display, Inline, Paragraph, step
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import separation
from symbpgm.graphs.separation import Nodes, Separation
from symbpgm.inference.discrete.posterior import Posterior, split
from symbpgm.inference.discrete.product_test import counterexample
from symbpgm.notation import facts, tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.statements import Events, Independent, Unequal, whether
from symbpgm.notation.tree import Var
from symbpgm.proof import rules
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import as_declared, optional
from symbpgm.questions.folding import first_shown
from symbpgm.questions.graphs import dependence
from symbpgm.questions.graphs.graph_question import GraphQuestion, require_disjoint
from symbpgm.questions.graphs.separated import SeparationQuestion, read_separation
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Mistake, Proposition, Setup
from symbpgm.questions.trails import open_witness, statement_node
from symbpgm.support.errors import LimitError
from symbpgm.support.wording import say

MOST_FOR_ALL = 10
_MOST_SHOWN = 100
_MOST_PRODUCT_CELLS = 1_000


def statement_data(statement: Separation) -> dict[str, list[str]]:
    return {key: list(side) for key, side in statement._asdict().items()}


@dataclass(frozen=True)
class IndependenceQuestion(GraphQuestion):
    """A model with parameters has an independence only if it has it for all of their values."""

    statement: Independent

    names = ("independent",)
    needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        def side() -> Events:
            if parser.peek("{", "∅"):
                return tuple(map(Var, parser.names()))
            return as_declared(parser.events())

        parser.expect("(")
        left = side()
        if parser.take(";", "_||_", "_|_", "⊥⊥", "⊥"):
            right = side()
        elif len(left) == 2:
            left, right = left[:1], left[1:]
        else:
            parser.expected("';'")
        given = side() if parser.take("|", ";") and not parser.peek(")") else ()
        parser.expect(")")
        return cls(setup, Independent(left, right, given))

    def validate(self) -> None:
        require_disjoint(*self.variables)

    @property
    def variables(self) -> Separation:
        asked = self.statement
        return Separation(*(tree.mentioned(*events) for events in (asked.left, asked.right, asked.given)))

    @property
    def prompt(self) -> Inline:
        return say("ask-independent", statement=self.statement)

    @cached_property
    def by_graph(self) -> bool:
        """An event such as D != 0 does not fix D, so the graph says nothing about conditioning on it."""
        fixed = all(isinstance(event, Var | tree.Is) for event in self.statement.given)
        return fixed and separation.separated(self.graph, self.variables)

    @cached_property
    def witness(self) -> Unequal | None:
        """Two probabilities that the independence would make equal and that differ, or None where it holds."""
        asked = self.statement
        if self.by_graph:
            _ = Posterior(self.model, (), split(asked.given)[1], self.strategy).values  # the evidence must be possible
            return None
        states = counterexample(self.model, asked.left, asked.right, asked.given, self.strategy)
        return None if states is None else dependence.inequality(asked, states)

    def solve(self) -> Answer:
        if self.witness is None:
            return YesNo(True, say("holds-in-distribution", statement=self.statement))
        key = "fails-for-some" if self.model.parameters else "fails-in-distribution"
        return YesNo(False, say(key, statement=self.statement))

    def claims(self) -> Iterable[Claim]:
        return [whether(self.answer.value, self.statement)]

    def explain(self) -> Iterable[Block]:
        if self.by_graph:
            yield step(rules.D_SEPARATION, say("graph-guarantees"), claims=[facts.Separated(*self.variables)])
        else:
            yield step(rules.METHOD, say("numbers-decide"))
        cells = math.prod(self.model.sizes[name] for side in self.variables for name in side)
        if self.witness is not None:
            lines = dependence.refutation(self.model, self.witness, self.strategy)
            yield step(rules.COUNTEREXAMPLE, say("one-counterexample"), *lines, claims=[self.witness])
        elif cells <= _MOST_PRODUCT_CELLS:
            lines = dependence.product_form(self.model, self.statement, self.strategy)
            yield step(rules.PRODUCT_FORM, say("product-form"), *lines)
        elif not self.by_graph:
            yield step(rules.PRODUCT_FORM, say("product-everywhere"), claims=self.conclusion)

    def mistakes(self) -> Iterator[Mistake]:
        yield Mistake.giving("not-separated-as-dependent", say("mistake-not-separated"), YesNo(self.by_graph))
        if not self.answer.value:
            yield from SeparationQuestion(self.setup, self.variables).mistakes()

    @property
    def proposition(self) -> Proposition:
        return Proposition("independent", self.variables, lambda: SeparationQuestion(self.setup, self.variables).trails)


@dataclass(frozen=True)
class Independences(GraphQuestion):
    """The local statements, or with `(all)` every statement about two single variables."""

    all: bool = False

    names = ("independences", "independencies")

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, bool(optional(parser, lambda: parser.expect("all"), "")))

    @property
    def prompt(self) -> Inline:
        return say("ask-all-independences" if self.all else "ask-independences")

    @cached_property
    def statements(self) -> list[Separation]:
        if not self.all:
            # A statement and its mirror image are listed once.
            found: dict[tuple[frozenset[Nodes], Nodes], Separation] = {}
            for each in separation.local_statements(self.graph):
                sides = frozenset([each.left, each.right])
                found.setdefault((sides, each.given), each)
            return list(found.values())
        if len(self.graph) > MOST_FOR_ALL:
            raise LimitError(f"all independences are listed for at most {MOST_FOR_ALL} variables. Leave out '(all)'.")
        return [each for each in separation.pair_statements(list(self.graph)) if separation.separated(self.graph, each)]

    def solve(self) -> Answer:
        shown = [
            Paragraph(say("found-count", n=len(self.statements))),
            *(Display(statement_node(each)) for each in self.statements[:_MOST_SHOWN]),
            first_shown(len(self.statements), _MOST_SHOWN),
        ]
        return Stated(list(map(statement_data, self.statements)), shown)

    def claims(self) -> Iterable[Claim]:
        listed = tuple((tuple(each["left"]), tuple(each["right"]), tuple(each["given"])) for each in self.answer.value)
        return [facts.PairIndependences(listed) if self.all else facts.LocalIndependences(listed)]

    def explain(self) -> Iterable[Block]:
        if self.all:
            yield step(rules.METHOD, say("test-all-pairs"), picture(self.model))
        else:
            sentence = say("local-directed" if self.model.directed else "local-undirected")
            yield step(rules.DEFINITION, sentence, picture(self.model))

    def read(self, source: str) -> list[Separation]:
        if not source.strip():
            Parser(source, self.model.vocabulary).fail(say("blank"))
        lines = source.replace("；", ";").replace(";", "\n").splitlines()
        found = []
        for line in filter(str.strip, lines):
            parser = Parser(line, self.model.vocabulary)
            if not says_nothing(parser):
                found.append(read_separation(parser))
            parser.take(",")
            parser.finish()
        return found

    def judge(self, given: list[Separation], rounding: Rounding) -> Judgement:
        for statement in given:
            mentioned = statement.left + statement.right + statement.given
            if len(set(mentioned)) < len(mentioned):
                return incorrect(say("sets-overlap", statement=statement_node(statement)))
            if witness := open_witness(self.graph, statement):
                return incorrect(say("not-implied", statement=statement_node(statement)), *witness)
        covered = all(
            any(_implies(theirs, a, b, set(ours.given)) for theirs in given)
            for ours in self.statements
            for a in ours.left
            for b in ours.right
        )
        return CORRECT if covered else incorrect(say("something-missing"))


def _implies(statement: Separation, a: str, b: str, given: set[str]) -> bool:
    """Whether a ⊥ b | given follows from the statement by symmetry, decomposition and weak union.

    >>> _implies(Separation(("A",), ("B", "C"), ()), "B", "A", {"C"})
    True
    """
    left, right, condition = map(set, statement)
    apart = (a in left and b in right) or (b in left and a in right)
    keeps_the_condition = condition <= given
    adds_only_from_the_sides = given - condition <= left | right
    return apart and keeps_the_condition and adds_only_from_the_sides
