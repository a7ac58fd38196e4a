"""Times `symbpgm grade` on 1,000 students with 10 problems each: python tests/benchmarks/grading.py

It runs the example assignment, and one in which every problem has tables drawn anew for every student. About half of
the answers are wrong, which is the dear case, since every known mistake is then computed.
"""

import csv
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from symbpgm.classroom.assignment_file import read_assignment
from symbpgm.classroom.variants.choosing import variant_for

EXAMPLE = Path(__file__).parents[2] / "examples" / "class"
STUDENTS = [f"{number:05}" for number in range(1000)]
ALL_DRAWN = [
    *(("burglary", question) for question in ["P(B=t | J=t, M=t)", "P(J=t)", "P(E=t | A=t)"]),
    *(("sprinkler", question) for question in ["P(R=t | W=t)", "P(S=t | W=t, R=t)"]),
    *(("student", question) for question in ["P(I=high | L=weak)", "P(L=strong)"]),
    *(("four-friends", question) for question in ["Z", "P(A=1 | C=0)"]),
    ("diagnostic-test", "P(D=yes | T=pos)"),
]


def answer(task, samples, chance):
    question = getattr(task, "question", None)
    if question is None or not getattr(question.answer.value, "is_Rational", False):
        return chance.choice(samples)[task.part.id]
    value = chance.choice([question.answer, chance.choice(question.wrong_answers)[1]]).value
    return chance.choice([str(value), f"{float(value):.4f}"])


def measure(folder, name):
    chance, assignment = random.Random(0), read_assignment(folder / name)
    problems = assignment.problems
    with (EXAMPLE / "answers.csv").open(encoding="utf-8") as file:
        samples = list(csv.DictReader(file))
    with (folder / "answers.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["student", *(part.id for part in assignment.parts)])
        for student in STUDENTS:
            tasks = (task for problem in problems for task in variant_for(problem, student).tasks)
            writer.writerow([student, *(answer(task, samples, chance) for task in tasks)])
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "symbpgm", "grade", name, "answers.csv", "-o", "out"], cwd=folder, check=True)
    print(f"{name}: {len(STUDENTS):,} students, {len(problems)} problems, {time.perf_counter() - start:.1f} s")
    with (folder / "out" / "grades.csv").open() as file:
        assert [row["student"] for row in csv.DictReader(file)] == STUDENTS


with tempfile.TemporaryDirectory() as temporary:
    folder = Path(shutil.copytree(EXAMPLE, Path(temporary, "class")))
    (folder / "students.csv").write_text("\n".join(STUDENTS))
    drawn = [{"id": f"q{i}", "model": m, "question": q, "vary": "tables"} for i, (m, q) in enumerate(ALL_DRAWN, 1)]
    (folder / "all-drawn.yaml").write_text(json.dumps({"students": "students.csv", "problems": drawn}))
    measure(folder, "homework.yaml")
    measure(folder, "all-drawn.yaml")
