import numpy as np
import pytest

import symbpgm
from symbpgm import testing


def smoother(initial, transition, emission, seen, backwards=lambda table: table):
    alpha = [initial * emission[:, seen[0]]]
    for sign in seen[1:]:
        alpha.append(alpha[-1] @ transition * emission[:, sign])
    beta = [np.ones(len(initial))]
    for sign in seen[:0:-1]:
        beta.insert(0, backwards(transition) @ (emission[:, sign] * beta[0]))
    joint = np.array(alpha) * np.array(beta)
    return joint / joint.sum(axis=1, keepdims=True)


def viterbi(initial, transition, emission, seen):
    best = [(chance * emission[state, seen[0]], [state]) for state, chance in enumerate(initial)]
    for sign in seen[1:]:
        best = [
            max((weight * transition[path[-1], state] * emission[state, sign], [*path, state]) for weight, path in best)
            for state in range(len(initial))
        ]
    return max(best)[1]


def kalman(mean, covariance, a, q, c, r, readings, predicts=True):
    for reading in readings:
        if predicts:
            mean, covariance = a @ mean, a @ covariance @ a.T + q
        gain = covariance @ c.T @ np.linalg.inv(c @ covariance @ c.T + r)
        mean, covariance = mean + gain @ (reading - c @ mean), covariance - gain @ c @ covariance
    return mean, covariance


def rejection(model, evidence, n, rng):
    return symbpgm.sample(model, n, given=evidence, seed=rng.randrange(100))


def clamping(model, evidence, n, rng):
    return symbpgm.sample(model, n, given=evidence, seed=rng.randrange(100), method="likelihood-weighting")


@pytest.mark.parametrize(
    ("law", "right", "wrong"),
    [
        (testing.check_forward_backward, smoother, lambda *given: smoother(*given, backwards=np.transpose)),
        (testing.check_viterbi, viterbi, lambda *given: list(smoother(*given).argmax(axis=1))),
        (testing.check_kalman_filter, kalman, lambda *given: kalman(*given, predicts=False)),
        (testing.check_sampler, rejection, clamping),
    ],
    ids=["forward-backward", "viterbi", "kalman", "sampler"],
)
def test_a_law_passes_right_code_and_catches_a_usual_bug(law, right, wrong):
    law(right, examples=24)
    with pytest.raises(AssertionError) as failure:
        law(wrong)
    assert symbpgm.loads(str(failure.value)).variables
