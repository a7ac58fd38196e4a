import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import xml.etree.ElementTree as ET
import zipfile
from pathlib import Path

import pytest

from symbpgm.classroom.platforms import gradescope

EXAMPLE = Path("class", "homework.yaml")


@pytest.fixture(autouse=True)
def example(run):
    """A copy, since an export leaves its record beside the assignment."""
    shutil.copytree(Path(__file__).parents[2] / "examples" / "class", "class")


@pytest.mark.skipif(not shutil.which("bash") or os.name == "nt", reason="the scripts need bash")
def test_the_autograder_runs_from_its_zip_alone(run, tmp_path):
    assert run("export", EXAMPLE, "-o", "autograder.zip").exit_code == 0
    root = tmp_path / "autograder"
    with zipfile.ZipFile("autograder.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        archive.extractall(root / "source")
    (root / "submission").mkdir()
    (root / "submission" / "mine.txt").write_text("student: 001\nq1: 19899\nq2: 0.008\nq9: 1/2w\n")
    (root / "submission_metadata.json").write_text(json.dumps({"users": [{"sid": "002", "email": "x@example.org"}]}))
    # The dependencies are lent to the new environment, so that the test downloads nothing.
    lent = {"PYTHONPATH": sysconfig.get_path("purelib"), "PIP_NO_INDEX": "1", "AUTOGRADER_ROOT": str(root)}
    lent["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for script in ("setup.sh", "run_autograder"):
        done = subprocess.run(["bash", root / "source" / script], env=os.environ | lent, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    results = json.loads((root / "results" / "results.json").read_text())
    first, second = results["tests"][:2]
    assert (first["score"], first["status"], second["score"], second["max_score"]) == (1, "passed", 1, 2)
    assert "joint probability" in second["output"]
    assert "q9: " in results["output"]


def test_moodle_gets_each_mistake_with_its_feedback(run, homework):
    assert run("export", homework, "-o", "bank.xml").exit_code == 0
    assert Path("bank.xml").read_bytes().startswith(b"<?xml")
    numerical, truefalse = (q for q in ET.parse("bank.xml").getroot() if q.get("type") != "category")

    def marked(number):
        hits = (
            a
            for a in numerical.iter("answer")
            if abs(float(a.findtext("text")) - number) <= float(a.findtext("tolerance"))
        )
        return next(((a.get("fraction"), a.findtext("feedback/text")[:34]) for a in hits), None)

    assert marked(0.284) == ("100", "")
    assert marked(0.000592) == ("50", "This matches the joint probability")
    assert marked(0.29) is None
    assert {a.findtext("text"): a.get("fraction") for a in truefalse.iter("answer")} == {"true": "0", "false": "100"}


def test_moodle_gets_variants_tables_and_what_it_cannot_mark(run):
    result = run("export", EXAMPLE, "-o", "bank.xml", "--variants", 3)
    assert "q5, q6, q7, q9" in result.output
    questions = {q.findtext("name/text"): q for q in ET.parse("bank.xml").getroot()}
    assert len({questions[f"q3a ({n})"].findtext("answer/text") for n in (1, 2, 3)}) == 3
    rights = re.findall(r"\{1:NUMERICAL:%100%([0-9.]+):", questions["q10 (1)"].findtext("questiontext/text"))
    assert sum(map(float, rights)) == pytest.approx(1)


def autograded(run, text, users, answers):
    Path("hw.yaml").write_text(text)
    assert run("export", "hw.yaml", "-o", "autograder.zip").exit_code == 0
    zipfile.ZipFile("autograder.zip").extractall("root/source")
    Path("root/submission").mkdir(exist_ok=True)
    Path("root/submission/mine.txt").write_text(answers)
    Path("root/submission_metadata.json").write_text(json.dumps({"users": users}))
    return gradescope.results(Path("root"))


def test_a_group_may_answer_any_members_variant_and_nobody_elses(run, table):
    text = "students: [a, b, c]\nproblems: [{id: q1, model: sprinkler, question: P(W=t), vary: tables, points: 16}]"
    Path("hw.yaml").write_text(text)
    run("sheet", "hw.yaml", "-o", "sheets", "--format", "text")
    group = [{"sid": "a"}, {"sid": "guest"}, {"sid": "b"}]
    scores = [
        autograded(run, text, group, f"student: {student}\nq1: {key}")["tests"][0]["score"]
        for student, key in table("sheets/key/answers.csv")
    ]
    assert scores == [16, 16, 0]


def test_what_awaits_a_person_says_so_and_has_not_failed(run):
    text = "format: 2\nproblems: [{id: q1, model: sprinkler, question: P(W=t)}, {id: q2, text: Why?, essay: Secret}]"
    results = autograded(run, text, [{"email": "a@example.org"}], "q1: quite likely\nq2: Because.")
    assert all("status" not in test and "awaits a person" in test["name"] + test["output"] for test in results["tests"])
    assert "A person will mark q2" in results["output"]
    assert "Secret" not in json.dumps(results)


POINTS = """
format: 2
problems:
  - {id: five, model: sprinkler, question: "P(R | W=t)", points: 5}
  - {id: one, model: sprinkler, question: "P(R | W=t)"}
  - {id: many, model: sprinkler, question: "P(C, S, R | W=t)"}
  - {id: credit, model: sprinkler, question: "P(R=t | W=t)", credit: {evidence-ignored: 0.96}}
  - {id: why, text: "Why {1:SHORTANSWER:=x}? ![a dot](dot.svg)", essay: Explaining away, points: 2.5}
  - id: signs
    model:
      variables: {h: [u, v], y: ["c~d}#", "<b/"]}
      conditionals: {P(h): [0.3, 0.7], P(y | h): {u: [0.2, 0.8], v: [0.6, 0.4]}}
    question: P(h | y="c~d}#")
    points: 2
"""


@pytest.fixture
def bank(run):
    Path("dot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    Path("hw.yaml").write_text(POINTS)
    output = run("export", "hw.yaml", "-o", "bank.xml").output
    return output, {q.findtext("name/text"): q for q in ET.parse("bank.xml").getroot() if q.get("type") != "category"}


def test_a_question_in_moodle_is_worth_its_points(bank):
    def worth(question):
        weights = re.findall(r"\{(\d+):NUMERICAL", question.findtext("questiontext/text"))
        return sum(map(int, weights)) if question.get("type") == "cloze" else float(question.findtext("defaultgrade"))

    output, questions = bank
    assert list(map(worth, questions.values())) == [5, 1, 1, 1, 2.5, 2]
    assert [each.get("type") for each in questions.values()] == [
        "cloze",
        "cloze",
        "essay",
        "numerical",
        "essay",
        "cloze",
    ]
    assert "many (needs 7)" in output


def test_a_credit_is_never_rounded_up_or_silently(bank):
    output, questions = bank
    assert sorted({answer.get("fraction") for answer in questions["credit"].iter("answer")}) == ["0", "100", "90"]
    assert "credit evidence-ignored to 90%" in output


def test_an_essay_has_its_solution_for_the_grader_and_its_image(bank):
    essay = bank[1]["why"]
    assert "Explaining away" in essay.findtext("graderinfo/text")
    assert essay.find("generalfeedback") is None
    assert f"@@PLUGINFILE@@/{essay.find('questiontext/file').get('name')}" in essay.findtext("questiontext/text")
    assert "{" not in essay.findtext("questiontext/text")


def test_another_reader_finds_the_gaps(bank):
    five, _, signs = pytest.importorskip("moodle_xml_parser.parser").parse_file("bank.xml")["cloze"]
    assert [(gap.sub_grade, gap.options[0].score, gap.options[0].answer[:6]) for gap in five.gaps] == [
        (3, 100, "0.7079"),
        (2, 100, "0.2920"),
    ]
    gaps = re.findall(r"\{1:NUMERICAL:(.*?)(?<!\\)\}", bank[1]["signs"].findtext("questiontext/text"))
    assert len(gaps) == 2
    assert all(re.match(r"%\d+%[-0-9.e]+:[0-9.e-]+#", option) for gap in gaps for option in gap.split("~"))
    assert [gap.options[0].answer[:5] for gap in signs.gaps][:1] == ["0.125"]


@pytest.fixture
def quiz(run):
    assert run("export", EXAMPLE, "-o", "quiz.zip", "--to", "canvas", "--variants", 3).exit_code == 0
    return zipfile.ZipFile("quiz.zip")


def items_of(archive):
    [name] = [name for name in archive.namelist() if b"<questestinterop" in archive.read(name)]
    return {item.get("title"): item for item in ET.fromstring(archive.read(name)).iterfind(".//{*}item")}


def test_a_canvas_quiz_has_one_right_range_and_every_file_that_it_names(quiz):
    manifest = ET.fromstring(quiz.read("imsmanifest.xml"))
    assert {file.get("href") for file in manifest.iterfind(".//{*}file")} == set(quiz.namelist()) - {"imsmanifest.xml"}
    items = items_of(quiz)
    assert [each.text for each in items["q1"].iterfind(".//{*}varequal")] == ["19899"]
    low, high = (float(items["q3a (1)"].findtext(f".//{{*}}{end}")) for end in ("vargte", "varlte"))
    assert high - low == pytest.approx(0.001)
    texts = [each.text for item in items.values() for each in item.iterfind(".//{*}mattext")]
    images = {name for text in texts for name in re.findall(r'FILEBASE%24/([^"]+)', text)}
    assert images == {name for name in quiz.namelist() if name.startswith("images/")}
    assert not any("<svg" in text or "Explaining away." in text for text in texts)


def test_a_canvas_quiz_is_built_as_another_writer_builds_it(quiz):
    pytest.importorskip("text2qti")
    from text2qti import config, qti
    from text2qti.quiz import Quiz

    source = "GROUP\npick: 1\n\n1.  a\n... x\n=   0.5 +- 0.01\n\n1.  b\n=   0.6 +- 0.01\n\nEND_GROUP\n\n"
    source += "2.  c\n... x\n*a) True\nb) False\n\n3.  d\n... x\n____\n\n4.  e\n... x\n=   0.5 +- 0.01\n"
    source = source.replace("END_GROUP", "1.  f\n... x\n*a) True\nb) False\n\nEND_GROUP")
    theirs = zipfile.ZipFile(io.BytesIO(qti.QTI(Quiz(source, config=config.Config())).zip_bytes()))

    def shapes(archive):
        def below(element, path):
            path = (*path, element.tag)
            yield from ((path, attribute) for attribute in ("", *element.attrib))
            for child in element:
                yield from below(child, path)

        return {
            shape
            for name in archive.namelist()
            if name.endswith(".xml")
            for shape in below(ET.fromstring(archive.read(name)), ())
        }

    assert shapes(quiz) - shapes(theirs) == set()


@pytest.mark.parametrize("platform", ["moodle", "canvas"])
def test_responses_are_marked_against_the_variant_that_the_platform_drew(run, grade, homework, platform):
    homework.write_text("problems: [{id: q1, model: sprinkler, question: P(W=t), vary: tables}]")
    run("export", homework, "-o", "quiz.zip", "--to", "canvas", "--variants", 2)
    items = items_of(zipfile.ZipFile("quiz.zip")).values()
    prompts = [re.sub("<.*?>", "", item.findtext(".//{*}mattext")) for item in items]
    first, second = (item.findtext(".//{*}varequal") for item in items)
    if platform == "moodle":
        rows = [["ID number", "Question 1", "Response 1"], ["a", prompts[1], second], ["b", prompts[0], second]]
    else:
        rows = [
            ["name", "id", f"7: {prompts[0]}", "1.0", f"8: {prompts[1]}", "1.0"],
            ["A", "a", "", "", second, "0"],
            ["B", "b", second, "0", "", ""],
        ]
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    assert first != second
    assert grade(text.getvalue())[1] == [["a", "1", "1"], ["b", "0", "0"]]
    homework.write_text("seed: 2\n" + homework.read_text())
    assert "'seed' has changed" in run("grade", homework, "answers.csv", "-o", "out").output


@pytest.mark.parametrize(
    ("problem", "right", "wrong"),
    [
        ("model: sprinkler, question: 'P(R=t | W=t)', rounding: exact", "0.708", "0.71"),
        ("model: sprinkler, question: 'P(R=t | W=t)', rounding: 2 decimals truncated", "0.70", "0.71"),
        ("model: four-friends, question: Z", "7200000", "7300000"),
        ("model: sprinkler, question: 'P(R | W=t)'", "part 1: 0.708", "part 1: 0.292"),
    ],
)
def test_what_the_quiz_accepts_is_accepted_from_its_responses(run, grade, homework, problem, right, wrong):
    homework.write_text(f"problems: [{{id: q1, {problem}}}]")
    rows = grade(f"ID number,Question 1,Response 1\na,Problem q1: Find,{right}\nb,Problem q1: Find,{wrong}\n")[1]
    assert [row[1] for row in rows] == ["1", "0"]
    run("export", homework, "-o", "bank.xml")
    for answer in ET.parse("bank.xml").iterfind(".//answer[@fraction='100']"):
        value, tolerance = float(answer.findtext("text")), float(answer.findtext("tolerance"))
        assert abs(float(right) - value) <= tolerance < abs(float(wrong) - value)
