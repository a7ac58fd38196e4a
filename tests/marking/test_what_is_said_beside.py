"""A right answer with a true step or remark, and the same with one thing made false. The texts are model-written."""

import every_question
import pytest

import symbpgm

THROUGH_GRADE = "student", "D _|_ S | L"
BLANKET = "student", "blanket(I)"
SMOOTHED = "umbrella", "smooth(R1 | U1=t, U2=t)"


def check(problem, answer):
    return symbpgm.check(every_question.model(problem[0]), problem[1], answer)


# A problem, a text with a gap, what makes it true, and what makes it false.
TWINS = [
    (SMOOTHED, "forward: (0.818, 0.182)\nbackward: (0.69, {})\nsmoothed: (0.883, 0.117)", "0.41", "0.71"),
    (
        ("student", "P(G | L=weak)"),
        "product: [{}, 0.11536, 0.346104]\nposterior: [0.073, 0.232, 0.695]",
        "0.0362",
        "0.0662",
    ),
    (("student", "map(D, I | G=A)"), "easy/low {}\neasy/high 0.162\nMAP: D=easy, I=high", "0.126", "0.426"),
    (("four-friends", "P(A)"), "b(A) = [{}, 1300310]\nP(A=0) ≈ 0.819, P(A=1) ≈ 0.181", "5901530", "8901530"),
    (("umbrella", "viterbi(t, t, f)"), "m1 = ({}, 0.1)\nm2 = (0.2835, 0.027)\nBest path: t, t, f", "0.45", "0.25"),
    (
        ("student", "P(I=high | S=high)"),
        "The likelihood ratio is {}, so the probability is 48/55.",
        "0.8/0.05 = 16",
        "0.83/0.05 = 16.6",
    ),
    (
        ("student", "weight(D=hard, I=high, G=B | S=high, L=weak)"),
        "The weight is 0.32, and it has to be {}.",
        "0.32",
        "1",
    ),
    (THROUGH_GRADE, "No. D → G ← I → S is open.\n- at G: {}, child L observed", "v-structure", "common cause"),
    (THROUGH_GRADE, "No. D → G ← I → S is open.\n- at G: v-structure, child L {}", "observed", "unobserved"),
    (THROUGH_GRADE, "No. D → G ← I → S is open.\n- at I: common cause, {}", "unobserved", "observed"),
    (THROUGH_GRADE, "No. L is a descendant of the {} G, so it activates D → G ← I → S.", "collider", "fork"),
    (THROUGH_GRADE, "Not separated. There is one trail, D → G ← I → S.\nThe trail is {}.", "active", "inactive"),
    (("umbrella", "U1 _|_ U2"), "No, the path U1 ← R1 → R2 → U2 has no {}.", "collider", "fork"),
    (BLANKET, "{}: G, S\nco-parent: D\nMB(I) = {{D, G, S}}", "children", "parents"),
    (BLANKET, "{{D, G, S}}. I has no {}.", "parents", "children"),
    (BLANKET, "{}：G、S\n所以马尔可夫毯为 {{D, G, S}}", "子节点", "父节点"),
    (
        ("four-friends", "separated(A; C | B)"),
        "B blocks A-B-C, but A-D-C stays {}, so not separated.",
        "open",
        "blocked",
    ),
    (("sprinkler", "P(S | W=t, R=t)"), "on: 0.19, off: 0.81{}", "", ", on: 0.43"),
    (
        ("a -> b", "equivalent(b -> a)"),
        "Yes, any two DAGs with the same {} are equivalent.",
        "skeleton and immoralities",
        "size",
    ),
    (("student", "moralize"), "Add D–I, as they share the child {}.", "G", "D"),
    (("sprinkler", "P(W=t | C=t)"), "Given clouds, S and R are {}, so 0.7452", "independent", "dependent"),
]


@pytest.mark.parametrize(("problem", "text", "true", "false"), TWINS)
def test_only_the_true_one_is_accepted(problem, text, true, false):
    assert check(problem, text.format(true)).accepted
    assert not check(problem, text.format(false)).accepted


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (("student", "P(G)"), "A 36.2, B 28.84, C 34.96, all of them on the scale of a hundred"),
        (("burglary", "mpe(J=t, M=t)"), "Burglary off the table, earthquake likewise, alarm"),
        (("a -- b -- c -- d -- a", "chordal"), "It seems chordal, although the square spoils that."),
    ],
)
def test_a_right_answer_that_we_misread_goes_to_a_person(problem, text):
    assert check(problem, text).verdict in ("unreadable", "undecided")


def test_to_remove_directions_is_not_to_remove_an_edge():
    assert check(("student", "moralize"), "remove directions: D-G, I-G, I-S, G-L, D-I").accepted


RESAMPLED = "sprinkler", "gibbs(R | C=f, S=t, W=t)"
NO_UMBRELLA = "umbrella", "P(R1=t | U1=f)"


