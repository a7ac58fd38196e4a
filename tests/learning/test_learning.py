import itertools
import math
from collections import Counter
from fractions import Fraction
from pathlib import Path

import brute_force
import networkx as nx
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

import symbpgm
from symbpgm.learning.scores import LogScore, _log_gamma_ratio

DATA = Path(__file__).parents[2] / "examples" / "data"
SPRINKLER, HIDDEN = symbpgm.load("sprinkler"), symbpgm.load("hidden-cause")
ROWS = st.lists(st.fixed_dictionaries(dict.fromkeys("ABC", st.sampled_from("01"))), min_size=2, max_size=30)


def graph(edges):
    return symbpgm.build(variables=list("ABC"), graph=[f"{a} -> {b}" for a, b in edges])


def every_dag():
    pairs = list(itertools.permutations("ABC", 2))
    subsets = (edges for size in range(4) for edges in itertools.combinations(pairs, size))
    return [edges for edges in subsets if nx.is_directed_acyclic_graph(nx.DiGraph(edges))]


def score(edges, rows, kind):
    total = 0
    for child in "ABC":
        parents = [a for a, b in edges if b == child]
        outer = Counter(tuple(row[name] for name in parents) for row in rows)
        inner = Counter(tuple(row[name] for name in [*parents, child]) for row in rows)
        if kind == "bic":
            total += sum(n * math.log(n / outer[key[:-1]]) for key, n in inner.items())
            total -= math.log(len(rows)) / 2 * 2 ** len(parents)
        else:
            alpha = 1 / 2 ** len(parents)
            total += sum(math.lgamma(alpha) - math.lgamma(alpha + n) for n in outer.values())
            total += sum(math.lgamma(alpha / 2 + n) - math.lgamma(alpha / 2) for n in inner.values())
    return total


def test_counts_priors_and_rows_never_seen():
    with pytest.warns(symbpgm.SymbpgmWarning, match="S=t, R=t"):
        fitted = symbpgm.solve(SPRINKLER, "fit", data=DATA / "lawn.csv").value
    assert fitted.conditionals["R"]["t", "t"] == Rational(18, 23)
    assert fitted.conditionals["W"]["t", "t", "t"].free_symbols
    assert symbpgm.solve(SPRINKLER, "fit(R=t | C=t; prior=1)", data=DATA / "lawn.csv").value == Rational(19, 25)
    assert symbpgm.check(SPRINKLER, "fit(R=t | C=t)", "18/45", data=DATA / "lawn.csv").diagnoses == ["not-normalized"]


def test_a_step_of_em_agrees_with_enumeration():
    rows = [{"R1": "0", "R2": "1", "S1": "1", "S2": "0"}, {"R1": "1", "R2": "1", "S1": "0", "S2": "0", "S3": "1"}]
    blamed = [brute_force.posterior(HIDDEN, ["H"], row)["1",] for row in rows]
    assert symbpgm.solve(HIDDEN, "fit(S1=1 | H=1; steps=1)", data=rows).value == blamed[0] / sum(blamed)
    likelihood = math.prod(brute_force.mass(HIDDEN, row) for row in rows)
    assert sympy.exp(symbpgm.solve(HIDDEN, "log_likelihood", data=rows).value) == likelihood


def test_em_climbs_and_says_when_it_rounds():
    with pytest.warns(symbpgm.SymbpgmWarning, match="rounded"):
        fits = [symbpgm.solve(HIDDEN, f"fit(steps={n})", data=DATA / "symptoms.csv").value for n in (1, 3, 6)]
    heights = [symbpgm.solve(each, "log_likelihood", data=DATA / "symptoms.csv").value.n() for each in (HIDDEN, *fits)]
    assert heights == sorted(set(heights))


@given(st.fractions(0, 1, max_denominator=9))
def test_the_bound_falls_short_by_the_divergence(q):
    solution = symbpgm.solve(HIDDEN, f"elbo(H=1: {q} | S1=1, S2=0)")
    posterior = brute_force.posterior(HIDDEN, ["H"], {"S1": "1", "S2": "0"})
    gap = sum(w * math.log(w / posterior[state,]) for state, w in (("0", 1 - q), ("1", q)) if w)
    assert float(solution.value) + gap == pytest.approx(math.log(brute_force.mass(HIDDEN, {"S1": "1", "S2": "0"})))
    assert solution.verify().complete


