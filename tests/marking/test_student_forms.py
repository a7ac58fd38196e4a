"""Each form that the reader knows, beside a near twin that must not get the marks. The texts are model-written."""

import every_question
import pytest

import symbpgm

CALLS = "burglary", "P(B=t | J=t, M=t)"
CALLS_TABLE = "burglary", "P(B | J=t, M=t)"
COUNT = "student", "parameters"
LIKELIEST = "sprinkler", "mpe(W=t)"
ALARM = "burglary", "P(A=t)"
CLOUDY = "sprinkler", "P(C=t | S=t)"
EXPLAINED = "sprinkler", "P(S=t | W=t, R=t)"
JOINT = "sprinkler", "P(S, R)"
RESAMPLED = "sprinkler", "gibbs(R | C=t, S=t, W=t)"
BY_SPRINKLER = "sprinkler", "P(R | S)"
FRIENDS = "four-friends", "P(A, B)"
BEST_PAIR = "four-friends", "map(A, B)"
Z = "four-friends", "Z"
LETTER = "student", "P(L=strong)"
DAY_TWO = "umbrella", "filter(t, f)"
TWO_STEPS = "umbrella", "P(R2=t | R0=t)"
PATH = "umbrella", "viterbi(t, t, f)"
HEALTHY = "diagnostic-test", "P(D=no | T=neg)"
READING = "noisy-sensor", "P(y)"


def check(problem, answer, **options):
    return symbpgm.check(every_question.model(problem[0]), problem[1], answer, **options)


