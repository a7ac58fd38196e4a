"""A Bayesian network seen as a hidden Markov model, and the stationary distribution of a chain."""

import operator

import networkx as nx
from sympy import Expr

from symbpgm.exact.sign import nonzero_conditions
from symbpgm.inference.model_graph import graph_of
from symbpgm.kernel.tables import kernel_of
from symbpgm.model.caching import per_model
from symbpgm.model.factor import Factor
from symbpgm.model.kinds import Chain, HiddenMarkovModel
from symbpgm.model.model import Model
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.limits import Limits


@per_model
def chain_of(model: Model) -> Chain:
    """The chain of a hidden Markov model, or the one that a network written out in full has the shape of."""
    if isinstance(model, HiddenMarkovModel):
        return model.chain
    graph, latent = graph_of(model), set(model.latent)
    roots = [name for name, parents in graph.pred.items() if not parents] if model.directed else []
    if len(roots) == 1 and all(len(parents) <= 1 for parents in graph.pred.values()):
        hidden, emitted = roots, dict[str, str]()
        for name in hidden:
            # At the end of the chain only its name tells the next state from an observation.
            children, stem = list(graph.succ[name]), name.rstrip("0123456789")
            onward = [
                c for c in children if graph.succ[c] or c in latent or (not latent and c.rstrip("0123456789") == stem)
            ]
            onward = onward or (
                children if len(children) == 1 and len(hidden) > 1 and not emitted and not latent else []
            )
            leaves = [child for child in children if child not in onward]
            if len(onward) > 1 or len(leaves) > 1:
                break
            hidden += onward
            emitted |= {name: leaves[0]} if leaves else {}
        else:
            return Chain(tuple(hidden), emitted)
    raise SymbpgmError(
        "this question needs a hidden Markov model: one chain of variables, each with at most one observed child. "
        "Write it with the key 'hmm', or ask P(...) of this model."
    )


def transition_of(model: Model) -> Factor:
    tables = [model.conditionals[name] for name in chain_of(model).hidden[1:]]
    if not tables or len(set(tables[0].variables.values())) != 1:
        raise SymbpgmError("a stationary distribution needs a chain of two or more variables with the same states.")
    if any(each.entries is not tables[0].entries and each.table != tables[0].table for each in tables):
        raise SymbpgmError(
            "the transitions differ from one time to the next, so there is no one stationary distribution."
        )
    return tables[0]


def stationary(model: Model, limits: Limits) -> tuple[list[Expr], list[Expr]]:
    """The solution of π T = π and Σ π = 1 by fraction-free elimination, and the conditions for it to be the only one."""
    factor, kernel = transition_of(model), kernel_of(model)
    table = kernel.lower(factor)
    size, one = len(table.cells), 1 if isinstance(table.denominator, int) else table.denominator**0
    limits.require("cells", 10 * size**3 * (1 if isinstance(one, int) else 1_000), "solving for π counts as {} cells")
    rows = [
        [table.cells[j, i] - table.denominator * (i == j) for j in range(size)] + [0 * one] for i in range(size - 1)
    ]
    rows.append([one] * (size + 1))
    divide, previous = operator.floordiv if isinstance(one, int) else operator.truediv, one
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
    return [kernel.value(row[-1], previous) for row in rows], nonzero_conditions(
        kernel.value(previous, one), model.domain
    )


def _not_unique(transition: Factor) -> SymbpgmError:
    moves = nx.DiGraph(pair for pair, chance in transition.table.items() if chance != 0)
    closed = sorted(sorted(part) for part in nx.attracting_components(moves))
    sets = " or ".join("{" + ", ".join(part[:8]) + "}" for part in closed[:3])
    return SymbpgmError(f"the chain never leaves {sets}, so it has more than one stationary distribution.")
