"""Formulas and proofs, against enumeration."""

import itertools
import math
import random
from fractions import Fraction

import brute_force
import every_question
import networkx as nx
import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

import symbpgm
from symbpgm import testing


def verified(model, question, **options):
    solution = symbpgm.solve(model, question, **options)
    assert solution.verify().complete
    return solution.value


def mean(model, function):
    return sum(chance * function(*map(int, row)) for row, chance in brute_force.joint(model).items())


def entropy(model, names):
    return -sum(float(p) * math.log(p) for p in brute_force.posterior(model, names, {}).values() if p)


def with_variables(least):
    return testing.models(4).filter(lambda model: len(model.variables) >= least)


@given(with_variables(2))
def test_moments_and_comparisons(model):
    a, b = mean(model, lambda a, *_: a), mean(model, lambda _, b, *__: b)
    assert verified(model, "variance(A)") == mean(model, lambda x, *_: (x - a) ** 2)
    assert verified(model, "covariance(A, B)") == mean(model, lambda x, y, *_: (x - a) * (y - b))
    assert verified(model, "P(A + B >= 2) - P(A < B)") == mean(model, lambda x, y, *_: (x + y >= 2) - (x < y))


@given(with_variables(3))
def test_entropies(model):
    assert float(verified(model, "entropy(A | B)")) == pytest.approx(
        entropy(model, "AB") - entropy(model, "B"), abs=1e-9
    )
    information = entropy(model, "AC") + entropy(model, "BC") - entropy(model, "ABC") - entropy(model, "C")
    assert float(verified(model, "mutual_information(A; B | C)")) == pytest.approx(information, abs=1e-9)


@given(with_variables(3))
def test_the_chow_liu_tree_is_a_heaviest_one(model):
    graph = nx.complete_graph(model.variables)
    for a, b in graph.edges:
        graph[a][b]["weight"] = entropy(model, a) + entropy(model, b) - entropy(model, a + b)
    found = graph.edge_subgraph(map(tuple, verified(model, "chow_liu")["edges"]))
    assert nx.is_tree(found)
    assert found.size("weight") == pytest.approx(nx.maximum_spanning_tree(graph).size("weight"), abs=1e-9)


@pytest.mark.parametrize(
    ("equation", "roots"),
    [
        ("P(x=1, y=0) = 3/16", ["1/4", "3/4"]),
        ("P(x=1, y=1) = 1/4", ["1/2"]),
        ("P(x=1, y=0) = 1/2", []),
        ("P(x=1 | x + y >= 1) = 2/3", ["1/2"]),
    ],
)
def test_solutions_lie_in_the_range(equation, roots):
    coins = symbpgm.build(
        variables=["x", "y"], parameters={"p": "probability"}, conditionals={"P(x=1)": "p", "P(y=1)": "p"}
    )
    assert verified(coins, f"solve_for(p; {equation})") == list(map(sympy.Rational, roots))


def drawn_on(dag, seed):
    chance = random.Random(seed)
    conditionals = {}
    for child in dag:
        parents = list(dag.pred[child])
        rows = {row: Fraction(chance.randrange(1, 997), 997) for row in itertools.product("01", repeat=len(parents))}
        table = {row: [p, 1 - p] for row, p in rows.items()}
        conditionals[f"P({child} | {', '.join(parents)})" if parents else f"P({child})"] = (
            table if parents else table[()]
        )
    return symbpgm.build(variables=list(dag), conditionals=conditionals)


# Each identity as it is asked, and as a difference of conditionals p(events, given).
IDENTITIES = [
    ("P(x | y, z) = P(x | z)", lambda p, x, y, z: p(x, y | z) - p(x, z)),
    ("P(x, y | z) = P(x | z) P(y | z)", lambda p, x, y, z: p(x | y, z) - p(x, z) * p(y, z)),
    ("P(x, y, z) = P(x) P(y | x) P(z | y)", lambda p, x, y, z: p(x | y | z, {}) - p(x, {}) * p(y, x) * p(z, y)),
    ("P(x | y, z) = P(y | x) P(x | z) / P(y | z)", lambda p, x, y, z: p(x, y | z) - p(y, x) * p(x, z) / p(y, z)),
    ("P(x | y) P(y) = P(y | x) P(x)", lambda p, x, y, z: p(x, y) * p(y, {}) - p(y, x) * p(x, {})),
    (
        "P(x | z) = sum_y P(x | y) P(y | z)",
        lambda p, x, y, z: p(x, z) - sum(p(x, dict.fromkeys(y, s)) * p(dict.fromkeys(y, s), z) for s in "01"),
    ),
]


