"""Decision networks, against a search of all policies and against pyAgrum."""

import itertools
import math
import random
from fractions import Fraction

import pytest
import sympy
from every_question import FORECAST, model

import symbpgm

STATES = ["a", "b"]
PARENTS = {"H": [], "K": ["H"], "S": ["H", "First"], "T": ["K", "S", "Second"]}
SCOPES = {"U": ["First", "K"], "V": ["Second", "T", "H"]}


def random_numbers(seed):
    chance = random.Random(seed)

    def tables(scopes, draw):
        return {
            name: {row: draw() for row in itertools.product(STATES, repeat=len(scope))}
            for name, scope in scopes.items()
        }

    return tables(PARENTS, lambda: Fraction(chance.randint(0, 10), 10)), tables(SCOPES, lambda: chance.randint(-5, 5))


def network(seed):
    chances, utilities = random_numbers(seed)
    return symbpgm.build(
        variables=dict.fromkeys(PARENTS, STATES),
        conditionals={
            f"P({name}=a | {', '.join(PARENTS[name])})".replace(" | )", ")"): rows.get((), rows)
            for name, rows in chances.items()
        },
        decisions={"First": STATES, "Second(S)": STATES},
        utilities={f"{name}({', '.join(SCOPES[name])})": rows for name, rows in utilities.items()},
    )


def best_of_all_policies(seed):
    chances, utilities = random_numbers(seed)

    def expected(first, second):
        for row in itertools.product(STATES, repeat=len(PARENTS)):
            states = dict(zip(PARENTS, row, strict=True))
            states |= {"First": first, "Second": second[states["S"] == "a"]}
            entries = (
                (states[name], chances[name][tuple(map(states.get, parents))]) for name, parents in PARENTS.items()
            )
            chance = math.prod(p if state == "a" else 1 - p for state, p in entries)
            yield chance * sum(utilities[name][tuple(map(states.get, scope))] for name, scope in SCOPES.items())

    return max(sum(expected(first, second)) for first in STATES for second in itertools.product(STATES, repeat=2))


@pytest.mark.parametrize("seed", range(30))
def test_the_best_policy_is_the_best_of_all_and_information_never_hurts(seed):
    solutions = {
        each: symbpgm.solve(network(seed), each) for each in ("meu", "policy", "vpi(H)", "vpi(K)", "vpi(H, K)")
    }
    assert solutions["meu"].value == best_of_all_policies(seed)
    assert 0 <= max(solutions["vpi(H)"].value, solutions["vpi(K)"].value) <= solutions["vpi(H, K)"].value
    assert min(solutions["vpi(H)"].value, solutions["vpi(K)"].value) >= 0
    assert all(each.verify().complete for each in solutions.values())


@pytest.mark.parametrize("seed", range(5))
def test_a_diagram_saved_by_pyagrum_has_pyagrums_value(seed, tmp_path):
    gum = pytest.importorskip("pyagrum")
    diagrams = pytest.importorskip("pyagrum.influence_diagram")
    gum.initRandom(seed + 1)
    theirs = diagrams.fastID("H[3]->S<-*D->*E<-S;H->$U<-E;D->$V")
    inference = diagrams.ShaferShenoyLIMIDInference(theirs)
    inference.makeInference()
    diagrams.saveID(theirs, str(tmp_path / "theirs.bifxml"))
    ours = symbpgm.solve(symbpgm.load(tmp_path / "theirs.bifxml"), "meu").value
    assert float(ours) == pytest.approx(inference.MEU()["mean"], abs=1e-2)


NET = """
net { }
node W { states = ("sun" "rain"); }
decision Hike { states = ("go" "stay"); }
utility U { }
potential (W) { data = (0.75 0.25); }
potential (Hike | W) { }
potential (U | Hike W) { data = ((10 -6) (2 4)); }
"""
XDSL = """<smile><nodes>
<cpt id="W"><state id="sun"/><state id="rain"/><probabilities>0.75 0.25</probabilities></cpt>
<decision id="Hike"><state id="go"/><state id="stay"/><parents>W</parents></decision>
<utility id="U"><parents>Hike W</parents><utilities>20 -12 4 8</utilities></utility>
<mau id="Total"><parents>U</parents><weights>0.5</weights></mau>
</nodes></smile>"""


@pytest.mark.parametrize("text", [NET, XDSL], ids=["net", "xdsl"])
def test_the_decisions_of_other_tools_are_read_and_saved(text, tmp_path):
    symbpgm.save(symbpgm.loads(text), tmp_path / "hike.yaml")
    again = symbpgm.load(tmp_path / "hike.yaml")
    assert symbpgm.solve(again, "meu").value == Fraction(3 * 10 + 4, 4)
    with pytest.raises(symbpgm.SymbpgmError, match="Write this model as YAML"):
        symbpgm.save(again, tmp_path / "hike.bif")


