"""The kinds of model. Each keeps what it was told, so that no question has to guess it back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import sympy

from symbpgm.model.cnf import Cnf
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.notation.names import Vocabulary, Words
from symbpgm.notation.plates import Plate


class BayesianNetwork(Model):
    """A conditional for each variable, given its parents."""

    kind = "bayesian"
    directed = True
    normalized = True

    @cached_property
    def edges(self) -> tuple[tuple[str, str], ...]:
        return tuple((parent, child) for child, table in self.conditionals.items() for parent in table.parents)


class Chain(NamedTuple):
    hidden: Words
    emitted: Mapping[str, str]
    """The variable that is observed at each hidden one that has any."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class HiddenMarkovModel(BayesianNetwork):
    """A chain in time, unrolled. All its transitions are one table, and so are its emissions."""

    chain: Chain


class MarkovNetwork(Model):
    """The probability is proportional to a product of potentials."""

    kind = "markov"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class UndirectedGraph(MarkovNetwork):
    """Only edges. It stands for every Markov network with a potential on each of its maximal cliques."""

    links: tuple[tuple[str, str], ...]

    @cached_property
    def has_numbers(self) -> bool:
        return False

    @cached_property
    def edges(self) -> tuple[tuple[str, str], ...]:
        return self._as_edges(self.links)

    def with_factors(self, factors: Iterable[Factor]) -> Model:
        potentials = tuple(factors)
        return self.recast(MarkovNetwork, potentials) if potentials else self


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BlanketGraph(UndirectedGraph):
    """Given by the Markov blankets of some variables. Two variables are joined unless a blanket keeps them apart."""

    blankets: Mapping[str, Words]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BooleanFormula(MarkovNetwork):
    """A formula, with the potentials whose Z counts its satisfying assignments."""

    cnf: Cnf

    def with_factors(self, factors: Iterable[Factor]) -> Model:
        return self.recast(MarkovNetwork, factors)


class EnergyModel(Model):
    """The probability is proportional to exp(-E), and E is a sum of terms."""

    kind = "energy"


class JointTable(Model):
    """One table with the probability of every assignment."""

    kind = "joint"
    normalized = True


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Symbols(MarkovNetwork):
    """No variables, and only the symbols in which some algebra is done: parameters, unknowns, and sums over a plate."""

    plate: Plate | None = None
    unknowns: Words = ()
    """Those on which the constant of a proportion must not depend."""

    @cached_property
    def has_numbers(self) -> bool:
        return True

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary({}, self.parameters, plate=self.plate)


def symbols_of(model: Model, unknowns: Words = ()) -> Symbols:
    """The model's parameters, and each of these variables as a symbol."""
    supports = {name: model.supports.get(name, (-sympy.oo, sympy.oo)) for name in unknowns}
    return Symbols(
        variables={}, domain=model.domain.with_variables(supports), decimals=model.decimals, unknowns=unknowns
    )
