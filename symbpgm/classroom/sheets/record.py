"""The record of what was handed out. It lies beside the assignment, and holds fingerprints and no answers."""

import json
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass
from pathlib import Path

from symbpgm.classroom.assignment import Assignment, Problem
from symbpgm.classroom.platforms.tags import is_of_a_quiz
from symbpgm.classroom.students import identity
from symbpgm.classroom.variants.choosing import variant_for
from symbpgm.classroom.variants.variant import data_digest, digest, model_digest
from symbpgm.runtime import files
from symbpgm.support.errors import SymbpgmError, SymbpgmWarning, listed

_FORMAT = 1
_EVERYONE = ""
_RULES = ("rounding", "require")
"""These are printed on a sheet, and leave its variant alone."""
Fingerprints = Mapping[str, str]


@dataclass(frozen=True)
class Printing:
    """The sheets that were made from one state of the assignment."""

    keys: Mapping[str, Fingerprints]
    """For each problem, of each key that decides its variants."""
    parts: Mapping[str, Sequence[str]]
    sheets: Mapping[str, Fingerprints]
    """For each student, of each part."""


def path_of(assignment: Assignment) -> Path:
    return assignment.path.with_suffix(".handed-out.json")


def _keys(problem: Problem) -> Fingerprints:
    parts = problem.asked_parts
    return {
        "seed": digest(problem.seed if problem.variation else ""),
        "model": model_digest(problem.model),
        "vary": digest(repr(astuple(problem.variation)) if problem.variation else ""),
        "parts": digest([part.label for part in parts]),
        "question": digest(["".join(part.question.split()) for part in parts]),
        "order": digest([part.order for part in parts if part.order]),
        "method": digest([part.method for part in parts if part.method]),
        "data": digest([data_digest(part.data) for part in parts if part.data]),
        "format": digest(problem.format),
        "rounding": digest([repr(astuple(part.rounding)) for part in parts]),
        "require": digest([part.require for part in parts]),
    }


