"""Laws for your forward–backward, Viterbi, Kalman filter and sampler."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from numpy.typing import NDArray

from symbpgm.exact.numbers import fraction
from symbpgm.model.builder import build
from symbpgm.model.model import Model
from symbpgm.questions.solution import solve
from symbpgm.testing import strategies
from symbpgm.testing.trials import EXAMPLES, Trial, is_close, uphold

Floats = NDArray[np.float64]
Rows = list[list[Fraction]]
_LENGTHS = range(1, 5)
_DIMENSIONS = (1, 2, 3)
_SMALL = st.sampled_from([1, 0, 2, -1])
# A right sampler fails one comparison with at most this probability.
_FALSE_ALARM = 1e-9


@st.composite
def _rows(draw: st.DrawFn, count: int, width: int) -> Rows:
    row = st.lists(st.sampled_from([1, 2, 0, 3, 5]), min_size=width, max_size=width).filter(any)
    return [[Fraction(weight, sum(weights)) for weight in weights] for weights in (draw(row) for _ in range(count))]


@st.composite
def _hidden_chains(draw: st.DrawFn, length: int) -> tuple[Model, list[Floats], list[int]]:
    """A model, its three tables as arrays, and some possible observations."""
    states, signs = draw(st.integers(2, 3)), draw(st.integers(2, 3))
    initial, transition, emission = draw(_rows(1, states)), draw(_rows(states, states)), draw(_rows(states, signs))
    model = build(
        hmm={
            "steps": length,
            "hidden": {"X": list(range(states))},
            "observed": {"Y": list(range(signs))},
            "initial": initial[0],
            "transition": dict(enumerate(transition)),
            "emission": dict(enumerate(emission)),
        }
    )
    seen = draw(st.lists(st.integers(0, signs - 1), min_size=length, max_size=length))
    assume(solve(model, f"likelihood({_listed(seen)})").value != 0)
    return model, [np.array(each, dtype=float) for each in (initial[0], transition, emission)], seen


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def _are_close(got: object, true: object, tolerance: float) -> bool:
    """Of arrays or nested lists, whatever their shapes."""
    theirs, ours = np.ravel(np.asarray(got, dtype=float)), np.ravel(np.asarray(true, dtype=object))
    return len(theirs) == len(ours) and all(is_close(*pair, tolerance) for pair in zip(theirs, ours, strict=True))


def check_forward_backward(
    function: Callable[[Floats, Floats, Floats, list[int]], object],
    *,
    tolerance: float = 1e-9,
    examples: int = EXAMPLES,
    seed: int = 0,
) -> None:
    """`function(initial, transition, emission, observations)` gives a row for each time: the posterior of its state."""
    __tracebackhide__ = True

    @st.composite
    def trials(draw: st.DrawFn, length: int) -> Trial[object]:
        model, (initial, transition, emission), seen = draw(_hidden_chains(length))
        true = [list(solve(model, f"smooth(X{time + 1} | {_listed(seen)})").value.values()) for time in range(length)]

        def call() -> object:
            return function(initial.copy(), transition.copy(), emission.copy(), list(seen))

        return Trial(model, f"smooth, given {_listed(seen)}", true, call, lambda got: _are_close(got, true, tolerance))

    uphold(trials, _LENGTHS, examples, seed)


def check_viterbi(
    function: Callable[[Floats, Floats, Floats, list[int]], Sequence[int]], *, examples: int = EXAMPLES, seed: int = 0
) -> None:
    """`function(initial, transition, emission, observations)` gives the states of any most probable path."""
    __tracebackhide__ = True

    @st.composite
    def trials(draw: st.DrawFn, length: int) -> Trial[Sequence[int]]:
        model, (initial, transition, emission), seen = draw(_hidden_chains(length))
        hidden = [f"X{time + 1}" for time in range(length)]
        evidence = _listed(f"Y{time + 1}={sign}" for time, sign in enumerate(seen))
        chances = solve(model, f"P({_listed(hidden)} | {evidence})").value
        paths = {tuple(map(int, [key] if length == 1 else key)): chance for key, chance in chances.items()}
        best = [path for path, chance in paths.items() if chance == max(paths.values())]

        def call() -> Sequence[int]:
            return function(initial.copy(), transition.copy(), emission.copy(), list(seen))

        return Trial(
            model, f"viterbi({_listed(seen)})", " or ".join(map(str, best)), call, lambda got: tuple(got) in best
        )

    uphold(trials, _LENGTHS, examples, seed)


@st.composite
def _matrices(draw: st.DrawFn, rows: int, columns: int) -> NDArray[np.int64]:
    return np.array([[draw(_SMALL) for _ in range(columns)] for _ in range(rows)], dtype=np.int64)


def _covariances(size: int) -> st.SearchStrategy[NDArray[np.int64]]:
    return _matrices(size, size).map(lambda root: root @ root.T + np.eye(size, dtype=np.int64))


def check_kalman_filter(
    function: Callable[[Floats, Floats, Floats, Floats, Floats, Floats, Floats], tuple[object, object]],
    *,
    tolerance: float = 1e-7,
    examples: int = EXAMPLES // 3,
    seed: int = 0,
) -> None:
    """`function(mean, covariance, A, Q, C, R, observations)` gives the last mean and covariance.

    The first two are those of x0, so each observation, which is a row, comes after a predict step.
    """
    __tracebackhide__ = True

    @st.composite
    def trials(draw: st.DrawFn, size: int) -> Trial[tuple[object, object]]:
        seen_size = draw(st.integers(1, min(size, 2)))
        mean, covariance = draw(_matrices(1, size))[0], draw(_covariances(size))
        a, q = draw(_matrices(size, size)), draw(_covariances(size))
        c, r = draw(_matrices(seen_size, size)), draw(_covariances(seen_size))
        readings = draw(_matrices(draw(st.integers(1, 3)), seen_size))
        pairs = {"prior": (mean, covariance), "transition": (a, q), "emission": (c, r)}
        model = build(kalman={key: [each.tolist() for each in pair] for key, pair in pairs.items()})
        question = f"filter({_listed(readings.tolist())})"
        true = solve(model, question).value["parameters"]

        def call() -> tuple[object, object]:
            return function(*(each.astype(float) for each in (mean, covariance, a, q, c, r, readings)))

        def accepts(got: tuple[object, object]) -> bool:
            return all(_are_close(*pair, tolerance) for pair in zip(got, true, strict=True))

        return Trial(model, question, true, call, accepts)

    uphold(trials, _DIMENSIONS, examples, seed)


def check_sampler(
    function: Callable[[Model, dict[str, str], int, random.Random], Iterable[Mapping[str, str]]],
    *,
    samples: int = 2_000,
    examples: int = EXAMPLES // 2,
    seed: int = 0,
) -> None:
    """`function(model, evidence, n, rng)` gives n independent samples of a Bayesian network, each a dict of states.

    No sample may be impossible, and no assignment's share may be further from its probability than Hoeffding's bound allows.
    """
    __tracebackhide__ = True
    allowed = math.sqrt(math.log(2 / _FALSE_ALARM) / (2 * samples))

    @st.composite
    def trials(draw: st.DrawFn, size: int) -> Trial[Counter[tuple[str, ...]]]:
        model = draw(strategies.bayesian_networks(size, max_states=2))
        observed = draw(
            st.lists(st.sampled_from(list(model.variables)), max_size=len(model.variables) - 1, unique=True)
        )
        evidence = {name: draw(st.sampled_from(model.variables[name])) for name in observed}
        given = _listed(itertools.starmap("{}={}".format, evidence.items()))
        assume(not given or 10 * solve(model, f"P({given})").value >= 1)  # so that rejection is quick
        free = [name for name in model.variables if name not in evidence]
        question = f"P({_listed(free)} | {given})" if given else f"P({_listed(free)})"
        true = {(key,) if len(free) == 1 else key: chance for key, chance in solve(model, question).value.items()}

        def call() -> Counter[tuple[str, ...]]:
            drawn = function(model, dict(evidence), samples, random.Random(seed))
            return Counter(tuple(each[name] for name in free) for each in drawn)

        def accepts(counts: Counter[tuple[str, ...]]) -> bool:
            are_possible = counts.total() == samples and all(true.get(row, 0) != 0 for row in counts)
            return are_possible and all(
                abs(counts[row] / samples - fraction(each)) <= allowed for row, each in true.items()
            )

        return Trial(model, question, true, call, accepts)

    uphold(trials, range(2, 5), examples, seed)