def holds_in(model, difference, names):
    def p(events, given):
        return brute_force.mass(model, events | given) / brute_force.mass(model, given)

    rows = itertools.product("01", repeat=3)
    return all(difference(p, *({name: state} for name, state in zip(names, row, strict=True))) == 0 for row in rows)


@given(st.data(), testing.dags(3, 4).filter(lambda dag: dag.edges), st.sampled_from(IDENTITIES))
def test_what_is_proved_holds_in_a_random_model_and_a_counterexample_is_one(data, dag, identity):
    names = data.draw(st.permutations(list(dag)))[:3]
    source, difference = identity
    graph = symbpgm.build(variables=list(dag), graph=[f"{a} -> {b}" for a, b in dag.edges])
    solution = symbpgm.solve(graph, f"holds({source.translate(str.maketrans('xyz', ''.join(names)))})")
    assert solution.verify().complete
    assert solution.value == holds_in(drawn_on(dag, seed=1), difference, names)
    if not solution.value:
        example = solution._question.example
        assert set(example.edges) <= set(dag.edges)
        assert all(weight > 0 for _, weight in brute_force.weights(example))
        assert not holds_in(example, difference, names)


@pytest.mark.parametrize(
    ("implication", "is_true"),
    [
        ("A ⊥ B, C => A ⊥ B | C", True),
        ("A ⊥ B | C, D and A ⊥ C | D => B, C ⊥ A | D", True),
        ("A ⊥ B and A ⊥ C => A ⊥ B, C", False),
        ("A ⊥ B | C and A ⊥ C | B => A ⊥ B, C", False),
        ("A ⊥ B => A ⊥ B | C", False),
        ("A ⊥ B | C => A ⊥ B", False),
    ],
)
def test_implications_as_the_textbooks_have_them(implication, is_true):
    assert verified(symbpgm.loads("A -- B -- C -- D"), f"holds({implication})") is is_true


def test_short_tables_are_the_tables_in_full():
    model = every_question.model(every_question.FEVER)
    for again in (model, symbpgm.loads(symbpgm.dumps(model))):
        _, _, fever, both = again.factors
        assert [str(fever[*row, "f"]) for row in itertools.product("tf", repeat=2)] == [
            "297/2500",
            "297/500",
            "99/500",
            "99/100",
        ]
        assert [both[*row, "t"] for row in itertools.product("tf", repeat=2)] == [1, 0, 0, 0]


PROOF = "holds(P(c | a, b) = P(c | b))"


@pytest.mark.parametrize(
    ("model", "question", "answer", "diagnosis"),
    [
        ("sprinkler", "P(R=t | S=t) / P(R=f | S=t)", "7/3", "ratio-inverted"),
        ("sprinkler", "P(R=t | S=t) / P(R=f | S=t)", "0.3", "only-numerator"),
        ("sprinkler", "entropy(C)", "1", "other-base"),
        ("four-friends", "variance(A)", "0.1806", "means-not-subtracted"),
        (every_question.FEVER, "P(Fever=t | Cold=t, Flu=f)", "0.400", "leak-forgotten"),
        ("a -> b -> c", PROOF, "P(c | a, b) = P(c | a) = P(c | b)", "false-reason"),
        ("A -- B -- C", "holds(A ⊥ B | C and A ⊥ C | B => A ⊥ B, C)", "yes", "needs-positivity"),
    ],
)
def test_a_usual_mistake_is_named(model, question, answer, diagnosis):
    assert diagnosis in symbpgm.check(every_question.model(model), question, answer).diagnoses


