"""Answers in sentences, tables and pasted output. The texts are model-written and model-labelled."""

import every_question
import pytest

import symbpgm

CALLS = "burglary", "P(B=t | J=t, M=t)"
CALLS_TABLE = "burglary", "P(B | J=t, M=t)"
WET = "sprinkler", "P(R=t | W=t)"
GRADE = "student", "P(G | I=high)"
PAIR = "burglary", "P(A | B)"
COUNT = "student", "parameters"
NORMAL = "noisy-sensor", "P(x | y=2, S=sound)"
OPENED = "burglary", "B ⊥ E | J"
SHIELDED = "burglary", "J ⊥ M | A"
BLANKET = "sprinkler", "blanket(S)"
MORAL = "student", "moralize"
SQUARE = "a -- b -- c -- d -- a", "triangulate"
LIKELIEST = "sprinkler", "mpe(W=t)"
FORMULA = "(a | b) & (~a | c)", "satisfiable"


def check(problem, answer, **options):
    name, question = problem
    return symbpgm.check(every_question.model(name), question, answer, **options)


def cases(table):
    return [pytest.param(problem, answer, id=answer[:50]) for problem, answers in table for answer in answers]


RIGHT = [
    (
        CALLS,
        [
            "0.2841718353643929",
            "0·284",
            "2.84e–1",
            "2.84 e-1",
            "28.4 percent",
            "百分之二十八点四",
            "- 0.284",
            "1. 0.284",
            "0.2841…",
            "It isn't 0.716, it's 0.284.",
            "Not 0.001 (that is the prior) but 0.284",
            "0.284, i.e. roughly 0.3",
            "The prior is 0.001 and the posterior is 0.284.",
            "P(b | j, m) is about 0.284, so there is probably no burglary.",
            "P(b|j,m) = 0.284 and P(¬b|j,m) = 0.716",
            "No burglary has probability 0.716, so a burglary has 0.284.",
            "The probability of a burglary is 0.284. The alarm itself has probability 0.761.",
            "Dividing 0.00059224 by 0.0020841 gives 0.284 (3 s.f.)",
            "α = 1/0.002084\nP(b | j, m) = α · 0.000592 ≈ 0.284",
            "P(b | j, m) = α P(b, j, m) = α × 0.00059224 = 0.284",
            "P(burglary | John calls, Mary calls) = 0.284",
            "## Answer\n\n0.284",
            "```\n>>> posterior['t']\nnp.float64(0.28417183536439294)\n```",
            "0.284\nCheck: 0.284 + 0.716 = 1",
            "Name: 2026001, Problem 3(b)\nAnswer: 0.284",
            "P(J=t | B=t) = 0.94*0.9 + 0.06*0.05 = 0.849\nIn the end I get 0.284.",
            "先验只有0.001，但后验概率是0.284。",
        ],
    ),
    (
        CALLS_TABLE,
        [
            "| f | t |\n|---|---|\n| 0.716 | 0.284 |",
            "| P | B |\n|---|---|\n| 0.716 | f |\n| 0.284 | t |",
            "0.716 and 0.284 for false and true respectively",
            "(f, t) = (0.716, 0.284)",
            "The posterior is 0.284 for a burglary and 0.716 for no burglary.",
            "[0.28417184 0.71582816]",
            "+------+----------+\n| B    |   phi(B) |\n+======+==========+\n| B(t) |   0.2842 |\n+------+----------+\n| B(f) |   0.7158 |",
            "t   592242590/2084100239 ≈ 0.2842\nf   1491857649/2084100239 ≈ 0.7158",
        ],
    ),
    (PAIR, ["t   t   0.94002\nt   f   0.05998\nf   t   0.001578\nf   f   0.998422"]),
    (GRADE, ["A: 74%, B: 16.8%, C: 9.2%", "P(G=C | I=high) = 0.092\nP(G=A | I=high) = 0.74\nP(G=B | I=high) = 0.168"]),
    (WET, ["P(r | w) ∝ P(r) P(w | r) = 0.4581\nP(¬r | w) ∝ 0.189\nP(r | w) = 0.4581/(0.4581 + 0.189) = 0.708"]),
    (
        COUNT,
        [
            "fifteen",
            "P(D): 1, P(I): 1, P(G | I, D): 8, P(S | I): 2, P(L | G): 3\nTotal: 15",
            "15 (the full joint needs 47)",
        ],
    ),
    (NORMAL, ["N(1, 0.5)", "μ = 1, σ² = 1/2", "mean 1, precision 2", "N(mean=1, sd=0.707)", "exp(-(x-1)^2)/sqrt(pi)"]),
    (
        OPENED,
        [
            "Are B and E independent given J? No.",
            "B and E are marginally independent, but given J they become dependent.",
            "B ⊥ E | J does not hold",
            "Independent: no",
            "It is false that they are independent.",
            "We cannot conclude that they are independent.",
            "不独立",
        ],
    ),
    (
        SHIELDED,
        ["There is no open trail and they are independent.", "Yes. Without A they would be dependent.", "They are."],
    ),
    (
        BLANKET,
        ["Its parent C, its child W, and W's other parent R.", "C, W and R, but not S itself", "MB(S) = {C, R, W}"],
    ),
    (MORAL, ["D and I share the child G, so connect D and I.", "Add D-I but not G-S.", "连接 D 和 I"]),
    (SQUARE, ["The cycle a-b-c-d-a has no chord, so add a-c.", "one chord between b and d"]),
    (LIKELIEST, ["Cloudy, the sprinkler is off, and it rains.", "C=t, S=f, R=t with probability 0.324", "c, ¬s, r"]),
    (FORMULA, ["Yes: a = c = 1.", "sat, (a, b, c) = (0, 1, 0)", "Yes, b is true and a is false."]),
    (("burglary", "separator(B; A)"), ["There is no such set, as they are adjacent.", "None"]),
    (("burglary", "cliques"), ["The maximal cliques are {A, B, E}, {A, J} and {A, M}."]),
    (("burglary", "marginals(| J=t, M=t, A=t)"), ["P(E=t | J=t, M=t, A=t) = 0.231\nP(B=t | J=t, M=t, A=t) = 0.374"]),
    (("variables: {x: real}\nenergy: {E(x): x}", "Z"), ["The integral diverges.", "Z = ∞"]),
    (
        ("variables: {x: real, y: real}\nparameters: {r: real}\nenergy: {'E(x, y)': x^2 + y^2 + 2*r*x*y}", "Z"),
        ["pi/sqrt(1-r^2)"],
    ),
    (("sprinkler", "gibbs(C | S=t, R=f, W=t)"), ["P(C | S=t, R=f, W=t) = (0.048, 0.952)"]),
]

