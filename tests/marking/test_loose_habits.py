"""Sound work in the loose notation of real students is never called wrong, and a real slip in it still is."""

import every_question
import pytest

import symbpgm

SMART = "student", "P(I=high | S=high)"
CALLS = "burglary", "P(J=t | B=t)"
BURGLARY = "burglary", "P(B=t | J=t, M=t)"
FILTER = "umbrella", "filter(t, f)"
PATH = "umbrella", "viterbi(t, t, f)"
DELTAS = "δ1(t) = 0.45, δ1(f) = 0.1\nδ2(t) = 0.2835, δ2(f) = 0.027\nδ3(t) = 0.0198\nδ3(f) = {}\nPath: {}"


def check(problem, text):
    name, question = problem
    return symbpgm.check(every_question.model(name), question, text)


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (SMART, "0.8 x 0.3 = 0.24 / 0.275 = 0.873"),
        (SMART, "P(S=high) = 0.3*0.8 = 0.24 + 0.035 = 0.275\n0.24/0.275 = 0.873"),
        (SMART, "P(I=high | S=high) = 0.24/0.24 + 0.035 = 0.873"),
        (SMART, "P(S=high) = 24 + 3.5 = 27.5%\nP(I=high | S=high) = 24/27.5 = 87.3%"),
        (CALLS, "P(A=t) = 0.94002\nP(J=t | B=t) = 0.9*0.94002 + 0.05*0.05998 = 0.849"),
        (BURGLARY, "In units of 10^-4:\nP(b,j,m) = 5.92\nP(¬b,j,m) = 14.92\nP(b|j,m) = 5.92/20.84 = 0.284"),
        (FILTER, "f2 = (0.0627, 0.2982) = (0.174, 0.826)"),
        (PATH, "P(R1=t, R2=t, R3=f) = 0.45*0.63*0.24 = 0.068\nAnswer: t, t, f"),
    ],
)
def test_markers_would_differ_so_a_person_looks(problem, text):
    assert check(problem, text).verdict in ("undecided", "unreadable")


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (BURGLARY, "P(b,j,m) ≈ 0.000592\nP(¬b,j,m) ≈ 0.00149\nP(j,m) ≈ 0.002082\nP(b|j,m) ≈ 0.000592/0.002082 ≈ 0.284"),
        (
            FILTER,
            "P(R1|u1) = (0.82, 0.18)\nP(R2|u1) = (0.628, 0.372)\nP(R2|u1,¬u2) = α(0.0628, 0.2976) = (0.174, 0.826)",
        ),
        (FILTER, "α = 1/0.55\nP(R1|u1) = α(0.45, 0.1)\nP(R2|u1,¬u2) = α(0.0627, 0.2982) = (0.174, 0.826)"),
        (
            CALLS,
            "\\begin{align*}\nP(J=t|B=t) &= 0.9 \\cdot 0.94002 \\\\\n&\\quad + 0.05 \\cdot 0.05998 \\\\\n&\\approx 0.849\n\\end{align*}",
        ),
        (PATH, DELTAS.format("0.068", "t, t, f")),
    ],
)
def test_sound_work_is_accepted(problem, text):
    assert check(problem, text).accepted


@pytest.mark.parametrize(
    ("problem", "text", "line"),
    [
        (SMART, "0.3*0.8 = 0.24 + 0.035 = 0.275\n0.24/0.275 = 0.783", 2),
        (SMART, "0.3*0.8 = 0.42 + 0.035 = 0.455\n0.42/0.455 = 0.923", 1),
        (SMART, "0.7*0.05 = 0.35\n0.24/0.275 = 0.873", 1),
        (BURGLARY, "P(b,j,m) ≈ 0.000592\nP(j,m) ≈ 0.00218\nP(b|j,m) ≈ 0.272", 2),
        (PATH, DELTAS.format("0.017", "t, t, t"), 4),
        (("noisy-sensor", "posterior(x | y=3, S=faulty)"), "precision = 1 + 8 = 9\nvariance = 1/9\nN(8/3, 1/9)", 1),
    ],
)
def test_a_real_slip_is_found(problem, text, line):
    assert check(problem, text).first_wrong_line == line


def test_a_false_entry_of_the_trellis_spoils_the_right_path():
    assert not check(PATH, DELTAS.format("0.1588", "t, t, f")).accepted


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (SMART, "P(I=low, S=high) = 0.7*0.05 = 0.35\nP(I=high | S=high) = 0.24/0.59 = 0.407"),
        (("diagnostic-test", "P(T=pos)"), "P(T=pos | D=no) = c\nP(T=pos) = p*s + (1-p)*c"),
    ],
)
def test_a_slip_that_goes_into_a_later_number_is_charged_once(problem, text):
    assert str(check(problem, text)).count("✗") == 1


@pytest.mark.parametrize(
    ("problem", "text", "right", "wrong"),
    [
        (BURGLARY, "P(B | j, m) = <{}>", "0.284, 0.716", "0.716, 0.284"),
        (("ising", "P(s1=1, s2=1, s3=1, s4=1)"), "exp(4J)/Z where Z = {} + 4 cosh 4J", "12", "14"),
        (
            ("diagnostic-test", "P(D=yes | T=pos)"),
            "P(T=pos) = ps + (1-p)(1-c)\nP(D=yes | T=pos) = {}/P(T=pos)",
            "ps",
            "s",
        ),
        (("sprinkler", "gibbs(C | S=t, R=f)"), "t: .01\nf: .2\nnormalise → {}", "1/21 and 20/21", "20/21 and 1/21"),
        (FILTER, "α2(t) = 0.0345\nα2(f) = 0.164\nP(R2=t | U1=t, U2=f) = {}", "0.174", "0.826"),
        (SMART, "P(I=high | S=high) = {0}\n{0} + 0.127 = 1", "0.873", "0.783"),
        (("four-friends", "chordal"), "A-B-C-D-A is a cycle with no chord, so it {}.", "isn't", "is"),
        (("student", "moralize"), "marry D & {}", "I", "S"),
        (("sprinkler", "mpe(W=t)"), "C和R取{}，S取假", "真", "假"),
    ],
)
def test_an_answer_that_is_given_indirectly(problem, text, right, wrong):
    assert check(problem, text.format(right)).accepted
    assert not check(problem, text.format(wrong)).accepted
