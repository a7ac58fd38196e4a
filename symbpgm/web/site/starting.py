"""Run under Pyodide in the page's worker. It opens what the site was built with, and fetches libraries as they are imported."""

import functools
import gc
import importlib
import importlib.abc
import importlib.machinery
import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType

HOME = Path("/engine")


class _Fetcher(importlib.abc.MetaPathFinder):
    """Python asks it last, for a module that is not there yet."""

    def __init__(self, unpack: Callable[[str], None]) -> None:
        self._homes: dict[str, str] = json.loads((HOME / "later.json").read_text())
        self._unpack = functools.cache(unpack)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name not in self._homes:
            return None
        self._unpack(self._homes[name])
        importlib.invalidate_caches()
        return importlib.machinery.PathFinder.find_spec(name, path)


def start(unpack: Callable[[str], None]) -> Callable[[str], str]:
    """`unpack` fetches an archive of the site into the home folder. The result answers the page's requests."""
    sys.meta_path.append(_Fetcher(unpack))
    from symbpgm.classroom.assignment_file import read_assignment
    from symbpgm.web.api import respond
    from symbpgm.web.requests import Host

    settings = json.loads((HOME / "settings.json").read_text())
    path, stored = HOME / "assignment.yaml", settings["files"]
    assignment = read_assignment(path, locate=lambda name: HOME / stored.get(name, "none")) if path.exists() else None
    gc.freeze()
    gc.enable()
    return functools.partial(respond, Host(settings["font"], assignment, settings["hides_the_seed"]))
