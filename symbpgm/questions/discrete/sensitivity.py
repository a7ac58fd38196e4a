"""`sensitivity(B=t | J=t)`: the entries of the tables that move a probability most, with the curve of the first."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import sympy
from sympy import Expr, Symbol

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.plain import Stated
from symbpgm.answers.value import Written, curves
from symbpgm.document.blocks import Block, Display, Inline, Paragraph, step, table
from symbpgm.exact.domain import Domain
from symbpgm.exact.numbers import rational, sympy_text
from symbpgm.exact.rounding import Rounding
from symbpgm.inference.discrete.nested import NestedPosterior
from symbpgm.inference.discrete.posterior import probability
from symbpgm.inference.discrete.sensitivity import Influence, influences
from symbpgm.model.kinds import Symbols
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.printing import text
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.influences import MoveItMost
from symbpgm.proof.findings.probabilities import value_is
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import require_definite
from symbpgm.questions.folding import brief, is_readable
from symbpgm.questions.question import Form, Question, Setup
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

_MOST_LISTED = 5
_T = Symbol("t")


def _entry(influence: Influence) -> tree.Node:
    return influence.factor.node(tree.arguments_at(influence.states))


@dataclass(frozen=True)
class Sensitivity(Question):
    """
    >>> import symbpgm
    >>> symbpgm.solve(symbpgm.load("burglary"), "sensitivity(B=t | J=t, M=t)").value[0]["entry"]
    'P(B=t)'
    """

    term: tree.Probability

    names = ("sensitivity",)
    needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, parser.probability())

    def validate(self) -> None:
        require_definite(self.term.children())
        if not self.model.directed:
            raise SymbpgmError("'sensitivity' is about the entries of a Bayesian network's tables.")
        if any(factor.entries.denominator is None for factor in self.model.factors):
            raise SymbpgmError(
                "'sensitivity' needs rational numbers in every table. Give any parameter a value with --set."
            )
        if not NestedPosterior.fits(self.model, self.term.events, self.term.given):
            raise SymbpgmError("'sensitivity' takes a probability of only a few variables.")

    @property
    def prompt(self) -> Inline:
        return say("find-sensitivity", term=self.term)

    @cached_property
    def now(self) -> Expr:
        return probability(self.model, self.term.events, self.term.given, self.strategy)

    @cached_property
    def ranked(self) -> list[Influence]:
        _ = self.now  # which fails where the evidence is impossible
        found = influences(NestedPosterior(self.model, self.term.events, self.term.given, self.strategy))
        return sorted(found, key=lambda each: -abs(each.slope))

    @cached_property
    def strongest(self) -> list[Influence]:
        """Each row is listed once, by its strongest entry."""
        by_row: dict[tuple[object, ...], Influence] = {}
        for each in self.ranked:
            by_row.setdefault((each.factor, *list(each.states.values())[:-1]), each)
        return [each for each in by_row.values() if each.slope][:_MOST_LISTED]

    @cached_property
    def curve(self) -> Expr | None:
        for first in self.strongest[:1]:
            above, below = (rational(start) + rational(slope) * _T for start, slope in (first.above, first.below))
            return sympy.cancel(above / below)
        return None

    def solve(self) -> Answer:
        value = [
            {"entry": text(_entry(each)), "value": rational(each.now), "derivative": rational(each.slope)}
            for each in self.strongest
        ]
        data = [{key: each if key == "entry" else sympy_text(each) for key, each in row.items()} for row in value]
        if self.curve is None:
            return Stated(value, [Paragraph(say("nothing-moves-it"))], data)
        header = map(say, ("column-entry", "column-now", "column-derivative"))
        rows = (
            (_entry(each), from_sympy(rational(each.now), self.model.decimals), brief(each.slope, 4))
            for each in self.strongest
        )
        in_t = Symbols(variables={}, domain=Domain({_T: "probability"}))
        return Stated(value, [table(header, rows)], data, pictures=curves(in_t, [(self.term, self.curve)]))

    def claims(self) -> Iterable[Claim]:
        pairs = zip(self.strongest, self.answer.value, strict=True)
        return [
            MoveItMost(
                self.term, [(each.factor.scope[-1], each.states, row["derivative"]) for each, row in pairs], self.curve
            )
        ]

    def explain(self) -> Iterable[Block]:
        now = brief(self.now)
        line = Display(tree.Row((self.term, *(now.parts if isinstance(now, tree.Row) else ("=", now)))))
        yield step(rules.SENSITIVITY, say("vary-one-entry"), line, claims=[value_is(self.term, self.now)])
        if self.curve is not None:
            formula = from_sympy(self.curve)
            shown = Display(tree.Row((self.term, "=", formula))) if is_readable(formula) else None
            yield step(
                rules.SENSITIVITY, say("moves-it-most", entry=_entry(self.strongest[0])), shown, claims=self.conclusion
            )

    @property
    def form(self) -> Form:
        return "notation"

    def read(self, source: str) -> Written:
        parser = Parser(source, self.model.vocabulary, work=True)
        parser.expect("P", "p")
        entry = parser.probability()
        parser.finish()
        return Written(entry, sympy.nan)

    def judge(self, given: Written, rounding: Rounding) -> Judgement:
        """Either entry of a row of two will do."""
        assert isinstance(given.node, tree.Probability)
        named, states = tree.mentioned(*given.node.events), tree.states_of(given.node.children())
        for each in self.ranked:
            child = each.factor.scope[-1]
            either = {child: each.states[child]} if self.model.sizes[child] == 2 else {}
            if named == (child,) and states | either == each.states:
                return (
                    CORRECT if abs(each.slope) == abs(self.ranked[0].slope) else incorrect(say("another-moves-it-more"))
                )
        return incorrect(say("no-entry-that-moves-it"))
