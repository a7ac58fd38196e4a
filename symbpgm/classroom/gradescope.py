"""A Gradescope autograder: the zip that holds it, and what it runs there."""

import hashlib
import importlib.metadata
import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from importlib import resources
from pathlib import Path

from symbpgm.classroom.assignment import Assignment, read_assignment
from symbpgm.classroom.grading import Marker
from symbpgm.classroom.scoring import Score
from symbpgm.classroom.students import identity
from symbpgm.classroom.submissions import Submission, handed_in, read_answer_file, stranger_doubts
from symbpgm.classroom.variants import prepare, variant_for
from symbpgm.document.blocks import Document, Inline, Paragraph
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
        yield script, (resources.files("symbpgm.classroom") / "scripts" / script).read_bytes()
    yield "requirements.txt", "".join(f"{line}\n" for line in needed).encode()
    yield "settings.json", json.dumps(settings).encode()
    yield "assignment.yaml", files.read_bytes(assignment.path, assignment.limits)
    for name, path in assignment.named_files.items():
        yield _stored(name), path.read_bytes()
    # The zip carries this very version, so that it marks as the instructor's own machine does.
    package = Path(__file__).parents[1]
    for path in files.under(package):
        if "__pycache__" not in path.parts:
            yield path.relative_to(package.parent).as_posix(), path.read_bytes()


def autograder(assignment: Assignment, language: str, visibility: str) -> bytes:
    prepare(assignment)
    settings = {"language": language, "visibility": visibility, "limits": vars(assignment.limits)}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in _members(assignment, dict(settings)):
            info = zipfile.ZipInfo(name)
            mode = 0o100755 if member.startswith(b"#!") else 0o100644
            info.external_attr = mode << 16
            archive.writestr(info, member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _submission(assignment: Assignment, root: Path) -> Submission:
    """Who handed it in comes from Gradescope and not from the file, so that nobody can answer a friend's variant."""
    users = json.loads(files.read_text(root / "submission_metadata.json")).get("users", [])
    ids = [str(user[key]) for user in users for key in ("sid", "email") if user.get(key)]
    enrolled = set(map(identity, assignment.students))
    student = next((each for each in ids if identity(each) in enrolled or not enrolled), "")
    found = [read_answer_file(assignment, path, student) for path in handed_in(root / "submission")]
    nothing = Submission(student, {}, {problem.id: say("review-no-file") for problem in assignment.problems})
    fullest = max(found, key=_answered_count, default=nothing)
    doubts = {} if student else stranger_doubts(assignment)
    return replace(fullest, student=student, doubts={**doubts, **fullest.doubts})


def _answered_count(submission: Submission) -> int:
    return sum(1 for answer in submission.answers.values() if answer)


def results(root: Path) -> dict[str, object]:
    source = root / "source"
    settings = json.loads(files.read_text(source / "settings.json"))
    language = settings["language"]
    limits = Limits(**settings["limits"])
    assignment = read_assignment(source / "assignment.yaml", limits, lambda name: source / _stored(name))
    submission = _submission(assignment, root)
    [(_, scores)] = workers.each("Grading", Marker(assignment).scores, [submission], limits.seconds)

    def text(score: Score, prompt: Inline) -> str:
        return str(render(Document(None, (Paragraph(prompt), *score.blocks), is_reply=True), "text", language))

    pairs = list(zip(assignment.problems, scores, strict=True))
    tests = [
        {
            "name": problem.id,
            "number": str(number),
            "score": float(score.points or 0),
            "max_score": float(problem.points),
            "status": "passed" if score.status in ("correct", "rounded") else "failed",
            "output": text(score, variant_for(problem, submission.student).question.prompt),
            "output_format": "text",
            "tags": [score.status, *score.diagnoses],
            "visibility": settings["visibility"],
        }
        for number, (problem, score) in enumerate(pairs, 1)
    ]
    # This much shows at once, so that a student can mend it before the deadline.
    unread = [f"{problem.id}: {inline(score.reason, language)}" for problem, score in pairs if score.points is None]
    summary = say("some-unread" if unread else "all-read")
    output = "\n".join([inline(summary, language), *unread])
    return {"output": output, "output_format": "text", "tests": tests}


if __name__ == "__main__":
    _root = Path(sys.argv[1])
    files.write(files.folder(_root / "results") / "results.json", json.dumps(results(_root), indent=2))
