import re

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import symbpgm
from symbpgm import testing

Q = "P(B=t | J=t, M=t)"
BAYES = f"{Q} = P(J=t, M=t | B=t) P(B=t) / P(J=t, M=t)"
SUM = "P(J=t) = sum_a P(J=t | a) P(a)"


def test_the_first_wrong_line_names_the_independence_and_the_trail(burglary):
    work = (
        f"{BAYES}\n= P(J=t | B=t) P(M=t | B=t) P(B=t) / P(J=t, M=t)\n= P(B=t) P(J=t | B=t) P(M=t | B=t) / P(J=t, M=t)"
    )
    verdict = symbpgm.check(burglary, Q, work)
    assert (verdict.verdict, verdict.first_wrong_line, verdict.diagnoses) == ("incorrect", 2, ["assumed-independent"])
    assert "This needs J and M to be independent given B, but the trail J ← A → M is open." in verdict.feedback
    assert re.search(r"\n3  ✓ .*\n +This follows from line 2", verdict.feedback)


@pytest.mark.parametrize(
    ("question", "work", "verdict", "line", "diagnosis"),
    [
        (Q, BAYES, "incorrect", None, "unfinished"),
        (Q, Q, "incorrect", None, "unfinished"),
        (Q, "P(B=t) = 0.001\n0.716", "incorrect", 2, "complement"),
        (Q, "P(B=t) = 0.001", "incorrect", None, "unfinished"),
        (Q, f"{BAYES}\n= 0.59224259 * 0.001 / 0.002084100239\n= 0.284", "rounded", None, None),
        (
            Q,
            f"By Bayes' rule:\n{BAYES}  # the usual\n\n= 0.5922 * 0.001 / 0.002084\nSo {Q} ≈ 0.284",
            "rounded",
            None,
            None,
        ),
        (Q, f"{BAYES}\n= 0.59 * 0.001 / 0.0021\n= 0.281", "incorrect", 3, "rounded-early"),
        (Q, f"{BAYES}\n= 0.59224259 * 0.01 / 0.002084100239", "incorrect", 2, "wrong-entry"),
        (Q, f"{BAYES}\n= 0.59224259 * 0.001 / 0.002084100239\n= 0.384", "incorrect", 3, "arithmetic"),
        (Q, f"{Q} = P(J=t, M=t | B=t)\n= 0.59224259", "incorrect", 1, "reversed-conditional"),
        (Q, f"{BAYES}\n= P(B=t | J=t", "unreadable", None, None),
        (Q, f"{BAYES}\n= roughly about 0.284 maybe", "unreadable", None, None),
        ("P(J=t)", f"{SUM}\n= P(J=t | a) sum_a P(a)", "incorrect", 2, "factor-outside-sum"),
        (
            "P(J=t)",
            f"f(a) = \\sum_{{b,e}} P(b) P(e) P(a | b, e)\n{SUM} = 0.9 f(+a) + 0.05 f(-a)\n= 0.0521389757",
            "correct",
            None,
            None,
        ),
        (
            "P(B | J=t, M=t)",
            "P(B | +j, +m) = α P(B) Σ_e Σ_a P(e) P(a | B, e) P(+j | a) P(+m | a)\n"
            "= α<0.00059224, 0.0014919>\n≈ <0.284, 0.716>",
            "rounded",
            None,
            None,
        ),
        (
            "P(B | J=t, M=t)",
            "P(+b | +j, +m) = 0.284\nP(-b | +j, +m) = 1 - P(+b | +j, +m) = 0.716",
            "rounded",
            None,
            None,
        ),
    ],
)
def test_work(burglary, question, work, verdict, line, diagnosis):
    got = symbpgm.check(burglary, question, work)
    assert (got.verdict, got.first_wrong_line) == (verdict, line), got.feedback
    assert got.diagnoses[:1] == ([diagnosis] if diagnosis else [])


def test_what_is_true_of_the_graph_and_what_only_of_the_numbers():
    work = "P(a=0, b=0) = P(b=0 | a=0) P(a=0)\n= P(b=0) P(a=0)\n= 1/4"
    even = symbpgm.build(variables=["a", "b"], conditionals={"P(a)": 0.5, "P(b | a)": 0.5})
    verdict = symbpgm.check(even, "P(a=0, b=0)", work)
    assert verdict.verdict == "correct"
    assert re.search(r"(?s)1  ✓.*True for every.*2  ✓.*True for these numbers, but not", verdict.feedback)
    assert symbpgm.check(symbpgm.loads("a -> b"), "P(a=0, b=0)", work).first_wrong_line == 2


def test_work_on_a_model_without_numbers():
    relay = symbpgm.load("relay-race")
    assert symbpgm.check(relay, "P(t2 | t0)", "P(t2 | t0) = sum_t1 P(t2, t1 | t0)\n= sum_t1 P(t2 | t1) P(t1 | t0)")
    assert symbpgm.check(relay, "P(t2 | t0)", "P(t2 | t0) = sum_t1 P(t2, t1 | t0)").diagnoses == ["unfinished"]
    assert symbpgm.solve(relay, "P(t2 | t0=5)").verify().unchecked == ()


