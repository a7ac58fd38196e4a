"""The page under `serve`, in a real browser."""

from pathlib import Path

import pytest
from browsing import press, served, settled, solve, stop_a_long_computation, type_model
from playwright.sync_api import expect
from sympy import Rational

import symbpgm

pytestmark = pytest.mark.xdist_group("page")
CLASS = Path(__file__).parents[2] / "examples" / "class"
ASSIGNMENT = """
format: 2
problems:
  - {id: table, model: sprinkler, question: "P(R | S=t)"}
  - {id: set, model: burglary, question: blanket(B)}
  - {id: edges, model: burglary, question: moralize}
  - {id: trail, model: burglary, question: "B _|_ E | J", require: reason}
  - {id: work, model: sprinkler, question: "P(R=t | S=t)"}
"""


def saved(page, button):
    with page.expect_download() as download:
        press(page, button)
    return Path(download.value.path()).read_text("utf-8")


def test_a_model_is_drawn_filled_in_undone_and_saved(visit, server):
    page = visit(server)
    page.get_by_label("Start from").select_option("empty-directed")
    expect(page.locator(".node")).to_have_count(0)
    for count, x in enumerate((100, 400), 1):
        page.locator(".canvas").click(position={"x": x, "y": 60})
        expect(page.locator(".node")).to_have_count(count)
    for name in ("Add edge", "A", "B", "Tables"):
        press(page, name)
    cell = page.get_by_label("P(B | A) t, t")
    cell.fill("0.9")
    cell.press("Tab")
    expect(page.get_by_label("P(B | A) t, f")).to_have_value("0.1")
    assert symbpgm.solve(symbpgm.loads(saved(page, "Save")), "P(A=t | B=t)").value == Rational(9, 14)
    press(page, "Undo")
    expect(cell).to_have_value("0.5")
    press(page, "Undo")
    expect(page.locator(".edge")).to_have_count(0)
    press(page, "Redo")
    expect(page.locator(".edge")).to_have_count(1)


def test_a_dragged_node_stays_after_a_reload(visit, server):
    page = visit(server)
    node = page.locator(".node[data-name=M]")
    node.drag_to(page.locator(".canvas"), target_position={"x": 480, "y": 60})
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    place = node.get_attribute("transform")
    page.reload()
    expect(node).to_have_attribute("transform", place)


def test_observing_by_keyboard_opens_a_trail(visit, server):
    page = visit(server)
    press(page, "Trails")
    page.get_by_role("combobox", name="From", exact=True).select_option("B")
    page.get_by_role("combobox", name="To", exact=True).select_option("E")
    expect(page.locator(".edge.blocked")).to_have_count(2)
    page.locator(".node[data-name=J]").press("Enter")
    expect(page.locator(".edge.open")).to_have_count(2)
    expect(page.locator(".node[data-name=J]")).to_be_focused()
    expect(page.locator(".marginals")).to_contain_text("0.01628")


def test_an_error_leads_to_its_line_and_the_picture_follows_the_text(visit, server):
    page = visit(server)
    type_model(page, "variables: {A: [t, f]}\nconditionals:\n  P(A): [0.5, 0.6]")
    press(page, "Line 3")
    assert "0.6" in page.evaluate("getSelection().toString()")
    type_model(page, "x -> y")
    expect(page.locator(".node")).to_have_count(2)


def test_a_derivation_is_stepped_through_verified_saved_and_linked(visit, server):
    page = visit(server)
    page.get_by_label("Start from").select_option("sprinkler")
    page.get_by_label("Kind of question").select_option("separated")
    expect(page.get_by_role("combobox", name="Question", exact=True)).to_have_value("separated(C; R | W)")
    solve(page, "P(R=t | S=t)")
    page.get_by_label("Show one step at a time").check()
    expect(page.locator(".step:visible")).to_have_count(1)
    press(page, "Verify")
    expect(page.locator(".verdict.right")).to_be_visible()
    assert "<math" in saved(page, "Save the derivation")
    press(page, "Copy a link")
    link = page.get_by_label("The link").input_value()
    expect(visit(link).locator(".result")).to_contain_text("0.3")
    expect(visit(link[:-120]).get_by_text("This link is damaged")).to_be_visible()


