"""Findings of sampling: what given uniform numbers draw, a sample's weight, and the Gibbs sampler's chain."""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import networkx as nx
from sympy import Expr

from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Var
from symbpgm.proof.context import Context
from symbpgm.proof.outcomes import CannotCheck, Refuted, require, require_same
from symbpgm.proof.relations import is_within
from symbpgm.proof.steps import Finding
from symbpgm.proof.weights import Quantity, quantity, total
from symbpgm.support.wording import say

# The sampler takes an irrational entry to 128 bits.
_SAMPLER_ERROR = Fraction(1, 10**30)


def _given_the_rest(name: str, states: Mapping[str, str], context: Context) -> list[Quantity]:
    """The distribution of one variable given all the others, in which only its own factors do not cancel."""
    factors = [factor for factor in context.factors if name in factor.scope]
    context.budget.spend(len(context.factors) // 10 + len(factors) * context.model.sizes[name])
    weights = [
        quantity(math.prod(factor.entries[factor.index({**states, name: state})] for factor in factors))
        for state in context.model.variables[name]
    ]
    return [quantity(weight / total(weights)) for weight in weights]


class Drawn(NamedTuple):
    variable: str
    state: str
    low: Quantity
    high: Quantity


class Pass(NamedTuple):
    draws: Sequence[Drawn]
    sample: Mapping[str, str] | None
    """None where it was rejected."""
    weight: Quantity | None


@dataclass(frozen=True, eq=False)
class Experiment:
    """Each state has an interval as long as its probability, and the one that holds the next number is drawn."""

    method: str
    uniforms: Sequence[Fraction]
    start: Mapping[str, str]
    evidence: Mapping[str, str]

    def passes(self, context: Context) -> list[Pass]:
        numbers = deque(self.uniforms)
        found: list[Pass] = []
        while numbers:
            if "gibbs" in self.method:
                found.append(self._sweep(found[-1].sample if found else None, numbers, context))
            elif (done := self._in_topological_order(numbers, context)) is not None:
                found.append(done)
                if not done.draws:
                    raise CannotCheck(say("cannot-decide"))
        return found

    def _sweep(self, before: Mapping[str, str] | None, numbers: deque[Fraction], context: Context) -> Pass:
        model = context.model
        states = dict(before or {**self.start, **self.evidence})
        first = model.latent if self.method == "block-gibbs" else ()
        draws = []
        for name in dict.fromkeys((*first, *model.variables)):
            if numbers and name not in self.evidence:
                draws.append(_draw(name, _given_the_rest(name, states, context), numbers.popleft(), context))
                states[name] = draws[-1].state
        return Pass(draws, states, None)

    def _in_topological_order(self, numbers: deque[Fraction], context: Context) -> Pass | None:
        """None where the numbers run out."""
        is_weighted = self.method == "likelihood-weighting"
        states: dict[str, str] = {}
        draws = []
        weight: Quantity = Fraction(1)
        while len(states) < len(context.graph.nodes):
            context.budget.spend(len(context.graph.nodes) // 10)
            name = next(n for n in context.graph.nodes if n not in states and context.graph.parents[n] <= states.keys())
            parents = context.graph.parents[name] if context.model.directed else states
            given = tree.events_of({parent: states[parent] for parent in sorted(parents)})
            options = context.model.variables[name]
            found = (context.evaluator.value(tree.Probability((tree.Is(name, each),), given), {}) for each in options)
            chances = [chance for chance in found if chance is not None]
            if not chances:
                raise CannotCheck(say("never-defined"))
            if is_weighted and name in self.evidence:
                states[name] = self.evidence[name]
                weight *= chances[options.index(states[name])]
                continue
            if not numbers:
                return None
            draws.append(_draw(name, chances, numbers.popleft(), context))
            states[name] = draws[-1].state
            if self.evidence.get(name, states[name]) != states[name]:
                return Pass(draws, None, None)
        return Pass(draws, states, weight if is_weighted else None)


def _draw(name: str, chances: Sequence[Quantity], uniform: Fraction, context: Context) -> Drawn:
    low: Quantity = Fraction(0)
    for state, chance in zip(context.model.variables[name], chances, strict=True):
        high = total([low, chance])
        if context.evaluator.sign(high - uniform) == 1:
            return Drawn(name, state, low, high)
        low = high
    raise Refuted(f"the probabilities of {name} do not sum to 1")


@dataclass(frozen=True, eq=False)
class SamplesAre(Finding):
    experiment: Experiment
    samples: Sequence[Mapping[str, str]]

    def __str__(self) -> str:
        return "the samples"

    def check(self, context: Context) -> None:
        found = [each.sample for each in self.experiment.passes(context) if each.sample is not None]
        require(list(self.samples) == found, "these numbers draw other samples")


@dataclass(frozen=True, eq=False)
class PassesAre(Finding):
    experiment: Experiment
    passes: Sequence[Pass]

    def __str__(self) -> str:
        return "the draws"

    def check(self, context: Context) -> None:
        found = self.experiment.passes(context)
        require(len(found) == len(self.passes), f"these numbers make {len(found)} passes")
        for number, (claimed, true) in enumerate(zip(self.passes, found, strict=True), 1):
            same_states = [draw[:2] for draw in claimed.draws] == [draw[:2] for draw in true.draws]
            require(same_states and claimed.sample == true.sample, f"pass {number} draws other states")
            pairs = zip(_numbers(claimed), _numbers(true), strict=True)
            require(all(is_within(b, a, _SAMPLER_ERROR, context) for a, b in pairs), f"pass {number} has other numbers")


def _numbers(done: Pass) -> list[Quantity]:
    ends = [end for draw in done.draws for end in (draw.low, draw.high)]
    return [*ends, Fraction(1) if done.weight is None else done.weight]


@dataclass(frozen=True, eq=False)
class SampleWeightIs(Finding):
    """The product, over the observed variables, of each one's probability given its parents."""

    sample: Mapping[str, str]
    evidence: Mapping[str, str]
    weight: Expr

    def __str__(self) -> str:
        return "the weight of the sample"

    def check(self, context: Context) -> None:
        entries = (
            tree.Probability((Var(name),), tuple(map(Var, sorted(context.graph.parents[name]))))
            for name in self.evidence
        )
        found = context.value(tree.product(entries), {**self.sample, **self.evidence})
        context.require_equal(quantity(self.weight), found, "it")


@dataclass(frozen=True, eq=False)
class GibbsMatrixIs(Finding):
    """The probability of each move between the possible states, by one sweep or by one update picked at random."""

    evidence: Mapping[str, str]
    scan: Words
    at_random: bool
    states: Sequence[Mapping[str, str]]
    matrix: Sequence[Sequence[Expr]]
    is_irreducible: bool

    def __str__(self) -> str:
        return "the transition matrix"

    def check(self, context: Context) -> None:
        free = [name for name in context.model.variables if name not in self.evidence]
        require_same(self.scan, free, "the variables to update")
        joint = tree.Probability((*map(Var, free), *tree.events_of(self.evidence)), (), "P̃")
        possible = [states for states in context.rows(free) if context.value(joint, states) != 0]
        require(list(self.states) == possible, "other states are the possible ones")
        moves = nx.empty_graph(len(possible), nx.DiGraph)
        for start, (old, claimed_row) in enumerate(zip(possible, self.matrix, strict=True)):
            for end, (new, claimed) in enumerate(zip(possible, claimed_row, strict=True)):
                chance = self._by_one_update(old, new, context) if self.at_random else self._by_sweep(old, new, context)
                context.require_equal(quantity(claimed), chance, f"the entry in row {start + 1} and column {end + 1}")
                if chance != 0:
                    moves.add_edge(start, end)
        require(nx.is_strongly_connected(moves) == self.is_irreducible, "the chain has another number of classes")

    def _update(self, name: str, state: str, current: Mapping[str, str], context: Context) -> Quantity:
        chances = _given_the_rest(name, {**current, **self.evidence}, context)
        return chances[context.model.variables[name].index(state)]

    def _by_sweep(self, old: Mapping[str, str], new: Mapping[str, str], context: Context) -> Quantity:
        current = dict(old)
        chance: Quantity = Fraction(1)
        for name in self.scan:
            chance *= self._update(name, new[name], current, context)
            if chance == 0:
                return Fraction(0)
            current[name] = new[name]
        return quantity(chance)

    def _by_one_update(self, old: Mapping[str, str], new: Mapping[str, str], context: Context) -> Quantity:
        ways = [name for name in self.scan if {**old, name: new[name]} == new]
        return total(self._update(name, new[name], old, context) for name in ways) / len(self.scan)
