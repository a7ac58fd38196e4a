"""The whole command, and how time grows with size: python tests/benchmarks/scaling.py"""

import compileall
import json
import random
import re
import statistics
import subprocess
import sys

from networks import apart, bif, timed

import symbpgm

ROUNDS = 5
PGMPY = """
import sys
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader
engine = VariableElimination(BIFReader(sys.argv[1]).get_model())
print(engine.query(["HYPOVOLEMIA"], {"BP": "LOW", "CVP": "HIGH"}, show_progress=False).values[0])
"""


def whole_command():
    compileall.compile_dir(symbpgm.__path__[0], quiet=1)  # as pip does on installing, and did for pgmpy
    path, text = str(bif("alarm")), "P(HYPOVOLEMIA=TRUE | BP=LOW, CVP=HIGH)"
    commands = [sys.executable, "-m", "symbpgm", "solve", path, text], [sys.executable, "-c", PGMPY, path]
    runs = [
        [timed(subprocess.run, each, capture_output=True, check=True, text=True) for each in commands]
        for _ in range(ROUNDS)
    ]
    assert f"{float(runs[0][1][0].stdout):.4f}" in runs[0][0][0].stdout.splitlines()[-1]
    ours, theirs = (statistics.median(seconds for _, seconds in column) for column in zip(*runs, strict=True))
    print(f"whole command on alarm.bif: {ours:.2f} s, against {theirs:.2f} s for pgmpy: {ours / theirs:.2f}")


def cold_check():
    """Each is set against the import of sympy in its own round, since the machine's speed drifts."""
    check = [sys.executable, "-m", "symbpgm", "check", "burglary", "P(B=t | J=t, M=t)"]
    commands = [sys.executable, "-c", "import sympy"], [*check, "0.284"], [*check, "The answer is 0.284."]
    runs = [[timed(subprocess.run, each, capture_output=True, check=True)[1] for each in commands] for _ in range(30)]
    for place, name in (1, "a number"), (2, "a sentence"):
        seconds = statistics.median(run[place] for run in runs)
        ratio = statistics.median(run[place] / run[0] for run in runs)
        print(f"a cold check of {name}: {seconds:.2f} s, {ratio:.2f} of importing sympy")


def score(kind):
    """On 200,000 samples, with the reading of their file."""
    model, path = symbpgm.load("student"), bif("cancer").with_name("students.csv")
    lines = [model.variables, *(row.values() for row in symbpgm.sample(model, 200_000, seed=1))]
    path.write_text("".join(",".join(line) + "\n" for line in lines))
    solution, seconds = timed(symbpgm.solve, model, f"score({kind})", data=path)
    return seconds, f"{len(solution.value.args):,} logarithms"


def to_bayesian(length):
    table = {"0, 0": 2, "0, 1": 1, "1, 0": 1, "1, 1": 3}
    factors = {f"f{i}(x{i}, x{i + 1})": table for i in range(length - 1)}
    model = symbpgm.build(variables=[f"x{i}" for i in range(length)], factors=factors)
    symbpgm.solve(symbpgm.load("four-friends"), "to_bayesian")
    solution, seconds = timed(symbpgm.solve, model, "to_bayesian")
    return seconds, f"{len(solution.value.edges):,} edges"


def chain(steps):
    """The first hidden state, given every observation."""
    chance = random.Random(0)
    tables = {
        "transition": {"sun": [0.9, 0.1], "rain": [0.3, 0.7]},
        "emission": {"sun": [0.2, 0.8], "rain": [0.9, 0.1]},
    }
    names = {"hidden": {"W": ["sun", "rain"]}, "observed": {"U": ["y", "n"]}}
    model = symbpgm.loads(json.dumps({"hmm": {"steps": steps, "initial": [0.5, 0.5]} | names | tables}))
    solve, seen = symbpgm.solve, ", ".join(f"U{step + 1}={chance.choice('yn')}" for step in range(steps))
    solve(symbpgm.load("burglary"), "P(B | J=t)")
    value, seconds = timed(lambda: solve(model, f"P(W1=sun | {seen})").value)
    return seconds, f"{int(value.q).bit_length() * 30103 // 100000:,} digits"


def loading(copies):
    """One file with that many copies of mildew, each under its own names."""
    path = bif("mildew")
    head, body = re.split(r"(?=variable)", path.read_text(), maxsplit=1)
    parts = re.split(rf"\b({'|'.join(re.findall(r'variable (.+?) ', body))})\b", body)
    path.write_text(
        head + "".join(part + f"_{copy}" * (place % 2) for copy in range(copies) for place, part in enumerate(parts))
    )
    symbpgm.load(bif("cancer"))
    model, seconds = timed(symbpgm.load, path)
    assert len(model.variables) == 35 * copies
    return seconds, f"{path.stat().st_size / 1e6:.0f} MB of text"


def separation(nodes):
    """The ends of a ladder, given a rung next to the far end, so that every trail is followed."""
    edges = [f"X{i} -> X{i + gap}" for i in range(nodes) for gap in (1, 2) if i + gap < nodes]
    model = symbpgm.build(graph=edges)
    symbpgm.solve(symbpgm.load("burglary"), "B _|_ E")
    value, seconds = timed(lambda: symbpgm.solve(model, f"X0 _|_ X{nodes - 1} | X{nodes - 2}, X{nodes - 3}").value)
    assert value is True
    return seconds, f"{len(edges):,} edges"


if __name__ == "__main__":
    whole_command()
    cold_check()
    jobs = {
        chain: (900, 9_000),
        loading: (1, 10),
        separation: (10_000, 100_000),
        to_bayesian: (100, 1_000),
        score: ("bic", "bdeu"),
    }
    for job, sizes in jobs.items():
        for size in sizes:
            (seconds, remark), peak = sorted(apart(job, size) for _ in range(3))[1]
            print(f"{job.__name__} {size}: {seconds:.3f} s, {remark}, {peak} MB")
