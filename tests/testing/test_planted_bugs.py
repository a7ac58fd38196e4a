import functools
import itertools
import math
import runpy
from dataclasses import replace
from pathlib import Path

import brute_force
import networkx as nx
import pytest

import symbpgm
from symbpgm import testing
from symbpgm.model.kinds import MarkovNetwork

GOOD = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "test_students.py"))
eliminate, moralize = GOOD["eliminate"], GOOD["moralize"]


def forgets_evidence(model, variables, evidence, order):
    return eliminate(model, variables, {}, [*order, *evidence])


def forgets_to_normalize(model, variables, evidence, order):
    total = brute_force.mass(model, evidence)
    return {row: value * float(total) for row, value in eliminate(model, variables, evidence, order).items()}


def keeps_factors_in_a_set(model, *rest):
    distinct = {(factor.scope, tuple(factor.table.values())): factor for factor in model.factors}
    return eliminate(replace(model, factors=tuple(distinct.values())), *rest)


def rounds(*arguments):
    return {row: round(value, 4) for row, value in eliminate(*arguments).items()}


def marries_only_neighbouring_parents(dag):
    return [*dag.edges, *(pair for child in dag for pair in itertools.pairwise(dag.predecessors(child)))]


def marries_siblings_too(dag):
    return [*moralize(dag).edges, *moralize(dag.reverse()).edges]


def by_trails(is_open, combine=any):
    def separated(dag, left, right, given):
        trails = [path for a in left for b in right for path in nx.all_simple_paths(dag.to_undirected(), a, b)]
        triples = [list(zip(trail, trail[1:], trail[2:], strict=False)) for trail in trails]
        opened = [
            all(is_open(b, dag.has_edge(a, b) and dag.has_edge(c, b), given, dag) for a, b, c in each)
            for each in triples
        ]
        return not (opened and combine(opened))

    return separated


def right_rule(node, collider, given, dag):
    return bool(({node} | nx.descendants(dag, node)) & given) if collider else node not in given


def fills_from_the_original_graph(graph):
    edges, left = list(graph.edges), graph.copy()
    for node in graph:
        edges += itertools.combinations(left.adj[node], 2)
        left.remove_node(node)
    return edges


def junction_tree(graph, spanning=nx.maximum_spanning_tree, triangulated=True):
    cliques = nx.find_cliques(nx.complete_to_chordal_graph(graph)[0] if triangulated else graph)
    clusters = nx.complete_graph(list(map(frozenset, map(sorted, cliques))))
    for a, b in clusters.edges:
        clusters[a][b]["weight"] = len(a & b)
    return spanning(clusters)


def immoralities(dag):
    pairs = ((a, child, b) for child in dag for a, b in itertools.combinations(sorted(dag.pred[child]), 2))
    return {(a, child, b) for a, child, b in pairs if not dag.has_edge(a, b) and not dag.has_edge(b, a)}


def cpdag_by_every_order(dag):
    members = (
        nx.DiGraph([sorted(edge, key=order.index) for edge in dag.edges]) for order in itertools.permutations(dag)
    )
    return {edge for member in members if immoralities(member) == immoralities(dag) for edge in member.edges}


def forgets_forced_arrows(dag):
    kept = {(parent, child) for a, child, b in immoralities(dag) for parent in (a, b)}
    return [*dag.edges, *((b, a) for a, b in dag.edges if (a, b) not in kept)]


def sum_product(model, evidence, reduce=sum):
    def to_factor(name, state, factor):
        others = (each for each in model.factors if name in each.scope and each is not factor)
        return (evidence.get(name, state) == state) * math.prod(to_variable(each, name, state) for each in others)

    @functools.cache
    def to_variable(factor, name, state):
        rows = [dict(zip(factor.scope, row, strict=True)) for row in factor.table]
        return reduce(
            factor[tuple(row.values())] * math.prod(to_factor(*item, factor) for item in row.items() if item[0] != name)
            for row in rows
            if row[name] == state
        )

    beliefs = {name: {s: to_factor(name, s, None) for s in states} for name, states in model.variables.items()}
    return {name: {s: each[s] / sum(each.values()) for s in each} for name, each in beliefs.items()}


@pytest.mark.parametrize(
    ("law", "bug"),
    [
        (testing.check_elimination, forgets_evidence),
        (testing.check_elimination, forgets_to_normalize),
        (testing.check_elimination, keeps_factors_in_a_set),
        (testing.check_elimination, rounds),
        (testing.check_moralization, marries_only_neighbouring_parents),
        (testing.check_moralization, marries_siblings_too),
        (testing.check_separation, by_trails(lambda node, collider, given, dag: (node in given) == collider)),
        (testing.check_separation, by_trails(lambda node, collider, given, dag: node not in given)),
        (testing.check_separation, by_trails(right_rule, combine=all)),
        (testing.check_triangulation, fills_from_the_original_graph),
        (testing.check_junction_tree, functools.partial(junction_tree, spanning=nx.minimum_spanning_tree)),
        (testing.check_junction_tree, functools.partial(junction_tree, triangulated=False)),
        (testing.check_cpdag, forgets_forced_arrows),
        (testing.check_cpdag, lambda dag: dag),
        (testing.check_message_passing, functools.partial(sum_product, reduce=max)),
        (testing.check_message_passing, lambda model, evidence: sum_product(model, {})),
        (testing.check_blanket, nx.all_neighbors),
        (testing.check_same_joint, lambda model: model.recast(MarkovNetwork, model.factors[1:])),
    ],
)
def test_a_planted_bug_is_caught_with_a_loadable_model(law, bug):
    with pytest.raises(AssertionError, match=r"(?s)question: .*expected: .*got: ") as failure:
        law(bug)
    assert len(symbpgm.loads(str(failure.value)).variables) <= (6 if law is testing.check_triangulation else 5)


def test_correct_code_passes():
    assert testing.check_separation(by_trails(right_rule), examples=200) is None
    assert testing.check_triangulation(lambda graph: nx.complete_to_chordal_graph(graph)[0], examples=100) is None
    assert testing.check_junction_tree(junction_tree, examples=100) is None
    assert testing.check_message_passing(sum_product, examples=50) is None
    assert testing.check_cpdag(cpdag_by_every_order, examples=24) is None
