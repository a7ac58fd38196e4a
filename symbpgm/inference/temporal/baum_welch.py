"""One step of Baum and Welch: the forward and backward passes, and the expected counts that they give."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import sympy
from sympy import Expr

from symbpgm.exact.equality import is_zero
from symbpgm.exact.tidy import tidy
from symbpgm.inference.discrete.posterior import ZeroProbability
from symbpgm.model.model import Model
from symbpgm.notation.names import Words

Vector = dict[str, Expr]


@dataclass(frozen=True, eq=False)
class Passes:
    model: Model
    hidden: Words
    """The hidden variables that take part, from the first."""
    emitted: Mapping[str, str]
    evidence: Mapping[str, str]

    @property
    def states(self) -> Words:
        return self.model.variables[self.hidden[0]]

    def total(self, terms: Iterable[Expr]) -> Expr:
        return tidy(sympy.Add(*terms), self.model.domain)

    def observation(self, name: str) -> str | None:
        return self.evidence.get(self.emitted.get(name, ""))

    def _seen(self, name: str, state: str) -> Expr:
        sign = self.observation(name)
        return sympy.S.One if sign is None else self.model.conditionals[self.emitted[name]][state, sign]

    def _move(self, name: str, old: str, new: str) -> Expr:
        """Into that variable, together with its observation."""
        return self.model.conditionals[name][old, new] * self._seen(name, new)

    @cached_property
    def alpha(self) -> list[Vector]:
        first = self.hidden[0]
        found = [{state: self.model.conditionals[first][state,] * self._seen(first, state) for state in self.states}]
        for name in self.hidden[1:]:
            before = found[-1]
            found.append(
                {
                    new: self.total(before[old] * self._move(name, old, new) for old in self.states)
                    for new in self.states
                }
            )
        return found

    @cached_property
    def beta(self) -> list[Vector]:
        found = [dict.fromkeys(self.states, sympy.S.One)]
        for name in reversed(self.hidden[1:]):
            after = found[-1]
            found.append(
                {old: self.total(self._move(name, old, new) * after[new] for new in self.states) for old in self.states}
            )
        return found[::-1]

    @cached_property
    def likelihood(self) -> Expr:
        likelihood = self.total(self.alpha[-1].values())
        if is_zero(likelihood, self.model.domain):
            raise ZeroProbability("the observations have probability 0 under the tables that the step starts from.")
        return likelihood

    def gamma(self, time: int, state: str) -> Expr:
        """The posterior of the state at that place in the chain."""
        return self.total([self.alpha[time][state] * self.beta[time][state] / self.likelihood])

    def xi(self, time: int, old: str, new: str) -> Expr:
        """The posterior of the move from that place to the next."""
        move = self._move(self.hidden[time + 1], old, new)
        return self.total([self.alpha[time][old] * move * self.beta[time + 1][new] / self.likelihood])

    def shares(self, table: str, row: Words) -> dict[int, Expr]:
        """What each time adds to the expected count of a row of the "initial", "transition" or "emission" table."""
        if table == "initial":
            return {0: self.gamma(0, row[0])}
        if table == "transition":
            return {time: self.xi(time, *row) for time in range(len(self.hidden) - 1)}
        return {
            time: self.gamma(time, row[0]) for time, name in enumerate(self.hidden) if self.observation(name) == row[1]
        }

    def count(self, table: str, row: Words) -> Expr:
        return self.total(self.shares(table, row).values())
