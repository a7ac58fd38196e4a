"""Hidden Markov models: `filter`, `predict`, `smooth`, `likelihood`, `viterbi` and `stationary`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.distribution import Distribution
from symbpgm.document.blocks import Block, Display, Paragraph, equation, step
from symbpgm.inference.temporal import chains
from symbpgm.model.cells import Cells
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.events import read_states
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Var
from symbpgm.questions.discrete.elimination_steps import MOST_TERMS
from symbpgm.questions.discrete.maximum import MostProbable
from symbpgm.questions.discrete.probability import ProbabilityQuestion, as_declared
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Mistake, Question, bracketed
from symbpgm.questions.temporal.trellis import Trellis
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say


def read_observations(parser: Parser, chain: chains.Chain) -> dict[str, str]:
    """The observations in order from the first, with ? for a gap, or else each by its name."""
    start, outputs = parser.skip(), list(chain.emitted.values())
    named = parser.attempt(lambda: parser.word() and parser.peek("=", ":"))
    parser.at = start
    if named:
        states = read_states(parser)
        if strays := states.keys() - set(outputs):
            raise SymbpgmError(f"{min(strays)} is hidden. To condition on it, ask P(...).")
        return {name: states[name] for name in outputs if name in states}
    states = {}
    for name in outputs:
        states |= {} if parser.take("?") else {name: parser.state(name)}
        if not parser.take(","):
            return states
    raise SymbpgmError(
        f"the model has room for {len(outputs)} observations, and the question gives more. Raise its steps."
    )


def last_seen(chain: chains.Chain, evidence: Mapping[str, str]) -> int:
    return max((time for time, name in enumerate(chain.hidden) if chain.emitted.get(name) in evidence), default=0)


def transposed(model: Model) -> Model:
    """The model of a student who reads every transition table the other way round."""
    table, later = chains.transition_of(model), set(chains.chain_of(model).hidden[1:])
    cells = Cells(table.entries.entries.T, table.entries.denominator)
    return replace(
        model, factors=tuple(replace(f, cells=cells, written=None) if f.child in later else f for f in model.factors)
    )


class Belief(ProbabilityQuestion):
    """The distribution of one hidden variable, by whichever recursion its time calls for."""

    names = ("filter", "predict", "smooth")
    methods = ()
    takes_order = False

    def parse(self, parser: Parser) -> None:
        self.chain = chains.chain_of(self.model)
        parser.expect("(")
        start = parser.skip()
        events = as_declared(parser.attempt(parser.events) or ())
        is_target = len(events) == 1 and tree.mentioned(*events)[0] in self.chain.hidden and parser.peek("|", ")")
        if not is_target:
            parser.at = start
            if "|" in re.sub(r'"[^"]*"', "", parser.text):
                parser.events()
                raise SymbpgmError(f"'{self.name}' asks about one hidden variable. For anything else, ask P(...).")
        self.evidence = read_observations(parser, self.chain) if not is_target or parser.take("|") else {}
        parser.expect(")")
        self.now = last_seen(self.chain, self.evidence)
        if not is_target:
            if self.name == "smooth" or self.now + (self.name == "predict") >= len(self.chain.hidden):
                raise SymbpgmError(f"say which variable is wanted, as in {self.name}({self.chain.hidden[-1]} | ...).")
            events = (Var(self.chain.hidden[self.now + (self.name == "predict")]),)
        if len(tree.mentioned(*events)) > 1:
            raise SymbpgmError(f"'{self.name}' asks about one hidden variable. For anything else, ask P(...).")
        self.events, self.given = events, tree.events_of(self.evidence)
        self.subject = self.node = tree.Probability(self.events, self.given)
        self.time = self.chain.hidden.index(tree.mentioned(*events)[0])

    def explain(self) -> Iterable[Block]:
        trellis, hidden, time = Trellis(self.model, self.evidence), self.chain.hidden, self.time
        drawn = picture(self.model, observed=self.evidence, asked=[hidden[time]]) if len(hidden) <= 8 else None
        if time >= self.now:
            yield step(say("filtering"), drawn)
            yield from trellis.filtering(hidden[: time + 1])
            return
        yield step(say("smoothing"), drawn)
        yield from trellis.forward(hidden[: time + 1])
        back = Trellis(self.model, self.evidence)
        yield from back.backward(hidden[time : self.now + 1][::-1])
        blocks: list[Block] = []
        if trellis.complete and back.complete:
            joint = tree.Probability((trellis.var(hidden[time]), *self.given))
            terms = {state: [[back.number(a), back.number(back.vector[state])]] for state, a in trellis.vector.items()}
            blocks = [
                equation(joint, tree.product([trellis.head, back.head])),
                back.tabulate(hidden[time], joint, terms),
            ]
            blocks += back.total(tree.Probability(self.given))[0]
        yield step(say("combine-both"), *blocks)

    def mistakes(self) -> Iterator[Mistake]:
        if self.time < self.now:
            early = {self.chain.emitted.get(name) for name in self.chain.hidden[: self.time + 1]}
            filtered = tree.Probability(
                self.events, tree.events_of({n: s for n, s in self.evidence.items() if n in early})
            )
            yield Mistake(
                "filtered-not-smoothed", say("mistake-filtered", other=filtered), lambda: self._like(filtered)
            )
        text = say("mistake-transition-transposed")
        yield Mistake("transposed-table", text, lambda: self._like(self.node, model=transposed(self.model)))
        yield from super().mistakes()


class Likelihood(ProbabilityQuestion):
    names = ("likelihood",)
    methods = ()
    takes_order = False

    def parse(self, parser: Parser) -> None:
        self.chain = chains.chain_of(self.model)
        self.evidence = bracketed(parser, lambda: read_observations(parser, self.chain))
        if not self.evidence:
            raise SymbpgmError("a likelihood needs at least one observation.")
        self.events, self.given = tree.events_of(self.evidence), ()
        self.subject = self.node = tree.Probability(self.events)

    def explain(self) -> Iterable[Block]:
        trellis = Trellis(self.model, self.evidence)
        yield step(say("forward-algorithm"))
        yield from trellis.forward(self.chain.hidden[: last_seen(self.chain, self.evidence) + 1])
        yield step(say("add-last"), *(trellis.total(self.node)[0] if trellis.complete else ()))


class Viterbi(MostProbable):
    """The most probable states from the first time that can be observed to the last that is."""

    names = ("viterbi",)
    methods = ()
    takes_order = False

    def parse(self, parser: Parser) -> None:
        self.chain = chain = chains.chain_of(self.model)
        self.observed = bracketed(parser, lambda: read_observations(parser, chain))
        if not self.observed:
            raise SymbpgmError("viterbi needs at least one observation.")
        self.evidence = tree.events_of(self.observed)
        self.times = chain.hidden[: last_seen(chain, self.observed) + 1]
        self.over = self.times[self.times.index(next(iter(chain.emitted))) :]
        self.strategy = replace(self.strategy, order=self.times)

    def explain(self) -> Iterable[Block]:
        trellis, best = Trellis(self.model, self.observed), self.maximum.assignments[0]
        yield step(say("viterbi"))
        yield from trellis.forward(self.times, self.over)
        path = [tree.Is(name, best[name]) for name in reversed(self.over)]
        yield step(say("follow-pointers"), Paragraph(tuple(path)) if trellis.complete else None)
        yield self._division()


class Stationary(Question):
    names = ("stationary",)
    needs_numbers = needs_discrete = True

    @property
    def prompt(self) -> object:
        return say("find-stationary")

    @cached_property
    def solved(self) -> tuple[list[Expr], list[Expr]]:
        return chains.stationary(self.model, self.strategy.limits)

    def shaped(self, chances: Iterable[Expr]) -> Answer:
        name = chains.transition_of(self.model).scope[-1]
        cells: dict[tuple[str, ...], Expr] = {
            (state,): chance for state, chance in zip(self.model.variables[name], chances, strict=True)
        }
        return Distribution(self.model, tree.Row((tree.Constant("pi"),)), (name,), cells)

    def solve(self) -> Answer:
        return self.shaped(self.solved[0])

    def conditions(self) -> Iterable[Expr]:
        return self.solved[1]

    def explain(self) -> Iterable[Block]:
        table, trellis = chains.transition_of(self.model), Trellis(self.model, {})
        (before, after), states = table.scope, table.variables[table.scope[-1]]
        if len(states) > MOST_TERMS // 2:
            yield step(say("balance"), Paragraph(say("table-folded", rows=len(states))))
            return
        unknowns = [tree.Apply("pi", (tree.State(state),)) for state in states]
        found = [trellis.number(value)[0] for value in self.solved[0]]

        def inflow(state: str, chances: Iterable[tree.Node]) -> tree.Node:
            entries = (trellis.entry(after, {before: old, after: state}) for old in states)
            pairs = zip(entries, chances, strict=True)
            return tree.add(tree.product([node, chance], dotted=True) for (node, value), chance in pairs if value != 0)

        lines = [tree.Row((each, "=", inflow(state, unknowns))) for state, each in zip(states, unknowns, strict=True)]
        yield step(say("balance"), *map(Display, [*lines, tree.Row((tree.add(unknowns), "=", tree.ONE))]))
        checks = (equation(inflow(state, found), each) for state, each in zip(states, found, strict=True))
        yield step(say("solve-balance"), *checks, equation(tree.add(found), tree.ONE))
