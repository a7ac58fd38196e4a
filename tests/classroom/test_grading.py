import datetime
import multiprocessing
import os
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import pypdf
import pytest

from symbpgm.classroom.grading import marker, report
from symbpgm.runtime import processes

EXAMPLE = Path(__file__).parents[2] / "examples" / "class"
RIGHT = [["007", "2", "1", "3"]]


def test_the_example_class(run, table):
    assert run("grade", EXAMPLE / "homework.yaml", EXAMPLE / "answers.csv", "-o", "out").exit_code == 0
    grades = {row[0]: row[1:] for row in table("out/grades.csv")}
    assert grades["001"] == ["1", "2", "1", "1", "1", "", "1", "1", "1", "1", "2", "2", "2", "16"]
    assert grades["002"] == ["0", "2", "0", "1", "1", "0", "0", "0", "0", "0", "2", "0", "2", "8"]
    assert [row[:2] for row in table("out/review.csv")] == [
        ["004", "q2"],
        ["001", "q3d"],
        ["003", "q3d"],
        ["006", "q9"],
    ]
    assert table("out/classmates.csv") == [["007", "q3a", "0.681", "003"], ["007", "q3b", "0.512", "003"]]
    assert "k counted for k − 1" in Path("out/report.html").read_text(encoding="utf-8")
    assert len(list(Path("out/feedback").iterdir())) == 8


def test_credit_by_diagnosis_and_by_lines(grade):
    work = "P(B=t | J=t, M=t) = P(B=t, J=t, M=t) / P(J=t, M=t)\n= 0.5"
    _, rows = grade(f'student,q1,q2\na,0.00059,yes\nb,"{work}",\nc,0.7,no\n')
    assert rows == [["a", "1", "0", "1"], ["b", "0.6", "0", "0.6"], ["c", "0", "1", "1"]]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("\ufeffStudent ;Q1;Q2\r\n\r\n 007 ;0,284;no\r\n", []),
        ("Timestamp,Username,q1. Find P,q1. Find P [Score],q2: Holds?\n2026/01/02,007,28.4%,0 / 2,no\n", []),
        ('name,id,sis_id,"8812: q1 Find P",2.0,"8813: q2 Holds?",1.0\nx,55,007,0.284,0,no,0\n', []),
        ("who,first,second\n007,0.284,no\n", ["--column=student=who", "--column=q1=first", "--column=q2=Second"]),
    ],
)
def test_spreadsheets_as_systems_export_them(grade, text, options):
    assert grade(text, *options)[1] == RIGHT


def test_a_workbook_keeps_zeros_and_flags_dates(grade, table):
    book = openpyxl.Workbook()
    for row in (["student", "q1", "q2"], [7, 0.284, "no"], ["x", datetime.date(2026, 2, 7), False]):
        book.active.append(row)
    book.active["A2"].number_format = "000"
    book.save("answers.xlsx")
    assert grade(Path("answers.xlsx"))[1] == [*RIGHT, ["x", "", "1", "1"]]
    assert "date" in table("out/review.csv")[0][3]


@pytest.mark.parametrize("date", ["7-Feb", "Feb-07", "2/7/2026", "2026-02-07", "2月7日", "46060"])
def test_a_date_is_not_marked_wrong(grade, date):
    assert grade(f"student,q1,q2\na,{date},no\n")[1] == [["a", "", "1", "1"]]


def test_a_folder_of_the_blank_files_filled_in(run, grade, homework):
    run("sheet", homework, "-o", "sheets")
    blank = Path("sheets/handouts/answers.txt").read_text(encoding="utf-8")
    filled = blank.replace("student: ", "student: 007").replace("q1:", "q1: 0.284").replace("q2:", "q2:\nno")
    Path("in").mkdir()
    Path("in/late_upload.txt").write_bytes(filled.replace("\n", "\r\n").encode("utf-8-sig"))
    Path("in/s2.txt").write_text("Q2: no\nq1: 0.28")
    Path("in/s3.pdf").write_bytes(b"%PDF\xff")
    Path("in/.DS_Store").write_bytes(b"\0")
    assert grade(Path("in"))[1] == [*RIGHT, ["s2", "2", "1", "3"], ["s3", "", "", "0"]]


