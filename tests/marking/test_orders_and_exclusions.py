"""Words and signs that change a list or a value: its order, what is taken away, its scale, and what comes next."""

import every_question
import pytest

import symbpgm

GRADE = "student", "P(G)"
SMART = "student", "P(I=high | G=A)"
FILTER = "umbrella", "filter(t, t)"
MPE = "burglary", "mpe(J=t, M=t)"
PATH = "umbrella", "viterbi(t, t, f)"
BLANKET = "student", "blanket(I)"
APART = "student", "D _|_ I"
FROM_C, FROM_A = "0.3496, 0.2884, 0.362", "0.362, 0.2884, 0.3496"


def check(problem, text):
    name, question = problem
    return symbpgm.check(every_question.model(name), question, text)


@pytest.mark.parametrize(
    ("problem", "text", "right", "wrong"),
    [
        (GRADE, "{}\nC, B, A", FROM_C, FROM_A),
        (GRADE, "{}. C, B, A respectively", FROM_C, FROM_A),
        (GRADE, "[{}]  # order C, B, A", FROM_C, FROM_A),
        (
            GRADE,
            r"\begin{{pmatrix}} C & B & A \\ {} \end{{pmatrix}}",
            *(each.replace(",", " &") for each in (FROM_C, FROM_A)),
        ),
        (FILTER, "[{}]  # [dry, rain]", "0.117, 0.883", "0.883, 0.117"),
        (MPE, "({}) for A, B, E", "t, f, f", "f, f, t"),
        (MPE, "A B E\n{}", "t f f", "f f t"),
        (MPE, "A、B、E分别为{}", "t、f、f", "f、f、t"),
        (PATH, "({}) for R3, R2, R1", "f, t, t", "t, t, f"),
        (BLANKET, r"({{G, S}} ∪ {{I, D}}) \ {{{}}}", "I", "D"),
        (BLANKET, r"\{{D, G, S, L\}} \setminus \{{{}\}}", "L", "S"),
        (BLANKET, "V - {{I, {}}}", "L", "D"),
        (BLANKET, "All the other nodes but {}", "L", "D, G and S"),
        (BLANKET, "The children of I are G and S, the spouse is {}, L is not in it", "D", "G"),
        (GRADE, "({})%", "36.2, 28.84, 34.96", "34.96, 28.84, 36.2"),
        (GRADE, "A -{}, B -0.2884, C -0.3496", "0.362", "0.326"),
        (SMART, "0.222/0.362 * 100 = {}%", "61.3", "6.13"),
        (("four-friends", "Z"), "Z ≈ {}M", "7.2", "2.7"),
        (BLANKET, "{{D, G, S, L}} - {}", "L", "D"),
        (BLANKET, "G, S and {}", "D rather than L", "L rather than D"),
        (FILTER, "(¬r, r) = ({})", "0.117, 0.883", "0.883, 0.117"),
        (APART, "Are they dependent? {}.", "No", "Yes"),
        (APART, "Dependent? {}", "False", "True"),
        (APART, "D {}⊥ I", "", "!"),
        (APART, "independent {}", "✓", "✗"),
        (("student", "moralize"), "add D-I and {}", "drop the directions", "delete G-L"),
        (SMART, "Ans:- {}", "0.613", "0.316"),
        (SMART, "(1) 0.222\n(2) 0.14\n{}/((1)+(2))", "(1)", "(2)"),
        (SMART, "0.222除以0.222与{}之和", "0.14", "0.362"),
        (("ising", "Z"), "2e⁴ᴶ+2e⁻⁴ᴶ+{}", "12", "8"),
        (SMART, "0.613, about {}", "two thirds", "a third"),
        (SMART, "0.613，约{}成", "六", "四"),
    ],
)
def test_the_right_one_is_accepted_and_the_wrong_one_is_not(problem, text, right, wrong):
    verdict = check(problem, text.format(right))
    assert verdict.accepted, verdict.feedback
    assert not check(problem, text.format(wrong)).accepted


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (PATH, "f, t, t, last day first"),
        (PATH, "t, t, f, last day first"),
        (PATH, "从后往前：t, t, f"),
        (PATH, "(f, t, t) for days 3, 2, 1"),
        (FILTER, "<0.117, 0.883> (false first)"),
        (("sprinkler", "map(S, R | W=t)"), "(f, t), with R first"),
        (BLANKET, "G, S (D?)"),
        (SMART, "0.613 [2]"),
        (SMART, "0.222\n-----\n0.362"),
        (SMART, "6.13×10-1"),
        (SMART, "0.613 (or its complement)"),
        (SMART, "0.613（划掉）"),
        (("student", "parameters"), "15多个"),
        (APART, "dependent: false"),
        (MPE, "(t, f, f) in alphabetical order"),
        (FILTER, "<0.883, 0.117>, dry is less likely than rain"),
        (("student", "topological_order"), "D after I after G after S after L"),
        (("student", "topological_order"), "L S G I D\n5 4 3 2 1"),
        (("student", "moralize"), "The moral graph has only one edge, D-I"),
        (SMART, "0.613, and then divide by P(G=A)"),
        (SMART, "0.613，再除以P(G=A)"),
        (SMART, "0.613 before normalizing"),
        (GRADE, "P(G=A)=0.362\nP(G=B)=0.2884\nP(G=C)=1 - the rest = 0.3496"),
    ],
)
def test_what_is_in_doubt_goes_to_a_person(problem, text):
    assert check(problem, text).verdict in ("unreadable", "undecided")


@pytest.mark.parametrize("text", ["G and S, leaving out D", "G and S, leaving D out", "G, S, D, leaving out D"])
def test_what_is_left_out_is_no_member(text):
    assert not check(BLANKET, text).accepted
