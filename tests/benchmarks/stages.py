"""Where the time of the queries of posteriors.py goes: python tests/benchmarks/stages.py NETWORK ..."""

import sys
from collections import Counter

from networks import bif, queries, question, timed

import symbpgm
from symbpgm.inference.discrete import marginal
from symbpgm.kernel import executor, planned, residues, sweep

STAGES = {
    "Ruling out states": [(marginal, "possible_states"), (planned, "possible_states")],
    "Ordering and regrouping": [
        (sweep.Sweeper, "_steps"),
        (marginal, "quick_plan"),
        (marginal, "cheapest_plan"),
        (planned, "cheapest_plan"),
        (executor, "regrouped"),
    ],
    "To and from residues": [(residues.Digits, name) for name in ("of", "of_residues", "modulo", "times")],
    "Products and sums": [(sweep.Sweeper, "_run"), (sweep.Sweeper, "summed"), (executor, "contract")],
}
spent = Counter()


def clocked(stage, function):
    def call(*arguments, **options):
        result, seconds = timed(function, *arguments, **options)
        spent[stage] += seconds
        return result

    return call


for stage, places in STAGES.items():
    for owner, name in places:
        setattr(owner, name, clocked(stage, getattr(owner, name)))
symbpgm.solve(symbpgm.load("burglary"), "P(B | J=t)")
print("| Network |", " | ".join(STAGES), "| The rest |\n" + "|---" * (len(STAGES) + 2) + "|")
for name in sys.argv[1:]:
    model = symbpgm.load(bif(name))
    texts = [question(*query) for query in queries(model, 40)]
    spent.clear()
    whole = sum(timed(symbpgm.solve, model, text)[1] for text in texts)
    parts = [*(spent[stage] for stage in STAGES), whole - spent.total()]
    print(f"| {name} |", " | ".join(f"{part / whole:.0%}" for part in parts), "|")
