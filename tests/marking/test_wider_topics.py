"""Answers on families, Markov chains, information, decisions, causes and Gaussians."""

import every_question
import pytest

import symbpgm

COIN = """
plates: {i: n}
variables: {theta: "interval(0, 1)", x_i: [0, 1]}
conditionals:
  P(theta): beta(2, 2)
  P(x_i | theta): bernoulli(theta)
"""
RING = """
markov_chain:
  steps: 5
  state: {S: [A, B, C]}
  initial: [1, 0, 0]
  transition: {A: [0, 1, 0], B: [0, 0.5, 0.5], C: [0.5, 0, 0.5]}
"""
TRAP = """
markov_chain:
  steps: 5
  state: {S: [home, pub, jail]}
  initial: [1, 0, 0]
  transition: {home: [0.5, 0.5, 0], pub: [0.5, 0, 0.5], jail: [0, 0, 1]}
"""
PAIR = """
variables: {Heat: real, Reading: real}
conditionals:
  P(Heat): normal(20, 4)
  P(Reading | Heat): normal(Heat + 1, 1)
"""
WALK = """
kalman:
  prior: [0, 1]
  transition: [1, 4]
  emission: [1, 1]
"""
BIASED = """
variables: {X: [0, 1], Y: [0, 1]}
parameters: {p: probability}
conditionals:
  P(X): [1 - p, p]
  P(Y | X): {0: [0.8, 0.2], 1: [0.1, 0.9]}
"""
FAIR = "variables: {X: [0, 1, 2]}\nconditionals:\n  P(X): [0.5, 0.25, 0.25]\n"
TOSSES = COIN, "posterior(theta | x=(1, 1, 0, 1, 1))"
DIAMOND = "A -> B -> D, A -> C -> D, D -> E"
FRONT = "X -> M -> Y, X <-> Y"


def check(problem, answer, **options):
    source, question = problem
    model = symbpgm.loads(source) if "\n" in source else every_question.model(source)
    return symbpgm.check(model, question, answer, **options)


@pytest.mark.parametrize(
    ("problem", "text", "true", "false"),
    [
        (TOSSES, "Beta(6, 3), since there are {} heads and 1 tail", "4", "3"),
        ((COIN, "expectation(theta | x=(1, 1, 0, 1, 1))"), "2/3. The prior mean is {}.", "1/2", "1/3"),
        ((COIN, "variance(theta | x=(1, 1, 0, 1, 1))"), "{} = 1/45", "variance", "sd"),
        ((WALK, "filter(2.5)"), "N(25/12, 5/6). The Kalman gain is {}.", "5/6", "0.2"),
        ((PAIR, "posterior(Heat, Reading)"), "({}) ~ N([20, 21], [[4, 4], [4, 5]])", "Heat, Reading", "Reading, Heat"),
        ((PAIR, "posterior(Heat, Reading)"), "mean [20; 21], covariance [4 4; 4 {}]", "5", "4"),
        ((RING, "stationary"), "pi_A = {} pi_C\n(0.2, 0.4, 0.4)", "0.5", "2"),
        ((RING, "hitting_time(A -> C)"), "h_B = 1 + {} h_B, so h_B = 2\nh_A = 1 + h_B = 3", "0.5", "0.25"),
        ((TRAP, "irreducible"), "No, {} is absorbing.", "jail", "pub"),
        ((TRAP, "irreducible"), "不是，{}是吸收态", "jail", "pub"),
        ((FAIR, "entropy(X)"), "1.5 {}", "bits", "nats"),
        ((FAIR, "entropy(X)"), "1.04 nats ({} bits)", "1.5", "1.2"),
        (("umbrella", "hitting_time(t -> f)"), "3{}", "⅓", "⅔"),
        (("oil-wildcatter", "meu"), "22.5. Without the test it would be {}.", "20", "25"),
        (("kidney-stones", "P(Success=t | do(Surgery=open))"), "0.8325 by the {} formula", "back-door", "front-door"),
        ((FRONT, "adjustment_sets(X; Y)"), "None{}", "", ", so the effect is not identifiable"),
        ((DIAMOND, "polytree"), "No, it has {} cycle", "an undirected", "a directed"),
        (
            ("burglary", "message(A -> f_A | J=t, M=f)"),
            "The message from {} is (0.27, 0.0495).",
            "A to f_A",
            "f_A to A",
        ),
        (
            ("sprinkler", "separated(C; W | S, R)"),
            "Yes.{}",
            " No path is open.",
            " But there is still a path that is not blocked.",
        ),
    ],
)
def test_the_true_wording_is_accepted_and_the_false_one_is_not(problem, text, true, false):
    assert check(problem, text.format(true)).accepted
    assert not check(problem, text.format(false)).accepted


@pytest.mark.parametrize(
    ("problem", "sound", "unsound"),
    [
        ((TRAP, "irreducible"), "No: home cannot be reached from jail.", "No: pub cannot be reached from home."),
        ((RING, "irreducible"), "Yes: A -> B -> C -> A.", "Yes: A -> C -> B -> A."),
        (
            (RING, "reversible"),
            "No: A -> B is possible, but B -> A is not.",
            "No: A -> C is possible, but C -> A is not.",
        ),
        ((DIAMOND, "polytree"), "No: A - B - D - C - A is a loop.", "No: A - B - C - A is a loop."),
    ],
)
def test_a_required_reason_is_held_against_the_model(problem, sound, unsound):
    assert check(problem, sound, require="reason").accepted
    assert not check(problem, unsound, require="reason").accepted


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        ((PAIR, "posterior(Heat, Reading)"), "(Reading, Heat) ~ N([21, 20], [[5, 4], [4, 4]])"),
        ((PAIR, "posterior(Heat, Reading)"), "Heat ~ N(20, 4), Reading ~ N(21, 5), Cov = 4"),
        ((WALK, "filter(2.5)"), "N(2.083, 0.913) (mean, sd)"),
        ((BIASED, "solve_for(p; P(Y=1) = 0.95)"), "No solution, because P(Y=1) is at most 0.9"),
    ],
)
def test_a_right_answer_that_may_be_misread_is_not_called_wrong(problem, text):
    assert check(problem, text).verdict != "incorrect"


def test_a_proof_may_end_in_the_name_of_a_side():
    proof = "LHS = P(A,B,C)/P(A,B)\n= P(A)P(B|A)P(C|B)/[P(A)P(B|A)]\n= P(C|B) = RHS"
    assert check(("A -> B -> C", "holds(P(C | A, B) = P(C | B))"), proof, require="reason").accepted


def test_a_fitted_value_under_the_name_of_another_entry_is_not_accepted():
    graph = symbpgm.loads("variables: {Label: [spam, ham], Offer: [yes, no]}\ngraph: [Label -> Offer]")
    rows = [{"Label": "spam", "Offer": each} for each in ("yes", "yes", "yes", "no")]
    verdicts = [
        symbpgm.check(graph, "fit(Offer=yes | Label=spam)", f"P(Offer={state} | Label=spam) = 3/4", data=rows).accepted
        for state in ("yes", "no")
    ]
    assert verdicts == [True, False]
