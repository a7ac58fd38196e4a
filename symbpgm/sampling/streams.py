"""`sample`: a seeded stream of samples."""

import contextlib
import itertools
import math
import warnings
from collections.abc import Iterator, Mapping
from fractions import Fraction

from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import rounded
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.inference.discrete.posterior import probability
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.events import EventReader, read_states
from symbpgm.notation.names import quoted
from symbpgm.sampling import transitions
from symbpgm.sampling.samplers import Sampler, choose_method, seeded
from symbpgm.support import progress
from symbpgm.support.errors import LimitError, SymbpgmError, SymbpgmWarning
from symbpgm.support.limits import DEFAULT, Limits

# What an exact value beside the estimate may cost.
QUICK = Limits(cells=3_000_000)
# The state of each variable, and from likelihood weighting also the weight.
Sample = dict[str, str] | dict[str, str | Fraction]


def weight_column(model: Model) -> str:
    name = "weight"
    while name in model.variables:
        name += "_"
    return name


def read_given(model: Model, given: str | Mapping[str, object] | None) -> dict[str, str]:
    if isinstance(given, Mapping):
        given = ", ".join(f"{quoted(name)}={quoted(str(state))}" for name, state in given.items())
    reader = EventReader(given or "", model.vocabulary)
    states = {} if reader.done() else read_states(reader)
    reader.finish()
    return states


def sample(
    model: Model,
    n: int,
    *,
    seed: int = 0,
    given: str | Mapping[str, object] | None = None,
    method: str | None = None,
    burn_in: int = 100,
    limits: Limits = DEFAULT,
) -> Iterator[Sample]:
    """n samples, each a dict from variable to state. Likelihood weighting adds the Fraction `weight`.

    >>> import symbpgm
    >>> next(sample(symbpgm.load("burglary"), 1, given="A=t", method="likelihood-weighting"))["weight"]
    Fraction(1, 1000)
    """
    if not all(isinstance(count, int) and count >= 0 for count in (n, seed, burn_in)):
        raise SymbpgmError("n, the seed and the burn-in must be whole numbers, and not negative.")
    evidence = read_given(model, given)
    sampler = Sampler(model, evidence, seeded(seed), limits)
    method = choose_method(model, method, evidence)
    start = sampler.start() if evidence or "gibbs" in method else {}
    if method == "rejection":
        _require_likely(model, evidence, n, limits)
    if "gibbs" in method:
        _warn_if_reducible(sampler)
    return _counted(_stream(sampler, method, start, burn_in), n)


def _counted(stream: Iterator[Sample], n: int) -> Iterator[Sample]:
    with progress.task("Sampling", n) as advance:
        for row in itertools.islice(stream, n):
            advance(1)
            yield row


def _stream(sampler: Sampler, method: str, state: dict[str, int], burn_in: int) -> Iterator[Sample]:
    scan = sampler.scan(method)
    column = weight_column(sampler.model)
    rejected = 0
    for count in itertools.count():
        if "gibbs" in method:
            sampler.sweep(state, scan)
            if count >= burn_in:
                yield sampler.states(state)
        elif method == "likelihood-weighting":
            indices, weight = sampler.weighted()
            yield sampler.states(indices) | {column: weight}
        elif (kept := sampler.attempt()) is not None:
            yield sampler.states(kept)
        else:
            rejected += 1
            sampler.limits.require("rejections", rejected, "the evidence is too rare: {} samples have been rejected")


def _require_likely(model: Model, evidence: Mapping[str, str], n: int, limits: Limits) -> None:
    if not evidence:
        return
    chance = None
    with contextlib.suppress(LimitError):
        chance = estimate(probability(model, tree.events_of(evidence), (), Strategy(limits=QUICK)))
    if chance:
        limits.require(
            "rejections",
            math.ceil(n / chance) - n,
            f"the evidence is too rare for rejection: its probability is about {rounded(chance, 2)}. "
            "Likelihood-weighting and gibbs reject nothing. This would reject some {} samples",
        )


def _warn_if_reducible(sampler: Sampler) -> None:
    if not any(factor.entries.has_zero for factor in sampler.model.factors):
        return
    try:
        classes = len(transitions.GibbsChain(sampler.model, sampler.evidence, (), QUICK).classes)
    except LimitError:
        message = "the model has zeros, so the chain may be unable to reach every state"
    else:
        if classes <= 1:
            return
        message = f"zeros split the states into {classes} classes, and the chain never leaves its own"
    warnings.warn(f"{message}. Gibbs samples may not follow the distribution.", SymbpgmWarning, stacklevel=3)
