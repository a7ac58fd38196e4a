import functools
import html
import http.server
import io
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import xml.etree.ElementTree as ET
from pathlib import Path

import every_question
import nbclient
import nbformat
import pypdf
import pytest
import typst

import symbpgm
from symbpgm.document.blocks import Document, Heading
from symbpgm.questions import overview, registry
from symbpgm.render import output, pdf
from symbpgm.support.wording import LANGUAGES

NASTY = ["<script>alert(1)</script>", "a_b%#$&", r"\input{x}", '#read("x")', "\x1b[31mred", "x]^~|`*"]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@functools.cache
def nasty():
    names = [json.dumps(name, ensure_ascii=False).replace("\\u001b", "\x1b") for name in NASTY]
    factors = {f"{name}({name}, {names[0]})": "table" if index == 0 else index for index, name in enumerate(names[1:])}
    model = symbpgm.build(title=" ".join(NASTY), variables={name: [name, "-1"] for name in NASTY}, factors=factors)
    question = f"P({names[0]} | {names[1]}={names[1]})"
    wrong = symbpgm.check(model, question, NASTY[0] + NASTY[2])
    return [overview.document(model), symbpgm.solve(model, question)._document(None), wrong._document(None)]


@functools.cache
def long_ones():
    chain = symbpgm.build(
        variables=[f"x{i}" for i in range(14)],
        factors={f"f{i}(x{i}, x{i + 1})": f"{10**9 + i} + x{i}" for i in range(13)},
    )
    work = symbpgm.check(symbpgm.load("burglary"), "P(J=t)", "P(J=t) = sum_a P(J=t | a)\n= 0.95 ≈ 1")
    return [
        symbpgm.solve(chain, "P(x0, x1, x2, x3, x4, x5 | x13=1)")._document(None),
        symbpgm.solve(chain, "P(x0=1)")._document(None),
        work._document(None),
    ]


def everything(documents=None):
    documents = documents or [*(each._document(None) for each in every_question.solutions()), *nasty(), *long_ones()]
    return Document("All", tuple(block for each in documents for block in (Heading(each.title), *each.blocks)))


def pdf_text(content):
    return "".join("".join(page.extract_text().split()) for page in pypdf.PdfReader(io.BytesIO(content)).pages)


def test_the_cases_cover_every_kind_of_question():
    assert {type(each._question) for each in every_question.solutions()} >= set(registry.kinds())
    assert all(kind in registry.named(name) for kind in registry.kinds() for name in kind.names)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_question_shows_in_every_text_format(lang):
    for solution in every_question.solutions():
        assert json.loads(solution.render("json", detail="cells", lang=lang))["steps"]
        for name in ("text", "markdown", "latex-fragment"):
            assert bool(re.search("[一-鿿]", solution.render(name, lang=lang))) == (lang == "zh")
        for picture in re.findall("<svg.*?</svg>|<math.*?</math>", solution.render("html", lang=lang)):
            ET.fromstring(picture.replace("&nbsp;", " "))


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_pdf_holds_the_answers_and_the_users_text(lang):
    try:
        text = pdf_text(output.render(everything(), "pdf", lang))
    except symbpgm.SymbpgmError as error:
        if "Chinese font" in str(error) and not os.environ.get("CI"):
            pytest.skip("no Chinese font is installed")
        raise
    assert all(wanted in text for wanted in ["7201840", "8490170", NASTY[0], *NASTY[2:4]])


@pytest.mark.parametrize(
    ("lang", "engine"),
    [pytest.param("en", "pdflatex", marks=needs("pdflatex")), pytest.param("zh", "xelatex", marks=needs("xelatex"))],
)
def test_the_latex_compiles_with_nothing_off_the_page(lang, engine, tmp_path):
    source = output.render(everything(), "latex", lang)
    assert source.startswith(f"% !TeX program = {engine}")
    (tmp_path / "all.tex").write_text(source, encoding="utf-8")
    done = subprocess.run(
        [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "all.tex"],
        cwd=tmp_path,
        capture_output=True,
    )
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-1500:]
    assert [excess for excess in re.findall(r"Overfull \\hbox \((\d+)", log) if int(excess) > 5] == []
    assert "7201840" in pdf_text((tmp_path / "all.pdf").read_bytes())


