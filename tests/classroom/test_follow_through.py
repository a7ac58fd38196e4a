import csv
import io
from pathlib import Path

import pytest

from symbpgm.classroom.assignment_file import read_assignment
from symbpgm.classroom.grading.relations import inputs, relations
from symbpgm.classroom.variants.choosing import variant_for

RATIO = "sprinkler", ["P(W=t)", "P(R=t, W=t)", "P(R=t | W=t)"]


def assignment(model, questions, uses=None, more=""):
    labels = "abcde"[: len(questions)]
    parts = [f'{{id: {label}, question: "{question}"' for label, question in zip(labels, questions, strict=True)]
    parts[-1] += f", uses: {uses or list(labels[:-1])}{more}"
    Path("hw.yaml").write_text(f"format: 2\nproblems: [{{id: q, model: {model}, parts: [{'}, '.join(parts)}}}]}}]")


def points(grade, *answers):
    text = io.StringIO()
    csv.writer(text).writerows([["student", *(f"q{label}" for label in "abcde"[: len(answers)])], ["s", *answers]])
    return grade(text.getvalue())[1][0][1:-1]


@pytest.mark.parametrize(
    ("model", "questions", "wrong", "follows"),
    [
        (*RATIO, ["0.8", "0.4"], "0.5"),
        ("sprinkler", ["P(R=t, W=t)", "P(R=f, W=t)", "P(R=t | W=t)"], ["0.3", "0.1"], "3/4"),
        ("sprinkler", ["P(W=t)", "P(R=f, W=t)", "P(R=t | W=t)"], ["0.8", "0.2"], "0.75"),
        ("sprinkler", ["P(R=t)", "P(W=t | R=t)", "P(W=t)", "P(R=t | W=t)"], ["0.4", "0.9", "0.6"], "0.6"),
        ("sprinkler", ["P(W=t)", "P(W=f)"], ["0.7"], "0.3"),
        ("sprinkler", ["P(W=t)", "P(R=t | W=t)"], ["0.5"], "0.9162"),
        ("sprinkler", ["P(R, W=t)", "P(R | W=t)"], ["<0.3, 0.1>"], "<0.75, 0.25>"),
        ("sprinkler", ["P(C)", "P(R=t)"], ["<0.9, 0.1>"], "0.74"),
        ("four-friends", ["Z", "Z(A=0)", "P(A=0)"], ["1000", "250"], "1/4"),
        ("umbrella", ["filter(t)", "filter(t, t)"], ["<0.5, 0.5>"], "<9/11, 2/11>"),
        ("diagnostic-test", ["P(T=pos)", "P(D=yes | T=pos)"], ["p*s + 1 - c"], "p*s/(p*s + 1 - c)"),
    ],
)
def test_the_relation_is_worked_out_from_the_questions(grade, model, questions, wrong, follows):
    assignment(model, questions)
    assert points(grade, *wrong, follows) == ["0"] * len(wrong) + ["1"]
    assert "follow-through" in Path("out/feedback/s-feedback.html").read_text(encoding="utf-8")
    assert points(grade, *wrong, "<0.13, 0.87>" if "<" in follows else "0.13")[-1] == "0"

    variant = variant_for(read_assignment(Path("hw.yaml")).problems[0], "s")
    task = variant.asked[-1]
    truth = {each.symbol: each.true for each in inputs(variant, task)}
    right = task.question.answer.value
    for relation in relations(variant, task):
        values = [formula.subs(truth) for formula in relation.values()]
        assert all(
            (a - b).simplify() == 0
            for a, b in zip(values, right.values() if isinstance(right, dict) else [right], strict=True)
        )


@pytest.mark.parametrize("uses", [None, "b / a", "qb/qa"])
@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (["0.8", "0.4", "0.708"], ["0", "0", "1"]),
        (["0.647", "0.4", "0.618"], ["1", "0", "1"]),
        (["", "0.4", "0.618"], ["0", "0", "1"]),
        (["0.8", "0.4", "P(R=t | W=t) = P(R=t, W=t) / P(W=t)\n= 0.4 / 0.8\n= 0.5"], ["0", "0", "1"]),
        (["0.8", "0.4", "2"], ["0", "0", "0"]),
        (["0", "0.4", "0.5"], ["0", "0", "0"]),
        (["0.6471", "0.4581", "0.5"], ["1", "1", "0"]),
        (["0.8", "0.4", "It is not 0.5"], ["0", "0", ""]),
        (["0.8", "0.4", "0.5, so double it"], ["0", "0", ""]),
        (["most of it", "0.4", "0.5"], ["", "0", ""]),
    ],
)
def test_a_slip_is_charged_once_and_nothing_else_is_forgiven(grade, uses, answers, expected):
    assignment(*RATIO, uses)
    assert points(grade, *answers) == expected


def test_the_feedback_says_which(grade):
    assignment(*RATIO)
    points(grade, "0.8", "0.4", "0.708")
    assert "follow-through" not in Path("out/feedback/s-feedback.html").read_text(encoding="utf-8")


def test_follow_through_keeps_to_what_is_required(grade):
    assignment(*RATIO, more=", require: work, rounding: 3 decimals")
    assert points(grade, "0.6", "0.4", "0.667")[-1] == "0"
    assert points(grade, "0.6", "0.4", "P(R=t | W=t) = 0.4 / 0.6 = 0.667")[-1] == "1"
    assert points(grade, "0.6", "0.4", "P(R=t | W=t) = 0.7")[-1] == "0"


def test_a_formula_relates_what_no_event_does(grade):
    assignment("four-friends", ["P(A=1)", "expectation(3*A + 1)"], "3*a + 1")
    assert points(grade, "0.5", "2.5") == ["0", "1"]
