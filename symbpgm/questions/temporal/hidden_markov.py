"""Hidden Markov models: `filter`, `predict`, `smooth`, `likelihood`, `viterbi` and `stationary`."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Self

from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.distribution import Distribution
from symbpgm.document.blocks import Block, Display, Inline, Paragraph, equation, step
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.inference.temporal import chains
from symbpgm.inference.temporal.walks import Walk
from symbpgm.model.cells import Cells
from symbpgm.model.kinds import Chain
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.events import read_states
from symbpgm.notation.names import Pair, Words, bare
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Var
from symbpgm.proof import rules
from symbpgm.proof.findings.probabilities import IsStationary
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import as_declared, bracketed
from symbpgm.questions.discrete.maximum import MaximumQuestion
from symbpgm.questions.discrete.probability import ProbabilityQuestion
from symbpgm.questions.folding import MOST_TERMS
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Lettered, Mistake, Question, Setup
from symbpgm.questions.temporal.trellis import Trellis
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

_MOST_POINTERS = 40


class Observed(NamedTuple):
    states: dict[str, str]
    now: int
    """The place in the chain of the last observation, even where that is a gap."""


def read_observations(parser: Parser, chain: Chain) -> Observed:
    """The observations in order from the first, with ? for a gap, or else each by its name."""
    outputs = list(chain.emitted.values())
    start = parser.skip()
    named = parser.attempt(lambda: parser.word() and parser.peek("=", ":"))
    parser.at = start
    if named:
        states = read_states(parser)
        if strays := states.keys() - set(outputs):
            raise SymbpgmError(f"{min(strays)} is hidden. To condition on it, ask P(...).")
        return Observed({name: states[name] for name in outputs if name in states}, last_seen(chain, states))
    states = {}
    for name in outputs:
        if not parser.take("?"):
            states[name] = parser.state(name)
        if not parser.take(","):
            return Observed(states, last_seen(chain, [name]))
    raise SymbpgmError(
        f"the model has room for {len(outputs)} observations, and the question gives more. Raise its steps."
    )


def last_seen(chain: Chain, evidence: Collection[str]) -> int:
    return max((time for time, name in enumerate(chain.hidden) if chain.emitted.get(name) in evidence), default=0)


def transposed(model: Model) -> Model:
    """The model of a student who reads every transition table the other way round."""
    table = chains.transition_of(model)
    later = set(chains.chain_of(model).hidden[1:])
    cells = Cells(table.entries.entries.T, table.entries.denominator)
    factors = (factor.with_cells(cells) if factor.child in later else factor for factor in model.factors)
    return replace(model, factors=tuple(factors))


class Belief(ProbabilityQuestion):
    """The distribution of one hidden variable, by whichever recursion its time calls for."""

    names = ("filter", "predict", "smooth")
    methods = ()
    takes_order = False

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        chain = chains.chain_of(setup.model)
        not_one_variable = SymbpgmError(f"'{name}' asks about one hidden variable. For anything else, ask P(...).")
        parser.expect("(")
        start = parser.skip()
        events = as_declared(parser.attempt(parser.events) or ())
        names_its_target = len(events) == 1 and tree.mentioned(*events)[0] in chain.hidden and parser.peek("|", ")")
        if not names_its_target:
            parser.at = start
            if "|" in re.sub(r'"[^"]*"', "", parser.text):
                parser.events()
                raise not_one_variable
        has_observations = not names_its_target or parser.take("|")
        evidence, time = read_observations(parser, chain) if has_observations else Observed({}, 0)
        parser.expect(")")
        if not names_its_target:
            if name == "predict":
                time += 1
            if name == "smooth" or time >= len(chain.hidden):
                raise SymbpgmError(f"say which variable is wanted, as in {name}({chain.hidden[-1]} | ...).")
            events = (Var(chain.hidden[time]),)
        if len(tree.mentioned(*events)) > 1:
            raise not_one_variable
        return cls(setup, events, tree.events_of(evidence))

    @property
    def chain(self) -> Chain:
        return chains.chain_of(self.model)

    @cached_property
    def evidence(self) -> dict[str, str]:
        return tree.states_of(self.given)

    @property
    def now(self) -> int:
        return last_seen(self.chain, self.evidence)

    @property
    def time(self) -> int:
        """The place in the chain of the variable that is asked about."""
        return self.chain.hidden.index(tree.mentioned(*self.events)[0])

    def explain(self) -> Iterable[Block]:
        trellis = Trellis(self.model, self.evidence)
        hidden = self.chain.hidden
        time = self.time
        drawn = picture(self.model, observed=self.evidence, asked=[hidden[time]]) if len(hidden) <= 8 else None
        if time >= self.now:
            yield step(rules.METHOD, say("filtering"), drawn)
            yield from trellis.filtering(hidden[: time + 1])
            return
        yield step(rules.METHOD, say("smoothing"), drawn)
        yield from trellis.forward(hidden[: time + 1])
        back = Trellis(self.model, self.evidence)
        yield from back.backward(hidden[time : self.now + 1][::-1])
        if not (trellis.complete and back.complete):
            yield step(rules.BELIEF, say("combine-both"), claims=self.conclusion)
            return
        joint = tree.Probability((trellis.var(hidden[time]), *self.given))
        terms = {
            state: [[back.number(alpha), back.number(back.vector[state])]] for state, alpha in trellis.vector.items()
        }
        yield step(
            rules.BELIEF,
            say("combine-both"),
            equation(joint, tree.product([trellis.head, back.head])),
            back.tabulate(hidden[time], joint, terms),
            back.adding(tree.Probability(self.given)),
        )

    def mistakes(self) -> Iterator[Mistake]:
        if self.time < self.now:
            early = {self.chain.emitted.get(name) for name in self.chain.hidden[: self.time + 1]}
            so_far = {name: state for name, state in self.evidence.items() if name in early}
            filtered = tree.Probability(self.events, tree.events_of(so_far))
            sentence = say("mistake-filtered", other=filtered)
            yield Mistake("filtered-not-smoothed", sentence, lambda: self._like(filtered))
        text = say("mistake-transition-transposed")
        yield Mistake("transposed-table", text, lambda: self._like(self.node, model=transposed(self.model)))
        yield from super().mistakes()


class Likelihood(ProbabilityQuestion):
    names = ("likelihood",)
    methods = ()
    takes_order = False

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        chain = chains.chain_of(setup.model)
        return cls(setup, tree.events_of(bracketed(parser, lambda: read_observations(parser, chain)).states))

    def validate(self) -> None:
        if not self.events:
            raise SymbpgmError("a likelihood needs at least one observation.")

    def explain(self) -> Iterable[Block]:
        trellis = Trellis(self.model, tree.states_of(self.events))
        yield step(rules.METHOD, say("forward-algorithm"))
        yield from trellis.forward(trellis.chain.hidden[: last_seen(trellis.chain, trellis.evidence) + 1])
        yield step(
            rules.SUM_RULE,
            say("add-last"),
            trellis.adding(self.node) if trellis.complete else None,
            claims=self.conclusion,
        )


class Viterbi(MaximumQuestion):
    """The most probable states from the first time that can be observed to that of the last observation or gap."""

    names = ("viterbi",)
    methods = ()
    takes_order = False

    @classmethod
    def of(cls, setup: Setup, observed: Observed) -> Self:
        if not observed.states:
            raise SymbpgmError("viterbi needs at least one observation.")
        chain = chains.chain_of(setup.model)
        first = chain.hidden.index(next(iter(chain.emitted)))
        return cls(setup, chain.hidden[first : observed.now + 1], tree.events_of(observed.states))

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        chain = chains.chain_of(setup.model)
        return cls.of(setup, bracketed(parser, lambda: read_observations(parser, chain)))

    @cached_property
    def times(self) -> Words:
        hidden = chains.chain_of(self.model).hidden
        return hidden[: hidden.index(self.over[-1]) + 1]

    @property
    def strategy(self) -> Strategy:
        return replace(self.setup.strategy, order=self.times)

    def explain(self) -> Iterable[Block]:
        trellis = Trellis(self.model, tree.states_of(self.evidence))
        best = self.maximum.assignments[0]
        yield step(rules.METHOD, say("viterbi"))
        yield from trellis.forward(self.times, self.over)
        path = [tree.Is(name, best[name]) for name in reversed(self.over)]
        yield step(
            rules.BACKTRACK,
            say("follow-pointers"),
            Paragraph(tuple(path)) if len(path) <= _MOST_POINTERS else None,
            claims=self.conclusion,
        )
        yield self._division()


class Stationary(Question):
    """The distribution π that a step of the chain leaves unchanged: π(x') = Σ_x P(x' | x) π(x)."""

    names = ("stationary",)
    needs_numbers = needs_discrete = True

    @property
    def prompt(self) -> Inline:
        return say("find-stationary")

    @cached_property
    def solved(self) -> tuple[list[Expr], list[Expr]]:
        """The probability of each state, and the conditions on the parameters under which it holds."""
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

    @cached_property
    def transitions(self) -> Mapping[Pair, Expr]:
        return Walk(self.model).chances

    @property
    def lettered(self) -> Sequence[Lettered]:
        """As in π(rain) and p_t."""
        chances = self.answer.value
        indices = (f"(?:{state_as_an_index(state, list(chances))}|{place})" for place, state in enumerate(chances, 1))
        if any(map(str.isdecimal, chances)):
            indices = (bare(state) for state in chances)
        pairs = zip(indices, chances.values(), strict=True)
        return [Lettered(f"(?:pi|mu|[psx]){index}", [each], True, is_solved_for=True) for index, each in pairs]

    def claims(self) -> Iterable[Claim]:
        return [IsStationary(chains.chain_of(self.model).hidden, self.answer.value)]

    def explain(self) -> Iterable[Block]:
        table = chains.transition_of(self.model)
        trellis = Trellis(self.model, {})
        before, after = table.scope
        states = table.variables[after]
        if len(states) > MOST_TERMS // 2:
            yield step(
                rules.BALANCE, say("balance"), Paragraph(say("table-folded", rows=len(states))), claims=self.conclusion
            )
            return
        unknowns = [tree.Apply("pi", (tree.State(state),)) for state in states]
        found = [trellis.number(value).shown for value in self.solved[0]]

        def inflow(state: str, chances: Iterable[tree.Node]) -> tree.Node:
            entries = (trellis.entry(after, {before: old, after: state}) for old in states)
            pairs = zip(entries, chances, strict=True)
            return tree.add(tree.product([node, chance], dotted=True) for (node, value), chance in pairs if value != 0)

        lines = [tree.Row((each, "=", inflow(state, unknowns))) for state, each in zip(states, unknowns, strict=True)]
        yield step(
            rules.BALANCE,
            say("balance"),
            *map(Display, [*lines, tree.Row((tree.add(unknowns), "=", tree.ONE))]),
            claims=self.conclusion,
        )
        checks = (equation(inflow(state, found), each) for state, each in zip(states, found, strict=True))
        yield step(rules.BALANCE, say("solve-balance"), *checks, equation(tree.add(found), tree.ONE))


def state_as_an_index(state: str, states: Sequence[str]) -> str:
    """A pattern for its name, or for its first letter where no other state has that."""
    name = bare(state)
    has_its_own_initial = name[:1].isalpha() and sum(bare(each)[:1] == name[0] for each in states) == 1
    return f"(?:{name}|{name[0]})" if has_its_own_initial else name
