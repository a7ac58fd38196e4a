import hashlib
import itertools
import re
import shutil
from fractions import Fraction
from pathlib import Path

import brute_force
import networkx as nx
import pytest

import symbpgm
from symbpgm.classroom.assignment_file import read_assignment
from symbpgm.classroom.variants.choosing import variant_for

STORED = Path(__file__).parents[1] / "released" / "stored"
STUDENTS = list(map(str, range(30)))


def task_for(problem, student):
    return variant_for(problem, student).asked[0]


def problem(text, format=1):
    Path("one.yaml").write_text(f"format: {format}\nproblems: [{{id: q, {text}}}]", encoding="utf-8")
    return read_assignment(Path("one.yaml")).problems[0]


@pytest.mark.parametrize("first_line", ["", "format: 2\n"])
def test_variants_are_the_same_in_every_release(tmp_path, first_line):
    """Students hold sheets made by earlier releases. If this fails, mend the code and not the digest."""
    path = Path(shutil.copytree(STORED, tmp_path / "stored"), "homework.yaml")
    path.write_text(first_line + path.read_text(encoding="utf-8"), encoding="utf-8")
    variants = [task_for(p, f"s{n}") for p in read_assignment(path).problems for n in range(25)]
    facts = [
        (variant.source, model.edges, model.has_numbers and [list(f.table.values()) for f in model.factors])
        for variant in variants
        for model in [variant.question.model]
    ]
    assert hashlib.sha256(repr(facts).encode()).hexdigest()[:16] == "dd86f414d0b94dc2"


def test_a_variant_has_small_numbers_and_tells_the_mistakes_apart(run):
    drawn = problem("model: sprinkler, question: 'P(R=t | W=<w>, S=<s>)', vary: tables")
    assert task_for(drawn, " Ab007").source == task_for(drawn, "aB007").source
    answers = set()
    for student in map(str, range(30)):
        variant = task_for(drawn, student)
        question = variant.question
        model, evidence = question.model, dict(re.findall(r"([WS])=(\w)", variant.source))
        assert all(10 % value.q == 0 for factor in model.factors for value in factor.table.values())
        assert model.conditionals["W"]["f", "f", "t"] == 0
        answers.add(right := brute_force.posterior(model, ["R"], evidence)["t",])
        assert right == question.answer.value
        joint = brute_force.mass(model, {**evidence, "R": "t"})
        assert "not-normalized" in symbpgm.check(model, variant.source, joint).diagnoses
    assert len(answers) > 25


def test_graph_questions_balance_yes_and_no(run):
    drawn = problem("model: burglary, question: 'separated(<x>; <y> | <z>)', vary: {edges: 5}")
    questions = [task_for(drawn, str(student)).question for student in range(200)]
    truths = [nx.is_d_separator(nx.DiGraph(q.model.edges), *map(set, q.statement)) for q in questions]
    assert truths == [q.answer.value for q in questions]
    assert 80 < sum(truths) < 120


def test_the_steps_of_a_chain_share_their_drawn_table(run):
    tables = task_for(problem("model: umbrella, question: stationary, vary: tables"), "a").question.model.conditionals
    assert tables["R1"].table == tables["R5"].table != symbpgm.load("umbrella").conditionals["R1"].table


def models(text):
    drawn = problem(text, format=2)
    return [variant_for(drawn, student).model for student in STUDENTS]


@pytest.mark.parametrize(
    ("near", "reach"), [("0.1", lambda p: Fraction(1, 10)), ("30%", lambda p: min(p, 1 - p) * 3 / 10)]
)
def test_near_numbers_stay_near_and_keep_their_order(run, near, reach):
    given = symbpgm.load("student")
    drawn = models(f"model: student, question: P(L=strong), vary: {{near: {near}}}")
    for model, name in itertools.product(drawn, given.variables):
        old, new = given.conditionals[name].table, model.conditionals[name].table
        assert all(abs(new[row] - old[row]) <= reach(old[row]) and new[row] > 0 for row in old)
        in_line = ((a, b) for a, b in itertools.permutations(old, 2) if a[:-1] == b[:-1] or a[-1] == b[-1])
        assert all(new[a] < new[b] for a, b in in_line if old[a] < old[b])
        assert brute_force.mass(model, {}) == 1
    assert len({tuple(model.conditionals["G"].table.values()) for model in drawn}) == len(STUDENTS)


