"""An answer that is a most probable assignment."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from sympy import Expr

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.value import Written, is_match, judge_value, read_value
from symbpgm.document.blocks import Block, Paragraph, equation, table
from symbpgm.exact.equality import compare
from symbpgm.exact.numbers import sympy_text
from symbpgm.exact.rounding import Rounding
from symbpgm.inference.discrete.maxima import MOST_TIES
from symbpgm.inference.discrete.posterior import probability
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.events import find_state
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node
from symbpgm.notation.values import approximation, from_sympy
from symbpgm.support.errors import TextError
from symbpgm.support.wording import say

_WITH = re.compile(r",?\s*(?:with probability|probability|概率为?|p\s*=|P\s*=|:)")
_SHOWN = 16


@dataclass(frozen=True)
class WrittenAssignment:
    options: tuple[Mapping[str, str], ...]
    """More than one where the student lists ties."""
    probability: Written | None = None
    is_conditional: bool = False
    """Whether the student says that the probability is given the evidence."""


@dataclass(frozen=True)
class Best(Answer):
    model: Model
    assignments: Sequence[Mapping[str, str]]
    probability: Expr
    evidence: tuple[Node, ...] = ()
    probability_of: Callable[[Mapping[str, str]], Expr] | None = None
    """For judging where there are too many ties to list."""

    @property
    def value(self) -> dict[str, object]:
        more = {"more": True} if len(self.assignments) > MOST_TIES else {}
        return {"assignments": [dict(each) for each in self.assignments[:MOST_TIES]], "value": self.probability, **more}

    def data(self) -> object:
        return self.value | {"value": sympy_text(self.probability)}

    def blocks(self) -> Iterable[Block]:
        first = self.assignments[0]
        if len(self.assignments) == 1:
            yield Paragraph(say("best-is", assignment=tree.events_of(first)))
        else:
            yield from self._ties()
        subject = tree.Probability(tree.events_of(first), self.evidence)
        value = from_sympy(self.probability, self.model.decimals)
        yield equation(subject, value, approximation=approximation(self.probability))

    def _ties(self) -> Iterable[Block]:
        count = len(self.assignments)
        shown = self.assignments[:_SHOWN]
        names = list(shown[0])
        yield Paragraph(say("best-are" if count <= MOST_TIES else "best-are-many", count=min(count, MOST_TIES)))
        if len(names) > 12:
            yield from (Paragraph(tree.events_of(each)) for each in shown)
        else:
            yield table(map(tree.Var, names), (map(tree.State, each.values()) for each in shown))
        if count > _SHOWN:
            yield Paragraph(say("first-shown", count=_SHOWN))

    def read(self, source: str) -> WrittenAssignment:
        letters = source.strip().replace("-", "")
        states = [self.model.variables[name] for name in self.assignments[0]]
        if len(letters) == len(states) and letters.isalpha() and all(map(find_state, letters, states)):
            source = ", ".join(letters)  # HHF, or H-H-F
        try:
            return self._read(source, labelled=True)
        except TextError as error:
            try:
                return self._read(source, labelled=False)
            except TextError as other:
                raise max(error, other, key=lambda problem: problem.position) from None

    def _read(self, source: str, labelled: bool) -> WrittenAssignment:
        parser = Parser(source, self.model.vocabulary)
        options = parser.separated(lambda: self._option(parser, labelled), "or", "and", ";", ",", "或")
        probability = read_value(parser) if parser.match(_WITH) else None
        parser.finish()
        return WrittenAssignment(tuple(options), probability)

    def _option(self, parser: Parser, labelled: bool) -> dict[str, str]:
        names = list(self.assignments[0])
        order = None if labelled else parser.attempt(lambda: _names_before_equals(parser))
        if order is not None:
            if sorted(order) != sorted(names):
                parser.expected(tuple(map(tree.Var, names)))
            names = list(order)
        closing = {"(": ")", "[": "]", "{": "}", "<": ">"}.get(parser.take("(", "[", "{", "<") or "")
        states: dict[str, str] = {}
        while len(states) < len(names):
            if states:
                parser.take(",", ";", "and", "&", "∧", "->", "→")
            start = parser.skip()
            if parser.done():
                parser.fail(say("missing-entry", entry=tree.Var(next(name for name in names if name not in states))))
            if labelled:
                event = parser.assigned()
            else:
                next_name = names[len(states)]
                event = tree.Is(next_name, parser.state(next_name))
            if event in self.evidence:
                continue
            if event.variable not in names or event.variable in states:
                parser.fail(say("one-state-each", variables=tuple(map(tree.Var, names))), start)
            states[event.variable] = event.state
        while labelled and parser.attempt(lambda: self._repeated_evidence(parser)):
            pass
        if closing:
            parser.expect(closing)
        return states

    def _repeated_evidence(self, parser: Parser) -> bool:
        parser.expect(",")
        if parser.assigned() not in self.evidence:
            parser.expected(self.evidence)
        return True

    def _is_best(self, states: Mapping[str, str]) -> bool:
        if states in self.assignments:
            return True
        all_ties_are_listed = len(self.assignments) <= MOST_TIES
        if all_ties_are_listed or self.probability_of is None:
            return False
        return bool(compare(self.probability_of(states), self.probability, self.model.domain).equal)

    def judge(self, given: WrittenAssignment, rounding: Rounding) -> Judgement:
        for states in given.options:
            if not self._is_best(states):
                events = tree.events_of(states)
                if self.probability_of is None:
                    return incorrect()
                value = from_sympy(self.probability_of(states), self.model.decimals)
                return incorrect(say("not-best", claim=tree.Row((tree.Probability(events, self.evidence), "=", value))))
        if given.probability is None:
            return CORRECT
        judgement = judge_value(given.probability, self.probability, self.model.domain, rounding)
        # The probability of an assignment may fairly mean its joint with the evidence.
        may_be_joint = self.model.normalized and self.evidence and not given.is_conditional
        if not judgement.accepted and may_be_joint and self.probability_of:
            joint = self.probability * probability(self.model, self.evidence)
            as_joint = judge_value(given.probability, joint, self.model.domain, rounding)
            judgement = as_joint if as_joint.accepted else judgement
        if judgement.verdict != "incorrect":
            return judgement
        return incorrect(say("best-but-value"), *judgement.reasons, diagnoses=judgement.diagnoses)

    def matches(self, given: WrittenAssignment) -> bool:
        if not all(states in self.assignments for states in given.options):
            return False
        if self.probability_of is None:  # a mistake in the assignment, whatever value goes with it
            return True
        return given.probability is not None and is_match(given.probability, self.probability, self.model.domain)

    def same_as(self, other: Answer) -> bool:
        if self.probability_of is not None:
            return bool(self.probability == other.value["value"])
        return any(dict(each) in other.value["assignments"] for each in self.assignments)


def _names_before_equals(parser: Parser) -> tuple[str, ...]:
    """The A and B of `(A, B) = (t, f)`."""
    names = parser.names()
    parser.expect("=")
    return names
