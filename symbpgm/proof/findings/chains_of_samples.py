"""Findings about Metropolis' algorithm, a particle filter and importance weights."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from sympy import Expr

from symbpgm.model.factor import Potential
from symbpgm.model.kinds import MarkovNetwork
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.proof.context import Context
from symbpgm.proof.outcomes import require
from symbpgm.proof.steps import Finding
from symbpgm.proof.weights import Quantity, quantity, total


def _holds(weights: Sequence[Quantity], place: int, uniform: Fraction, context: Context) -> bool:
    """Whether the number lies in the interval of that place."""
    point = uniform * total(weights)
    sign = context.evaluator.sign
    return sign(point - total(weights[:place])) >= 0 and sign(total(weights[: place + 1]) - point) > 0


@dataclass(frozen=True, eq=False)
class MetropolisVisits(Finding):
    start: Mapping[str, str]
    evidence: Mapping[str, str]
    uniforms: Sequence[Fraction]
    states: Sequence[Mapping[str, str]]
    ratios: Sequence[Expr]

    def __str__(self) -> str:
        return "the states that the chain visits"

    def check(self, context: Context) -> None:
        require(2 * len(self.states) == len(self.uniforms), "there is another number of steps")
        free = {name: states for name, states in context.model.variables.items() if name not in self.evidence}
        now = {**self.start, **self.evidence}
        for step, (claimed, ratio) in enumerate(zip(self.states, self.ratios, strict=True)):
            picking, deciding = self.uniforms[2 * step : 2 * step + 2]
            neighbours = [
                now | {name: state} for name, states in free.items() for state in states if state != now[name]
            ]
            proposed = neighbours[math.floor(picking * len(neighbours))]
            new, old = (context.value(tree.Probability(tree.events_of(each), (), "P̃")) for each in (proposed, now))
            context.require_equal(quantity(ratio), new / old, f"the ratio of step {step + 1}")
            now = proposed if context.evaluator.sign(new - deciding * old) > 0 else now
            require(dict(claimed) == now, f"step {step + 1} ends in another state")


@dataclass(frozen=True, eq=False)
class ParticlesAre(Finding):
    hidden: Words
    emitted: Mapping[str, str]
    evidence: Mapping[str, str]
    uniforms: Sequence[Fraction]
    stages: Sequence[Words]
    """At the start, and after each move and each resampling."""

    def __str__(self) -> str:
        return "the particles"

    def check(self, context: Context) -> None:
        tasks: list[tuple[str, str | None]] = [(name, None) for name in self.hidden[1:]]
        tasks += [(name, child) for name, child in self.emitted.items() if child in self.evidence]
        tasks.sort(key=lambda task: self.hidden.index(task[0]))
        require(len(self.stages) == len(tasks) + 1, "there is another number of stages")
        numbers = iter(self.uniforms)
        for (name, child), before, after in zip(tasks, self.stages, self.stages[1:], strict=False):
            require(len(after) == len(before), "the number of particles changes")
            states = context.model.variables[name]
            for old, new in zip(before, after, strict=True):
                if child is None:
                    weights = [quantity(context.model.conditionals[name][old, state]) for state in states]
                else:
                    table = context.model.conditionals[child]
                    weights = [
                        total(quantity(table[each, self.evidence[child]]) for each in before if each == state)
                        for state in states
                    ]
                require(
                    _holds(weights, states.index(new), next(numbers), context), f"a particle at {name} is drawn wrongly"
                )


@dataclass(frozen=True, eq=False)
class WeightsHave(Finding):
    """In likelihood weighting E[w] is P(e), and E[w²] is the same sum with each table of the evidence taken twice."""

    evidence: Mapping[str, str]
    mean_square: Expr
    variance: Expr

    def __str__(self) -> str:
        return "the variance of the weights"

    def check(self, context: Context) -> None:
        model, events = context.model, tree.events_of(self.evidence)
        tables = [*model.factors, *(model.conditionals[name] for name in self.evidence)]
        twice = model.recast(
            MarkovNetwork, (Potential(f"f{n}", each.variables, each.entries) for n, each in enumerate(tables))
        )
        mean_square = context.about(twice).value(tree.Probability(events, (), "P̃"))
        context.require_equal(quantity(self.mean_square), mean_square, "the mean square")
        context.require_equal(quantity(self.variance), mean_square - context.value(tree.Probability(events)) ** 2, "it")