@pytest.mark.parametrize("question", ["meu", "vpi(F)", "vpi(W)", "meu(| F=bad)"])
def test_an_answer_by_cases_agrees_with_the_numbers_everywhere(question):
    solution = symbpgm.solve(model(FORECAST), question)
    assert solution.verify().complete
    for p in (sympy.Rational(k, 12) for k in range(13)):
        assert solution.value.subs("p", p) == symbpgm.solve(model(FORECAST).subs({"p": p}), question).value


def test_the_policy_has_its_threshold_and_every_tie():
    rows = symbpgm.solve(model(FORECAST), "policy").value["Hike"]
    assert [(row["best"], row["where"]) for row in rows] == [(["go"], "0 ≤ p ≤ 4/9"), (["stay"], "4/9 ≤ p ≤ 1")]
    assert symbpgm.solve(model(FORECAST).subs({"p": "4/9"}), "policy").value["Hike"][0]["best"] == ["go", "stay"]


@pytest.mark.parametrize(
    ("name", "question", "answer", "expected"),
    [
        ("oil-wildcatter", "policy", "Test. Drill if closed or open, don't drill if diffuse.", "correct"),
        ("oil-wildcatter", "policy", "Do the test, then drill unless the result is diffuse.", "correct"),
        ("oil-wildcatter", "policy", "No test, drill.", "incorrect"),
        ("oil-wildcatter", "policy", "Test.", "undecided"),
        ("oil-wildcatter", "meu", "EU(Test=yes) = 22.5\nEU(Test=no) = 20\nMEU = max(22.5, 20) = 22.5", "correct"),
        ("oil-wildcatter", "meu", "EU(Test=no) = 21\nMEU = 22.5", "undecided"),
        (
            "oil-wildcatter",
            "policy",
            "EU(Test=yes) = 22.5 > EU(Test=no) = 20, so test. Drill only if closed or open.",
            "correct",
        ),
        (
            FORECAST,
            "meu",
            r"MEU = \begin{cases} 10 - 16p & p \le 4/9 \\ 2 + 2p & \text{otherwise} \end{cases}",
            "correct",
        ),
        (FORECAST, "expected_utility(Hike=go)", "0 for p > 0.5 and 10 - 16p for p < 0.5", "incorrect"),
        ("oil-wildcatter", "meu", "20", "averaged-before-maximizing"),
        ("oil-wildcatter", "meu", "32.5", "utility-left-out"),
        ("oil-wildcatter", "vpi(Oil)", "55", "not-subtracted"),
        ("oil-wildcatter", "expected_utility(Test=yes, Drill=yes | Result=closed)", "10", "prior-for-posterior"),
        (FORECAST, "meu", "max(10 - 16p, 2 + 2p)", "correct"),
        (FORECAST, "meu", "10 - 16p if p < 4/9, otherwise 2 + 2p", "correct"),
        (FORECAST, "meu", "10 - 16p if p < 1/2, otherwise 2 + 2p", "incorrect"),
        (FORECAST, "meu", "10 - 16p", "one-case-only"),
        (FORECAST, "policy", "Stay if p > 4/9, and go otherwise.", "correct"),
        (FORECAST, "policy", "go if p < 1/3; stay otherwise", "wrong-threshold"),
    ],
)
def test_an_answer_gets_its_verdict_or_diagnosis(name, question, answer, expected):
    verdict = symbpgm.check(model(name), question, answer)
    assert expected in (verdict.verdict, *verdict.diagnoses)


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("vpi(Result)", "descendant of the decision Test"),
        ("P(Result=open)", "decision Test"),
        ("meu(| Result=open)", "give that too"),
        ("meu(Test=no | Result=open)", "probability 0"),
        ("mpe", "does not apply to a model with decisions"),
    ],
)
def test_a_question_that_needs_a_decisions_probability_is_refused(question, message):
    with pytest.raises(symbpgm.SymbpgmError, match=message):
        symbpgm.solve(model("oil-wildcatter"), question)


def test_a_decision_cannot_know_its_own_outcome():
    text = FORECAST.replace("P(F=good | W): {sun: 0.9, rain: 0.2}", "P(F=good | Hike): {go: 0.9, stay: 0.2}")
    with pytest.raises(symbpgm.SymbpgmError, match="Hike cannot know F"):
        symbpgm.loads(text.replace("{Hike: [", "{Hike(F): ["))
