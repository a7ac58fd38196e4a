import brute_force
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

import symbpgm
from symbpgm import testing

cases = testing.models() | testing.models(max_variables=3, max_states=2, symbolic=True)


@given(cases, st.data())
def test_elimination_in_any_order_equals_enumeration(model, data):
    query = data.draw(testing.queries(model))
    wanted = brute_force.posterior(model, query.variables, query.evidence)
    order = data.draw(testing.orders(model, query) | st.sampled_from([None, "min-fill", "min-degree", "min-weight"]))
    for options in ({"order": order}, {"method": "enumeration"}):
        got = brute_force.by_row(symbpgm.solve(model, str(query), **options).value)
        assert all(brute_force.same(got[row], cell) for row, cell in wanted.items())
        assert brute_force.same(sum(got.values()), 1)


@given(cases)
def test_z_is_the_sum_of_the_weights(model):
    assert brute_force.same(symbpgm.solve(model, "Z", order="min-fill").value, brute_force.mass(model))


@given(testing.models(max_variables=4, symbolic=True), st.data())
def test_substituting_numbers_commutes_with_solving(model, data):
    query = data.draw(testing.queries(model))
    share = st.fractions(0, 1, max_denominator=5)
    values = {"p": data.draw(share), "q": data.draw(share), "w": data.draw(st.integers(-2, 2))}
    point = {sympy.Symbol(name): sympy.Rational(value) for name, value in values.items()}
    solution = symbpgm.solve(model, str(query))
    possible = brute_force.mass(model.subs(values), query.evidence) != 0
    assert possible == all(condition.subs(point) for condition in solution.conditions)
    assume(possible)
    numeric = symbpgm.solve(model.subs(values), str(query)).value
    assert all(brute_force.same(cell.subs(point), numeric[row]) for row, cell in solution.value.items())


@given(testing.models(), st.data())
def test_map_lists_exactly_the_tied_best(model, data):
    query = data.draw(testing.queries(model, max_variables=3))
    table = brute_force.posterior(model, query.variables, query.evidence)
    got = symbpgm.solve(model, "map" + str(query)[1:]).value
    assert got["value"] == max(table.values())
    assert [tuple(each.values()) for each in got["assignments"]] == [row for row in table if table[row] == got["value"]]


@given(testing.models(), st.data())
def test_compound_events_and_expectations(model, data):
    a, b = (data.draw(st.sampled_from(list(model.variables))) for _ in "ab")
    rows = list(brute_force.weights(model))
    total = brute_force.mass(model)
    either = sum(weight for states, weight in rows if states[a] == "0" or states[b] != "1")
    assert symbpgm.solve(model, f"P({a}=0 or {b} != 1)").value == either / total
    mean = sum(weight * (int(states[a]) * int(states[b]) - 2) for states, weight in rows)
    assert symbpgm.solve(model, f"expectation({a}*{b} - 2)").value == mean / total
    if either:
        both = sum(weight for states, weight in rows if states[a] == "1" and states[b] != "1")
        assert symbpgm.solve(model, f"P({a}=1 | not ({a} != 0, {b}=1))").value == both / either


@given(cases, st.data())
def test_every_derivation_verifies(model, data):
    query = data.draw(testing.queries(model))
    first, last = query.variables[0], query.variables[-1]
    given = "".join(f", {name}={state}" for name, state in query.evidence.items())
    questions = [
        str(query),
        "Z",
        f"Z({first}=1)",
        f"P({first}=0, {last}=0)",
        f"expectation({first}^2)",
        "factorization",
    ]
    questions += [f"P({first} | {last}{given})"] * (first != last) + ["map" + str(query)[1:], "mpe"] * (
        not model.parameters
    )
    question = data.draw(st.sampled_from(questions))
    method = data.draw(st.sampled_from(["elimination", "enumeration"])) if question != "factorization" else None
    verification = symbpgm.solve(model, question, method=method).verify()
    assert verification.complete, verification