def test_a_proof_does_not_assume_what_it_is_to_show():
    steps = symbpgm.solve(symbpgm.loads("a -> b -> c"), PROOF).to_dict(detail="steps")["steps"]
    assert "factorization" in [step["rule"] for step in steps]
    assert "independence" not in [step["rule"] for step in steps]


@pytest.mark.parametrize(("graph", "is_true"), [("a -> c <- b", True), ("a -> c -> b", False)])
def test_an_identity_between_expectations(graph, is_true):
    assert verified(symbpgm.loads(graph), "holds(E[a*b] = E[a] E[b])") is is_true


def test_a_proof_is_its_own_reason():
    chain = symbpgm.loads("a -> b -> c")
    proof = "LHS = P(a, b, c) / P(a, b) = P(a) P(b | a) P(c | b) / (P(a) P(b | a)) = P(c | b) = RHS"
    assert symbpgm.check(chain, PROOF, proof, require="reason")
    assert not symbpgm.check(chain, PROOF, "P(c | a, b) = P(c | b)", require="reason")


@given(st.data(), with_variables(3))
def test_a_derivation_with_shortcuts_is_confirmed(data, model):
    query = data.draw(testing.queries(model))
    assume(query.evidence)
    assert brute_force.by_row(verified(model, str(query))) == brute_force.posterior(
        model, query.variables, query.evidence
    )


ODDS = "P(R=t | S=t) / P(R=f | S=t)"
CONTRACTION = "holds(A ⊥ B | C and A ⊥ C => A ⊥ B, C)"


@pytest.mark.parametrize(
    ("model", "question", "answer", "is_right"),
    [
        *(("sprinkler", ODDS, each, True) for each in ["3:7", "The odds are 3 to 7.", "3比7", "7 to 3 against"]),
        *(("sprinkler", ODDS, each, False) for each in ["1:3/7", "7:3"]),
        *(("sprinkler", "entropy(S)", each, True) for each in ["0.881 bits", "0.611 nats", "0.881 比特"]),
        ("sprinkler", "entropy(S)", "0.611 bits", False),
        ("burglary", "model", "B, E -> A; A -> J, M", True),
        ("student", "cpdag", "D->G, I->G, G->L, I<->S", True),
        ("burglary", "reverse(B -> A)", "A->B, E->A, E->B, A->J, A->M, J<->M", False),
        ("a -> b -> c", "equivalence_class", "3: a->b->c, a->b<-c, a<-b<-c", False),
        ("a -> b -> c", "equivalence_class", "3: a->b->c, a<-b->c, a<-b<-c", True),
        (every_question.SQUARE, "pairwise_markov", "(a ⊥ c | b, d), (b ⊥ d | rest)", True),
        (every_question.SQUARE, "sum_out(a)", "b - d, b - c, c - d", True),
        ("A -> B -> C", CONTRACTION, "P(A, B, C) = P(A | B, C) P(B, C)\n= P(A | C) P(B, C)\n= P(A) P(B, C)", True),
        ("A -> B -> C", CONTRACTION, "Yes.\nP(A, B, C) = P(A) P(B) P(C)", False),
    ],
)
def test_answers_as_students_type_them(model, question, answer, is_right):
    require = "reason" if question == CONTRACTION else None
    assert bool(symbpgm.check(every_question.model(model), question, answer, require=require)) == is_right


@pytest.mark.parametrize("graph", ["R -> S", "Edges: R -> S", "P(R, S) = P(R) P(S | R)", ""])
def test_tables_for_a_story_may_follow_its_graph(graph):
    lawn = symbpgm.loads(
        "variables: {R: [t, f], S: [t, f]}\nconditionals: {P(R=t): 0.2, P(S=t | R): {t: 0.01, f: 0.4}}"
    )
    entries = "P(R=t) = 0.2\nP(S=t | R=t) = 0.01\nP(S=t | R=f) = "
    assert symbpgm.check(lawn, "model(tables)", f"{graph}\n{entries}0.4").verdict == "correct"
    assert symbpgm.check(lawn, "model(tables)", f"{graph}\n{entries}0.5").diagnoses == ["wrong-entry"]
