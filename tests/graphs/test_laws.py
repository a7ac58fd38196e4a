import itertools
import math

import brute_force
import networkx as nx
from hypothesis import assume, given
from hypothesis import strategies as st

import symbpgm
from symbpgm import testing
from symbpgm.graphs import separation
from symbpgm.graphs.elimination import greedy_steps


def model_of(graph):
    return symbpgm.build(variables=list(graph), graph=[typed(graph) or "A"])


def typed(graph):
    return ", ".join(f"{a} {'->' if graph.is_directed() else '--'} {b}" for a, b in graph.edges)


def ask(graph, question, **options):
    solution = symbpgm.solve(model_of(graph), question, **options)
    assert str(solution)
    return solution.value


def separations(graph):
    def holds(left, right, given):
        if graph.is_directed():
            return nx.is_d_separator(graph, set(left), set(right), set(given))
        return not nx.has_path(graph.subgraph(set(graph) - set(given)), left[0], right[0])

    return {statement for statement in separation.pair_statements(sorted(graph)) if holds(*statement)}


def graphs(least, most):
    return testing.dags(least, most) | testing.undirected_graphs(least, most)


@given(testing.dags(2, 6))
def test_d_separation_agrees_with_networkx_and_with_the_moral_ancestral_graph(dag):
    true = separations(dag)
    for statement in separation.pair_statements(list(dag)):
        trail = separation.open_trail(dag, statement)
        flat = separation.moral_ancestral_graph(dag, sum(statement, ()))
        assert (trail is None) == (statement in true) == separation.separated(flat, statement)
        if trail:
            assert nx.is_simple_path(dag.to_undirected(), trail)
            assert separation.blocker(dag, trail, separation.passing_rule(dag, statement.given)) is None


@given(testing.models(max_variables=4), st.data())
def test_independence_is_exact_and_follows_from_separation(model, data):
    assume(len(model.variables) > 1)
    (a,), (b,), rest = data.draw(st.sampled_from(list(separation.pair_statements(list(model.variables)))))
    rows = [states for states, _ in brute_force.weights(model)]
    masses = [
        [brute_force.mass(model, {n: s[n] for n in (*names, *rest)}) for names in ([a, b], [], [a], [b])] for s in rows
    ]
    true = all(both * neither == first * second for both, neither, first, second in masses)
    solution = symbpgm.solve(model, f"independent({a}; {b} | {', '.join(rest)})")
    assert solution.value == true
    assert solution.verify().complete
    assert true or not symbpgm.solve(model, f"separated({a}; {b} | {', '.join(rest)})").value


@given(testing.dags())
def test_the_moral_graph_is_that_of_networkx(dag):
    assert set(map(frozenset, ask(dag, "moralize")["edges"])) == set(map(frozenset, nx.moral_graph(dag).edges))


@given(testing.undirected_graphs(), st.data())
def test_triangulating_directing_and_junction_trees(graph, data):
    order = data.draw(testing.orders(graph))
    filled = nx.compose(graph, nx.Graph(ask(graph, "triangulate", order=order)["edges"]))
    assert nx.is_chordal(filled)
    assert ask(graph, "chordal") == nx.is_chordal(graph)
    dag = nx.DiGraph(ask(graph, "direct", order=order)["edges"])
    assert nx.is_directed_acyclic_graph(dag)
    assert set(map(frozenset, nx.moral_graph(dag).edges)) == set(map(frozenset, filled.edges))
    found = ask(graph, "junction_tree", order=order)
    tree = nx.empty_graph(len(found["cliques"]))
    tree.add_edges_from(edge["between"] for edge in found["edges"])
    assert nx.is_tree(tree)
    assert sorted(map(sorted, found["cliques"])) == sorted(map(sorted, nx.find_cliques(filled)))
    assert all(nx.is_connected(tree.subgraph(i for i in tree if node in found["cliques"][i])) for node in graph)
    chords = ask(graph, "minimal_triangulation", order=order)["added"]
    assert not any(nx.is_chordal(nx.Graph([*graph.edges, *(c for c in chords if c != chord)])) for chord in chords)


