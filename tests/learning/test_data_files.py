"""Data as spreadsheets, R and instruments save them."""

from pathlib import Path

import openpyxl
import pytest
from sympy import Rational

import symbpgm

MODEL = symbpgm.build(variables={"Oven": ["gas", "wood"], "Burnt": ["yes", "no"]}, graph=["Oven -> Burnt"])
QUESTION = "fit(Burnt=yes | Oven=gas)"
ROWS = "gas,yes\ngas,no\nwood,yes\ngas,no\n"
COUNTED = "Oven,Burnt,{}\ngas,yes,3\ngas,no,1\n"


@pytest.fixture
def fitted(tmp_path):
    def value(text, question=QUESTION, model=MODEL, **options):
        (tmp_path / "data.csv").write_text(text, encoding="utf-8")
        return symbpgm.solve(model, question, data=tmp_path / "data.csv", **options).value

    return value


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nOven;Burnt\n" + ROWS.replace(",", ";"),
        "sep=|\r\nOven|Burnt\r\n" + ROWS.replace(",", "|"),
        '"Oven" "Burnt"\n"1" "gas" "yes"\n"2" "gas" "no"\n"5" "gas" "no"\n',
        '"Oven","Burnt"\n"1","gas","yes"\n"2","gas","no"\n"3","gas","no"\n',
        "Oven\tBurnt\n1\tgas\tyes\n2\tgas\tno\n3\tgas\tno\n",
        "Oven  Burnt\n" + ROWS.replace(",", "   "),
        f"Oven,Burnt\n{ROWS}Oven,Burnt\n{ROWS}",
        f"```csv\nOven,Burnt\n{ROWS}```\n",
    ],
)
def test_other_layouts_give_the_same_estimate(fitted, text):
    assert fitted(text) == Rational(1, 3)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (f"Loaves of the week, by oven\n,\nOven,Burnt\n{ROWS}", "header is on line 3"),
        ("# Columns: oven, burnt\n# Unit, 2\nOven;Burnt\n" + ROWS.replace(",", ";"), "header is on line 3"),
        (f"Oven,Burnt\n{ROWS}Total,4\n", ":6: the row 'Total'"),
    ],
)
def test_rows_that_are_no_data_are_left_out_and_named(fitted, text, warning):
    with pytest.warns(symbpgm.SymbpgmWarning, match=warning):
        assert fitted(text) == Rational(1, 3)


def test_a_decimal_comma_and_an_unlabelled_sum_among_the_counts(fitted):
    with pytest.warns(symbpgm.SymbpgmWarning, match="sum of the counts"):
        assert fitted("Oven;Burnt;count\ngas;yes;1,5\ngas;no;3\n;;4,5\n") == Rational(1, 3)


def test_cells_merged_down_a_column_hold_their_value_in_every_row(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Oven", "Burnt"], ["gas", "yes"], [None, "no"], [None, "no"], ["wood", "yes"]):
        book.active.append(row)
    book.active.merge_cells("A2:A4")
    book.save(tmp_path / "data.xlsx")
    assert symbpgm.solve(MODEL, QUESTION, data=tmp_path / "data.xlsx").value == Rational(1, 3)


def test_the_sheet_with_the_data_is_found(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for line in f"Oven,Burnt\n{ROWS}".split():
        sheet.append(line.split(","))
    book.save(tmp_path / "data.xlsx")
    assert symbpgm.solve(MODEL, QUESTION, data=tmp_path / "data.xlsx").value == Rational(1, 3)


@pytest.mark.parametrize("word", ["NA", "NaN", "N/A", "*", "n/a"])
def test_words_for_a_missing_value_unless_they_are_states(fitted, word):
    question = "fit(Burnt=yes | Oven=gas; steps=1)"
    assert fitted(f"Oven,Burnt\n{ROWS}gas,{word}\n", question) == fitted(f"Oven,Burnt\n{ROWS}gas,?\n", question)
    with_that_state = symbpgm.build(
        variables={"Oven": ["gas", "wood"], "Burnt": ["yes", "no", word]}, graph=["Oven -> Burnt"]
    )
    assert fitted(f"Oven,Burnt\n{ROWS}gas,{word}\n", model=with_that_state) == Rational(1, 4)


@pytest.mark.parametrize("title", ["weight", "Count"])
def test_a_column_that_repeats_rows_is_named_and_can_be_turned_off(fitted, title):
    with pytest.warns(symbpgm.SymbpgmWarning, match=f"'{title}' repeats its rows.*--counts none"):
        assert fitted(COUNTED.format(title)) == Rational(3, 4)
    with pytest.warns(symbpgm.SymbpgmWarning, match=f"ignored: {title}"):
        assert fitted(COUNTED.format(title), counts="none") == Rational(1, 2)


@pytest.mark.filterwarnings("ignore:.*are ignored")
@pytest.mark.parametrize("title", ["Freq", "NumCases", "_weight"])
def test_a_column_that_looks_like_counts_is_pointed_out(fitted, title):
    with pytest.warns(symbpgm.SymbpgmWarning, match=f"looks like counts.*--counts {title}"):
        assert fitted(COUNTED.format(title)) == Rational(1, 2)
    assert fitted(COUNTED.format(title), counts=title) == Rational(3, 4)
    with pytest.raises(symbpgm.SymbpgmError, match="unknown column of counts 'N'"):
        fitted(COUNTED.format(title), counts="N")


def test_the_commands_and_assignments_take_the_column(run):
    symbpgm.save(MODEL, "m.yaml")
    Path("d.csv").write_text(COUNTED.format("Freq") + "wood,no,1\n")
    assert "3/4" in run("fit", "m.yaml", "d.csv", "--counts", "Freq").output
    assert run("check", "m.yaml", QUESTION, "3/4", "--data", "d.csv", "--counts", "freq").exit_code == 0
    Path("hw.yaml").write_text(
        f'problems: [{{id: q, model: m.yaml, question: "{QUESTION}", data: d.csv, counts: Freq}}]'
    )
    Path("a.csv").write_text("student,q\nada,3/4\n")
    run("grade", "hw.yaml", "a.csv", "-o", "out")
    assert "ada,1,1" in Path("out/grades.csv").read_text()
