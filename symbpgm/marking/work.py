"""Judging work line by line. Each line is held against the one before it, so one mistake is counted once."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

from sympy import Expr

from symbpgm.answers.distribution import Distribution
from symbpgm.answers.table_reading import WrittenTable
from symbpgm.answers.value import could_be_rounding, decimal_of, point_text
from symbpgm.exact.numbers import rational
from symbpgm.exact.rounding import Decimal, Rounding
from symbpgm.marking import reasons
from symbpgm.notation import tree
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import NoValue
from symbpgm.proof.evaluator import Bindings, Difference, Evaluator
from symbpgm.proof.generic import GraphJudge
from symbpgm.proof.outcomes import Budget, CannotCheck
from symbpgm.questions.question import Question
from symbpgm.reading.lines import Line, Side, UnreadableLine, formulas
from symbpgm.support.errors import LimitError, TextError
from symbpgm.support.wording import Text, say

BUDGET = 600_000
Status = Literal["remark", "right", "follows", "rounded", "unknown", "wrong"]
_SEVERITY: tuple[Status, ...] = ("remark", "right", "follows", "rounded", "unknown", "wrong")


@dataclass
class Mark:
    line: Line
    status: Status = "remark"
    notes: list[Text] = field(default_factory=list)
    diagnoses: list[str] = field(default_factory=list)
    steps: list[bool] = field(default_factory=list)
    """Whether each equality holds, of those that deserve credit where they do."""

    def add(self, status: Status, note: Text | None = None) -> None:
        if status == "wrong" != self.status:
            self.notes.clear()
        elif status in ("right", "follows") and self.status == "wrong":
            return
        self.status = max(self.status, status, key=_SEVERITY.index)
        if note is not None and note not in self.notes:
            self.notes.append(note)


@dataclass(eq=False)
class EqualityChain:
    """Sides said to be equal, which may run over several lines."""

    states: Bindings
    sides: list[tuple[Side, Mark]] = field(default_factory=list)
    broken: bool = False


class Work:
    def __init__(self, question: Question, lines: list[Line]) -> None:
        self.question, self.model, self.lines = question, question.model, lines
        self.marks: list[Mark] = []
        self.chains: list[EqualityChain] = []
        self.rounded: list[Side] = []
        self._claimed: dict[Node, Node] = {}
        for line in lines:
            self.marks.append(mark := Mark(line))
            try:
                for sides in line.chains:
                    self._follow(sides, mark)
            except NoValue as problem:
                raise UnreadableLine(
                    line.number, TextError(problem.reason, line.text, len(line.text) - len(line.text.lstrip()))
                ) from None

    @cached_property
    def judge(self) -> Evaluator:
        if not self.model.has_numbers:
            return GraphJudge(self.model, formulas(self.lines), BUDGET)
        return Evaluator(self.model, Budget(BUDGET))

    @cached_property
    def generic(self) -> GraphJudge | None:
        """For telling what is true of the graph from what is true only of the model's numbers."""
        with contextlib.suppress(CannotCheck):
            if self.model.has_numbers and self.model.kind in ("bayesian", "markov") and len(self.model.variables) <= 12:
                return GraphJudge(self.model, formulas(self.lines), BUDGET // 20)
        return None

    def with_numbers(self, node: Node) -> Node:
        """The formula with the work's own names for numbers, such as `den = 0.226`, put in."""
        for chain in self.chains:
            head, value = chain.sides[0][0].formula, chain.sides[-1][0].formula
            is_name = isinstance(head, tree.Apply) and head.name not in self.model.vocabulary.factors
            if is_name and isinstance(head, Node) and isinstance(value, Node) and tree.is_arithmetic(value):
                node = node if node == head or tree.free_variables(head) else tree.replaced(node, head, value)
        return node

    def _follow(self, sides: list[Side], mark: Mark) -> None:
        line, subject = mark.line, self.question.subject
        mark.add("right")
        if not (self.chains and (line.continues or (len(sides) == 1 and self._goes_on(sides[0], line)))):
            is_answer = not (self.model.has_numbers or self.chains) and len(formulas(self.lines)) == 1
            is_answer &= not reasons.same_term(sides[0].formula, subject)
            start = [(Side(subject), mark)] if (line.continues or is_answer) and subject else []
            self.chains.append(EqualityChain(line.states, start))
        chain = self.chains[-1]
        for side in sides:
            if chain.sides:
                try:
                    # After ∝, an equals sign may go on with the unnormalized value.
                    if chain.sides[-1][0].relation == "∝" and self._agree(chain, side):
                        side = replace(side, relation="∝")
                    self._step(chain, side, mark)
                except (CannotCheck, LimitError) as problem:
                    mark.add("unknown", say("line-unchecked", reason=getattr(problem, "reason", say("cannot-afford"))))
            chain.sides.append((side, mark))

    def _goes_on(self, side: Side, line: Line) -> bool:
        """Whether a formula alone on its line belongs to the chain above. After a side calculation it may be the answer."""
        chain = self.chains[-1]
        if line.states or line.stands_alone:
            return False
        if len(chain.sides) == 1 or any(reasons.same_term(s.formula, self.question.subject) for s, _ in chain.sides):
            return True
        is_last = line is next(each for each in reversed(self.lines) if each.chains)
        with contextlib.suppress(CannotCheck, LimitError):
            return not is_last or self._agree(chain, side)
        return True

    def _agree(self, chain: EqualityChain, side: Side) -> bool:
        """Whether the side is the last one of the chain, both taken as they are written."""
        left, right = chain.sides[-1][0].formula, side.formula
        if not (isinstance(left, Node) and isinstance(right, Node)):
            return False
        return not self.judge.difference(left, right, chain.states) or self._is_rounding(left, right, chain.states)

    def _step(self, chain: EqualityChain, side: Side, mark: Mark) -> None:
        (before, earlier), states = chain.sides[-1], chain.states
        left, right = self._formula(before), self._formula(side)
        if len(chain.sides) == 1 and isinstance(left, tree.Apply) and self._defines(left, right, states, mark):
            return
        difference, holds = self.judge.difference(left, right, states), True
        if difference is None:
            if chain.broken and earlier is not mark:
                mark.add("follows", say("follows-from", line=earlier.line.number))
            self._note_generality(left, right, states, mark)
        elif self._is_rounding(left, right, states):
            mark.add("rounded")
            self.rounded.append(side)
        elif not self._carries_earlier_mistake(chain, left, right, mark):
            self._mark_wrong(left, right, states, difference, mark)
            chain.broken, holds = True, False
        head = chain.sides[0][0].formula
        mark.steps += [holds] * (not holds or not self._is_idle(head, left, right))
        if chain.broken and isinstance(head, tree.Probability | tree.Apply) and not states:
            self._claimed[head] = right

    def _is_idle(self, head: Node | WrittenTable, left: Node, right: Node) -> bool:
        """Whether a true step does nothing: it is bare arithmetic, copies an entry of a table, or keeps every term."""
        if not isinstance(head, Node) or tree.is_arithmetic(head):
            return True
        if isinstance(head, tree.Probability) and self.judge.table_for(head):
            return True
        before, after = (
            {p for p in side.walk() if isinstance(p, tree.Probability | tree.Apply)} for side in (left, right)
        )
        return before == after and bool(before)

    def _defines(self, head: tree.Apply, body: Node, states: Bindings, mark: Mark) -> bool:
        if self.judge.has_formula(head.name):
            return False
        fixed: dict[Var, str] = {}
        for part in head.arguments:
            if isinstance(part, tree.Is):
                fixed[Var(part.variable)] = part.state
            elif isinstance(part, tree.State):  # the H of α₁(H), for which any variable with that state will do
                owners = (name for name, known in self.model.variables.items() if part.text in known)
                fixed[Var(max(owners, key=self.model.sizes.__getitem__), len(fixed))] = part.text
        entry = {**fixed, **states}
        for judge in filter(None, (self.judge, self.generic)):
            if entry and not tree.free_variables(body) and (states or len(fixed) == len(head.arguments)):
                judge.tabulate(head, entry, body)
            else:
                judge.define(head, body)
        return True

    def _formula(self, side: Side) -> Node:
        """The side as a formula, with a vector spread over its rows and a proportionality normalized."""
        node, answer, subject = side.formula, self.question.answer, self.question.subject
        asked = tuple(map(Var, answer.asked)) if isinstance(answer, Distribution) else ()
        scaled = side.relation == "∝"
        if isinstance(node, WrittenTable):
            assert isinstance(answer, Distribution)
            scaled |= node.scaled
            rows = (
                (tree.And(tuple(map(tree.Is, answer.variables, row))), cell.node) for row, cell in node.cells.items()
            )
            node = tree.add(tree.Product((tree.Indicator(event), value)) for event, value in rows)
        if not scaled or not isinstance(subject, tree.Probability):
            return node
        if over := [
            variable
            for variable in tree.free_variables(node)
            if variable in asked or variable.name in tree.mentioned(*subject.events)
        ]:
            return tree.Quotient(node, tree.summed(over, node))
        weighted = any(isinstance(part, tree.Apply) for part in node.walk()) and not self.model.normalized
        return tree.Quotient(node, tree.Probability(subject.given, (), "P̃" if weighted else "P"))

    def _value(self, node: Node, states: Bindings) -> Expr | None:
        value = self.judge.value(node, states)
        return None if value is None else rational(value)

    @cached_property
    def _given_numbers(self) -> set[Fraction]:
        """The model's own numbers, which are exact however few digits they have."""
        small = (
            factor
            for factor in self.model.factors
            if factor.has_numbers and factor.entries.denominator and factor.entries.entries.size < 1_000
        )
        return {Fraction(n, factor.entries.denominator) for factor in small for n in factor.entries.entries.flat}

    def _is_rounding(self, left: Node, right: Node, states: Bindings) -> bool:
        if not self.model.has_numbers:
            return False
        free = [variable for variable in tree.free_variables(tree.Row((left, right))) if variable not in states]
        return all(self._is_close(left, right, {**states, **more}) for more in self.judge.assignments(free))

    def _is_close(self, left: Node, right: Node, states: Bindings) -> bool:
        true, claimed = self._value(left, states), self._value(right, states)
        if true is None or claimed is None or true == claimed:
            return True
        if shown := decimal_of(right):
            outcome = Rounding().judge(shown, true)
            # After inputs that were rounded, the exact value may still be the one that the student rounds.
            return (
                outcome == "rounded"
                or (outcome == "too-few-digits" and shown.count != 0)
                or self._rounds_head(shown, states)
            )
        return could_be_rounding(right, true, lambda node: self._value(node, states), self._given_numbers)

    def _rounds_head(self, shown: Decimal, states: Bindings) -> bool:
        chain = self.chains[-1]
        if chain.broken or not any(mark.status == "rounded" for _, mark in chain.sides):
            return False
        head = self._value(self._formula(chain.sides[0][0]), states)
        return head is not None and Rounding().judge(shown, head) == "rounded"

    def _carries_earlier_mistake(self, chain: EqualityChain, left: Node, right: Node, mark: Mark) -> bool:
        carried = left
        for head, value in self._claimed.items():
            carried = tree.replaced(carried, head, value)
        if carried == left or (
            self.judge.difference(carried, right, chain.states) and not self._is_rounding(carried, right, chain.states)
        ):
            return False
        earlier = [each.line.number for each in self.marks if each.status in ("wrong", "follows") and each is not mark]
        mark.add("follows", say("follows-from", line=earlier[-1] if earlier else mark.line.number))
        chain.broken = True
        return True

    def _mark_wrong(self, left: Node, right: Node, states: Bindings, difference: Difference, mark: Mark) -> None:
        shown = decimal_of(right)
        found = reasons.reason(left, right, states, self.judge)
        outcome = Rounding().judge(shown, difference.left) if shown and self.model.has_numbers else None
        if outcome and outcome != "rounded":  # as it can be at one state of a bare variable
            found = outcome, say(f"mistake-{outcome}")
        differ = say("not-that-value", term=left, value=right) if len(mark.line.chains[0]) > 2 else say("sides-differ")
        mark.add("wrong", found[1] if found else differ if self.model.has_numbers else say("not-for-every"))
        mark.diagnoses += [found[0]] if found else []
        if not found and difference.states:
            mark.add("wrong", say("must-hold-for-each", states=_assignment(difference.states)))
        if not found and difference.point:
            mark.add("wrong", point_text(difference.point))

    def _note_generality(self, left: Node, right: Node, states: Bindings, mark: Mark) -> None:
        parts = [*left.walk(), *right.walk()]
        has_values = any(isinstance(p, tree.Parameter) or (isinstance(p, tree.Number) and p != tree.ONE) for p in parts)
        if tree.is_arithmetic(left) or tree.is_arithmetic(right) or has_values or states:
            return
        with contextlib.suppress(CannotCheck, LimitError, NoValue):
            if not self.model.has_numbers or (self.generic and not self.generic.difference(left, right)):
                mark.add("right", say("true-for-every") if not self.chains[-1].broken else None)
            elif self.generic:
                found = reasons.structural_reason(left, right, self.model)
                mark.add("right", say("true-for-these"))
                mark.add("right", found[1] if found else None)


def _assignment(states: Mapping[Var, str]) -> tuple[Node, ...]:
    return tuple(tree.Is(variable.name, state) for variable, state in states.items())
