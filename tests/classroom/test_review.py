import csv
from pathlib import Path

import pytest

ESSAY = "format: 2\nproblems: [{id: q1, text: Why?, essay: Explaining away, points: 2}]"


def review():
    with open("out/review.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def enter(row, **cells):
    rows = review()
    rows[row] |= cells
    with open("out/review.csv", "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[row]))
        writer.writeheader()
        writer.writerows(rows)


def feedback(student):
    return Path(f"out/feedback/{student}-feedback.html").read_text(encoding="utf-8")


def test_a_row_has_what_a_person_needs(grade):
    grade("student,q1,q2\n007,maybe 0.28,no\n")
    [row] = review()
    assert (row["question"], row["key"], row["possible"]) == ("Find P(B=t | J=t, M=t).", "0.2842", "2")
    assert row["answer"] == "maybe 0.28"


def test_points_and_a_comment_are_used_and_kept(grade):
    answers = "student,q1,q2\n007,about a quarter,no\n"
    assert grade(answers)[1] == [["007", "", "1", "1"]]
    enter(0, points="1,5", comment="Close. <b>Show</b> more", private="ask in person")
    assert grade(answers)[1] == grade(answers)[1] == [["007", "1.5", "1", "2.5"]]
    assert "Close. &lt;b&gt;Show" in feedback("007")
    assert "ask in person" not in feedback("007")
    assert grade(answers.replace("a quarter", "half"))[1] == [["007", "", "1", "1"]]
    assert [(row["points"], row["private"]) for row in review()] == [("", ""), ("1.5", "ask in person")]


def test_a_review_of_the_first_release_keeps_its_marks_and_its_notes_stay_private(grade):
    answers = "student,q1,q2\n007,maybe,yes\n"
    grade(answers)
    Path("out/review.csv").write_text(
        "student,problem,answer,reason,points,comment\n7,q1,maybe,,1.5,asked in person\n7,q2,*,,1\n8,q2,*,,1,left\n"
    )
    for _ in range(2):
        output, rows = grade(answers)
        assert rows == [["007", "1.5", "1", "2.5"]]
        assert "not used: 8 q2" in output
        assert [(row["points"], row["my comment"]) for row in review()] == [
            ("1.5", "asked in person"),
            ("1", ""),
            ("1", "left"),
        ]
        assert "asked in person" not in feedback("007")


def test_equal_answers_are_marked_once_and_one_of_them_can_be_marked_apart(grade):
    answers = "student,q1,q2\na,about  a quarter,no\nb,about a quarter,no\nc,about a quarter,no\n"
    grade(answers)
    assert [(row["student"], row["also"]) for row in review()] == [("a", "b; c")]
    enter(0, points="1", comment="Too vague")
    with open("out/review.csv", "a", encoding="utf-8") as file:
        file.write("c,q1,*,,2\n")
    for _ in range(2):
        rows = grade("student,q1,q2\nlate,about a quarter,no\n" + answers.partition("\n")[2])[1]
        assert [row[1] for row in rows] == ["1", "1", "1", "2"]
        assert [(row["student"], row["also"]) for row in review()] == [("a", "late; b"), ("c", "")]
    assert "Too vague" in feedback("b")


def test_equal_answers_to_different_variants_are_marked_apart(grade, homework):
    homework.write_text("problems: [{id: q1, model: sprinkler, question: P(W=t), vary: tables}]")
    answers = "student,q1\na,about a half\nb,about a half\n"
    grade(answers)
    assert len({row["key"] for row in review()}) == 2
    enter(0, points="1")
    assert [row[1] for row in grade(answers)[1]] == ["1", ""]


def test_a_long_essay_is_shown_whole_and_its_mark_holds(grade, homework):
    homework.write_text(ESSAY)
    essay = "=The first line.\n" + "word " * 900 + "The end."
    answers = f'student,q1\na,"{essay}"\nb,"{essay} More."\nc,\n'
    assert [row[1] for row in grade(answers)[1]] == ["", "", "0"]
    assert (review()[0]["answer"], review()[0]["key"]) == ("'" + essay, "Explaining away")
    enter(0, points="2")
    assert [row[1] for row in grade(answers)[1]] == ["2", "", "0"]
    assert "Explaining" not in feedback("a")


def test_too_many_points_are_refused_with_their_line(grade, run, homework):
    grade("student,q1,q2\n007,maybe,no\n")
    enter(0, points="3")
    assert "review.csv:2: problem q1 has only 2 points" in run("grade", homework, "answers.csv", "-o", "out").output


def test_the_report_keeps_waiting_answers_apart_from_zeros(grade):
    grade("student,q1,q2\na,0.284,no\nb,maybe,no\nc,0.9,no\n", "--format", "text")
    report = " ".join(Path("out/report.txt").read_text(encoding="utf-8").split())
    assert "2 students are fully marked. Out of 3 points, their mean is 2.00" in report
    assert "q1 2 1.00 1 1 0 0 1" in report


def test_the_report_fills_gaps(grade, homework):
    homework.write_text("problems: [{id: q1, model: burglary, question: blanket(<x>)}]")
    grade("student,q1\na,A\n", "--format", "text")
    report = Path("out/report.txt").read_text(encoding="utf-8")
    assert ("<x>" in report, "Give the Markov blanket of" in report) == (False, True)


@pytest.mark.parametrize(
    ("problem", "is_found"),
    [
        ("model: sprinkler, question: 'P(R=t | W=t)', vary: tables, rounding: 4 decimals", True),
        ("model: sprinkler, question: 'P(R | W=t)', vary: tables", True),
        ("model: student, question: 'blanket(<x>)'", True),
        ("model: {variables: [a, b, c, d, e], graph: []}, question: moralize, vary: {edges: 6}", True),
        ("model: burglary, question: 'separated(<x>; <y> | <z>)'", False),
    ],
)
def test_a_classmates_answer_is_pointed_out_and_costs_nothing_more(run, grade, homework, table, problem, is_found):
    homework.write_text(f"students: [a, b, c, d, e, f]\nproblems: [{{id: q1, {problem}}}]")
    run("sheet", homework, "-o", "sheets", "--format", "text", "--detail", "answer")
    key = {student: answer.replace("–", "-") for student, answer in table("sheets/key/answers.csv")}
    other = next(student for student in key if key[student] != key["a"])
    output, rows = grade(f'student,q1\na,"{key[other]}"\n{other},"{key[other]}"\n')
    assert rows[:2] == [["a", "0", "0"], [other, "1", "1"]]
    assert ("classmate" in output) == is_found
    assert "classmate" not in feedback("a")
    if is_found:
        [[student, _, _, classmates]] = table("out/classmates.csv")
        assert (student, other in classmates) == ("a", True)


def test_points_that_may_be_read_two_ways_are_refused(grade, run, homework):
    grade("student,q1,q2\n007,maybe,no\n")
    enter(0, points="2/2")
    assert "review.csv:2: 2/2 may be a fraction of a point" in run("grade", homework, "answers.csv", "-o", "out").output


def test_a_mark_survives_a_spreadsheet_and_a_change_of_points_is_told(grade, homework):
    answers = "student,q1,q2\n007,0.500,no\n"
    grade(answers)
    with open("out/review.csv", "a", encoding="utf-8") as file:
        file.write("7,Q1,0.5,,1,,2\n")
    homework.write_text(homework.read_text().replace("points: 2", "points: 4"))
    output, rows = grade(answers)
    assert (rows[0][1], "marked out of other points" in output) == ("1", True)


def test_the_best_attempt_waits_while_another_may_become_better(grade):
    answers = "student,q1,q2\na,0.9,no\na,maybe,yes\n"
    assert grade(answers, "--attempts", "best")[1] == [["a", "", "0", "0"]]
    enter(0, points="0.5")
    assert grade(answers, "--attempts", "best")[1] == [["a", "0", "1", "1"]]


def test_an_essay_in_a_file_keeps_its_headings(grade, homework):
    homework.write_text(ESSAY)
    Path("in").mkdir()
    Path("in/a.txt").write_text("# Why?\nProblem q1:\n# Causes\nThey compete.\n\n# The next question\n")
    grade(Path("in"))
    assert review()[0]["answer"] == "# Causes\nThey compete."
