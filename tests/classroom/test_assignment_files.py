from pathlib import Path

import pytest

NEARLY_EVEN = "{variables: {A: [t, f], B: [t, f]}, conditionals: {P(A): [0.499, 0.501], P(B | A): {t: [0.6, 0.4], f: [0.3, 0.7]}}}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("model: sprinkler, question: 'P(C=t | W=t, S=f, R=f)', vary: tables", "possible evidence"),
        (
            "model: a -> b, question: 'P(a=1 | b=1)', vary: {tables: all, denominator: 2, mistakes: [complement]}",
            "complement",
        ),
        ("model: a -> b, question: 'separated(<x>; <y>)'", "its answer is yes"),
        ("model: student, question: P(L), vary: {tables: all, denominator: 2}", "denominator must be at least"),
        ("model: burglary, question: P(B), credit: {not-normalised: 1/2}", "Did you mean 'not-normalized'"),
        ("model: burglary, question: P(B), point: 2", "Did you mean 'points'"),
        ("model: burglary, question: P(Q)", "problem q: "),
        ("model: missing.yaml, question: P(B)", "no such file"),
    ],
)
def test_a_bad_problem_is_named_before_anything_is_written(run, text, message):
    Path("bad.yaml").write_text(f"students: [a]\nproblems: [{{id: q, {text}}}]")
    result = run("sheet", "bad.yaml", "-o", "out")
    assert (result.exit_code, Path("out").exists()) == (2, False)
    assert result.output.startswith("error: bad.yaml:2: ")
    assert message in result.output


PARTS = "model: sprinkler, parts: [{id: a, question: P(W=t)}, {id: b, question: 'P(R=t, W=t)'}, {id: c, %s}]"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PARTS % "question: 'P(R=t | W=t)', uses: [a, d]", "unknown earlier part 'd'"),
        (PARTS % "question: 'P(R=t | W=t)', uses: a / b", "a / b gives"),
        (PARTS % "question: parameters, uses: [a]", "Write the formula"),
        (PARTS % "question: 'S _|_ R', uses: [a]", "follow-through is for"),
        (PARTS % "question: P(Q)", "problem qc: "),
        (PARTS % "points: 2", "the part has no 'question'"),
        (PARTS % "essay: Anything", "needs a 'text'"),
        (PARTS % "question: Z" + ", points: 9", "not the sum"),
        (PARTS % "question: Z" + ", question: Z", "cannot stand beside 'parts'"),
        ("model: sprinkler, parts: [{id: a, question: Z}, {id: A, question: Z}]", "used once"),
        (r"essay: x, text: 'So $\frax{1}{2}$'", r"Did you mean \frac?"),
        (r"essay: x, text: '$\input{secret}$'", r"\input is unknown"),
        (r'essay: x, text: "$\theta$"', "Use single quotes"),
        (r'essay: x, text: "$a \neq b$"', "Use single quotes"),
        (r"essay: x, text: '\(x_1\)'", "between $ and $"),
        ("model: sprinkler, question: P(R=t, W=t)", "Put that value in quotes"),
        ("model: sprinkler, question: P(W), vary: {near: 10}", "Write 10%"),
        ("essay: x, text: '![a](missing.png)'", "missing.png: cannot be read"),
        ("essay: x, text: '![a](https://example.org/a.png)'", "is not fetched"),
        ("essay: x, text: '![a](bad.yaml)'", "must be a PNG"),
        ("model: sprinkler, question: P(W), vary: {ranges: {'P(C=t | W=t)': 0.1..0.2}}", "no entry of a conditional"),
        ("model: sprinkler, question: P(W), vary: {ranges: {P(C=t): 0.7..0.8, P(C=f): 0.7..0.8}}", "Widen"),
        ("model: sprinkler, question: P(W), vary: {near: far}", "a distance such as"),
        ("model: sprinkler, question: P(W), vary: {tables: all, collider: true}", "question of separation"),
        ("model: a -> b -> c, question: 'separated(<x>; <y> | <z>)', vary: {collider: true}", "a collider decides"),
        ("model: diagnostic-test, question: P(T), vary: {values: {p: 0.3..0.1}}", "has no values"),
    ],
)
def test_a_bad_problem_of_format_2_gets_its_line_and_cause(run, text, message):
    Path("bad.yaml").write_text(f"format: 2\nstudents: [a]\nproblems: [{{id: q, {text}}}]")
    result = run("sheet", "bad.yaml", "-o", "out")
    assert (result.exit_code, sorted(path.name for path in Path().iterdir())) == (2, ["bad.yaml"])
    assert result.output.startswith("error: bad.yaml:3: ")
    assert message in result.output


