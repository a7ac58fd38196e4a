"""An instructor's Markdown and TeX, in every format."""

import re
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import pypdf
import pytest

from symbpgm import SymbpgmError
from symbpgm.document import tex
from symbpgm.document.blocks import Document, picture
from symbpgm.document.prose import Markdown
from symbpgm.render.output import render
from symbpgm.render.tex_math import as_mathml

DOT = picture(b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', "svg")
TWO_ARGUMENTS = ("frac", "dfrac", "tfrac", "binom", "overset", "underset")
IN_COMPANY = {
    "left": r"\left( x \right)",
    "right": "x",
    "limits": r"\sum\limits_x",
    "not": r"\not=",
    "begin": "x",
    "end": "x",
}
IN_COMPANY |= {name: rf"\{name}(" for name in ("big", "Big", "bigl", "bigr", "Bigl", "Bigr")}
FORMULAS = [IN_COMPANY.get(name, rf"\{name}{{x}}" + "{y}" * (name in TWO_ARGUMENTS)) for name in tex._COMMANDS]
FORMULAS += [rf"\begin{{{name}}} 1 & x \\ y & 2 \end{{{name}}}" for name in tex._ENVIRONMENTS]
FORMULAS += [r"X \perp\!\!\!\perp Y", r"\{a\} \| 5\% \text{a \& <b>} θ", r"x'_1 \sqrt[3]{x} {}_a", r'"a" ; @ / [ ` ~']
HOSTILE = '<script>x</script> #panic("x") \\input{x} %_^ `<i>#x`'


def document(text, fill=str):
    return Document("Title", tuple(Markdown(lambda _: DOT, fill).blocks(text)))


EVERYTHING = "\n\n".join(
    [
        "- **a** *b*\n  1. c\n\n> d\n\n| e |\n|-|\n| $f$ |\n\n![g](h)",
        HOSTILE,
        *(f"${each}$ $${each}$$" for each in FORMULAS),
    ]
)


@pytest.mark.parametrize("source", FORMULAS)
def test_every_known_command_is_typeset(source):
    root = ET.fromstring(as_mathml(tex.read_tex(source)))
    assert "\\" not in "".join(root.itertext())


@pytest.mark.parametrize(
    "source",
    [
        r"\input{x}",
        r"\text{\input x}",
        r"\def\a{b}",
        "^^5cinput",
        "a % b",
        "{a",
        "a}",
        r"\frac{a}",
        "a^",
        "a & b",
        r"\begin{x}\end{x}",
    ],
)
def test_what_is_not_plain_mathematics_is_refused(source):
    with pytest.raises(SymbpgmError, match="mathematics"):
        tex.read_tex(source)


def test_text_stays_text_in_html():
    page = render(document(HOSTILE + " [a](javascript:x) $5 or $10"), "html", "en")
    assert not re.search("<script|<i>|<a |<math", page)


def test_what_fills_a_gap_is_no_markdown():
    text = render(document("It is <p>, or $x = <p>$.", lambda words: words.replace("<p>", "2*a*b")), "text", "en")
    assert "It is 2*a*b, or x = 2" in text


def test_everything_is_typeset_as_pdf(tmp_path):
    """Typst runs in a process of its own, since its threads do not survive the forks of other tests."""
    (tmp_path / "dot.svg").write_bytes(DOT.content)
    shutil.copy(Path(__file__).with_name("dot.png"), tmp_path)
    text = "".join(f"\n      {line}" for line in EVERYTHING.replace("(h)", "(dot.svg) ![i](dot.png)").splitlines())
    (tmp_path / "hw.yaml").write_text(
        f"format: 2\nproblems:\n  - id: q\n    essay: x\n    text: |{text}\n", encoding="utf-8"
    )
    subprocess.run(
        [sys.executable, "-m", "symbpgm", "sheet", "hw.yaml", "-o", ".", "--format", "pdf"], cwd=tmp_path, check=True
    )
    assert "#panic(" in pypdf.PdfReader(tmp_path / "class.pdf").pages[0].extract_text()


@pytest.mark.skipif(not shutil.which("xelatex"), reason="needs TeX")
def test_everything_is_typeset_by_tex(tmp_path):
    (tmp_path / "page.tex").write_text(render(document(EVERYTHING), "latex", "en"), encoding="utf-8")
    done = subprocess.run(
        ["xelatex", "-interaction=nonstopmode", "page.tex"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, re.findall(r"(?m)^!.*\n.*\n.*", done.stdout)
