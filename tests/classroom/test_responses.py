"""The layouts follow the platforms' documentation, and the content is made up."""

from pathlib import Path

import pytest

TABLE = 'problems:\n  - {id: q1, model: sprinkler, question: "P(R | W=t)"}\n  - {id: q2, model: sprinkler, question: "S _|_ R | C"}\n'
MOODLE = "Last name,First name,ID number,Email address,Status,Completed,Grade/2.00,Question 1,Response 1,Question 2,Response 2\n"
CLASSIC = 'name,id,sis_id,section,submitted,attempt,"71: q1 Find",1.0,"72: q2 Holds?",1.0,n correct,n incorrect,score\n'
NEW = "Name,ID,SISID,Submitted,Attempt,ItemID,ItemType,q1 Find,EarnedPoints,ItemID,ItemType,q2 Holds?,EarnedPoints\n"
GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (31)
  Points Possible,,,,,2
"K, A",11,k1,ka,S,
"L, B",12,,lb,S,
"Student, Test",13,,x,S,
"""


@pytest.mark.parametrize(
    "text",
    [
        MOODLE + "K,A,k1,k@example.org,Finished,-,0,Find,part 1: 0.708; part 2: 0.292,Holds?,True\n",
        MOODLE + 'K,A,k1,k@example.org,Finished,-,0,Find,"part 1: 0,708; part 2: 0,292",Holds?,True\n',
        '姓,名,学号,试题 1,回答 1,试题 2,回答 2\nK,A,k1,x,"0.708, 0.292",y,是\n',
        CLASSIC + 'A K,11,k1,S,2027-01-02 10:00:00 UTC,1,"t: 0.708\\, f: 0.292",0,True,0,0,0,0\n',
        NEW
        + 'A K,11,k1,,1,5,essay,"<p>&lt;7.08*10<sup>-1</sup>,&nbsp;0.292&gt;</p>",0,6,essay,<p><s>no</s> yes</p>,0\n',
        NEW
        + "A K,11,k1,,1,5,essay,<table><tr><td>f</td><td><p>0.292</p></td></tr>"
        + "<tr><td>t</td><td>0.708</td></tr></table>,0,6,essay,<p>yes</p>,0\n",
    ],
)
def test_an_export_needs_no_option(grade, homework, text):
    homework.write_text(TABLE)
    output, rows = grade(text)
    assert rows == [["k1", "1", "1", "2"]]
    assert "not used" not in output


def test_unanswered_in_moodle_is_blank_and_a_picture_goes_to_a_person(grade, homework):
    homework.write_text(TABLE)
    assert grade(MOODLE + "K,A,k1,,Finished,-,0,Find,'-,Holds?,-\n")[1] == [["k1", "0", "0", "0"]]
    assert grade(NEW + "A,11,k1,,1,5,essay,<p><img src=a></p>,0,6,essay,<p>yes</p>,0\n")[1] == [["k1", "", "1", "1"]]


@pytest.mark.parametrize("options", [[], ["--column", "p1=Question 1"]])
def test_question_1_is_not_question_10(grade, homework, options):
    homework.write_text(
        "problems:\n"
        + "".join(f"  - {{id: p{n}, model: a -> b, question: parameters({n + 1})}}\n" for n in range(1, 11))
    )
    header = ",".join(f'"{500 + n}: Question {n}\nCount",1.0' for n in range(1, 11))
    answers = ",".join(f"{(n + 1) ** 2 - 1},0" for n in range(1, 11))
    assert grade(f"name,id,{header}\nA,11,{answers}\n", *options)[1] == [["11", *["1"] * 10, "10"]]


def test_columns_that_cannot_be_told_apart_name_the_option(run, homework):
    Path("answers.csv").write_text("ID number,Response 1,Response 2,Response 3\nk1,0.284,x,no\n")
    assert '--column "q1=Response 1"' in run("grade", homework, "answers.csv", "-o", "out").output


@pytest.mark.parametrize(
    ("title", "earlier", "later"),
    [
        ("Attempt", "2", "10"),
        ("Submitted", "2027-01-02 09:00:00 UTC", "2027-01-10 08:00:00 UTC"),
        ("Timestamp", "2027/01/02 9:00:00 AM GMT+8", "2027/01/02 1:00:00 PM GMT+8"),
        ("Timestamp", "31/01/2027 10:00", "01/02/2027 09:00"),
        ("Completed", "28 January 2027 10:00 PM", "2 February 2027 9:00 AM"),
        ("提交时间", "2027年1月2日 上午9:00", "2027年1月2日 下午1:00"),
    ],
)
def test_the_latest_attempt_is_told_by_its_number_or_time(grade, homework, title, earlier, later):
    homework.write_text("format: 2" + homework.read_text())
    rows = [f"a,{later},0.284,yes\n", f"A,{earlier},0.9,no\n"]
    for order in (rows, rows[::-1]):
        output, grades = grade(f"student,{title},q1,q2\n{''.join(order)}")
        assert grades == [["a", "2", "0", "2"]]
        assert "later row" not in output


@pytest.mark.parametrize(
    ("rule", "totals"), [("latest", ["1"]), ("first", ["0"]), ("best", ["3"]), ("each", ["0", "3", "1", "0"])]
)
def test_the_instructor_chooses_which_attempt_counts(grade, homework, rule, totals):
    answers = "student,q1,q2\na,0.9,yes\na,0.284,no\na,0.9,no\na,,\n"
    assert [row[-1] for row in grade(answers, "--attempts", rule)[1]] == totals
    homework.write_text(f"format: 2\nattempts: {rule}" + homework.read_text())
    assert [row[-1] for row in grade(answers)[1]] == totals


def test_dates_that_may_be_read_both_ways_are_not_guessed(grade):
    output, _ = grade("student,time,q1,q2\na,01/02/2027,0.9,no\na,02/01/2027,0.284,no\n", "--attempts", "latest")
    assert "a later row or file is taken" in output


def test_parts_in_an_answer_file_and_a_second_download(grade, homework):
    homework.write_text(
        'format: 2\nproblems: [{id: q1, model: sprinkler, parts: [{id: a, question: "P(C=t)"}, {id: b, question: "P(S=t)"}]}]'
    )
    texts = {"a.txt": "q1a: 0.5\nq1 (b): 0.3", "b.txt": "Problem q1:\n(a) 0.5\nb) 0.3"}
    texts |= {"c-answers.txt": "q1a: 0\nq1b: 0", "c-answers (1).txt": "q1.a: 0.5\nq1.b: 0.3"}
    Path("in").mkdir()
    for name, text in texts.items():
        Path("in", name).write_text(text)
    assert grade(Path("in"))[1] == [[student, "1", "1", "2"] for student in "abc"]


def test_a_canvas_gradebook_is_a_roster_and_gets_its_grades_back(grade, homework):
    Path("roster.csv").write_text(GRADEBOOK)
    homework.write_text("title: Quiz\nstudents: roster.csv\n" + TABLE)
    rows = [
        'A K,11,k1,S,,1,"0.708,0.292",0,True,0,0,0,0',
        "B L,12,,S,,1,maybe,0,True,0,0,0,0",
        "Test Student,13,,S,,1,,0,,0,0,0,0",
    ]
    assert [row[0] for row in grade(CLASSIC + "\n".join(rows), "--gradebook", "canvas")[1]] == ["k1", "12"]
    assert Path("out/canvas-grades.csv").read_text().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (31)",
        "Points Possible,,,,,2",
        '"K, A",11,k1,ka,S,2',
        '"L, B",12,,lb,S,',
    ]


def test_a_moodle_gradebook_goes_by_address_where_a_number_is_missing(grade, homework):
    Path("roster.csv").write_text(
        "First name,Last name,ID number,Email address\nA,K,k1,k@example.org\nB,L,,l@example.org\n"
    )
    homework.write_text("title: Quiz\nstudents: roster.csv\n" + TABLE)
    rows = [
        f"K,A,{number},{address}@example.org,Finished,-,0,Find,-,Holds?,True\n"
        for number, address in (("k1", "k"), ("", "l"), ("x", "x"))
    ]
    output, _ = grade(MOODLE + "".join(rows), "--gradebook", "moodle")
    assert Path("out/moodle-grades.csv").read_text() == "Email address,Quiz\nk@example.org,1\nl@example.org,1\n"
    assert "left out of the gradebook: x" in output


def test_a_gradebook_takes_one_row_for_each_student(run, homework):
    Path("answers.csv").write_text("student,q1,q2\na,0.9,no\na,0.284,no\n")
    result = run("grade", homework, "answers.csv", "-o", "out", "--gradebook", "moodle")
    assert (result.exit_code, Path("out").exists(), "--attempts" in result.output) == (2, False, True)


def test_an_export_with_only_canvass_own_id_finds_the_student(grade, homework):
    Path("roster.csv").write_text(GRADEBOOK)
    homework.write_text("students: roster.csv\n" + TABLE)
    assert grade('name,id,"71: q1",1.0,"72: q2",1.0\nA K,11,"0.708,0.292",0,True,0\n')[1][0] == ["k1", "1", "1", "2"]


@pytest.mark.parametrize(
    "html",
    [
        "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>",
        "<iframe src=a></iframe>",
        "<span style=text-decoration:line-through>yes</span>",
    ],
)
def test_html_that_says_more_than_its_text_goes_to_a_person(grade, html):
    assert grade(f"student,q1,q2\na,<p>{html}</p>,no\n")[1] == [["a", "", "1", "1"]]