# A problem, a text with a gap, what makes it right, and what makes it wrong.
TWINS = [
    (ALARM, "{}‰", "2.52", "25.2"),
    (ALARM, "约为万分之 {}", "25.2", "2.52"),
    (CALLS, "%{}", "28.4", "71.6"),
    (Z, "{}", "7'201'840", "7'201'480"),
    (Z, "{}", "7.201.840", "7_201_480"),
    (CLOUDY, "one in {}", "six", "five"),
    (CALLS, "{} cases out of 1000", "284", "716"),
    (COUNT, "{} independent numbers are enough, instead of 2^4 * 3 - 1 = 47.", "Fifteen", "Sixteen"),
    (CALLS_TABLE, ">> f = f/sum(f)\n\nf =\n\n    {}", "0.2842\n    0.7158", "0.7158\n    0.2842"),
    (CALLS_TABLE, "> round(prop.table(f), 3)\n[1] {}", "0.284 0.716", "0.716 0.284"),
    (CALLS_TABLE, "{}", "[[0.284]\n [0.716]]", "[[0.716]\n [0.284]]"),
    (CALLS_TABLE, "{}", "no burglary 0.716 / burglary 0.284", "no burglary 0.284 / burglary 0.716"),
    (CALLS_TABLE, "B ~ Bernoulli({})", "0.284", "0.716"),
    (RESAMPLED, "Set R to {} with probability 22/27, otherwise the other.", "true", "false"),
    (JOINT, "both: 0.09, only {}: 0.41, neither: 0.29", "sprinkler: 0.21, only rain", "rain: 0.21, only sprinkler"),
    (JOINT, "S  R\n{}  f    0.29\n   t    0.41\nt  f    0.21\n   t    0.09", "f", "t"),
    (FRIENDS, "(0,0) 0.125 | {} 0.139 | (1,1) 0.042", "(0,1) 0.694 | (1,0)", "(1,0) 0.694 | (0,1)"),
    (FRIENDS, "{},prob\n0,1,0.694\n1,0,0.139\n0,0,0.125\n1,1,0.042", "A,B", "B,A"),
    (FRIENDS, "(0,1): 69.4%, (1,0): 13.9%, (0,0): 12.5%, (1,1): 4.2% for {}", "(A,B)", "(B,A)"),
    (
        BY_SPRINKLER,
        "If S={}: P(R=t)=0.586, P(R=f)=0.414",
        "t: P(R=t)=0.3, P(R=f)=0.7\nIf S=f",
        "f: P(R=t)=0.3, P(R=f)=0.7\nIf S=t",
    ),
    (DAY_TWO, "t=1  P(rain)={}\nSo on day 2: rain 0.174, dry 0.826", "0.818", "0.718"),
    (DAY_TWO, "f1 = (0.818, 0.182)\npredict: ({})\nf2 = (0.174, 0.826)", "0.627, 0.373", "0.573, 0.427"),
    (DAY_TWO, "Rain goes down from 0.818 to {}).", "0.174 (dry: 0.826", "0.826 (dry: 0.174"),
    (TWO_STEPS, "Staying wet is 0.49 and drying up first is 0.09, together {}", "0.58", "0.48"),
    (LETTER, "g = [0.362, 0.2884, 0.3496]\nv = [0.9, 0.6, {}]\ng·v = 0.502336", "0.01", "0.1"),
    (HEALTHY, "With q = {}, the answer is cq/(cq + p(1-s))", "1-p", "p"),
    (READING, "0.9 N(0, 2) + 0.1 N(0, {})", "9", "3"),
    (EXPLAINED, "0.194, which is {} than P(S=t | W=t)", "lower", "higher"),
    (EXPLAINED, "0.194. {} 0.43.", "With only the wet grass it was", "It is also"),
    (EXPLAINED, "0.194. {}", "The rain explains the wet grass away.", "That is the chance of rain."),
    (EXPLAINED, "0.194 (sorry, {})", "German keyboard", "that was for the last question"),
    (EXPLAINED, "0.194, {}", "about a fifth", "or 0.806 in case I summed the wrong column"),
    (LIKELIEST, "It was cloudy and it rained, and the sprinkler stayed {}.", "off", "on"),
    (LIKELIEST, "{} = (1, 0, 1)", "(R, S, C)", "(S, R, C)"),
    (LIKELIEST, "C=t, S=f, R=t, and its {} is 0.324", "joint probability", "probability given wet grass"),
    (BEST_PAIR, "{}", "Alice 0, Bob 1", "Alice 1, Bob 0"),
    (BEST_PAIR, "{}", "(0, 1), well ahead of (1, 0)", "(1, 0), well ahead of (0, 1)"),
    (BEST_PAIR, "A=0, B=1{}", "", ", though it might just as well be B=0"),
    (PATH, "Rain on the first {} days, and dry on the third day.", "two", "three or four"),
    (PATH, "m1 = (0.45, 0.1)\nm2 = ({})\nbest path: t, t, f", "0.2835, 0.027", "0.3105, 0.041"),
    (CALLS, "{} = 0.284", "p_burglary", "p_no_burglary"),
    (CALLS, "0.284  # P({} | j, m)", "b", "no burglary"),
    (CALLS, "0.284 if {}", "John and Mary call", "only John calls"),
    (CALLS, "0.284, so it is probably {}", "no burglary", "a burglary"),
    (("student", "P(I=high | G=C)"), "three in thirty-{}", "eight", "nine"),
    (("student", "P(G)"), "A 0.362, B 0.2884, C 0.3496. So {} is the most likely grade.", "A", "C"),
    (("student", "map(G | L=weak)"), "{}", "C, then B, then A", "A, then B, then C"),
    (JOINT, "0.09, 0.21, 0.41, 0.29{}", "", " (order: ff, ft, tf, tt)"),
    (EXPLAINED, "0.194. Observing rain {} the chance that the sprinkler is on.", "lowers", "raises"),
    (("four-friends", "P(B=1)"), "mass with B=1: {}\nso P(B=1) = 0.736", "5301510", "5201510"),
    (("(a | b | c) & (~a | ~b)", "count"), "8 - 1 (all false) - {} (a and b both true) = 5", "2", "3"),
    (
        CALLS_TABLE,
        "With both calls there is a 72% chance of {}.",
        "no burglary and a 28% chance of a burglary",
        "a burglary and a 28% chance of no burglary",
    ),
    (("four-friends", "triangulate"), "Add B–D.{}", "", " No edge should be added."),
    (("hidden-cause", "moralize"), "连接 R1-R2{}", "", "，另外 S1-S2 也要连"),
    (("burglary", "P(M=t | J=t)"), "J and M are {} and the probability is 0.040.", "dependent", "independent"),
    (("student", "blanket(G)"), "everything except {}", "S", "L"),
]


