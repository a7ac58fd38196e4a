"""Interventions, adjustment, identification and counterfactuals, against enumeration, networkx and y0."""

import itertools
import math
import random
from fractions import Fraction

import networkx as nx
import pytest
from every_question import FEVER, FRONT_DOOR, model

import symbpgm
from symbpgm.inference.causal import identification
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.testing import check_adjustment_sets

NAPKIN = "W -> Z -> X -> Y, W <-> X, W <-> Y"
CONFOUNDED = "Z -> X -> Y, Z -> Y"
M_BIAS = "X -> Y, X <- A -> M <- B -> Y"


def random_graph(seed, most=6):
    """Its arrows, its confounded pairs, and a cause that comes before the outcome."""
    chance = random.Random(seed)
    names = list("ABCDEFGHIJKL"[: chance.randint(3, most)])
    pairs = list(itertools.combinations(names, 2))
    arrows = chance.sample(pairs, min(len(pairs), chance.randint(len(names) - 1, 2 * len(names) - 2)))
    confounded = chance.sample(pairs, chance.randint(1, min(3, len(pairs))))
    text = ", ".join([*names, *(f"{a} -> {b}" for a, b in arrows), *(f"{a} <-> {b}" for a, b in confounded)])
    return symbpgm.loads(text), arrows, confounded, chance.choice(names[:-1]), names[-1]


def random_tables(graph, seed):
    """For each variable, its parents and the probability of 1 in each of their rows."""
    chance = random.Random(seed)
    return {
        factor.child: (
            factor.parents,
            {row: Fraction(chance.randint(1, 96), 97) for row in itertools.product("01", repeat=len(factor.parents))},
        )
        for factor in graph.factors
    }


def joint(tables, done=()):
    """By the truncated factorization, one assignment at a time."""
    for row in itertools.product("01", repeat=len(tables)):
        states = dict(zip(tables, row, strict=True))
        if all(states[name] == state for name, state in dict(done).items()):
            ones = {name: rows[tuple(states[each] for each in parents)] for name, (parents, rows) in tables.items()}
            yield states, math.prod(p if states[name] == "1" else 1 - p for name, p in ones.items() if name not in done)


def share(weights, states):
    return sum(weight for own, weight in weights if states.items() <= own.items())


def value_of(formula, states, weights):
    match formula:
        case tree.Probability():
            above, below = ({each.name: states[each] for each in side} for side in (formula.children(), formula.given))
            return share(weights, above) / share(weights, below)
        case tree.Sum():
            rows = itertools.product("01", repeat=len(formula.variables))
            return sum(
                value_of(formula.body, states | dict(zip(formula.variables, row, strict=True)), weights) for row in rows
            )
    parts = [value_of(child, states, weights) for child in formula.children()]
    return parts[0] / parts[1] if isinstance(formula, tree.Quotient) else math.prod(parts)


def with_numbers(tables):
    def header(name, parents):
        return f"P({name}=1 | {', '.join(parents)})" if parents else f"P({name}=1)"

    conditionals = {header(name, parents): rows if parents else rows[()] for name, (parents, rows) in tables.items()}
    return symbpgm.build(variables={name: [0, 1] for name in tables}, conditionals=conditionals)


@pytest.mark.parametrize("seed", range(60))
def test_an_identified_formula_equals_the_truncated_factorization(seed):
    graph, _, _, cause, outcome = random_graph(seed, most=5)
    solution = symbpgm.solve(graph, f"identify({outcome} | do({cause}))")
    assert solution.verify().complete
    tables = random_tables(graph, seed)
    true = share(list(joint(tables, {cause: "1"})), {outcome: "1"})
    doing = symbpgm.solve(with_numbers(tables), f"P({outcome}=1 | do({cause}=1))")
    assert doing.value == true
    assert doing.verify().complete
    if solution.value is not None:
        formula = Parser(solution.value, graph.vocabulary, work=True).whole()
        assert set(tree.mentioned(formula)).isdisjoint(graph.latent)
        assert value_of(formula, dict.fromkeys(tree.free_variables(formula), "1"), list(joint(tables))) == true


