"""The files of the page that both hosts serve. They let it be used before the engine has loaded."""

import base64
import json
from importlib import resources
from typing import Literal

from symbpgm.classroom.assignment import Assignment, points_text
from symbpgm.classroom.sheets.documents import subtitle
from symbpgm.classroom.variants.variant import digest, model_digest
from symbpgm.document.blocks import Document, Paragraph
from symbpgm.formats.loading import example_text, examples, loads
from symbpgm.questions import registry
from symbpgm.render import web
from symbpgm.support.wording import LANGUAGES, catalogue
from symbpgm.web.practice import problems_of
from symbpgm.web.requests import Host
from symbpgm.web.viewing import view_of

FIRST_EXAMPLE = "burglary"


def _menu() -> list[dict[str, object]]:
    """Each question's name under its topic, which is the package that holds its kind."""
    found: dict[str, dict[str, object]] = {}
    for kind in registry.kinds():
        topic = kind.__module__.split(".")[-2:][0]
        for name in kind.names:
            has_a_title = f"menu-{name}" in catalogue()
            is_chief_of_another_kind = name in found and bool(found[name]["chief"])
            is_chief = name == kind.names[0] or has_a_title or is_chief_of_another_kind
            found[name] = {"name": name, "topic": topic, "chief": is_chief, "data": kind.needs_data or kind.takes_data}
    # An intervention is asked for inside a probability, and has no name of its own.
    return [*found.values(), {"name": "do", "topic": "causal", "chief": True, "data": False}]


def _problems(host: Host) -> dict[str, object]:
    assignment = problems_of(host)
    listed = [
        {
            "id": each.id,
            "varies": each.variation is not None,
            # An essay waits for a person, so it is no part of the practice score.
            "parts": {part.id: points_text(part.points) if part in each.asked_parts else "0" for part in each.parts},
        }
        for each in assignment.problems
    ]
    asked = [
        (each.id, each.seed, model_digest(each.model), [part.question for part in each.asked_parts])
        for each in assignment.problems
    ]
    # Progress is kept under this key, and so is not carried over to other problems.
    title = assignment.title if host.assignment else ""
    return {"title": title, "key": digest(asked), "problems": listed, "about": _about(host.assignment)}


def _about(assignment: Assignment | None) -> dict[str, str]:
    """What a sheet says above its problems, in each language."""
    if assignment is None:
        return {}
    blocks = (Paragraph(subtitle(assignment)), *assignment.text.blocks())
    return {language: web.fragment(Document(None, blocks), language) for language in LANGUAGES}


def _words(language: str) -> dict[str, str]:
    prefixes = ("page-", "drill-", "topic-", "menu-")
    return {
        key.removeprefix("page-"): entry[language] for key, entry in catalogue().items() if key.startswith(prefixes)
    }


def page_files(
    host: Host, engine: Literal["server", "browser"], model: str | None, has_review: bool
) -> dict[str, bytes]:
    first = example_text(FIRST_EXAMPLE) if model is None else model
    start = {
        "engine": engine,
        "lang": host.assignment.language if host.assignment else "",
        "words": {language: _words(language) for language in LANGUAGES},
        "examples": {name: example_text(name) for name in examples()},
        "menu": _menu(),
        "model": first,
        "has_own_model": model is not None,
        "view": view_of(loads(first)),
        "practice": _problems(host),
        "has_review": has_review,
    }
    static = {file.name: file.read_bytes() for file in (resources.files("symbpgm.web") / "static").iterdir()}
    return static | {"start.json": json.dumps(start).encode(), "math.woff": base64.b64decode(host.font)}
