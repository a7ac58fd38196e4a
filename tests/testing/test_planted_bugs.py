import itertools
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
