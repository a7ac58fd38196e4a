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
from symbpgm.classroom.submissions import Submission, handed_in, read_answer_file
from symbpgm.classroom.variants import prepare, variant_for
from symbpgm.document.blocks import Document, Paragraph
from symbpgm.render.common import inline
from symbpgm.render.output import render
from symbpgm.runtime import files, workers
from symbpgm.support.limits import Limits
from symbpgm.support.wording import say


def _stored(name: str) -> str:
    """Where the zip keeps a file that the assignment names, whatever folder that name leads to."""
    return f"files/{hashlib.sha256(name.encode()).hexdigest()[:12]}-{re.sub(r'[^A-Za-z0-9.]', '_', name)[-40:]}"


def _members(assignment: Assignment, settings: dict[str, object]) -> Iterator[tuple[str, bytes]]:
    needed = [line for line in importlib.metadata.requires("symbpgm") or () if "extra ==" not in line]
    for script in ("setup.sh", "run_autograder"):
        yield script, (resources.files("symbpgm.classroom") / "scripts" / script).read_bytes()
    yield "requirements.txt", "".join(f"{line}\n" for line in needed).encode()
    yield "settings.json", json.dumps(settings).encode()
    yield "assignment.yaml", files.read_bytes(assignment.path, assignment.limits)
    yield from ((_stored(name), path.read_bytes()) for name, path in assignment.named_files.items())
    # The zip carries this very version, so that it marks as the instructor's own machine does.
    package = Path(__file__).parents[1]
    for path in sorted(package.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            yield path.relative_to(package.parent).as_posix(), path.read_bytes()


def autograder(assignment: Assignment, language: str, visibility: str) -> bytes:
    prepare(assignment)
    settings = {"language": language, "visibility": visibility, "limits": vars(assignment.limits)}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in _members(assignment, dict(settings)):
            info = zipfile.ZipInfo(name)
            info.external_attr = (0o100755 if member.startswith(b"#!") else 0o100644) << 16
            archive.writestr(info, member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _submission(assignment: Assignment, root: Path) -> Submission:
    """Who handed it in comes from Gradescope and not from the file, so that nobody can answer a friend's variant."""
    users = json.loads((root / "submission_metadata.json").read_text(encoding="utf-8")).get("users", [])
    ids = [str(user[key]) for user in users for key in ("sid", "email") if user.get(key)]
    enrolled = set(map(identity, assignment.students))
    student = next((each for each in ids if identity(each) in enrolled or not enrolled), "")
    found = [read_answer_file(assignment, path, student) for path in handed_in(root / "submission")]
    nothing = Submission(student, {}, {problem.id: say("review-no-file") for problem in assignment.problems})
    best = max(found, key=lambda each: sum(map(bool, each.answers.values())), default=nothing)
    unknown = {
        problem.id: say("review-stranger") for problem in assignment.problems if problem.variation and not student
    }
    return replace(best, student=student, doubts={**unknown, **best.doubts})


def results(root: Path) -> dict[str, object]:
    source = root / "source"
    settings = json.loads((source / "settings.json").read_text(encoding="utf-8"))
    language, limits = settings["language"], Limits(**settings["limits"])
    assignment = read_assignment(source / "assignment.yaml", limits, lambda name: source / _stored(name))
    submission, marker = _submission(assignment, root), Marker(assignment)
    ((_, scores),) = workers.each("Grading", marker.scores, [submission], limits.seconds)

    def text(score: Score, prompt: object) -> str:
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
    output = "\n".join([inline(say("some-unread" if unread else "all-read"), language), *unread])
    return {"output": output, "output_format": "text", "tests": tests}


if __name__ == "__main__":
    _root = Path(sys.argv[1])
    files.write(files.folder(_root / "results") / "results.json", json.dumps(results(_root), indent=2))
