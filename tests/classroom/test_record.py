import json
from pathlib import Path

import pytest

PLAIN = """format: 2
seed: 1
students: [a, b]
problems:
  - id: q1
    text: Rain.
    model: sprinkler
    vary: tables
    parts:
      - {id: a, question: "P(W=t)", points: 1}
      - {id: b, question: "P(R=t | W=t)"}
  - {id: q2, model: lawn.yaml, question: "P(A=t)"}
"""
LAWN = "variables: {A: [t, f]}\nconditionals: {P(A): [0.3, 0.7]}\n"


@pytest.fixture
def regrade(run):
    """Hands the sheets out. What it gives changes a file, and grades the right answers to those sheets."""
    Path("hw.yaml").write_text(PLAIN)
    Path("lawn.yaml").write_text(LAWN)
    assert run("sheet", "hw.yaml", "-o", "sheets", "--format", "text").exit_code == 0
    Path("answers.csv").write_bytes(Path("sheets/key/answers.csv").read_bytes())

    def changed(old="", new=""):
        for path in map(Path, ("hw.yaml", "lawn.yaml")):
            path.write_text(path.read_text().replace(old, new))
        return run("grade", "hw.yaml", "answers.csv", "-o", "out")

    return changed


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ("seed: 1", "seed: 2", "seed"),
        ("0.3, 0.7", "0.4, 0.6", "model"),
        ("P(A=t)", "P(A=f)", "question"),
        ("P(R=t | W=t)", "P(S=t | W=t)", "question"),
        ("vary: tables", "vary: {tables: all, denominator: 20}", "vary"),
        ("    vary: tables\n", "", "vary"),
        ("id: q1", "id: q5", "id"),
    ],
)
def test_grading_stops_and_names_the_key_that_changed(regrade, old, new, key):
    result = regrade(old, new)
    assert (result.exit_code, Path("out").exists()) == (2, False)
    assert f"'{key}' has changed" in result.output


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("points: 1", "points: 1, credit: {complement: 1/2}"),
        ("Rain.", "It **rains**."),
        ("P(A=t)", "P( A = t )"),
        ("0.3, 0.7", "3/10, 7/10"),
        ("variables:", "title: A lawn\nvariables:"),
        ("vary: tables", "vary: {tables: [C, S, R, W], denominator: 10}"),
        ("[a, b]", "[b, a]"),
    ],
)
def test_a_change_that_leaves_the_variants_alone_does_not_stop_it(regrade, table, old, new):
    result = regrade(old, new)
    assert (result.exit_code, "warning" in result.output) == (0, False)
    assert [row[-1] for row in table("out/grades.csv")] == ["3", "3"]


def test_with_no_record_grading_goes_on(regrade, table):
    Path("hw.handed-out.json").unlink()
    assert regrade("seed: 1", "seed: 2").exit_code == 0
    assert [row[-1] for row in table("out/grades.csv")] == ["1", "1"]


def test_a_latecomers_sheet_does_not_hide_a_change_from_the_others(run, regrade):
    key = Path("sheets/key/answers.csv").read_bytes()
    regrade("seed: 1", "seed: 2")
    run("sheet", "hw.yaml", "-o", "sheets", "--student", "late")
    assert "'seed' has changed" in regrade().output
    assert Path("sheets/key/answers.csv").read_bytes() == key
    assert "'seed' has changed" in run("export", "hw.yaml", "-o", "autograder.zip").output


def test_new_sheets_replace_the_old_with_a_warning(run, regrade):
    regrade("seed: 1", "seed: 2")
    assert "differ from those made earlier for a, b" in run("sheet", "hw.yaml", "-o", "sheets").output
    assert regrade().exit_code == 0
    assert "warning" not in run("sheet", "hw.yaml", "-o", "sheets").output


@pytest.mark.parametrize("content", ["", "[]", '{"format": 1}', json.dumps({"format": 1, "printings": [{"keys": 1}]})])
def test_a_damaged_record_is_named(regrade, content):
    Path("hw.handed-out.json").write_text(content)
    assert "hw.handed-out.json: this record of the sheets is damaged" in regrade().output


def test_a_changed_rule_is_pointed_out(regrade):
    result = regrade("points: 1", "points: 1, rounding: 4 decimals")
    assert (result.exit_code, "'rounding' has changed" in result.output) == (0, True)
