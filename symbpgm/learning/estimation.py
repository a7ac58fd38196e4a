"""Maximum likelihood for the tables of a Bayesian network: by counts, and by EM where values are missing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy
from sympy import Expr

from symbpgm.exact.domain import Domain
from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import nearest_count, rational
from symbpgm.inference.discrete.marginal import Strategy, rows_of
from symbpgm.inference.discrete.posterior import Posterior, ZeroProbability, probability
from symbpgm.learning.data import Data, Observation
from symbpgm.model.cells import Cells, require_size
from symbpgm.model.conditionals import conditional
from symbpgm.model.factor import Factor
from symbpgm.model.kinds import BayesianNetwork
from symbpgm.model.model import Model
from symbpgm.model.table_reader import TableReader
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.printing import text
from symbpgm.support import progress
from symbpgm.support.errors import SymbpgmError, listed

# EM is exact while no denominator has more digits than this. From then on its tables keep so many decimals.
EXACT_DIGITS, ROUNDED_PLACES = 30, 12
Counts = dict[str, Mapping[Observation, Fraction]]


@dataclass(frozen=True)
class Fit:
    model: Model
    counts: Counts
    """For each variable, how often each row of its table was seen, or is expected to have been."""
    unseen: tuple[tuple[str, Words], ...]
    """The states of a variable's parents about which the data say nothing."""
    is_rounded: bool = False


def by_counts(model: Model, data: Data, prior: Fraction) -> Fit:
    """A row that was never seen is left as fresh symbols."""
    return _estimated(model, {factor.scope[-1]: data.tally(factor.scope) for factor in model.factors}, prior, None)


def _estimated(model: Model, counts: Counts, prior: Fraction, earlier: Fit | None) -> Fit:
    rows: dict[tuple[str, Words], list[Fraction]] = {}
    for name, factor in model.conditionals.items():
        require_size([model.sizes[each] for each in factor.scope])
        for parents in rows_of(model, factor.parents):
            seen = [counts[name].get((*parents, state), 0) + prior for state in model.variables[name]]
            rows[name, parents] = [count / sum(seen) for count in seen] if any(seen) else []
    too_long = any(chance.denominator >= 10**EXACT_DIGITS for row in rows.values() for chance in row)
    is_rounded = earlier is not None and (earlier.is_rounded or too_long)
    unseen, reader, factors = (
        tuple(key for key, row in rows.items() if not row),
        TableReader(dict(model.variables), {}),
        [],
    )
    for name, factor in model.conditionals.items():
        entries: list[Expr] = []
        for parents in rows_of(model, factor.parents):
            if row := rows[name, parents]:
                entries += map(rational, _rounded(row) if is_rounded else row)
            elif earlier is not None:
                entries += [factor[(*parents, state)] for state in model.variables[name]]
            else:
                entries += [entry.value for entry in reader.fresh_row(name, parents)]
        factors.append(conditional(factor.variables, Cells.of(entries, [model.sizes[each] for each in factor.scope])))
    domain = Domain(reader.kinds, tuple(reader.constraints))
    return Fit(
        replace(model.recast(BayesianNetwork, factors), domain=domain, decimals=is_rounded), counts, unseen, is_rounded
    )


def _rounded(row: list[Fraction]) -> list[Fraction]:
    """Nothing possible becomes impossible, and the largest entry takes up what keeps the sum at 1."""
    units = [max(nearest_count(chance, ROUNDED_PLACES), int(chance > 0)) for chance in row]
    units[units.index(max(units))] += 10**ROUNDED_PLACES - sum(units)
    return [Fraction(count, 10**ROUNDED_PLACES) for count in units]


def starting_point(model: Model) -> Model:
    if model.parameters:
        raise SymbpgmError(f"EM starts from numbers, so give values to {listed(model.parameters)} with --set.")
    if model.has_numbers:
        return model
    if model.latent:
        raise SymbpgmError(
            "EM needs tables to start from, since uniform ones never tell the states of a latent variable apart. "
            "Give the model some numbers."
        )
    return _estimated(model, {name: {} for name in model.variables}, Fraction(1), None).model


def posterior(model: Model, names: Words, seen: Mapping[str, str], strategy: Strategy) -> dict[Words, Fraction]:
    found = Posterior(model, tuple(map(tree.Var, names)), tree.events_of(seen), strategy).values
    return {row: estimate(chance) or Fraction(0) for row, chance in found.items()}


def em_steps(model: Model, data: Data, prior: Fraction, steps: int, strategy: Strategy) -> Iterator[Fit]:
    """A row that is expected never to occur keeps its earlier numbers."""
    fit = Fit(model, {}, (), any(factor.entries.denominator is None for factor in model.factors))
    with progress.task("EM", steps * len(data.counts)) as advance:
        for _ in range(steps):
            counts: dict[str, dict[Observation, Fraction]] = {name: defaultdict(Fraction) for name in model.variables}
            for row, weight in data.counts.items():
                seen = data.seen(row)
                for name, cell, chance in _completions(fit.model, seen, strategy):
                    total = counts[name][cell] + weight * chance
                    if total.denominator.bit_length() > 4_000:
                        total, fit = Fraction(nearest_count(total, 100), 10**100), replace(fit, is_rounded=True)
                    counts[name][cell] = total
                advance(1)
            fit = _estimated(fit.model, dict(counts), prior, fit)
            yield fit


def _completions(model: Model, seen: Mapping[str, str], strategy: Strategy) -> Iterator[tuple[str, Words, Fraction]]:
    known: dict[Words, dict[Words, Fraction]] = {(): {(): Fraction(1)}}
    for name, factor in model.conditionals.items():
        missing = tuple(each for each in factor.scope if each not in seen)
        if missing not in known:
            try:
                known[missing] = posterior(model, missing, seen, strategy)
            except ZeroProbability:
                raise SymbpgmError(
                    f"the row {text(tree.joined(tree.events_of(seen)))} has probability 0 under the tables that EM "
                    "starts from. Start from tables without those zeros."
                ) from None
        for row, chance in known[missing].items():
            states = {**seen, **dict(zip(missing, row, strict=True))}
            yield name, tuple(states[each] for each in factor.scope), chance


def likelihood_terms(model: Model, data: Data, strategy: Strategy) -> list[tuple[tree.Node, Fraction, Expr]]:
    """Probabilities with their counts. Complete data give one for each entry of a table, and other data one for each row."""
    if model.directed and data.is_complete:
        return [
            (_entry(factor, row), count, factor[row])
            for factor in model.factors
            for row, count in sorted(data.tally(factor.scope).items())
        ]
    events = [(tree.events_of(data.seen(row)), count) for row, count in data.counts.items()]
    return [(tree.Probability(seen), count, probability(model, seen, (), strategy)) for seen, count in events if seen]


def _entry(factor: Factor, row: Observation) -> tree.Node:
    return factor.node(lambda name: tree.Is(name, row[factor.scope.index(name)] or ""))


def log_likelihood(terms: list[tuple[tree.Node, Fraction, Expr]]) -> Expr:
    if any(chance == 0 for _, _, chance in terms):
        return -sympy.oo
    return sympy.Add(*(rational(count) * sympy.log(chance) for _, count, chance in terms))
