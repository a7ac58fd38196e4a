"""An answer that is a formula for a causal effect. Any formula that equals it on the graph is right."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from symbpgm.answers.base import CORRECT, Answer, Judgement, Reading, incorrect
from symbpgm.document.blocks import Block, Display, Inline, Paragraph
from symbpgm.exact.rounding import Rounding
from symbpgm.inference.algebra import counterexamples
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof.evaluator import Difference, Evaluator
from symbpgm.proof.generic import with_drawn_tables
from symbpgm.proof.outcomes import Budget, CannotCheck
from symbpgm.support.errors import LimitError
from symbpgm.support.wording import Text, say

_BUDGET = 2_000_000
_BUDGET_OF_AN_EXAMPLE = 20_000
_MOST_ENTRIES_SHOWN = 24


class Offered(NamedTuple):
    """A student's formula, or None for "it is not identifiable"."""

    formula: Node | None

    def as_read(self) -> list[Inline]:
        return [self.formula or say("read-not-identifiable")]


@dataclass(frozen=True)
class Identified(Answer):
    model: Model
    """The bare graph."""
    subject: tree.Probability
    formula: Node | None
    why_none: Text | None = None

    @property
    def value(self) -> str | None:
        return None if self.formula is None else text(self.formula)

    def data(self) -> str | None:
        return self.value

    def blocks(self) -> Iterable[Block]:
        if self.formula is None:
            return [Paragraph(self.why_none)]
        spare = [each for each in tree.free_variables(self.formula) if each not in tree.free_variables(self.subject)]
        note = [Paragraph(say("for-any-value", variables=spare))] if spare else []
        return [Display(tree.Row((self.subject, "=", self.formula))), *note]

    def in_words(self, kind: str) -> Reading | None:
        return Offered(None) if kind in ("none-exists", "not-identifiable") else None

    def read(self, source: str) -> Offered:
        if re.fullmatch(r"\s*(?:None|null|no)\W*", source, re.I):
            return Offered(None)
        parser = Parser(source, self.model.vocabulary, work=True)
        parser.reads_interventions = True
        formula = parser.whole()
        if not any(map(tree.is_a_term, formula.walk())):
            parser.fail(say("give-a-formula"), 0)
        return Offered(formula)

    def _at_its_states(self, formula: Node) -> Node:
        """A formula for Y=1 alone answers for that state."""
        free = tree.mentioned(*tree.free_variables(formula))
        named = {part for part in formula.walk() if isinstance(part, tree.Is) and part.variable not in free}
        single = (each for each in named if sum(other.variable == each.variable for other in named) == 1)
        return tree.at_states(self.subject, {Var(each.variable): each.state for each in single})

    def _agree(self, left: Node, right: Node) -> bool:
        """On tables of 40 random bits an entry, two different formulas all but never do."""
        drawn = with_drawn_tables(self.model, [left, right])
        return Evaluator(drawn, Budget(_BUDGET)).difference(left, right) is None

    def judge(self, given: Offered, rounding: Rounding) -> Judgement:
        if given.formula is None:
            return CORRECT if self.formula is None else incorrect(say("mistake-given-up"), diagnoses=["given-up"])
        if hidden := [name for name in tree.mentioned(given.formula) if name in self.model.latent]:
            return incorrect(say("mistake-uses-hidden", name=Var(hidden[0])), diagnoses=["uses-hidden"])
        if tree.has_an_intervention(given.formula):
            return incorrect(say("mistake-do-is-left"), diagnoses=["unfinished"])
        subject = self._at_its_states(given.formula)
        if self._agree(subject, given.formula):
            return CORRECT
        return incorrect(self._example(subject, given.formula), diagnoses=["not-equivalent"])

    def matches(self, given: Offered) -> bool:
        are_formulas = given.formula is not None and self.formula is not None
        return are_formulas and self._agree(self.formula or tree.ONE, given.formula or tree.ONE)

    def same_as(self, other: Answer) -> bool:
        assert isinstance(other, Identified)
        return self.formula is not None and self._agree(self.formula, other.subject)

    def _example(self, subject: Node, formula: Node) -> Text:
        """A small model on the graph in which the formula fails."""

        def difference(model: Model) -> Difference | None:
            return Evaluator(model, Budget(_BUDGET_OF_AN_EXAMPLE)).difference(formula, subject)

        with contextlib.suppress(CannotCheck, LimitError):
            mentioned = tree.mentioned(subject, formula)
            tables = counterexamples.counterexample(self.model, mentioned, lambda model: bool(difference(model)))
            found = None if tables is None else difference(counterexamples.with_tables(self.model, tables))
            entries = list(self._entries(tables or {}))
            if found and len(entries) <= _MOST_ENTRIES_SHOWN:
                return say(
                    "fails-in-this-model" if entries else "fails-when-uniform",
                    entries=entries,
                    term=tree.at_states(subject, found.states),
                    states=[tree.Is(each.name, state) for each, state in found.states.items()] or say("any-states"),
                    theirs=from_sympy(found.left),
                    true=from_sympy(found.right),
                )
        return say("fails-in-some-model")

    def _entries(self, tables: counterexamples.Tables) -> Iterator[Inline]:
        for place, (parents, rows) in sorted(tables.items()):
            child = self.model.factors[place].scope[-1]
            for states, row in rows.items():
                chances = zip(self.model.variables[child][1:], row[1:], strict=True) if len(set(row)) > 1 else ()
                for state, chance in chances:
                    term = tree.Probability((tree.Is(child, state),), tuple(map(tree.Is, parents, states)))
                    yield tree.Row((term, "=", from_sympy(chance)))
