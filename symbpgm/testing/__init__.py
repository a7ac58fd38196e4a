"""Hypothesis strategies and ready-made laws, for testing your own code or a student's. Needs the extra `testing`."""

import importlib.util

from symbpgm.support.errors import SymbpgmError

if importlib.util.find_spec("hypothesis") is None:
    raise SymbpgmError("symbpgm.testing needs Hypothesis. Install the extra 'testing', or pip install hypothesis.")

from symbpgm.testing.causal_laws import check_adjustment_sets
from symbpgm.testing.graph_laws import (
    check_blanket,
    check_cpdag,
    check_junction_tree,
    check_moralization,
    check_separation,
    check_triangulation,
)
from symbpgm.testing.laws import check_elimination, check_message_passing, check_same_joint
from symbpgm.testing.strategies import (
    Query,
    bayesian_networks,
    dags,
    markov_networks,
    models,
    orders,
    queries,
    undirected_graphs,
)
from symbpgm.testing.temporal_laws import check_forward_backward, check_kalman_filter, check_sampler, check_viterbi

__all__ = [
    "Query",
    "bayesian_networks",
    "check_adjustment_sets",
    "check_blanket",
    "check_cpdag",
    "check_elimination",
    "check_forward_backward",
    "check_junction_tree",
    "check_kalman_filter",
    "check_message_passing",
    "check_moralization",
    "check_same_joint",
    "check_sampler",
    "check_separation",
    "check_triangulation",
    "check_viterbi",
    "dags",
    "markov_networks",
    "models",
    "orders",
    "queries",
    "undirected_graphs",
]