def test_nobody_is_dropped_and_oddities_are_reported(grade):
    output, rows = grade("student,q1,q9\na,0.284,x\nA,0.5,x\n,0.284,x\nb,0,284,x\n")
    assert [row[:2] for row in rows] == [["a", "2"], ["A", "0"], ["(line 4)", "2"], ["b", ""]]
    assert all(each in output for each in ("more than once", "not used: q9", "problems: q2", "Line 4"))
    assert len(list(Path("out/feedback").iterdir())) == 4


def test_ids_stay_text_and_inside_the_folder(grade, table, tmp_path):
    _, rows = grade("student,q1,q2\n../../x,=cmd(),no\n=1+1,@x,no\n-a,<script>,no\n")
    assert [row[0] for row in rows] == ["../../x", "'=1+1", "'-a"]
    assert [row[2] for row in table("out/review.csv")] == ["'=cmd()", "'@x", "<script>"]
    pages = list(tmp_path.rglob("*feedback.html"))
    assert [page.parent for page in pages] == [tmp_path / "out" / "feedback"] * 3
    assert not any("<script" in page.read_text(encoding="utf-8") for page in [*pages, Path("out/report.html")])


@pytest.mark.skipif(sys.platform != "linux", reason="the planted fault must reach the workers")
def test_an_answer_that_stalls_or_crashes_costs_only_itself(grade, monkeypatch):
    real = marker.score
    monkeypatch.setattr(processes, "_context", lambda: multiprocessing.get_context("fork"))
    faults = {"stall": lambda: time.sleep(600), "crash": lambda: os._exit(1), "bug": lambda: 1 / 0}
    monkeypatch.setattr(marker, "score", lambda v, answer: faults[answer]() if answer in faults else real(v, answer))
    _, rows = grade("student,q1,q2\na,stall,no\nb,0.284,crash\nc,bug,no\n007,0.284,no\n", "--limit", "seconds=3")
    assert rows == [["a", "", "1", "1"], ["b", "2", "", "2"], ["c", "", "1", "1"], *RIGHT]


def test_workers_that_are_spawned_give_the_same(grade, monkeypatch):
    monkeypatch.setattr(multiprocessing, "get_start_method", lambda allow_none=False: "spawn")
    assert grade("student,q1,q2\n007,0.284,no\n")[1] == RIGHT