def test_a_range_bounds_its_entries_and_leaves_the_other_rows_alone(run):
    drawn = models(
        "model: burglary, question: 'P(B=t | J=t)', vary: {ranges: {'P(J=t | A=t)': 0.7..0.8, 'P(B=t)': 0.002..0.009}}"
    )
    calls = {model.conditionals["J"]["t", "t"] for model in drawn}
    assert len(calls) > 5
    assert Fraction("0.7") <= min(calls) < max(calls) <= Fraction("0.8")
    assert {1000 * model.conditionals["B"]["t"] for model in drawn} <= set(range(2, 10))
    assert {20 * model.conditionals["J"]["f", "t"] for model in drawn} == {1}


def test_a_range_of_values_has_its_step(run):
    drawn = problem(
        "model: diagnostic-test, question: P(T=pos), vary: {values: {p: 0.1..0.3 step 0.1, s: [0.9], c: [0.8]}}", 2
    )
    assert {variant_for(drawn, student).gaps["p"] for student in STUDENTS} == {"0.1", "0.2", "0.3"}


@pytest.mark.parametrize("distinct", [True, False])
def test_rows_are_distinct_where_that_is_asked(run, distinct):
    drawn = models(
        f"model: 'a -> c <- b', question: P(c=1), vary: {{tables: all, denominator: 6, distinct: {distinct}}}"
    )
    rows = [{model.conditionals["c"][a, b, 1] for a in "01" for b in "01"} for model in drawn]
    assert all(len(each) == 4 for each in rows) == distinct


def test_separations_need_a_collider_and_have_several_trails(run):
    text = "model: {variables: [a, b, c, d, e, f], graph: []}, question: 'separated(<x>; <y> | <z>)'"
    drawn = problem(text + ", vary: {edges: 7, collider: true, trails: 2}", 2)
    answers = set()
    for question in (task_for(drawn, student).question for student in STUDENTS):
        graph = nx.DiGraph(question.model.edges)
        [x], [y], [z] = question.statement
        trails = list(nx.all_simple_paths(graph.to_undirected(), x, y))

        def colliders(trail, graph=graph):
            return [b for a, b, c in zip(trail, trail[1:], trail[2:], strict=False) if {a, c} <= set(graph.pred[b])]

        assert len(trails) >= 2
        assert all(colliders(trail) for trail in trails if z not in trail)
        answers.add(nx.is_d_separator(graph, {x}, {y}, {z}))
    assert answers == {True, False}


def test_parts_share_their_variant(run):
    parts = "[{id: a, question: 'P(<x>=t)'}, {id: b, question: 'P(<x>=f)'}, {id: c, question: 'S _|_ R | W'}]"
    drawn = problem(f"model: sprinkler, vary: tables, parts: {parts}", 2)
    variants = [variant_for(drawn, student) for student in STUDENTS]
    assert {each.asked[0].question.answer.value + each.asked[1].question.answer.value for each in variants} == {1}
    assert len({each.asked[0].question.answer.value for each in variants}) > 15


def test_variants_of_format_2_are_the_same_in_every_release():
    """If this fails, mend the code and not the digest. Records of sheets hold these fingerprints too."""
    problems = read_assignment(STORED / "format-2.yaml").problems
    prints = [
        variant_for(each, student).fingerprint(part)
        for each in problems
        for part in each.parts
        for student in STUDENTS[:8]
    ]
    assert hashlib.sha256(repr(prints).encode()).hexdigest()[:16] == "3abccd561560d10d"
