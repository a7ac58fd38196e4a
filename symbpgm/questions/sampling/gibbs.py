"""`gibbs`: the full conditional of one variable, or the transition matrix of the whole sampler."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.function import Function
from symbpgm.answers.plain import Stated
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, Equation, Inline, Paragraph, equation, step, table
from symbpgm.exact.numbers import sympy_text
from symbpgm.inference.discrete import energy_terms
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.model.entries import evaluated
from symbpgm.model.factor import Factor
from symbpgm.model.kinds import MarkovNetwork
from symbpgm.model.model import Model
from symbpgm.notation import facts, tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.statements import Equal
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy, over_variables
from symbpgm.proof import rules
from symbpgm.proof.findings.samples import GibbsMatrixIs
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import optional, read_evidence
from symbpgm.questions.discrete.misreadings import misreadings
from symbpgm.questions.folding import is_readable, names
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Mistake, Question, Setup, given_text
from symbpgm.sampling.transitions import ChainState, GibbsChain
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

_MOST_SHOWN = 8


@dataclass(frozen=True)
class FullConditional(Question):
    """`gibbs(A | evidence)` is a table. `gibbs(A=1)` is a sigmoid, where the factors are exponentials."""

    event: Var | tree.Is
    evidence: Mapping[str, str] = field(default_factory=dict)

    names = ("gibbs",)
    needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        parser.expect("(")
        variable = parser.name()
        event = tree.Is(variable, parser.state(variable)) if parser.take("=") else Var(variable)
        evidence = read_evidence(parser)
        parser.expect(")")
        return cls(setup, event, evidence)

    def validate(self) -> None:
        if self.variable in self.evidence:
            raise SymbpgmError(f"{self.variable} is observed, so the sampler never updates it.")

    @property
    def variable(self) -> str:
        return tree.mentioned(self.event)[0]

    @property
    def factors(self) -> list[Factor]:
        return energy_terms.factors_by_variable(self.model)[self.variable]

    @cached_property
    def blanket(self) -> Words:
        near = {other for factor in self.factors for other in factor.scope} - {self.variable}
        return tuple(other for other in self.model.variables if other in near)

    @property
    def given(self) -> tuple[Node, ...]:
        return tuple(map(self.argument, self.blanket))

    @property
    def node(self) -> Node:
        return tree.Probability((self.event,), self.given)

    @property
    def subject(self) -> Node | None:
        return self.node

    def argument(self, name: str) -> Node:
        return tree.Is(name, self.evidence[name]) if name in self.evidence else Var(name)

    @property
    def prompt(self) -> Inline:
        return say("find-full-conditional", event=self.event, given=given_text(tree.events_of(self.evidence)))

    def logit(self, model: Model, state: str) -> Expr | None:
        found = energy_terms.log_odds(model, self.variable, state)
        if found is None or found.has(sympy.log):
            return None
        return evaluated(found, self.evidence)

    def of(self, model: Model, factors: Sequence[Factor] | None = None) -> Answer:
        """P(x | the rest) ∝ the product of the factors that mention x, or of `factors` in their place."""
        name = self.variable
        strategy = self.strategy
        logit = self.logit(model, self.event.state) if isinstance(self.event, tree.Is) else None
        if logit is not None and factors is None and logit.free_symbols - set(model.parameters.values()):
            return Function(self.model, self.node, energy_terms.sigmoid(logit))
        if factors is None and any(factor.entries.has_zero for factor in model.factors):
            # Zeros further off may make the evidence, or some states of the blanket, impossible.
            posterior = Posterior(model, (self.event,), (*self.given, *tree.events_of(self.evidence)), strategy)
        else:
            local = {each: model.variables[each] for each in (*self.blanket, name)}
            kept = energy_terms.factors_by_variable(model)[name] if factors is None else factors
            around = replace(model.recast(MarkovNetwork, kept), variables=local)
            posterior = Posterior(around, (self.event,), self.given, strategy)
        return self._as_an_answer(posterior)

    def _as_an_answer(self, posterior: Posterior) -> Answer:
        if not posterior.variables:
            return Value(self.model, self.node, posterior.values[()])
        return Distribution(self.model, self.node, posterior.asked, posterior.values, posterior.context)

    def solve(self) -> Answer:
        return self.of(self.model)

    def claims(self) -> Iterable[Claim]:
        """Evidence beyond the blanket changes no value, but it may make some rows impossible."""
        answer = self.answer
        if isinstance(answer, Distribution):
            further = tuple(event for event in tree.events_of(self.evidence) if event not in self.given)
            answer = replace(answer, subject=tree.Probability((self.event,), self.given + further))
        return [facts.Blanket((self.variable,), self.blanket), *answer.claims()]

    def explain(self) -> Iterable[Block]:
        model = self.model
        name = self.variable
        yield step(
            rules.MARKOV_BLANKET,
            say("only-blanket", variable=Var(name), blanket=names(self.blanket)),
            picture(model, observed=self.blanket, asked=[name]),
            claims=[facts.Blanket((name,), self.blanket)],
        )

        def product(own: Node) -> Node:
            def argument(each: str) -> Node:
                return own if each == name else self.argument(each)

            return tree.product(factor.node(argument) for factor in self.factors)

        other = Var(name, primes=1)
        yield step(
            rules.MARKOV_BLANKET,
            say("others-cancel", variable=Var(name)),
            equation(self.node, tree.Quotient(product(self.event), tree.Sum((other,), product(other)))),
        )
        state = self.event.state if isinstance(self.event, tree.Is) else model.variables[name][-1]
        logit = self.logit(model, state)
        if logit is not None and logit != 0:
            shown = tree.Call("sigmoid", over_variables(logit, model.vocabulary, model.decimals))
            yield step(
                rules.SIGMOID, say("as-sigmoid"), equation(tree.Probability((tree.Is(name, state),), self.given), shown)
            )

    def mistakes(self) -> Iterator[Mistake]:
        model = self.model
        if model.directed and isinstance(self.answer, Distribution | Value):
            own = [model.conditionals[self.variable]]
            yield Mistake(
                "parents-only", say("mistake-children-forgotten"), lambda: self._on_same_rows(self.of(model, own))
            )
            if children := [each for each in model.factors if self.variable in each.scope[:-1]]:
                sentence = say("mistake-own-table-forgotten")
                yield Mistake("children-only", sentence, lambda: self._on_same_rows(self.of(model, children)))
        yield from misreadings(model, self.of)

    def further_mistakes(self) -> Iterator[Mistake]:
        right = self.answer
        if isinstance(right, Value):
            yield Mistake.giving("complement", say("mistake-complement"), replace(right, exact=1 - right.exact))
        elif isinstance(right, Distribution) and not right.context:
            backwards = dict(zip(right.cells, reversed(list(right.cells.values())), strict=True))
            yield Mistake.giving("states-reversed", say("mistake-states-reversed"), replace(right, cells=backwards))
        if isinstance(right, Value) and set(self.blanket) <= set(self.evidence):
            states = {**self.evidence, **tree.states_of([self.event])}
            weight = math.prod(factor.entries[factor.index(states)] for factor in self.factors)
            yield Mistake.giving("not-normalized", say("mistake-weight"), replace(right, exact=weight))
        if isinstance(right, Value | Distribution) and set(self.blanket) <= set(self.evidence):
            prior = tree.Probability((self.event,))
            sentence = say("mistake-evidence-ignored", other=prior, dropped=self.given)
            yield Mistake("evidence-ignored", sentence, self._without_the_blanket)

    def _without_the_blanket(self) -> Answer:
        return self._as_an_answer(Posterior(self.model, (self.event,), (), self.strategy))

    def _on_same_rows(self, wrong: Answer) -> Answer:
        if isinstance(wrong, Distribution) and isinstance(self.answer, Distribution):
            return replace(wrong, cells={row: wrong.cells[row] for row in self.answer.cells})
        return wrong


@dataclass(frozen=True)
class Transition(Question):
    """`gibbs` or `gibbs(| evidence)`, for one sweep in `--order` or for one update at random."""

    evidence: Mapping[str, str] = field(default_factory=dict)

    names = ("gibbs", "transition_matrix")
    methods = ("sweep", "random-scan")
    takes_order = needs_numbers = needs_discrete = True

    @classmethod
    def fits(cls, parser: Parser) -> bool:
        return not parser.take("(") or bool(parser.peek("|", ")"))

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, optional(parser, lambda: read_evidence(parser), {}))

    @property
    def at_random(self) -> bool:
        return self.strategy.method == "random-scan"

    def validate(self) -> None:
        if len(self.evidence) == len(self.model.variables):
            raise SymbpgmError("every variable is observed, so the sampler has nothing to update.")
        if isinstance(self.strategy.order, str):
            raise SymbpgmError("the order of a sweep is a list of variables.")

    @cached_property
    def chain(self) -> GibbsChain:
        return GibbsChain(self.model, self.evidence, self.strategy.order or (), self.strategy.limits)

    @property
    def step_text(self) -> Inline:
        order = tuple(Var(self.chain.free[place]) for place in self.chain.scan)
        return say("one-random-update") if self.at_random else say("one-sweep", order=order)

    @property
    def prompt(self) -> Inline:
        given = given_text(tree.events_of(self.evidence))
        return say("find-transition", step=self.step_text, given=given, variables=tuple(map(Var, self.chain.free)))

    @cached_property
    def moves(self) -> dict[tuple[ChainState, ChainState], Expr]:
        return self.chain.matrix(self.at_random)

    def label(self, state: ChainState) -> Node:
        return tree.Row(("(", tree.joined(map(tree.State, state)), ")"))

    def as_table(self, moves: dict[tuple[ChainState, ChainState], Expr]) -> Distribution:
        labels = {state: ",".join(state) for state in self.chain.target}
        model = MarkovNetwork(variables=dict.fromkeys(("from", "to"), tuple(labels.values())), domain=self.model.domain)
        cells: dict[ChainState, Expr] = {
            (labels[old], labels[new]): moves[old, new] for old in labels for new in labels
        }
        return Distribution(model, tree.State("T"), ("to",), cells, ("from",))

    def solve(self) -> Answer:
        chain = self.chain
        decimals = self.model.decimals
        rows = [[self.moves[old, new] for new in chain.target] for old in chain.target]
        value = {
            "states": [dict(zip(chain.free, state, strict=True)) for state in chain.target],
            "irreducible": len(chain.classes) == 1,
        }
        shown: Block = Paragraph(say("matrix-folded", count=len(rows)))
        cells = [[from_sympy(cell, decimals) for cell in row] for row in rows] if len(rows) <= 2 * _MOST_SHOWN else []
        if cells and is_readable(*(cell for row in cells for cell in row)):
            labelled = ((self.label(state), *row) for state, row in zip(chain.target, cells, strict=True))
            shown = table((tree.joined(map(Var, chain.free)), *map(self.label, chain.target)), labelled)
        note = say("irreducible")
        if len(chain.classes) > 1:
            first, second = (self.label(part[0]) for part in chain.classes[:2])
            note = say("reducible", count=len(chain.classes), first=first, second=second)
        return Stated(
            value | {"matrix": sympy.Matrix(rows)},
            [Paragraph(say("rows-are-from")), shown, Paragraph(note)],
            value | {"matrix": [list(map(sympy_text, row)) for row in rows]},
            self.as_table(self.moves),
        )

    def claims(self) -> Iterable[Claim]:
        found = self.answer.value
        order = dict.fromkeys((*(self.strategy.order or ()), *self.model.variables))
        scan = tuple(name for name in order if name not in self.evidence)
        matrix = found["matrix"].tolist()
        return [GibbsMatrixIs(self.evidence, scan, self.at_random, found["states"], matrix, found["irreducible"])]

    def explain(self) -> Iterable[Block]:
        yield self._updates()
        yield step(
            rules.GIBBS_TRANSITION, say("random-entries" if self.at_random else "sweep-entries"), claims=self.conclusion
        )
        yield self._stationarity()

    def _updates(self) -> Block:
        chain = self.chain
        updates = []
        for place in chain.scan:
            name = chain.free[place]
            near = {other for factor in energy_terms.factors_by_variable(self.model)[name] for other in factor.scope}
            rest = (*(Var(other) for other in chain.free if other != name), *tree.events_of(self.evidence))
            blanket = tuple(event for event in rest if tree.mentioned(event)[0] in near)
            updates.append(Equal(tree.Probability((Var(name),), rest), tree.Probability((Var(name),), blanket)))
        lines = [equation(each.left, each.right) for each in updates if each.left != each.right]
        return step(
            rules.MARKOV_BLANKET,
            say("gibbs-updates", step=self.step_text),
            *lines,
            claims=() if lines else self.conclusion,
        )

    def _stationarity(self) -> Block:
        """The check that Σ_x P(x) T(x → x') = P(x'), for each state x'."""
        chain = self.chain

        def number(value: Expr) -> Node:
            return from_sympy(value, self.model.decimals)

        def inflow(new: ChainState) -> Equation:
            flows = ((chance, self.moves[old, new]) for old, chance in chain.target.items())
            total = tree.add(tree.product(map(number, flow), dotted=True) for flow in flows if flow[1] != 0)
            subject = tree.Probability(tuple(map(tree.Is, chain.free, new)), tree.events_of(self.evidence))
            return equation(total, number(chain.target[new]), subject)

        checks = list(map(inflow, chain.target)) if len(chain.target) <= _MOST_SHOWN else []
        if checks and all(is_readable(*check.sides) for check in checks):
            return step(rules.BALANCE, say("target-stationary"), Paragraph(say("check-columns")), *checks)
        # The sentence's argument holds for any matrix that is made of Gibbs updates.
        return step(rules.BALANCE, say("target-stationary"), claims=self.conclusion)

    def mistakes(self) -> Iterator[Mistake]:
        flipped = {(new, old): chance for (old, new), chance in self.moves.items()}
        yield Mistake("transposed-table", say("mistake-transition-transposed"), lambda: self.as_table(flipped))
