"""An answer that is a policy: for each decision, the best actions in each situation."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sympy import Expr

from symbpgm.answers.base import CORRECT, Answer, Judgement, Native, incorrect
from symbpgm.answers.cases import (
    Clause,
    at_least,
    has_the_thresholds,
    may_be_rounded,
    read_clauses,
    results_at,
    stretch_node,
    telling_points,
)
from symbpgm.document.blocks import Block, Inline, Paragraph, table
from symbpgm.exact.equality import is_zero
from symbpgm.exact.intervals import sign_at
from symbpgm.exact.rounding import Rounding
from symbpgm.exact.stretches import branch_at, only_symbol, rivalries
from symbpgm.inference.decision.rollback import Position, Rollback
from symbpgm.inference.decision.worth import cases_of, largest
from symbpgm.notation import tree
from symbpgm.notation.names import Words, true_and_false
from symbpgm.notation.parser import Parser
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

_MOST_ROWS = 64
_DENIAL = re.compile(r"\b(?:not|never)\b|不", re.I)


class Rule(NamedTuple):
    """What a student would do where each of these variables has one of these states."""

    decision: str
    actions: Words
    conditions: Mapping[str, Words]

    @property
    def node(self) -> Node:
        def either(name: str, states: Words) -> Node:
            return tree.joined((tree.Is(name, state) for state in states), "∨")

        condition = tree.joined((either(*each) for each in self.conditions.items()), "∧")
        action = either(self.decision, self.actions)
        return tree.Row((condition, "→", action)) if self.conditions else action


@dataclass(frozen=True)
class WrittenPolicy:
    rules: Sequence[Rule] = ()
    clauses: Sequence[Clause[str]] = ()
    """For one decision that goes by the parameters, the action in each case."""

    def as_read(self) -> list[Inline]:
        by_cases = (each.shown(tree.State(each.result)) for each in self.clauses)
        with_conditions = {rule.decision for rule in self.rules if rule.conditions}
        rules = (
            say("read-otherwise", rule=rule.node)
            if not rule.conditions and rule.decision in with_conditions
            else rule.node
            for rule in self.rules
        )
        return [*rules, *by_cases]

    def actions_at(self, position: Position) -> list[str]:
        """Those of the rules that fit with the most conditions, so that "otherwise" comes last."""
        assert position.stage is not None
        own = (each for each in self.rules if each.decision == position.stage.names[0])
        fitting = [
            each for each in own if all(position.known.get(name) in states for name, states in each.conditions.items())
        ]
        most = max((len(each.conditions) for each in fitting), default=0)
        return [action for each in fitting if len(each.conditions) == most for action in each.actions]


class Choice(NamedTuple):
    actions: Words
    where: Node | None = None
    """The values of the parameters for which they are best."""
    margins: tuple[Expr, ...] = ()
    """The same, as formulas that are not negative there."""


@dataclass(frozen=True)
class Policy(Answer):
    problem: Rollback

    @cached_property
    def situations(self) -> dict[str, list[Position]]:
        """Every one that can come about, also after a poor choice."""
        stages = enumerate(self.problem.stages)
        return {
            stage.names[0]: list(self.problem.root.at_depth(depth)) for depth, stage in stages if stage.is_a_decision
        }

    def history(self, position: Position) -> dict[str, str]:
        return {name: state for name, state in position.known.items() if name not in self.problem.given}

    def choices(self, position: Position) -> Iterator[Choice]:
        model, best = self.problem.model, self.problem.best_branches(position)

        def reaching(value: Expr) -> Words:
            return tuple(
                each.states[0]
                for each in best
                if any(is_zero(value - own, model.domain) for own in each.position.worth)
            )

        cases = cases_of(largest(position.worth), model.domain)
        if len({reaching(value) for value in position.worth}) == 1:
            yield Choice(reaching(position.worth[0]))
        elif cases:
            symbol = only_symbol(position.worth)
            for stretch, value in cases:
                margins = (side * (symbol - end) for side, end in zip((1, -1), stretch, strict=True) if end.is_finite)
                yield Choice(reaching(value), stretch_node(stretch, symbol, model.decimals), tuple(margins))
        else:
            for value in position.worth:
                leads = tuple(value - each for each in position.worth if each != value)
                yield Choice(reaching(value), tree.joined((at_least(each, model) for each in leads), "∧"), leads)

    @property
    def value(self) -> Native:
        return {decision: list(self._rows(positions)) for decision, positions in self.situations.items()}

    def _rows(self, positions: Sequence[Position]) -> Iterator[dict[str, object]]:
        for position in positions:
            for choice in self.choices(position):
                row: dict[str, object] = {"known": self.history(position), "best": list(choice.actions)}
                if choice.where:
                    row["where"] = text(choice.where)
                yield row

    def data(self) -> object:
        return self.value

    def blocks(self) -> Iterable[Block]:
        for decision, positions in self.situations.items():
            known = tuple(self.history(positions[0]))
            rows = [(position, choice) for position in positions[:_MOST_ROWS] for choice in self.choices(position)]
            has_cases = any(choice.where for _, choice in rows)
            if not known and not has_cases:
                yield Paragraph(say("best-choice-is", decision=Var(decision), actions=_either(rows[0][1].actions)))
                continue
            header = (*map(Var, known), *[say("column-where")] * has_cases, say("column-best", decision=Var(decision)))
            yield table(
                header,
                (
                    (
                        *(tree.State(position.known[name]) for name in known),
                        *[where or say("always")] * has_cases,
                        _either(actions),
                    )
                    for position, (actions, where, _) in rows
                ),
            )
            if len(positions) > _MOST_ROWS:
                yield Paragraph(say("first-shown", count=_MOST_ROWS))

    def in_short(self) -> Iterator[Node]:
        """A rule for each row, as in (F=bad → Umbrella=take)."""
        for decision, positions in self.situations.items():
            for position in positions[:_MOST_ROWS]:
                for actions, where, _ in self.choices(position):
                    conditions = [*tree.events_of(self.history(position)), *([where] if where else [])]
                    chosen = tree.joined((tree.Is(decision, each) for each in actions), "∨")
                    yield tree.Row(("(", tree.joined(conditions, "∧"), "→", chosen, ")")) if conditions else chosen

    @cached_property
    def goes_by_cases(self) -> bool:
        return any(
            choice.where
            for positions in self.situations.values()
            for each in positions
            for choice in self.choices(each)
        )

    def read(self, source: str) -> WrittenPolicy:
        """Only cases of the parameters. Rules in words are left to the reader of whole texts."""
        vocabulary = self.problem.model.vocabulary
        if self.goes_by_cases and len(self.problem.stages) > 1:
            raise SymbpgmError("this policy goes by both the parameters and the situation, so a person must mark it.")
        (decision, *_) = self.situations

        states = self.problem.model.variables[decision]

        def action(words: str) -> str:
            """Among other words, as in "take the umbrella". A decision of yes or no may go by its own name."""
            named = [each for each in states if re.search(rf"(?<![A-Za-z]){re.escape(each)}(?![A-Za-z])", words, re.I)]
            is_denied, truth = bool(_DENIAL.search(words)), true_and_false(states)
            if truth and not named and (is_denied or decision.lower() in words.lower()):
                return truth[is_denied]
            if len(named) != 1 or is_denied or re.search(r"\d", words.replace(named[0], "").replace(decision, "")):
                Parser(source, vocabulary).fail(say("write-the-cases"), 0)
            return named[0]

        if not self.problem.model.parameters:
            Parser(source, vocabulary).fail(say("write-the-policy"), 0)
        return WrittenPolicy(clauses=read_clauses(source, vocabulary, action))

    def judge(self, given: WrittenPolicy, rounding: Rounding) -> Judgement:
        """Any one best policy is right. It need not say what to do where it never comes."""
        if given.clauses:
            return self._judge_cases(given.clauses)
        if self.goes_by_cases:
            return incorrect(say("mistake-one-case-only"), diagnoses=["one-case-only"])
        positions = [self.problem.root]
        for position in positions:
            if position.stage is None or not position.stage.is_a_decision:
                positions += [each.position for each in position.branches]
                continue
            actions, best = given.actions_at(position), self.problem.best_branches(position)
            slots = {"decision": Var(position.stage.names[0]), "known": tree.events_of(self.history(position))}
            if not actions:
                return Judgement("undecided", (say("no-action-knowing" if slots["known"] else "no-action", **slots),))
            if not set(actions) <= {each.states[0] for each in best}:
                return incorrect(
                    say("poor-choice-knowing" if slots["known"] else "poor-choice", **slots), say("check-policy")
                )
            positions += [each.position for each in best if each.states[0] in actions]
        return CORRECT

    def _judge_cases(self, clauses: Sequence[Clause[str]]) -> Judgement:
        root, domain = self.problem.root, self.problem.model.domain
        if root.stage is None or not root.stage.is_a_decision:
            return Judgement("undecided")
        worths = {each.states[0]: largest(each.position.worth) for each in root.branches}
        margins = [margin for each in clauses for margin in each.margins]
        points, are_all = telling_points([*rivalries(largest(root.worth)), *margins], domain)
        for point in points:
            best = branch_at(largest(root.worth), point)
            # Of two actions, the one that is not named is for all other cases.
            unnamed = [each for each in worths if all(each != clause.result for clause in clauses)]
            actions = results_at(clauses, point) or (unnamed if len(worths) == 2 else [])
            if not actions or any(sign_at(best - branch_at(worths[each], point), point) == 1 for each in actions):
                if may_be_rounded(margins, rivalries(largest(root.worth)), point):
                    return Judgement("undecided", (say("threshold-in-decimals"),))
                values = tuple(tree.Row((from_sympy(x), "=", from_sympy(value))) for x, value in point.items())
                return incorrect(say("not-best-at", point=values), diagnoses=["wrong-threshold"])
        return (
            CORRECT
            if are_all or has_the_thresholds(margins, rivalries(largest(root.worth)), domain)
            else Judgement("undecided")
        )

    def same_as(self, other: Answer) -> bool:
        return False


def _either(actions: Words) -> Inline:
    shown = tree.State(actions[0])
    return shown if len(actions) == 1 else say("are-tied", actions=list(map(tree.State, actions)))
