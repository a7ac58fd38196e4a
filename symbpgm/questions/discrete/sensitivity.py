"""`sensitivity(B=t | J=t)`: the entries of the tables that move a probability most, with the curve of the first."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

import sympy
from sympy import Expr, Symbol

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.plain import Stated, says_nothing
from symbpgm.answers.value import Written, curves
from symbpgm.document.blocks import Block, Display, Inline, Paragraph, step, table
from symbpgm.exact.domain import Domain
from symbpgm.exact.numbers import as_by_hand, rational, sympy_text
from symbpgm.exact.rounding import Rounding
from symbpgm.inference.discrete.nested import NestedPosterior
from symbpgm.inference.discrete.posterior import probability
from symbpgm.inference.discrete.sensitivity import Influence, influences
from symbpgm.model.kinds import Symbols
from symbpgm.notation import tree
from symbpgm.notation.names import true_and_false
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
_WHOLE_TERM = re.compile(r"\(\s*P(?=\()")
_THETA = Symbol("theta")
NO_ENTRY = Written(tree.braced(()), sympy.nan)


def _entry(influence: Influence) -> tree.Node:
    return influence.factor.node(tree.arguments_at(influence.states))


def _for_comparing(slope: Fraction) -> tree.Node:
    """Always a decimal, so that the sizes in a column can be told apart."""
    size = tree.Number(as_by_hand(abs(slope), 4))
    shown = tree.Negative(size) if slope < 0 else size
    return shown if size.value == abs(slope) else tree.Row(("≈", shown))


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
        if parser.match(_WHOLE_TERM):
            term = parser.probability()
            parser.expect(")")
            return cls(setup, term)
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
            above, below = (rational(start) + rational(slope) * _THETA for start, slope in (first.above, first.below))
            above, below = sympy.fraction(sympy.cancel(above / below))
            sign = -1 if below.subs(_THETA, sympy.S.Half) < 0 else 1  # a probability is not shown as -a / -b
            return sympy.expand(sign * above) / sympy.expand(sign * below)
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
            (_entry(each), from_sympy(rational(each.now), self.model.decimals), _for_comparing(each.slope))
            for each in self.strongest
        )
        in_theta = Symbols(variables={}, domain=Domain({_THETA: "probability"}))
        return Stated(value, [table(header, rows)], data, pictures=curves(in_theta, [(self.term, self.curve)]))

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
        return "entry"

    def read(self, source: str) -> Written:
        parser = Parser(source, self.model.vocabulary, work=True)
        if says_nothing(parser):
            return NO_ENTRY
        parser.expect("P", "p")
        entry = parser.probability()
        parser.finish()
        return Written(entry, sympy.nan)

    def influence_of(self, entry: tree.Node) -> Influence | None:
        if not isinstance(entry, tree.Probability):
            return None
        named, states = tree.mentioned(*entry.events), tree.states_of(map(self._as_an_event, entry.children()))
        for each in self.ranked:
            if named != each.factor.scope[-1:]:
                continue
            if states == each.states:
                return each
            is_one_of_two = self.model.sizes[named[0]] == 2 and named[0] in states
            if is_one_of_two and states | {named[0]: each.states[named[0]]} == each.states:
                return each.of_the_other(states)
        return None

    def _as_an_event(self, part: tree.Node) -> tree.Node:
        """The b and ¬a of P(b | ¬a)."""
        is_denied = isinstance(part, tree.Not)
        bare = part.event if isinstance(part, tree.Not) else part
        truth = true_and_false(self.model.variables[bare.name]) if isinstance(bare, tree.Var) and bare.lower else None
        return tree.Is(bare.name, truth[is_denied]) if truth and isinstance(bare, tree.Var) else part

    def judge(self, given: Written, rounding: Rounding) -> Judgement:
        """Either entry of a row of two will do."""
        if given == NO_ENTRY:
            return incorrect(say("some-entry-moves-it")) if self.strongest else CORRECT
        influence = self.influence_of(given.node)
        if influence is None or influence.slope == 0:
            return incorrect(say("no-entry-that-moves-it"))
        return CORRECT if abs(influence.slope) == abs(self.ranked[0].slope) else incorrect(say("another-moves-it-more"))
