"""Arguments, required work, hints, and what feedback may say."""

import re
from pathlib import Path

import every_question
import networkx as nx
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import symbpgm
from symbpgm import testing

SQUARE = "a -- b -- c -- d -- a"
CALLS = "P(B=t | J=t, M=t)"


def check(name, question, answer, **options):
    return symbpgm.check(every_question.model(name), question, answer, **options)


@pytest.mark.parametrize(
    ("model", "question", "answer", "outcome"),
    [
        ("burglary", "B ⊥ E | J", "No: B → A ← E is open.", "correct"),
        ("burglary", "B ⊥ E | J", "No, A is a collider and its descendant J is observed.", "correct"),
        ("burglary", "B ⊥ E | J", "No, they are dependent given J.", "reason-missing"),
        ("burglary", "B ⊥ E | J", "No, that is how these things go.", "undecided"),
        ("burglary", "B ⊥ E | J", "No: B → J ← E is open.", "false-reason"),
        (
            "sprinkler",
            "S ⊥ R | C",
            "Yes. S ← C → R is blocked at C, and S → W ← R at the unobserved collider W.",
            "correct",
        ),
        ("sprinkler", "S ⊥ R | C", "Yes. S ← C → R is blocked at C.", "reason-incomplete"),
        ("sprinkler", "S ⊥ R | C", "Yes, by the local Markov property: R is a non-descendant of S.", "correct"),
        ("sprinkler", "C ⊥ W | S, R", "Yes, S and R are the Markov blanket of C.", "correct"),
        ("sprinkler", "C ⊥ W | S, R", "是。C→S→W 被 S 阻断，C→R→W 被 R 阻断。", "correct"),
        ("four-friends", "A ⊥ C | B, D", "Yes, removing B and D disconnects A from C.", "correct"),
        (SQUARE, "chordal", "No, a-b-c-d-a has no chords.", "correct"),
        (SQUARE, "chordal", "No, a-c-b-d-a has no chord.", "false-reason"),
        (f"{SQUARE}, a -- c", "chordal", "Yes: b, d, a, c is a perfect elimination order.", "correct"),
        (f"{SQUARE}, a -- c", "chordal", "Yes: a, b, c, d is a perfect elimination order.", "false-reason"),
        ("a -> b -> c", "equivalent(b -> a, b -> c)", "Yes: same skeleton, no v-structures.", "correct"),
        ("a -> b -> c", "equivalent(b -> a, b -> c)", "Yes, the skeletons agree.", "reason-incomplete"),
        ("a -> b -> c", "equivalent(a -> b <- c)", "No, only the second has the v-structure a -> b <- c.", "correct"),
        ("a -> b -> c", "equivalent(a -> b <- c)", "No, the original has the v-structure a -> b <- c.", "false-reason"),
        ("(a | b) & (~a | c)", "satisfiable", "Yes: a=0, b=1", "correct"),
        ("(a | b) & (~a | c)", "satisfiable", "Yes: a=1", "undecided"),
        ("(a | b) & (~a | c)", "satisfiable", "Yes: a=0, b=0, c=1", "false-reason"),
        ("sprinkler", "independent(S; R)", "No: P(S=t, R=t) = 0.09, but P(S=t) P(R=t) = 0.15.", "correct"),
        ("sprinkler", "independent(S; R)", "No, P(S=t | R=t) ≠ P(S=t)", "correct"),
        ("sprinkler", "independent(S; R)", "No, since S ← C → R is open.", "undecided"),
    ],
)
def test_a_required_reason(model, question, answer, outcome):
    verdict = check(model, question, answer, require="reason")
    assert outcome in (verdict.verdict, *verdict.diagnoses), verdict.feedback


