"""What `verify` reports, on right derivations and on damaged ones."""

import json
import subprocess
import sys

import every_question
import pytest
import sympy

import symbpgm
from symbpgm.notation import tree
from symbpgm.notation.statements import At, Denied, Equal, Statement
from symbpgm.proof import rules
from symbpgm.proof.checker import verify
from symbpgm.proof.steps import Rule, Step

EVERY_CASE = pytest.mark.parametrize("case", every_question.CASES, ids=lambda case: case[1])


def solved(case):
    name, question, options = case
    return symbpgm.solve(every_question.model(name), question, **options)


def verified(solution, steps):
    return verify(solution._question.checked_model, steps, solution.conditions, symbpgm.Limits())


@EVERY_CASE
def test_the_answer_and_every_step_are_confirmed(case):
    verification = solved(case).verify()
    assert verification.complete, verification
    assert verification.confirmed > 0


def falsified(claim):
    if isinstance(claim, At):
        relation = falsified(claim.relation)
        return At(claim.states, relation) if isinstance(relation, Equal) else None
    if isinstance(claim, Equal):
        # Not a sum alone, which would leave an infinite value as it was.
        return Equal(claim.left, tree.Add((tree.Negative(claim.right), tree.Number("7919"))))
    return Denied(claim) if isinstance(claim, Statement) else None


@EVERY_CASE
def test_a_false_claim_in_any_one_step_is_found_there(case):
    solution = solved(case)
    steps = solution._proof()
    for place, step in enumerate(steps):
        false_claims = [false for claim in step.claims if (false := falsified(claim))]
        if not false_claims:
            continue
        damaged = step._replace(claims=(*step.claims, false_claims[-1]))
        is_answer = step.rule is rules.ANSWER
        verification = verified(solution, [*steps[:place], damaged, *steps[place + 1 :]])
        (failure,) = verification.failed
        assert failure.startswith("the answer" if is_answer else f"step {place + 1} ({step.rule.id})")
        assert verification.answer != is_answer
        assert not verification
        assert not verification.complete


def test_a_step_or_an_answer_that_claims_nothing_is_not_confirmed(burglary):
    solution = symbpgm.solve(burglary, "P(B=t | J=t)")
    *steps, answer = solution._proof()
    idle_step = verified(solution, [*steps, Step(rules.BAYES, ()), answer])
    assert (bool(idle_step), idle_step.answer, idle_step.complete) == (True, True, False)
    no_answer = verified(solution, [*steps, Step(rules.ANSWER, ())])
    assert (bool(no_answer), no_answer.answer, no_answer.complete) == (True, False, False)


def test_what_costs_too_much_is_reported_and_never_counted_as_confirmed():
    solution = symbpgm.solve(symbpgm.load("pixels"), "Z")
    verification = verify(solution._question.model, solution._proof(), (), symbpgm.Limits(cells=100))
    assert verification
    assert not verification.answer
    assert not verification.complete
    assert verification.unchecked[0].startswith("the answer")


def test_a_model_too_large_to_enumerate_is_confirmed_by_elimination():
    names = [f"x{i}" for i in range(40)]
    ring = {f"f{i}({names[i - 1]}, {names[i]})": {(0, 0): 2, (0, 1): 1, (1, 0): 1, (1, 1): 3} for i in range(40)}
    model = symbpgm.build(variables={name: [0, 1] for name in names}, factors=ring)
    partition = symbpgm.solve(model, "Z")
    assert partition.value == (sympy.Matrix([[2, 1], [1, 3]]) ** 40).trace()
    assert partition.verify().complete
    assert symbpgm.solve(model, "mpe(x3=0)").verify().complete


def test_an_elbo_of_minus_infinity_is_confirmed():
    solution = symbpgm.solve(symbpgm.load("sprinkler"), "elbo(R: [1/2, 1/2] | C=t, S=f, W=t)")
    assert solution.value == -sympy.oo
    assert solution.verify().complete


@EVERY_CASE
def test_each_json_step_names_its_rule_and_only_earlier_premises(case):
    known = {
        rule.id
        for rule in (*vars(rules).values(), *rules.AXIOMS.values(), *rules.DO_RULES.values())
        if isinstance(rule, Rule)
    }
    steps = solved(case).to_dict(detail="steps")["steps"]
    for number, step in enumerate(steps, 1):
        assert step["rule"] in known
        assert all(0 < premise < number for premise in step["premises"])


def test_the_command_reports_in_a_paragraph_of_its_own_and_leaves_the_output_alone(run):
    question = ("solve", "burglary", "P(B | J=t)", "--format", "json")
    result = run(*question, "--verify")
    assert result.exit_code == 0
    assert json.loads(result.stdout) == json.loads(run(*question).stdout)
    assert result.stderr.startswith("\n")
    assert "Complete: the answer and every step were confirmed" in result.stderr


def test_the_checker_loads_nothing_that_it_checks():
    script = """
import importlib, pkgutil, sys, symbpgm.proof
for module in pkgutil.walk_packages(symbpgm.proof.__path__, "symbpgm.proof."):
    importlib.import_module(module.name)
print(*{name.split(".")[1] for name in sys.modules if name.startswith("symbpgm.")})
"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert set(loaded) <= {"proof", "model", "notation", "exact", "runtime", "support"}


def test_a_gaussian_mixture_with_a_symbolic_variance_is_confirmed():
    model = symbpgm.build(
        variables={"K": [0, 1], "x": "real", "y": "real"},
        parameters={"s": "positive"},
        conditionals={"P(K)": ["1/4", "3/4"], "P(x | K)": "normal(2*K, 1)", "P(y | x)": "normal(3*x + 1, s)"},
    )
    assert symbpgm.solve(model, "expectation(x | y=1)").verify().complete
