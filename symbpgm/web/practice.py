"""Practice: a variant of a drill or of the instructor's problem, and the marks on an answer to it."""

import functools
from collections.abc import Iterator
from importlib import resources
from pathlib import Path

from symbpgm.answers.distribution import Distribution
from symbpgm.classroom.assignment import Assignment, Problem, points_text
from symbpgm.classroom.assignment_file import read_assignment
from symbpgm.classroom.grading.scoring import Score, score, with_follow_through
from symbpgm.classroom.sheets.documents import worked
from symbpgm.classroom.sheets.statements import asking, instructions, run_on, setting, with_picture_beside
from symbpgm.classroom.variants.choosing import variant_for
from symbpgm.classroom.variants.variant import AskedTask, Task, Variant
from symbpgm.document.blocks import Inline, Paragraph
from symbpgm.document.figures import Figure
from symbpgm.formats.own_yaml import typed_name, typed_state
from symbpgm.marking.hints import hints_for
from symbpgm.render.common import inline
from symbpgm.support.errors import SymbpgmError, printable, unknown
from symbpgm.support.wording import say
from symbpgm.web.requests import Host, Reply, Request
from symbpgm.web.viewing import graph

_MOST_GRID_ROWS = 16
_CLICKED = {"names": "set", "order": "order", "edges": "edges", "added edges": "edges", "arrows": "arrows"}


@functools.cache
def drills() -> Assignment:
    return read_assignment(Path(str(resources.files("symbpgm.web") / "drills.yaml")))


def problems_of(host: Host) -> Assignment:
    return host.assignment or drills()


def _problem(request: Request, identifier: str) -> Problem:
    problems = {problem.id: problem for problem in problems_of(request.host).problems}
    if identifier not in problems:
        raise SymbpgmError(unknown("problem", identifier, problems))
    return problems[identifier]


def _variant(request: Request) -> Variant:
    """Variant 0 is the student's own, as on a sheet."""
    typed, number = request.text("student"), request.text("variant")
    student = problems_of(request.host).roster.find(typed) or typed
    return variant_for(
        _problem(request, request.text("problem")), student if number in ("", "0") else f"{student}/{number}"
    )


def _task(request: Request, variant: Variant) -> Task:
    tasks = {task.part.id: task for task in variant.tasks}
    if request.text("part") not in tasks:
        raise SymbpgmError(unknown("part", request.text("part"), tasks))
    return tasks[request.text("part")]


def _entry(request: Request, task: Task) -> Reply:
    """How the answer is entered. Each way ends in text, which is read as any typed answer is."""
    if not isinstance(task, AskedTask):
        return {"entry": "essay"}
    question = task.question
    answer = question.answer.marked
    if task.side is not None:
        has_trails = question.proposition is not None and question.proposition.statement is not None
        return {"entry": "yes-or-no", "graph": graph(question.model) if has_trails else None}
    if question.form in _CLICKED:
        return {"entry": _CLICKED[question.form], "graph": graph(question.model)}
    if isinstance(answer, Distribution) and len(answer.cells) <= _MOST_GRID_ROWS and not task.part.require:
        labels = [
            ", ".join(f"{typed_name(n)}={typed_state(s)}" for n, s in zip(answer.variables, row, strict=True))
            for row in answer.cells
        ]
        rows = [
            {"typed": label, "html": request.line(answer.entry(row))}
            for label, row in zip(labels, answer.cells, strict=True)
        ]
        return {"entry": "grid", "rows": rows}
    return {"entry": "work"}


def _parts(request: Request, variant: Variant) -> Iterator[Reply]:
    for task in variant.tasks:
        blocks = task.part.text.blocks(variant.gaps)
        if isinstance(task, AskedTask):
            blocks.append(Paragraph(run_on([*asking(task), *instructions(task)])))
        part = task.part
        yield {
            "id": part.id,
            "label": part.label,
            "points": points_text(part.points),
            "html": request.html(*blocks),
            **_entry(request, task),
        }


def problem(request: Request) -> Reply:
    variant = _variant(request)
    parts = list(_parts(request, variant))
    model = setting(variant, variant.tasks)
    first_entry_is_the_picture = bool(parts[0].get("graph")) and parts[0]["entry"] != "arrows"
    if first_entry_is_the_picture:
        model = [block for block in model if not isinstance(block, Figure)]
    statement = with_picture_beside([*variant.problem.text.blocks(variant.gaps), *model])
    return {"html": request.html(*statement), "parts": parts, "note": request.line(_note_on(variant, request))}


def _note_on(variant: Variant, request: Request) -> Inline:
    """Why the numbers may not be those of the student's sheet."""
    roster = problems_of(request.host).roster
    if variant.problem.variation is None:
        return ""
    if request.host.hides_the_seed:
        return say("numbers-for-practice")
    return say("id-not-on-roster") if roster.ids and roster.find(request.text("student")) is None else ""


def _score(request: Request) -> Score:
    """`answers` has the text of each part, since one may follow from the others."""
    variant, answers = _variant(request), request.pairs("answers")
    task = _task(request, variant)
    answer = answers.get(task.part.id, "").strip()
    own = score(task, answer)
    if not isinstance(task, AskedTask) or task.part.uses is None:
        return own
    used = (each for each in variant.asked if each.part.label in task.part.uses.labels)
    return with_follow_through(
        variant, task, answer, own, {each: score(each, answers.get(each.part.id, "").strip()) for each in used}
    )


def preview(request: Request) -> Reply:
    """How the answer is read. It tells nothing of whether that is right."""
    variant = _variant(request)
    task = _task(request, variant)
    found = score(task, request.pairs("answers").get(task.part.id, "").strip())
    if found.understood is not None:
        return {"html": request.line(say("read-as", what=found.understood))}
    return {"html": request.line(found.reason)}


def check(request: Request) -> Reply:
    """An answer that could not be judged has no points, and costs no attempt."""
    found = _score(request)
    counts = found.points is not None and found.status != "blank"
    return {
        "html": request.html(*found.blocks),
        "accepted": found.status in ("correct", "rounded", "follows"),
        "points": points_text(found.points) if counts and found.points is not None else None,
    }


def hint(request: Request) -> Reply:
    """From the step after the last sound line on. The page shows one at a time."""
    task = _task(request, _variant(request))
    answer = request.pairs("answers").get(task.part.id, "")
    hints = hints_for(task.question, answer) if isinstance(task, AskedTask) else []
    return {"hints": list(dict.fromkeys(map(request.line, hints)))}


def solution(request: Request) -> Reply:
    variant = _variant(request)
    task = _task(request, variant)
    return {"html": request.html(*worked(variant, task, None)) if isinstance(task, AskedTask) else ""}


def answer_file(request: Request) -> Reply:
    """`variants` has the number of each problem's. Any but the student's own is marked as practice."""
    assignment, answers, variants = problems_of(request.host), request.pairs("answers"), request.pairs("variants")
    varied = [each for each in assignment.problems if each.variation]
    others = [each for each in varied if request.host.hides_the_seed or variants.get(each.id, "0") != "0"]
    lines = [f"student: {' '.join(printable(request.text('student')).split())}"]
    if others:
        lines.append(f"practice: {', '.join(part.id for each in others for part in each.parts)}")
    for part in assignment.parts:
        lines += ["", inline(say("answer-header", id=part.id), request.language), answers.get(part.id, "")]
    return {"text": "\n".join(lines) + "\n"}
