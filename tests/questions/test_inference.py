import pytest
import sympy
from sympy import Rational

import symbpgm

QUESTION = "P(B=t | J=t, M=t)"
ALARM = """
variables: [B, E, A]
parameters: {epsilon: probability}
conditionals:
  P(B=1): epsilon
  P(E=1): epsilon
  P(A=1 | B, E): 1 - (1 - B)*(1 - E)
"""


@pytest.mark.parametrize(
    ("example", "question", "published"),
    [
        ("burglary", QUESTION, "0.284"),
        ("burglary", "P(+b | +j, ¬m)", "0.005"),
        ("sprinkler", "P(S=t | W=t)", "0.430"),
        ("sprinkler", "P(R=t | W=t)", "0.708"),
        ("student", "P(L=strong)", "0.502"),
        ("student", "P(I=high | G=C, S=high)", "0.578"),
        ("four-friends", "Z", "7201840"),
    ],
)
def test_published_answers(example, question, published):
    assert abs(symbpgm.solve(symbpgm.load(example), question).value - Rational(published)) < Rational(1, 2000)


def test_the_derivation_shows_the_arithmetic(burglary):
    solution = symbpgm.solve(burglary, QUESTION, order=["A", "E"])
    assert "= P(b) Σ_e P(e) Σ_a P(a | b, e) P(J=t | a) P(M=t | a)" in str(solution)
    assert "0.95 · 0.9 · 0.7 + 0.05 · 0.05 · 0.01     0.598525" in str(solution)
    assert "0.598525" in solution.render(detail="steps")
    assert "0.95 · 0.9" not in solution.render(detail="steps")
    assert solution.render(detail="answer") == "P(B=t | J=t, M=t) = 592242590/2084100239 ≈ 0.2842\n"
    assert solution.to_dict() == {"question": QUESTION, "answer": "592242590/2084100239"}
    assert solution.to_dict(detail="cells")["steps"][3]["blocks"][1]["rows"][0][-1] == "0.598525"


def test_symbolic_answers_read_as_a_person_writes_them():
    assert str(symbpgm.solve(symbpgm.loads(ALARM), "P(B=1 | A=1)")).endswith(
        "= 1/(2 − ε)\nThis holds provided that ε ≠ 0."
    )
    test = symbpgm.solve(symbpgm.load("diagnostic-test"), "P(D=yes | T=pos)")
    assert "= p s/(p s + (1 − c) (1 − p))" in str(test)
    unit = symbpgm.build(
        variables=["v", "h"], parameters={"b1": "real", "W11": "real"}, factors={"f(v, h)": "exp(h(b1 + W11 v))"}
    )
    assert str(symbpgm.solve(unit, "P(h=1 | v=1)")).endswith("= σ(b₁ + W₁₁)")


def test_roots_and_logarithms_are_exact():
    model = symbpgm.build(variables=["a"], factors={"f(a)": ["sqrt(2)", "log(3)"], "g(a)": ["sqrt(2)", 1]})
    assert symbpgm.solve(model, "Z").value == 2 + sympy.log(3)
    assert symbpgm.solve(model, "map(a)").value["assignments"] == [{"a": "0"}]


def test_a_maximum_that_depends_on_a_symbol_is_refused():
    model = symbpgm.loads(ALARM)
    with pytest.raises(symbpgm.SymbpgmError, match="depend on the parameters"):
        symbpgm.solve(model, "map(B)")
    assert symbpgm.solve(model, "map(B | A=1)").value["assignments"] == [{"B": "1"}]


def test_a_bare_graph_is_eliminated_on_scopes():
    star = symbpgm.build(graph=["hub -> a", "hub -> b", "hub -> c"])
    bad = symbpgm.solve(star, "P(c)", order=["hub", "a", "b"])
    assert bad.value["largest_table"] == 16
    assert bad.value["factors"][0] == {"eliminated": "hub", "scope": ["a", "b", "c"]}
    assert "only 4 cells" in str(bad)


def test_huge_numbers_print():
    model = symbpgm.build(variables=["a"], factors={"f(a)": ["10^5000", 1]})
    assert symbpgm.solve(model, "Z").to_dict()["answer"] == "1" + "0" * 4999 + "1"


@pytest.mark.parametrize(
    ("question", "options", "message"),
    [
        ("P(Bb=t)", {}, "Did you mean 'B'"),
        ("P(B=maybe)", {}, "no state 'maybe'"),
        ("P(B=t | J=t", {}, r"'\)' was expected"),
        ("mapp(B)", {}, "Did you mean 'map'"),
        ("P(B | B)", {}, "twice"),
        ("P(J | B=t, B=f)", {}, "probability 0"),
        (QUESTION, {"order": ["A"]}, "leaves out E"),
        (QUESTION, {"order": ["A", "E", "A"]}, "more than once"),
        (QUESTION, {"method": "guess"}, "unknown method"),
        ("map(B | J=t)", {"order": ["Q"]}, "unknown variable"),
        ("map(B, E | J=t)", {"order": ["B", "A", "E"]}, "do not commute"),
        ("expectation(B)", {}, "numeric states"),
    ],
)
def test_bad_questions(burglary, question, options, message):
    with pytest.raises(symbpgm.SymbpgmError, match=message):
        symbpgm.solve(burglary, question, **options)


def test_impossible_evidence_is_an_error_even_where_it_is_irrelevant():
    model = symbpgm.build(variables=["A", "B"], conditionals={"P(A)": [1, 0], "P(B)": [0.5, 0.5]})
    for question in ("P(B | A=1)", "map(B | A=1)", "expectation(B | A=1)"):
        with pytest.raises(symbpgm.SymbpgmError, match="probability 0"):
            symbpgm.solve(model, question)
    assert list(symbpgm.solve(model, "P(B | A)").value) == [("0", "0"), ("1", "0")]


@pytest.mark.parametrize("question", ["Z", "P(a)", "P(a | b=0)", "mpe"])
def test_z_of_zero_is_an_error(question):
    model = symbpgm.build(variables=["a", "b"], factors={"f(a)": [1, 0], "g(a)": [0, 1]})
    with pytest.raises(symbpgm.SymbpgmError, match="Z = 0"):
        symbpgm.solve(model, question)