@pytest.mark.parametrize(
    ("problem", "text", "right", "wrong"), TWINS, ids=[each[1][:30] + each[2][:20] for each in TWINS]
)
def test_a_form_is_accepted_and_its_twin_is_not(problem, text, right, wrong):
    verdict = check(problem, text.format(right))
    assert verdict.accepted, verdict.feedback
    assert not check(problem, text.format(wrong)).accepted


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (("diagnostic-test", "P(D=yes | T=pos)"), "def ppv():\n    tp = p * s\n    return tp / (tp + (1-p) * (1-c))"),
        (("umbrella", "predict(R3 | t)"), "[0.818, 0.182] -> [0.627, 0.373] -> [0.551, 0.449]"),
        (("student", "P(I | S=high)"), "gifted 48/55, ordinary 7/55"),
        (LIKELIEST, "It was cloudy, it rained, and nobody turned the sprinkler on."),
        (CALLS, "284 €"),
        (("sprinkler", "P(C=t | R=t)"), "four fifths, because P(C=t) = P(R=t) = 0.5"),
        (("sprinkler", "parameters"), "With n = 4 it is 2n + 1 = 9."),
        (("four-friends", "chordal"), "It looks chordal at first, but it isn't: A, B, C, D form a chordless square."),
        (ALARM, "about 2.5 in a thousand"),
        (("umbrella", "blanket(R2)"), "R1, R3 and that day's umbrella U2"),
        (JOINT, "0.29, 0.41, 0.21, 0.09 (order: ff, ft, tf, tt)"),
    ],
)
def test_what_may_be_misread_is_not_called_wrong(problem, text):
    assert check(problem, text).verdict != "incorrect"


def test_a_list_that_is_too_short_may_end_in_a_full_stop():
    assert "2 are wanted" in check(CALLS_TABLE, "0.17.").feedback


def test_the_product_with_a_wrong_entry_is_the_wrong_line():
    work = "R=t: 0.8 × 0.99 = 0.792\nR=f: 0.2 × 0.1 = 0.02\nso (0.975, 0.025)"
    assert check(RESAMPLED, work).first_wrong_line == 2


def test_the_first_vector_that_leaves_the_way_is_the_wrong_line():
    work = "f1 = (0.818, 0.182)\npredict: (0.627, 0.373)\nupdate: (0.0627, 0.0746)\nf2 = (0.457, 0.543)"
    assert check(DAY_TWO, work).first_wrong_line == 3


@pytest.mark.parametrize(("forced", "is_shown"), [("a = 1", True), ("c = 1", False)])
def test_unit_propagation_shows_that_no_assignment_satisfies(forced, is_shown):
    problem = "(a | b) & (~a | b) & ~b & (c | a)", "satisfiable"
    text = f"No. The third clause forces b = 0, then {forced}, and a clause is false."
    assert check(problem, text, require="reason").accepted == is_shown


def test_leaving_out_a_variables_own_table_is_named():
    assert "children-only" in check(RESAMPLED, "(11/21, 10/21)").diagnoses