@given(testing.models(max_variables=4) | testing.models(max_variables=3, max_states=2, symbolic=True), st.data())
def test_our_own_derivations_pass_and_fail_at_a_corrupted_line(model, data):
    query = data.draw(testing.queries(model))
    first = query.variables[0]
    question = data.draw(
        st.sampled_from([str(query), str(query).replace(first, f"{first}=0", 1), "Z", f"expectation({first} + 1)"])
    )
    method, lang = data.draw(st.sampled_from(["elimination", "enumeration"])), data.draw(st.sampled_from(["en", "zh"]))
    lines = symbpgm.solve(model, question, method=method).render(lang=lang).splitlines()
    # The remark keeps it from being taken as a copy of the key.
    verdict = symbpgm.check(model, question, "\n".join([*lines, "Thanks"]))
    assert verdict.verdict == "correct", verdict.feedback
    is_a_definition = re.compile(r"\s*τ\S* ?(\(.*?\))? = |.*[:：]$")
    checked = [
        mark.line for mark in verdict._marks if mark.status == "right" and mark.text == lines[mark.line - 1].strip()
    ]
    number = data.draw(
        st.sampled_from([each for each in checked if not is_a_definition.match(lines[each - 1])] or [len(lines)])
    )
    lines[number - 1] += " + 7"
    corrupted = symbpgm.check(model, question, "\n".join(lines))
    assert not corrupted
    assert corrupted.first_wrong_line == number or "more than one answer" in corrupted.feedback, corrupted.feedback


@pytest.mark.parametrize(
    "question", ["map(B, E | J=t)", "B ⊥ E | J", "blanket(B)", "moralize", "factorization", "topological_order"]
)
def test_a_whole_solution_is_accepted_as_an_answer(burglary, question):
    assert symbpgm.check(burglary, question, str(symbpgm.solve(burglary, question))).verdict == "correct"


R = "P(R=t | W=t)"


@pytest.mark.parametrize(
    ("model", "question", "work", "verdict", "diagnosis"),
    [
        ("burglary", Q, "P(B|J,M) = 0.284", "rounded", None),
        ("burglary", Q, "P(b|j,m) = 0.00059", "incorrect", "not-normalized"),
        ("burglary", Q, "P(B|J) = 0.284", "incorrect", None),
        ("burglary", "P(B | J=t, M=t)", "P(B|j,m) = <0.284, 0.716>", "rounded", None),
        ("burglary", "P(B | J=t, M=t)", "P(b|j,m) = 0.284\nP(¬b|j,m) = 0.716", "rounded", None),
        ("burglary", "P(B=f | J=t, M=t)", "P(¬b|j,m) = 1 - P(b|j,m) = 0.716", "rounded", None),
        ("sprinkler", "P(R=t)", "P(r) = P(r|c)P(c) + P(r|¬c)P(¬c)\n= 0.8*0.5 + 0.2*0.5\n= 0.5", "correct", None),
        ("sprinkler", "P(R=t)", "P(r) = sum_c P(r|c)P(c) = 0.5", "correct", None),
        ("sprinkler", R, "P(R|W) = P(W|R)P(R)/P(W) = 0.9162*0.5/0.6471 = 0.78", "incorrect", "arithmetic"),
        ("sprinkler", R, "P(W=t) = 0.6471\nP(R=t, W=t) = 0.4581\n0.708", "rounded", None),
        ("sprinkler", R, "P(W=t) = 0.6471\nP(R=t, W=t) = 0.4581\n0.292", "incorrect", "complement"),
        ("sprinkler", R, f"num = 0.4581\nden = 0.6471\n{R} = num/den", "correct", None),
        ("sprinkler", R, f"k = {R}\n{R} = k", "incorrect", "unfinished"),
        ("sprinkler", R, f"{R} ∝ P(R=t) P(W=t | R=t)\n= 0.4581\n{R} = 0.708", "rounded", None),
        ("sprinkler", R, f"{R} = 0.46/0.65 = 0.7077", "incorrect", "rounded-early"),
        ("sprinkler", R, "0.708 (70.8%)", "rounded", None),
        ("sprinkler", R, "0.708 (0.4581/0.6471)", "correct", None),
        ("sprinkler", R, "0.708 (0.5)", "unreadable", None),
        ("sprinkler", R, "0.708 (or 0.292)", "unreadable", None),
        ("sprinkler", R, "Answer: about 0.708", "rounded", None),
        ("sprinkler", R, "答：约0.292", "incorrect", "complement"),
        ("sprinkler", R, "0.7079...", "rounded", None),
        ("sprinkler", R, "0.707...", "rounded", None),
        ("sprinkler", R, "0.9162 x 0.5 / 0.6471", "correct", None),
        ("A -> B -> C", "P(C)", "sum_{a,b} P(a) P(b|a) P(C|b)", "correct", None),
        ("A -> B -> C", "P(C)", "sum_b P(b) P(C|b)", "incorrect", "unfinished"),
        (
            "umbrella",
            "likelihood(t, t)",
            "a1(t) = 0.5*0.9\na1(f) = 0.5*0.2\nP(U1=t, U2=t) = 0.69 a1(t) + 0.41 a1(f)",
            "correct",
            None,
        ),
        ("umbrella", "stationary", "π = <1/2, 1/2>", "correct", None),
        ("umbrella", "stationary", "pi(t) = 1/2, pi(f) = 1/2", "correct", None),
        ("umbrella", "viterbi(t, t, f)", "ttf", "correct", None),
        ("burglary", "message(f_J -> A | J=t)", "<1, 0.0556>", "rounded", None),
        ("burglary", "message(f_J -> A | J=t)", "<-18, -1>", "incorrect", None),
        ("burglary", "parameters", "1 + 1 + 4 + 2 + 2 = 10", "correct", None),
        ("burglary", "immoralities", "(B, E)", "correct", None),
        ("burglary", "immoralities", "(J, M)", "incorrect", None),
        ("burglary", "B _|_ E | J", "not necessarily", "correct", None),
        ("P(A) P(B | A) P(C | A)", "graph", "(A, B), (A, C)", "correct", None),
        ("P(A) P(B | A) P(C | A)", "graph", "A -> B, C", "unreadable", None),
        ("a -- b -- c", "junction_tree", "{a, b}, {b, c}", "unreadable", None),
    ],
)
def test_answers_as_students_write_them(model, question, work, verdict, diagnosis):
    got = symbpgm.check(symbpgm.load(model) if model in symbpgm.examples() else symbpgm.loads(model), question, work)
    assert got.verdict == verdict, got.feedback
    assert diagnosis is None or diagnosis in got.diagnoses, got.feedback


