"""The static site, with the engine under Pyodide in a real browser."""

import gzip
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import every_question
import pytest
from browsing import ask, hosted, press, settled, stop_a_long_computation
from playwright.sync_api import expect

import symbpgm
from symbpgm.formats.loading import example_text
from symbpgm.web.practice import drills
from symbpgm.web.site import downloads

pytestmark = pytest.mark.xdist_group("site")
QUIZ = """
format: 2
title: Quiz <1> & more
seed: 918273645
students: [zhang3]
problems:
  - {id: q1, model: own.yaml, question: "P(R=t | S=t)", points: 3}
  - {id: q2, text: Why?, essay: Because of the collider.}
"""
PLATFORM = """<!doctype html><script src="scorm.js"></script>
<script>API = new Scorm12API({logLevel: 5}); API.loadFromJSON({cmi: {core: {student_id: "s1"}}});</script>
<iframe src="index.html" width="1200" height="800"></iframe>"""


def test_its_answers_are_those_of_cpython_and_it_works_offline(visit, site, api):
    with hosted(site) as host:
        page = visit(host.address)
        expect(page.locator(".offline")).to_be_visible()
    page.context.set_offline(True)
    page.reload()
    for name, question, options in every_question.CASES:
        fields = {
            "model": example_text(name) if name in symbpgm.examples() else name,
            "question": question,
            "method": options.get("method", ""),
            "data": options["data"].read_text() if "data" in options else "",
        }
        assert ask(page, "solve", **fields)["json"] == api("solve", **fields)["json"], question
    for drill in drills().problems:
        part = drill.parts[0].id
        fields = {"problem": drill.id, "student": "ada", "part": part, "answers": {part: "It is 0.25"}}
        for action in ("problem", "check"):
            assert ask(page, action, **fields) == api(action, **fields), drill.id


def test_libraries_come_when_needed_and_a_stop_ends_their_work(visit, site):
    with hosted(site) as host:
        page = visit(host.address, service_workers="block")
        page.get_by_label("Start from").select_option("four-friends")
        settled(page)
        assert [path for path, _ in host.sent if path.endswith(".zip")] == []
        stop_a_long_computation(page)


@pytest.mark.usefixtures("site")
def test_a_package_reports_its_score_and_holds_no_secret(visit, run, from_npm, tmp_path):
    Path("quiz.yaml").write_text(QUIZ)
    Path("own.yaml").write_text(example_text("sprinkler") + "# the key is 3/10\n")
    assert "do not vary" in run("site", "quiz.yaml", "-o", "quiz.zip").output
    with zipfile.ZipFile("quiz.zip") as package:
        package.extractall("package")
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        assert {each.get("href") for each in manifest.findall(".//{*}file")} == set(package.namelist()) - {
            "imsmanifest.xml"
        }
        everything = gzip.decompress(package.read("engine/first.bin")) + package.read("start.json")
    assert b"Quiz <1> & more" in everything
    assert [
        each for each in (b"918273645", b"zhang3", b"Because of the collider", b"the key is 3") if each in everything
    ] == []

    Path("package/scorm.js").write_text(from_npm("scorm-again@3", "dist/scorm12.min.js"), "utf-8")
    Path("package/platform.html").write_text(PLATFORM)
    with hosted(tmp_path / "package") as host:
        page = visit(host.address + "platform.html", service_workers="block")
        frame = page.frame_locator("iframe")
        frame.get_by_label("Your answer").fill("3/10")
        press(frame, "Check")
        expect(frame.locator(".verdict.right")).to_be_visible()
        assert page.evaluate("[API.cmi.core.score.raw, API.cmi.core.lesson_status]") == ["100", "completed"]


def test_a_page_of_someone_else_is_not_replaced(run):
    Path("index.html").write_text("mine")
    assert "would be replaced" in run("site", "-o", ".").output
    assert Path("index.html").read_text() == "mine"
    assert not Path("engine").exists()


def test_a_runtime_with_another_hash_is_refused(run):
    Path(downloads.PYODIDE.file).write_text("something else")
    assert "not the file that was published" in run("site", "-o", "out", "--runtime", ".").output
    assert not Path("out").exists()
