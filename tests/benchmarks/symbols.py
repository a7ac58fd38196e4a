"""Answers as functions of many parameters: python tests/benchmarks/symbols.py

A parameter takes the place of the first entry of a row, and the rest of the row keeps its proportions. Each result is
checked by putting numbers into it.
"""

import itertools
import math
import random

import sympy
from networks import apart, bif, queries, question, timed

import symbpgm
from symbpgm.inference.discrete.marginal import Marginal, Strategy
from symbpgm.inference.model_graph import ancestors
from symbpgm.notation.tree import events_of


def rows_above(model, names):
    """For each table that bears on the variables, parents first, the first entry of each of its rows."""
    relevant = ancestors(model, set(names))
    for factor in (each for each in model.factors if each.child in relevant):
        first, parents = {factor.child: model.variables[factor.child][0]}, factor.axes[:-1]
        rows = itertools.product(*map(model.variables.get, parents))
        yield [question(first, dict(zip(parents, row, strict=True))) for row in rows]


def with_parameters(model, entries):
    return model.parametrize({f"p{number}": entry for number, entry in enumerate(entries)})


def on_plain_sympy(model, variable, evidence):
    """Elimination in our own order, on dictionaries of expressions. The result is nested, and nothing in it is collected."""
    run = Marginal(model, [variable], events_of(evidence), Strategy("min-fill"))
    states = model.variables | {name: (state,) for name, state in evidence.items()}
    tables = [(factor.scope, dict(factor.table)) for factor in run.factors]

    def product(used, assigned):
        return math.prod(cells[tuple(map(assigned.get, scope))] for scope, cells in used)

    for name in run.plan.order:
        used, tables = ([each for each in tables if (name in each[0]) == wanted] for wanted in (True, False))
        scope, cells = tuple(dict.fromkeys(other for each, _ in used for other in each if other != name)), {}
        for row in itertools.product(*map(states.get, scope)):
            cells[row] = sum(product(used, dict(zip(scope, row, strict=True)) | {name: x}) for x in states[name])
        tables.append((scope, cells))
    weights = [product(tables, evidence | {variable: state}) for state in states[variable]]
    return weights[0] / sum(weights)


def a_point(model):
    """Small enough for every row to have room."""
    return {symbol: sympy.Rational(1, 12 + i % 7) for i, symbol in enumerate(model.parameters.values())}


def hepar2(path, way):
    network, chance = symbpgm.load(path), random.Random(0)
    ((variable, evidence),) = queries(network, 1)
    tables = chance.sample(list(rows_above(network, [variable, *evidence])), 16)
    model = with_parameters(network, map(chance.choice, tables))
    text, point = question({variable: model.variables[variable][0]}, evidence), a_point(model)
    true = symbpgm.solve(model.subs(point), text).value
    ways = {
        "symbpgm": lambda: symbpgm.solve(model, text).at(point),
        "symbpgm, expanded": lambda: symbpgm.solve(model, text).value,
        "plain sympy, nested": lambda: on_plain_sympy(model, variable, evidence),
    }
    value, seconds = timed(ways[way])
    assert value.xreplace(point) == true
    return seconds


def hailfinder(path, count, spread):
    network, text = symbpgm.load(path), "P(R5Fcst=XNIL)"
    tables = list(rows_above(network, ["R5Fcst"]))
    entries = itertools.chain(*(itertools.zip_longest(*tables) if spread else sorted(tables, key=len, reverse=True)))
    model = with_parameters(network, itertools.islice(filter(None, entries), count))
    assert len(model.parameters) == count
    solution, solving = timed(symbpgm.solve, model, text)
    value, at_a_point = timed(solution.at, a_point(model))
    assert value == symbpgm.solve(model.subs(a_point(model)), text).value
    _, writing = timed(str, solution)
    return f"{solving:.2f} s to solve, {at_a_point:.2f} s for its value at a point, {writing:.2f} s to write it"


if __name__ == "__main__":
    for way in "symbpgm", "plain sympy, nested", "symbpgm, expanded":
        seconds, peak = apart(hepar2, bif("hepar2"), way)
        print(f"hepar2, a parameter in each of 16 tables, {way}: {seconds:.3f} s ({peak} MB)")
    for spread in False, True:
        outcome, peak = apart(hailfinder, bif("hailfinder"), 380, spread)
        print(
            f"hailfinder, 380 parameters {'spread over the tables' if spread else 'in one table'}: {outcome} ({peak} MB)"
        )
