"""`entropy(A, B | C)` and `mutual_information(A; B | C)`."""

import functools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer, Reading
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, Inline, Paragraph, ValueRow, equation, step
from symbpgm.graphs.separation import Separation
from symbpgm.inference.algebra.information import Joint, Term
from symbpgm.inference.discrete.posterior import Posterior, split
from symbpgm.notation import tree
from symbpgm.notation.bits import speaks_of_bits
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Probability, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.questions.algebra.terms import distribution_steps
from symbpgm.questions.arguments import as_declared
from symbpgm.questions.discrete.probability import METHODS, require_plain
from symbpgm.questions.folding import MOST_ROWS, MOST_TERMS, is_readable, values
from symbpgm.questions.graphs.separated import SeparationQuestion
from symbpgm.questions.question import Mistake, Proposition, Question, Setup
from symbpgm.support.wording import say

# What the logarithm of one row counts as, against the limit on cells.
_CELLS_PER_ROW = 10_000


@dataclass(frozen=True)
class Uncertainty(Question):
    """A bare variable after the bar is averaged over, and one with a state is evidence."""

    node: tree.Entropy | tree.Information
    in_bits: bool = False
    """Only for marking an answer that says so."""

    names = ("entropy", "mutual_information")
    methods = METHODS
    takes_order = needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        node = parser.statistic(name)
        assert isinstance(node, tree.Entropy | tree.Information)
        return cls(setup, replace(node, given=as_declared(node.given)))

    def validate(self) -> None:
        require_plain(list(self.node.children()))
        rows = math.prod(self.model.sizes[name] for name in self.variables)
        self.strategy.limits.require("cells", rows * _CELLS_PER_ROW, f"{rows:,} logarithms count as {{}} cells")

    @property
    def subject(self) -> Node | None:
        return self.node

    @property
    def prompt(self) -> Inline:
        return say("ask-in-nats", subject=self.node)

    @property
    def variables(self) -> Words:
        return split(list(self.node.children()))[0]

    @property
    def joint_node(self) -> Probability:
        return Probability(tuple(map(Var, self.variables)), split(self.node.given)[1])

    @cached_property
    def posterior(self) -> Posterior:
        return Posterior(self.model, self.joint_node.events, self.joint_node.given, self.strategy)

    @cached_property
    def joint(self) -> Joint:
        return Joint(self.posterior.variables, self.posterior.values, self.model.domain)

    @cached_property
    def terms(self) -> list[Term]:
        context, _ = split(self.node.given)
        if isinstance(self.node, tree.Entropy):
            return self.joint.entropy_terms(context)
        return self.joint.information_terms(tree.mentioned(*self.node.left), tree.mentioned(*self.node.right), context)

    @property
    def unit(self) -> Expr:
        return sympy.log(2) if self.in_bits else sympy.S.One

    def as_answered(self, source: str) -> Question:
        return replace(self, in_bits=True) if speaks_of_bits(source) and not self.in_bits else self

    @property
    def is_in_bits(self) -> bool:
        return self.in_bits

    def solve(self) -> Answer:
        total = self.joint.total(self.terms) / self.unit
        return Value(self.model, self.node, -total if isinstance(self.node, tree.Entropy) else total)

    def implied_by(self, given: Reading) -> Proposition | None:
        """No information means independence."""
        node = self.node
        if not isinstance(node, tree.Information) or self.answer.value != 0:
            return None
        sides = (tree.mentioned(*side) for side in (node.left, node.right, node.given))
        separation = SeparationQuestion(Setup(self.model, self.free_strategy), Separation(*sides))
        return separation.proposition if separation.answer.value else None

    def conditions(self) -> Iterable[Expr]:
        return self.posterior.conditions()

    @property
    def _ratio(self) -> Node:
        node = self.node
        if isinstance(node, tree.Entropy):
            return Probability(node.variables, node.given)
        apart = tree.product(Probability(side, node.given) for side in (node.left, node.right))
        return tree.Quotient(Probability(node.left + node.right, node.given), apart)

    def _signed(self, total: Node) -> Node:
        return tree.Negative(total) if isinstance(self.node, tree.Entropy) else total

    def explain(self) -> Iterable[Block]:
        decimals = self.model.decimals
        variables = tuple(map(Var, self.variables))
        definition = self._signed(tree.Sum(variables, tree.product([self.joint_node, tree.log(self._ratio)])))
        key = "define-entropy" if isinstance(self.node, tree.Entropy) else "define-information"
        yield step(rules.ENTROPY, say(key), equation(self.node, definition))
        yield from distribution_steps(self.joint_node, self.posterior)
        if self._ratio != self.joint_node and len(self.terms) <= MOST_ROWS:
            cells = (
                (row, (from_sympy(chance, decimals), from_sympy(ratio, decimals))) for row, chance, ratio in self.terms
            )
            table = values(variables, (self.joint_node, self._ratio), [ValueRow(*each) for each in cells])
            yield step(rules.ENTROPY, say("inside-the-logarithm"), table, claims=self.conclusion)
        parts = [
            tree.product([from_sympy(chance, decimals), tree.log(from_sympy(ratio, decimals))], dotted=True)
            for ratio, chance in self.joint.collected(self.terms).items()
        ]
        total = self._signed(tree.add(parts))
        shown = equation(self.node, total) if len(parts) <= MOST_TERMS and is_readable(total) else None
        yield step(
            rules.ENTROPY, say("add-logarithms"), shown or Paragraph(say("numbers-folded")), claims=self.conclusion
        )

    def _instead(self, *nodes: tree.Entropy | tree.Information, scale: Expr = sympy.S.One) -> Answer:
        setup = Setup(self.model, self.free_strategy)
        values = (Uncertainty(setup, each, self.in_bits).answer.value for each in nodes)
        return Value(self.model, self.node, scale * sum(values))

    def mistakes(self) -> Iterator[Mistake]:
        node = self.node
        if self.in_bits:
            yield Mistake("other-base", say("mistake-nats-for-bits"), lambda: self._instead(node, scale=self.unit))
        for base in () if self.in_bits else (2, 10):
            in_base = functools.partial(self._instead, node, scale=1 / sympy.log(base))
            yield Mistake("other-base", say("mistake-other-base", base=str(base)), in_base)
        yield Mistake("sign-dropped", say("mistake-sign-dropped"), lambda: self._instead(node, scale=-sympy.S.One))
        if node.given:
            prior = replace(node, given=())
            text = say("mistake-evidence-ignored", other=prior, dropped=list(node.given))
            yield Mistake("evidence-ignored", text, lambda: self._instead(prior))
        for identifier, others in self._confusions():
            text = say("mistake-other-quantity", other=tree.add(others))
            yield Mistake(identifier, text, functools.partial(self._instead, *others))

    def _confusions(self) -> Iterator[tuple[str, list[tree.Entropy]]]:
        node = self.node
        context, evidence = split(node.given)
        whole = tree.Entropy(tuple(map(Var, self.variables)), evidence)
        if isinstance(node, tree.Information):
            for side, other in ((node.left, node.right), (node.right, node.left)):
                yield "entropy-for-information", [tree.Entropy(side, other + node.given)]
            yield "entropy-for-information", [tree.Entropy(node.left + node.right, node.given)]
            return
        if context:
            yield "joint-for-conditional", [whole]
            yield "reversed-conditional", [tree.Entropy(tuple(map(Var, context)), node.variables + evidence)]
        if len(node.variables) > 1:
            yield "assumed-independent", [tree.Entropy((each,), node.given) for each in node.variables]