def test_names_stay_text(visit, server):
    name = "<img src=x onerror=alert(1)>"
    page = visit(server)
    type_model(
        page, f"title: '{name}'\nvariables: {{'{name}': ['<b>', f]}}\nconditionals: {{'P(\"{name}\")': [0.5, 0.5]}}"
    )
    expect(page.locator(".marginals")).to_contain_text(name)
    solve(page, "mpe")
    expect(page.locator(".result")).to_contain_text("onerror")
    expect(page.locator("img, b")).to_have_count(0)


def test_a_long_computation_is_stopped_and_nothing_is_lost(visit, server):
    stop_a_long_computation(visit(server))


def test_each_entry_gives_an_answer_and_progress_survives_a_reload(visit, tmp_path):
    (tmp_path / "quiz.yaml").write_text(ASSIGNMENT)
    with served(tmp_path / "quiz.yaml") as address:
        page = visit(address)
        for label, value in (("R=t", "0.3"), ("R=f", "7/10")):
            page.get_by_label(label).fill(value)
        expect(page.locator(".reading")).to_contain_text("Read as")
        press(page, "Check")
        expect(page.locator(".verdict.right")).to_be_visible()
        for problem, nodes in (("set", "AE"), ("edges", "BE"), ("trail", "BAE")):
            press(page, f"Problem {problem}")
            for name in (*nodes, "Check"):
                press(page, name)
            expect(page.locator(".verdict.right")).to_be_visible()
        press(page, "Problem work")
        page.get_by_label("Your answer").fill("0.3 +* (")
        press(page, "Check")
        expect(page.locator(".verdict")).to_contain_text("did not count")
        page.get_by_label("Your answer").fill("P(R=t | S=t) = P(R=t, S=t) / P(S=t)\n= 0.09 / 0.5\n= 0.18")
        press(page, "Check")
        expect(page.locator(".marked .number").nth(1)).to_have_text("2 ✗")
        press(page, "Hint")
        expect(page.locator(".hints li")).to_have_count(1)
        page.reload()
        expect(page.get_by_text("Attempts: 1")).to_be_visible()
        expect(page.locator(".score")).to_have_text("Score: 4 / 5")
        assert "= 0.09 / 0.5" in saved(page, "Download my answers")
        first_id = page.get_by_label("Your student id").input_value()
        for student, score in (("another", "0"), (first_id, "4")):
            page.get_by_label("Your student id").fill(student)
            page.keyboard.press("Tab")
            expect(page.locator(".score")).to_have_text(f"Score: {score} / 5")


def test_marks_are_entered_from_the_keyboard(visit, run):
    run("grade", CLASS / "homework.yaml", CLASS / "answers.csv", "-o", "out")
    with served("--review", "out") as address:
        page = visit(address)
        expect(page.get_by_label("Points")).to_be_focused()
        page.keyboard.type("0.5")
        page.keyboard.press("Tab")
        page.keyboard.type("Say which node is the collider.\n")
        expect(page.get_by_role("heading", level=2)).to_contain_text("2 /")
    assert "0.5,Say which node is the collider." in Path("out/review.csv").read_text("utf-8-sig")


@pytest.mark.parametrize(("width", "scheme", "locale"), [(1300, "light", "en"), (360, "dark", "zh-CN")])
def test_every_screen_fits_and_has_no_serious_finding(visit, run, from_npm, width, scheme, locale):
    axe = from_npm("axe-core@4", "axe.min.js")

    def check():
        settled(page)
        page.evaluate(axe)
        found = page.evaluate("axe.run()")["violations"]
        assert [
            (each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")
        ] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    run("grade", CLASS / "homework.yaml", CLASS / "answers.csv", "-o", "out")
    with served("--review", "out") as address:
        page = visit(address, viewport={"width": width, "height": 800}, color_scheme=scheme, locale=locale)
        expect(page.locator("dd").first).to_be_visible()
        check()
        page.locator("[value=workbench]").click()
        page.locator("button.main").click()
        for panel in ("marginals", "trails", "tables", "text"):
            page.locator(f"button[value={panel}]").click()
            check()
        page.locator("[value=practice]").click()
        for place in (0, 2, 6, 8):
            page.locator(".list button").nth(place).click()
            page.locator(".part").wait_for()
            for action in page.locator(".part > .row button").all():
                action.click()
            check()
