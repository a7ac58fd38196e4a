"""Solving what all students share, so that a bad problem stops a run before anything is written."""

import warnings

from symbpgm.classroom.assignment import Assignment, Problem
from symbpgm.classroom.grading.relations import relations
from symbpgm.classroom.variants.choosing import probes, trial_variants
from symbpgm.classroom.variants.merit import CLASSIC, told_apart
from symbpgm.support.errors import SymbpgmWarning, listed


def prepare(assignment: Assignment) -> None:
    for problem in assignment.problems:
        for variant in trial_variants(problem):
            for task in variant.asked:
                relations(variant, task)
                if problem.variation is None:
                    _ = task.question.wrong_answers
        if problem.variation:
            _warn_of_one_side(problem)
        if problem.variation and problem.variation.mistakes is None:
            _warn_of_hidden_mistakes(problem)


def _warn_of_hidden_mistakes(problem: Problem) -> None:
    for place, part in enumerate(problem.asked_parts):
        tasks = [probe.asked[place] for probe in probes(problem)]
        known = {mistake.id for task in tasks for mistake in task.question.known_mistakes}
        hidden = [each for each in CLASSIC if each in known and not any(each in told_apart(task) for task in tasks)]
        if hidden:
            message = f"problem {part.id}: no variant that was tried tells {listed(hidden)} from the right answer."
            warnings.warn(message, SymbpgmWarning, stacklevel=2)


def _warn_of_one_side(problem: Problem) -> None:
    sides = {task.side for probe in probes(problem) for task in probe.asked}
    if len(problem.asked_parts) == 1 and sides in ({True}, {False}):
        answer = "yes" if True in sides else "no"
        warnings.warn(f"problem {problem.id}: every variant that was tried has the answer {answer}.", SymbpgmWarning, 2)
