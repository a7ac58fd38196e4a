"""Prints each dependency of pyproject.toml pinned to its lowest declared version, as constraints for pip."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]
for requirement in [*project["dependencies"], *extras["pdf"], *extras["testing"], *extras["count"], *extras["web"]]:
    if ">=" in requirement:
        print(requirement.replace(">=", "=="))
