"""To and from the objects of networkx and pgmpy. pgmpy is imported only to make one of its models."""

from typing import TYPE_CHECKING

import networkx as nx
import numpy as np

from symbpgm.exact.intervals import estimate
from symbpgm.formats.exported import require_numbers
from symbpgm.formats.imported import Network, read_cells
from symbpgm.graphs import basics
from symbpgm.model.builder import graph_model
from symbpgm.model.declarations import BINARY, distinct, read_state_list
from symbpgm.model.factor import Potential
from symbpgm.model.kinds import MarkovNetwork
from symbpgm.model.located import at
from symbpgm.model.model import Model
from symbpgm.support.errors import SymbpgmError

if TYPE_CHECKING:
    from pgmpy.models import DiscreteBayesianNetwork, DiscreteMarkovNetwork, FactorGraph


def to_networkx(model: Model) -> nx.Graph:
    """A new Graph or DiGraph, in which each discrete node has the attribute `states`."""
    graph = basics.make(model.variables, model.edges, model.directed)
    nx.set_node_attributes(graph, {name: states for name, states in model.variables.items() if states}, "states")
    return graph


def from_networkx(graph: nx.Graph) -> Model:
    """The model, with no numbers, of a Graph or a DiGraph. A node without the attribute `states` is binary."""
    if not isinstance(graph, nx.Graph) or not len(graph):
        raise SymbpgmError("expected a networkx graph with at least one node.")
    for node in nx.nodes_with_selfloops(graph):
        raise SymbpgmError(f"the node {node} has an edge to itself.")
    names = distinct(map(str, graph), "as text, the node")
    state_lists = [read_state_list(states) for _, states in graph.nodes(data="states", default=BINARY)]
    variables = dict(zip(names, state_lists, strict=True))
    edges = list(dict.fromkeys((str(a), str(b)) for a, b in graph.edges()))
    return graph_model(variables, edges, graph.is_directed())


def from_pgmpy(
    model: "DiscreteBayesianNetwork | DiscreteMarkovNetwork | FactorGraph", *, strict: bool = False
) -> Model:
    """The model of a discrete Bayesian network, Markov network or factor graph. A float is the decimal that it prints as."""
    is_directed = hasattr(model, "get_cpds")
    if not is_directed and not hasattr(model, "get_factors"):
        raise SymbpgmError(f"expected a model of pgmpy, but got a {type(model).__name__}.")
    tables = model.get_cpds() if is_directed else model.get_factors()
    if not tables:
        return from_networkx(model)
    variables: dict[str, tuple[str, ...]] = {}
    for table in tables:
        if not hasattr(table, "state_names") or not hasattr(table, "values"):
            raise SymbpgmError(f"only tables are read, and the model has a {type(table).__name__}.")
        for name in table.variables:
            states = distinct(map(str, table.state_names[name]), f"the variable {name}: the state")
            if variables.setdefault(str(name), states) != states:
                raise SymbpgmError(f"the tables disagree about the states of {name}.")
    nodes = [str(node) for node in model.nodes() if not hasattr(node, "state_names")]
    # The variables take the order of the graph's nodes.
    in_node_order = {name: variables.get(name, BINARY) for name in nodes if name in variables or is_directed}
    variables = in_node_order | variables
    network = Network("pgmpy", strict)
    network.variables |= variables
    factors = []
    for index, table in enumerate(tables, 1):
        scope = [str(name) for name in table.variables]
        values = np.asarray(table.values)
        with at("", f"the table over {', '.join(scope)}"):
            if is_directed:
                child_fastest = np.moveaxis(values, 0, -1)
                network.add(scope[0], scope[1:], list(map(str, child_fastest.flat)))
            else:
                cells = read_cells(list(map(str, values.flat)), values.shape)
                factors.append(Potential(f"phi{index}", {name: variables[name] for name in scope}, cells))
    if is_directed:
        return network.model()
    return MarkovNetwork(variables=variables, factors=tuple(factors), decimals=True)


def to_pgmpy(model: Model) -> "DiscreteBayesianNetwork | DiscreteMarkovNetwork":
    """A DiscreteBayesianNetwork or a DiscreteMarkovNetwork, whose entries are the nearest floats."""
    try:
        from pgmpy.factors.discrete import DiscreteFactor, TabularCPD
        from pgmpy.models import DiscreteBayesianNetwork, DiscreteMarkovNetwork
    except ImportError:
        raise SymbpgmError("this needs pgmpy 1.0 or later. Run pip install pgmpy.") from None
    made = DiscreteBayesianNetwork() if model.directed else DiscreteMarkovNetwork()
    made.add_nodes_from(model.variables)
    made.add_edges_from(model.edges)
    if not model.has_numbers:
        return made
    require_numbers(model, "pgmpy")
    for factor in model.factors:
        values = np.array(
            [float(entry if entry.is_Rational else estimate(entry) or 0) for entry in factor.entries.values()]
        )
        states = {name: list(states) for name, states in factor.variables.items()}
        if factor.child:
            *parent_sizes, size = (model.sizes[name] for name in factor.scope)
            columns = values.reshape(-1, size).T
            made.add_cpds(TabularCPD(factor.child, size, columns, list(factor.parents), parent_sizes, states))
        else:
            # A constant needs some variable to stand on.
            states = states or {name: list(model.variables[name]) for name in list(model.variables)[:1]}
            shape = list(map(len, states.values()))
            made.add_factors(DiscreteFactor(list(states), shape, np.resize(values, shape), states))
    if model.directed:
        return made
    for name in model.variables:
        if not any(name in factor.variables for factor in made.factors):
            states = {name: list(model.variables[name])}
            made.add_factors(DiscreteFactor([name], [model.sizes[name]], np.ones(model.sizes[name]), states))
    return made
