"""A number beside a right answer is held against what its words call it. Each false one is elsewhere in the model."""

import every_question
import pytest

import symbpgm

SMART = "student", "P(I=high | S=high)"
BURGLARY = "burglary", "P(B=t | J=t, M=t)"
TEST = "diagnostic-test", "P(D=yes | T=pos)"
SENSOR = "noisy-sensor", "P(x | y=2, S=sound)"
WEIGHT = "sprinkler", "weight(C=t, R=t | S=t, W=t)"

STEPS = [
    (SMART, "The prior is {} and the likelihood is 0.8, so the posterior is 0.873.", "0.3", "0.7"),
    (SMART, "The prior is 0.3 and the likelihood is {}, so the posterior is 0.873.", "0.8", "0.95"),
    (SMART, "Numerator {}, denominator 0.275, answer 0.873.", "0.24", "0.035"),
    (SMART, "The likelihood ratio is {}, and the posterior is 0.873.", "16", "4"),
    (SMART, "先验为 {}，似然为 0.8，后验为 0.873。", "0.3", "0.7"),
    (SMART, "0.24/0.275 ≈ 0.873。分母 0.275 即{}。", "证据的概率", "智力高的先验概率"),
    (SMART, "Prior odds high : low = {}, so the probability is 0.873.", "3 : 7", "7 : 3"),
    (
        ("umbrella", "filter(t, t)"),
        "The prediction for day 2 is {}, and the update gives <0.883, 0.117>.",
        "0.627",
        "0.818",
    ),
    (
        ("umbrella", "smooth(R1 | t, t)"),
        "Forward <0.818, 0.182>, backward {}, so <0.883, 0.117>.",
        "<0.69, 0.41>",
        "<0.41, 0.69>",
    ),
    (("umbrella", "predict(R3 | t, t)"), "0.653 for rain. Further out, the forecast drifts towards {}.", "0.5", "0.7"),
    (
        ("ising", "P(s1=1, s2=1, s3=1, s4=1)"),
        "That state has energy {}.\nP = exp(4J)/(2exp(4J) + 2exp(-4J) + 12)",
        "-4J",
        "4J",
    ),
    (TEST, "sp/(sp + (1-c)(1-p)), where {} is the sensitivity.", "s", "c"),
    (TEST, "sp/(sp + (1-c)(1-p)), where {} is the false positive rate.", "1-c", "1-s"),
    (TEST, "sp/(sp + (1-c)(1-p)). The denominator is {}.", "P(T=pos)", "P(D=yes)"),
]
CHANCES = [
    (SMART, "0.873. A high SAT has probability {} for a student of low intelligence.", "0.05", "0.2"),
    (SMART, "0.873, because only {} of low-intelligence students get a high SAT.", "5%", "20%"),
    (BURGLARY, "About 0.284. John calls {} of the time when the alarm rings.", "90%", "70%"),
    (BURGLARY, "0.284, although the chance of an earthquake is {}.", "0.002", "0.001"),
    (
        ("burglary", "P(M=t | B=t)"),
        "Mary calls with 0.7 when it rings and {} when not. I get 0.6586.",
        "0.01",
        "0.05",
    ),
    (("umbrella", "P(U1=t)"), "0.45 + 0.10 = 0.55, where the 0.10 is {}.", "P(U1=t, R1=f)", "P(U1=t | R1=f)"),
    (WEIGHT, "S contributes {} and W contributes 0.99, so the weight is 0.099.", "0.1", "0.5"),
]
MOMENTS = [
    (SENSOR, "N(1, 1/2). The gain is {}.", "1/2", "2"),
    (SENSOR, "N(1, 1/2). The noise variance is {}.", "1", "1/2"),
    (SENSOR, "N(1, 1/2). The posterior precision is {}.", "2", "1"),
    (SENSOR, "N(1, 1/2). Its standard deviation is {}.", "0.707", "0.5"),
    (
        ("noisy-sensor", "P(S=faulty | y=0)"),
        "y is N(0, 2) if sound and N(0, {}) if faulty, which gives 0.0498.",
        "9",
        "8",
    ),
]
ARITHMETIC = [
    (
        ("umbrella", "filter(f)"),
        "0.5×0.1=0.05，0.5×0.8=0.4，两者之和为 {}。P(R1=t|U1=f)=1/9，P(R1=f|U1=f)=8/9。",
        "0.45",
        "0.55",
    ),
    (
        ("hidden-cause", "P(H=1 | S1=1, S2=1, S3=1)"),
        "Likelihood ratios 4, 3 and 2, which multiply to {}. So 16/17.",
        "24",
        "9",
    ),
    (("burglary", "P(J=t, M=t, A=t, B=f, E=f)"), "6.28e-4, roughly 1 in {}", "1600", "160"),
    (("sprinkler", "P(C=t, S=f, R=t, W=t)"), "0.324, i.e. a bit {} a third", "under", "over"),
    (("sprinkler", "P(C=t, S=f, R=t, W=t)"), "按链式法则，P(C)P(S|C)P(R|{})P(W|S,R)，代入得 0.324", "C", "S"),
    (("student", "P(G=A)"), "The cases contribute 0.126, {}, 0.162 and 0.06, so P(G=A) = 0.362.", "0.014", "0.14"),
    (("student", "parameters"), "15. It takes one for D, and {} for G.", "eight", "seven"),
    (("student", "parameters"), "15. G has {} states.", "three", "two"),
    (
        ("(a | b) & (~a | c)", "count"),
        "If a is true, c must be true (2 ways). If a is false, b must be {} (2 ways). So 4.",
        "true",
        "false",
    ),
]


