"""Files as other tools really write them, where that is not as their format says."""

import bz2
import lzma
import warnings
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given
from sympy import Rational

import symbpgm
from symbpgm import testing

SAMPLES = Path(__file__).parent / "samples"
GATE = symbpgm.load(SAMPLES / "gate.yaml")


def sample(extension):
    return (SAMPLES / f"gate.{extension}").read_text()


def tables(model):
    return [list(factor.table.values()) for factor in model.factors]


def quietly(text, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        return symbpgm.loads(text, **options)


def uai(scope_endings, c, d):
    scopes = "".join(f"{scope}{scope_endings}\n" for scope in ("1 0", "1 1", "3 0 1 2", "3 0 2 3"))
    return f"BAYES\n4\n2 3 2 2\n4\n{scopes}2 .1 .9\n3 .25 .25 .5\n12 {c}\n8 {d}\n"


AS_PYAGRUM = ".1 .9 .4 .6 .2 .8 .5 .5 .3 .7 .6 .4", "1 0 0 1 1 0 1 0"
AS_PGMPY = ".1 .4 .2 .5 .3 .6 .9 .6 .8 .5 .7 .4", "1 0 1 1 0 1 0 0"


@pytest.mark.parametrize(
    ("text", "order", "name"),
    [(uai("   # name", *AS_PYAGRUM), "pyagrum", "pyAgrum"), (uai("", *AS_PGMPY), "pgmpy", "pgmpy")],
)
def test_the_program_that_saved_a_uai_file_is_recognized_and_can_be_overruled(text, order, name):
    with pytest.warns(symbpgm.SymbpgmWarning, match=f"{name}.*--table-order standard"):
        assert tables(symbpgm.loads(text)) == tables(GATE)
    assert tables(quietly(text, table_order=order)) == tables(GATE)
    with warnings.catch_warnings(action="ignore"):
        assert tables(symbpgm.loads(text, table_order="standard")) != tables(GATE)


def test_the_command_takes_the_order(run):
    Path("m.uai").write_text(uai("", *AS_PYAGRUM))
    question = "P(X2=0 | X0=0, X1=1)"
    assert "= 0.2" in run("solve", "m.uai", question, "--detail=answer", "--table-order=pyagrum").output
    assert "= 0.4" in run("solve", "m.uai", question, "--detail=answer").output
    assert "XDSL and UAI" in run("show", "burglary", "--table-order=pgmpy").output


def test_a_uai_file_that_fits_two_orders_says_so():
    cycle = "BAYES 2 3 3 2 1 0 2 0 1 3 .2 .3 .5 9 0 1 0 0 0 1 1 0 0"
    with pytest.warns(symbpgm.SymbpgmWarning, match="If pgmpy saved"):
        assert symbpgm.solve(symbpgm.loads(cycle), "P(X1=1)").value == Rational(1, 5)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("extension", ["xdsl", "uai", "dsl"])
def test_what_pyagrum_saves_has_the_same_answers(extension, tmp_path):
    gum = pytest.importorskip("pyagrum")
    gum.saveBN(gum.loadBN(str(saved(tmp_path))), str(tmp_path / f"m.{extension}"))
    model = symbpgm.load(tmp_path / f"m.{extension}")
    for place in (2, 3):
        ours = symbpgm.solve(model, f"P({list(model.variables)[place]})").value.values()
        wanted = symbpgm.solve(GATE, f"P({list(GATE.variables)[place]})").value.values()
        assert list(map(float, ours)) == pytest.approx(list(map(float, wanted)), abs=1e-6)


@pytest.mark.filterwarnings("ignore")
def test_what_pgmpy_saves_as_uai_has_the_same_answers():
    writer = pytest.importorskip("pgmpy.readwrite").UAIWriter
    model = symbpgm.loads(str(writer(symbpgm.to_pgmpy(GATE))))
    marginals = [
        sorted(list(symbpgm.solve(m, f"P({name})").value.values()) for name in m.variables) for m in (model, GATE)
    ]
    assert marginals[0] == marginals[1]


def saved(folder):
    symbpgm.save(GATE, folder / "gate.bifxml")
    return folder / "gate.bifxml"


def test_an_xdsl_file_from_pyagrum_is_read_with_its_parents_reversed():
    standard = symbpgm.dumps(GATE, "xdsl")
    marked = standard.replace("<smile", "<!-- This network was created by pyAgrum -->\n<smile", 1)
    with pytest.warns(symbpgm.SymbpgmWarning, match="pyAgrum"):
        assert symbpgm.loads(marked).factors[2]["a1", "b0", "c0"] == Rational(2, 10)
    assert tables(quietly(marked, table_order="standard")) == tables(quietly(standard)) == tables(GATE)


def test_bif_names_and_states_may_have_spaces():
    model = symbpgm.loads(
        "network A small variable test { }\n"
        "variable Night Shift { type discrete [ 2 ] { every week, never }; }\n"
        "variable Sleep { type discrete [ 2 ] { too little, enough }; }\n"
        "probability ( Night Shift ) { table 0.25, 0.75; }\n"
        "probability ( Sleep | Night Shift ) { (never) 0.2, 0.8; (every week) 0.6, 0.4; }"
    )
    assert model.title == "A small variable test"
    assert symbpgm.solve(model, 'P("Night Shift"="every week" | Sleep="too little")').value == Rational(1, 2)


def test_xmlbif_with_another_root_another_extension_or_short_comments(tmp_path):
    whole = symbpgm.dumps(GATE, "xmlbif")
    network = whole[whole.index("<NETWORK") : whole.index("</BIF")]
    for text in (whole, network, network.replace("<OUTCOME>", "<!- a state ->\n<OUTCOME>")):
        (tmp_path / "m.bif").write_text(text, encoding="utf-8-sig")
        assert tables(symbpgm.load(tmp_path / "m.bif")) == tables(symbpgm.loads(text)) == tables(GATE)


@pytest.mark.parametrize(("suffix", "library"), [("xz", lzma), ("bz2", bz2)])
def test_other_compressions(suffix, library, tmp_path):
    path = tmp_path / f"m.bif.{suffix}"
    symbpgm.save(GATE, path)
    assert library.decompress(path.read_bytes()).startswith(b"network")
    assert tables(symbpgm.load(path)) == tables(GATE)
    with pytest.raises(symbpgm.LimitError):
        symbpgm.load(path, limits=symbpgm.Limits(file_bytes=100))
    path.write_bytes(b"not compressed")
    with pytest.raises(symbpgm.SymbpgmError, match="cannot be read"):
        symbpgm.load(path)


@pytest.mark.parametrize(
    ("extension", "old", "new", "message"),
    [
        ("dne", "node B { kind = NATURE", "node B { kind = DECISION", ":7: 'B' is a decision node"),
        ("dne", "(0.25, 0.25, 0.5)", "(0.5, 0.5)", "table of B.*2 numbers, but needs 3"),
        ("dne", "functable = ((d0, d0), (#1, d0))", 'equation = "D(A) = A"', "neither 'probs' nor 'functable'"),
        ("dne", "(0.25, 0.25, 0.5)", "(@imposs, @imposs, @imposs)", "table of B.*marked impossible"),
        ("dne", "d0)); };\n};", "d0)); };", "ends before its last"),
        ("dsc", "(1, 2) :", "(1, 3) :", r"table of C.*the row \(1, 3\)"),
        ("dsc", "(1, 2) :", "(1, 1) :", "repeated"),
        ("dsc", "  (1, 2) : 0.6, 0.4;\n", "", "the row for A=a1, B=b2 is missing"),
        ("dsl", "TYPE = TRUTHTABLE", "TYPE = NOISY_MAX", "'D' is a noisy-MAX node"),
        ("dsl", "(d0, d0, d1, d0)", "(d0, d0, d2, d0)", "unknown state of D 'd2'"),
    ],
)
def test_a_fault_is_named(extension, old, new, message):
    assert old in sample(extension)
    with pytest.raises(symbpgm.SymbpgmError, match=message):
        symbpgm.loads(sample(extension).replace(old, new))


@pytest.mark.parametrize(
    ("text", "message"), [("h 1 2 0\n4 -1 0\n", "MaxSAT"), ("p cnf+ 3 1\n1 2 3 <= 1\n", "cardinality")]
)
def test_other_kinds_of_formula_are_refused_by_name(text, message):
    with pytest.raises(symbpgm.SymbpgmError, match=message):
        symbpgm.loads(text, format="dimacs")


@pytest.mark.parametrize(
    "text",
    [
        "dag { a -> {c d} ; b -> c -> d }",
        'dag {\nbb="0,0,1,1"\na [exposure,pos="0.1,-2"]\n"b"\nd <- c <- {a b}\na -> d [pos="1,2"]\n}\n',
        "// made by hand\ndigraph G { rankdir=LR; node [shape=box]; {a b} -> c -> d; a:n -> d [color=red] }",
        'strict digraph { subgraph cluster_0 { label="x"; "a" -> c } c -> b [dir=back]; {a c} -> d; b -> d [style=invis] }',
        'digraph { 0 [label="a"]; 1 [label="b"]; 2 [label="c"]; 3 [label="d"]; 0 -> 2; 1 -> 2; 0 -> 3; 2 -> 3 }',
        'digraph { {a, b} -> c; {"a", c} -> d [label="{x, y}"] }',
        "digraph { n0 [label=<<b>a</b>>]; n1 [label=b]; n2 [label=c]; n3 [label=d]; {n0 n1} -> n2; {n0 n2} -> n3 }",
        "[d|a:c][a][b]\n[c|a:b]",
    ],
)
def test_a_graph_in_another_notation_typed_or_in_a_file(text, run):
    assert set(symbpgm.loads(text).edges) == {("a", "c"), ("b", "c"), ("a", "d"), ("c", "d")}
    Path("graph.txt").write_text(text.replace("\n", "\r\n"), encoding="utf-8-sig")
    assert (
        run("check", "graph.txt", "parents(d)", "a, c").exit_code
        == run("check", text, "blanket(b)", "a, c").exit_code
        == 0
    )


@given(testing.dags() | testing.undirected_graphs())
def test_dot_from_networkx_comes_back(graph):
    model = symbpgm.loads(nx.nx_pydot.to_pydot(graph).to_string())
    assert nx.utils.edges_equal(symbpgm.to_networkx(model).edges, graph.edges)
    assert (set(model.variables), symbpgm.to_networkx(model).is_directed()) == (set(graph), graph.is_directed())


def test_a_caption_of_netica_is_no_variable():
    captioned = sample("dne").replace("node B {", 'node TITLE1 { kind = CONSTANT; title = "Gate"; };\nnode B {')
    assert tables(symbpgm.loads(captioned)) == tables(symbpgm.loads(sample("dne")))


def test_a_double_arrow_of_dagitty_is_a_latent_common_cause():
    model = symbpgm.loads("dag { x -> m -> y; x <-> y; m [latent] }")
    assert model.latent == ("m", "U_x_y")
    assert not symbpgm.solve(model, "x ⊥ y | m").value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dag { a -> }", ":1: expected a node"),
        ("dag { a -> b -- c }", "both arrows and undirected"),
        ("pag { a -> b }", "class of graphs"),
        ("digraph {\n a -> -> b }", "not valid DOT"),
        ("digraph { a -> b [dir=both] }", "both ways"),
        ("digraph { a, b -> c }", "several nodes in braces"),
        ("digraph { a -> b -> c; c -> d [arrowhead=none] }", "both arrows and undirected"),
        ("digraph {" + "subgraph {" * 11 + "a" + "}" * 12, "nested more than"),
        ("[a][b|c]", "'c', a parent of b"),
        ("[a][a]", "listed twice"),
    ],
)
def test_a_bad_graph_is_refused_with_its_cause(text, message, capsys):
    with pytest.raises(symbpgm.SymbpgmError, match=message):
        symbpgm.loads(text)
    assert capsys.readouterr().out == ""
