"""Equivalence classes, widths and reduced graphs, against their definitions."""

import itertools

import brute_force
import networkx as nx
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import symbpgm
from symbpgm import testing


def model_of(graph):
    edges = ", ".join(f"{a} {'->' if graph.is_directed() else '--'} {b}" for a, b in graph.edges)
    return symbpgm.build(variables=list(graph), graph=[edges])


def verified(model, question, **options):
    solution = symbpgm.solve(model, question, **options)
    assert solution.verify().complete
    return solution.value


def with_edges(graphs):
    return graphs.filter(lambda graph: graph.edges)


def separations(dag):
    found = set()
    for a, b in itertools.combinations(sorted(dag), 2):
        others = sorted(set(dag) - {a, b})
        conditions = (each for size in range(len(others) + 1) for each in itertools.combinations(others, size))
        found |= {(a, b, each) for each in conditions if nx.is_d_separator(dag, a, b, set(each))}
    return found


@given(with_edges(testing.dags(3, 5)))
def test_the_class_is_every_dag_with_the_same_separations(dag):
    directings = {
        frozenset(tuple(sorted(edge, key=order.index)) for edge in dag.edges) for order in itertools.permutations(dag)
    }
    true = separations(dag)
    members = [
        edges
        for edges in directings
        if separations(nx.compose(nx.create_empty_copy(dag), nx.DiGraph(list(edges)))) == true
    ]
    assert verified(model_of(dag), "equivalence_class") == len(members)
    assert set(map(tuple, verified(model_of(dag), "cpdag")["directed"])) == frozenset.intersection(*members)
    assert verified(model_of(dag), "polytree") == nx.is_forest(dag.to_undirected())


def width(graph, order):
    left, most = graph.copy(), 0
    for node in order:
        most = max(most, len(left[node]))
        left.add_edges_from(itertools.combinations(left[node], 2))
        left.remove_node(node)
    return most


@given(with_edges(testing.undirected_graphs(3, 6)))
def test_the_treewidth_is_the_least_width_of_any_order(graph):
    assert verified(model_of(graph), "treewidth") == min(width(graph, order) for order in itertools.permutations(graph))


@pytest.mark.parametrize(
    ("graph", "published"), [(nx.petersen_graph(), 4), (nx.grid_2d_graph(4, 4), 4), (nx.hypercube_graph(3), 3)]
)
def test_published_treewidths(graph, published):
    assert (
        verified(model_of(nx.relabel_nodes(graph, {node: f"x{i}" for i, node in enumerate(graph)})), "treewidth")
        == published
    )


@given(with_edges(testing.undirected_graphs(4, 6)))
def test_a_sum_joins_what_a_path_through_it_joined_and_a_condition_joins_nothing(graph):
    removed, kept = list(graph)[:2], list(graph)[2:]
    pairs = list(itertools.combinations(kept, 2))
    through = [[a, b] for a, b in pairs if nx.has_path(graph.subgraph([a, b, *removed]), a, b)]
    assert verified(model_of(graph), f"sum_out({', '.join(removed)})")["edges"] == through
    assert verified(model_of(graph), f"condition_on({', '.join(removed)})")["edges"] == [
        [a, b] for a, b in pairs if graph.has_edge(a, b)
    ]


@given(st.data(), testing.bayesian_networks(4))
def test_a_reversed_arrow_keeps_the_joint_and_the_model_can_be_saved(data, model):
    assume(model.edges)
    a, b = data.draw(st.sampled_from(model.edges))
    if len(list(nx.all_simple_paths(nx.DiGraph(model.edges), a, b))) > 1:
        with pytest.raises(symbpgm.SymbpgmError, match="would make the cycle"):
            symbpgm.solve(model, f"reverse({a} -> {b})")
        return
    turned = symbpgm.loads(symbpgm.dumps(verified(model, f"reverse({a} -> {b})")))
    assert (b, a) in turned.edges
    assert brute_force.joint(turned, list(model.variables)) == brute_force.joint(model)


@given(with_edges(testing.dags(3, 6)), st.sampled_from(["ordered_markov", "local_markov", "pairwise_markov"]))
def test_each_statement_of_a_markov_property_is_a_separation(dag, question):
    for each in verified(model_of(dag), question):
        assert nx.is_d_separator(dag, *(set(each[side]) for side in ("left", "right", "given")))


@given(with_edges(testing.dags(3, 4)), with_edges(testing.dags(3, 4)))
def test_a_students_graph_is_right_exactly_if_it_has_the_separations_of_the_story(story, students):
    assume(set(story) == set(students))
    answer = ", ".join(f"{a} -> {b}" for a, b in students.edges)
    assert bool(symbpgm.check(model_of(story), "model", answer)) == (separations(story) == separations(students))


@pytest.mark.parametrize(
    ("model", "question", "answer", "diagnosis"),
    [
        ("a -> c <- b; c -> d", "cpdag", "a -> c <- b, c -- d", "forced-arrow-missed"),
        ("a -> c <- b; a -> d", "cpdag", "a -> c <- b, a -> d", "reversible-edge"),
        ("a -> b -> c", "equivalence_class", "4", "every-direction-counted"),
        ("a -> b -> c; a -> c", "polytree", "Yes, it has no directed cycle.", "acyclic-as-polytree"),
        ("a -> b -> d; a -> c -> d", "polytree", "No, since a - b - c - a is a loop.", "false-reason"),
        ("a -- b -- c -- d -- a", "treewidth", "3", "clique-size-for-width"),
        ("a -- b -- c -- d", "sum_out(b)", "c - d", "neighbours-not-joined"),
        ("a -- b -- c -- d", "condition_on(b)", "a - c, c - d", "neighbours-joined"),
        ("a -> b -> c", "reverse(b -> c)", "a -> b <- c", "parents-not-shared"),
        ("a -> b <- c", "model", "a -> b -> c", "asserts-independence"),
        ("a -> b -> c", "model", "P(a) P(b | a) P(c | a, b)", "misses-independence"),
    ],
)
def test_a_usual_mistake_is_named(model, question, answer, diagnosis):
    assert diagnosis in symbpgm.check(symbpgm.loads(model), question, answer).diagnoses


@pytest.mark.parametrize(
    ("model", "answer"),
    [
        ("a -> b -> d; a -> c -> d", "No: a - b - d - c - a is a loop."),
        ("a -> b <- c", "Yes, since the skeleton has no cycle."),
    ],
)
def test_a_loop_or_its_lack_is_a_reason(model, answer):
    assert symbpgm.check(symbpgm.loads(model), "polytree", answer, require="reason")
    assert not symbpgm.check(symbpgm.loads(model), "polytree", answer.split()[0], require="reason")
