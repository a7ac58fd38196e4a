"""The function behind the page, with no browser."""

import base64
import html
import json
import re
from pathlib import Path

import pytest
from every_question import FEVER, MIXTURE, TOSSES
from sympy import Rational

import symbpgm
from symbpgm.classroom.assignment_file import read_assignment
from symbpgm.classroom.variants.choosing import variant_for
from symbpgm.formats.loading import example_text
from symbpgm.formats.own_yaml import as_data
from symbpgm.support.wording import catalogue
from symbpgm.web.api import respond
from symbpgm.web.page import page_files
from symbpgm.web.practice import drills
from symbpgm.web.requests import Host

ROOT = Path(__file__).parents[2]
BURGLARY = example_text("burglary")
HOMEWORK = ROOT / "examples" / "class" / "homework.yaml"


def text_of(markup):
    return html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]+>", "", markup))


def value(model, question):
    return symbpgm.solve(symbpgm.loads(model), question).value


def edited(api, model, *changes):
    for change, *names in changes:
        reply = api("edit", model=model, change=change, names=names, name="".join(names), at="0 0")
        assert "error" not in reply
        model = reply["model"]
    return model


def test_a_model_drawn_from_nothing_has_the_numbers_that_were_entered(api):
    model = edited(api, "", ("add-node", "Rain"), ("add-node", "wet grass"), ("add-edge", "Rain", "wet grass"))
    prior, conditional = api("view", model=model)["tables"]
    model = api("edit", model=model, change="cells", table=prior["title"], cells=["1/5", "0.5"])["model"]
    model = api("edit", model=model, change="cells", table=conditional["title"], cells=["0.9", "0.5", "0.1", "0.5"])
    assert value(model["model"], 'P(Rain=t | "wet grass"=t)') == Rational(9, 13)


@pytest.mark.parametrize("name", symbpgm.examples())
def test_moving_a_node_changes_nothing_else(api, name):
    before = symbpgm.load(name)
    places = {
        node["name"]: f"{node['x'] + 100} {node['y']}"
        for node in api("view", model=example_text(name))["graph"]["nodes"]
    }
    after = symbpgm.loads(api("edit", model=example_text(name), change="move", positions=places)["model"])
    assert (after.variables, after.edges, after.words) == (before.variables, before.edges, before.words)
    if before.template:
        assert as_data(after) | {"positions": {}} == as_data(before) | {"positions": {}}
    elif before.has_numbers:
        assert [dict(each.table) for each in after.factors] == [dict(each.table) for each in before.factors]


@pytest.mark.parametrize(
    ("name", "a", "b", "question"), [("burglary", "B", "J", "P(B=t | J=t)"), ("four-friends", "A", "C", "Z")]
)
def test_a_new_edge_keeps_the_distribution_and_so_does_taking_it_away(api, name, a, b, question):
    joined = edited(api, example_text(name), ("add-edge", a, b))
    assert (a, b) in symbpgm.loads(joined).edges
    parted = edited(api, joined, ("remove-edge", a, b))
    assert value(joined, question) == value(parted, question) == value(example_text(name), question)


def test_a_refused_change_says_why(api):
    assert "cycle" in api("edit", model=BURGLARY, change="add-edge", names=["J", "B"])["error"]
    title = api("view", model=BURGLARY)["tables"][0]["title"]
    assert "negative" in api("edit", model=BURGLARY, change="cells", table=title, cells=["-1", "2"])["error"]


def test_an_error_in_the_text_has_its_line(api):
    reply = api("view", model="variables: {A: [t, f]}\nconditionals:\n  P(A): [0.5, 0.6]\n")
    assert reply["line"] == 3


def test_observing_changes_marginals_and_trails(api):
    before = api("observe", model=BURGLARY, between=["B", "E"])
    after = api("observe", model=BURGLARY, between=["B", "E"], evidence={"J": "t", "M": "t"})
    assert [trail["open"] for trail in before["trails"] + after["trails"]] == [False, True]
    assert "592242259/2084100239" not in json.dumps(before)
    assert text_of(after["marginals"][0]["states"][0]["html"]).startswith("592242590/2084100239")


@pytest.mark.parametrize(
    "sample", sorted((ROOT / "tests" / "formats" / "samples").iterdir()), ids=lambda path: path.name
)
@pytest.mark.filterwarnings("ignore")
def test_a_file_of_any_format_opens(api, sample):
    reply = api("open", name=sample.name, content=base64.b64encode(sample.read_bytes()).decode())
    assert symbpgm.loads(reply["model"]).variables == symbpgm.load(sample).variables


def test_the_menu_offers_a_question_that_can_be_solved(api):
    menu = json.loads(page_files(Host(""), "server", None, has_review=False)["start.json"])["menu"]
    models = [
        *map(example_text, ("burglary", "four-friends", "umbrella", "rbm", "coin", "oil-wildcatter")),
        FEVER,
        "(a | b) & (~a | c)",
        TOSSES,
        MIXTURE,
    ]

    def is_solved(kind, model):
        question = api("example", kind=kind, model=model)["question"]
        return "error" not in api("solve", question=question, model=model)

    names = [kind["name"] for kind in menu if kind["chief"] and (not kind["data"] or kind["topic"] == "bayes")]
    assert [name for name in names if not any(is_solved(name, model) for model in models)] == []
    assert {f"topic-{kind['topic']}" for kind in menu} <= set(catalogue())