def test_just_the_effects_that_y0_identifies_are_identifiable():
    identify = pytest.importorskip("y0.algorithm.identify")
    dsl, graphs = pytest.importorskip("y0.dsl"), pytest.importorskip("y0.graph")
    answers = []
    for seed in range(200):
        graph, arrows, confounded, cause, outcome = random_graph(seed, most=8)
        theirs = graphs.NxMixedGraph.from_str_edges(nodes=graph.visible, directed=arrows, undirected=confounded)
        formula = identify.identify_outcomes(theirs, {dsl.Variable(cause)}, {dsl.Variable(outcome)})
        seen = next(name for name in graph.visible if name not in (cause, outcome))
        answers.append(symbpgm.solve(graph, f"identifiable({outcome} | do({cause}))").value)
        assert answers[-1] == (formula is not None), seed
        assert symbpgm.solve(graph, f"identifiable({outcome} | do({cause}), {seen})").verify().complete
    assert 20 < answers.count(False) < 180


def minimal_sets(graph, cause, outcome, hidden):
    without = nx.DiGraph(graph)
    without.remove_edges_from(list(graph.out_edges(cause)))
    allowed = sorted(set(graph) - nx.descendants(graph, cause) - {cause, outcome} - hidden)
    subsets = (set(each) for size in range(len(allowed) + 1) for each in itertools.combinations(allowed, size))
    valid = [each for each in subsets if nx.is_d_separator(without, cause, outcome, each)]
    return [each for each in valid if not any(other < each for other in valid)]


def test_the_law_accepts_a_search_of_all_subsets_and_refutes_the_parents():
    check_adjustment_sets(minimal_sets, examples=600)
    with pytest.raises(AssertionError, match="adjustment_sets"):
        check_adjustment_sets(lambda graph, cause, outcome, hidden: [graph.pred[cause]])


@pytest.mark.parametrize("seed", range(25))
def test_the_criteria_are_verified_on_random_graphs(seed):
    graph, _, _, cause, outcome = random_graph(seed, most=9)
    other = random.Random(seed).choice([name for name in graph.visible if name not in (cause, outcome)])
    sets = symbpgm.solve(graph, f"adjustment_sets({cause}; {outcome})")
    arrows = nx.DiGraph(graph.edges)
    arrows.add_nodes_from(graph.variables)
    true = minimal_sets(arrows, cause, outcome, set(graph.latent))
    assert sorted(sets.value) == sorted(map(sorted, true))
    for question in (f"{name}({cause}; {outcome} | {other})" for name in ("backdoor", "frontdoor")):
        assert symbpgm.solve(graph, question).verify().complete
    assert sets.verify().complete


def test_simpsons_paradox_as_published():
    stones = symbpgm.load("kidney-stones")
    seeing, doing = (
        symbpgm.solve(stones, f"P(Success=t | {form.format('open')}) - P(Success=t | {form.format('keyhole')})").value
        for form in ("Surgery={}", "do(Surgery={})")
    )
    assert seeing == Fraction(273 - 289, 350)
    assert doing == Fraction(357, 700) * (Fraction(81, 87) - Fraction(234, 270)) + Fraction(343, 700) * (
        Fraction(192, 263) - Fraction(55, 80)
    )


def test_a_counterfactual_follows_each_background():
    # Of the three ways to have no Both, one has a cold.
    solution = symbpgm.solve(model(FEVER), "counterfactual(Both=t | Both=f; do(Flu=t))")
    assert solution.value == Fraction(2 * 9, 100 - 2)
    with pytest.raises(symbpgm.SymbpgmError, match="Fever to be a function"):
        symbpgm.solve(model(FEVER), "counterfactual(Fever=t | Fever=f; do(Flu=t))")


def test_the_checker_refutes_a_rule_without_its_separation(monkeypatch):
    monkeypatch.setattr(identification.CausalGraph, "allows", lambda self, exchange: True)
    solution = symbpgm.solve(symbpgm.loads(CONFOUNDED), "identify(Y | do(X))")
    assert solution.value == "P(y | x)"
    assert not solution.verify()


