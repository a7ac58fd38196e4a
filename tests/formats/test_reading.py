import gzip
from pathlib import Path

import pytest
from sympy import Rational

import symbpgm

SAMPLES = Path(__file__).parent / "samples"
EXTENSIONS = ["yaml", "bif", "net", "xmlbif", "xdsl", "uai", "dne", "dsc", "dsl"]
TENTHS = [[1, 9], [2.5, 2.5, 5], [1, 9, 2, 8, 3, 7, 4, 6, 5, 5, 6, 4], [10, 0, 10, 0, 0, 10, 10, 0]]


def sample(extension):
    return (SAMPLES / f"gate.{extension}").read_text()


def assert_is_the_gate(model):
    assert [[10 * entry for entry in f.table.values()] for f in model.factors] == [
        list(map(Rational, row)) for row in TENTHS
    ]
    names = list(model.variables)
    assert [(names.index(a), names.index(b)) for a, b in model.edges] == [(0, 2), (1, 2), (0, 3), (2, 3)]


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_each_format_opens_as_people_save_it(extension, tmp_path):
    text = sample(extension)
    saved = {
        f"plain.{extension}": text.encode(),
        f"WINDOWS.{extension.upper()}": text.replace("\n", "\r\n").encode("utf-8-sig"),
        f"packed.{extension}.gz": gzip.compress(text.rstrip().encode()),
        "unnamed.txt": text.encode(),
    }
    for name, content in saved.items():
        (tmp_path / name).write_bytes(content)
        assert_is_the_gate(symbpgm.load(tmp_path / name, strict=True))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("  ", "\t"),
        ("  ", "\u3000"),
        (": ", "："),
        (", ", "，"),
        ("[0.1, 0.9]", "【10%，90％】"),
        ("P(A)", "P（A）"),
        ("]\n", "]  # a note\n"),
        ("    a0, c1: [1, 0]\n    a1, c0: [0, 1]\n", "    a1, c0: [0, 1]\n\n    a0,c1: [1, 0]\n"),
    ],
)
def test_yaml_as_people_type_it(old, new):
    assert old in sample("yaml")
    assert_is_the_gate(symbpgm.loads(sample("yaml").replace(old, new)))


@pytest.mark.parametrize(
    ("extension", "old", "new", "message"),
    [
        ("yaml", "conditionals", "conditonals", ":3: .*'conditionals'"),
        ("yaml", "a0, c0: [1, 0]\n    a0, c1: [1, 0]", "a0, c0: &r [1, 0]\n    a0, c1: *r", ":15: .*aliases"),
        ("net", "node B", "decision B", "needs at least one utility"),
        ("net", "node B", "continuous node B", ":3: 'B' is a continuous node"),
        ("net", "data = (0.1 0.9);", "", ":6: .*without data"),
        ("net", "(0.1 0.9);", "(0.1 0.8);", r":6: .*sums to 0\.9"),
        ("xmlbif", 'TYPE="nature"', 'TYPE="fuzzy"', ":7: 'A' is a fuzzy node"),
        ("xmlbif", "<!ELEMENT BIF (NETWORK)*>", '<!ENTITY more "text">', ":3: XML entities"),
        ("xmlbif", "0.1 0.9", "0.1", ":11: .*1 numbers, but needs 2"),
        ("xmlbif", "</BIF>", "", "not valid XML"),
        ("xdsl", "deterministic", "noisymax", ":7: 'D' is a noisy-MAX"),
        ("xdsl", "d0 d0 d1", "d0 d0 d2", ":7: .*'d2'"),
        ("xdsl", "<parents>A B", "<parents>A Q", ":5: .*'Q'"),
        ("uai", "3 0 2 3", "3 0 2 4", ":8: .*from 0 to 3"),
        ("uai", "2 0.1 0.9", "2 -0.1 0.9", ":10: .*negative"),
        ("uai", "1 1 0\n", "1 1\n", "ends where table 3"),
    ],
)
def test_what_is_not_read_is_refused_by_name_and_line(extension, old, new, message):
    with pytest.raises(symbpgm.SymbpgmError, match=message):
        symbpgm.loads(sample(extension).replace(old, new), format=extension)


def test_hugin_tables_may_be_counts():
    text = sample("net").replace("data = (0.1 0.9)", "data = (10 90)")
    with pytest.warns(symbpgm.SymbpgmWarning, match="divided by their sum: 1"):
        assert_is_the_gate(symbpgm.loads(text))
    with pytest.raises(symbpgm.SymbpgmError, match="sums to 100"):
        symbpgm.loads(text, strict=True)


def test_xml_names_its_own_encoding(tmp_path):
    (tmp_path / "old.xdsl").write_text(sample("xdsl").replace("UTF-8", "ISO-8859-1").replace("a0", "é"), "latin-1")
    assert symbpgm.load(tmp_path / "old.xdsl").variables["A"] == ("é", "a1")


@pytest.mark.parametrize("evidence", ["2 1 2 2 0", "2\n1 2\n2 0\n", "1\n2 1 2 2 0"])
def test_both_layouts_of_uai_evidence(evidence, tmp_path):
    (tmp_path / "gate.evid").write_text(evidence)
    model = symbpgm.load(SAMPLES / "gate.uai", evidence=tmp_path / "gate.evid")
    assert symbpgm.solve(model, "Z").value == Rational(1 * 3 + 9 * 6, 200)
    assert symbpgm.solve(model, "P(X0=0)").value == Rational(3, 57)


def test_a_bayes_file_that_holds_no_conditionals_keeps_its_numbers():
    with pytest.warns(symbpgm.SymbpgmWarning, match="kept as factors"):
        model = symbpgm.loads(sample("uai").replace("2 0.1 0.9", "2 0.1 0.4"))
    assert symbpgm.solve(model, "Z").value == Rational(1, 2)
