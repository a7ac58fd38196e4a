"""Asks the exercises of whichever symbpgm is on the path, and verifies each answer that is not the known one.

Standard input has the known answers as JSON, by the number of the exercise. Standard output gets an outcome for each.
"""

import json
import sys
import warnings

import every_question
from faults.exercises import CASES

import symbpgm


def solved(number):
    name, question, options = CASES[number]
    with warnings.catch_warnings(action="ignore"):
        return symbpgm.solve(every_question.model(name), question, **options)


def answer_of(solution):
    return json.dumps(solution.to_dict()["answer"])


def outcome(number, known_answer):
    """A crash is loud, so it is no wrong answer. But it is no credit to the checker either."""
    try:
        solution = solved(number)
        if answer_of(solution) == known_answer:
            return "unchanged"
        solution.render()
    except Exception:
        return "no answer"
    verification = solution.verify()
    if verification.answer:
        return "confirmed"
    return "refuted" if any(claim.startswith("the answer") for claim in verification.failed) else "not checked"


if __name__ == "__main__":
    outcomes = {number: outcome(int(number), known) for number, known in json.load(sys.stdin).items()}
    print(json.dumps({"package": symbpgm.__file__, "outcomes": outcomes}))
