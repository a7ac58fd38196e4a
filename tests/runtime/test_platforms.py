"""Each test runs a script in a fresh Python, since the start method and the modules at hand are a whole program's."""

import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

CLASS = Path(__file__).parents[2] / "examples" / "class"
BARE_PLATFORM = """
import os, subprocess, sys, multiprocessing.process

def refuse(*arguments, **options):
    raise OSError("no processes here")

for name in ("flint", "pysat", "pyganak"):
    sys.modules[name] = None
os.fork = os.posix_spawn = subprocess.Popen.__init__ = multiprocessing.process.BaseProcess.start = refuse
"""
GRADE = f"""
from symbpgm.cli import main
main(["grade", {str(CLASS / "homework.yaml")!r}, {str(CLASS / "answers.csv")!r}, "-o", "out"], standalone_mode=False)
"""


def output_of(folder, *parts):
    folder.mkdir(exist_ok=True)
    (folder / "script.py").write_text("\n".join(map(textwrap.dedent, parts)), encoding="utf-8")
    done = subprocess.run([sys.executable, "script.py"], cwd=folder, capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_without_flint_or_processes_a_model_is_solved_drawn_and_checked_alike(tmp_path):
    script = """
    import symbpgm

    for name, question in [
        ("burglary", "P(B | J=t, M=t)"),
        ("burglary", "moralize"),
        ("four-friends", "junction_tree"),
        ("ising", "Z"),
        ("rbm", "free_energy"),
        ("noisy-sensor", "P(S | y=2)"),
        ("hidden-cause", "elbo(H: [1/2, 1/2] | S1=1)"),
    ]:
        solution = symbpgm.solve(symbpgm.load(name), question)
        assert solution.verify().complete, question
        print(solution.value, solution.render("html"))
    with_p = symbpgm.load("burglary").parametrize({"p": "P(B=t)"})
    print(symbpgm.solve(with_p, "P(B=t | J=t)").value)
    for answer in ["0.284", "0.00059", "1/sqrt(2)"]:
        print(symbpgm.check(symbpgm.load("burglary"), "P(B=t | J=t, M=t)", answer).to_dict())
    """
    on_a_bare_platform = output_of(tmp_path, BARE_PLATFORM, script)
    assert "<svg" in on_a_bare_platform
    assert "not-normalized" in on_a_bare_platform
    assert on_a_bare_platform == output_of(tmp_path, script)


def test_a_class_gets_the_same_grades_with_spawned_workers_and_with_none(tmp_path):
    unguarded = """
    import multiprocessing
    multiprocessing.set_start_method("spawn", force=True)
    print("the body runs")
    """
    assert output_of(tmp_path / "spawned", unguarded, GRADE).count("the body runs") == 1
    output_of(tmp_path / "alone", BARE_PLATFORM, GRADE)
    spawned, alone = (tmp_path / name / "out" / "grades.csv" for name in ("spawned", "alone"))
    assert spawned.read_bytes() == alone.read_bytes()


def test_a_script_with_no_guard_runs_once_under_spawn(tmp_path):
    script = """
    import multiprocessing, symbpgm
    multiprocessing.set_start_method("spawn", force=True)
    print("the body runs")
    quartic = symbpgm.loads("variables: {x: real}\\nenergy: {E(x): x^4}")
    print(symbpgm.solve(quartic, "Z").value, multiprocessing.get_start_method())
    """
    assert output_of(tmp_path, script) == "the body runs\ngamma(1/4)/2 spawn\n"


@pytest.mark.parametrize("method", ["spawn", pytest.param("fork", marks=pytest.mark.skipif("sys.platform != 'linux'"))])
def test_a_pool_of_the_users_own_returns_answers_and_errors(tmp_path, method):
    script = f"""
    import multiprocessing, symbpgm

    if __name__ == "__main__":
        quartic = symbpgm.loads("variables: {{x: real}}\\nenergy: {{E(x): x^4}}")
        with multiprocessing.get_context({method!r}).Pool(1) as pool:
            print(pool.apply(symbpgm.solve, (quartic, "Z")).value)
            try:
                pool.apply_async(symbpgm.solve, (symbpgm.load("burglary"), "P(Bee=t")).get(300)
            except symbpgm.SymbpgmError as error:
                print(error)
    """
    integral, complaint = output_of(tmp_path, script).split("\n", 1)
    assert integral == "gamma(1/4)/2"
    assert "Bee" in complaint
