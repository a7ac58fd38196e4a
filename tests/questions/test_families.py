"""Posteriors, estimates and divergences, against scipy's densities and numerical integrals."""

import copy
import itertools
import math
import random

import numpy as np
import pytest
from every_question import CALLS, DIE, HEIGHTS, MIXTURE, TOSSES, WEIGHINGS

import symbpgm

stats = pytest.importorskip("scipy.stats")
integrate = pytest.importorskip("scipy.integrate")
optimize = pytest.importorskip("scipy.optimize")


def solved(model, question, **options):
    solution = symbpgm.solve(symbpgm.loads(model), question, **options)
    assert solution.verify().complete, question
    return solution.value


def plate(theta, prior, x, likelihood):
    return f"""
plates: {{i: n}}
variables: {{t: {theta}, x_i: {x}}}
conditionals: {{P(t): "{prior}", P(x_i | t): "{likelihood}"}}
"""


UNIT = '"interval(0, 1)"'
# Each has the model, scipy's prior, and scipy's probability of an observation.
PAIRS = {
    "bernoulli": (plate(UNIT, "beta(2, 3)", "[0, 1]", "bernoulli(t)"), stats.beta(2, 3), stats.bernoulli.pmf, [1, 0, 1, 1]),
    "binomial": (plate(UNIT, "uniform(0, 1)", "0..4", "binomial(4, t)"), stats.uniform(), lambda x, t: stats.binom.pmf(x, 4, t), [3, 1]),
    "geometric": (plate(UNIT, "beta(3/2, 2)", "natural", "geometric(t)"), stats.beta(1.5, 2), stats.geom.pmf, [2, 5, 1]),
    "poisson": (plate("positive", "gamma(3, 2)", "natural", "poisson(2*t)"), stats.gamma(3, scale=1 / 2),
                lambda x, t: stats.poisson.pmf(x, 2 * t), [2, 0, 4]),
    "exponential": (plate("positive", "exponential(2)", "positive", "exponential(t)"), stats.expon(scale=1 / 2),
                    lambda x, t: stats.expon.pdf(x, scale=1 / t), [0.5, 2, 1.25]),
    "mean": (plate("real", "normal(1, 4)", "real", "normal(2*t + 1, 3)"), stats.norm(1, 2),
             lambda x, t: stats.norm.pdf(x, 2 * t + 1, 3**0.5), [2.5, -1, 3]),
    "precision": (plate("positive", "gamma(2, 1)", "real", "normal(1, 1/t)"), stats.gamma(2),
                  lambda x, t: stats.norm.pdf(x, 1, t**-0.5), [0, 3, 1.5]),
}  # fmt: skip


@pytest.mark.parametrize("name", PAIRS)
def test_a_conjugate_update_agrees_with_numerical_integration(name):
    model, prior, chance, seen = PAIRS[name]

    def joint(t):
        return prior.pdf(t) * np.prod(chance(np.array(seen), t))

    def integral(function):
        return integrate.quad(lambda t: function(t) * joint(t), *prior.support())[0]

    evidence, given = integral(lambda t: 1), f"x=({', '.join(map(str, seen))})"
    mean = integral(lambda t: t) / evidence
    peak = optimize.minimize_scalar(
        lambda t: -joint(t), bounds=(mean / 4, min(2 * mean, prior.support()[1])), method="bounded"
    )
    expected = {
        f"P({given})": evidence,
        f"expectation(t | {given})": mean,
        f"variance(t | {given})": integral(lambda t: (t - mean) ** 2) / evidence,
        f"predictive(x=1 | {given})": integral(lambda t: chance(1, t)) / evidence,
        f"mode(t | {given})": peak.x,
    }
    assert {question: float(solved(model, question)) for question in expected} == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("name", PAIRS)
def test_the_symbolic_posterior_gives_the_numeric_one(name):
    model, _, _, seen = PAIRS[name]
    general = solved(model, "posterior(t | x)")
    sums = {"n": len(seen), "sum_i(x_i)": sum(seen), "sum_i(x_i**2)": sum(x * x for x in seen)}
    at_the_data = [float(each.subs({s: sums[s.name] for s in each.free_symbols})) for each in general["parameters"]]
    numeric = solved(model, f"posterior(t | x=({', '.join(map(str, seen))}))")
    assert general["family"] == numeric["family"]
    assert at_the_data == pytest.approx(list(map(float, numeric["parameters"])))


