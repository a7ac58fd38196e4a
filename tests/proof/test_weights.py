"""Each of the checker's own routes to a weight, against enumeration."""

import brute_force
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symbpgm import testing
from symbpgm.notation import tree
from symbpgm.proof.evaluator import Evaluator
from symbpgm.proof.outcomes import Budget
from symbpgm.proof.peaks import largest_weight
from symbpgm.proof.rearranging import is_rearrangement
from symbpgm.proof.weights import Weights


def ample():
    return Budget(10**8)


@given(st.data(), testing.models() | testing.models(max_variables=3, symbolic=True))
def test_plain_elimination_gives_the_weights_of_enumeration(data, model):
    query = data.draw(testing.queries(model))
    weights = Weights(model, ample())
    cells, denominator = weights.eliminated(weights.sum_product(query.variables, tree.events_of(query.evidence)))
    for row in brute_force.posterior(model, query.variables, query.evidence):
        wanted = brute_force.mass(model, {**query.evidence, **dict(zip(query.variables, row, strict=True))})
        assert brute_force.same(sympy.S(weights.unscaled(cells.get(row, 0), denominator)), wanted)


@given(st.data(), testing.models())
def test_the_largest_weight_and_its_ties_are_those_of_enumeration(data, model):
    query = data.draw(testing.queries(model, max_variables=4))
    total = brute_force.mass(model, query.evidence)
    masses = [share * total for share in brute_force.posterior(model, query.variables, query.evidence).values()]
    found = largest_weight(Weights(model, ample()), query.variables, tree.events_of(query.evidence))
    assert found == (max(masses), masses.count(max(masses)))


@st.composite
def sums_of_products(draw, factors, names):
    """The factors in some order and bracketing, with sums and maxima put in at random, and often wrongly."""
    if len(factors) == 1:
        body = factors[0]
    else:
        shuffled = draw(st.permutations(factors))
        cut = draw(st.integers(1, len(factors) - 1))
        body = tree.product([draw(sums_of_products(part, names)) for part in (shuffled[:cut], shuffled[cut:])])
    for name in names:
        if operator := draw(st.sampled_from([None, None, None, None, "sum", "sum", "max"])):
            body = tree.Sum((tree.Var(name),), body, operator)
    return body


def written_factors(model):
    variables = [tuple(map(tree.Var, factor.scope)) for factor in model.factors]
    if model.directed:
        return [tree.Probability(scope[-1:], scope[:-1]) for scope in variables]
    return [tree.Apply(factor.name, scope) for factor, scope in zip(model.factors, variables, strict=True)]


@given(st.data(), testing.models(max_variables=3, max_states=2).filter(lambda model: model.factors))
def test_formulas_that_count_as_rearrangements_are_equal_in_value(data, model):
    formulas = data.draw(st.lists(sums_of_products(written_factors(model), model.variables), min_size=12, max_size=12))
    formulas.append(tree.Probability(tuple(map(tree.Var, model.variables)), (), "P̃"))
    evaluator = Evaluator(model, ample())
    assert is_rearrangement(tree.product(written_factors(model)), formulas[-1], {}, evaluator)
    for left in formulas:
        for right in formulas:
            if left != right and is_rearrangement(left, right, {}, evaluator):
                assert evaluator.difference(left, right) is None
