from fractions import Fraction

import brute_force
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sympy import Rational

import symbpgm
from symbpgm import testing
from symbpgm.formats.loading import example_text

UMBRELLA = symbpgm.load("umbrella")
# Example 10.2 of Li Hang, Statistical Learning Methods.
BOXES = symbpgm.build(
    hmm={
        "steps": 3,
        "hidden": {"S": [1, 2, 3]},
        "observed": {"O": ["red", "white"]},
        "initial": [0.2, 0.4, 0.4],
        "transition": {1: [0.5, 0.2, 0.3], 2: [0.3, 0.5, 0.2], 3: [0.2, 0.3, 0.5]},
        "emission": {1: [0.5, 0.5], 2: [0.4, 0.6], 3: [0.7, 0.3]},
    }
)


@given(st.one_of(testing.bayesian_networks(), testing.markov_networks()))
def test_one_pass_gives_every_marginal(model):
    assume(brute_force.mass(model) != 0)
    solution = symbpgm.solve(model, "marginals", method="junction-tree")
    for name, found in solution.value.items():
        assert brute_force.by_row(found) == brute_force.posterior(model, [name], {})
    assert solution.verify().complete


@pytest.mark.parametrize("method", ["messages", "junction-tree"])
@pytest.mark.parametrize("question", ["P(B | J=t, M=f)", "P(J=t, M=t)", "mpe(J=t)", "Z"])
def test_messages_agree_with_enumeration(burglary, question, method):
    solution = symbpgm.solve(burglary, question, method=method)
    assert solution.value == symbpgm.solve(burglary, question, method="enumeration").value
    assert solution.verify().complete


def test_messages_refuse_a_loop():
    with pytest.raises(symbpgm.SymbpgmError, match="junction-tree"):
        symbpgm.solve(symbpgm.load("four-friends"), "P(A)", method="messages")


def test_a_message_is_right_at_any_scale(burglary):
    question = "message(f_J -> A | J=t)"
    assert [symbpgm.check(burglary, question, each).accepted for each in ("<0.9, 0.05>", "<18, 1>", "<1, 18>")] == [
        True,
        True,
        False,
    ]


def test_published_answers():
    assert round(symbpgm.solve(UMBRELLA, "filter(t, t)").value["t"], 3) == round(Rational(883, 1000), 3)
    assert symbpgm.solve(BOXES, "likelihood(red, white, red)").value == Rational(130218, 10**6)
    best = symbpgm.solve(BOXES, "viterbi(red, white, red)").value
    assert best["assignments"] == [{"S1": "3", "S2": "3", "S3": "3"}]
    assert best["value"] == Rational(147, 10**4) / Rational(130218, 10**6)


@given(st.lists(st.sampled_from(["red", "white"]), min_size=1, max_size=3), st.integers(1, 3))
def test_beliefs_agree_with_enumeration(seen, time):
    evidence = {f"O{step}": state for step, state in enumerate(seen, 1)}
    solution = symbpgm.solve(BOXES, f"{'smooth' if time <= len(seen) else 'predict'}(S{time} | {', '.join(seen)})")
    assert brute_force.by_row(solution.value) == brute_force.posterior(BOXES, [f"S{time}"], evidence)
    assert solution.verify().complete


def test_the_stationary_distribution_is_kept_by_a_step():
    found, table = symbpgm.solve(BOXES, "stationary").value, BOXES.conditionals["S2"]
    assert {new: sum(found[old] * table[old, new] for old in found) for new in found} == found
    assert sum(found.values()) == 1


def test_a_chain_of_a_thousand_steps():
    model = symbpgm.loads(example_text("umbrella").replace("steps: 5", "steps: 1000"))
    seen, rain = ["ttf"[step % 3] for step in range(1000)], Fraction(1, 2)
    for state in seen:
        ahead = Fraction(3, 10) + Fraction(4, 10) * rain
        wet, dry = (9 * ahead, 2 * (1 - ahead)) if state == "t" else (ahead, 8 * (1 - ahead))
        rain = wet / (wet + dry)
    solution = symbpgm.solve(model, f"filter({', '.join(seen)})")
    assert solution.value["t"] == rain
    assert len(str(solution)) < 50_000
    assert len(symbpgm.solve(model, f"viterbi({', '.join(seen)})").value["assignments"][0]) == 1000


def test_filtering_in_place_of_smoothing_is_named():
    assert "filtered-not-smoothed" in symbpgm.check(UMBRELLA, "smooth(R1 | t, t)", "<9/11, 2/11>").diagnoses


def test_a_bar_ends_the_target_of_a_chain_question_unless_it_is_quoted():
    rows = {"s": [0.9, 0.1], "r": [0.3, 0.7]}
    names = {"hidden": {"W": ["s", "r"]}, "observed": {"U": ["a|b", "c"]}}
    model = symbpgm.build(hmm={"steps": 2, "initial": [0.5, 0.5], "transition": rows, "emission": rows} | names)
    assert symbpgm.solve(model, 'filter("a|b")').value["s"] * 4 == 3
    with pytest.raises(symbpgm.SymbpgmError, match="Unknown variable 'W7'"):
        symbpgm.solve(model, "predict(W7 | c)")
