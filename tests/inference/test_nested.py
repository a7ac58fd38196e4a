"""Answers that stay nested, against the expanded answer and against numbers put into the model."""

import random

import pytest
import sympy

import symbpgm
from symbpgm.inference.discrete import nested
from symbpgm.kernel.circuits import Gate


def chain(length):
    """Each variable has two parameters of its own."""
    conditionals = {"P(X0)": "table", **{f"P(X{i} | X{i - 1})": "table" for i in range(1, length)}}
    return symbpgm.build(variables={f"X{i}": ["t", "f"] for i in range(length)}, conditionals=conditionals)


def a_point(model, seed):
    chance = random.Random(seed)
    return {name: sympy.Rational(chance.randint(1, 9), 10) for name in model.parameters}


@pytest.mark.parametrize("question", ["P(X1=t | X3=f)", "P(X0, X2 | X3=t)", "P(X1=t or X2=f)"])
def test_the_circuit_has_the_values_and_derivatives_of_the_expanded_answer(question, monkeypatch):
    model = chain(4)
    expanded = symbpgm.solve(model, question)
    monkeypatch.setattr(nested, "MOST_TERMS_EXPANDED", 0)
    circuit = symbpgm.solve(model, question)
    assert "shared parts" in str(circuit)
    assert circuit.verify().complete
    for seed, name in enumerate(model.parameters):
        point = a_point(model, seed)
        assert circuit.at(point) == expanded.at(point) == symbpgm.solve(model.subs(point), question).value
        assert circuit.at(point, derivative=name) == expanded.at(point, derivative=name)
    assert circuit.value == expanded.value
    assert circuit.to_dict() == expanded.to_dict()


def test_an_answer_too_large_to_expand_comes_with_its_parts():
    model = chain(40)
    solution = symbpgm.solve(model, "P(X0=t | X39=t)")
    point = {model.parameters[name]: value for name, value in a_point(model, 0).items()}
    true = symbpgm.solve(model.subs(point), "P(X0=t | X39=t)").value
    assert solution.at(point) == true
    for name, part in solution.value["where"]:
        point[name] = part.xreplace(point)
    assert solution.value["value"].xreplace(point) == true
    with pytest.raises(symbpgm.SymbpgmError, match="each of its parameters"):
        solution.at({})


def test_the_checker_refutes_a_circuit_that_adds_where_it_should_multiply(monkeypatch):
    monkeypatch.setattr(Gate, "__mul__", Gate.__add__)
    assert not symbpgm.solve(chain(12), "P(X0=t | X11=t)").verify()


@pytest.mark.parametrize(("name", "event"), [("burglary", "B=t | J=t, M=t"), ("student", None)])
def test_each_derivative_is_that_of_the_model_with_a_parameter_there(name, event):
    model = symbpgm.load(name)
    (first, *_, last) = (f"{variable}={states[0]}" for variable, states in model.variables.items())
    event = event or f"{first} | {last}"
    solution = symbpgm.solve(model, f"sensitivity({event})")
    assert solution.verify().complete
    for row in solution.value:
        in_t = symbpgm.solve(model.parametrize({"t": row["entry"]}), f"P({event})")
        assert in_t.at({"t": row["value"]}, derivative="t") == row["derivative"]
    assert symbpgm.check(model, f"sensitivity({event})", solution.value[0]["entry"]).accepted
    assert symbpgm.check(model, f"sensitivity({event})", solution.value[-1]["entry"]).verdict == "incorrect"


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("P(B=t), with derivative 16.03", "correct"),
        ("P(B=f), whose derivative is -16.03", "correct"),
        ("The most sensitive entry is P(B=t)", "correct"),
        ("P(B=t) = 0.001", "correct"),
        ("最敏感的是 P(B=t)", "correct"),
        ("P(B=t) 的影响最大，导数为 16.03", "correct"),
        ("P(B=t), with derivative 0", "incorrect"),
        ("P(B=t), derivative -3", "incorrect"),
        ("P(B=t) = 0.002", "incorrect"),
        ("P(E=t) moves it most", "incorrect"),
        ("No entry moves it", "incorrect"),
        ("P(B=t), because its derivative is smallest", "unreadable"),
        ("P(B=t) 的影响最小", "unreadable"),
        ("Not P(B=t)", "unreadable"),
        ("P(B=t) or P(E=t)", "unreadable"),
        ("P(B=t), P(E=t)", "unreadable"),
        ("P(B=t), 500", "unreadable"),
    ],
)
def test_what_is_said_beside_the_most_sensitive_entry_is_checked(burglary, answer, verdict):
    assert symbpgm.check(burglary, "sensitivity(B=t | J=t)", answer).verdict == verdict


def test_work_on_a_sensitivity_is_not_called_missing(burglary):
    work = "P(B=t | J=t) = 8490170t/(513413 + 7976757t)\nAnswer: P(B=t)"
    assert symbpgm.check(burglary, "sensitivity(B=t | J=t)", work, require="work").verdict == "unreadable"


def test_where_no_entry_moves_it_that_is_the_answer(burglary):
    answers = ("none", "No entry moves it.", "没有任何一项影响它", "P(B=t)")
    assert [symbpgm.check(burglary, "sensitivity(B=t | B=t)", each).accepted for each in answers] == [True] * 3 + [
        False
    ]


def test_there_is_no_derivative_at_a_corner():
    hike = symbpgm.build(
        variables={"W": ["sun", "rain"]},
        parameters={"p": "probability"},
        conditionals={"P(W=rain)": "p"},
        decisions={"Hike": ["go", "stay"]},
        utilities={"U(Hike, W)": {"go, sun": 10, "go, rain": -6, "stay, sun": 2, "stay, rain": 4}},
    )
    best = symbpgm.solve(hike, "meu")
    assert [best.at({"p": p}, derivative="p") for p in ("1/3", "1/2")] == [-16, 2]
    with pytest.raises(symbpgm.SymbpgmError, match="no one derivative"):
        best.at({"p": "4/9"}, derivative="p")


def test_an_entropy_has_a_value_where_an_entry_is_zero():
    entropy = symbpgm.solve(symbpgm.load("diagnostic-test"), "entropy(D)")
    assert [entropy.at({"p": p}) for p in (0, 1)] == [0, 0]
    with pytest.raises(symbpgm.SymbpgmError, match="a dict from symbols"):
        entropy.at("p=1")