def test_a_new_key_asks_for_format_2_and_a_later_format_is_refused(run, homework):
    plain = homework.read_text()
    homework.write_text("course: PGM" + plain)
    assert "hw.yaml:1: 'course' needs the line 'format: 2'" in run("sheet", homework, "-o", "out").output
    homework.write_text("format: 3" + plain)
    assert "format 3 is unknown" in run("sheet", homework, "-o", "out").output


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_new_assignment_works_as_it_is_and_overwrites_nothing(run, lang):
    assert run("new", "--lang", lang).exit_code == 0
    trial = run("sheet", "homework.yaml", "--dry-run")
    assert (trial.exit_code, "! " in trial.output) == (0, False)
    assert [path.name for path in Path().iterdir()] == ["homework.yaml"]
    assert run("sheet", "homework.yaml", "-o", "sheets").exit_code == 0
    assert f'<html lang="{lang}"' in Path("sheets/handouts/s001-sheet.html").read_text(encoding="utf-8")
    assert run("grade", "homework.yaml", "sheets/answers.csv", "-o", "graded").exit_code == 0
    Path("homework.yaml").write_text("mine")
    assert (run("new").exit_code, Path("homework.yaml").read_text()) == (2, "mine")


@pytest.mark.parametrize(
    ("text", "flaw"),
    [
        ("model: sprinkler, question: 'P(S=t | C=t)'", "read off a table"),
        ("model: sprinkler, question: 'P(W=t | S=f, R=f, C=t)'", "is 0 or 1"),
        ("model: burglary, question: 'P(B=t | E=t)'", "evidence-ignored"),
        ("model: burglary, question: 'P(B=t, E=t)', rounding: 3 decimals", "the answer is 0"),
        ("model: burglary, question: 'P(B=t | J=t, M=t)', rounding: exact", "too long"),
        ("model: burglary, question: 'B _|_ A'", "are neighbours"),
        ("model: burglary, question: parents(B)", "empty set"),
        (f"model: {NEARLY_EVEN}, question: sensitivity(B=t)", "within 2%"),
        ("model: burglary, question: to_cnf", "Only a person"),
        ("model: burglary, question: P(A=t), text: It is <p>.", "<p>, which nothing fills"),
        ("model: sprinkler, question: P(W=t), vary: tables", "equal rows"),
        ("model: sprinkler, question: P(W=t), vary: tables", "turns the order"),
        ("model: sprinkler, question: P(W=t), vary: tables, text: It rains 80% of the time.", "The text gives 80%"),
        ("model: sprinkler, question: 'P(W=<w>)'", "only 2 different answers"),
        ("model: sprinkler, question: 'S _|_ R | C', vary: tables", "the same answer"),
    ],
)
def test_the_dry_run_names_what_makes_a_question_poor(run, text, flaw):
    Path("hw.yaml").write_text(f"format: 2\nproblems: [{{id: q, {text}}}]")
    assert flaw in " ".join(run("sheet", "hw.yaml", "--dry-run").output.split())


def test_prose_that_a_comment_cuts_short_is_pointed_out(run, homework):
    homework.write_text("text: Redo exercise #3 with new numbers." + homework.read_text())
    assert "hw.yaml:1: YAML takes all from the #" in run("sheet", homework, "--dry-run").output
