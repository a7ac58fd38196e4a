"""A decision problem as a tree, solved from its leaves: average at a chance node, and maximize at a decision."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import sympy
from sympy import Expr

from symbpgm.exact.equality import is_zero
from symbpgm.exact.tidy import tidy
from symbpgm.graphs import separation
from symbpgm.inference.decision.worth import Worth, best_of, mean_of
from symbpgm.inference.discrete.marginal import Strategy, rows_of
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.inference.model_graph import graph_of
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.model.factor import Factor
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Var
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.lazy import nx

States = Mapping[str, str]
# What one path through the tree counts as, against the limit on cells.
_CELLS_PER_PATH, _CELLS_PER_PATH_IN_SYMBOLS = 2_000, 100_000


class Stage(NamedTuple):
    """A decision, or the variables that are observed just before one."""

    names: Words
    is_a_decision: bool


class Branch(NamedTuple):
    states: Words
    chance: Expr | None
    """None for an action."""
    position: "Position"


@dataclass(frozen=True, eq=False)
class Position:
    known: States
    """What has been observed and chosen on the way here."""
    worth: Worth
    stage: Stage | None = None
    branches: Sequence[Branch] = ()

    def at_depth(self, depth: int) -> Iterator["Position"]:
        if depth == 0:
            yield self
        for branch in self.branches if depth else ():
            yield from branch.position.at_depth(depth - 1)


@dataclass(eq=False)
class Rollback:
    """`given` has the evidence and the decisions that are fixed. `learned` are observed before the first decision."""

    model: DecisionNetwork
    given: States
    strategy: Strategy
    learned: Words = ()
    posteriors: dict[tuple[Words, Words], Posterior] = field(default_factory=dict)
    """Each distribution that was needed, by its variables and those that it is conditioned on."""

    def __post_init__(self) -> None:
        for name in self.given:
            if free := [each for each in self.model.decisions_above([name]) if each not in self.given]:
                raise SymbpgmError(
                    f"{name} depends on the decision {free[0]}, so give that too, as in {free[0]}=action."
                )

    @cached_property
    def stages(self) -> list[Stage]:
        stages = []
        known, waiting = set(self.given), list(self.learned)
        for decision, observed in self.model.decisions.items():
            waiting += observed
            if decision not in self.given:
                new = tuple(name for name in dict.fromkeys(waiting) if name not in known)
                stages += [Stage(new, False)] if new else []
                stages.append(Stage((decision,), True))
                known.update(new, [decision])
        return stages

    @cached_property
    def evidence(self) -> Posterior:
        """Its values fail where the evidence is impossible."""
        return Posterior(self.model, (), tree.events_of(self.given), self.strategy)

    @cached_property
    def root(self) -> Position:
        paths = math.prod(self.model.sizes[name] for stage in self.stages for name in stage.names)
        cost = paths * (_CELLS_PER_PATH_IN_SYMBOLS if self.model.parameters else _CELLS_PER_PATH)
        self.strategy.limits.require("cells", cost, f"the decision tree has {paths:,} paths, which count as {{}} cells")
        _ = self.evidence.values
        return self._position(self.given, self.stages)

    def _position(self, known: States, stages: Sequence[Stage]) -> Position:
        domain = self.model.domain
        if not stages:
            terms = (
                chance * value for utility in self.model.utilities for chance, value in self.outcomes(utility, known)
            )
            return Position(known, (tidy(sympy.Add(*terms), domain),))
        stage = stages[0]

        def after(states: Words) -> Position:
            return self._position({**known, **dict(zip(stage.names, states, strict=True))}, stages[1:])

        if stage.is_a_decision:
            branches = [Branch(action, None, after(action)) for action in rows_of(self.model, stage.names)]
            worth = best_of((value for each in branches for value in each.position.worth), domain)
        else:
            branches = [Branch(states, chance, after(states)) for states, chance in self.chances(stage.names, known)]
            worth = mean_of(((each.chance, each.position.worth) for each in branches), domain)
        return Position(known, worth, stage, branches)

    def outcomes(self, utility: Factor, known: States) -> list[tuple[Expr, Expr]]:
        """Each value that it may take, after its probability."""
        unknown = tuple(name for name in utility.scope if name not in known)
        rows = self.chances(unknown, known) if unknown else [((), sympy.S.One)]
        cells = utility.entries
        return [
            (chance, cells[utility.index({**known, **dict(zip(unknown, row, strict=True))})]) for row, chance in rows
        ]

    def chances(self, names: Words, known: States) -> list[tuple[Words, Expr]]:
        """The states that are possible, with their probabilities."""
        posterior = self._posterior(names, tuple(known))
        context = tuple(known[name] for name in posterior.context)
        rows = ((row, posterior.values[context + row]) for row in rows_of(self.model, names))
        return [(row, chance) for row, chance in rows if chance != 0]

    def _posterior(self, names: Words, known: Words) -> Posterior:
        """It is conditioned only on those of the known variables that bear on it."""
        if (names, known) not in self.posteriors:
            flat = separation.moral_ancestral_graph(graph_of(self.model), names + known)
            bearing = nx.node_boundary(flat, separation.reachable(flat, names, known))
            needed = {*bearing, *self.model.decisions_above([*names, *bearing])}
            given = [
                tree.Is(name, self.given[name]) if name in self.given else Var(name) for name in known if name in needed
            ]
            self.posteriors[names, known] = Posterior(self.model, tuple(map(Var, names)), given, self.strategy)
        return self.posteriors[names, known]

    def best_branches(self, position: Position) -> list[Branch]:
        """The actions that are best for at least some values of the parameters. With numbers, these are the ties."""

        def is_among_the_best(value: Expr) -> bool:
            return any(is_zero(value - best, self.model.domain) for best in position.worth)

        return [each for each in position.branches if any(map(is_among_the_best, each.position.worth))]
