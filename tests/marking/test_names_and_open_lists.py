"""A right value under another quantity's name, a rival under its own, and a right list that goes on in words."""

import every_question
import pytest

import symbpgm

RATE = "sprinkler", "acceptance_rate(W=t)"
MESSAGE = "burglary", "message(f_J -> A | J=t)"
INFORMATION = "sprinkler", "mutual_information(C; R)"
RAIN = "sprinkler", "P(R=t | S=t)"
BURGLARY = "burglary", "P(B=t | J=t, M=t)"
FACTORS = "P(D)P(I)P(G|D,I)P(S|I)P(L|G)"


def check(problem, text):
    name, question = problem
    return symbpgm.check(every_question.model(name), question, text)


@pytest.mark.parametrize(
    ("problem", "text", "right", "wrong"),
    [
        (INFORMATION, "The {} is 0.1927", "mutual information", "conditional entropy"),
        (INFORMATION, "{}为0.1927", "互信息", "条件熵"),
        (("oil-wildcatter", "vpi(Oil)"), "The {} is 32.5", "VPI", "MEU"),
        (RATE, "P(W=t) = 0.6471, so the acceptance rate is {}", "0.6471", "0.3529"),
        (MESSAGE, "(0.9, 0.05), so the message is {}", "(0.9, 0.05)", "(1, 1)"),
        (MESSAGE, "(0.9, 0.05). Answer: {}", "(0.9, 0.05)", "0.95"),
        (("student", "parameters"), "1+1+8+2+3 = 15{}", "", ", minus 1 for normalization = 14"),
        (("student", "blanket(I)"), "D, G, S and {}", "nothing else", "their children"),
        (("student", "moralize"), "Add D -- I and {} the arrows", "drop", "keep"),
        (("student", "moralize"), "D -- I{}", "", ", and likewise G and S"),
        (("student", "immoralities"), "{}D -> G <- I", "", "for example "),
        (("student", "junction_tree"), "{{S,I}} -[{}]- {{D,I,G}} -[G]- {{G,L}}", "I", "S"),
        (("student", "factorization"), "P({}) = " + FACTORS, "D,I,G,S,L", "L"),
        (("a -- b -- c -- d -- a", "separator(a; c)"), "{{b{}d}}", ", ", "} and {"),
        (("burglary", "B _|_ E"), "Yes{}", "", ", if A is observed"),
        (("burglary", "J _|_ M | A"), "Yes, {}", "if A is observed", "sometimes"),
        (("hidden-cause", "log_marginal(S1=1)"), "-0.821 {}", "nats", "bits"),
        (BURGLARY, "P(B|J,M) = {} ≈ 2/7", "0.284", "0.294"),
        (BURGLARY, "α = 1/0.002084 = {}\nP(B|J,M) = 0.284", "480", "408"),
    ],
)
def test_only_the_right_one_is_accepted(problem, text, right, wrong):
    assert check(problem, text.format(right)).accepted
    assert not check(problem, text.format(wrong)).accepted


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (RAIN, "多云时：P(S)=0.1，P(R)=0.8\n晴天时：P(S)=0.5，P(R)=0.2\nP(R|S)=0.09/0.3=0.3"),
        (RAIN, "Attempt 1 (abandoned):\nP(S) = 0.1 + 0.5 = 0.6\nAttempt 2:\nP(S) = 0.3\nP(R|S) = 0.3"),
        (RAIN, "1 P(S) = 0.3\n2 P(R,S) = 0.09\n3 P(R|S) = 0.3"),
        (RAIN, "log(0.09) = -1.046\nP(R|S) = 0.3"),
        (("sprinkler", "independent(S; R)"), "Independence requires:\nP(S,R) = P(S)P(R)\nLHS = 0.09, RHS = 0.15\nNo."),
        (("oil-wildcatter", "meu"), "MEU = 32.5 - 10 = 22.5 thousand"),
        (("ising", "Z"), "Z = 12 + 4cosh(4J)\nCheck J=0:\nZ = 16"),
        (("diagnostic-test", "P(D=yes | T=pos)"), "P(T=pos) = ps + (1-p)(1-c)\nP(D=yes|T=pos) = ps/P(T=pos)"),
    ],
)
def test_a_line_that_may_be_meant_otherwise_is_not_called_wrong(problem, text):
    assert check(problem, text).verdict != "incorrect"


def test_a_plain_slip_beside_a_right_result_is_called_wrong():
    verdict = check(RAIN, "P(S=t) = 0.6\nP(R=t | S=t) = 0.3")
    assert (verdict.verdict, verdict.first_wrong_line) == ("incorrect", 1)


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (("student", "P(G=A)"), "low: 0.2\nhigh: 0.74\nWeighting by P(I): 0.7*0.2 + 0.3*0.74 = 0.362"),
        (("burglary", "B _|_ E | M"), "For d-separation every trail has to be blocked. B → A ← E is active."),
        (("umbrella", "predict(R2 | t)"), "f = [9/11, 2/11]\nT = [[0.7, 0.3], [0.3, 0.7]]\nf T = [0.627, 0.373]"),
    ],
)
def test_what_is_only_worked_with_is_not_taken_for_a_claim(problem, text):
    assert check(problem, text).verdict != "incorrect"


def test_the_one_member_too_many_is_not_named():
    feedback = check(("student", "blanket(I)"), "{G, S, D, L}").feedback
    assert "One of these" in feedback
    assert "L does not" not in feedback


def test_cases_that_are_added_without_their_weights_are_told_so():
    verdict = check(("sprinkler", "P(R=t)"), "P(R=t) = P(R=t | C=t) + P(R=t | C=f) = 0.8 + 0.2 = 1")
    assert "strata-unweighted" in verdict.diagnoses
    assert "independent" not in verdict.feedback
