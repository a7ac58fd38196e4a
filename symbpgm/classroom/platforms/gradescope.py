"""A Gradescope autograder: the zip that holds it, and what it runs there."""

import functools
import hashlib
import importlib.metadata
import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from importlib import resources
from pathlib import Path

from symbpgm.classroom.assignment import Assignment, Part, Problem
from symbpgm.classroom.assignment_file import read_assignment
from symbpgm.classroom.grading.marker import Graded, Marker, total_of
from symbpgm.classroom.handed_in.answer_files import handed_in, read_answer_file
from symbpgm.classroom.handed_in.submission import Submission, stranger_doubts
from symbpgm.classroom.platforms.archives import zipped
from symbpgm.classroom.preparing import prepare
from symbpgm.classroom.sheets.record import require_as_handed_out
from symbpgm.classroom.sheets.short_forms import question_line
from symbpgm.classroom.variants.choosing import variant_for
from symbpgm.document.blocks import Document, Paragraph
from symbpgm.render.common import inline
from symbpgm.render.output import render
from symbpgm.runtime import files, workers
from symbpgm.support.limits import Limits
from symbpgm.support.wording import say


def _stored(name: str) -> str:
    """Where the zip keeps a file that the assignment names, whatever folder that name leads to."""
    digest = hashlib.sha256(name.encode()).hexdigest()
    plain = re.sub(r"[^A-Za-z0-9.]", "_", name)
    return f"files/{digest[:12]}-{plain[-40:]}"


def _members(assignment: Assignment, settings: dict[str, object]) -> Iterator[tuple[str, bytes]]:
    needed = [line for line in importlib.metadata.requires("symbpgm") or () if "extra ==" not in line]
    for script in ("setup.sh", "run_autograder"):
        yield script, (resources.files("symbpgm.classroom.platforms") / "scripts" / script).read_bytes()
    yield "requirements.txt", "".join(f"{line}\n" for line in needed).encode()
    yield "settings.json", json.dumps(settings).encode()
    yield "assignment.yaml", files.read_bytes(assignment.path, assignment.limits)
    for name, path in assignment.named_files.items():
        yield _stored(name), path.read_bytes()
    # The zip carries this very version, so that it marks as the instructor's own machine does.
    package = Path(__file__).parents[2]
    for path in files.under(package):
        if "__pycache__" not in path.parts:
            yield path.relative_to(package.parent).as_posix(), path.read_bytes()


def autograder(assignment: Assignment, language: str, visibility: str) -> bytes:
    prepare(assignment)
    require_as_handed_out(assignment, assignment.students)
    settings = {"language": language, "visibility": visibility, "limits": vars(assignment.limits)}
    return zipped(_members(assignment, dict(settings)))


def _members_of_the_group(assignment: Assignment, root: Path) -> list[str]:
    """Who handed it in comes from Gradescope and not from the file, so that nobody can answer a friend's variant."""
    users = json.loads(files.read_text(root / "submission_metadata.json")).get("users", [])
    members = []
    for user in users:
        ids = [str(user[key]) for key in ("sid", "email") if user.get(key)]
        members += [found for each in ids if (found := assignment.roster.find(each) if assignment.students else each)][
            :1
        ]
    return members


def _submissions(assignment: Assignment, root: Path, found: Mapping[str, Submission]) -> list[Submission]:
    """The one file, as each member's. A group may have worked on any member's sheet."""
    nothing = Submission("", {}, {part.id: say("review-no-file") for part in assignment.parts})
    fullest = max(found.values(), key=_answered_count, default=nothing)
    of_a_stranger = replace(fullest, student="", doubts={**stranger_doubts(assignment), **fullest.doubts})
    members = _members_of_the_group(assignment, root)
    # Of equal totals the first counts, so the member whom the file names goes first.
    members.sort(key=lambda member: member != assignment.roster.find(fullest.student))
    return [replace(fullest, student=member) for member in members] or [of_a_stranger]


def _answered_count(submission: Submission) -> int:
    return sum(1 for answer in submission.answers.values() if answer)


def _test(problem: Problem, part: Part, graded: Graded, student: str, language: str) -> dict[str, object]:
    """Gradescope has no state for "awaiting review", so the name and the output say it, and there is no status."""
    score, variant = graded.score, variant_for(problem, student)
    blocks = [Paragraph(question_line(variant, variant.task(part), language)), *score.blocks]
    test: dict[str, object] = {"name": part.id, "score": float(score.points or 0), "max_score": float(part.points)}
    if score.points is None:
        blocks.insert(0, Paragraph(say("awaits-a-person")))
        test["name"] = inline(say("name-awaiting", id=part.id), language)
    else:
        test["status"] = "passed" if score.status in ("correct", "rounded", "follows") else "failed"
    output = render(Document(None, tuple(blocks), is_reply=True), "text", language)
    return test | {"output": output, "output_format": "text", "tags": [score.status, *score.diagnoses]}


def _summary(assignment: Assignment, parts: Sequence[Graded], language: str) -> list[str]:
    """This much shows at once, so that a student can mend it before the deadline. An essay needs no mending."""
    reasons = {part.id: each.score.reason for part, each in zip(assignment.parts, parts, strict=True)}
    essays = [key for key, reason in reasons.items() if reason == say("review-essay")]
    unread = [f"{key}: {inline(reason, language)}" for key, reason in reasons.items() if reason and key not in essays]
    lines = [inline(say("some-unread" if unread else "all-read"), language), *unread]
    return [*lines, inline(say("essays-wait", parts=essays), language)] if essays else lines


def results(root: Path) -> dict[str, object]:
    source = root / "source"
    settings = json.loads(files.read_text(source / "settings.json"))
    language = settings["language"]
    limits = Limits(**settings["limits"])
    assignment = read_assignment(source / "assignment.yaml", limits, functools.partial(_unpacked, source))
    found = {path.name: read_answer_file(assignment, path, "") for path in handed_in(root / "submission")}
    submissions = _submissions(assignment, root, found)
    marked = dict(workers.each("Grading", functools.partial(_graded, Marker(assignment)), submissions, limits.seconds))
    best = max(sorted(marked), key=lambda place: total_of(marked[place]))
    student = submissions[best].student
    owners = [(problem, part) for problem in assignment.problems for part in problem.parts]
    tests = [
        _test(problem, part, graded, student, language) | {"number": str(number), "visibility": settings["visibility"]}
        for number, ((problem, part), graded) in enumerate(zip(owners, marked[best], strict=True), 1)
    ]
    summary = _summary(assignment, marked[best], language)
    if sum(not each.is_empty for each in found.values()) > 1:
        fullest = max(found, key=lambda name: _answered_count(found[name]))
        summary.insert(0, inline(say("one-file-only", file=fullest), language))
    return {"output": "\n".join(summary), "output_format": "text", "tests": tests}


def _unpacked(source: Path, name: str) -> Path:
    return source / _stored(name)


def _graded(marker: Marker, submission: Submission, guard: workers.Guard) -> list[Graded]:
    return [replace(each, score=replace(each.score, verdict=None)) for each in marker.graded(submission, guard)]


if __name__ == "__main__":
    _root = Path(sys.argv[1])
    files.write(files.folder(_root / "results") / "results.json", json.dumps(results(_root), indent=2))