def test_mean_field_reaches_its_fixed_point_and_loopy_is_exact_on_a_tree(burglary):
    pair = symbpgm.build(variables={"a": [-1, 1], "b": [-1, 1]}, energy={"E(a, b)": "-a*b/2 - a"})
    found = symbpgm.solve(pair, "mean_field").value
    a, b = (2 * float(found["approximate"][name]["1"]) - 1 for name in "ab")
    assert (a, b) == pytest.approx((math.tanh(1 + b / 2), math.tanh(a / 2)), abs=1e-5)
    assert float(found["largest_error"]) > 0
    assert float(symbpgm.solve(burglary, "loopy_bp(| J=t)").value["largest_error"]) == 0


@given(ROWS, st.sampled_from(["bic", "bdeu"]))
def test_scores_agree_with_their_definitions_and_equivalent_graphs_tie(rows, kind):
    forward, backward = (
        symbpgm.solve(graph(e), f"score({kind})", data=rows).value for e in (["AB", "BC"], ["BA", "CB"])
    )
    assert forward == backward
    assert float(forward) == pytest.approx(score(["AB", "BC"], rows, kind))
    best = symbpgm.solve(graph([]), f"structure({kind})", method="exhaustive", data=rows).value
    assert score(best.edges, rows, kind) == pytest.approx(max(score(edges, rows, kind) for edges in every_dag()))


def test_greedy_search_can_get_stuck():
    greedy, best = (
        symbpgm.solve(graph([]), "structure", method=m, data=DATA / "parity.csv") for m in (None, "exhaustive")
    )
    assert (greedy.value.edges, best.value.edges) == ((), (("A", "C"), ("B", "C")))
    assert symbpgm.check(graph([]), "structure", "B -> A, C -> A", method="exhaustive", data=DATA / "parity.csv")


def test_depth_and_the_cost_of_losing_a_latent_cause():
    assert symbpgm.solve(symbpgm.build(graph=["g -> h -> v", "k -> v"], latent=["g", "h", "k"]), "depth").value == 2
    counts = symbpgm.solve(HIDDEN, "without_latent").value
    assert (counts["with_latent"], counts["without_latent"]) == (2 + 4 + 3 * 2, 2 + 4 + 8 + 16)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(",", ";"),
        lambda text: text.replace("\n", "\n\n").replace(",", " , "),
        str.swapcase,
    ],
)
def test_data_as_people_save_it(change, tmp_path):
    (tmp_path / "data.csv").write_bytes(change((DATA / "lawn.csv").read_text()).encode())
    assert symbpgm.solve(SPRINKLER, "fit(R=t | C=t)", data=tmp_path / "data.csv").value == Rational(18, 23)


def test_an_unknown_state_is_refused_with_its_row(tmp_path):
    (tmp_path / "data.csv").write_text("C,S,R,W\nt,t,t,t\nt,maybe,t,t\n")
    with pytest.raises(symbpgm.SymbpgmError, match=r"data\.csv:3: unknown state of S 'maybe'"):
        symbpgm.solve(SPRINKLER, "fit", data=tmp_path / "data.csv")


@pytest.mark.parametrize(("alpha", "count"), [(Fraction(1, 6), 700), (Fraction(5, 12), 400), (Fraction(3), 1000)])
def test_the_sieve_gives_the_logarithm_of_the_rising_product_in_sympys_own_form(alpha, count):
    score = LogScore.of(_log_gamma_ratio(alpha, count, 2))
    assert math.prod(Fraction(prime) ** (halves // 2) for prime, halves in score.halves) == math.prod(
        alpha + i for i in range(count)
    )
    assert score.value == sympy.Add(*(halves // 2 * sympy.log(prime) for prime, halves in score.halves))


def test_a_score_is_the_very_expression_that_sympy_builds():
    value = LogScore.of([(2, 2), (3, -1), (35, 4), (1009, 2)]).value
    wanted = sympy.log(2) - sympy.log(3) / 2 + 2 * sympy.log(5) + 2 * sympy.log(7) + sympy.log(1009)
    assert value == wanted
    assert sympy.exp(2 * value).simplify() == sympy.Rational(4 * 35**4 * 1009**2, 3)
