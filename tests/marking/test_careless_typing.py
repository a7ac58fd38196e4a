"""Slips of the finger, and commas and capitals that are left out, change no verdict."""

import re

import every_question
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symbpgm

# A model and a question, with a right answer and one that is wrong or has a false reason.
PROBLEMS = [
    ("student", "blanket(I)", "grade, difficulty and SAT", "grade, letter and SAT"),
    ("sprinkler", "mpe(W=t)", "cloudy, raining, sprinkler off", "cloudy, raining, sprinkler on"),
    (
        "burglary",
        "J ⊥ M | A",
        "Separated, because A is an observed fork",
        "Separated, because A is an observed collider",
    ),
    ("student", "separated(D; S)", "Yes, they are independent", "Yes, they are dependent"),
    ("burglary", "P(B=t | A=t, E=t)", "The probability is 0.33 percent", "The probability is 0.0033 percent"),
    ("coin", "posterior(theta | x=(1, 0, 1))", "The posterior is Beta(a+2, b+1)", "The posterior is Beta(a+1, b+2)"),
]


def check(name, question, answer):
    return symbpgm.check(every_question.model(name), question, answer)


@st.composite
def mistyped(draw, text):
    """With two inner letters of a long word swapped, or one of them doubled or left out."""
    word = draw(st.sampled_from(list(re.finditer("[A-Za-z]{6,}", text))))
    place = draw(st.integers(word.start() + 1, word.end() - 3))
    one, other = text[place : place + 2]
    return text[:place] + draw(st.sampled_from([other + one, one + one + other, other])) + text[place + 2 :]


@settings(max_examples=150)
@given(st.sampled_from(PROBLEMS), st.data())
def test_a_mistyped_word_makes_no_verdict_unfair(problem, data):
    name, question, right, wrong = problem
    assert check(name, question, data.draw(mistyped(right))).verdict != "incorrect"
    assert not check(name, question, data.draw(mistyped(wrong))).accepted


@pytest.mark.parametrize(
    ("name", "question", "answer"),
    [
        ("student", "blanket(I)", "gade, SAT score and diffiuclty"),
        ("student", "P(I=high | S=high)", "prob the studnet is smart given high sat is 0.8727"),
        ("student", "P(I=high | G=C, D=hard)", "0.109, for a tough course"),
        ("student", "P(I=high | S=high)", "abt 0.87, more then the prior thx"),
        ("sprinkler", "P(S, R)", "-s-r 0.29\n-s+r 0.41\n+s-r 0.21\n+s+r 0.09"),
        ("student", "P(G)", "a 36.2% b 28.84% c 34.96%"),
        ("ising", "Z", "z = 4cosh(4j) + 12"),
        ("student", "parameters", "Fifteen versus 47 for the full joint"),
        ("burglary", "P(B=t | J=t, M=t)", "0.248……不对 抄错了 应该是0.284"),
        (
            "burglary",
            "P(E=t | J=t, M=t)",
            "I first got 0.284 but that was the burglary one For the earthquake it is 0.176.",
        ),
        ("burglary", "J ⊥ M | A", "Yep once you know the alarm they are independent"),
        ("student", "separated(D; S | L)", "不是 d-分离的"),
        ("four-friends", "map(A, B)", "Alice 0 Bob 1"),
        ("four-friends", "cliques", "AB BC CD DA"),
        ("a -> d, b -> d, c -> d", "moralize", "new edges: ab bc ac"),
        ("sprinkler", "mpe(W=t)", "(+c -s +r) with joint 0.324"),
        ("umbrella", "viterbi(t, t, f)", "rain rain dry"),
        ("umbrella", "viterbi(t, t, f)", "best path = [ True  True False]"),
    ],
)
def test_a_hasty_right_answer_is_accepted(name, question, answer):
    verdict = check(name, question, answer)
    assert verdict.accepted, verdict.feedback


@pytest.mark.parametrize(
    ("name", "question", "answer"),
    [
        ("diagnostic-test", "P(D=yes | T=pos)", "ps/(ps+(1-p)(1-c)) which simplifies to s"),
        ("sprinkler", "P(S=t | W=t)", "I had 0.43 at first but that's the wrong row It's 0.57."),
        ("student", "separated(D; I | L)", "No they are d-separated given L."),
        ("umbrella", "P(R1=t | U1=t, U2=t)", "If this is filtering 0.818. If its smoothing 0.883."),
        ("umbrella", "viterbi(f, t, f)", "f t f just follows the umbrella"),
        ("sprinkler", "P(R=t | S=t)", "0.3 bc rain and sprinkler are indep"),
        ("sprinkler", "P(R=t | W=t)", "0.708 比 先验 低"),
        ("burglary", "P(B=t | J=t, M=t)", "0.284 is the chance they both call when theres a burglary"),
        ("four-friends", "A ⊥ C | B, D", "no conditioning on B and D opens the colliders"),
        ("noisy-sensor", "expectation(y^2 | S=sound)", "e[y^2] = (e[y])^2 = 0"),
        ("sprinkler", "parents(W)", "S and R. Such graphs are trees."),
    ],
)
def test_haste_hides_no_fault(name, question, answer):
    assert not check(name, question, answer).accepted


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("P(S=t or R=t)", "P(S=t) = 0.3 P(R=t) = 0.5\n0.3 + 0.5 − 0.09 = 0.71"),
        ("separated(C; W | S)", "no of C->S->W and C->R->W only one is blocked"),
        ("separated(S; R | C)", "yes C is a fork W a collider both trails blocked"),
        ("separated(S; R | C, W)", "No. C closes the top path, however S -> W <- R is head-to-head at W."),
    ],
)
def test_what_runs_together_is_not_called_wrong(question, answer):
    assert check("sprinkler", question, answer).verdict != "incorrect"