@given(testing.models(max_variables=4) | testing.models(max_variables=3, max_states=2, symbolic=True))
def test_conversions_keep_the_joint(model):
    wanted = brute_force.joint(model)
    for question in ("to_markov", "to_factor_graph", "to_chordal", "to_bayesian"):
        solution = symbpgm.solve(model, question)
        converted = symbpgm.build(**solution.to_dict()["answer"])
        assert all(brute_force.same(cell, wanted[row]) for row, cell in brute_force.joint(converted).items())
        assert solution.verify().complete
        assert brute_force.same(
            brute_force.mass(converted), 1 if question == "to_bayesian" else brute_force.mass(model)
        )


@given(st.integers(2, 4).flatmap(lambda n: st.tuples(graphs(n, n), graphs(n, n))))
def test_maps_and_equivalence_compare_the_sets_of_separations(pair):
    ours, theirs = map(separations, pair)
    assert ask(pair[0], f"imap({typed(pair[1])})") == (theirs <= ours)
    assert (
        ask(pair[0], f"equivalent({typed(pair[1])})")
        == ask(pair[0], f"perfect_map({typed(pair[1])})")
        == (theirs == ours)
    )


@given(testing.dags(3, 5))
def test_reversing_a_covered_edge_gives_an_equivalent_dag(dag):
    for a, b in dag.edges:
        other = dag.copy()
        other.remove_edge(a, b)
        other.add_edge(b, a)
        if nx.is_directed_acyclic_graph(other):
            covered = set(dag.pred[b]) == {a, *dag.pred[a]}
            assert ask(dag, f"equivalent({typed(other)})") == covered == (separations(other) == separations(dag))


@given(graphs(2, 6))
def test_separators_are_minimal_smallest_or_absent(graph):
    sets = [set(given) for left, right, given in separations(graph) if left + right == ("A", "B")]
    smallest, minimal = ask(graph, "smallest_separator(A; B)"), ask(graph, "minimal_separator(A; B)")
    if sets:
        assert set(smallest) in sets
        assert len(smallest) == min(map(len, sets))
        assert [each for each in sets if each <= set(minimal)] == [set(minimal)]
    else:
        assert smallest is minimal is None


@given(testing.models(max_variables=4), st.data())
def test_a_minimal_imap_reproduces_the_joint_and_no_edge_can_go(model, data):
    edges = symbpgm.solve(model, "minimal_imap", order=data.draw(testing.orders(model))).value["edges"]

    def reproduces(kept):
        def share(states, names):
            return brute_force.mass(model, {name: states[name] for name in names})

        for states, weight in brute_force.weights(model):
            product = brute_force.mass(model)
            for node in states if weight else ():
                parents = [a for a, b in kept if b == node]
                product *= share(states, [node, *parents]) / share(states, parents)
            if weight and product != weight:
                return False
        return True

    assert reproduces(edges)
    assert not any(reproduces(fewer) for fewer in itertools.combinations(edges, len(edges) - 1)) if edges else True


@given(testing.undirected_graphs(max_nodes=9), st.randoms())
def test_min_fill_always_takes_a_node_that_adds_the_fewest_edges(graph, chance):
    sizes, left = {node: chance.randint(1, 3) for node in graph}, graph.copy()

    def score(node):
        return nx.complement(left.subgraph(left[node])).number_of_edges(), math.prod(
            map(sizes.get, [node, *left[node]])
        )

    for node, cells in greedy_steps(graph.edges, [list(graph)], sizes, "min-fill"):
        assert score(node) == min(map(score, left))
        assert cells == score(node)[1]
        left.add_edges_from(itertools.combinations(list(left[node]), 2))
        left.remove_node(node)
    assert not left
