"""Findings about a Markov chain's moves, from the sets of states that it can be in after each number of steps."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import sympy
from sympy import Expr

from symbpgm.model.factor import Factor
from symbpgm.notation.names import Words
from symbpgm.proof.context import Context
from symbpgm.proof.outcomes import require
from symbpgm.proof.steps import Finding
from symbpgm.proof.weights import total


@dataclass(frozen=True, eq=False)
class _AboutMoves(Finding):
    variable: str
    """One whose table is the transition."""

    def table(self, context: Context) -> Factor:
        return context.model.conditionals[self.variable]

    def after(self, states: Iterable[str], context: Context) -> set[str]:
        every = context.model.variables[self.variable]
        pairs = list(itertools.product(states, every))
        context.budget.spend(len(pairs))
        return {new for old, new in pairs if self.table(context)[old, new] != 0}

    def reached(self, start: str, context: Context, stop: str | None = None) -> set[str]:
        """In one step or more, without going on from `stop`."""
        found: set[str] = set()
        latest = {start}
        while latest:
            latest = self.after(latest, context) - found
            found |= latest
            latest -= {stop}
        return found


@dataclass(frozen=True, eq=False)
class IsIrreducible(_AboutMoves):
    holds: bool

    def __str__(self) -> str:
        return "whether every state reaches every other"

    def check(self, context: Context) -> None:
        states = set(context.model.variables[self.variable])
        is_irreducible = all(self.reached(state, context) == states for state in states)
        require(is_irreducible == self.holds, "it does" if is_irreducible else "it does not")


@dataclass(frozen=True, eq=False)
class AreWalks(_AboutMoves):
    walks: Sequence[Words]

    def __str__(self) -> str:
        return "the walks"

    def check(self, context: Context) -> None:
        for old, new in (pair for walk in self.walks for pair in itertools.pairwise(walk)):
            require(self.table(context)[old, new] != 0, f"there is no move from {old} to {new}")


@dataclass(frozen=True, eq=False)
class MovesInTurn(_AboutMoves):
    """Each move leads from one group into the next, and from the last into the first. So one group is never left."""

    groups: Sequence[Words]

    def __str__(self) -> str:
        return "where the moves lead"

    def check(self, context: Context) -> None:
        for group, following in zip(self.groups, [*self.groups[1:], self.groups[0]], strict=True):
            require(self.after(group, context) <= set(following), f"a move from {group[0]}'s group leads elsewhere")


@dataclass(frozen=True, eq=False)
class PeriodIs(_AboutMoves):
    """Every closed walk is made of cycles, and no cycle is longer than the number of states."""

    period: Expr

    def __str__(self) -> str:
        return "the period"

    def check(self, context: Context) -> None:
        IsIrreducible(self.variable, True).check(context)
        states = context.model.variables[self.variable]
        divisor = 0
        for start in states:
            now = {start}
            for steps in range(1, len(states) + 1):
                now = self.after(now, context)
                divisor = math.gcd(divisor, steps) if start in now else divisor
            if divisor == 1:
                break
        require(divisor == self.period, f"it is {divisor}")


@dataclass(frozen=True, eq=False)
class IsReversible(_AboutMoves):
    """The flows under these chances balance. Another finding says that they are the stationary ones."""

    chances: Mapping[str, Expr]
    holds: bool

    def __str__(self) -> str:
        return "detailed balance"

    def check(self, context: Context) -> None:
        table, chances = self.table(context), self.chances
        pairs = itertools.combinations(chances, 2)
        balances = all(context.are_equal(chances[a] * table[a, b], chances[b] * table[b, a]) for a, b in pairs)
        require(balances == self.holds, "it holds" if balances else "it fails")


@dataclass(frozen=True, eq=False)
class HittingTimesAre(_AboutMoves):
    """Where arrival is certain the equations of the first step have one solution, and otherwise the time is infinite."""

    start: str
    goal: str
    times: Mapping[str, Expr]

    def __str__(self) -> str:
        return f"the time from {self.start} to {self.goal}"

    def check(self, context: Context) -> None:
        visited = {self.start} | (self.reached(self.start, context, stop=self.goal) - {self.goal})
        is_certain = all(self.goal in self.reached(state, context) for state in visited)
        require(is_certain == (self.times[self.start] != sympy.oo), f"arrival is {'' if is_certain else 'not '}certain")
        for old in visited if is_certain else ():
            later = (
                self.table(context)[old, new] * self.times[new] for new in self.after([old], context) - {self.goal}
            )
            context.require_equal(self.times[old], total([Fraction(1), *later]), f"the time from {old}")