NOT_TO_ACCEPT = [
    (
        CALLS,
        [
            "The answer is not 0.284",
            "It can't be 0.284.",
            "I don't think it's 0.284",
            "0.284 is wrong",
            "0.284. Just kidding.",
            "0.284. No.",
            "0.284, I think not",
            "Anything but 0.284",
            "Everything except 0.284",
            "more than 0.284",
            "< 0.284",
            "at most 0.284",
            "twice 0.284",
            "one minus 0.284",
            "0.284 squared",
            "The prior is 0.284.",
            "The probability of no burglary is 0.284.",
            "P(B=f | J=t, M=t) = 0.284",
            "P(J=t, M=t | B=t) = 0.284",
            "maybe 0.284",
            "0.284?",
            "0.284 (not sure)",
            "0.716 or 0.284",
            "0.716\n0.284",
            "It is 0.716. It is 0.284.",
            "Option A: 0.716\nOption B: 0.284",
            "between 0.2 and 0.284",
            "0.284, although my calculator insists on 0.5",
            "0.284\nFinal answer: \\frac{1}{",
            "0.284\nSo the result is 0.5 +* 2",
            "The prior is 0.4, and the posterior is 0.284.",
            "P(B=t) = 0.01\nP(B=t | J=t, M=t) = 0.284",
            "2 + 2 = 5, so 0.284",
            "0.284 ± 0.5",
            "不是0.284",
            "0.284 是错的",
            "也许是0.284",
        ],
    ),
    (
        CALLS_TABLE,
        [
            "| f | t |\n|---|---|\n| 0.284 | 0.716 |",
            "(f, t) = (0.284, 0.716)",
            "0.284 for no burglary and 0.716 for a burglary",
            "not <0.284, 0.716>",
            "<0.716, 0.284> or <0.284, 0.716>",
            "t: 0.716 or 0.284, f: 0.716",
            "t: 0.284",
        ],
    ),
    (
        NORMAL,
        ["mean 1/2, variance 1", "mean 1", "N(1, 2) or N(1, 1/2)", "mean 1, variance 1/2, standard deviation 1/2"],
    ),
    (
        OPENED,
        [
            "No, they are independent.",
            "They are not dependent.",
            "maybe no",
            "No? Yes?",
            "No idea",
            "No, because there is an edge B -> E.",
            "No, A is a common cause.",
            "No, since A is observed.",
        ],
    ),
    (BLANKET, ["not C, R, W", "C, W, and maybe R", "C, R, W and Snow", "C, R or W", "{C, R, W, S}"]),
    (MORAL, ["Add D-I or G-S", "D and I should not be connected", "Add D-I and G-S", "Remove D-I"]),
    (
        LIKELIEST,
        ["not C=t, S=f, R=t", "C=t, S=f, R=t or C=f, S=t, R=f", "C=t and R=t", "C=t, S=f, R=t with probability 0.9"],
    ),
    (FORMULA, ["Yes: a = 1, b = 1, c = 0", "Yes, (a, b, c) = (0, 0, 1)"]),
]


