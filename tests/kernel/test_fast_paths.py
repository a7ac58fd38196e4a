"""Each shortcut of the kernel starts at a size that enumeration cannot reach, so these tests lower its threshold."""

import contextlib
import itertools
import math
import random
from collections import Counter
from fractions import Fraction
from unittest import mock

import brute_force
import numpy as np
import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

import symbpgm
from symbpgm import testing
from symbpgm.exact.ring import Ring
from symbpgm.inference.discrete import marginal
from symbpgm.kernel import absorbing, executor, planned, regrouping, residues, sweep, tables

WAITING = {(executor, "_DEAR"): 0}
RESIDUES = WAITING | {(executor, "_residues_pay"): lambda *_: True}
PATHS = {
    "sweep": ({(sweep, "_CELLS_PER_TABLE"): 10**9}, (sweep, "members")),
    "one call of einsum": ({(tables, "_TINY"): 10**9}, (tables, "_at_once")),
    "matrix products": ({(tables, "_TINY"): 0}, (tables, "_multiply")),
    "quick plan": ({(marginal, "_LARGE_TABLE"): 0}, (marginal, "quick_plan")),
    "narrowing": (
        {(marginal, "_LARGE_TABLE"): 0, (marginal, "quick_plan"): lambda *_: None},
        (marginal, "possible_states"),
    ),
    "regrouping": (WAITING | {(regrouping, "_COST_PER_TRY"): 500}, (regrouping, "_anneal")),
    "residues": (RESIDUES, (residues, "matmul")),
    "residues in pieces": (
        RESIDUES | {(executor, "_BATCH_CELLS"): 30, (residues, "_PRODUCTS"): 2, (residues, "_CACHED_CELLS"): 5},
        (residues, "matmul"),
    ),
    "residues in stages": (RESIDUES | {(executor, "_STAGE_WORK"): -(10**9)}, (residues, "_chinese")),
    "residues in stages and pieces": (
        RESIDUES | {(executor, "_STAGE_WORK"): -(10**9), (executor, "_BATCH_CELLS"): 30},
        (residues, "_chinese"),
    ),
    "too long for residues": (RESIDUES | {(residues, "MOST_BITS"): 0}, (executor, "_by_residues")),
}


@contextlib.contextmanager
def forcing(settings):
    """The sweep and the planner come before every other path, so they are off unless they are asked for."""
    off = {(sweep, "_CELLS_PER_TABLE"): -1, (planned, "_MOST_CELLS"): -1}
    with contextlib.ExitStack() as stack:
        for (module, name), value in (off | settings).items():
            stack.enter_context(mock.patch.object(module, name, value))
        yield


def tangle(seed, zeros=0.2):
    """A loopy Markov network with weights of very different lengths, some with a common factor."""
    chance = random.Random(seed)
    variables = {name: list(map(str, range(chance.choice([1, 2, 2, 3])))) for name in "ABCDEF"}
    factors = {}
    for number in range(chance.randrange(4, 10)):
        scope = chance.sample(list(variables), chance.choice([1, 2, 2, 3]))
        bits, common, below = chance.choice([2, 16, 22, 64, 200]), chance.choice([1, 6, 2**70]), chance.choice([1, 7])
        factors[f"f{number}({', '.join(scope)})"] = {
            row: f"{common * chance.choice([2**bits - 1, chance.getrandbits(bits)]) * (chance.random() > zeros)}/{below}"
            for row in itertools.product(*map(variables.get, scope))
        }
    return symbpgm.build(variables=variables, factors=factors)


def solved(model, question):
    return brute_force.by_row(symbpgm.solve(model, question).value)


@pytest.mark.parametrize("path", PATHS)
def test_a_path_is_taken_and_equals_enumeration_on_long_numbers(path):
    settings, (module, name) = PATHS[path]
    with forcing(settings), mock.patch.object(module, name, wraps=getattr(module, name)) as spy:
        for model in map(tangle, range(25)):
            assert marginal.Marginal(model).total() == brute_force.mass(model)
            if brute_force.mass(model, {"F": "0"}):
                assert solved(model, "P(C, A | F=0)") == brute_force.posterior(model, "CA", {"F": "0"})
    assert spy.called


@pytest.mark.parametrize("path", PATHS)
@given(testing.models(max_variables=6) | testing.models(max_variables=3, max_states=2, symbolic=True), st.data())
def test_a_path_equals_enumeration(path, model, data):
    query = data.draw(testing.queries(model))
    with forcing(PATHS[path][0]):
        got = solved(model, str(query))
    wanted = brute_force.posterior(model, query.variables, query.evidence)
    assert all(brute_force.same(got[row], cell) for row, cell in wanted.items())


@given(testing.models(), st.data())
def test_narrowing_keeps_every_tied_maximum(model, data):
    query = data.draw(testing.queries(model, max_variables=3))
    table = brute_force.posterior(model, query.variables, query.evidence)
    with forcing(PATHS["narrowing"][0]):
        got = symbpgm.solve(model, "map" + str(query)[1:]).value
    assert got["value"] == max(table.values())
    assert [tuple(each.values()) for each in got["assignments"]] == [row for row in table if table[row] == got["value"]]


