import contextlib
import json
import os
import shutil
import subprocess
import tarfile

import browsing
import pytest

from symbpgm.web.api import respond
from symbpgm.web.requests import Host
from symbpgm.web.site.building import write_site


def require(program):
    if not shutil.which(program) and not os.environ.get("CI"):
        pytest.skip(f"{program} is not installed")


@pytest.fixture
def api():
    return lambda action, host=None, **fields: json.loads(
        respond(host or Host(font=""), json.dumps({"action": action, **fields}))
    )


@pytest.fixture(scope="module")
def browser():
    require("chromium")
    with browsing.chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens an address in a new profile. The test fails if a script throws, breaks the policy or asks another host."""
    faults = []
    with contextlib.ExitStack() as contexts:

        def opened(address, **options):
            context = contexts.enter_context(browser.new_context(**options))
            context.set_default_timeout(browsing.PATIENCE)
            own = (address[: address.index("/", len("http://"))], "data:", "blob:")
            context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
            page = context.new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
            page.goto(address)
            return page

        yield opened
    assert faults == []


@pytest.fixture(scope="module")
def server():
    with browsing.served() as address:
        yield address


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    require("npm")
    folder = tmp_path_factory.mktemp("host") / "course"
    write_site(None, folder, None)
    return folder


@pytest.fixture(scope="module")
def from_npm(tmp_path_factory):
    """The text of a file in one of npm's packages."""
    require("npm")

    def text(package, path):
        folder = tmp_path_factory.mktemp("npm")
        subprocess.run([shutil.which("npm"), "pack", package], cwd=folder, check=True, capture_output=True)
        with tarfile.open(next(folder.iterdir())) as archive:
            return archive.extractfile(f"package/{path}").read().decode()

    return text