def test_a_state_that_is_spelled_like_a_variable():
    model = symbpgm.build(
        variables={"F": ["t", "f"], "S": ["t", "f"]}, conditionals={"P(F=t)": 0.1, "P(S | F)": {"t": 0.8, "f": 0.3}}
    )
    work = "g(F) = P(S=t | F)\ng(t) = 0.8\ng(f) = 0.3\nP(S=t) = 0.1 g(t) + 0.9 g(f) = 0.35"
    assert symbpgm.check(model, "P(S=t)", work).verdict == "correct"
    assert symbpgm.check(model, "P(S=t)", work.replace("= 0.3\n", "= 0.8\n")).first_wrong_line == 3


def test_the_mean_and_variance_of_a_normal_may_be_rounded():
    model = symbpgm.build(
        variables={"x": "real", "y": "real"}, conditionals={"P(x)": "normal(0, 1)", "P(y | x)": "normal(x, 2)"}
    )
    assert symbpgm.check(model, "P(x | y=1)", "x ~ N(0.333, 0.667)").verdict == "rounded"
    assert symbpgm.check(model, "P(x | y=1)", "N(0.333, 0.816)").diagnoses == ["deviation-for-variance"]


@pytest.mark.parametrize(
    "question", ["mpe(J=t)", "moralize", "immoralities", "junction_tree", "marginals", "factorization"]
)
def test_the_solvers_own_value_is_correct(burglary, question):
    assert symbpgm.check(burglary, question, symbpgm.solve(burglary, question).value).verdict == "correct"


def test_a_networkx_graph_is_an_answer(burglary):
    graph = symbpgm.to_networkx(burglary)
    assert symbpgm.check(burglary, "moralize", nx.moral_graph(graph))
    assert symbpgm.check(burglary, "moralize", graph.to_undirected()).diagnoses == ["parents-unmarried"]


@pytest.mark.parametrize(
    ("model", "question", "work", "verdict"),
    [
        ("sprinkler", "P(R=t | S=t)", "0.1 + 0.2 = 0.3", "undecided"),
        ("sprinkler", "P(R=t | S=t)", "0.09 / (0.09 + 0.21) = 0.3", "correct"),
        ("four-friends", "Z(A=1, B=1)", "10 * (1 + 10000 + 10000 + 10000) = 300010", "correct"),
        ("four-friends", "Z(A=1, B=1)", "10 * (1 + 7000 + 11000 + 12000) = 300010", "undecided"),
    ],
)
def test_required_work_must_draw_on_the_model(model, question, work, verdict):
    assert symbpgm.check(symbpgm.load(model), question, work, require="work").verdict == verdict


def test_a_wrong_product_is_charged_where_it_is_written(burglary):
    work = "0.001 * 0.998 * 0.94 * 0.9 * 0.7\n= 0.000591"
    assert symbpgm.check(burglary, "P(B=t, E=f, A=t, J=t, M=f)", work).first_wrong_line == 1


def test_a_sum_in_words_may_run_over_several_variables():
    work = "P(G=A) = sum over i,d of P(i)P(d)P(G=A|i,d)\n= 0.42*0.3 + 0.28*0.05 + 0.18*0.9 + 0.12*0.5\n= 0.362"
    assert symbpgm.check(symbpgm.load("student"), "P(G=A)", work).accepted
