import base64
import io
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import every_question
import pypdf
import pytest
from fontTools.ttLib import TTFont

import symbpgm
from symbpgm.classroom.sheets.answer_forms import form_of
from symbpgm.classroom.variants.variant import AskedTask
from symbpgm.document.blocks import Document
from symbpgm.exact.rounding import Rounding
from symbpgm.marking.judging import mark
from symbpgm.marking.verdict import known_diagnoses
from symbpgm.render.output import render

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "class" / "homework.yaml"


@pytest.mark.parametrize("format", ["text", "markdown", "html", "latex"])
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_handouts_hold_no_answers(run, homework, format, lang):
    assert run("sheet", homework, "-o", "out", "--format", format, "--lang", lang).exit_code == 0
    handouts, key = (
        "".join(p.read_text("utf-8") for p in Path("out", name).iterdir() if p.suffix != ".csv")
        for name in ("handouts", "key")
    )
    assert ("0.95" in handouts, "592242590" in handouts, "592242590" in key) == (True, False, True)


def test_a_sheet_never_overwrites_answers(run, homework):
    run("sheet", homework, "-o", "out")
    filled = {
        Path("out/answers.csv"): "student,q1,q2\n007,0.284,no\n",
        Path("out/handouts/answers.txt"): "Problem q1: 1",
    }
    for path, text in filled.items():
        path.write_text(text)
    run("sheet", homework, "-o", "out")
    assert {path: path.read_text() for path in filled} == filled


def test_a_setting_does_not_show_what_is_asked(burglary):
    def setting(model, question):
        return render(Document("", tuple(symbpgm.solve(model, question)._question.setting())), "text", "en")

    assert "P(A" not in setting(burglary, "factorization")
    assert "→" not in setting(burglary, "graph")
    assert all(setting(each._question.model, each.question) for each in every_question.solutions()[:5])


def test_every_diagnosis_is_described_and_documented():
    page = (ROOT / "docs" / "answers.md").read_text(encoding="utf-8").partition("| Topic | Ids |")[2]
    assert set(re.findall("`(.+?)`", page)) == set(known_diagnoses())
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "symbpgm").rglob("*.py"))
    named = set(re.findall(r'(?:Mistake\(\s*|diagnoses=\[)"([a-z0-9-]+)"', source))
    computed = {mistake.id for each in every_question.solutions() for mistake in each._question.known_mistakes}
    assert named | computed <= set(known_diagnoses())


def test_a_sheet_gives_what_is_needed_and_no_more(run):
    problems = [
        "four-friends, question: cliques",
        "six-experts, question: factorization",
        "sprinkler, question: 'sample(0.3, 0.8, 0.1, 0.9)'",
    ]
    Path("hw.yaml").write_text(
        "problems:\n" + "".join(f"  - {{id: q{i}, model: {each}}}\n" for i, each in enumerate(problems))
    )
    assert run("sheet", "hw.yaml", "-o", "out", "--format", "text").exit_code == 0
    text = " ".join(Path("out/handouts/sheet.txt").read_text(encoding="utf-8").split())
    assert "Factors" not in text
    assert "in the order C, S, R, W" in text


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    """The example's sheets as PDF, with no room to write. Typst runs in a process of its own."""
    folder = Path(shutil.copytree(EXAMPLE.parent, tmp_path_factory.mktemp("class") / "class"))
    (folder / "students.csv").write_text("001\n002\n")
    options = ["-o", "out", "--format", "pdf", "--no-space", "--duplex", "--detail", "answer"]
    subprocess.run([sys.executable, "-m", "symbpgm", "sheet", "homework.yaml", *options], cwd=folder, check=True)
    return folder / "out"


def pages(path):
    return [page.extract_text() for page in pypdf.PdfReader(path).pages]


def test_the_example_fits_three_pages_and_no_problem_is_split(printed):
    sheet = pages(printed / "handouts" / "001-sheet.pdf")
    assert len(sheet) <= 3
    assert all(each in sheet[0] for each in ("Deep learning", "2027-02-03", "Name:", "001"))
    assert all(page.startswith("Problem q") for page in sheet[1:])


def test_one_pdf_has_the_class_with_each_sheet_on_new_paper(printed):
    first, second = (pages(printed / "handouts" / f"{student}-sheet.pdf") for student in ("001", "002"))
    assert pages(printed / "class.pdf") == [*first, "", *second, ""]


def test_the_key_is_one_table_with_the_asked_rounding(printed, table):
    assert [row[:4] for row in table(printed / "key" / "answers.csv")] == [
        ["001", "19899", "133/412 ≈ 0.3228", "0.623"],
        ["002", "19899", "8/107 ≈ 0.07477", "0.590"],
    ]
    [page] = pages(printed / "key" / "answers.pdf")
    assert "0.590" in page
    assert "Rounded as asked: 0.590" in " ".join(pages(printed / "key" / "002-solutions.pdf"))


def test_there_is_room_to_write_unless_it_is_turned_off(run, homework):
    homework.write_text("format: 2\nspace: 10" + homework.read_text())
    for options, count in (([], 2), (["--no-space"], 0)):
        run("sheet", homework, "-o", "out", *options)
        assert Path("out/handouts/sheet.html").read_text(encoding="utf-8").count("height: 70mm") == count


def test_a_page_carries_a_maths_font_with_its_signs(run, homework):
    homework.write_text("format: 2\ntext: $\\mathcal{N} \\otimes x_1$" + homework.read_text())
    run("sheet", homework, "-o", "out")
    page = Path("out/handouts/sheet.html").read_text(encoding="utf-8")
    content = base64.b64decode(re.search(r"font/woff;base64,([^)]+)", page)[1])
    font = TTFont(io.BytesIO(content))
    assert "MATH" in font
    assert set(map(ord, "𝒩⊗𝑥⊥∑")) <= set(font.getBestCmap())
    assert len(content) < 80_000


@pytest.mark.parametrize(
    ("first_line", "expected"), [("", "**wet** $W$ &lt;b&gt;"), ("format: 2\n", "<strong>wet</strong> <math>")]
)
def test_prose_is_markdown_only_in_format_2(run, homework, first_line, expected):
    homework.write_text(first_line + "text: '**wet** $W$ <b>'" + homework.read_text())
    run("sheet", homework, "-o", "out")
    page = Path("out/handouts/sheet.html").read_text(encoding="utf-8")
    assert expected in page
    assert "<b>" not in page


def test_an_essays_guidance_is_only_in_the_key_and_an_image_travels(run):
    Path("dot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    Path("hw.yaml").write_text("format: 2\nproblems: [{id: q, text: 'Why? ![a dot](dot.svg)', essay: Explaining away}]")
    run("sheet", "hw.yaml", "-o", "out")
    sheet, key = (
        Path("out", name).read_text(encoding="utf-8") for name in ("handouts/sheet.html", "key/solutions.html")
    )
    assert ("Explaining" in sheet, "Explaining" in key) == (False, True)
    assert 'src="data:image/svg+xml;base64,' in sheet
    run("sheet", "hw.yaml", "-o", "out", "--format", "text")
    [image] = Path("out/handouts").glob("*.svg")
    assert image.name in Path("out/handouts/sheet.txt").read_text(encoding="utf-8")


def test_every_question_that_is_marked_has_a_hint_of_its_form():
    for solution in every_question.solutions():
        question = solution._question
        part = SimpleNamespace(rounding=Rounding())
        if not form_of(AskedTask(part, question, "")):
            with pytest.raises(symbpgm.SymbpgmError, match="person"):
                mark(question, "1", Rounding())
