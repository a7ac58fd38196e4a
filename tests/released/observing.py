"""What a program can see of symbpgm through its public names and its command, and nothing else.

To record a release, run this file with that release installed: `python observing.py COMMIT.json`.
"""

import contextlib
import csv
import dataclasses
import inspect
import json
import shutil
import sys
import tempfile
import warnings
from pathlib import Path

from click.testing import CliRunner

import symbpgm
from symbpgm import testing
from symbpgm.cli import main

STORED = Path(__file__).parent / "stored"
MEMBERS = {
    "Model": "kind title variables parameters factors edges latent subs parametrize",
    "Factor": "name scope child table expression __getitem__",
    "Solution": "question value conditions verify to_dict render save",
    "Verdict": "verdict accepted diagnoses first_wrong_line feedback to_dict render save __bool__",
    "Verification": "confirmed failed unchecked __bool__",
}
QUESTIONS = """
acyclic ancestors blanket children chordal cliques complete cost count cycles d_sep d_separated dag denoise density
depth descendants direct dsep E elbo energy equivalent expectation factor_graph factorial factorisation
factorization filter fit free_energy gibbs gradient graph imap immoralities impute independences independencies
independent junction_tree likelihood log_likelihood log_marginal loopy loopy_bp map MAP marginals markov_blanket
mean_field message minimal_imap minimal_separator minimal_triangulation moralise moralize mpe MPE neighbors
neighbours P p parameters parents paths perfect_map Pr predict reduction sample satisfiable score separated
separator smallest_separator smooth stationary structure to_bayesian to_chordal to_cnf to_factor_graph to_markov
topological_order trails transition_matrix triangulate v_structures viterbi weight without_latent Z
"""
SUBMISSIONS = [
    ["burglary", "P(B=t | J=t, M=t)", answer]
    for answer in ["592242590/2084100239", "0.284", "28.4%", "0.00059", "0.001", "0.716", "0.3", "1/("]
] + [
    ["burglary", "P(B=t | J=t)", "P(B=t | J=t) = P(J=t | B=t) P(B=t)\n= 0.00085"],
    ["burglary", "B ⊥ E | J", "yes"],
    ["burglary", "blanket(B)", "A"],
    ["burglary", "moralize", "B-A, E-A, A-J, A-M, B-E"],
    ["burglary", "parameters", "31"],
    ["a -- b -- c -- d -- a", "triangulate", "b-d"],
    ["diagnostic-test", "P(T=pos)", "p*s + (1-p)*(1-c)"],
    ["umbrella", "filter(t, t)", "<0.883, 0.117>"],
]
SAMPLERS = [
    ["sprinkler", "ancestral", []],
    ["sprinkler", "rejection", ["--given", "W=t"]],
    ["sprinkler", "likelihood-weighting", ["--given", "W=t"]],
    ["four-friends", "gibbs", ["--given", "A=1"]],
    ["rbm", "block-gibbs", [f"--set={name}=1/2" for name in symbpgm.load(STORED / "models/rbm.yaml").parameters]],
]


def _model(name):
    path = STORED / "models" / f"{name}.yaml"
    return symbpgm.load(path) if name in symbpgm.examples() else symbpgm.loads(name)


def _run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def _signature(function):
    """Each parameter by its place, if it can be given by place, and by its default."""
    found = {}
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        found[parameter.name] = {"kind": parameter.kind.name}
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            found[parameter.name]["place"] = place
        if parameter.default is not parameter.empty:
            is_plain = isinstance(parameter.default, str | int | float | None)
            found[parameter.name]["default"] = repr(parameter.default) if is_plain else "some"
    required = [name for name, each in found.items() if "default" not in each and not each["kind"].startswith("VAR")]
    return {"parameters": found, "required": required}


def names():
    found = {}
    for module in (symbpgm, testing):
        for name in module.__all__:
            value = getattr(module, name)
            found[f"{module.__name__}.{name}"] = _signature(value) if inspect.isfunction(value) else {}
    for error in (symbpgm.SymbpgmError, symbpgm.LimitError, symbpgm.SymbpgmWarning):
        found[f"symbpgm.{error.__name__}"] = {base.__name__: True for base in error.__mro__}
    found["symbpgm.Limits"] = _signature(symbpgm.Limits) | dataclasses.asdict(symbpgm.Limits())
    found["symbpgm.testing.Query"] = _signature(testing.Query)
    return found