@needs("chromium")
def test_the_page_fetches_nothing_and_fits_a_phone_and_a_desktop(tmp_path):
    page = output.render(everything(), "html", "en")
    assert not re.search(r"<script|@import|url\((?!data:)|(?:src|href)=\"(?!data:)", page)
    (tmp_path / "page.html").write_text(page, encoding="utf-8")
    frames = "".join(f'<iframe src="page.html" width="{width}"></iframe>' for width in (360, 1280))
    (tmp_path / "index.html").write_text(
        f"""<link rel="icon" href="data:,">{frames}<pre id="out"></pre><script>onload = () => {{
        out.textContent = JSON.stringify([0, 1].map(i => {{
          const page = frames[i].document, root = page.documentElement;
          const shown = () => [...page.querySelectorAll('.step')].filter(step => step.offsetParent).length;
          const overflow = root.scrollWidth - root.clientWidth;
          page.querySelector('.lecture input').click();
          const first = shown();
          page.querySelector('.next input').click();
          return [overflow, frames[i].performance.getEntriesByType('resource').length, first, shown()];
        }})) }}</script>"""
    )
    server = http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    dom = subprocess.run(
        ["chromium", *flags, f"http://127.0.0.1:{server.server_port}/"], capture_output=True, text=True, timeout=120
    ).stdout
    server.shutdown()
    assert json.loads(html.unescape(re.search('id="out">(.*?)<', dom)[1])) == [[0, 0, 1, 2]] * 2


@pytest.mark.parametrize("name", ["text", "markdown", "html", "latex", "svg", "dot"])
def test_users_text_stays_text(name):
    content = output.render(everything(nasty()), name, "en")
    assert "\x1b" not in content
    outside_code = re.sub(r"(?s)```.*?```", "", content)
    assert name not in ("markdown", "html", "svg") or "<script" not in outside_code
    assert name != "latex" or r"\input" not in content
    assert name != "svg" or NASTY[0] in "".join(ET.fromstring(content).itertext())


def test_a_missing_font_or_extra_says_what_to_install_and_keeps_the_old_file(burglary, monkeypatch, tmp_path):
    target = tmp_path / "old.pdf"
    target.write_text("old")
    monkeypatch.setattr(pdf, "_fonts", lambda: typst.Fonts(include_system_fonts=False))
    with pytest.raises(symbpgm.SymbpgmError, match="Install Noto"):
        symbpgm.solve(burglary, "P(B)").save(target, lang="zh")
    monkeypatch.setitem(sys.modules, "typst", None)
    with pytest.raises(symbpgm.SymbpgmError, match="extra 'pdf'"):
        symbpgm.solve(burglary, "P(B)").save(target)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_nodes_stay_in_place_and_meaning_is_not_colour_alone():
    page = symbpgm.solve(symbpgm.loads("a -- b -- c -- d -- e -- a"), "triangulate").render("html")
    pictures = re.findall("<svg.*?</svg>", page)
    assert len(pictures) == 3
    assert len({tuple(re.findall(r'<rect x="(\S+)" y="(\S+)"', picture)) for picture in pictures}) == 1
    assert pictures[-1].count("stroke-dasharray") == 2


def test_the_example_notebook_runs_and_typesets():
    notebook = nbformat.read(Path(__file__).parents[2] / "examples" / "tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, kernel_name="python3").execute()
    shown = [
        result["data"].get("text/html", "")
        for cell in notebook.cells
        for result in cell.get("outputs", [])
        if "data" in result
    ]
    assert sum("<math" in content for content in shown) >= 4
