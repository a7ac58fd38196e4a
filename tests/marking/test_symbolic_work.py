"""Answers and work about families, estimates and Gaussians, as students write them."""

import pytest
from every_question import CALLS, HEIGHTS, PRECISION, RING, TOSSES, WALK, WEIGHINGS, model

import symbpgm

COIN = ("coin", "posterior(theta | x=(1, 1, 0))")
GENERAL = ("coin", "posterior(theta | x)")
RATE = (CALLS, "posterior(rate | x=(2, 0, 4))")
MEAN = (WEIGHINGS, "posterior(mu | x=(2, 4))")
BIAS = (TOSSES, "mle(p | x=(1, 0, 1, 1, 0, 1, 1))")
SPREAD = (HEIGHTS, "mle(sigma | x)")
STEP = (WALK, "filter(2.2)")
TRACK = ("tracking", "filter(2)")


def verdict(asked, answer, **options):
    return symbpgm.check(model(asked[0]), asked[1], answer, **options)


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        (COIN, "Beta(a + 2, b + 1)"),
        (COIN, r"$\theta \mid D \sim \mathrm{Beta}(2 + a, 1 + b)$"),
        (COIN, "p(θ|x) ∝ p(x|θ) p(θ) ∝ θ^2 (1-θ) θ^(a-1) (1-θ)^(b-1)\nso it is Beta(a + 2, b + 1)"),
        (COIN, "θ^(a+1) (1-θ)^b / B(a+2, b+1)"),
        (("coin", "posterior(theta | x=(1, 1, 0); unnormalized)"), "p(θ|x) ∝ θ^(a+1) (1-θ)^b"),
        (GENERAL, r"Beta(a + \sum_{i=1}^n x_i, b + n - \sum_{i=1}^n x_i)"),
        (GENERAL, "Beta(a + k, b + n - k), where k = Σ_i x_i"),
        (GENERAL, "Beta(a + n x̄, b + n(1 - x̄))"),
        (RATE, "The prior is Gamma(3, 2), so the posterior is Gamma(9,5)."),
        (RATE, "Gamma(shape=9, scale=0.2)"),
        (RATE, "A gamma distribution with parameters 9 and 5"),
        (RATE, "后验是形状为 9、速率为 5 的 Gamma 分布"),
        (MEAN, "N(2.4, 0.8)"),
        (MEAN, "μ = 2.4, σ² = 0.8"),
        (MEAN, "precision = 1/4 + 2/2 = 1.25\nmean = 3/1.25 = 2.4"),
        (BIAS, r"\hat{p}_{MLE} = \frac{5}{7} \approx 0.714"),
        (BIAS, "L(p) = p^5 (1-p)^2\nlog L = 5 log p + 2 log(1-p)\nd log L/dp = 5/p - 2/(1-p) = 0\np = 5/7"),
        ((TOSSES, "mle(p | x)"), "ℓ(p) = Σ_i [x_i log p + (1-x_i) log(1-p)]\np̂ = (1/n) Σ_i x_i"),
        (SPREAD, "μ̂ = x̄\nσ̂ = sqrt(Σ_i (x_i - μ̂)^2 / n)"),
        (STEP, "Predict: m = 0, P = 4 + 4 = 8\nK = P/(P+R) = 8/11\nm = 0 + K*(2.2 - 0) = 1.6\nP = (1-K)*8 = 24/11"),
        (STEP, "Prediction: N(0, 8). Gain 8/11. Posterior: N(1.6, 2.18)"),
        (TRACK, "N([1.5, 1.125], [[2, 0.5], [0.5, 1.875]])"),
        (TRACK, "μ = (1.5, 1.125)\n" r"Σ = \begin{pmatrix} 2 & 0.5 \\ 0.5 & 1.875 \end{pmatrix}"),
        ((PRECISION, "mean_field"), "q(x) = N(1, 1/2), q(y) = N(0, 1/2), q(z) = N(-1, 1/2)"),
        ((RING, "hitting_time(a -> c)"), "h(a) = 1 + 2/3 h(b) + 1/3 h(d)\nh(a) = 3"),
        ((RING, "irreducible"), "It is irreducible."),
    ],
)
def test_a_right_answer_is_accepted(asked, answer):
    assert verdict(asked, answer).accepted


