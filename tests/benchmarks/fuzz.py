"""Feeds damaged input to every reader and parser: python tests/benchmarks/fuzz.py [SECONDS] [SEED]

Any bytes must give a result or a SymbpgmError. What does not is printed, and so is what is slow.
"""

import random
import re
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path

import symbpgm

TESTS = Path(__file__).parents[1]
sys.path.append(str(TESTS))
import every_question  # noqa: E402

FILES = [*(TESTS / "formats" / "samples").iterdir(), *(TESTS.parent / "symbpgm" / "bundled").glob("*.yaml")]
SEEDS = [(path.suffix, path.read_bytes()) for path in sorted(FILES)]
SEEDS += [(".cnf", b"c t wmc\np cnf 3 2\nc p weight 1 0.3 0\nc p weight -1 0.7 0\n1 2 3 0\n-1 2 0\n%\n0\n")]
SEEDS += [
    (".dagitty", b'dag { a [latent,pos="1,2"]; a -> {b c}; b <-> c }'),
    (".dot", b'digraph G { node [shape=box]; {a b} -> c [dir=back]; subgraph s { "d e" -> a } }'),
    (".txt", b"[a][c|a:b][b]"),
]
ODD = [
    *"()[]{}<>|;,:=\"'\\%#&*^-_/!.\n\t\0 ０²é¬Σ",
    "1e999",
    "9" * 30,
    "0",
    "-1",
    "nan",
    "1/0",
    "sum_",
    "exp(",
    "P(",
    "..",
    "\\frac",
]


def damaged(content, chance):
    pieces = re.findall(rb"\w+|.", content, re.DOTALL) or [b""]
    for _ in range(chance.choice([1, 1, 2, 3, 8])):
        start, other = chance.randrange(len(pieces) + 1), chance.randrange(len(pieces) + 1)
        new = chance.choice(
            [[], [chance.choice(ODD).encode()], [chance.randbytes(1)], pieces[other:][:1], pieces[other:][:9]]
        )
        pieces[start : start + chance.choice([0, 1, 1, 6])] = new
    return b"".join(pieces)


def load(path, content):
    path.write_bytes(content)
    symbpgm.dumps(symbpgm.load(path))


def solve(name, question, options):
    symbpgm.solve(every_question.model(name), question, **options).render()


def check(name, question, answer, options):
    symbpgm.check(every_question.model(name), question, answer, **options).to_dict()


def main(seconds=600, seed=0):
    chance, outcomes, end = random.Random(seed), Counter(), time.monotonic() + seconds
    answers = [each.render(detail="answer").splitlines()[0] for each in every_question.solutions()]
    cases = list(zip(every_question.CASES, answers, strict=True))

    def attempt(kind, action, *given):
        start, outcome = time.monotonic(), "read"
        try:
            action(*given)
        except symbpgm.SymbpgmError:
            outcome = "refused"
        except Exception:
            outcome = "CRASHED"
            print(kind, given, traceback.format_exc(-3), flush=True)
        if time.monotonic() - start > 10:
            print("slow:", kind, given, flush=True)
        outcomes[kind, outcome] += 1

    with tempfile.TemporaryDirectory() as folder:
        while time.monotonic() < end:
            for suffix, content in SEEDS:
                attempt(suffix, load, Path(folder, f"model{suffix}"), damaged(content, chance))
            for (name, question, options), answer in chance.sample(cases, 5):
                asked, given = (damaged(text.encode(), chance).decode(errors="replace") for text in (question, answer))
                attempt("question", solve, name, asked, options)
                attempt("answer", check, name, question, given, options)
    for (kind, outcome), count in sorted(outcomes.items()):
        print(f"{kind:<10}{outcome:<9}{count:>9,}")
    return any(outcome == "CRASHED" for _, outcome in outcomes)


warnings.simplefilter("ignore")
sys.exit(main(*map(int, sys.argv[1:])))