def check(problem, text):
    name, question = problem
    return symbpgm.check(every_question.model(name), question, text)


@pytest.mark.parametrize(("problem", "text", "true", "false"), [*STEPS, *CHANCES, *MOMENTS, *ARITHMETIC])
def test_a_true_one_does_no_harm_and_a_false_one_goes_to_a_person(problem, text, true, false):
    verdict = check(problem, text.format(true))
    assert verdict.accepted, verdict.feedback
    assert check(problem, text.format(false)).verdict in ("undecided", "unreadable")


@pytest.mark.parametrize(
    ("problem", "text", "right", "wrong"),
    [
        (("sprinkler", "gibbs(C=t | S=t, R=f, W=t)"), "C=t: 0.01\nC=f: 0.2\n归一化得 {}", "1/21", "1/6"),
        (
            ("ising", "P(s1=1 | s2=1, s4=1)"),
            "s1=1 has weight e^(2J) and s1=-1 e^(-2J). Normalising gives {}.",
            "1/(1+e^(-4J))",
            "1/(1+e^(-2J))",
        ),
        (
            ("burglary", "P(E=t | A=t)"),
            "Answer: {}. The numerator is 0.002 × 0.29066 and the denominator is the total, 0.002516.",
            "0.231",
            "0.331",
        ),
        (("umbrella", "filter(t, t)"), "The probability of rain on day 2 is {}.", "0.883", "0.818"),
        (("umbrella", "filter(t, t, f)"), "P(R3=t | t, t, f) = {}", "0.191", "0.653"),
        (
            ("student", "parameters"),
            "{} free parameters. G needs 2 for each of its 4 parent configurations.",
            "15",
            "26",
        ),
    ],
)
def test_the_steps_beside_an_answer_are_no_second_answer(problem, text, right, wrong):
    verdict = check(problem, text.format(right))
    assert verdict.accepted, verdict.feedback
    assert not check(problem, text.format(wrong)).accepted


def test_the_first_wrong_line_is_that_of_the_miscalled_value():
    work = "The prior is 0.3.\nThe likelihood is 0.95.\n0.285/0.32 = 0.891"
    assert check(SMART, work).first_wrong_line == 2


def test_one_entry_is_not_enough_outside_a_chain():
    assert check(("sprinkler", "P(R | W=t)"), "P(R=t | W=t) = 0.708").verdict == "unreadable"
