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
        if status == "wrong" and self.status != "wrong":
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

    @property
    def first(self) -> Side:
        side, _ = self.sides[0]
        return side

    @property
    def last(self) -> Side:
        side, _ = self.sides[-1]
        return side

    def has_side(self, term: Node | None) -> bool:
        return any(reasons.same_term(side.formula, term) for side, _ in self.sides)


class Work:
    def __init__(self, question: Question, lines: list[Line]) -> None:
        self.question = question
        self.model = question.model
        self.lines = lines
        self.marks: list[Mark] = []
        self.chains: list[EqualityChain] = []
        self.rounded: list[Side] = []
        self._claimed: dict[Node, Node] = {}
        for line in lines:
            mark = Mark(line)
            self.marks.append(mark)
            try:
                for sides in line.chains:
                    self._follow(sides, mark)
            except NoValue as problem:
                indent = len(line.text) - len(line.text.lstrip())
                raise UnreadableLine(line.number, TextError(problem.reason, line.text, indent)) from None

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
            head, value = chain.first.formula, chain.last.formula
            if not isinstance(head, tree.Apply) or head.name in self.model.vocabulary.factors:
                continue
            if node == head or tree.free_variables(head):
                continue
            if isinstance(value, Node) and tree.is_arithmetic(value):
                node = tree.replaced(node, head, value)
        return node

    def _follow(self, sides: list[Side], mark: Mark) -> None:
        line = mark.line
        subject = self.question.subject
        mark.add("right")
        extends_chain = self.chains and (line.continues or (len(sides) == 1 and self._goes_on(sides[0], line)))
        if not extends_chain:
            is_only_formula = not (self.model.has_numbers or self.chains) and len(formulas(self.lines)) == 1
            is_answer = is_only_formula and not reasons.same_term(sides[0].formula, subject)
            start = [(Side(subject), mark)] if (line.continues or is_answer) and subject else []
            self.chains.append(EqualityChain(line.states, start))
        chain = self.chains[-1]
        for side in sides:
            if chain.sides:
                try:
                    # After ∝, an equals sign may go on with the unnormalized value.
                    if chain.last.relation == "∝" and self._agree(chain, side):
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
        if len(chain.sides) == 1 or chain.has_side(self.question.subject):
            return True
        is_last = line is next(each for each in reversed(self.lines) if each.chains)
        with contextlib.suppress(CannotCheck, LimitError):
            return not is_last or self._agree(chain, side)
        return True

    def _agree(self, chain: EqualityChain, side: Side) -> bool:
        """Whether the side is the last one of the chain, both taken as they are written."""
        left, right = chain.last.formula, side.formula
        if not (isinstance(left, Node) and isinstance(right, Node)):
            return False
        return not self.judge.difference(left, right, chain.states) or self._is_rounding(left, right, chain.states)

    def _step(self, chain: EqualityChain, side: Side, mark: Mark) -> None:
        """Mark the equality between the last side of the chain and the next."""
        before, earlier = chain.sides[-1]
        states = chain.states
        left, right = self._formula(before), self._formula(side)
        if len(chain.sides) == 1 and isinstance(left, tree.Apply) and self._defines(left, right, states, mark):
            return
        difference = self.judge.difference(left, right, states)
        holds = True
        if difference is None:
            if chain.broken and earlier is not mark:
                mark.add("follows", say("follows-from", line=earlier.line.number))
            self._note_generality(left, right, states, mark)
        elif self._is_rounding(left, right, states):
            mark.add("rounded")
            self.rounded.append(side)
        elif not self._carries_earlier_mistake(chain, left, right, mark):
            self._mark_wrong(left, right, states, difference, mark)
            chain.broken = True
            holds = False
        head = chain.first.formula
        if not holds or not self._is_idle(head, left, right):
            mark.steps.append(holds)
        if chain.broken and isinstance(head, tree.Probability | tree.Apply) and not states:
            self._claimed[head] = right

    def _is_idle(self, head: Node | WrittenTable, left: Node, right: Node) -> bool:
        """Whether a true step does nothing: it is bare arithmetic, copies an entry of a table, or keeps every term."""
        if not isinstance(head, Node) or tree.is_arithmetic(head):
            return True
        if isinstance(head, tree.Probability) and self.judge.table_for(head):
            return True
        before, after = _terms(left), _terms(right)
        return before == after and bool(before)

    def _defines(self, head: tree.Apply, body: Node, states: Bindings, mark: Mark) -> bool:
        """Take the equality as the definition of a new factor, or of one entry of it, unless it has a formula already."""
        if self.judge.has_formula(head.name):
            return False
        fixed: dict[Var, str] = {}
        for part in head.arguments:
            if isinstance(part, tree.Is):
                fixed[Var(part.variable)] = part.state
            elif isinstance(part, tree.State):  # the H of α₁(H), for which any variable with that state will do
                owners = (name for name, known in self.model.variables.items() if part.text in known)
                owner = max(owners, key=lambda name: self.model.sizes[name])
                fixed[Var(owner, primes=len(fixed))] = part.text
        entry = {**fixed, **states}
        is_one_entry = entry and not tree.free_variables(body) and (states or len(fixed) == len(head.arguments))
        for judge in filter(None, (self.judge, self.generic)):
            if is_one_entry:
                judge.tabulate(head, entry, body)
            else:
                judge.define(head, body)
        return True

    def _formula(self, side: Side) -> Node:
        """The side as a formula, with a vector spread over its rows and a proportionality normalized."""
        node = side.formula
        answer, subject = self.question.answer, self.question.subject
        asked = tuple(map(Var, answer.asked)) if isinstance(answer, Distribution) else ()
        scaled = side.relation == "∝"
        if isinstance(node, WrittenTable):
            assert isinstance(answer, Distribution)
            scaled |= node.scaled
            terms = []
            for row, cell in node.cells.items():
                event = tree.And(tuple(map(tree.Is, answer.variables, row)))
                terms.append(tree.Product((tree.Indicator(event), cell.node)))
            node = tree.add(terms)
        if not scaled or not isinstance(subject, tree.Probability):
            return node
        events = tree.mentioned(*subject.events)
        over = [variable for variable in tree.free_variables(node) if variable in asked or variable.name in events]
        if over:
            return tree.Quotient(node, tree.summed(over, node))
        weighted = any(isinstance(part, tree.Apply) for part in node.walk()) and not self.model.normalized
        return tree.Quotient(node, tree.Probability(subject.given, (), "P̃" if weighted else "P"))

    def _value(self, node: Node, states: Bindings) -> Expr | None:
        value = self.judge.value(node, states)
        return None if value is None else rational(value)

    @cached_property
    def _given_numbers(self) -> set[Fraction]:
        """The model's own numbers, which are exact however few digits they have."""
        numbers: set[Fraction] = set()
        for factor in self.model.factors:
            if factor.has_numbers and factor.entries.denominator and factor.entries.entries.size < 1_000:
                denominator = factor.entries.denominator
                numbers |= {Fraction(numerator, denominator) for numerator in factor.entries.entries.flat}
        return numbers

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
        head = self._value(self._formula(chain.first), states)
        return head is not None and Rounding().judge(shown, head) == "rounded"

    def _carries_earlier_mistake(self, chain: EqualityChain, left: Node, right: Node, mark: Mark) -> bool:
        """Whether the step holds once the wrong values that the work has found are put in."""
        carried = left
        for head, value in self._claimed.items():
            carried = tree.replaced(carried, head, value)
        if carried == left:
            return False
        if self.judge.difference(carried, right, chain.states) and not self._is_rounding(carried, right, chain.states):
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
        if found:
            diagnosis, explanation = found
            mark.add("wrong", explanation)
            mark.diagnoses.append(diagnosis)
            return
        if not self.model.has_numbers:
            mark.add("wrong", say("not-for-every"))
        elif len(mark.line.chains[0]) > 2:
            mark.add("wrong", say("not-that-value", term=left, value=right))
        else:
            mark.add("wrong", say("sides-differ"))
        if difference.states:
            mark.add("wrong", say("must-hold-for-each", states=_assignment(difference.states)))
        if difference.point:
            mark.add("wrong", point_text(difference.point))

    def _note_generality(self, left: Node, right: Node, states: Bindings, mark: Mark) -> None:
        """Say whether a true step holds for every distribution on the graph, or only for these numbers."""
        parts = [part for part in (*left.walk(), *right.walk()) if part != tree.ONE]
        has_values = any(isinstance(part, tree.Parameter | tree.Number) for part in parts)
        if tree.is_arithmetic(left) or tree.is_arithmetic(right) or has_values or states:
            return
        with contextlib.suppress(CannotCheck, LimitError, NoValue):
            if not self.model.has_numbers or (self.generic and not self.generic.difference(left, right)):
                mark.add("right", say("true-for-every") if not self.chains[-1].broken else None)
            elif self.generic:
                found = reasons.structural_reason(left, right, self.model)
                mark.add("right", say("true-for-these"))
                if found:
                    _, explanation = found
                    mark.add("right", explanation)


def _terms(node: Node) -> set[Node]:
    return {part for part in node.walk() if isinstance(part, tree.Probability | tree.Apply)}


def _assignment(states: Mapping[Var, str]) -> tuple[Node, ...]:
    return tuple(tree.Is(variable.name, state) for variable, state in states.items())
