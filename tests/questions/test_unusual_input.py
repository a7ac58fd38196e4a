"""Gaps, decimals in exponents, huge values, and options that do not apply."""

import itertools
import json
import math
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import networkx as nx
import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

import symbpgm
from symbpgm import testing
from symbpgm.exact import tidy
from symbpgm.graphs.separation import separator_among

COMMAND = [sys.executable, "-m", "symbpgm"]
UMBRELLA = symbpgm.load("umbrella")


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("filter(t, ?, ?)", "P(R3 | U1=t)"),
        ("filter(?, ?)", "P(R2)"),
        ("predict(t, ?)", "P(R3 | U1=t)"),
        ("viterbi(t, ?, ?)", "map(R1, R2, R3 | U1=t)"),
    ],
)
def test_a_gap_at_the_end_is_a_time_step(short, long):
    solution = symbpgm.solve(UMBRELLA, short)
    assert solution.to_dict()["answer"] == symbpgm.solve(UMBRELLA, long).to_dict()["answer"]
    assert solution.verify().complete


@pytest.mark.parametrize("reading", ["2.3", "2.34567", "230"])
def test_decimal_evidence_in_a_mixture(reading):
    y = float(reading)
    # A sound sensor has the noise variance 1, and a faulty one 8. The logarithms keep the weights from vanishing.
    logs = [math.log(prior / math.sqrt(1 + noise)) - y**2 / (2 + 2 * noise) for prior, noise in ((0.9, 1), (0.1, 8))]
    sound, faulty = (math.exp(each - max(logs)) for each in logs)
    solution = symbpgm.solve(symbpgm.load("noisy-sensor"), f"expectation(x | y={reading})")
    assert float(solution.value) == pytest.approx((sound * y / 2 + faulty * y / 9) / (sound + faulty))
    assert solution.verify().complete


def test_factoring_is_under_the_time_limit(monkeypatch):
    def endless(value):
        for _ in itertools.count():
            Fraction(1)

    monkeypatch.setattr(tidy.sympy, "factor", endless)
    with pytest.raises(symbpgm.LimitError, match="did not finish in 1 seconds"):
        symbpgm.solve(symbpgm.load("noisy-sensor"), "expectation(x | y=2)", limits=symbpgm.Limits(seconds=1))


def test_decimals_in_an_energy_leave_a_gibbs_matrix_short():
    terms = {"E(a, b)": "0.211*a*b", "F(b, c)": "-1.307*b*c", "G(a, c)": "0.6173*a*c + 0.29*a"}
    solution = symbpgm.solve(symbpgm.build(variables=dict.fromkeys("abc", (-1, 1)), energy=terms), "gibbs")
    # Each entry is a product of three sigmoids.
    assert max(len(entry.atoms(sympy.exp)) for entry in solution.value["matrix"]) <= 3
    assert solution.verify().complete


@pytest.mark.parametrize(("entry", "shown"), [("7*10^12000 + 1", "7.000e12000"), ("1/(3*10^12000)", "3.333e-12001")])
def test_a_value_far_past_the_range_of_floats_is_printed_and_read(entry, shown):
    model = symbpgm.build(variables=["a"], factors={"f(a)": [0, entry]})
    assert shown in str(symbpgm.solve(model, "Z"))
    assert symbpgm.check(model, "Z", shown).accepted


def test_pyganak_leaves_the_json_alone():
    pytest.importorskip("pyganak")
    arguments = ["solve", "(a | b) & ~a & ~b", "count", "--method", "ganak", "--format", "json"]
    assert json.loads(subprocess.run([*COMMAND, *arguments], capture_output=True).stdout)["answer"] == "0"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["solve", "burglary", "P(B)"], ["sample", "burglary"], ["--help"]])
def test_a_full_disk_gets_a_message(arguments):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*COMMAND, *arguments], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "error: the output cannot be written: No space left on device.\n")


def test_too_many_steps_or_sweeps_is_a_limit(run):
    Path("d.csv").write_text("a,b\n0,1\n")
    Path("long.yaml").write_text(run("examples", "umbrella").output.replace("steps: 5", "steps: 200000"), "utf-8")
    assert run("fit", "a -> b", "d.csv", "--steps", 10_001).exit_code == 3
    assert run("fit", "a -> b", "d.csv", "--steps", 0).exit_code == 2
    assert run("solve", "four-friends", "mean_field(501)").exit_code == 3
    assert run("show", "long.yaml").exit_code == 3


def test_a_label_that_is_a_list_is_shown_as_typed():
    text = "variables: [a, b, c]\nfactors:\n  f(a, b):\n    [0, 2]: 1\n"
    with pytest.raises(symbpgm.SymbpgmError, match="the row '0, 2'"):
        symbpgm.loads(text)


@pytest.mark.parametrize(
    ("model", "question", "options", "note"),
    [
        ("burglary", "imap", {}, "No graph was given"),
        ("a -> b", "perfect_map", {}, "No graph was given"),
        ("burglary", "P(B | J=t)", {"method": "messages", "order": "E, A, M"}, "only chooses the root"),
        ("dag { a -> b -> u -> c; u [latent] }", "separator(a; c)", {}, "includes u.*{b} separates"),
        ("dag { a <-> b }", "separator(a; b)", {}, "No set of observable"),
        ("umbrella", "fit(R2=t | R1=t; steps=1)", {"data": [dict.fromkeys(UMBRELLA.variables, "t")]}, "ask fit\\(tied"),
    ],
)
def test_what_might_mislead_is_said(model, question, options, note):
    model = symbpgm.load(model) if model in symbpgm.examples() else symbpgm.loads(model)
    with pytest.warns(symbpgm.SymbpgmWarning, match=note):
        symbpgm.solve(model, question, **options)


@given(testing.dags(), st.data())
def test_a_separator_among_some_nodes_exists_just_where_networkx_finds_one(dag, data):
    assume(len(dag) > 1)
    left, right, *others = data.draw(st.permutations(list(dag)))
    allowed = data.draw(st.sets(st.sampled_from(others))) if others else set()
    found = separator_among(dag, (left,), (right,), allowed)
    assert (found is None) == (nx.find_minimal_d_separator(dag, left, right, restricted=allowed) is None)
    assert found is None or nx.is_minimal_d_separator(dag, left, right, set(found), restricted=allowed)


def test_one_state_after_a_range_is_that_of_each_variable():
    umbrella = symbpgm.load("umbrella")
    assert (
        symbpgm.solve(umbrella, "P(R3=t | U1:3=t)").value == symbpgm.solve(umbrella, "P(R3=t | U1=t, U2=t, U3=t)").value
    )