def test_an_interrupted_run_leaves_the_earlier_grades(run, grade, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    grade("student,q1,q2\n007,0.284,no\n")
    before = {path: path.read_bytes() for path in Path("out").rglob("*.*")}
    Path("answers.csv").write_text("student,q1,q2\n007,0,yes\n")
    monkeypatch.setattr(report, "document", interrupt)
    assert run("grade", "hw.yaml", "answers.csv", "-o", "out").exit_code == 130
    assert {path: path.read_bytes() for path in Path("out").rglob("*.*")} == before


def test_a_mistyped_id_is_not_marked_against_another_variant(grade, homework):
    homework.write_text(
        "students: ['007', '008']\nproblems: [{id: q1, model: sprinkler, question: P(W=t), vary: tables}]"
    )
    output, rows = grade("student,q1\n070,0.5\n7,2\n")
    assert rows == [["070", "", "0"], ["007", "0", "0"], ["008", "0", "0"]]
    assert "not on the roster: 070" in output
    assert "handed nothing in: 008" in output


def test_feedback_as_pdf(homework):
    Path("answers.csv").write_text("student,q1,q2\n007,0.00059,no\n")
    command = [sys.executable, "-m", "symbpgm", "grade", homework, "answers.csv", "-o", "out", "--format", "pdf"]
    subprocess.run(command, check=True)
    assert "joint probability" in pypdf.PdfReader("out/feedback/007-feedback.pdf").pages[0].extract_text()


def test_credit_for_work_goes_to_real_steps_however_the_lines_are_broken(grade):
    asked = "P(B=t | J=t, M=t)"
    steps = [asked, "P(B=t, J=t, M=t) / P(J=t, M=t)", "0.00059224259 / 0.002084100239", "0.9"]
    works = [
        " = ".join(steps),
        "\n= ".join(steps),
        f"{asked} = {asked} * 1\n= 1 * {asked}",
        "P(B=t) = 0.001\nP(E=t) = 0.002",
    ]
    rows = grade("student,q1\n" + "".join(f'{i},"{work}"\n' for i, work in enumerate(works)))[1]
    assert [row[1] for row in rows] == ["0.8", "0.8", "0", "0"]


def test_grading_a_latecomer_alone_keeps_the_earlier_grades(grade, homework, table):
    homework.write_text(homework.read_text() + "students: ['01', '02']\n")
    earlier = grade("student,q1,q2\n1,0.284,no\n")[1]
    assert earlier == [["01", "2", "1", "3"], ["02", "0", "0", "0"]]
    assert "earlier-grades-1.csv" in grade("student,q1,q2\n2,0.284,no\n")[0]
    assert table("out/earlier-grades-1.csv") == earlier


@pytest.mark.parametrize(
    "text",
    [
        "Homework 3; section 2\n\nstudent,q1,q2\n007,0.284,no\n",
        "Course,CS 228\nStudent,all\nstudent,q1,q2\n007,0.284,no\n",
        "sep=;\nstudent;q1;q2\n007;0,284;no\n",
        '"student" "q1" "q2"\n"1" "007" "0.284" "no"\n',
    ],
)
def test_the_header_is_found_below_other_rows(grade, text):
    assert grade(text)[1] == RIGHT


@pytest.mark.parametrize("row", ["x,Total,1,1", "x,    Points Possible,2,1", "Overall average,,0.5,0.5", ",平均分,1,1"])
def test_a_row_of_totals_is_no_student(grade, row):
    output, rows = grade(f"name,student,q1,q2\n{row}\nAda,007,0.284,no\n")
    assert rows == RIGHT
    assert "on line 2, is no student's" in output


def test_a_roster_leaves_out_its_row_of_points_and_an_enrolled_mean_is_graded(grade, homework):
    Path("roster.csv").write_text("Spring term\nStudent,Section\n    Points Possible,\n007,a\n")
    plain = homework.read_text()
    homework.write_text(plain + "students: roster.csv\n")
    output, rows = grade("student,q1,q2\n7,0.284,no\n")
    assert rows == RIGHT
    assert "no students, and are left out: Points Possible" in output
    homework.write_text(plain + "students: [Mean]\n")
    assert grade("student,q1,q2\nmean,0.284,no\n")[1] == [["Mean", "2", "1", "3"]]


def test_007_and_7_on_one_roster_are_two_students(grade, homework, run):
    homework.write_text(
        homework.read_text().replace("points: 2", "vary: tables, points: 2") + 'students: ["007", "7"]\n'
    )
    run("sheet", homework, "-o", "sheets")
    assert {path.name for path in Path("sheets/key").glob("*-*")} == {"007-solutions.html", "7-solutions.html"}
    output, rows = grade("student,q1,q2\n7,,no\n")
    assert rows == [["7", "0", "1", "1"], ["007", "0", "0", "0"]]
    assert "007" in output
    with open("out/review.csv", "a", encoding="utf-8") as review:
        review.write("007,q1,*,,1.5\n")
    assert grade("student,q1,q2\n7,,no\n007,,no\n")[1] == [["7", "0", "1", "1"], ["007", "1.5", "1", "2.5"]]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_grading_again_keeps_the_permissions(grade):
    grade("student,q1,q2\n007,0.284,no\n")
    Path("out/grades.csv").chmod(0o600)
    grade("student,q1,q2\n007,0.5,no\n")
    assert Path("out/grades.csv").stat().st_mode & 0o777 == 0o600


def test_ids_as_a_data_frame_and_a_gradebook_write_them(grade, homework):
    Path("roster.txt").write_text('"student"\n"1" "007"\n"2" "8"\n')
    homework.write_text(homework.read_text() + "students: roster.txt\n")
    _, rows = grade("student,q1,q2\n,,Manual Posting\n7.0,0.284,no\n8.0,0.5,no\n")
    assert rows == [["007", "2", "1", "3"], ["8", "0", "1", "1"]]
