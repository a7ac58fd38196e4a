"""Run under Pyodide while a site is built. It compiles the engine, and finds the modules that a first verdict imports."""

import importlib.util
import json
import marshal
import sys
import warnings
import zipfile
from pathlib import Path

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
    from symbpgm.web import api, requests

    host = requests.Host(font="")
    model = "variables: {A: [t, f], B: [t, f]}\nconditionals: {P(A=t): 0.1, P(B=t | A): {t: 0.8, f: 0.3}}"
    drill = {"problem": "bayes", "part": "bayes", "answers": {"bayes": "It is 0.5"}}
    for action in ("view", "observe", "solve", "problem", "check"):
        reply = json.loads(
            api.respond(host, json.dumps({"action": action, "model": model, "question": "P(A | B=t)", **drill}))
        )
        if "error" in reply:
            raise RuntimeError(reply["error"])
    return sorted(sys.modules)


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
