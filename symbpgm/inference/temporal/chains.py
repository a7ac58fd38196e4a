"""A Bayesian network seen as a hidden Markov model, and the stationary distribution of a chain."""

import operator
import string

import networkx as nx
from sympy import Expr

from symbpgm.exact.sign import nonzero_conditions
from symbpgm.inference.model_graph import graph_of
from symbpgm.kernel.tables import Cell, Table, kernel_of
from symbpgm.model.caching import per_model
from symbpgm.model.factor import Factor
from symbpgm.model.kinds import Chain, HiddenMarkovModel
from symbpgm.model.model import Model
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.limits import Limits

# What one step of the elimination counts as, against the limit on cells.
_CELLS_PER_INTEGER = 10
_CELLS_PER_POLYNOMIAL = 10_000


@per_model
def chain_of(model: Model) -> Chain:
    """The chain of a hidden Markov model, or the one that a network written out in full has the shape of."""
    if isinstance(model, HiddenMarkovModel):
        return model.chain
    chain = _chain_in(graph_of(model), set(model.latent)) if model.directed else None
    if chain is None:
        raise SymbpgmError(
            "this question needs a hidden Markov model: one chain of variables, each with at most one observed child. "
            "Write it with the key 'hmm', or ask P(...) of this model."
        )
    return chain


def _chain_in(graph: nx.DiGraph, latent: set[str]) -> Chain | None:
    """Walk down from the root. Each variable may have one child that goes on with the chain, and one observation."""
    roots = [name for name, parents in graph.pred.items() if not parents]
    if len(roots) != 1 or any(len(parents) > 1 for parents in graph.pred.values()):
        return None

    def goes_on(name: str, child: str) -> bool:
        if graph.succ[child]:
            return True
        if latent:
            return child in latent
        # At the end of the chain only its name tells the next state from an observation.
        return child.rstrip(string.digits) == name.rstrip(string.digits)

    hidden = roots
    emitted: dict[str, str] = {}
    for name in hidden:  # which grows as the walk goes on
        children = list(graph.succ[name])
        onward = [child for child in children if goes_on(name, child)]
        is_plain_markov_chain = len(hidden) > 1 and not emitted and not latent
        if is_plain_markov_chain and len(children) == 1:
            onward = children
        leaves = [child for child in children if child not in onward]
        if len(onward) > 1 or len(leaves) > 1:
            return None
        hidden += onward
        if leaves:
            emitted[name] = leaves[0]
    return Chain(tuple(hidden), emitted)


def transition_of(model: Model) -> Factor:
    tables = [model.conditionals[name] for name in chain_of(model).hidden[1:]]
    if not tables or len(set(tables[0].variables.values())) != 1:
        raise SymbpgmError("this question needs a chain of two or more variables with the same states.")
    if any(each.entries is not tables[0].entries and each.table != tables[0].table for each in tables):
        raise SymbpgmError(
            "the transitions differ from one time to the next, so there is no one stationary distribution, and no one chain."
        )
    return tables[0]


def stationary(model: Model, limits: Limits) -> tuple[list[Expr], list[Expr]]:
    """The solution of π T = π and Σ π = 1 by fraction-free elimination, and the conditions for it to be the only one."""
    factor = transition_of(model)
    kernel = kernel_of(model)
    table = kernel.lower(factor)
    size = len(table.cells)
    one = table.denominator**0  # an int or a polynomial, as the cells are
    is_numeric = isinstance(one, int)
    cells_per_step = _CELLS_PER_INTEGER if is_numeric else _CELLS_PER_POLYNOMIAL
    limits.require("cells", size**3 * cells_per_step, "solving for π counts as {} cells")
    rows = _balance_equations(table, one)
    # In Bareiss's elimination each division by the previous pivot is exact.
    divide = operator.floordiv if is_numeric else operator.truediv
    previous = one
    for k in range(size):
        pivot = next((i for i in range(k, size) if not kernel.is_zero(rows[i][k])), None)
        if pivot is None:
            raise _not_unique(factor)
        rows[k], rows[pivot] = rows[pivot], rows[k]
        top = rows[k]
        rows = [
            row if row is top else [divide(top[k] * a - row[k] * b, previous) for a, b in zip(row, top, strict=True)]
            for row in rows
        ]
        previous = top[k]
    distribution = [kernel.value(row[-1], previous) for row in rows]
    return distribution, nonzero_conditions(kernel.value(previous, one), model.domain)


def _balance_equations(transition: Table, one: Cell) -> list[list[Cell]]:
    """Σ_j π_j T_ji - π_i = 0 for each state i but the last, and Σ π = 1. A row ends with its right-hand side."""
    size = len(transition.cells)
    rows = []
    for i in range(size - 1):
        row = list(transition.cells[:, i])
        row[i] = row[i] - transition.denominator
        rows.append([*row, 0 * one])
    rows.append([one] * (size + 1))
    return rows


def _not_unique(transition: Factor) -> SymbpgmError:
    moves = nx.DiGraph(pair for pair, chance in transition.table.items() if chance != 0)
    closed = sorted(sorted(part) for part in nx.attracting_components(moves))
    sets = " or ".join("{" + ", ".join(part[:8]) + "}" for part in closed[:3])
    return SymbpgmError(f"the chain never leaves {sets}, so it has more than one stationary distribution.")