def read_record(assignment: Assignment) -> list[Printing]:
    path = path_of(assignment)
    if not files.is_file(path):
        return []
    try:
        stored = json.loads(files.read_text(path, assignment.limits))
        if stored["format"] != _FORMAT:
            raise SymbpgmError(f"{path}: format {stored['format']} is unknown. This version reads format {_FORMAT}.")
        return [
            Printing(
                _nested(each["keys"]), {key: list(ids) for key, ids in each["parts"].items()}, _nested(each["sheets"])
            )
            for each in stored["printings"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise SymbpgmError(
            f"{path}: this record of the sheets is damaged. Restore it, or delete it to go on without that check."
        ) from None


def _nested(stored: Mapping[str, Mapping[str, str]]) -> dict[str, Fingerprints]:
    return {key: dict(inner) for key, inner in stored.items()}


def write_record(assignment: Assignment, earlier: Sequence[Printing], sheets: Mapping[str, Fingerprints]) -> None:
    """A student's new sheet takes the place of the old one. All others stay on record."""
    new = {identity(student): parts for student, parts in sheets.items()}
    keys = {problem.id: _keys(problem) for problem in assignment.problems}
    replaced: list[str] = []
    printings = []
    for printing in earlier:
        gone = [each for each in printing.sheets if _is_replaced(each, sheets, new)]
        replaced += [each for each in gone if not printing.sheets[each].items() <= new.get(each, {}).items()]
        kept = {student: parts for student, parts in printing.sheets.items() if student not in gone}
        if printing.keys == keys:
            new = kept | new
        elif kept:
            printings.append(Printing(printing.keys, printing.parts, kept))
    printings.append(Printing(keys, {each.id: [part.id for part in each.parts] for each in assignment.problems}, new))
    if replaced:
        whose = "" if _EVERYONE in replaced or is_of_a_quiz(replaced[0]) else f" for {listed(replaced)}"
        message = f"these problems differ from those made earlier{whose}. Grading will go by these, so hand out these."
        warnings.warn(message, SymbpgmWarning, stacklevel=2)
    content = json.dumps({"format": _FORMAT, "printings": list(map(asdict, printings))}, indent=1, ensure_ascii=False)
    try:
        files.write(path_of(assignment), content + "\n")
    except SymbpgmError as error:
        warnings.warn(f"{error} So grading cannot tell whether the assignment has changed since.", SymbpgmWarning, 2)


def _is_replaced(owner: str, sheets: Mapping[str, Fingerprints], by_identity: Mapping[str, Fingerprints]) -> bool:
    """One sheet for all replaces every sheet, and is replaced by any. A quiz and the sheets leave each other alone."""
    if is_of_a_quiz(owner) != is_of_a_quiz(next(iter(sheets))):
        return False
    return owner in by_identity or owner == _EVERYONE or _EVERYONE in sheets


def require_as_handed_out(assignment: Assignment, students: Sequence[str]) -> None:
    """Stop where one of these students would be marked against anything but the sheet that was made for them."""
    printings = read_record(assignment)
    spellings = {identity(student): student for student in students}
    if not all(map(is_of_a_quiz, students)):
        spellings[_EVERYONE] = _EVERYONE
    for printing in printings:
        sheets = {spellings[key]: parts for key, parts in printing.sheets.items() if key in spellings}
        changes = list(_changes(assignment, printing, sheets)) if sheets else []
        if changes:
            raise SymbpgmError(
                f"{changes[0]}. These problems are no longer those that the students had, so right answers would be marked wrong. "
                f"Put it back as it was. If the students have had the new problems, run sheet or export again, or delete {path_of(assignment)}."
            )
    recorded = {key for printing in printings for key in printing.sheets if not is_of_a_quiz(key)}
    has_sheets_by_student = bool(recorded) and assignment.varies and _EVERYONE not in recorded
    enrolled = [
        each for each in students if assignment.roster.find(each) or not (assignment.students or is_of_a_quiz(each))
    ]
    without = [student for student in enrolled if has_sheets_by_student and identity(student) not in recorded]
    if without:
        warnings.warn(f"no sheet is on record for these students: {listed(dict.fromkeys(without))}.", SymbpgmWarning, 2)


def _changes(assignment: Assignment, printing: Printing, sheets: Mapping[str, Fingerprints]) -> Iterator[str]:
    gone = [each for each in printing.keys if each not in {problem.id for problem in assignment.problems}]
    for problem in assignment.problems:
        keys = _keys(problem)
        former = problem.id if problem.id in printing.keys else _former_id(keys, gone, printing)
        if former is None:
            warnings.warn(f"problem {problem.id} is on no sheet that is on record.", SymbpgmWarning, stacklevel=3)
            continue
        changed = [key for key in keys if printing.keys[former].get(key) != keys[key]]
        rules = [key for key in changed if key in _RULES and "parts" not in changed]
        if rules:
            message = f"problem {problem.id}: '{rules[0]}' has changed, so it is marked by another rule than the students read."
            warnings.warn(message, SymbpgmWarning, stacklevel=3)
        changed = [key for key in changed if key not in _RULES]
        if "parts" in changed:
            changed = [key for key in changed if key != "question"]
        if former != problem.id:
            changed.insert(0, "id")
        if changed and _differs(problem, printing.parts.get(former, ()), former, sheets):
            causes = [key for key in changed if key != "format"] or changed
            names = " and ".join(f"'{key}'" for key in causes)
            where = (
                f"{assignment.path}: the key"
                if causes == ["seed"]
                else f"{problem.place}: problem {problem.id}: the key"
            )
            yield f"{where} {names} has changed since the problems were handed out"


def _former_id(keys: Fingerprints, gone: Sequence[str], printing: Printing) -> str | None:
    """That of a problem which has only been renamed."""
    return next(
        (each for each in gone if all(printing.keys[each].get(key) == keys[key] for key in ("model", "question"))), None
    )


def _differs(problem: Problem, old_parts: Sequence[str], former: str, sheets: Mapping[str, Fingerprints]) -> bool:
    """A part that was added or dropped does no harm, if the others are drawn as before."""
    for student, parts in sheets.items():
        variant = variant_for(problem, student)
        for part in problem.parts:
            old_id = former + part.label
            if old_id in old_parts and parts.get(old_id) != variant.fingerprint(part):
                return True
    return False
