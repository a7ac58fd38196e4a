"""Findings about the scores of graphs. A score s is handled as exp(2s), which is rational for both BIC and BDeu."""

import functools
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import sympy
from sympy import Expr

from symbpgm.exact.numbers import fraction
from symbpgm.notation.names import Pair, Words
from symbpgm.proof.context import Context
from symbpgm.proof.findings.fits import Observations
from symbpgm.proof.outcomes import CannotCheck, require
from symbpgm.proof.steps import Finding
from symbpgm.support.wording import say

Arrows = frozenset[Pair]


@dataclass(frozen=True, eq=False)
class Scoring:
    observations: Observations
    sample_size: Fraction | None
    """BDeu's equivalent sample size, or None for BIC."""
    _known: dict[tuple[str, Words], Fraction] = field(default_factory=dict)

    def family(self, child: str, parents: Iterable[str], context: Context) -> Fraction:
        key = child, tuple(sorted(parents))
        if key not in self._known:
            self._known[key] = self._family(*key, context)
        return self._known[key]

    def _family(self, child: str, parents: Words, context: Context) -> Fraction:
        size = sum(int(count) for _, count in self.observations)
        context.budget.spend(len(self.observations) + size + size**2 // 50_000)
        states = context.model.sizes[child]
        rows = math.prod(context.model.sizes[parent] for parent in parents)
        tallies: dict[Words, Counter[str]] = defaultdict(Counter)
        for seen, count in self.observations:
            tallies[tuple(seen[parent] for parent in parents)][seen[child]] += int(count)
        likelihood = Fraction(1)
        for tally in tallies.values():
            if self.sample_size is None:
                likelihood *= math.prod(Fraction(count, tally.total()) ** count for count in tally.values())
            else:
                # Pólya's urn: each observation has its probability given those before it.
                likelihood *= math.prod(_rising(self.sample_size / rows / states, count) for count in tally.values())
                likelihood /= _rising(self.sample_size / rows, tally.total())
        penalty = size ** ((states - 1) * rows) if self.sample_size is None else 1
        return likelihood**2 / penalty

    def graph(self, arrows: Arrows, context: Context) -> Fraction:
        parents = context.graph.with_edges(arrows, directed=True).parents
        return math.prod((self.family(child, parents[child], context) for child in parents), start=Fraction(1))

    def gain(self, old: Arrows, new: Arrows, context: Context) -> Fraction:
        ratio = Fraction(1)
        for child in {head for _, head in old ^ new}:
            ratio *= self.family(child, (tail for tail, head in new if head == child), context)
            ratio /= self.family(child, (tail for tail, head in old if head == child), context)
        return ratio


def _rising(start: Fraction, count: int) -> Fraction:
    return Fraction(math.prod(start.numerator + i * start.denominator for i in range(count)), start.denominator**count)


def _require_score(claimed: Expr, doubled_exponential: Fraction, what: str) -> None:
    found = Fraction(1)
    for term, weight in claimed.as_coefficients_dict().items() if claimed != 0 else ():
        if not (isinstance(term, sympy.log) and term.args[0].is_Rational and (2 * weight).is_Integer):
            raise CannotCheck(say("cannot-decide"))
        found *= fraction(term.args[0]) ** int(2 * weight)
    require(found == doubled_exponential, f"{what} is another")


@dataclass(frozen=True, eq=False)
class ScoreIs(Finding):
    scoring: Scoring
    arrows: Arrows
    score: Expr
    by_family: Mapping[str, Expr] = field(default_factory=dict)

    def __str__(self) -> str:
        return "the score of the graph"

    def check(self, context: Context) -> None:
        _require_score(self.score, self.scoring.graph(self.arrows, context), "the score")
        for child, score in self.by_family.items():
            parents = (tail for tail, head in self.arrows if head == child)
            _require_score(score, self.scoring.family(child, parents, context), f"the term of {child}")


def _one_move_away(arrows: Arrows, context: Context) -> list[Arrows]:
    """Each graph without a cycle that one added, removed or reversed arrow gives."""
    options = []
    for pair in itertools.permutations(context.graph.nodes, 2):
        options.append(arrows ^ {pair})
        if pair in arrows:
            options.append(arrows - {pair} | {(pair[1], pair[0])})
    context.budget.spend(len(options) * len(context.graph.nodes))
    return [option for option in options if context.graph.with_edges(option, directed=True).is_acyclic]


@dataclass(frozen=True, eq=False)
class GreedyClimb(Finding):
    """From the model's graph, each of these is the best that one move reaches and is a gain. From the last, none is."""

    scoring: Scoring
    graphs: Sequence[Arrows]

    def __str__(self) -> str:
        return "the greedy search"

    def check(self, context: Context) -> None:
        current = frozenset(context.graph.edges)
        for number, following in enumerate([*self.graphs, None], 1):
            gains = {each: self.scoring.gain(current, each, context) for each in _one_move_away(current, context)}
            best = max(gains.values(), default=Fraction(1))
            if following is None:
                require(best <= 1, "a move still gains at the end")
            else:
                require(best > 1, f"move {number} gains nothing")
                require(gains.get(following) == best, f"move {number} is not the one that gains most")
                current = following


@dataclass(frozen=True, eq=False)
class BestGraph(Finding):
    """The graph has no cycle, and no other such graph has a higher score."""

    scoring: Scoring
    arrows: Arrows

    def __str__(self) -> str:
        return "the best of all graphs"

    def check(self, context: Context) -> None:
        @functools.cache
        def best_family(child: str, candidates: frozenset[str]) -> Fraction:
            with_fewer = (best_family(child, candidates - {each}) for each in candidates)
            return max([self.scoring.family(child, candidates, context), *with_fewer])

        @functools.cache
        def best_after(placed: frozenset[str]) -> Fraction:
            """The best score of the other nodes, in any order after these."""
            context.budget.spend(20 * len(context.graph.nodes))
            rest = [node for node in context.graph.nodes if node not in placed]
            return max((best_family(node, placed) * best_after(placed | {node}) for node in rest), default=Fraction(1))

        require(context.graph.with_edges(self.arrows, directed=True).is_acyclic, "it has a cycle")
        require(self.scoring.graph(self.arrows, context) == best_after(frozenset()), "another graph scores higher")