@given(st.lists(st.integers(0, 2**900) | st.just(0), min_size=1, max_size=6))
def test_integers_come_back_from_their_residues(values):
    assume(any(values))
    digits, common, largest = residues.Digits.of(np.array(values, dtype=object))
    count = residues.primes_needed(largest.bit_length())
    parts = [digits.modulo(count, slice(start, start + 7)) for start in range(0, count, 7)]
    assert residues.Digits.of_residues(parts).times(common).tolist() == values


def test_the_longest_sums_of_the_largest_residues_are_not_rounded():
    count = residues.primes_needed(residues.MOST_BITS)
    primes = residues.first_primes(count)
    assert math.prod(map(int, primes)) > 4 * 2**residues.MOST_BITS
    halves = (primes // 2)[:, None, None]
    found = residues.matmul(np.tile(halves, (1, 1, 9001)), np.tile(halves, (1, 9001, 1)), primes)
    assert [int(cell) % int(p) for cell, p in zip(found.flat, primes, strict=True)] == [
        9001 * (p // 2) ** 2 % p for p in map(int, primes)
    ]


POWERS = st.tuples(*[st.integers(0, 2)] * 4)


@given(st.dictionaries(POWERS, st.integers(-3, 3) | st.integers()), POWERS, st.sampled_from([1, -1, 2, 6]))
def test_a_polynomial_is_lifted_to_the_very_expression_that_sympy_builds(terms, shift, divisor):
    ring = Ring(sympy.symbols("p10 p2 beta W"))
    lifted = ring.lift(ring.context.from_dict(terms), ring.context.from_dict({shift: divisor}))
    wanted = sum(
        math.prod(
            (x ** (n - less) for x, n, less in zip(ring.generators, powers, shift, strict=True)),
            start=sympy.Rational(c, divisor),
        )
        for powers, c in terms.items()
    )
    assert lifted == wanted


@pytest.mark.parametrize("small", [0, 4, 10**6])
@given(testing.bayesian_networks(max_variables=6), st.data())
def test_ancestors_summed_for_one_question_are_right_for_the_next(small, model, data):
    with mock.patch.object(absorbing, "_SMALL", small), mock.patch.object(absorbing, "_MOST_REMEMBERED", 3):
        for _ in range(3):
            asked, *seen = data.draw(st.lists(st.sampled_from(list(model.variables)), min_size=1, unique=True))
            evidence = {name: data.draw(st.sampled_from(model.variables[name])) for name in seen}
            if evidence and brute_force.mass(model, evidence):
                question = f"P({asked} | {', '.join(f'{name}={state}' for name, state in evidence.items())})"
                assert solved(model, question) == brute_force.posterior(model, [asked], evidence)


def sparse_network(chance):
    """One that has many zeros and often falls into parts, with the probability of each assignment."""
    variables = {name: list(map(str, range(chance.choice([2, 2, 3])))) for name in "ABCDEF"}
    conditionals, joint = {}, [({}, Fraction(1))]
    for place, name in enumerate(variables):
        parents = chance.sample(list(variables)[:place], min(place, chance.choice([0, 1, 1, 2])))
        rows = {}
        for row in itertools.product(*map(variables.get, parents)):
            weights = [chance.choice([0, 0, 1, 2**40]) for _ in variables[name]]
            weights[chance.randrange(len(weights))] += 1
            rows[row] = [Fraction(weight, sum(weights)) for weight in weights]
        header = f"P({name} | {', '.join(parents)})" if parents else f"P({name})"
        conditionals[header] = rows if parents else rows[()]
        joint = [
            (states | {name: state}, so_far * entry)
            for states, so_far in joint
            for state, entry in zip(variables[name], rows[tuple(map(states.get, parents))], strict=True)
        ]
    return symbpgm.build(variables=variables, conditionals=conditionals), joint


PLANNED = {(planned, "_MOST_CELLS"): 10**9}


@pytest.mark.parametrize(
    "settings", [PATHS["sweep"][0], PLANNED, PLANNED | RESIDUES], ids=["sweep", "plan", "residues"]
)
def test_what_is_prepared_for_a_network_gives_every_posterior_and_refuses_impossible_evidence(settings):
    chance = random.Random(16)
    outcomes = set()
    for _ in range(60):
        model, joint = sparse_network(chance)
        for _ in range(6):
            first, second, *seen = chance.sample(list(model.variables), chance.choice([3, 4, 5]))
            evidence = {name: chance.choice(model.variables[name]) for name in seen}
            question = f"P({first}, {second} | {', '.join(map('='.join, evidence.items()))})"
            weights = Counter()
            for states, weight in joint:
                weights[states[first], states[second]] += weight * (evidence.items() <= states.items())
            total = weights.total()
            outcomes.add(bool(total))
            with forcing(settings), contextlib.nullcontext() if total else pytest.raises(symbpgm.SymbpgmError):
                assert solved(model, question) == {row: weight / (total or 1) for row, weight in weights.items()}
    assert outcomes == {True, False}


def test_impossible_evidence_is_refused_though_it_has_nothing_to_do_with_the_question():
    tables = {"P(A)": ["1/2", "1/2"], "P(B | A)": {"0": [1, 0], "1": [1, 0]}, "P(C)": ["1/3", "2/3"]}
    model = symbpgm.build(variables={name: ["0", "1"] for name in "ABC"}, conditionals=tables)
    assert solved(model, "P(C | B=0)") == {("0",): Fraction(1, 3), ("1",): Fraction(2, 3)}
    with pytest.raises(symbpgm.SymbpgmError, match="impossible"):
        solved(model, "P(C | B=1)")
