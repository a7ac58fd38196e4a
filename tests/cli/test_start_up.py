import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("answer", "unused"),
    [
        ("0.284", {"networkx", "symbpgm.reading", "symbpgm.proof.evaluator"}),
        ("The answer is 0.284.", {"networkx", "symbpgm.marking.reasons.verdicts"}),
    ],
)
def test_a_check_loads_only_what_its_answer_needs(answer, unused):
    script = f"""
import sys, symbpgm
assert symbpgm.check(symbpgm.load("burglary"), "P(B=t | J=t, M=t)", {answer!r}).accepted
print(*sys.modules)
"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "sympy" in loaded
    assert unused.isdisjoint(loaded)
