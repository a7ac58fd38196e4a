"""The time to solve a textbook question and write its derivation: python tests/benchmarks/textbook.py"""

import itertools
import random
import sys
import tempfile
from pathlib import Path

from networks import timed

import symbpgm

sys.path.append(str(Path(__file__).parents[1]))
import every_question

CHAIN, FORK, COLLIDER = "a -> b -> c", "a <- b -> c", "a -> b <- c"
FIVE = "a -> q <- z; z -> h; q -> e"
HIDDEN = "h1 -> h2 -> h3; h1 -> v1; h2 -> v2; h3 -> v3"
PROOFS = [
    (CHAIN, "P(c | a, b) = P(c | b)"),
    (CHAIN, "P(a, c) = sum_b P(a) P(b | a) P(c | b)"),
    (CHAIN, "P(a | c) = P(a)"),
    (FORK, "P(a, c | b) = P(a | b) P(c | b)"),
    (COLLIDER, "P(a, c) = P(a) P(c)"),
    (COLLIDER, "P(a, c | b) = P(a | b) P(c | b)"),
    (COLLIDER, "P(a | b) = P(b | a) P(a) / sum_{a'} P(b | a') P(a')"),
    (FIVE, "P(q | a, z, h, e) = P(q | a, z) P(e | q) / sum_{q'} P(q' | a, z) P(e | q')"),
    (HIDDEN, "P(h3, v1, v2, v3) = P(v3 | h3) sum_h2 P(h3 | h2) P(h2, v1, v2)"),
    (HIDDEN, "P(v2, v3 | h1) = sum_h2 P(h2 | h1) P(v2 | h2) P(v3 | h2)"),
    ("a -- b -- c -- d -- a", "P(a | b, c, d) = P(a | b, d)"),
    (FIVE, "a ⊥ q | z and a ⊥ z => a ⊥ q, z"),
    (FIVE, "a ⊥ q, z | h => a ⊥ q | z, h"),
    (FIVE, "a ⊥ q and a ⊥ z => a ⊥ q, z"),
    (FIVE, "a ⊥ q | z and a ⊥ z | q => a ⊥ q, z"),
]
GROUPS = {"Proofs and counterexamples": [(model, f"holds({claim})") for model, claim in PROOFS]}
TOPICS = {
    "Families and estimates": ("bayes",),
    "Gaussians and Kalman filters": ("gaussian",),
    "Chains and samplers by hand": ("temporal", "sampling"),
    "Decisions": ("decisions",),
    "Causes": ("causal",),
}
for title, topics in TOPICS.items():
    cases = zip(every_question.CASES, every_question.solutions(), strict=True)
    GROUPS[title] = [case[:2] for case, each in cases if type(each._question).__module__.split(".")[2] in topics]


def derive(model, question, **options):
    solution = symbpgm.solve(
        symbpgm.load(model) if model in symbpgm.examples() else symbpgm.loads(model), question, **options
    )
    return str(solution)


print("| Questions | Count | Median | Slowest |\n|---|---|---|---|")
for title, cases in GROUPS.items():
    derive(*cases[0])  # the first pays for the imports
    times = sorted(timed(derive, *case)[1] for case in cases)
    print(f"| {title} | {len(times)} | {times[len(times) // 2]:.2f} s | {times[-1]:.2f} s |")

chance = random.Random(0)
print("\n| Long input | Time | Digits of the answer |\n|---|---|---|")
with tempfile.TemporaryDirectory() as folder:
    columns = {
        "100,000 tosses": ("coin", "theta", lambda: chance.randrange(2)),
        "100,000 measurements, nearly all different": (
            every_question.WEIGHINGS,
            "mu",
            lambda: f"{chance.gauss(3, 2):.6f}",
        ),
    }
    for title, (model, unknown, draw) in columns.items():
        data = Path(folder, "data.csv")
        data.write_text("x\n" + "".join(f"{draw()}\n" for _ in range(100_000)))
        print(f"| {title} | {timed(derive, model, f'posterior({unknown})', data=data)[1]:.2f} s | |")
for steps in (100, 1_000):
    question = f"filter({', '.join(f'{time + chance.gauss(0, 2):.1f}' for time in range(steps))})"
    digits = len(str(symbpgm.solve(symbpgm.load("tracking"), question).value["parameters"][0][0].q))
    print(
        f"| `tracking`, filtered over {steps:,} steps | {timed(derive, 'tracking', question)[1]:.2f} s | {digits:,} |"
    )


def random_effect(seed):
    """100 arrows and 25 hidden common causes on 50 nodes. The cause is an ancestor of the outcome."""
    chance = random.Random(seed)
    pairs = [pair for pair in itertools.combinations(range(50), 2) if pair[1] - pair[0] <= 8]
    edges = [f"v{a} {sign} v{b}" for sign, count in (("->", 100), ("<->", 25)) for a, b in chance.sample(pairs, count)]
    graph = ", ".join([*edges, "v20 -> v30 -> v49"])
    return graph, "identify(v49 | do(v20))"


def identified(graph, question):
    try:
        return "not identifiable" not in derive(graph, question)
    except symbpgm.SymbpgmError:
        return None


runs = [timed(identified, *random_effect(seed)) for seed in range(100)]
print("\n| 100 graphs of 50 nodes | Count | Median | Slowest |\n|---|---|---|---|")
for title, outcome in (("A formula", True), ("A hedge", False), ("A formula past the limit", None)):
    if times := sorted(seconds for found, seconds in runs if found is outcome):
        print(f"| {title} | {len(times)} | {times[len(times) // 2]:.2f} s | {times[-1]:.2f} s |")