@pytest.mark.parametrize("name", symbpgm.examples())
def test_each_example_opens_on_a_question_worth_asking(api, name):
    question = api("example", kind="P", model=example_text(name))["question"]
    assert symbpgm.solve(symbpgm.load(name), question).value not in (0, 1), question


def test_a_bad_order_costs_more(api):
    star = "variables: [h, a, b, c, d]\ngraph: a -- h -- b, c -- h -- d"
    rows = re.findall(r"<tr>(.*?)</tr>", api("costs", model=star, question="P(a)", order="h, b, c, d")["html"])
    own, best = (text_of(re.findall(r"<td>(.*?)</td>", row)[2]) for row in rows[1:3])
    assert (own, best) == ("32", "4")


@pytest.mark.parametrize("drill", drills().problems, ids=lambda drill: drill.id)
def test_a_drill_varies_and_accepts_its_own_key(api, drill):
    assert f"drill-{drill.id}" in catalogue()
    assert (
        len(
            {
                api("problem", problem=drill.id, variant=str(n))["html"] + variant_for(drill, f"/{n}").asked[0].source
                for n in range(1, 5)
            }
        )
        > 1
    )
    for task in variant_for(drill, "").asked:
        key = symbpgm.solve(task.question.model, task.source).render(detail="answer")
        fields = {"problem": drill.id, "part": task.part.id, "answers": {task.part.id: key}, "lang": "zh"}
        assert api("check", **fields)["accepted"], key
        assert api("hint", **fields)["hints"]
        assert 'class="result"' in api("solution", **fields)["html"]


def test_every_topic_of_the_menu_has_a_drill():
    menu = json.loads(page_files(Host(""), "server", None, has_review=False)["start.json"])["menu"]
    tasks = [task for drill in drills().problems for task in variant_for(drill, "").asked]
    asked = {type(task.question).__module__.split(".")[-2] for task in tasks}
    # The drill on a formula asks for Z, which any model has.
    assert {kind["topic"] for kind in menu} - asked == {"sat"}


def test_the_preview_gives_nothing_away_and_an_unreadable_answer_costs_nothing(api):
    right = variant_for(drills().problems[0], "").asked[0].question.answer.value
    fields = {"problem": "bayes", "part": "bayes"}
    shown = [text_of(api("preview", **fields, answers={"bayes": str(each)})["html"]) for each in (right, "1/3")]
    assert shown[0].replace(str(right), "1/3") == shown[1]
    assert [api("check", **fields, answers={"bayes": each})["points"] for each in ("1/3", "0.3 +* (", "")] == [
        "0",
        None,
        None,
    ]


def test_the_answer_file_is_graded_as_the_page_marked_it(api, run):
    host = Host("", read_assignment(HOMEWORK))
    student = host.assignment.students[0]
    answers = {
        "q2": str(variant_for(host.assignment.problems[1], student).asked[0].question.answer.value),
        "q5": "none",
    }
    points = [
        api("check", host, student=student, problem=each, part=each, answers=answers)["points"] for each in answers
    ]
    Path("in").mkdir()
    Path("in/answers.txt").write_text(api("answer-file", host, student=student, answers=answers)["text"])
    run("grade", HOMEWORK, "in", "-o", "out")
    header, *rows = (line.split(",") for line in Path("out/grades.csv").read_text("utf-8-sig").splitlines())
    row = next(row for row in rows if student in row[0])
    assert [row[header.index(each)] for each in answers] == points == ["2", "0"]


@pytest.mark.parametrize(
    "body",
    [
        "",
        "[]",
        "[" * 100_000,
        '{"action": 1}',
        '{"action": "x"}',
        '{"action": "view", "model": []}',
        '{"action": "check"}',
    ],
    ids=range(7),
)
def test_a_malformed_request_gets_an_error(body):
    assert "error" in json.loads(respond(Host(""), body))


def test_a_path_in_a_request_is_not_opened(api, tmp_path):
    secret = tmp_path / "secret.yaml"
    secret.write_text("variables: [hidden]\ngraph: []")
    replies = [api("view", model=str(secret)), api("open", name=str(secret), content="")]
    replies.append(api("solve", model=BURGLARY, question="fit", data=str(secret)))
    assert "hidden" not in json.dumps(replies)


def test_the_scripts_and_the_catalogue_have_the_same_words():
    scripts = "".join(path.read_text("utf-8") for path in (ROOT / "symbpgm" / "web" / "static").glob("*.js"))
    keys = {key.removeprefix("page-") for key in catalogue() if key.startswith("page-")}
    assert set(re.findall(r'say\("([\w-]+)"\)', scripts)) <= keys
    assert [key for key in keys if not re.search(rf"\b{key.removeprefix('help-')}\b", scripts)] == []
