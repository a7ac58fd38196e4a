"""A law for your own adjustment sets."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import networkx as nx
from hypothesis import strategies as st

from symbpgm.inference.causal import adjustment
from symbpgm.model.builder import graph_model
from symbpgm.model.declarations import BINARY
from symbpgm.testing import strategies
from symbpgm.testing.trials import EXAMPLES, Trial, uphold

_GRAPH_SIZES = range(2, 8)
_Sets = Iterable[Iterable[str]]


def check_adjustment_sets(
    function: Callable[[nx.DiGraph, str, str, set[str]], _Sets], *, examples: int = 5 * EXAMPLES, seed: int = 0
) -> None:
    """`function(dag, cause, outcome, hidden)` gives every minimal back-door set that has no hidden variable."""
    __tracebackhide__ = True

    @st.composite
    def trials(draw: st.DrawFn, size: int) -> Trial[_Sets]:
        graph = draw(strategies.dags(size, size))
        cause, outcome, *others = draw(st.permutations(list(graph)))
        hidden = tuple(name for name in others if draw(st.sampled_from([False, False, False, True])))
        true = adjustment.all_back_door_sets(graph, (cause,), (outcome,), set(graph) - set(hidden))
        model = graph_model(dict.fromkeys(graph, BINARY), list(graph.edges), directed=True)
        return Trial(
            replace(model, latent=hidden),
            f"adjustment_sets({cause}; {outcome})",
            sorted(map(sorted, true)),
            lambda: list(function(graph.copy(), cause, outcome, set(hidden))),
            lambda got: sorted(map(sorted, got)) == sorted(map(sorted, true)),
        )

    uphold(trials, _GRAPH_SIZES, examples, seed)
