"""From a formula to a Bayesian network, and from a model to a weighted formula."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from symbpgm.exact.numbers import fraction, rational
from symbpgm.model.cells import Cells
from symbpgm.model.cnf import Cnf, gates, logical
from symbpgm.model.conditionals import conditional
from symbpgm.model.declarations import BINARY
from symbpgm.model.factor import Factor
from symbpgm.model.kinds import BayesianNetwork
from symbpgm.model.model import Model
from symbpgm.support.errors import LimitError, SymbpgmError

_MOST_ENTRIES = 100_000


@dataclass(frozen=True)
class Reduction:
    """The formula's weighted count is `scale` times P(root = 1). With no weights the scale is 2ⁿ."""

    network: Model
    root: str
    scale: Fraction


def reduce(cnf: Cnf) -> Reduction:
    """A coin for each variable, an OR for each clause, and the AND of the clauses as the root."""
    factors = []
    totals = []
    for number, name in enumerate(cnf.names, 1):
        total = cnf.weight(number) + cnf.weight(-number)
        totals.append(total)
        heads = cnf.weight(number) / total if total else Fraction(1, 2)
        factors.append(conditional({name: BINARY}, Cells.of([rational(1 - heads), rational(heads)], [2])))
    nodes: list[Factor] = []
    outputs = [cnf.fresh(f"C{number}") for number in range(1, len(cnf.clauses) + 1)]
    for output, clause in zip(outputs, cnf.clauses, strict=True):
        made, left = gates(cnf, cnf.literals(clause), f"{output}_")
        nodes += [*made, logical("", left, output)]
    root = cnf.fresh("root")
    made, left = gates(cnf, [(output, True) for output in outputs], "A", conjunction=True)
    nodes += [*made, logical("", left, root, conjunction=True)]
    factors += [conditional(node.variables, node.entries) for node in nodes]
    network = BayesianNetwork(variables={factor.scope[-1]: BINARY for factor in factors}, factors=tuple(factors))
    return Reduction(network, root, math.prod(totals, start=Fraction(1)))


def encode(model: Model, evidence: Mapping[str, str]) -> Cnf:
    """A formula whose weighted count is the model's total weight on the evidence.

    Each state has an indicator, and each entry other than 0 and 1 has a variable that carries it as its weight.
    """
    if any(factor.entries.denominator is None for factor in model.factors):
        raise SymbpgmError("a weighted formula needs rational entries. Give the parameters values with --set.")
    entries = sum(factor.entries.entries.size for factor in model.factors)
    pairs_of_states = sum(size * size for size in model.sizes.values())
    if entries + pairs_of_states > _MOST_ENTRIES:
        raise LimitError(f"a model is encoded only if it has at most {_MOST_ENTRIES:,} entries.")
    pairs = [(name, state) for name, states in model.variables.items() for state in states]
    indicator = {pair: number for number, pair in enumerate(pairs, 1)}
    names = [f"{name}={state}" for name, state in pairs]
    clauses: list[tuple[int, ...]] = []
    weights: dict[int, Fraction] = {}
    for name, states in model.variables.items():
        options = tuple(indicator[name, state] for state in states)
        # The variable has at least one state, and no two.
        clauses.append(options)
        clauses += [(-a, -b) for a, b in itertools.combinations(options, 2)]
    for factor in model.factors:
        for row, value in factor.table.items():
            matched = [indicator[pair] for pair in zip(factor.scope, row, strict=True)]
            some_differs = tuple(-each for each in matched)
            if value == 0:
                clauses.append(some_differs)
            elif value != 1:
                names.append(f"theta{len(weights) + 1}")
                theta = len(names)
                weights[theta] = fraction(value)
                # Theta is true exactly where the row is matched.
                clauses.append((*some_differs, theta))
                clauses += [(-theta, each) for each in matched]
    clauses += [(indicator[pair],) for pair in evidence.items()]
    return Cnf(tuple(names), tuple(clauses), weights)