@pytest.mark.parametrize(("problem", "answer"), cases(RIGHT))
def test_a_right_answer_is_accepted(problem, answer):
    verdict = check(problem, answer)
    assert verdict.accepted, verdict.feedback


@pytest.mark.parametrize(("problem", "answer"), cases(NOT_TO_ACCEPT))
def test_a_wrong_denied_or_hedged_answer_is_not_accepted(problem, answer):
    verdict = check(problem, answer)
    assert not verdict.accepted, verdict.feedback


@pytest.mark.parametrize(
    ("problem", "work", "line"),
    [
        (
            WET,
            "P(r, w) = 0.4581\nP(¬r, w) = 0.289\nP(w) = 0.4581 + 0.289 = 0.7471\nP(r | w) = 0.4581/0.7471 = 0.613",
            2,
        ),
        (WET, "P(R, w) = (0.4581, 0.289)\nP(R | w) = (0.613, 0.387)\nP(r | w) = 0.613", 1),
        (WET, "N = 0.5 * 0.9162 = 0.4851\nD = P(w) = 0.6471\nP(r | w) = N/D = 0.750", 1),
        (("hidden-cause", "P(R2=1 | H=1)"), "P(R2=1) = 1/2\nP(H=1) = 1/2\nP(R2=1 | H=1) = 7/10", 1),
    ],
)
def test_a_slip_is_charged_once(problem, work, line):
    verdict = check(problem, work)
    assert [mark.line for mark in verdict._marks if mark.status == "wrong"] == [line], verdict.feedback


@pytest.mark.parametrize(
    ("problem", "answer", "read_as"),
    [
        (CALLS, "I get about 0.284", "P(B=t | J=t, M=t) ≈ 0.284"),
        (CALLS_TABLE, "no burglary 0.7, burglary 0.3", "P(B=t | J=t, M=t) ≈ 0.3, P(B=f | J=t, M=t) ≈ 0.7"),
        (OPENED, "they are dependent", "no"),
        (BLANKET, "rain and wet grass", "{R, W}"),
        (MORAL, "marry D and I", "D — I"),
        (CALLS, "see the photo", "giving no answer"),
    ],
)
def test_a_verdict_says_what_was_understood(problem, answer, read_as):
    verdict = check(problem, answer)
    assert verdict.read_as == verdict.to_dict()["read_as"] == read_as
    assert f"Read as {read_as}." in verdict.feedback