@pytest.mark.parametrize(
    ("asked", "answer", "diagnosis"),
    [
        (COIN, "Beta(3, 2)", "prior-forgotten"),
        (COIN, "Beta(a + 2, b + 3)", "trials-for-failures"),
        (COIN, "θ^(a+1) (1-θ)^b", "not-normalized"),
        (RATE, "Gamma(9, 0.2)", "scale-for-rate"),
        (RATE, "Gamma(8, 5)", "powers-for-parameters"),
        ((CALLS, "expectation(rate | x=(2, 0, 4))"), "1.6", "mode-for-mean"),
        ((CALLS, "mode(rate | x=(2, 0, 4))"), "1.8", "mean-for-mode"),
        ((CALLS, "predictive(x=0 | x=(2, 0, 4))"), "exp(-9/5)", "plugged-in"),
        (MEAN, "N(2.4, 0.894)", "deviation-for-variance"),
        (SPREAD, "sqrt((1/(n-1)) Σ_i (x_i - x̄)^2)", "n-minus-one"),
        ((HEIGHTS, "mle(sigma | x=(1, 2, 4, 7))"), "5.25", "variance-for-deviation"),
        (STEP, "N(0.55, 0.75)", "predict-skipped"),
        (TRACK, "N([1, 1], [[4, 1], [1, 2]])", "update-skipped"),
        ((PRECISION, "independent(x; z)"), "yes", "wrong-matrix"),
        ((RING, "period"), "4", "one-cycle-only"),
        (("umbrella", "backward(R1=t | t, t)"), "69/110", "beta-normalized"),
        (("four-friends", "acceptance(A=0, B=1, C=0, D=0 -> B=0)"), "600", "not-capped"),
    ],
)
def test_a_usual_mistake_is_named(asked, answer, diagnosis):
    found = verdict(asked, answer)
    assert (found.verdict, diagnosis in found.diagnoses) == ("incorrect", True)


@pytest.mark.parametrize(
    "answer",
    [
        "Gamma(9, 5) or Gamma(8, 5)",
        "not Gamma(9, 5)",
        "Gamma(1, 1) = Gamma(9, 5)",
        "The prior is Gamma(9, 5)",
        "Beta(9, 5)",
        "9/5",
    ],
)
def test_a_hedge_or_another_thing_is_not_accepted(answer):
    assert not verdict(RATE, answer).accepted


def test_the_first_wrong_line_is_found_and_the_hint_goes_on_from_the_last_sound_one():
    work = "L(p) = p^5 (1-p)^2\nl(p) = 5 ln p + 2 ln(1-p)\nl'(p) = 5/p + 2/(1-p)\np = 5/7"
    found = verdict(BIAS, work, hint=True)
    assert (found.verdict, found.first_wrong_line) == ("incorrect", 3)
    assert "Differentiate" in found.to_dict()["hint"]
    assert verdict(RATE, "p(rate | x) ∝ rate^6 exp(-3 rate)\nGamma(9, 5)").first_wrong_line == 1


@pytest.mark.parametrize(
    ("asked", "answer", "expected"),
    [
        (COIN, "likelihood = θ (1-θ)^2\nposterior = Beta(a + 2, b + 1)", "incorrect"),
        (COIN, "likelihood = θ^2 (1-θ)\nposterior = Beta(a + 2, b + 1)", "correct"),
        (("coin", "kl(bernoulli(0.5); bernoulli(0.25))"), "0.1438 bits", "incorrect"),
        (("coin", "kl(bernoulli(0.5); bernoulli(0.25))"), "0.2075 bits", "rounded"),
        (("umbrella", "hitting_time(t -> f)"), "h_t = 10/3, h_f = 0", "correct"),
        (("umbrella", "hitting_time(t -> f)"), "h_t = 0, h_f = 10/3", "incorrect"),
        (("umbrella", "backward(R1=t | t, t)"), "β2(t) = β2(f) = 1\nβ1(t) = 0.69, β1(f) = 0.41", "correct"),
        (("umbrella", "backward(R1=t | t, t)"), "β1(t) = 0.41, β1(f) = 0.69", "incorrect"),
        (("umbrella", "backward(R1=t | t, t)"), "β1(f) = 0.5\nβ1(t) = 0.69", "undecided"),
        (("umbrella", "backward(R1 | t, t)"), "beta[0] = array([0.69, 0.41])", "correct"),
        (("sprinkler", "P(C=t)"), r"\min\left\{1, \frac{2}{4}\right\} = 0.5", "correct"),
    ],
)
def test_names_and_units_are_held_to_their_usual_meaning(asked, answer, expected):
    assert verdict(asked, answer).verdict == expected
