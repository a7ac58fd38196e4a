"""Runs the docs. A block that begins with `# name.ext` is a file, and one marked `console` holds commands."""

import doctest
import inspect
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import symbpgm

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def squeezed(text):
    return " ".join(text.split())


def assert_shows(expected, output):
    """`…` on a line of its own stands for lines that the page leaves out."""
    pieces = map(re.escape, map(squeezed, re.split(r"(?m)^…$", expected)))
    assert re.fullmatch(".*".join(pieces), squeezed(output)), output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_do_what_the_page_says(page, run, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    names = {}
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8")):
        if named := re.match(r"(?:#|c) (\S+\.\w+)\n", block):
            Path(named[1]).write_text(block if language != "text" else block[named.end() :], encoding="utf-8")
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
            assert not runner.run(test, clear_globs=False).failed
            names = test.globs
        for command, expected in (
            re.findall(r"(?ms)^\$ (.*?)\n(.*?)(?=^\$ |\Z)", block) if language == "console" else ()
        ):
            program, *arguments = shlex.split(command, comments=True)
            if program == "symbpgm":
                result = run(*arguments)
                output, status = result.output, result.exit_code
            else:
                module = [] if program == "python" else ["-m", program]
                done = subprocess.run([sys.executable, *module, *arguments], capture_output=True, text=True)
                output, status = done.stdout + done.stderr, done.returncode
            assert status == 0 or expected.strip("…\n"), output
            assert_shows(expected or "…", output)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#]+)", re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text(encoding="utf-8")))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_ci_runs_the_test_command_of_the_readme():
    [command] = [line for line in PAGES[0].read_text(encoding="utf-8").splitlines() if line.endswith("bin/pytest")]
    assert command in (ROOT / ".ci" / "run").read_text().splitlines()


def test_each_command_of_the_syllabus_runs(run, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    commands = re.findall(r"\| `(.+)` \|", (ROOT / "docs" / "syllabus.md").read_text(encoding="utf-8"))
    assert len(commands) > 25
    assert [each for each in commands if run("solve", *shlex.split(each.replace("\\|", "|"))).exit_code] == []


def test_the_reference_lists_exactly_the_public_names():
    reference = (ROOT / "docs" / "python.md").read_text(encoding="utf-8").partition("## Reference")[2]
    listed = re.findall(r"`(\w+)(?:\((.*?)\))?`", " ".join(re.findall(r"(?m)^\| (`.*?) \|", reference)))
    assert sorted(name for name, _ in listed) == symbpgm.__all__
    for name, arguments in listed:
        if inspect.isfunction(function := getattr(symbpgm, name)):
            assert re.findall(r"\w+", arguments) == list(inspect.signature(function).parameters)
