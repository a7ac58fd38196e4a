"""What `serve` refuses, and how it saves marks."""

import csv
import http.client
import json
import socket
import sys
from pathlib import Path
from urllib.parse import urlsplit

import browsing
import pytest

from symbpgm.web.server import LARGEST_REQUEST

pytestmark = pytest.mark.xdist_group("server")
CLASS = Path(__file__).parents[2] / "examples" / "class"
JSON = {"Content-Type": "application/json"}


def send(address, path, body=None, headers=JSON):
    connection = http.client.HTTPConnection(urlsplit(address).netloc)
    connection.request("GET" if body is None else "POST", path, body, headers)
    reply = connection.getresponse()
    return reply.status, reply.read()


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/", None, {}, 200),
        ("/api", "{}", JSON, 200),
        ("/", None, {"Host": "other.example"}, 400),
        ("/api", "{}", JSON | {"Host": "other.example", "Origin": "http://other.example"}, 400),
        ("/api", "{}", JSON | {"Origin": "http://other.example"}, 403),
        ("/api", "{}", JSON | {"Origin": "null"}, 403),
        ("/api", "{}", {"Content-Type": "text/plain"}, 415),
        ("/api", "", JSON | {"Content-Length": str(LARGEST_REQUEST + 1)}, 413),
        ("/../server.py", None, {}, 404),
        ("/..%2fserver.py", None, {}, 404),
        ("/review", "{}", JSON, 404),
    ],
)
def test_only_its_own_page_is_answered(server, path, body, headers, status):
    assert send(server, path, body, headers)[0] == status


def test_a_port_that_is_taken_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} cannot be used" in run("serve", "--no-browser", "--port", port).output


def test_without_the_extra_it_says_how_to_install_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "flask", None)
    assert 'pip install ".[web]"' in run("serve").output


def test_a_mark_changes_one_row_and_is_counted_by_the_next_grading(run):
    def read(name):
        return list(csv.DictReader(Path("out", name).read_text("utf-8-sig").splitlines(keepends=True)))

    grading = ("grade", CLASS / "homework.yaml", CLASS / "answers.csv", "-o", "out")
    run(*grading)
    before = read("review.csv")
    with browsing.served("--review", "out") as address:

        def post(**fields):
            return json.loads(send(address, "/review", json.dumps(fields))[1])

        row = post()["rows"][0]
        assert "only" in post(row=row, points="99")["error"]
        assert "no longer" in post(row=row | {"answer": "another"}, points="1")["error"]
        assert post(row=row, points="0,5", comment="=nearly, 接近") == {"points": "0.5"}
        assert post()["rows"][0]["comment"] == "=nearly, 接近"
        assert post(row=row, points="1") == {"changed": {"points": "0.5", "comment": "=nearly, 接近"}}
    assert read("review.csv") == [before[0] | {"points": "0.5", "comment": "'=nearly, 接近"}, *before[1:]]
    run(*grading)
    assert next(each for each in read("grades.csv") if each["student"] == before[0]["student"])[row["problem"]] == "0.5"
