"""Single claims, typed as text, which the checker must confirm or refute."""

import every_question
import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import symbpgm
from symbpgm import testing
from symbpgm.notation import facts
from symbpgm.notation.parser import Parser
from symbpgm.notation.statement_reader import read_statement
from symbpgm.proof.checker import check_claim
from symbpgm.proof.context import Context
from symbpgm.proof.outcomes import Budget, CannotCheck, Refuted

SQUARE = "a -- b -- c -- d -- a"
SIDES = "[a, b], [b, c], [c, d], [a, d]"
COLLIDER = "a -> c; b -> c; c -> d"
ARROWS = "[a, c], [b, c], [c, d]"


def holds(claim, model):
    try:
        check_claim(claim, Context(model, Budget(10**6)))
    except Refuted:
        return False
    return True


def says(text, name):
    model = every_question.model(name)
    parser = Parser(text, model.vocabulary, work=True)
    claim = read_statement(parser)
    parser.finish()
    return holds(claim, model)


@pytest.mark.parametrize(
    ("model", "true", "false"),
    [
        ("burglary", "P(B=t or E=t) = 1499/500000", "P(B=t or E=t) = 1/500000"),
        ("burglary", "P(not B=t) = 0.999", "P(not B=t) = 0.001"),
        ("burglary", "P(B=t | J=t, M=t) ≈ 0.284", "P(B=t | J=t, M=t) ≈ 0.285"),
        ("burglary", "P(B=t) < P(E=t)", "P(B=t) < P(B=t)"),
        ("burglary", "P(B | J=t) ∝ P(B) P(J=t | B)", "P(B | J=t) ∝ P(J=t | B)"),
        ("burglary", "P(J | M) ≠ P(J)", "P(B | E) ≠ P(B)"),
        ("burglary", "P(J, M | A) = P(J | A) P(M | A)", "P(B, E | A) = P(B | A) P(E | A)"),
        ("burglary", "B=t: P(B) = 0.001", "B=f: P(B) = 0.001"),
        ("burglary", "J ⊥ M | A", "J ⊥ M"),
        ("burglary", "¬(B ⊥ E | J)", "¬(B ⊥ E)"),
        ("noisy-sensor", "x | y=2, S=sound ∼ normal(1, 1/2)", "x | y=2, S=sound ∼ normal(1, 1)"),
        (COLLIDER, "P(a, b) = P(a) P(b)", "P(a, b | d) = P(a | d) P(b | d)"),
        (COLLIDER, f"edges_are([{ARROWS}]; True)", "edges_are([[c, a], [b, c], [c, d]]; True)"),
        (COLLIDER, "relatives(ancestors; d; [a, b, c])", "relatives(ancestors; d; [c])"),
        (COLLIDER, "topological_order([b, a, c, d])", "topological_order([a, c, b, d])"),
        (COLLIDER, "barren([d]; [c])", "barren([a, d]; [c])"),
        (COLLIDER, "open_trail([a, c, b]; [d])", "open_trail([a, c, b]; [])"),
        (COLLIDER, "blocked_trail([a, c, d]; [c]; c; chain)", "blocked_trail([a, c, d]; [c]; c; fork)"),
        (COLLIDER, "blanket([a]; [b, c])", "blanket([a]; [c])"),
        (COLLIDER, "blanket([d]; [c])", "blanket([d]; [a, c])"),
        (COLLIDER, "inseparable([a]; [c])", "inseparable([a]; [b])"),
        (COLLIDER, "immoralities([[a, b, c]])", "immoralities([])"),
        (COLLIDER, f"moral_graph([[a, b]]; [{ARROWS}, [a, b]])", f"moral_graph([]; [{ARROWS}])"),
        (COLLIDER, f"equivalent([{ARROWS}]; True)", "equivalent([[a, c], [b, c], [d, c]]; True)"),
        (COLLIDER, f"imap([{ARROWS}, [a, b]]; False)", f"imap([{ARROWS}]; False)"),
        (COLLIDER, f"perfect_map([{ARROWS}]; True)", f"perfect_map([{ARROWS}, [a, b]]; True)"),
        (
            COLLIDER,
            f"minimal_map([{ARROWS}]; True; [a, b, c, d])",
            f"minimal_map([{ARROWS}, [a, d]]; True; [a, b, c, d])",
        ),
        (SQUARE, "all_paths([a]; [c]; False; [[a, b, c], [a, d, c]])", "all_paths([a]; [c]; False; [[a, b, c]])"),
        (SQUARE, "all_cycles([[a, b, c, d]])", "all_cycles([])"),
        (SQUARE, "chordless_cycle([a, b, c, d])", "chordless_cycle([a, c, b, d])"),
        (SQUARE, "minimal_separator([a]; [c]; [b, d])", "minimal_separator([a]; [c]; [b])"),
        ("a -- b -- c -- d", "minimal_separator([a]; [d]; [b])", "minimal_separator([a]; [d]; [b, c])"),
        (f"{SQUARE}; c -- e", "smallest_separator([a]; [e]; [c])", "smallest_separator([a]; [e]; [b, d])"),
        (SQUARE, f"maximal_cliques([{SIDES}])", f"maximal_cliques([{SIDES}, [a]])"),
        (SQUARE, "chordal([[a, c]])", "chordal([])"),
        (SQUARE, "perfect_order([b, d, a, c]; [[a, c]])", "perfect_order([a, b, c, d]; [[a, c]])"),
        (
            SQUARE,
            f"triangulation([[a, c]]; [{SIDES}, [a, c]]; True)",
            f"triangulation([[a, c], [b, d]]; [{SIDES}, [a, c], [b, d]]; True)",
        ),
        (SQUARE, f"directing([[a, c]]; [{SIDES}, [a, c]])", f"directing([]; [{SIDES}])"),
        (
            "a -- b -- c -- d",
            "junction_tree_of([[a, b], [b, c], [c, d]]; [[0, 1], [1, 2]]; [[b], [c]])",
            "junction_tree_of([[a, b], [b, c], [c, d]]; [[0, 1], [0, 2]]; [[b], []])",
        ),
    ],
)
def test_a_true_claim_is_confirmed_and_a_near_one_is_refuted(model, true, false):
    assert says(true, model)
    assert not says(false, model)


def test_a_denial_of_what_cannot_be_checked_is_not_confirmed():
    with pytest.raises(CannotCheck):
        says("¬(x | y=2 ∼ cauchy(0, 1))", "noisy-sensor")


@given(st.data(), testing.dags(min_nodes=2))
def test_separation_is_that_of_networkx(data, dag):
    a, b, *others = data.draw(st.permutations(list(dag)))
    observed = tuple(node for node in others if data.draw(st.booleans()))
    confirmed = holds(facts.Separated((a,), (b,), observed), symbpgm.from_networkx(dag))
    assert confirmed == nx.is_d_separator(dag, {a}, {b}, set(observed))


@given(testing.undirected_graphs())
def test_cliques_and_chordality_are_those_of_networkx(graph):
    model = symbpgm.from_networkx(graph)
    assert holds(facts.Chordal(()), model) == nx.is_chordal(graph)
    assert holds(facts.MaximalCliques(tuple(map(tuple, nx.find_cliques(graph)))), model)
