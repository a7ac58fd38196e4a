"""The time to solve a textbook question and write its derivation: python tests/benchmarks/textbook.py"""

from networks import timed

import symbpgm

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


def derive(model, question):
    solution = symbpgm.solve(symbpgm.loads(model), question)
    assert solution.value is not None, question
    return str(solution)


print("| Questions | Count | Median | Slowest |\n|---|---|---|---|")
for title, cases in GROUPS.items():
    derive(*cases[0])  # the first pays for the imports
    times = sorted(timed(derive, *case)[1] for case in cases)
    print(f"| {title} | {len(times)} | {times[len(times) // 2]:.2f} s | {times[-1]:.2f} s |")