def members():
    model = _model("burglary")
    solution = symbpgm.solve(model, "P(B=t)")
    found = {}
    for value in (model, model.factors[2], solution, symbpgm.check(model, "P(B=t)", "0.5"), solution.verify()):
        (kind,) = [kind for kind in MEMBERS if isinstance(value, getattr(symbpgm, kind))]
        for name in MEMBERS[kind].split():
            member = getattr(value, name)
            found[f"{kind}.{name}"] = _signature(member) if inspect.ismethod(member) and "__" not in name else {}
    return found


def commands():
    found = {}
    for name, command in main.commands.items():
        found[name] = {"arguments": [each.name for each in command.params if each.param_type_name == "argument"]}
        for option in command.params:
            if option.param_type_name == "option":
                choices = dict.fromkeys(getattr(option.type, "choices", ()), True)
                described = {"is_flag": option.is_flag, "required": option.required, "choices": choices}
                found[name] |= dict.fromkeys(option.opts, described)
    return found


def questions():
    """Whether each name is known, whatever else is wrong with asking it so."""

    def is_known(name):
        return "unknown question" not in _run("solve", "sprinkler", name).output.lower()

    return {name: is_known(name) for name in [*QUESTIONS.split(), "no_such_name"]}


def exit_statuses():
    calls = [
        ("solve", "burglary", "P(B=t)", "--verify"),
        ("solve", "burglary", "P(Bee=t)"),
        ("solve", "pixels", "Z", "--limit", "cells=1"),
        ("check", "burglary", "P(B=t)", "0.001"),
        ("check", "burglary", "P(B=t)", "0.5"),
        ("check", "burglary", "P(B=t)", "1/("),
    ]
    return {" ".join(call): _run(*call).exit_code for call in calls}


def _described(model):
    factors = [
        [factor.name, factor.scope, factor.child, str(factor.expression) if model.parameters else None]
        for factor in model.factors
    ]
    is_tabular = all(model.variables.values()) and model.title != _model("relay-race").title
    tables = [list(map(str, factor.table.values())) for factor in model.factors] if is_tabular else None
    return [model.kind, model.title, dict(model.variables), model.edges, model.latent, factors, tables]


def models():
    found = {path.stem: _described(symbpgm.load(path)) for path in sorted(STORED.glob("models/*.yaml"))}
    with warnings.catch_warnings(action="ignore"):
        for format in ("yaml", "bif", "xmlbif", "net", "xdsl", "uai"):
            found[f"sprinkler as {format}"] = symbpgm.dumps(_model("sprinkler"), format)
    found["a formula"] = symbpgm.dumps(_model("(a | ~b) & (b | c)"), "dimacs")
    return found


def answer(name, question, options):
    given = {key: STORED / value if key == "data" else value for key, value in options.items()}
    solution = symbpgm.solve(_model(name), question, **given)
    value = solution.value
    return solution.to_dict() | {"value": "a model" if isinstance(value, symbpgm.Model) else str(value)}


def step_keys():
    steps = symbpgm.solve(_model("burglary"), "P(B=t | J=t)").to_dict(detail="cells")["steps"]
    return {key: type(value).__name__ for key, value in steps[0].items()}


def verdicts():
    found = {}
    for name, question, submitted in SUBMISSIONS:
        verdict = symbpgm.check(_model(name), question, submitted).to_dict()
        found[f"{question}: {submitted}"] = verdict | {"feedback": type(verdict["feedback"]).__name__}
    return found


def samples():
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "samples.csv")
        for name, method, more in SAMPLERS:
            _run(
                "sample",
                STORED / "models" / f"{name}.yaml",
                "-n",
                12,
                "--seed",
                7,
                "--method",
                method,
                *more,
                "-o",
                out,
            )
            found[method] = out.read_text("utf-8-sig")
            out.unlink()
    return found


def grades():
    """Of a class with variants, and with a person's marks in review.csv."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(STORED):
        shutil.copy("review.csv", folder)
        _run("grade", "homework.yaml", "answers.csv", "-o", folder)
        with Path(folder, "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}


PARTS = {
    part.__name__: part
    for part in (names, members, commands, questions, exit_statuses, models, step_keys, verdicts, samples, grades)
}

if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parents[1]))
    import every_question

    asked = [
        [name, question, {key: getattr(value, "name", value) for key, value in options.items()}]
        for name, question, options in every_question.CASES
    ]
    record = {name: part() for name, part in PARTS.items()}
    record["answers"] = {json.dumps(case, ensure_ascii=False): answer(*case) for case in asked}
    # A line for each entry, so that a change to the record can be read.
    parts = []
    for name, part in record.items():
        lines = (json.dumps({key: value}, ensure_ascii=False)[1:-1] for key, value in part.items())
        parts.append(f'"{name}": {{\n  ' + ",\n  ".join(lines) + "\n}")
    Path(sys.argv[1]).write_text("{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8")
