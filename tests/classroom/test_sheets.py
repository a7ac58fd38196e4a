import hashlib
import re
from pathlib import Path

import brute_force
import every_question
import networkx as nx
import pytest

import symbpgm
from symbpgm.classroom.assignment import read_assignment
from symbpgm.classroom.variants import variant_for
from symbpgm.document.blocks import Document
from symbpgm.marking.verdict import known_diagnoses
from symbpgm.render.output import render

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "class" / "homework.yaml"


def problem(text):
    Path("one.yaml").write_text(f"problems: [{{id: q, {text}}}]", encoding="utf-8")
    return read_assignment(Path("one.yaml")).problems[0]


@pytest.mark.parametrize("format", ["text", "markdown", "html", "latex"])
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_handouts_hold_no_answers(run, homework, format, lang):
    assert run("sheet", homework, "-o", "out", "--format", format, "--lang", lang).exit_code == 0
    handouts, key = ("".join(p.read_text("utf-8") for p in Path("out", name).iterdir()) for name in ("handouts", "key"))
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


def test_variants_are_the_same_in_every_release():
    """Students hold sheets made by earlier releases. If this fails, mend the code and not the digest."""
    variants = [variant_for(p, f"s{n}") for p in read_assignment(EXAMPLE).problems for n in range(25)]
    facts = [
        (variant.source, model.edges, model.has_numbers and [list(f.table.values()) for f in model.factors])
        for variant in variants
        for model in [variant.question.model]
    ]
    assert hashlib.sha256(repr(facts).encode()).hexdigest()[:16] == "dd86f414d0b94dc2"


def test_a_variant_has_small_numbers_and_tells_the_mistakes_apart(run):
    drawn = problem("model: sprinkler, question: 'P(R=t | W=<w>, S=<s>)', vary: tables")
    assert variant_for(drawn, " Ab007").source == variant_for(drawn, "aB007").source
    answers = set()
    for student in map(str, range(30)):
        variant = variant_for(drawn, student)
        question = variant.question
        model, evidence = question.model, dict(re.findall(r"([WS])=(\w)", variant.source))
        assert all(10 % value.q == 0 for factor in model.factors for value in factor.table.values())
        assert model.conditionals["W"]["f", "f", "t"] == 0
        answers.add(right := brute_force.posterior(model, ["R"], evidence)["t",])
        assert right == question.answer.value
        joint = brute_force.mass(model, {**evidence, "R": "t"})
        assert "not-normalized" in symbpgm.check(model, variant.source, joint).diagnoses
    assert len(answers) > 25


def test_graph_questions_balance_yes_and_no(run):
    drawn = problem("model: burglary, question: 'separated(<x>; <y> | <z>)', vary: {edges: 5}")
    questions = [variant_for(drawn, str(student)).question for student in range(200)]
    truths = [nx.is_d_separator(nx.DiGraph(q.model.edges), *map(set, q.statement)) for q in questions]
    assert truths == [q.answer.value for q in questions]
    assert 80 < sum(truths) < 120


def test_the_steps_of_a_chain_share_their_drawn_table(run):
    tables = variant_for(
        problem("model: umbrella, question: stationary, vary: tables"), "a"
    ).question.model.conditionals
    assert tables["R1"].table == tables["R5"].table != symbpgm.load("umbrella").conditionals["R1"].table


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