@pytest.mark.parametrize(
    ("name", "question", "work", "right", "wrong"),
    [
        ("student", "P(S=high)", r"P(s^1)=\sum_iP(i)P(s^1\mid i) = 0.035+0.24 = #", "0.275", "0.257"),
        (
            "student",
            "P(I=high | S=high)",
            "P(hi, S=high) = 0.24\nP(lo, S=high) = 0.035\n0.24/0.275 = #",
            "0.873",
            "0.837",
        ),
        (
            "student",
            "P(I=high | S=high)",
            "(1) 0.3*0.8 = 0.24\n(2) 0.7*0.05 = 0.035\n(3) (1)+(2) = 0.275\n(1)/(3) = #",
            "0.873",
            "0.333",
        ),
        ("student", "P(S=high)", "①0.3×0.8=0.24\n②0.7×0.05=0.035\n①+②=#", "0.275", "3"),
        (
            "student",
            "P(G)",
            r"0.7\,(0.2,\ 0.34,\ 0.46) + 0.3\,(0.74,\ 0.168,\ 0.092) = (#,\ 0.2884,\ 0.3496)",
            "0.362",
            "0.326",
        ),
        ("burglary", "P(B=t | J=t, M=t)", "P(jm|b) ≈ #\nP(b|jm) ≈ 0.284", "0.592", "0.63"),
        ("burglary", "P(B=t | A=t)", r"P(b\mid a) = \cfrac{0.00094002}{0.002516442} \approx #", "0.374", "0.347"),
        (
            "sprinkler",
            "gibbs(C | S=t, R=f)",
            "t → .5×.1×.2 = .01\nf → .5×.5×.8 = .2\nΣ = #\nC=t 0.0476, C=f 0.952",
            ".21",
            ".12",
        ),
        ("umbrella", "filter(f)", "[.05 .40] / .45 = [# .889]", ".111", ".121"),
        ("umbrella", "P(U2=t | U1=t)", "P(u2|u1) ≈ 0.5646 + 0.0745\n约为 #", "0.639", "0.693"),
        ("ising", "gibbs(s1=1 | s2=1, s4=1)", "h = J(s2+s4) = #\np = 1/(1+exp(-4J))", "2J", "4J"),
        ("hidden-cause", "P(H=1 | S1=1)", "P̃(H=1) = #\nP̃(H=0) = 0.12\nP = 8/11", "0.32", "0.8"),
        ("(a | b | c) & (~a | ~b)", "count", "#", "答案还是5", "5个还是6个"),
    ],
)
def test_work_as_it_is_typed(name, question, work, right, wrong):
    verdict = symbpgm.check(every_question.model(name), question, work.replace("#", right))
    assert verdict.accepted, verdict.feedback
    assert not symbpgm.check(every_question.model(name), question, work.replace("#", wrong)).accepted


@pytest.mark.parametrize(
    ("name", "question", "work"),
    [
        ("ising", "Z", r"Z=\sum_{s_1,s_3}(2\cosh J(s_1+s_3))^2 = 8\cosh^2(2J)+8"),
        ("umbrella", "predict(R4=t | t, t)", "p_{k+1} - 1/2 = 0.4 (p_k - 1/2)\np_4 ≈ 0.5+0.4^2*0.3834 ≈ 0.561"),
        ("noisy-sensor", "posterior(x | y=2, S=sound)", "∝  exp(-x^2+2x)\n∝  exp(-(x-1)^2)\nso N(1, 1/2)"),
    ],
)
def test_right_work_in_a_doubtful_notation_is_not_called_wrong(name, question, work):
    assert symbpgm.check(every_question.model(name), question, work).verdict != "incorrect"


def test_a_last_line_that_names_its_term_follows_from_a_wrong_row():
    work = "C=t: 0.5*0.1*0.2 = 0.01\nC=f: 0.5*0.5*0.2 = 0.05\nP(C | s, ¬r) = <1/6, 5/6>"
    verdict = symbpgm.check(every_question.model("sprinkler"), "gibbs(C | S=t, R=f)", work)
    assert verdict.first_wrong_line == 2
    assert "follows from line 2" in verdict.feedback
