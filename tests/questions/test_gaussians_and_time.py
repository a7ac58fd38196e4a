"""Gaussians, Kalman filters and chains, against numpy, filterpy, hmmlearn and networkx."""

import math
import random
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

import symbpgm


def solved(model, question, **options):
    solution = symbpgm.solve(model, question, **options)
    assert solution.verify().complete, question
    return solution.value


def floats(value):
    return np.array(value, dtype=float)


def matrix(chance, rows, columns):
    return np.array([[chance.randint(-2, 2) for _ in range(columns)] for _ in range(rows)])


def covariance(chance, size):
    root = matrix(chance, size, size)
    return root @ root.T + np.eye(size, dtype=int)


def rows(chance, count, width, zeros=0):
    weights = [[chance.randint(1, 5) * (chance.random() >= zeros) for _ in range(width)] for _ in range(count)]
    for row in weights:
        row[chance.randrange(width)] += 1
    return [[Fraction(each, sum(row)) for each in row] for row in weights]


@pytest.mark.parametrize("seed", range(4))
def test_conditioning_agrees_with_the_precision_in_floats(seed):
    chance = random.Random(seed)
    mean, spread = matrix(chance, 1, 4)[0], covariance(chance, 4)
    key = ["covariance", "precision"][seed % 2]
    model = symbpgm.build(gaussian={"variables": list("abcd"), "mean": mean.tolist(), key: spread.tolist()})
    precision = np.linalg.inv(spread) if key == "covariance" else spread
    left = np.linalg.inv(precision[:3, :3])
    moved = mean[:3] - left @ precision[:3, 3] * (2 - mean[3])
    ours = solved(model, "posterior(c, a | d=2)")["parameters"]
    assert floats(ours[0]) == pytest.approx(moved[[2, 0]])
    assert floats(ours[1]) == pytest.approx(left[np.ix_([2, 0], [2, 0])])
    assert float(solved(model, "variance(a - 2*b | d=2)")) == pytest.approx(
        left[0, 0] - 4 * left[0, 1] + 4 * left[1, 1]
    )
    assert solved(model, "independent(a; b | c, d)") == (abs(precision[0, 1]) < 1e-12)
    swept = solved(model, "mean_field(| d=2)")
    assert floats([swept[name]["parameters"] for name in "abc"]) == pytest.approx(
        np.c_[moved, 1 / np.diag(precision)[:3]]
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_kalman_filter_and_smoother_agree_with_filterpy(seed):
    kalman = pytest.importorskip("filterpy.kalman")
    chance = random.Random(seed)
    size, seen = 2 + seed % 2, 1 + seed // 2
    pairs = {
        "prior": (matrix(chance, 1, size)[0], covariance(chance, size)),
        "transition": (matrix(chance, size, size), covariance(chance, size)),
        "emission": (matrix(chance, seen, size), covariance(chance, seen)),
    }
    model = symbpgm.build(kalman={key: [each.tolist() for each in pair] for key, pair in pairs.items()})
    readings = [None if time == 1 else matrix(chance, 1, seen)[0].tolist() for time in range(4)]
    theirs = kalman.KalmanFilter(size, seen)
    theirs.x, theirs.P, theirs.F, theirs.Q, theirs.H, theirs.R = (
        floats(each) for pair in pairs.values() for each in pair
    )
    means, spreads = [], []
    for reading in readings:
        theirs.predict()
        theirs.update(reading)
        means.append(theirs.x.copy())
        spreads.append(theirs.P.copy())
    smoothed = theirs.rts_smoother(np.array(means), np.array(spreads))
    theirs.predict()
    listed = ", ".join("?" if each is None else str(each) for each in readings)
    expected = {
        f"filter({listed})": (means[-1], spreads[-1]),
        f"smooth(x1 | {listed})": (smoothed[0][0], smoothed[1][0]),
        f"predict({listed})": (theirs.x, theirs.P),
    }
    for question, moments in expected.items():
        for ours, other in zip(solved(model, question)["parameters"], moments, strict=True):
            assert floats(ours) == pytest.approx(other)


def test_a_state_that_is_known_exactly_is_smoothed_too():
    model = symbpgm.loads(
        "kalman: {prior: [[0, 1], [[0, 0], [0, 1]]], transition: [[[1, 1], [0, 1]], [[0, 0], [0, 0]]], "
        "emission: [[[1, 0]], 1]}"
    )
    # The position is t v, so y1 = 2 and y2 = 3 are readings of v with precisions 1 and 4.
    assert str(solved(model, "smooth(x1 | 2, 3)")["parameters"]) == "[[3/2, 3/2], [[1/6, 1/6], [1/6, 1/6]]]"


@pytest.mark.parametrize("seed", range(3))
def test_baum_welch_agrees_with_hmmlearn_and_with_the_tied_fit(seed):
    hmm = pytest.importorskip("hmmlearn.hmm")
    chance = random.Random(seed)
    initial, transition, emission = rows(chance, 1, 3)[0], rows(chance, 3, 3), rows(chance, 3, 2)
    tables = {"initial": initial, "transition": dict(enumerate(transition)), "emission": dict(enumerate(emission))}
    model = symbpgm.build(hmm={"steps": 4, "hidden": {"X": [0, 1, 2]}, "observed": {"Y": [0, 1]}, **tables})
    seen = [0, 1, chance.randrange(2), chance.randrange(2)]
    theirs = hmm.CategoricalHMM(3, n_iter=1, init_params="")
    theirs.startprob_, theirs.transmat_, theirs.emissionprob_ = map(floats, (initial, transition, emission))
    theirs.fit([[each] for each in seen])
    ours = solved(model, f"baum_welch({', '.join(map(str, seen))})")
    fitted = solved(model, "fit(tied; steps=1)", data=[{f"Y{time}": each for time, each in enumerate(seen, 1)}])
    expected = [
        ("initial", "X1", theirs.startprob_),
        ("transition", "X4", theirs.transmat_),
        ("emission", "Y3", theirs.emissionprob_),
    ]
    for key, child, table in expected:
        assert floats(list(ours[key].values())) == pytest.approx(table.ravel())
        assert floats(list(fitted.conditionals[child].table.values())) == pytest.approx(table.ravel())


@pytest.mark.parametrize("seed", range(25))
def test_a_chain_agrees_with_the_powers_of_its_matrix(seed):
    table = rows(random.Random(seed), 4, 4, zeros=0.8 if seed % 2 else 0.6)
    model = symbpgm.build(
        markov_chain={"steps": 2, "state": {"S": "0..3"}, "initial": [1, 0, 0, 0], "transition": dict(enumerate(table))}
    )
    moves = floats(table)
    graph = nx.DiGraph(moves > 0)
    # The expected time adds up, over t, the probability of not having arrived by then.
    waiting = [np.linalg.matrix_power(moves[:3, :3], steps)[0].sum() for steps in range(2_000)]
    assert float(solved(model, "hitting_time(0 -> 3)")) == pytest.approx(
        sum(waiting) if waiting[-1] < 1e-9 else math.inf
    )
    assert solved(model, "irreducible") == nx.is_strongly_connected(graph)
    if nx.is_strongly_connected(graph):
        cycles = list(nx.simple_cycles(graph))
        assert solved(model, "period") == math.gcd(*map(len, cycles))
        # Kolmogorov's criterion
        both_ways = (
            [math.prod(table[a][b] for a, b in nx.utils.pairwise(way, cyclic=True)) for way in (each, each[::-1])]
            for each in cycles
        )
        assert solved(model, "reversible") == all(one == other for one, other in both_ways)


def test_a_two_slice_network_unrolls_to_the_hidden_markov_model():
    model = symbpgm.loads("""
dbn:
  steps: 3
  variables: {R: [t, f], U: [t, f]}
  initial: {P(R): [0.5, 0.5]}
  transition:
    P(R | R_prev): {t: [0.7, 0.3], f: [0.3, 0.7]}
    P(U | R): {t: [0.9, 0.1], f: [0.2, 0.8]}
""")
    assert solved(model, "P(R1 | U1=t, U2=t)") == solved(symbpgm.load("umbrella"), "smooth(R1 | t, t)")


def test_the_samplers_by_hand_follow_their_targets():
    chance = random.Random(0)

    def numbers(count):
        return ", ".join(f"{chance.random():.4f}".replace("1.0000", "0") for _ in range(count))

    model = symbpgm.loads("variables: [a, b]\nfactors: {'f(a, b)': 1 + 2*a + 3*a*b}")
    visits = solved(model, f"metropolis({numbers(3_000)}; a=0, b=0)")
    assert sum(each["a"] == "1" for each in visits) / len(visits) == pytest.approx(9 / 11, abs=0.04)
    umbrella = symbpgm.load("umbrella")
    particles = solved(umbrella, f"particles({', '.join('tf' * 200)}; {numbers(1_600)} | t, t)")
    assert particles.count("t") / len(particles) == pytest.approx(0.883, abs=0.05)
    sprinkler = symbpgm.load("sprinkler")
    weights = [
        each["weight"] for each in symbpgm.sample(sprinkler, 4_000, given="S=t, W=t", method="likelihood-weighting")
    ]
    assert float(solved(sprinkler, "weight_variance(S=t, W=t)")) == pytest.approx(floats(weights).var(), rel=0.05)
