"""The symbol before a right answer must not name something else."""

import every_question
import pytest

import symbpgm

LIKELIEST = "student", "map(I | G=A)"
SMOOTHED = "umbrella", "smooth(R1 | t, t, f)"
FROM_JOHN = "burglary", "message(f_J -> A | J=t)"
TO_THE_TABLE = "burglary", "message(A -> f_A | J=t, M=t)"


@pytest.mark.parametrize(
    ("problem", "text", "true", "false"),
    [
        (("student", "parents(G)"), "{} = {{D, I}}", "Pa(G)", "Pa(L)"),
        (("student", "parents(G)"), "{} = {{D, I}}", "pa_G", "Ch(G)"),
        (("student", "blanket(I)"), "{} = {{D, G, S}}", "MB_I", "MB_G"),
        (LIKELIEST, "argmax_I P({}) = high", "I | G=A", "I | G=C"),
        (LIKELIEST, "argmax_I P({}) = high", "I, G=A", "I"),
        (LIKELIEST, "{}_I P(I | G=A) = high", "argmax", "argmin"),
        (("four-friends", "map(A | C=1)"), "argmax_a P(a | C={}) = 0", "1", "0"),
        (("sprinkler", "P(R | W=t)"), "W={}: R=t 0.708, R=f 0.292", "t", "f"),
        (
            ("sprinkler", "marginals(| W=t)"),
            "P(C|W={0}) = (.576, .424)\nP(S|W={0}) = (.43, .57)\nP(R|W={0}) = (.708, .292)",
            "t",
            "f",
        ),
        (("sprinkler", "weight(C=t, R=t | S=t, W=t)"), "w({}c, +s, +r, +w) = 0.099", "+", "-"),
        (
            ("student", "P(S | I)"),
            "P(low{0}low) = .95, P(high{0}low) = .05, P(low{0}high) = .2, P(high{0}high) = .8",
            "|",
            ",",
        ),
        (("student", "P(G != C)"), "P(G=A or G={}) = 0.6504", "B", "C"),
        (SMOOTHED, "{} = [0.862, 0.138]", "γ_1", "γ_2"),
        (SMOOTHED, "{} = [0.862, 0.138]", "gamma1", "β_1"),
        (SMOOTHED, "P(R1 | {}) = [0.862, 0.138]", "u1, u2, u3", "u1"),
        (("umbrella", "backward(R1=t | t, t, f)"), "β_{}(t) = 0.2307", "1", "2"),
        (("umbrella", "viterbi(t, t, f)"), "R_{{{}}} = (t, t, f)", "1:3", "2:4"),
        (FROM_JOHN, "m_{{{}}} = (0.9, 0.05)", "J->A", "M->A"),
        (TO_THE_TABLE, "μ_{{{}}}(A) = (0.63, 0.0005)", "A→f_A", "f_A→A"),
        (("four-friends", "log(Z)"), "{} = 15.79", "log Z", "Z"),
        (("four-friends", "Z(A=0)"), "Z_{{A={}}} = 5901530", "0", "1"),
    ],
)
def test_the_true_heading_is_accepted_and_the_false_one_is_not(problem, text, true, false):
    name, question = problem
    assert symbpgm.check(every_question.model(name), question, text.format(true)).accepted
    assert not symbpgm.check(every_question.model(name), question, text.format(false)).accepted


def test_a_blanket_may_be_told_in_parts():
    text = "parents: none\nchildren: G, S\nco-parent: D\nMB(I) = {D, G, S}"
    assert symbpgm.check(every_question.model("student"), "blanket(I)", text).accepted


def test_the_probability_of_an_assignment_with_bare_variables_is_not_called_wrong():
    verdict = symbpgm.check(every_question.model("student"), "map(I | G=A)", "I=high, P(I|G=A) = 0.613")
    assert verdict.verdict != "incorrect"