@pytest.mark.parametrize(
    ("graph", "question", "answer", "expected"),
    [
        (CONFOUNDED, "identify(Y | do(X))", r"$P(y \mid do(x)) = \sum_z \frac{P(x, y, z)}{P(x \mid z)}$", "correct"),
        (
            CONFOUNDED,
            "identify(Y | do(X))",
            "P(y|do(x)) = sum_z P(y|do(x),z) P(z|do(x))\n= sum_z P(y|x,z) P(z)",
            "correct",
        ),
        (CONFOUNDED, "identify(Y | do(X))", "P(y | x)", "seeing-for-doing"),
        (CONFOUNDED, "identify(Y | do(X))", "not identifiable", "given-up"),
        (M_BIAS, "identify(Y | do(X))", "sum_m P(y | x, m) P(m)", "adjusted-for-collider"),
        (FRONT_DOOR, "identify(Y | do(X))", "sum_m P(y | x, m) P(m)", "adjusted-for-mediator"),
        (FRONT_DOOR, "identify(Y | do(X))", "sum_{U_X_Y} P(y | x, U_X_Y) P(U_X_Y)", "uses-hidden"),
        (NAPKIN, "identify(Y | do(X))", "(sum_w P(x, y | w, z) P(w)) / (sum_w P(x | w, z) P(w))", "correct"),
        ("X -> Y, X <-> Y", "identify(Y | do(X))", "不可识别", "correct"),
        (M_BIAS, "adjustment_sets(X; Y)", "The empty set.", "correct"),
        (M_BIAS, "adjustment_sets(X; Y)", "none", "unreadable"),
        (M_BIAS, "adjustment_sets(X; Y)", "{A}", "not-minimal"),
        (FRONT_DOOR, "adjustment_sets(X; Y)", "No set exists.", "correct"),
        ("X <- A -> B -> Y, X -> Y", "adjustment_sets(X; Y)", "{B} or {A}", "correct"),
        ("X <- A -> B -> Y, X -> Y", "adjustment_sets(X; Y)", "{A}", "set-missing"),
        (M_BIAS, "backdoor(X; Y | M)", "Yes", "adjusted-for-collider"),
        ("kidney-stones", "P(Success=t | do(Surgery=open))", "78%", "seeing-for-doing"),
        (
            FEVER,
            "counterfactual(Both=t | Both=f; do(Flu=t))",
            "P(Both_{Flu=t} = t | Both=f) = 0.18/0.98 = 0.184",
            "rounded",
        ),
        (FEVER, "counterfactual(Both=t | Both=f; do(Flu=t))", "1/5", "abduction-skipped"),
    ],
)
def test_an_answer_gets_its_verdict_or_diagnosis(graph, question, answer, expected):
    verdict = symbpgm.check(model(graph), question, answer)
    assert expected in (verdict.verdict, *verdict.diagnoses)


def test_a_wrong_formula_is_shown_a_model_in_which_it_fails():
    feedback = symbpgm.check(model(CONFOUNDED), "identify(Y | do(X))", "P(y | x)").to_dict()["feedback"]
    assert "P(X=1 | Z=1) = 3/4 and P(Y=1 | Z=1) = 1/4" in feedback
    half = Fraction(1, 2)
    tables = {"Z": ((), {(): half}), "X": (("Z",), {("0",): half, ("1",): Fraction(3, 4)})}
    weights = list(joint(tables | {"Y": (("Z",), {("0",): half, ("1",): Fraction(1, 4)})}))
    assert f"it gives {share(weights, {'X': '0', 'Y': '0'}) / share(weights, {'X': '0'})}" in feedback


@pytest.mark.parametrize(
    ("graph", "question", "message"),
    [
        ("four-friends", "P(A=0 | do(B=1))", "arrows"),
        ("sprinkler", "P(R=t | do(S=t), do(S=f))", "set twice"),
        ("sprinkler", "P(R=t | do(S=t or C=t))", "one state"),
        ("sprinkler", "variance(R | do(S=t))", "only after the bar"),
        ("noisy-sensor", "P(y | do(x=1))", "discrete"),
        (FRONT_DOOR, "identify(Y | do(U_X_Y))", "hidden"),
        (FRONT_DOOR, "identify(Y | X)", "takes an effect"),
    ],
)
def test_a_bad_question_gets_its_cause(graph, question, message):
    with pytest.raises(symbpgm.SymbpgmError, match=message):
        symbpgm.solve(model(graph), question)


@pytest.mark.parametrize(
    ("graph", "question", "answer", "expected"),
    [
        (FRONT_DOOR, "backdoor(X; Y | M)", "No, M is a descendant of X.", "correct"),
        (
            CONFOUNDED,
            "backdoor(X; Y | Z)",
            "Yes. Z is not a descendant of X, and it blocks the only back-door path X <- Z -> Y.",
            "correct",
        ),
        (M_BIAS, "backdoor(X; Y | M)", "No: X <- A -> M <- B -> Y is open.", "correct"),
        (M_BIAS, "backdoor(X; Y | M)", "No, M is a descendant of X.", "undecided"),
        (M_BIAS, "backdoor(X; Y | A)", "Yes, X <- A -> M <- B -> Y is open.", "incorrect"),
        (FRONT_DOOR, "identifiable(Y | do(X))", "Yes, by the back-door criterion.", "undecided"),
    ],
)
def test_a_reason_is_held_against_the_graph(graph, question, answer, expected):
    assert symbpgm.check(model(graph), question, answer, require="reason").verdict == expected
