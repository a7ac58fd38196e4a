import subprocess
import sys


def test_checking_a_number_loads_neither_networkx_nor_the_reader_of_texts():
    script = """
import sys, symbpgm
assert symbpgm.check(symbpgm.load("burglary"), "P(B=t | J=t, M=t)", "0.284").accepted
print(*sys.modules)
"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "sympy" in loaded
    assert {"networkx", "symbpgm.reading", "symbpgm.proof.evaluator"}.isdisjoint(loaded)
