"""Ancestral, rejection, likelihood-weighted and Gibbs sampling. Whoever calls decides where the chance comes from."""

import bisect
import itertools
import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction

from symbpgm.exact.intervals import estimate
from symbpgm.inference.discrete import energy_terms
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.inference.discrete.posterior import impossible
from symbpgm.inference.model_graph import ancestral_order
from symbpgm.model.cells import Array, array
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.support.errors import LimitError, SymbpgmError, listed, unknown
from symbpgm.support.limits import Limits

METHODS = ("ancestral", "rejection", "likelihood-weighting", "gibbs", "block-gibbs")
Indices = dict[str, int]
# Takes the variable and the running totals of its states' weights, and gives the index of a state.
Choose = Callable[[str, Sequence[int]], int]
# A variable and the states that it is conditioned on. None comes first where those are its Markov blanket.
_Situation = tuple[str | int | None, ...]
_MOST_REMEMBERED = 200_000


def seeded(seed: int) -> Choose:
    """A uniform integer below the total weight, so that each state has exactly its probability."""
    bits = random.Random(seed).getrandbits

    def choose(name: str, totals: Sequence[int]) -> int:
        width = totals[-1].bit_length()
        while (drawn := bits(width)) >= totals[-1]:
            pass
        return bisect.bisect_right(totals, drawn)

    return choose


def _integers(factor: Factor) -> Array:
    """Integers in the proportions of the entries. An irrational entry is taken to 128 bits."""
    if factor.entries.denominator is not None:
        return factor.entries.entries
    close = [estimate(value) or Fraction(0) for value in factor.entries.values()]
    common = math.lcm(*(value.denominator for value in close))
    return array((int(value * common) for value in close), factor.entries.entries.shape)


def _default_method(model: Model, evidence: Mapping[str, str], is_machine: bool) -> str:
    if model.normalized:
        return "rejection" if evidence else "ancestral"
    return "block-gibbs" if is_machine else "gibbs"


def choose_method(model: Model, method: str | None, evidence: Mapping[str, str]) -> str:
    is_machine = energy_terms.layers(model) is not None
    method = method or _default_method(model, evidence, is_machine)
    if method not in METHODS:
        raise SymbpgmError(unknown("method", method, METHODS))
    if method == "block-gibbs" and not is_machine:
        raise SymbpgmError("block-gibbs needs a restricted Boltzmann machine. Use gibbs.")
    if "gibbs" not in method and not model.normalized:
        raise SymbpgmError(f"{method} sampling needs a directed model. Use gibbs, or convert it with 'to_bayesian'.")
    if method == "ancestral" and evidence:
        raise SymbpgmError("ancestral sampling takes no evidence. Use rejection, likelihood-weighting or gibbs.")
    return method


def require_values(model: Model) -> None:
    if model.template == "decisions":
        raise SymbpgmError("a decision is made and not drawn, so a model with decisions has no samples.")
    if model.parameters:
        raise SymbpgmError(
            f"sampling needs values for {listed(model.parameters)}. "
            "Give them with --set NAME=VALUE, or with model.subs in Python."
        )