def test_a_conjugate_update_calls_no_integrator(monkeypatch):
    monkeypatch.setattr("symbpgm.inference.continuous.hybrid.integrate", None)
    monkeypatch.setattr("sympy.integrate", None)
    assert solved(DIE, "posterior(w | x=(r, r, g))") == {"family": "dirichlet", "parameters": [4, 3, 3]}
    assert str(solved(CALLS, "predictive(x=0 | x=(2, 0, 4))")) == "1953125/10077696"
    assert str(solved(WEIGHINGS, "predictive(x | x=(2, 4))")["parameters"]) == "[12/5, 14/5]"


def test_outside_the_families_it_integrates_or_says_so():
    model = plate(UNIT, "uniform(0, 1)", "[yes, no]", "bernoulli(1/4 + t/2)")
    assert str(solved(model, "expectation(t | x=(yes, no, yes))")) == "127/220"
    with pytest.raises(symbpgm.SymbpgmError, match="no closed form"):
        solved(model, "posterior(t | x)")


@pytest.mark.parametrize("seed", range(12))
def test_no_point_of_a_grid_beats_the_estimate_of_a_tied_parameter(seed):
    chance = random.Random(seed)
    rows = [
        {"1/2 + t/4": lambda t: 1 / 2 + t / 4, "(1 - t)/2": lambda t: (1 - t) / 2, "t/4": lambda t: t / 4},
        {"t^2": lambda t: t**2, "2*t*(1 - t)": lambda t: 2 * t * (1 - t), "(1 - t)^2": lambda t: (1 - t) ** 2},
        {
            "1/4 + t/2": lambda t: 1 / 4 + t / 2,
            "1/2 - t/3": lambda t: 1 / 2 - t / 3,
            "1/4 - t/6": lambda t: 1 / 4 - t / 6,
        },
        {"t*(1 - t)": lambda t: t * (1 - t), "t^2": lambda t: t**2, "1 - t": lambda t: 1 - t},
    ][seed % 4]
    counts = [chance.randrange(5), chance.randrange(1, 5), chance.randrange(5)]
    model = f"variables: {{X: [0, 1, 2]}}\nparameters: {{t: probability}}\nconditionals: {{P(X): [{', '.join(rows)}]}}"
    best = float(solved(model, "mle(t)", data=[{"X": x} for x in range(3) for _ in range(counts[x])]))

    def likelihood(t):
        return math.prod(entry(t) ** count for entry, count in zip(rows.values(), counts, strict=True))

    assert likelihood(best) >= max(likelihood(step / 1000) for step in range(1001)) * (1 - 1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_an_estimate_with_a_hidden_cause_is_the_only_best_point_of_a_grid(seed):
    chance = random.Random(seed)
    prior, *rows = chance.sample(["p", "s", "c"], 3)
    rows[0] = chance.choice([rows[0], "1/2"])
    wanted, seen = chance.choice([prior, rows[1]]), chance.choice("tf")
    model = f"""
        variables: {{D: [t, f], T: [t, f]}}
        parameters: {{p: probability, s: probability, c: probability}}
        conditionals: {{P(D=t): {prior}, P(T=t | D): {{t: {rows[0]}, f: {rows[1]}}}}}"""
    heights = {}
    for point in itertools.product([0, 0.25, 0.5, 0.75, 1], repeat=3):
        value = dict(zip("psc", point, strict=True)) | {"1/2": 0.5}
        positive = value[prior] * value[rows[0]] + (1 - value[prior]) * value[rows[1]]
        heights.setdefault(positive if seen == "t" else 1 - positive, set()).add(value[wanted])
    best = heights[max(heights)]
    if len(best) == 1:
        assert {float(solved(model, f"mle({wanted} | T={seen})"))} == best
    else:
        with pytest.raises(symbpgm.SymbpgmError, match="equally well"):
            solved(model, f"mle({wanted} | T={seen})")


def test_an_estimate_that_only_ties_for_the_best_is_refuted(monkeypatch):
    monkeypatch.setattr("symbpgm.inference.bayes.peaks._require_no_tie", lambda *_: None)
    assert symbpgm.solve(symbpgm.load("diagnostic-test"), "mle(p | T=pos)").verify().answer is False


def test_estimates_agree_with_scipy():
    seen = [1.5, 4.25, 0.5, 1]
    given = f"x=({', '.join(map(str, seen))})"
    assert [float(solved(HEIGHTS, f"mle({name} | {given})")) for name in ("mu", "sigma")] == pytest.approx(
        stats.norm.fit(seen)
    )
    line = HEIGHTS.replace("{x_i: real}", "{x_i: real, y_i: real}").replace("{mu: real", "{a: real, mu: real")
    line = line.replace('"normal(mu, sigma^2)"', '"normal(0, 1)", P(y_i | x_i): "normal(a*x_i + mu, sigma^2)"')
    fitted = [float(solved(line, f"mle({name} | {given}, y=(2, 9, 1, 1))")) for name in ("a", "mu")]
    assert fitted == pytest.approx(stats.linregress(seen, [2, 9, 1, 1])[:2])
    flat = HEIGHTS.replace("normal(mu, sigma^2)", "uniform(mu, sigma)")
    assert [float(solved(flat, f"mle({name} | {given})")) for name in ("mu", "sigma")] == [0.5, 4.25]


@pytest.mark.parametrize(
    ("p", "q", "theirs"),
    [
        ("normal(1, 2)", "normal(0, 5)", (stats.norm(1, 2**0.5), stats.norm(0, 5**0.5))),
        ("gamma(2, 1)", "gamma(3, 2)", (stats.gamma(2), stats.gamma(3, scale=1 / 2))),
        ("beta(2, 3)", "beta(3/2, 1)", (stats.beta(2, 3), stats.beta(1.5, 1))),
        ("exponential(2)", "exponential(3)", (stats.expon(scale=1 / 2), stats.expon(scale=1 / 3))),
        ("uniform(0, 1)", "uniform(-1, 2)", (stats.uniform(), stats.uniform(-1, 3))),
        ("poisson(2)", "poisson(5)", (stats.poisson(2), stats.poisson(5))),
        ("geometric(1/2)", "geometric(1/5)", (stats.geom(1 / 2), stats.geom(1 / 5))),
        ("binomial(3, 1/2)", "binomial(3, 1/4)", (stats.binom(3, 1 / 2), stats.binom(3, 1 / 4))),
    ],
)
def test_a_divergence_agrees_with_scipy(p, q, theirs):
    logs = [each.logpdf if hasattr(each.dist, "pdf") else each.logpmf for each in theirs]
    assert float(solved(TOSSES, f"kl({p}; {q})")) == pytest.approx(theirs[0].expect(lambda x: logs[0](x) - logs[1](x)))


@pytest.mark.filterwarnings("ignore")
def test_em_for_a_mixture_agrees_with_scikit_learn():
    mixture = pytest.importorskip("sklearn.mixture")
    start = {"weights_init": [0.5, 0.5], "means_init": [[0], [4]], "precisions_init": [[[1]], [[0.5]]]}
    theirs = mixture.GaussianMixture(2, max_iter=3, tol=0, reg_covar=0, **start).fit([[0], [1], [1], [2.5], [5], [6]])
    ours = solved(MIXTURE, "em(x=(0, 1, 1, 2.5, 5, 6); steps=3)")
    expected = np.column_stack([theirs.weights_, theirs.means_.ravel(), theirs.covariances_.ravel()]).ravel()
    assert list(map(float, ours.values())) == pytest.approx(expected)


def _one_family(family):
    return f"plates: {{i: n}}\nvariables: {{x_i: real}}\nparameters: {{t: positive}}\nconditionals:\n  P(x_i): {family}"


def test_the_end_of_a_uniform_is_estimated_by_the_largest_observation():
    assert str(solved(_one_family("uniform(0, t)"), "mle(t | x)")) == "max_i(x_i)"
    with pytest.raises(symbpgm.SymbpgmError, match="impossible"):
        solved(_one_family("uniform(t, 2*t)"), "mle(t | x=(1, 3))")


def test_a_parameter_in_an_exponent_is_estimated():
    model = _one_family("beta(t, 1)").replace("real", '"interval(0, 1)"')
    assert float(solved(model, "mle(t | x=(0.5, 0.25))")) == pytest.approx(-2 / math.log(0.5 * 0.25))


def test_a_solution_in_sums_of_the_observations_can_go_to_another_process():
    solution = symbpgm.solve(symbpgm.load("coin"), "posterior(theta | x)")
    assert copy.deepcopy(solution).render("text") == solution.render("text")
