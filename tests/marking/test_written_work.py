"""The notation of work on paper and in textbooks. Each text is tried with a true part and with a false one."""

import every_question
import pytest

import symbpgm

SMART = "student", "P(I=high | S=high)"
GRADE = "student", "P(G)"
FILTER = "umbrella", "filter(t, f)"
PARAMETERS = "student", "parameters"

NUMBERED_LINES = [
    (SMART, "①0.3×0.8=0.24\n②0.24+0.035=0.275\n答案：{}", "①/②", "②/①"),
    (SMART, "(1) 0.3*0.8 = 0.24\n(2) 0.7*0.05 = 0.035\n{}/((1)+(2)) = 0.873", "(1)", "(2)"),
    (SMART, "0.3*0.8 = 0.24 (1)\n0.24+0.035 = {} (2)\n0.24/0.275 = 0.873", "0.275", "0.1375"),
    (SMART, "0.24/0.275={}③", "0.873", "0.783"),
    (GRADE, "①A：0.362②B：{}③C：0.3496", "0.2884", "0.2848"),
    (SMART, "0.3*0.8 = 0.24\n/ {} = 0.873", "0.275", "0.24"),
]
ORDERS_OF_STATES = [
    (GRADE, "P(G) = [0.3496, 0.2884, 0.362] for {}", "C, B, A", "A, B, C"),
    (GRADE, "P(G) = [{}] for C, B and A respectively", "0.3496, 0.2884, 0.362", "0.362, 0.2884, 0.3496"),
    (GRADE, "P(G)=（{}），分别对应C、B、A", "0.3496，0.2884，0.362", "0.362，0.2884，0.3496"),
    (GRADE, "P(G) = {}", "0.362, 0.2884, 0.3496", "0.2884, 0.362, 0.3496"),
    (("student", "P(I | S=high)"), "high: 0.24\nlow: 0.035\nnormalize: ({})", "0.873, 0.127", "0.783, 0.217"),
    (SMART, "high: 0.24, low: 0.035, so {}: 0.873", "high", "low"),
]
ONE_ENTRY = [
    (FILTER, "P(R2=t | U1=t) = 0.627\nP(R2=f | U1=t, U2=f) = {}", "0.826", "0.373"),
    (FILTER, "P(R2=t | {0}) = 0.174\nP(R2=f | {0}) = 0.826", "U1=t, U2=f", "U1=t"),
    (FILTER, "{} the update, P(rain) = 0.174", "After", "Before"),
    (FILTER, "{}下雨的概率是0.174", "第二天", "昨天"),
]
REMARKS = [
    (SMART, "0.873 (sensitivity {})", "0.8", "0.95"),
    (SMART, "0.873, with a likelihood ratio of {}", "16", "7"),
    (SMART, "{}是0.873", "后验", "似然"),
    (PARAMETERS, "G{}个，共十五个。", "八", "十二"),
    (PARAMETERS, "D1个，I1个，G{}个，S2个，L3个，共15个。", "8", "12"),
    (("student", "blanket(I)"), "The blanket is {}. D is a co-parent.", "{G, S, D}", "{G, S}"),
]
MATRICES = [
    (
        ("umbrella", "predict(R3 | t, t)"),
        "[[0.7, 0.3], [0.3, 0.7]] * [{}] = [0.653, 0.347]",
        "0.883, 0.117",
        "0.8, 0.2",
    ),
]
TEXTBOOKS = [
    (("student", "P(S)"), "P(S) = Σ_I φ_I(I) {} = (0.725, 0.275)", "φ_S(S, I)", "φ_L(L, G)"),
    (("student", "P(S)"), "Pr(S) = Σ_I Θ_I {} = (0.725, 0.275)", "Θ_{S|I}", "Θ_{S|G}"),
    (FILTER, "p(z_1 | x_1) = ({})\np(z_2 | x_{{1:2}}) = (0.174, 0.826)", "0.818, 0.182", "0.627, 0.373"),
    (FILTER, "α(z_1) = ({})\np(z_2 | x_1, x_2) = (0.174, 0.826)", "0.45, 0.1", "0.1, 0.45"),
]


@pytest.mark.parametrize(
    ("problem", "text", "true", "false"), NUMBERED_LINES + ORDERS_OF_STATES + ONE_ENTRY + REMARKS + MATRICES + TEXTBOOKS
)
def test_the_true_one_is_accepted_and_the_false_one_is_not(problem, text, true, false):
    name, question = problem
    verdict = symbpgm.check(every_question.model(name), question, text.format(true))
    assert verdict.accepted, verdict.feedback
    assert not symbpgm.check(every_question.model(name), question, text.format(false)).accepted


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (SMART, "high: 0.24, low: 0.035, so (0.873, 0.127)"),
        (("burglary", "P(B=t | J=t, M=t)"), "b: 0.00059224\nPr(e) = .0020841\nPr(b | e) = .00059224/.0020841 ≈ .2842"),
    ],
)
def test_right_work_that_is_not_understood_is_not_called_wrong(problem, text):
    name, question = problem
    assert symbpgm.check(every_question.model(name), question, text).verdict != "incorrect"
