"""What a Markov chain is like: `irreducible`, `period`, `reversible` and `hitting_time(sun -> rain)`."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import networkx as nx
import sympy
from sympy import Expr

from symbpgm.answers.base import Answer, Reading
from symbpgm.answers.named import Derived
from symbpgm.answers.plain import YesNo
from symbpgm.answers.value import Value, Written
from symbpgm.document.blocks import Block, Display, Inline, Paragraph, equation, step
from symbpgm.document.figures import Diagram, DrawnEdge, Vertex
from symbpgm.exact.equality import is_zero
from symbpgm.exact.sign import nonzero_conditions
from symbpgm.exact.tidy import tidy
from symbpgm.inference.temporal import chains
from symbpgm.inference.temporal.walks import Walk
from symbpgm.model.kinds import symbols_of
from symbpgm.notation import tree
from symbpgm.notation.names import Pair
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.walks import AreWalks, HittingTimesAre, IsIrreducible, IsReversible, MovesInTurn, PeriodIs
from symbpgm.proof.steps import Claim
from symbpgm.questions.folding import MOST_TERMS, first_shown, some
from symbpgm.questions.question import Lettered, Mistake, Proposition, Question, Setup
from symbpgm.questions.temporal.hidden_markov import Stationary, state_as_an_index
from symbpgm.runtime import deadlines
from symbpgm.support.errors import SymbpgmError, listed
from symbpgm.support.wording import say

_MOST_STATES_SHOWN = 12


def _walk_node(states: Sequence[str]) -> Node:
    return tree.joined(map(tree.State, states), "→")


def _set_node(states: Sequence[str]) -> Node:
    shown = [tree.State(each) for each in states[:MOST_TERMS]]
    return tree.Row(("{", tree.joined(shown), *(("…",) if len(states) > MOST_TERMS else ()), "}"))


class _OfTheChain(Question):
    needs_numbers = needs_discrete = True

    @cached_property
    def walk(self) -> Walk:
        return Walk(self.model)

    @property
    def variable(self) -> str:
        return chains.transition_of(self.model).scope[-1]

    @property
    def transitions(self) -> Mapping[Pair, Expr]:
        return self.walk.chances

    def require_irreducible(self) -> None:
        if len(self.walk.classes) > 1:
            closed = listed(self.walk.closed_class)
            raise SymbpgmError(f"'{self.names[0]}' needs an irreducible chain, and this one never leaves {{{closed}}}.")

    def conditions(self) -> Iterable[Expr]:
        """Each move that has a parameter in it is taken to be possible."""
        return [each for chance in self.walk.chances.values() for each in nonzero_conditions(chance, self.model.domain)]

    def diagram(self) -> Block | None:
        walk = self.walk
        if len(walk.states) > _MOST_STATES_SHOWN:
            return None
        vertices = tuple(Vertex(state, tree.State(state)) for state in walk.states)
        moves = tuple(DrawnEdge(old, new, directed=True) for old, new in walk.chances if old != new)
        return Diagram(say("moves-between-states"), vertices, moves)

    def number(self, value: Expr) -> Node:
        return from_sympy(value, self.model.decimals)


class Irreducible(_OfTheChain):
    names = ("irreducible",)

    @property
    def prompt(self) -> Inline:
        return say("ask-irreducible")

    def solve(self) -> Answer:
        holds = len(self.walk.classes) == 1
        return YesNo(holds, say("is-irreducible" if holds else "is-reducible"))

    def claims(self) -> Iterable[Claim]:
        return [IsIrreducible(self.variable, self.answer.value)]

    def _tour(self) -> tuple[str, ...]:
        tour = [self.walk.states[0]]
        for state in self.walk.states:
            tour += [] if state in tour else nx.shortest_path(self.walk.moves, tour[-1], state)[1:]
        return (*tour, *nx.shortest_path(self.walk.moves, tour[-1], tour[0])[1:])

    def explain(self) -> Iterable[Block]:
        yield step(rules.DEFINITION, say("define-irreducible"), self.diagram())
        if not self.answer.value:
            closed = self.walk.closed_class
            outside = next(state for state in self.walk.states if state not in closed)
            sentence = say("never-leaves", states=_set_node(closed), other=tree.State(outside))
            yield step(rules.MOVES, sentence, claims=[MovesInTurn(self.variable, [closed])])
            return
        tour = self._tour()
        shown = Display(_walk_node(tour)) if len(tour) <= 2 * MOST_TERMS else None
        yield step(rules.MOVES, say("tour-of-all"), shown, claims=[AreWalks(self.variable, [tour]), *self.conclusion])

    def mistakes(self) -> Iterator[Mistake]:
        is_connected = nx.is_weakly_connected(self.walk.moves)
        yield Mistake.giving("one-way-only", say("mistake-one-way-only"), YesNo(is_connected))
        is_complete = len(self.walk.chances) == len(self.walk.states) ** 2
        yield Mistake.giving("one-step-only", say("mistake-one-step-only"), YesNo(is_complete))

    @property
    def proposition(self) -> Proposition:
        return Proposition("irreducible")


class Period(_OfTheChain):
    names = ("period",)

    def validate(self) -> None:
        self.require_irreducible()

    @property
    def prompt(self) -> Inline:
        return say("find-period")

    def _count(self, count: int) -> Value:
        return Derived(symbols_of(self.model), tree.Row((tree.Parameter("d"),)), sympy.Integer(count), is_count=True)

    def solve(self) -> Answer:
        return self._count(self.walk.period)

    def claims(self) -> Iterable[Claim]:
        return [PeriodIs(self.variable, self.answer.value)]

    def explain(self) -> Iterable[Block]:
        walk, walks = self.walk, self.walk.closed_walks()
        yield step(rules.DEFINITION, say("define-period"), self.diagram())
        lines = (
            Paragraph(say("walk-of-length", walk=_walk_node(each), n=len(each) - 1))
            for each in walks
            if len(each) <= MOST_TERMS
        )
        yield step(
            rules.MOVES, say("period-divides", period=walk.period), *lines, claims=[AreWalks(self.variable, walks)]
        )
        if walk.period > 1:
            groups = [
                tuple(each for each in walk.states if walk.distances[each] % walk.period == turn)
                for turn in range(walk.period)
            ]
            sentence = say("moves-in-turn", groups=some(map(_set_node, groups)), period=walk.period)
            yield step(rules.MOVES, sentence, claims=[MovesInTurn(self.variable, groups)])

    def in_words(self, kind: str) -> Reading | None:
        return Written(tree.ONE, sympy.S.One) if kind == "aperiodic" else None

    def mistakes(self) -> Iterator[Mistake]:
        lengths = {len(each) - 1 for each in self.walk.closed_walks()} | {len(self.walk.states)}
        for length in sorted(lengths):
            yield Mistake.giving("one-cycle-only", say("mistake-one-cycle-only"), self._count(length))


class Reversible(_OfTheChain):
    names = ("reversible",)

    def validate(self) -> None:
        self.require_irreducible()

    @property
    def prompt(self) -> Inline:
        return say("ask-reversible")

    @cached_property
    def stationary(self) -> Stationary:
        return Stationary(self.setup)

    def _flow(self, old: str, new: str) -> Expr:
        return tidy(
            self.stationary.answer.value[old] * self.walk.chances.get((old, new), sympy.S.Zero), self.model.domain
        )

    @cached_property
    def _pairs(self) -> list[tuple[str, str]]:
        pairs = itertools.combinations(self.walk.states, 2)
        return [pair for pair in pairs if pair in self.walk.chances or pair[::-1] in self.walk.chances]

    @cached_property
    def _unbalanced(self) -> list[tuple[str, str]]:
        return [(a, b) for a, b in self._pairs if not is_zero(self._flow(a, b) - self._flow(b, a), self.model.domain)]

    def solve(self) -> Answer:
        return YesNo(not self._unbalanced, say("is-not-reversible" if self._unbalanced else "is-reversible"))

    def claims(self) -> Iterable[Claim]:
        return [
            *self.stationary.conclusion,
            IsReversible(self.variable, self.stationary.answer.value, self.answer.value),
        ]

    def _flow_line(self, old: str, new: str) -> Block:
        name = tree.product(
            [tree.Apply("pi", (tree.State(old),)), tree.Probability((tree.State(new),), (tree.State(old),))]
        )
        factors = (self.stationary.answer.value[old], self.walk.chances.get((old, new), sympy.S.Zero))
        return equation(
            tree.Row((name,)), tree.product(map(self.number, factors), dotted=True), self.number(self._flow(old, new))
        )

    def explain(self) -> Iterable[Block]:
        yield step(rules.DEFINITION, say("define-reversible"), self.diagram())
        yield from self.stationary.explain()
        pairs = self._unbalanced[:1] or self._pairs
        lines = [self._flow_line(*move) for pair in pairs[:_MOST_STATES_SHOWN] for move in (pair, pair[::-1])]
        sentence = say("flows-differ" if self._unbalanced else "flows-agree")
        yield step(
            rules.DETAILED_BALANCE,
            sentence,
            *lines,
            first_shown(len(pairs), _MOST_STATES_SHOWN),
            claims=self.conclusion,
        )

    def mistakes(self) -> Iterator[Mistake]:
        chances = self.walk.chances
        is_symmetric = all(chance == chances.get(move[::-1]) for move, chance in chances.items())
        yield Mistake.giving("symmetric-for-reversible", say("mistake-symmetric-for-reversible"), YesNo(is_symmetric))
        yield Mistake.giving("stationary-for-reversible", say("mistake-stationary-for-reversible"), YesNo(True))

    @property
    def proposition(self) -> Proposition:
        return Proposition("reversible", stationary=self.stationary.answer.value)


@dataclass(frozen=True)
class HittingTime(_OfTheChain):
    """The expected number of steps. From a state to itself it is the time to return."""

    start: str
    goal: str

    names = ("hitting_time",)

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        variable = chains.transition_of(setup.model).scope[-1]
        parser.expect("(")
        start = parser.state(variable)
        parser.expect("->", "→", ",", ";")
        goal = parser.state(variable)
        parser.expect(")")
        return cls(setup, start, goal)

    @property
    def prompt(self) -> Inline:
        key = "find-return-time" if self.start == self.goal else "find-hitting-time"
        return say(key, start=tree.State(self.start), goal=tree.State(self.goal))

    @cached_property
    def times(self) -> dict[str, Expr]:
        if self.walk.dead_end(self.start, self.goal) is not None:
            return {self.start: sympy.oo}
        limits = self.strategy.limits
        return deadlines.within(
            limits.seconds, "solving for the times", lambda: self.walk.hitting_times(self.start, self.goal, limits)
        )

    def _time(self, state: str) -> Node:
        return tree.Apply("h", (tree.State(state),))

    def _value(self, time: Expr) -> Value:
        return Derived(symbols_of(self.model), tree.Row((self._time(self.start),)), time)

    def solve(self) -> Answer:
        return self._value(self.times[self.start])

    def claims(self) -> Iterable[Claim]:
        return [HittingTimesAre(self.variable, self.start, self.goal, self.times | {self.start: self.answer.value})]

    @property
    def lettered(self) -> Sequence[Lettered]:
        """As in h(A), t_A and E[T_A]. The goal's own time is 0, unless the walk starts there."""
        times = {self.goal: sympy.S.Zero} | self.times
        return [
            Lettered(
                f"(?:[a-oq-z]|et|mu|tau){state_as_an_index(state, self.walk.states)}",
                [time],
                state == self.start,
                is_solved_for=True,
            )
            for state, time in times.items()
        ]

    def _first_step(self, old: str, later: Callable[[str], Node]) -> Node:
        moves = ((new, chance) for (each, new), chance in self.walk.chances.items() if each == old and new != self.goal)
        terms = (
            later(new) if chance == 1 else tree.product([self.number(chance), later(new)], dotted=True)
            for new, chance in moves
        )
        return tree.add([tree.ONE, *terms])

    def explain(self) -> Iterable[Block]:
        goal = tree.State(self.goal)
        if (stuck := self.walk.dead_end(self.start, self.goal)) is not None:
            key = "never-arrives" if stuck == self.start else "may-never-arrive"
            yield step(
                rules.FIRST_STEP, say(key, stuck=tree.State(stuck), goal=goal), self.diagram(), claims=self.conclusion
            )
            return
        shown = list(self.times) if len(self.times) <= _MOST_STATES_SHOWN else []
        equations = (Display(tree.Row((self._time(old), "=", self._first_step(old, self._time)))) for old in shown)
        yield step(
            rules.FIRST_STEP,
            say("condition-on-first-step", goal=goal),
            *equations,
            self.diagram(),
            claims=self.conclusion,
        )
        checks = (
            equation(
                tree.Row((self._time(old),)),
                self._first_step(old, lambda new: self.number(self.times[new])),
                self.number(self.times[old]),
            )
            for old in shown
        )
        yield step(rules.FIRST_STEP, say("solve-first-step"), *checks, claims=self.conclusion)

    def mistakes(self) -> Iterator[Mistake]:
        time = self.answer.value
        if time != sympy.oo:
            yield Mistake.giving("step-miscounted", say("mistake-last-step-left-out"), self._value(time - 1))
            yield Mistake.giving("step-miscounted", say("mistake-start-counted"), self._value(time + 1))
        backwards = replace(self, start=self.goal, goal=self.start)
        yield Mistake(
            "direction-reversed", say("mistake-direction-reversed"), lambda: self._value(backwards.answer.value)
        )
        if chance := self.walk.chances.get((self.start, self.goal)):
            yield Mistake.giving("one-step-only", say("mistake-direct-move-only"), self._value(1 / chance))
