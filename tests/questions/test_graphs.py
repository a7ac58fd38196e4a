import itertools

import pytest
import sympy

import symbpgm

k = sympy.Symbol("k")
SQUARE = "a -- b -- c -- d -- a"


def solve(model, question, **options):
    return symbpgm.solve(
        symbpgm.load(model) if model in symbpgm.examples() else symbpgm.loads(model), question, **options
    )


@pytest.mark.parametrize(
    ("model", "question", "wanted"),
    [
        ("burglary", "neighbours(A)", ["B", "E", "J", "M"]),
        ("burglary", "ancestors(J)", ["B", "E", "A"]),
        ("burglary", "blanket(B)", ["E", "A"]),
        ("burglary", "immoralities", [{"parents": ["B", "E"], "child": "A"}]),
        ("burglary", "separator(B; E)", []),
        ("burglary", "separator(B; A)", None),
        ("burglary", "(B, E) ⊥ J | A", True),
        ("burglary", "d-sep(J; M)", False),
        ("burglary", "independent(J=t; M | A=f)", True),
        ("burglary", "perfect_map", True),
        ("sprinkler", "paths(C; W)", [["C", "S", "W"], ["C", "R", "W"]]),
        ("sprinkler", "trails(S, R)", [["S", "C", "R"], ["S", "W", "R"]]),
        ("relay-race", "parameters", 19899),
        ("relay-race", "parameters(k)", 2 * k**2 - k - 1),
        ("four-friends", "parameters", 8),
        (SQUARE, "cycles", [["a", "b", "c", "d"]]),
        (SQUARE + ", a -- c", "cliques", [["a", "b", "c"], ["a", "c", "d"]]),
        ("a -> b -> c -> a", "dag", False),
        ("P(c | a, b) P(a) P(b)", "topological_order", ["a", "b", "c"]),
        ("1/Z f(a, b) g(b, c)", "graph", {"directed": False, "edges": [["a", "b"], ["b", "c"]]}),
        ("a -> b, c", "complete", {"directed": True, "edges": [["a", "b"], ["a", "c"], ["b", "c"]]}),
        (
            "a -> c, b -> c",
            "minimal_imap(undirected)",
            {"directed": False, "edges": [["a", "c"], ["a", "b"], ["c", "b"]]},
        ),
        ("a -> b -> c", "independences(all)", [{"left": ["a"], "right": ["c"], "given": ["b"]}]),
    ],
)
def test_answers(model, question, wanted):
    solution = solve(model, question)
    assert solution.value == wanted
    assert solution.verify().complete


def test_cost_against_the_full_table():
    assert solve("relay-race", "cost").to_dict()["answer"] == {
        "storage": {"model": "19899", "full_table": "999999"},
        "inference": {"model": "20000", "full_table": "1000000"},
        "sampling": {"model": "300", "full_table": "1000000"},
    }


def test_an_open_trail_is_never_called_dependence():
    text = " ".join(str(solve("burglary", "B _|_ E | J")).split())
    assert "B → A ← E is open: A is a collider, and its descendant J is observed." in text
    assert "P(B=t | J=t) ≠ P(B=t | J=t, E=t)" in text
    assert "does not guarantee" in text
    assert " dependent" not in str(solve("a -> c, b -> c", "a _|_ b | c"))


def test_the_factor_graph_shows_why_a_clique_is_ambiguous():
    assert "f₁(a, b) f₂(a, c) f₃(b, c)" in str(solve("a -- b -- c -- a", "factor_graph"))


def test_local_statements_do_not_make_an_imap_where_there_are_zeros():
    copies = symbpgm.build(variables=list("abcd"), factors={f"f(a, {x})": f"1 - (a - {x})^2" for x in "bcd"})
    assert not symbpgm.solve(copies, "imap(a -- b, c -- d)").value


def test_exponentially_many_trails_or_cliques_do_not_hang():
    ladder = ", ".join(f"x{i} -> {side}{i} -> x{i + 1}" for i in range(30) for side in "ab")
    assert "ancestors" in str(solve(ladder, "separated(x0; x30 | x29)"))
    with pytest.raises(symbpgm.LimitError, match="paths"):
        solve(ladder, "paths(x0; x30)")
    parts = ", ".join(f"n{i} -- n{j}" for i, j in itertools.combinations(range(60), 2) if i // 3 != j // 3)
    with pytest.raises(symbpgm.LimitError, match="cliques"):
        solve(parts, "cliques")


@pytest.mark.parametrize(
    ("model", "question", "options", "message"),
    [
        ("burglary", "separated(B; E | B)", {}, "overlap"),
        (SQUARE, "moralize", {}, "needs a directed graph"),
        ("burglary", "direct", {}, "needs an undirected graph"),
        ("burglary", "imap(B -> A, A -- E)", {}, "mixes"),
        (SQUARE, "triangulate", {"order": ["a", "b"]}, "leaves out c, d"),
        ("a -> b -> a", "topological_order", {}, "cycle"),
        (SQUARE, "independent(a; c)", {}, "only a graph"),
    ],
)
def test_bad_questions(model, question, options, message):
    with pytest.raises(symbpgm.SymbpgmError, match=message):
        solve(model, question, **options)


def test_no_variable_has_zero_states(burglary):
    with pytest.raises(symbpgm.SymbpgmError, match="at least one state"):
        symbpgm.solve(burglary, "parameters(0)")