@pytest.mark.parametrize(
    ("problem", "text", "true", "false"),
    [
        (RESAMPLED, "R=t: 0.2 × 0.99 = 0.198\nR=f: 0.8 × 0.9\n= {}\nso (0.216, 0.784)", "0.72", "0.62"),
        (("hidden-cause", "P(S3=1 | R1=1)"), "P(H=1|R1=1) = 0.6\nthen 0.6·(2/3) + 0.4·(1/3)\n= {}", "8/15", "7/15"),
        (
            ("umbrella", "filter(t, f)"),
            "update: <0.1×0.627, 0.8×0.373> = <0.0627, 0.2984>\nf2\n≈ <{}>",
            "0.174, 0.826",
            "0.274, 0.726",
        ),
        (("student", "P(S=high)"), "a = 0.7×0.05 = 0.035    b = 0.3×0.8 = {}\nP(S=high) = 0.275", "0.24", "0.34"),
        (NO_UMBRELLA, "0.111... ({})", "1/9", "1/3"),
    ],
)
def test_a_line_that_opens_with_a_relation_goes_on_from_the_formula_just_above(problem, text, true, false):
    assert check(problem, text.format(true)).accepted
    assert not check(problem, text.format(false)).accepted


@pytest.mark.parametrize(
    ("problem", "right", "wrong"),
    [
        (("burglary", "blanket(E)"), "Alarm and Burglary.", "Just the alarm."),
        (("four-friends", "triangulate"), "Connect Bob and Debbie.", "No fill-in needed, it's already triangulated."),
        (("diagnostic-test", "P(D=yes | T=pos)"), "sp / (sp + (1-c)(1-p))", "That's just the sensitivity, s."),
        (("sprinkler", "P(S=t | W=t, R=t)"), "I got 0.194 first", "but I'm changing it to 0.430"),
        (("hidden-cause", "P(H=1 | S1=1, S2=1)"), "答案是 8/9。", "不过 8/9 肯定不对。"),
    ],
)
def test_a_right_answer_that_ends_in_a_wrong_one_goes_to_a_person(problem, right, wrong):
    assert check(problem, right).accepted
    assert check(problem, f"{right}\n{wrong}").verdict in ("unreadable", "undecided")


@pytest.mark.parametrize("text", ["scarcely separated", "nto d-separated"])
def test_an_unknown_word_may_be_a_denial(text):
    assert check(THROUGH_GRADE, text).verdict == "unreadable"


@pytest.mark.parametrize(
    ("problem", "text", "true", "false"),
    [
        (("sprinkler", "P(S, R)"), "+s +r 0.09\n{} 0.41\n{} 0.21\n-s -r 0.29", ("-s +r", "+s -r"), ("+s -r", "-s +r")),
        (("sprinkler", "P(C | W=t)"), "(C={}) - 0.424; (C={}) - 0.576", "ft", "tf"),
        (("sprinkler", "P(C | W=t)"), "C={}: 0.424\nC={}: 0.576", "01", "10"),
        (("burglary", "mpe(J=t, M=t)"), "<-b, {}a, {}e>", "+-", "-+"),
    ],
)
def test_the_label_of_a_row_decides(problem, text, true, false):
    assert check(problem, text.format(*true)).accepted
    assert check(problem, text.format(*false)).verdict == "incorrect"


def test_entries_with_labels_that_we_do_not_know_are_not_placed_by_their_order():
    for text in ("c_f: 0.5758, c_t: 0.4242", "c_f: 0.4242, c_t: 0.5758"):
        assert check(("sprinkler", "P(C | W=t)"), text).verdict == "unreadable"


def test_the_case_with_a_wrong_entry_is_the_wrong_line():
    work = "high: 0.3 × 0.3 = 0.09\nlow: 0.7 × 0.4 = 0.28\nanswer 0.09/0.37 = 0.243"
    assert check(("student", "P(I=high | G=B, D=hard)"), work).first_wrong_line == 2


@pytest.mark.parametrize(
    ("problem", "text", "diagnosis"),
    [
        (("noisy-sensor", "P(S=faulty | y=3)"), "10%", "evidence-ignored"),
        (("noisy-sensor", "P(S=faulty | y=3)"), "0.768", "complement"),
        (("student", "P(I | S)"), "0.95, 0.05, 0.2, 0.8", "reversed-conditional"),
        (("four-friends", "P(B=1 | A=0, C=1)"), "500", "not-normalized"),
        (("four-friends", "gibbs(A | B=1, C=1, D=0)"), "A=1: 50/51, A=0: 1/51", "states-reversed"),
        (("burglary", "independent(B; E)"), "no", "collider-as-open"),
        (("burglary", "P(B=t | A=t, E=t)"), "I can drop E: P(B=t | A=t) = 0.374", "evidence-ignored"),
    ],
)
def test_a_further_mistake_is_named(problem, text, diagnosis):
    assert diagnosis in check(problem, text).diagnoses


def test_bare_states_of_a_conditional_in_the_order_of_our_table_are_not_called_transposed():
    rows = "t t: 0.916, t f: 0.084, f t: 0.378, f f: 0.622"
    assert check(("sprinkler", "P(W | R)"), rows).verdict == "unreadable"
    assert check(("sprinkler", "P(W | R)"), rows.replace("0.916", "0.816")).verdict == "incorrect"


def test_an_entry_may_be_written_with_small_letters_and_a_false_derivative_is_explained():
    problem = "burglary", "sensitivity(P(B=t | J=t, M=t))"
    assert check(problem, "P(a | ¬b, ¬e)").verdict == check(problem, "P(A=t | B=f, E=f)").verdict
    assert check(problem, "P(b)").accepted
    assert "derivative" in check(problem, "P(B=t), derivative 5").feedback