@given(st.data(), testing.dags(min_nodes=3, max_nodes=6))
def test_a_trail_is_a_reason_exactly_if_networkx_finds_it_open(data, dag):
    a, b, *others = data.draw(st.permutations(list(dag)))
    observed = {node for node in others if data.draw(st.booleans())}
    assume(not nx.is_d_separator(dag, {a}, {b}, observed))
    trail = data.draw(st.sampled_from(sorted(nx.all_simple_paths(dag.to_undirected(), a, b))))
    opened = observed.union(*(nx.ancestors(dag, node) for node in observed))
    is_open = all(
        node in opened if dag.has_edge(before, node) and dag.has_edge(after, node) else node not in observed
        for before, node, after in zip(trail, trail[1:], trail[2:], strict=False)
    )
    question = f"separated({a}; {b} | {', '.join(sorted(observed))})" if observed else f"separated({a}; {b})"
    answer = f"No, the trail {' - '.join(trail)} is open."
    for require in (None, "reason"):
        assert symbpgm.check(symbpgm.from_networkx(dag), question, answer, require=require).accepted == is_open


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ("0.284", "work-missing"),
        (f"{CALLS} = 592242590/2084100239 ≈ 0.284", "work-missing"),
        ("0.142 * 2 = 0.284", "undecided"),
        ("0.00059224/(0.00059224 + 0.00149186) = 0.284", "rounded"),
        (f"{CALLS} = P(J=t, M=t | B=t) P(B=t) / P(J=t, M=t) = 0.284", "rounded"),
    ],
)
def test_required_work(answer, outcome):
    verdict = check("burglary", CALLS, answer, require="work")
    assert outcome in (verdict.verdict, *verdict.diagnoses), verdict.feedback


def test_an_unknown_requirement_is_refused():
    with pytest.raises(symbpgm.SymbpgmError, match="reason"):
        check("burglary", CALLS, "0.284", require="reasons")


def test_the_sound_part_of_an_argument_earns_credit(run):
    Path("hw.yaml").write_text(
        "problems: [{id: q, model: sprinkler, question: 'separated(S; R | C)', points: 4, require: reason,"
        " credit: {lines: 1, reason-missing: 1/4}}]"
    )
    answers = ["Yes. S-C-R is blocked at C and S-W-R is blocked at W.", "Yes. S-C-R is blocked at C.", "Yes.", "No."]
    Path("answers.csv").write_text("student,q\n" + "".join(f"s{n},{text}\n" for n, text in enumerate(answers)))
    assert run("grade", "hw.yaml", "answers.csv", "-o", "out").exit_code == 0
    assert re.findall(r"s\d,(\d)", Path("out/grades.csv").read_text("utf-8")) == ["4", "2", "1", "0"]
    run("sheet", "hw.yaml", "-o", "sheets", "--format", "text")
    assert "Give your reason." in next(Path("sheets/handouts").glob("*sheet*")).read_text("utf-8")


@pytest.mark.parametrize(
    ("work", "hint"),
    [
        ("no idea", "joint probability over"),
        ("P(R=t | W=t) = P(R=t, W=t) / P(W=t)", "product of the model's factors"),
        ("P(R=t | W=t) = P(R=t, W=t) / P(W=t)\nP(R=t, W=t) = 0.4581\nP(W=t) = 0.9", "divide by their sum"),
    ],
)
def test_a_hint_goes_on_from_the_last_sound_line(run, work, hint):
    output = " ".join(run("check", "sprinkler", "P(R=t | W=t)", work, "--hint").output.split())
    assert hint in output.partition("Hint:")[2]
    assert not re.search(r"0\.70|0\.647", output)


@pytest.mark.parametrize("case", every_question.CASES, ids=lambda case: case[1])
def test_feedback_is_never_bare_and_never_speaks_of_options_or_gives_the_answer(case):
    name, question, options = case
    solution = symbpgm.solve(every_question.model(name), question, **options)
    key = solution.render(detail="answer")
    assert check(name, question, key, **options).accepted
    assert check(name, question, solution.value, **options).accepted
    if isinstance(solution.value, symbpgm.Model) or question.startswith(("reduction", "to_cnf")):
        return
    for answer in ("0.0123", "yes", "no", "none", "<0.11, 0.89>", "k + zeta3", "1234"):
        verdict = check(name, question, answer, hint=True, **options)
        if not verdict.accepted:
            assert not verdict.feedback.startswith("Incorrect.\n")
            assert not re.search(r"--[a-z]|declared", verdict.feedback)
            assert key.strip() not in verdict.feedback
            assert verdict.to_dict(lang="zh")["hint"]


@pytest.mark.parametrize(
    ("model", "question", "answer"),
    [
        ("burglary", "B ⊥ E | J", "yes"),
        (SQUARE, "chordal", "yes"),
        ("burglary", "moralize", "none"),
        ("burglary", "blanket(B)", "A"),
    ],
)
def test_feedback_keeps_the_witness_back(model, question, answer):
    assert not re.search(r"[→←—]|\bE\b", check(model, question, answer, hint=True).feedback)
