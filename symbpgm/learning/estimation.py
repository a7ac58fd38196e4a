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
EXACT_DIGITS = 30
ROUNDED_PLACES = 12
# An expected count whose denominator grows past so many bits is rounded to so many decimals.
_COUNT_BITS = 4_000
_COUNT_PLACES = 100
Ties = tuple[Words, ...]
Counts = dict[str, Mapping[Observation, Fraction]]


@dataclass(frozen=True)
class Fit:
    model: Model
    counts: Counts
    """For each variable, how often each row of its table was seen, or is expected to have been."""
    unseen: tuple[tuple[str, Words], ...]
    """The states of a variable's parents about which the data say nothing."""
    is_rounded: bool = False


def tied_tables(model: Model) -> Ties:
    """The variables that share one table, as those of a model in time do."""
    sharing: dict[Cells, list[str]] = defaultdict(list)
    for name, factor in model.conditionals.items() if model.has_numbers else ():
        sharing[factor.entries].append(name)
    return tuple(tuple(names) for names in sharing.values() if len(names) > 1)


def _pooled(counts: Counts, ties: Ties) -> Counts:
    pooled = dict(counts)
    for names in ties:
        together: dict[Observation, Fraction] = defaultdict(Fraction)
        for name in names:
            for row, count in counts[name].items():
                together[row] += count
        pooled |= dict.fromkeys(names, together)
    return pooled


def by_counts(model: Model, data: Data, prior: Fraction, ties: Ties = ()) -> Fit:
    """P(x | u) = (N(x, u) + prior) / Σ_x (N(x, u) + prior), where u are the states of the parents and N counts rows.

    A row that was never seen is left as fresh symbols.
    """
    counts: Counts = {factor.scope[-1]: data.tally(factor.scope) for factor in model.factors}
    return _estimated(model, _pooled(counts, ties), prior, earlier=None)


def _estimated(model: Model, counts: Counts, prior: Fraction, earlier: Fit | None) -> Fit:
    """The model whose tables are the normalized counts. `earlier` is the step before, where this is a step of EM."""
    rows: dict[tuple[str, Words], list[Fraction]] = {}
    for name, factor in model.conditionals.items():
        require_size([model.sizes[each] for each in factor.scope])
        for parents in rows_of(model, factor.parents):
            seen = [counts[name].get((*parents, state), 0) + prior for state in model.variables[name]]
            rows[name, parents] = [count / sum(seen) for count in seen] if any(seen) else []
    too_long = any(chance.denominator >= 10**EXACT_DIGITS for row in rows.values() for chance in row)
    is_rounded = earlier is not None and (earlier.is_rounded or too_long)
    unseen = tuple(key for key, row in rows.items() if not row)
    reader = TableReader(dict(model.variables), {})
    factors = []
    for name, factor in model.conditionals.items():
        entries: list[Expr] = []
        for parents in rows_of(model, factor.parents):
            if row := rows[name, parents]:
                entries += map(rational, _rounded(row) if is_rounded else row)
            elif earlier is not None:
                entries += [factor[(*parents, state)] for state in model.variables[name]]
            else:
                entries += [entry.value for entry in reader.fresh_row(name, parents)]
        shape = [model.sizes[each] for each in factor.scope]
        factors.append(conditional(factor.variables, Cells.of(entries, shape)))
    domain = Domain(reader.kinds, tuple(reader.constraints))
    fitted = replace(model.recast(BayesianNetwork, factors), domain=domain, decimals=is_rounded)
    return Fit(fitted, counts, unseen, is_rounded)


def _rounded(row: list[Fraction]) -> list[Fraction]:
    """Nothing possible becomes impossible, and the largest entry takes up what keeps the sum at 1."""
    units = [max(nearest_count(chance, ROUNDED_PLACES), 1) if chance > 0 else 0 for chance in row]
    units[units.index(max(units))] += 10**ROUNDED_PLACES - sum(units)
    return [Fraction(count, 10**ROUNDED_PLACES) for count in units]


def starting_point(model: Model) -> Model:
    """The tables that EM starts from: the model's own, or uniform ones where it has no numbers."""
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


def em_steps(
    model: Model, data: Data, prior: Fraction, steps: int, strategy: Strategy, ties: Ties = ()
) -> Iterator[Fit]:
    """Expectation maximization, with the fit after each step.

    The E step shares each row of data among its completions, by their posterior under the current tables. The M step
    normalizes those expected counts. A row that is expected never to occur keeps its earlier numbers.
    """
    has_irrational_entries = any(factor.entries.denominator is None for factor in model.factors)
    fit = Fit(model, counts={}, unseen=(), is_rounded=has_irrational_entries)
    with progress.task("EM", steps * len(data.counts)) as advance:
        for _ in range(steps):
            counts: dict[str, dict[Observation, Fraction]] = {name: defaultdict(Fraction) for name in model.variables}
            for row, weight in data.counts.items():
                seen = data.seen(row)
                for name, cell, chance in _completions(fit.model, seen, strategy):
                    total = counts[name][cell] + weight * chance
                    if total.denominator.bit_length() > _COUNT_BITS:
                        total = Fraction(nearest_count(total, _COUNT_PLACES), 10**_COUNT_PLACES)
                        fit = replace(fit, is_rounded=True)
                    counts[name][cell] = total
                advance(1)
            fit = _estimated(fit.model, _pooled(dict(counts), ties), prior, fit)
            yield fit


def _completions(model: Model, seen: Mapping[str, str], strategy: Strategy) -> Iterator[tuple[str, Words, Fraction]]:
    """Each variable, with each row of its table that agrees with what was seen, and the posterior of that row."""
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
