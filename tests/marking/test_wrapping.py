"""No prose or markup around an answer changes whether it is right."""

import every_question
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symbpgm

# A model and a question, with right answers and wrong ones.
PROBLEMS = [
    ("burglary", "P(B=t | J=t, M=t)", ["0.284", "28.4%", "592242590/2084100239", "2.84e-1"], ["0.716", "0.285", "1/4"]),
    (
        "student",
        "P(I | S=high)",
        ["<0.127, 0.873>", "high: 0.873, low: 0.127"],
        ["<0.873, 0.127>", "low: 0.873, high: 0.127"],
    ),
    ("four-friends", "Z", ["7201840", "7,201,840"], ["720184"]),
    ("diagnostic-test", "P(T=pos)", ["s*p + (1-c)*(1-p)"], ["s*p", "s + (1-c)"]),
    ("noisy-sensor", "P(x | y=2, S=sound)", ["N(1, 1/2)"], ["N(1, 2)"]),
    ("burglary", "J ⊥ M | A", ["yes", "independent"], ["no", "dependent"]),
    ("burglary", "blanket(B)", ["{A, E}", "A and E"], ["{A}", "{A, E, J}"]),
    ("sprinkler", "moralize", ["S-R"], ["C-W"]),
    ("sprinkler", "mpe(W=t)", ["C=t, S=f, R=t"], ["C=f, S=t, R=f"]),
]
MARKUP = ["{}", "**{}**", "`{}`", "${}$", "$\\boxed{{{}}}$", "\\({}\\)", '"{}"']
PROSE = [
    "{}",
    "The answer is {}.",
    "So I get {}.",
    "Answer: {}",
    "Final answer: {}!",
    "答案是 {}。",
    "所以，结果为：{}",
    "{}, I think.",
]
LAYOUT = [
    "{}",
    "# Problem 3\n\n{}",
    "Homework 2, question 1b\n---\n{}\n\nTime spent: 15 minutes",
    "- First I wrote down the model.\n- {}",
    "1. Write down the model.\n2. {}",
    "{}\n\nThanks!",
    "【第2题】\n{}",
    "\r\n  {}  \r\n",
]
DENIALS = ["It is not {}.", "The answer isn't {}.", "I don't believe it is {}.", "答案不是 {}。", "{} is wrong."]
HEDGES = ["Maybe {}.", "{}, but I'm not sure.", "It could be {}.", "My friend says {}.", "也许是 {}。"]
CHOICES = ["{0} or {1}", "{1} or {0}", "Either {1} or {0}.", "{0}. Wait, no: {1}.", "{1} 或者 {0}"]


@st.composite
def wrapped(draw, text, prose=PROSE):
    return draw(st.sampled_from(LAYOUT)).format(
        draw(st.sampled_from(prose)).format(draw(st.sampled_from(MARKUP)).format(text))
    )


def check(problem, answer):
    return symbpgm.check(every_question.model(problem[0]), problem[1], answer)


@settings(max_examples=400)
@given(st.sampled_from(PROBLEMS), st.data())
def test_a_wrapped_right_answer_is_accepted(problem, data):
    verdict = check(problem, data.draw(wrapped(data.draw(st.sampled_from(problem[2])))))
    assert verdict.accepted, verdict.feedback


@settings(max_examples=600)
@given(st.sampled_from(PROBLEMS), st.data())
def test_no_wrapping_makes_a_wrong_denied_or_hedged_answer_accepted(problem, data):
    right, wrong = (data.draw(st.sampled_from(answers)) for answers in problem[2:])
    choice = data.draw(st.sampled_from(CHOICES)).format(right, wrong)
    layout = data.draw(st.sampled_from(LAYOUT))
    verdict = check(
        problem, data.draw(wrapped(wrong) | wrapped(right, DENIALS + HEDGES) | st.just(layout.format(choice)))
    )
    assert not verdict.accepted, verdict.feedback


SCRAPS = (
    "0.284|1|P(b)|P(B | j)|f(a)|=|≈|∝|α|(|)|<|>|,|.|:|\n|  |-|->|*|/|not|or"
    "|so|wait|A|E|S=t|rain|mean|N(1, 2)|(0.1, 0.9)|是|yes|open|collider|\\|"
)


@settings(max_examples=500)
@given(
    st.sampled_from(PROBLEMS),
    st.lists(
        st.sampled_from(SCRAPS.split("|")),
        max_size=14,
    ),
    st.sampled_from([None, "work"]),
)
def test_any_words_get_a_verdict(problem, words, require):
    verdict = symbpgm.check(every_question.model(problem[0]), problem[1], " ".join(words), require=require, hint=True)
    assert verdict.to_dict(lang="zh")["read_as"]


@pytest.mark.parametrize("joint", ["{} / {}", "{} vs {}", "(a) {} (b) {}", "[{}] [{}]", "{}、{}", "?{} / ?{}"])
@pytest.mark.parametrize(
    ("name", "question", "right", "wrong"),
    [
        ("relay-race", "t0 ⊥ t2", "not independent", "independent"),
        ("burglary", "B ⊥ E", "独立", "不独立"),
        ("burglary", "B ⊥ E | A", "否", "是"),
        ("burglary", "blanket(B)", "{A, E}", "{A}"),
        ("student", "moralize", "D-I", "none"),
        ("four-friends", "map(A, B)", "A=0, B=1", "A=0, B=0"),
        ("sprinkler", "P(R=t | W=t)", "0.708", "0.292"),
    ],
)
def test_two_answers_side_by_side_are_not_accepted(name, question, right, wrong, joint):
    assert check((name, question), right).accepted
    assert not check((name, question), joint.format(right, wrong)).accepted
    assert not check((name, question), joint.format(wrong, right)).accepted


@pytest.mark.parametrize(
    "offer",
    [
        "{} (otherwise {})",
        "{} (but I also got {})",
        "{}, or {} if I misread it",
        "{} (the book says {})",
        "{} ({} if I have it the wrong way round)",
        "{}（否则是{}）",
    ],
)
@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem[1])
def test_a_second_answer_in_passing_is_not_accepted(problem, offer):
    _, _, right, wrong = problem
    assert not check(problem, offer.format(right[0], wrong[0])).accepted
