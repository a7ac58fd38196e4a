"""How fairly typed answers are marked, and how the time to read one grows with its length.

The answers in `answers/` are model-written and model-labelled, and favour troublesome forms. Those of `own.jsonl` are
on the models of `own_models.json`, which have no everyday words. Those of `gamed.jsonl` and `trials.jsonl` were written
with the verdicts in view.
"""

import functools
import json
import time
import warnings
from collections import Counter
from pathlib import Path

import symbpgm
from symbpgm.formats.loading import load_or_typed

QUESTION = "P(B=t | J=t, M=t)"
REPEATED = {"prose": "the alarm rang again and ", "lines of work": "P(B=t) = 0.001\n", "numbers": "0.284, "}


OWN_MODELS = json.loads((Path(__file__).parent / "own_models.json").read_text(encoding="utf-8"))


@functools.cache
def model(name):
    return symbpgm.loads(OWN_MODELS[name]) if name in OWN_MODELS else load_or_typed(name)


def rates(path):
    counts = Counter()
    for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        options = {key: case[key] for key in ("order", "require") if key in case}
        verdict = symbpgm.check(model(case["model"]), case["question"], case["submit"], **options)
        label = "right" if case["verdict"] == "accepted" else "wrong"
        counts[label] += 1
        counts[label, "accepted" if verdict.accepted else verdict.verdict] += 1
        if "diagnosis" in case:
            counts["named", case["diagnosis"] in verdict.diagnoses] += 1
        if "first_wrong_line" in case:
            counts["named", case["first_wrong_line"] == verdict.first_wrong_line] += 1
    return (
        f"right: {counts['right', 'accepted']} of {counts['right']} accepted, {counts['right', 'incorrect']} called wrong; "
        f"wrong: {counts['wrong', 'accepted']} of {counts['wrong']} accepted; "
        f"named: {counts['named', True]} of {counts['named', True] + counts['named', False]}"
    )


def seconds(answer, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        symbpgm.check(model("burglary"), QUESTION, answer).to_dict()
        times.append(time.perf_counter() - start)
    return min(times)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for path in sorted((Path(__file__).parent / "answers").iterdir()):
        print(f"{path.stem:<10}{rates(path)}")
    for answer in ("0.284", "0.00059", "The answer is 0.284."):
        print(f"{answer:<24}{1000 * seconds(answer, 200):.2f} ms")
    for name, unit in REPEATED.items():
        short, long = (seconds(unit * (length // len(unit))) for length in (9_000, 90_000))
        print(f"{name:<16}9,000 characters {short:.2f} s, 90,000 characters {long:.2f} s")
