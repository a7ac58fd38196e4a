"""`independent`, decided from the numbers, and `independences`, the list that a graph implies."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.plain import Stated, YesNo, says_nothing
from symbpgm.document.blocks import Block, Display, Paragraph, step
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import separation
from symbpgm.graphs.separation import Separation
from symbpgm.inference.discrete.posterior import Posterior, split
from symbpgm.inference.discrete.product_test import counterexample
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node
from symbpgm.questions.discrete.probability import as_declared
from symbpgm.questions.graphs import dependence
from symbpgm.questions.graphs.graph_question import GraphQuestion, require_disjoint
from symbpgm.questions.graphs.separated import read_statement
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Mistake, optional
from symbpgm.questions.trails import independence_node, open_witness, statement_node
from symbpgm.support.errors import LimitError
from symbpgm.support.wording import say

MOST_FOR_ALL = 10
_MOST_SHOWN = 100


def statement_data(statement: Separation) -> dict[str, list[str]]:
    return {key: list(side) for key, side in statement._asdict().items()}


class Independent(GraphQuestion):
    """A model with parameters has an independence only if it has it for all of their values."""

    names = ("independent",)
    needs_numbers = needs_discrete = True

    def parse(self, parser: Parser) -> None:
        def side() -> tuple[Node, ...]:
            return tuple(map(tree.Var, parser.names())) if parser.peek("{", "∅") else as_declared(parser.events())

        parser.expect("(")
        left = side()
        if parser.take(";", "_||_", "_|_", "⊥⊥", "⊥"):
            right = side()
        else:
            left, right = (left[:1], left[1:]) if len(left) == 2 else parser.expected("';'")
        self.sides = left, right, side() if parser.take("|", ";") and not parser.peek(")") else ()
        parser.expect(")")
        self.statement = Separation(*(tree.mentioned(*events) for events in self.sides))
        require_disjoint(*self.statement)

    @property
    def prompt(self) -> object:
        return say("ask-independent", statement=independence_node(*self.sides))

    @cached_property
    def by_graph(self) -> bool:
        """An event such as D != 0 does not fix D, so the graph says nothing about conditioning on it."""
        fixed = all(isinstance(event, tree.Var | tree.Is) for event in self.sides[2])
        return fixed and separation.separated(self.graph, self.statement)

    @cached_property
    def states(self) -> dict[str, str] | None:
        if not self.by_graph:
            return counterexample(self.model, *self.sides, self.strategy)
        _ = Posterior(self.model, (), split(self.sides[2])[1], self.strategy).values  # the evidence must be possible
        return None

    def solve(self) -> Answer:
        node = independence_node(*self.sides)
        if self.states is None:
            return YesNo(True, say("holds-in-distribution", statement=node), (say("product-everywhere"),))
        witness = say("in-fact-dependent", inequality=dependence.inequality(*self.sides, self.states))
        return YesNo(
            False,
            say("fails-for-some" if self.model.parameters else "fails-in-distribution", statement=node),
            (witness,),
        )

    def explain(self) -> Iterable[Block]:
        yield step(say("graph-guarantees" if self.by_graph else "numbers-decide"))
        if self.states is not None:
            yield step(
                say("one-counterexample"), *dependence.refutation(self.model, self.sides, self.states, self.strategy)
            )
        elif math.prod(self.model.sizes[name] for side in self.statement for name in side) <= 1_000:
            yield step(say("product-form"), *dependence.product_form(self.model, self.sides, self.strategy))
        elif not self.by_graph:
            yield step(say("product-everywhere"))

    def mistakes(self) -> Iterator[Mistake]:
        yield Mistake("not-separated-as-dependent", say("mistake-not-separated"), lambda: YesNo(self.by_graph))


class Independences(GraphQuestion):
    """The local statements, or with `(all)` every statement about two single variables."""

    names = ("independences", "independencies")

    def parse(self, parser: Parser) -> None:
        self.all = bool(optional(parser, lambda: parser.expect("all"), ""))

    @property
    def prompt(self) -> object:
        return say("ask-all-independences" if self.all else "ask-independences")

    @cached_property
    def statements(self) -> list[Separation]:
        if not self.all:
            found: dict[object, Separation] = {}
            for each in separation.local_statements(self.graph):
                found.setdefault((frozenset(each[:2]), each.given), each)
            return list(found.values())
        if len(self.graph) > MOST_FOR_ALL:
            raise LimitError(f"all independences are listed for at most {MOST_FOR_ALL} variables. Leave out '(all)'.")
        return [each for each in separation.pair_statements(list(self.graph)) if separation.separated(self.graph, each)]

    def solve(self) -> Answer:
        lines: list[Block] = [Display(statement_node(each)) for each in self.statements[:_MOST_SHOWN]]
        lines += [Paragraph(say("first-shown", count=_MOST_SHOWN))] * (len(self.statements) > _MOST_SHOWN)
        return Stated(
            list(map(statement_data, self.statements)), [Paragraph(say("found-count", n=len(self.statements))), *lines]
        )

    def explain(self) -> Iterable[Block]:
        key = "test-all-pairs" if self.all else "local-directed" if self.model.directed else "local-undirected"
        yield step(say(key), picture(self.model))

    def read(self, source: str) -> list[Separation]:
        found = []
        for line in filter(str.strip, source.replace("；", ";").replace(";", "\n").splitlines() or [" "]):
            parser = Parser(line, self.model.vocabulary)
            found += [] if says_nothing(parser) else [read_statement(parser)]
            parser.take(",")
            parser.finish()
        return found if source.strip() else Parser(source, self.model.vocabulary).fail(say("blank"))

    def judge(self, given: list[Separation], rounding: Rounding) -> Judgement:
        for statement in given:
            if len(set(sum(statement, ()))) < len(sum(statement, ())):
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
    """By symmetry, decomposition and weak union."""
    left, right, condition = map(set, statement)
    apart = (a in left and b in right) or (b in left and a in right)
    return apart and condition <= given <= left | right | condition
