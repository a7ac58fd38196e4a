"""Plants each fault in a copy of the package, one at a time, and reports what verification alone catches.

python tests/faults/plant.py [PART OF A FAULT'S NAME]
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TESTS = Path(__file__).parents[1]
PACKAGE = TESTS.parent / "symbpgm"
sys.path.append(str(TESTS))

from faults import trial  # noqa: E402
from faults.catalogue import FAULTS  # noqa: E402
from faults.exercises import CASES  # noqa: E402


def known_answers(numbers):
    return {number: trial.answer_of(trial.solved(number)) for number in numbers}


def faulty_source(fault):
    source = (PACKAGE / fault.file).read_text(encoding="utf-8")
    if source.count(fault.right) != 1:
        raise ValueError(f"'{fault.right}' is in {fault.file} {source.count(fault.right)} times, and not once")
    return source.replace(fault.right, fault.wrong)


def outcomes_under(fault, answers):
    """By the number of the exercise."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(PACKAGE, Path(folder, "symbpgm")))
        (copy / fault.file).write_text(faulty_source(fault), encoding="utf-8")
        done = subprocess.run(
            [sys.executable, "-m", "faults.trial"],
            input=json.dumps(answers),
            cwd=folder,
            env={**os.environ, "PYTHONPATH": os.pathsep.join([folder, str(TESTS)])},
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        found = json.loads(done.stdout)
        if not Path(found["package"]).parent.samefile(copy):
            raise RuntimeError(f"the trial ran {found['package']}, and not the faulty copy")
    return {int(number): outcome for number, outcome in found["outcomes"].items()}


def main(wanted=""):
    faults = [fault for fault in FAULTS if wanted in fault.name]
    answers = known_answers(range(len(CASES)))
    changing = caught = 0
    total = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        trials = threads.map(outcomes_under, faults, [answers] * len(faults))
        for fault, outcomes in zip(faults, trials, strict=True):
            changed = {number: each for number, each in outcomes.items() if each not in ("unchanged", "no answer")}
            counts = Counter(changed.values())
            total += counts
            changing += bool(changed)
            caught += "refuted" in counts
            print(f"{fault.file:40} {fault.name:58} {counts['refuted']:3} of {len(changed):3} refuted", flush=True)
            for number, outcome in changed.items():
                if outcome != "refuted":
                    print(f"    {outcome}: {CASES[number][1]} on {CASES[number][0][:40]!r}")
    print(
        f"{len(faults)} faults, {len(CASES)} questions. {changing} change an answer, and {caught} of those are caught."
    )
    print(f"Of {total.total()} changed answers:", ", ".join(f"{count} {each}" for each, count in total.most_common()))
    return 0 if caught == len(faults) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
