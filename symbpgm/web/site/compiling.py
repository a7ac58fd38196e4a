"""Run under Pyodide while a site is built. It compiles the engine, and finds the modules that a first verdict imports."""

import importlib.util
import json
import marshal
import sys
import warnings
import zipfile
from pathlib import Path

_USUAL_DRILLS = ("bayes", "table", "moralize", "partition")
_WITHOUT_DOCSTRINGS = 2
# After the magic number, a compiled file has room for the time and the size of its source, which is not shipped.
_NO_SOURCE = bytes(12)


def compile_archive(source: Path, target: Path, optimize: int) -> None:
    with zipfile.ZipFile(source) as plain, zipfile.ZipFile(target, "w") as compiled:
        for name in plain.namelist():
            content = plain.read(name)
            if name.endswith(".py"):
                code = compile(content, name, "exec", dont_inherit=True, optimize=optimize)
                name, content = name + "c", importlib.util.MAGIC_NUMBER + _NO_SOURCE + marshal.dumps(code)
            compiled.writestr(name, content)


def modules_of_a_first_verdict() -> list[str]:
    """With those that are only tried, such as PyYAML's extension."""
    tried: set[str] = set()
    sys.addaudithook(lambda event, details: tried.add(details[0]) if event == "import" else None)
    from symbpgm.formats.loading import example_text
    from symbpgm.web import api, practice, requests

    def ask(action: str, **fields: object) -> None:
        reply = json.loads(api.respond(requests.Host(font=""), json.dumps({"action": action, **fields})))
        if "error" in reply:
            raise RuntimeError(reply["error"])

    for action in ("view", "observe", "solve", "verify"):
        ask(action, model=example_text("burglary"), question="P(B=t | J=t)", between=["B", "J"])
    for name in ("four-friends", "student", "umbrella"):
        ask("view", model=example_text(name))
        ask("observe", model=example_text(name))
    for problem in practice.drills().problems:
        if problem.id in _USUAL_DRILLS:
            part = problem.parts[0].id
            for action in ("problem", "check", "hint", "solution"):
                ask(action, problem=problem.id, part=part, answers={part: "It is **0.5**"})
    return sorted({*sys.modules, *tried})


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    work = Path("/work")
    if not (work / "libraries-compiled.zip").exists():
        compile_archive(work / "libraries.zip", work / "libraries-compiled.zip", _WITHOUT_DOCSTRINGS)
    compile_archive(work / "ours.zip", work / "ours-compiled.zip", 0)
    for archive in ("libraries-compiled.zip", "ours-compiled.zip"):
        zipfile.ZipFile(work / archive).extractall("/engine")
    sys.path.insert(0, "/engine")
    (work / "first.json").write_text(json.dumps(modules_of_a_first_verdict()))
