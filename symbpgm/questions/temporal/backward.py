"""`backward(W1=sun | yes, no)`: the message that comes back from the later observations."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.document.blocks import Block, Inline, step
from symbpgm.exact.sign import nonzero_conditions
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.inference.temporal import chains
from symbpgm.model.cells import Cells
from symbpgm.model.conditionals import conditional
from symbpgm.model.kinds import Chain
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words, bare
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.proof import rules
from symbpgm.questions.arguments import as_declared
from symbpgm.questions.discrete.probability import ProbabilityQuestion
from symbpgm.questions.question import Lettered, Mistake, Setup
from symbpgm.questions.temporal.hidden_markov import Observed, read_observations, transposed
from symbpgm.questions.temporal.trellis import MOST_TIMES, Trellis
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say


@dataclass(frozen=True)
class Backward(ProbabilityQuestion):
    """β, the probability of the later observations given a state. It is defined even for a state that cannot occur."""

    observed: Observed | None = None

    names = ("backward",)
    methods = ()
    takes_order = False

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        chain = chains.chain_of(setup.model)
        parser.expect("(")
        (state,) = as_declared([parser.event()])
        parser.expect("|")
        observed = read_observations(parser, chain)
        parser.expect(")")
        if (
            not isinstance(state, Var | tree.Is)
            or (variable := tree.mentioned(state)[0]) not in chain.hidden[: observed.now + 1]
        ):
            raise SymbpgmError(
                "backward takes one hidden variable, at or before the last observation, as in backward(W1=sun | yes, no)."
            )
        later = {chain.emitted.get(each) for each in chain.hidden[chain.hidden.index(variable) + 1 :]}
        events = tree.events_of({each: sign for each, sign in observed.states.items() if each in later})
        return cls(setup, events, (state,), observed)

    @property
    def variable(self) -> str:
        return tree.mentioned(*self.given)[0]

    @property
    def subject(self) -> Node | None:
        return self.node if self.events else None

    @cached_property
    def node(self) -> tree.Probability:
        """With nothing later, it is the probability of the state given itself."""
        return tree.Probability(self.events or self.given, self.given)

    @property
    def prompt(self) -> Inline:
        assert self.observed is not None
        beta = replace(Trellis(self.model, {}).named("beta", self.variable), arguments=self.given)
        return say("find-beta", beta=beta, evidence=tree.events_of(self.observed.states))

    @cached_property
    def checked_model(self) -> Model:
        """Where some state of the variable cannot occur, the chain is started there afresh, from every state alike."""
        chances = Posterior(self.model, (Var(self.variable),), (), self.free_strategy).values
        if all(chance != 0 and not nonzero_conditions(chance, self.model.domain) for chance in chances.values()):
            return self.model
        states = self.model.variables[self.variable]
        uniform = conditional(
            {self.variable: states}, Cells.of([sympy.Rational(1, len(states))] * len(states), [len(states)])
        )
        return replace(
            self.model, factors=tuple(uniform if each.child == self.variable else each for each in self.model.factors)
        )

    @cached_property
    def posterior(self) -> Posterior:
        return Posterior(self.checked_model, self.events, self.given, self.strategy)

    def explain(self) -> Iterable[Block]:
        assert self.observed is not None
        trellis = Trellis(self.model, self.observed.states)
        hidden = trellis.chain.hidden
        yield step(rules.METHOD, say("backward-algorithm"))
        yield from trellis.backward(hidden[hidden.index(self.variable) : self.observed.now + 1][::-1])

    @property
    def lettered(self) -> Sequence[Lettered]:
        """The β of each state, at any time from this one on."""
        assert self.observed is not None
        asked = tree.states_of(self.given).get(self.variable)
        chain = chains.chain_of(self.model)
        times = chain.hidden[chain.hidden.index(self.variable) : self.observed.now + 1]
        if asked is None or len(times) > MOST_TIMES:
            return ()
        tables = [self._beta_at(time, chain) for time in times]
        return [
            Lettered(rf"beta\d*(?:[a-z]\d+)?{bare(state)}", [each[state,] for each in tables], state == asked)
            for state in self.model.variables[self.variable]
        ]

    def _beta_at(self, variable: str, chain: Chain) -> Mapping[Words, Expr]:
        later = {chain.emitted.get(each) for each in chain.hidden[chain.hidden.index(variable) + 1 :]}
        events = tuple(event for event in self.events if tree.mentioned(event)[0] in later)
        if not events:
            return {(state,): sympy.S.One for state in self.model.variables[variable]}
        return replace(self, events=events, given=(Var(variable),)).posterior.values

    def _scaled(self) -> Answer:
        """With β made to sum to 1 over the states."""
        whole = Posterior(self.checked_model, self.events, (Var(self.variable),), self.free_strategy).values
        total = sympy.Add(*whole.values())
        return self.shaped({row: value / total for row, value in self.posterior.values.items()})

    def mistakes(self) -> Iterator[Mistake]:
        assert self.observed is not None
        if not self.events:
            return
        yield Mistake("beta-normalized", say("mistake-beta-normalized"), self._scaled)
        own = chains.chain_of(self.model).emitted.get(self.variable)
        if own in self.observed.states:
            wider = tree.Probability((tree.Is(own, self.observed.states[own]), *self.events), self.given)
            yield Mistake(
                "own-observation", say("mistake-own-observation"), lambda: self._like(wider, model=self.checked_model)
            )
        text = say("mistake-transition-transposed")
        yield Mistake("transposed-table", text, lambda: self._like(self.node, model=transposed(self.model)))
