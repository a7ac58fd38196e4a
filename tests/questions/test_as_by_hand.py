"""Derivations and results as a lecturer would write them."""

import itertools

import every_question
import pytest

import symbpgm
from symbpgm.document.blocks import Equation, ShownStep, flattened
from symbpgm.document.figures import Diagram, Figure

NORMAL = "variables: {x: real}\nparameters: {sigma: positive}\nconditionals: {P(x): 'normal(0, sigma^2)'}"
GAMMA = "variables: {x: positive}\nparameters: {a: positive}\nfactors: {f(x): x^(a + 2) * exp(-x)}"
SHIELDED = "a -> b -> e; a -> c -> e; a -> d -> e"


def rules_of(solution):
    return [step["rule"] for step in solution.to_dict(detail="steps")["steps"]]


def test_no_picture_splits_a_chain_of_equalities():
    for solution in every_question.solutions():
        shown = [block for block in flattened(solution._steps) if isinstance(block, Equation | Figure)]
        for before, after in itertools.pairwise(shown):
            assert not (isinstance(before, Figure) and isinstance(after, Equation) and after.continues), solution


@pytest.mark.parametrize(
    ("model", "question", "options", "wanted", "unwanted"),
    [
        ("a -> b -> c", "P(c | a, b)", {}, "= P(c | b)\n", "τ"),
        ("f_A(a) g(a, b) psi(b, c)", "P(a)", {}, "f_A(a) g(a, b) ψ(b, c)", "φ"),
        (NORMAL, "P(x)", {}, "/(σ sqrt(2π))", "sqrt(σ²)"),
        (GAMMA, "expectation(x)", {}, "E[x] = 3 + a", "gamma"),
        ("burglary", "-6131/3", {}, "≈ −2044", "e3"),
        (SHIELDED, "a ⊥ e | b, c, d", {}, "Markov", "trail"),
        ("burglary", "mpe(J=t)", {"method": "max-sum", "order": "E"}, "Take E as the root", "μ"),
        ("burglary", "mpe(J=t)", {"method": "messages"}, "Round 3", "log"),
    ],
)
def test_what_is_shown(model, question, options, wanted, unwanted):
    solution = symbpgm.solve(every_question.model(model), question, **options)
    assert wanted in str(solution)
    assert unwanted not in str(solution)
    assert solution.verify().complete


def test_a_shortcut_is_taken_unless_a_method_is_asked_for(burglary):
    question = "P(J=t | A=t, B=t)"
    assert rules_of(symbpgm.solve(burglary, question)) == ["d-separation", "independence", "terms"]
    assert "sum-out" in rules_of(symbpgm.solve(burglary, question, method="elimination"))


def test_the_factor_graph_after_an_elimination_has_the_new_factor(burglary):
    steps = symbpgm.solve(burglary, "P(B | J=t, M=t)", order="A,E")._steps
    first = next(step for step in steps if isinstance(step, ShownStep) and step.rule.id == "sum-out")
    (picture,) = [block for block in first.blocks if isinstance(block, Diagram)]
    assert {vertex.name for vertex in picture.vertices if vertex.shape == "variable"} == {"B", "E"}
    assert {edge.head for edge in picture.edges if edge.tail == "A"} == {"B", "E"}


def test_max_sum_refuses_a_question_that_sums(burglary):
    with pytest.raises(symbpgm.SymbpgmError, match="sums some out"):
        symbpgm.solve(burglary, "map(B | J=t)", method="max-sum")