class Sampler:
    def __init__(self, model: Model, evidence: Mapping[str, str], choose: Choose, limits: Limits) -> None:
        if not model.has_numbers or model.supports:
            raise SymbpgmError("sampling needs a model with numbers, all of whose variables are discrete.")
        if model.plates:
            raise SymbpgmError("sampling needs a model without plates.")
        require_values(model)
        self.model = model
        self.evidence = evidence
        self.choose = choose
        self.limits = limits
        self.observed = {name: model.variables[name].index(state) for name, state in evidence.items()}
        self.order = ancestral_order(model) if model.directed else tuple(model.variables)
        self._tables = {factor: _integers(factor) for factor in model.factors}
        self._known: dict[_Situation, list[int]] = {}
        self._around = {
            name: list(dict.fromkeys(other for factor in factors for other in factor.scope if other != name))
            for name, factors in energy_terms.factors_by_variable(model).items()
        }

    def states(self, indices: Indices) -> dict[str, str]:
        return {name: states[indices[name]] for name, states in self.model.variables.items()}

    def given_parents(self, name: str, indices: Indices) -> list[int]:
        """Running totals of the weights of a variable's states. In a joint table its parents are all earlier ones."""
        directed = self.model.directed
        factor = self.model.conditionals[name] if directed else self.model.factors[0]
        parents = factor.parents if directed else self.order[: self.model.rank[name]]
        key: _Situation = (name, *[indices[parent] for parent in parents])
        if (totals := self._known.get(key)) is None:
            axes = factor.scope if directed else self.order
            cells = self._tables[factor].transpose([factor.scope.index(each) for each in axes])
            row = cells[tuple(indices[parent] for parent in parents)]
            # A joint table still has the later variables, which are summed out.
            weights = row.reshape(self.model.sizes[name], -1).sum(axis=1)
            totals = self._remember(key, weights)
        return totals

    def given_blanket(self, name: str, indices: Indices) -> list[int]:
        """Running totals for a variable given all the others, from the product of the factors that mention it."""
        key = (None, name, *[indices[other] for other in self._around[name]])
        if (totals := self._known.get(key)) is None:
            weights = array([1] * self.model.sizes[name], [self.model.sizes[name]])
            for factor in energy_terms.factors_by_variable(self.model)[name]:
                line = tuple(slice(None) if other == name else indices[other] for other in factor.scope)
                weights = weights * self._tables[factor][line]
            totals = self._remember(key, weights)
        return totals

    def _remember(self, key: _Situation, weights: Array) -> list[int]:
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        self._known[key] = list(itertools.accumulate(weights))
        return self._known[key]

    def attempt(self) -> Indices | None:
        """One pass in topological order, given up at the first state that contradicts the evidence."""
        indices: Indices = {}
        for name in self.order:
            indices[name] = index = self.choose(name, self.given_parents(name, indices))
            if self.observed.get(name, index) != index:
                return None
        return indices

    def weighted(self) -> tuple[Indices, Fraction]:
        """Likelihood weighting: draw what is not observed, and weigh by P(state | parents) for what is."""
        indices = dict(self.observed)
        weight = Fraction(1)
        for name in self.order:
            totals = self.given_parents(name, indices)
            if name in self.observed:
                index = indices[name]
                before = totals[index - 1] if index > 0 else 0
                weight *= Fraction(totals[index] - before, totals[-1] or 1)
            else:
                indices[name] = self.choose(name, totals) if totals[-1] else 0
        return indices, weight

    def scan(self, method: str) -> list[str]:
        """The units of one layer are independent given the other, so drawing them in turn draws them as a block."""
        names = self.model.latent + self.model.visible if method == "block-gibbs" else self.model.variables
        return [name for name in names if name not in self.observed]

    def sweep(self, indices: Indices, scan: Sequence[str]) -> None:
        """One round of Gibbs sampling, in place: each variable in turn is drawn again, given all the others."""
        for name in scan:
            indices[name] = self.choose(name, self.given_blanket(name, indices))

    def is_possible(self, indices: Indices) -> bool:
        return all(table[tuple(indices[name] for name in factor.scope)] for factor, table in self._tables.items())

    def start(self) -> Indices:
        """A state of positive probability that agrees with the evidence. Finding one among zeros is a SAT problem."""
        first = dict.fromkeys(self.model.variables, 0) | self.observed
        if self.is_possible(first):
            return first
        numbers = itertools.count(1)
        literals = {name: [next(numbers) for _ in range(size)] for name, size in self.model.sizes.items()}
        from pysat.solvers import Solver  # slow to import, and seldom needed

        with Solver("glucose4") as solver:
            for name, options in literals.items():
                solver.add_clause([options[self.observed[name]]] if name in self.observed else options)
            for factor in self.model.factors:
                for index in self._zeros(factor):
                    solver.add_clause([-literals[name][i] for name, i in zip(factor.scope, index, strict=True)])
            solver.conf_budget(self.limits.conflicts)
            if (solved := solver.solve_limited()) is None:
                raise LimitError("no state to start from was found. Allow more with --limit conflicts=N.")
            if not solved:
                raise impossible(self.model, tree.events_of(self.evidence), Strategy(limits=self.limits))
            true = set(solver.get_model())
        found = {name: next(i for i, each in enumerate(options) if each in true) for name, options in literals.items()}
        return found | self.observed

    def _zeros(self, factor: Factor) -> Iterator[tuple[int, ...]]:
        table = self._tables[factor]
        cells = zip(itertools.product(*map(range, table.shape)), table.flat, strict=True)
        return (index for index, cell in cells if not cell)
