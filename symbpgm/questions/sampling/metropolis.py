"""Metropolis–Hastings: the `acceptance` of one move, and `metropolis`, which runs the chain from given numbers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

import sympy
from sympy import Expr, Symbol

from symbpgm.answers.base import Answer
from symbpgm.answers.samples import Samples
from symbpgm.answers.value import Value, read_value
from symbpgm.document.blocks import Block, Equation, Inline, equation, step, table
from symbpgm.exact.equality import is_zero
from symbpgm.exact.sign import nonzero_conditions, sign
from symbpgm.exact.tidy import tidy
from symbpgm.model.factor import Factor, state_number
from symbpgm.model.observations import Observations, require_in_support
from symbpgm.notation import tree
from symbpgm.notation.events import read_states
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.chains_of_samples import MetropolisVisits
from symbpgm.proof.findings.probabilities import value_is
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import read_evidence
from symbpgm.questions.folding import MOST_ROWS, brief, first_shown, is_readable, some
from symbpgm.questions.question import Mistake, Question, Setup, given_text, label, weight_of
from symbpgm.questions.sampling.by_hand import as_decimals, read_uniforms
from symbpgm.sampling.metropolis import Move, State, changed_factors, metropolis
from symbpgm.sampling.samplers import require_values
from symbpgm.support.errors import SymbpgmError, listed
from symbpgm.support.wording import say


def _read_state(parser: Parser) -> dict[str, str]:
    events = parser.separated(parser.assigned)
    if len({event.variable for event in events}) < len(events):
        raise SymbpgmError("a state gives each variable one value.")
    return tree.states_of(events)


@dataclass(frozen=True)
class Acceptance(Question):
    """`acceptance(a=0, b=1 -> a=1, b=1 | c=0; forward=1/2, backward=1/4)`. The new state need only name what changes."""

    old: State
    new: State
    evidence: State
    forward: Expr = sympy.S.One
    backward: Expr = sympy.S.One
    """The probabilities of proposing this move and the one back, where they differ."""

    names = ("acceptance",)
    needs_numbers = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        parser.expect("(")
        old = _read_state(parser)
        parser.expect("->", "→")
        new = _read_state(parser)
        evidence = read_evidence(parser)
        proposal = {}
        while parser.take(";", ","):
            way = parser.expect("forward", "backward")
            parser.expect("=")
            proposal[way] = read_value(parser).value
        parser.expect(")")
        if len(proposal) == 1:
            raise SymbpgmError(
                "give both forward and backward, the probabilities of proposing the move and its reverse."
            )
        return cls(
            setup, old, {**old, **new}, evidence, *(proposal[way] for way in ("forward", "backward") if proposal)
        )

    def validate(self) -> None:
        if missing := [name for name in self.model.variables if name not in (*self.old, *self.evidence)]:
            raise SymbpgmError(f"the state to move from needs a value for {listed(missing)}.")
        named = [*self.old.items(), *self.new.items()]
        if moved := {name: state for name, state in named if self.evidence.get(name, state) != state}:
            raise SymbpgmError(f"{listed(moved)} is observed, so the chain holds it fixed.")
        if sign(self.forward, self.model.domain) != 1 or sign(self.backward, self.model.domain) not in (0, 1):
            raise SymbpgmError(
                "the probability of proposing the move must be positive, and that of its reverse not negative."
            )
        for state in self._states:
            require_in_support(Observations(self.model, state))

    @cached_property
    def _states(self) -> tuple[State, State]:
        """The new one and the old one, each with the evidence."""
        return {**self.new, **self.evidence}, {**self.old, **self.evidence}

    @property
    def prompt(self) -> Inline:
        proposal = say("proposal-given", forward=self._number(self.forward), backward=self._number(self.backward))
        if self.forward == self.backward:
            proposal = say("proposal-symmetric")
        given = given_text(tree.events_of(self.evidence))
        return say(
            "find-acceptance",
            old=tree.events_of(self.old),
            new=tree.events_of(self.new),
            given=given,
            proposal=proposal,
        )

    def _number(self, value: Expr) -> Node:
        return from_sympy(value, self.model.decimals)

    def _entry(self, factor: Factor, state: State) -> Expr:
        values = {Symbol(name): state_number(state[name]) for name in factor.scope if name not in factor.axes}
        return factor.entries[factor.index(state)].xreplace(values)

    @cached_property
    def _changed(self) -> list[Factor]:
        return changed_factors(self.model, *self._states)

    @cached_property
    def _weights(self) -> list[Expr]:
        if any(is_zero(self._entry(each, self._states[1]), self.model.domain) for each in self.model.factors):
            raise SymbpgmError("the state to move from has probability 0.")
        return [sympy.Mul(*(self._entry(each, state) for each in self._changed)) for state in self._states]

    @cached_property
    def ratio(self) -> Expr:
        new, old = self._weights
        return tidy(new * self.backward / (old * self.forward), self.model.domain)

    def _capped(self, ratio: Expr) -> Expr:
        excess = sign(ratio - 1, self.model.domain)
        return sympy.Min(1, ratio) if excess is None else sympy.S.One if excess >= 0 else ratio

    def _value(self, value: Expr) -> Value:
        return Value(self.model, label(self.model, "P_accept"), value)

    def solve(self) -> Answer:
        return self._value(self._capped(self.ratio))

    def conditions(self) -> Iterable[Expr]:
        return nonzero_conditions(self._weights[1], self.model.domain)

    def _quotient(self, new: Iterable[Node], old: Iterable[Node]) -> Node:
        ratio = tree.Quotient(tree.product(new, dotted=True), tree.product(old, dotted=True))
        correction = tree.Quotient(self._number(self.backward), self._number(self.forward))
        return ratio if self.forward == self.backward else tree.product([ratio, correction], dotted=True)

    @property
    def _definition(self) -> Node:
        ratio = self._quotient(*([weight_of(self.model, tree.events_of(state))] for state in self._states))
        return tree.Extreme("min", (tree.ONE, ratio))

    def claims(self) -> Iterable[Claim]:
        return [value_is(self._definition, self.answer.value)]

    def explain(self) -> Iterable[Block]:
        name = label(self.model, "P_accept")
        key = "accept-symmetric" if self.forward == self.backward else "accept-with-proposal"
        yield step(rules.ACCEPTANCE, say(key), Equation((name, self._definition), defines=True))
        numbers = self._quotient(
            *([self._number(self._entry(each, state)) for each in self._changed] for state in self._states)
        )
        ratios = dict.fromkeys(each for each in (numbers, self._number(self.ratio)) if is_readable(each))
        capped = (tree.Extreme("min", (tree.ONE, each)) for each in ratios)
        sentence = say("only-changed-factors", factors=some(each.node() for each in self._changed))
        yield step(rules.CANCEL, sentence, equation(name, *capped, self._number(self.answer.value)))

    def mistakes(self) -> Iterator[Mistake]:
        yield Mistake.giving("not-capped", say("mistake-not-capped"), self._value(self.ratio))
        if self.ratio != 0:
            yield Mistake.giving(
                "ratio-inverted", say("mistake-old-over-new"), self._value(self._capped(1 / self.ratio))
            )
        plain = tidy(self._weights[0] / self._weights[1], self.model.domain)
        yield Mistake.giving("proposal-ignored", say("mistake-proposal-ignored"), self._value(self._capped(plain)))
        if self.backward != 0:
            turned = self._capped(plain * self.forward / self.backward)
            yield Mistake.giving("proposal-ignored", say("mistake-proposal-inverted"), self._value(turned))


@dataclass(frozen=True)
class MetropolisTrace(Question):
    """`metropolis(0.3, 0.8, 0.6, 0.1; a=0, b=1 | c=0)`: two numbers for each step, then the start, then any evidence."""

    uniforms: tuple[Fraction, ...]
    start: Mapping[str, str]
    evidence: Mapping[str, str]

    names = ("metropolis",)
    needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        parser.expect("(")
        uniforms = read_uniforms(parser)
        parser.expect(";")
        start = read_states(parser)
        evidence = read_evidence(parser)
        parser.expect(")")
        return cls(setup, uniforms, start, evidence)

    def validate(self) -> None:
        require_values(self.model)
        if len(self.uniforms) % 2:
            raise SymbpgmError("each step takes two numbers: one to propose a move, and one to accept or reject it.")
        if missing := [name for name in self.free if name not in self.start]:
            raise SymbpgmError(f"the chain needs a start for {listed(missing)}.")
        if all(len(self.model.variables[name]) == 1 for name in self.free):
            raise SymbpgmError("no variable is free to change, so there is nothing to propose.")

    @property
    def free(self) -> list[str]:
        return [name for name in self.model.variables if name not in self.evidence]

    @property
    def prompt(self) -> Inline:
        given = given_text(tree.events_of(self.evidence))
        order = tuple(map(Var, self.free))
        return say(
            "run-metropolis",
            start=tree.events_of(self.start),
            given=given,
            uniforms=as_decimals(self.uniforms),
            order=order,
        )

    def run(self, keeps_every_move: bool = False) -> list[Move]:
        states = {**self.start, **self.evidence}
        start = {name: states[name] for name in self.model.variables}
        return list(metropolis(self.model, start, self.free, self.uniforms, keeps_every_move))

    def _samples(self, moves: Iterable[Move]) -> Samples:
        return Samples(self.model, [move.state for move in moves], self.evidence, {**self.start, **self.evidence})

    def solve(self) -> Answer:
        return self._samples(self.run())

    def claims(self) -> Iterable[Claim]:
        return [
            MetropolisVisits(
                self.start, self.evidence, self.uniforms, self.answer.value, [move.ratio for move in self.run()]
            )
        ]

    def explain(self) -> Iterable[Block]:
        yield step(rules.METHOD, say("how-metropolis"))
        numbers = as_decimals(self.uniforms)
        rows = [
            (count + 1, numbers[2 * count], tree.Is(move.variable, move.proposed), brief(move.ratio), numbers[2 * count + 1],
             say("accepted" if move.is_accepted else "stays"))
            for count, move in enumerate(self.run()[:MOST_ROWS])
        ]  # fmt: skip
        header = (
            say("column-step"),
            tree.Parameter("u"),
            say("column-proposed"),
            say("column-ratio"),
            tree.Parameter("u'"),
            "",
        )
        note = first_shown(len(self.uniforms) // 2, MOST_ROWS)
        yield step(rules.ACCEPTANCE, say("propose-and-decide"), table(header, rows), note, claims=self.conclusion)

    def mistakes(self) -> Iterator[Mistake]:
        accepted = (move for move in self.run() if move.is_accepted)
        yield Mistake.giving("rejection-dropped", say("mistake-rejection-dropped"), self._samples(accepted))
        yield Mistake(
            "always-accepted", say("mistake-always-accepted"), lambda: self._samples(self.run(keeps_every_move=True))
        )
