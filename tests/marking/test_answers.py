from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import symbpgm
from symbpgm import testing

Q = "P(B=t | J=t, M=t)"
TABLE = "P(B | J=t, M=t)"
SQUARE = "a -- b -- c -- d -- a"
SPINS = "variables: {a: [0, 1], b: [0, 1]}\nparameters: {w: real}\nenergy:\n  E(a, b): w*a*b"
SPLIT = 'variables: [a, b]\njoint:\n  P(a, b): {"0, 0": 0.35, "0, 1": 0.05, "1, 0": 0.3, "1, 1": 0.3}'


def check(model, question, answer, **options):
    return symbpgm.check(
        symbpgm.load(model) if model in symbpgm.examples() else symbpgm.loads(model), question, answer, **options
    )


@pytest.mark.parametrize(
    ("model", "question", "verdict", "answers"),
    [
        (
            "burglary",
            Q,
            "rounded",
            ["0.284", "28.4 %", "0,28", "2.84×10⁻¹", "≈ 0.2842", "０．２８４", f"{Q} = 0.284", "The answer is 0.284."],
        ),
        ("burglary", Q, "rounded", [0.2841718353643929, sympy.Float("0.284")]),
        (
            "burglary",
            Q,
            "correct",
            [r"\frac{592242590}{2084100239}", Fraction(592242590, 2084100239), "592242590/2084100239 ≈ 0.28"],
        ),
        (
            "burglary",
            Q,
            "unreadable",
            ["", "  ", "about a third", "0.284 or 0.716", "1/0", "print(1)", "9^9^9^9", "(" * 5000, "1" * 10**6, None],
        ),
        (
            "burglary",
            TABLE,
            "rounded",
            ["<0.284, 0.716>", "0.284 0.716", "0.284\n0.716", "(0,284; 0,716)", "False: 0.716, True: 0.284"],
        ),
        (
            "burglary",
            TABLE,
            "rounded",
            ["+b 0.284\n-b 0.716", "α<0.00059224, 0.0014919>", r"\begin{pmatrix}0.284\\0.716\end{pmatrix}"],
        ),
        (
            "burglary",
            TABLE,
            "rounded",
            ["| B | P |\n|--|--|\n| t | 0.284 |\n| f | 0.716 |", {"t": 0.284, "f": 0.716}, f"{TABLE} = [0.28, 0.72]"],
        ),
        ("burglary", TABLE, "correct", ["∝ [592242590, 1491857649]"]),
        ("burglary", TABLE, "unreadable", ["0.284", "t: 0.284", "<1, 2, 3>"]),
        (
            "burglary",
            "B ⊥ E | J",
            "correct",
            ["No.", "not guaranteed", "否", "不一定独立", "no, because A is a collider", False],
        ),
        ("burglary", "B ⊥ E", "correct", ["yes", "是", "They are independent", "成立"]),
        ("burglary", "B ⊥ E", "unreadable", ["maybe", "yes, no", "yesterday"]),
        ("burglary", "blanket(B)", "correct", ["{A, E}", "E A", "AE", "A、E", {"A", "E"}]),
        ("burglary", "topological_order", "correct", ["E -> B -> A -> M -> J", "BEAJM"]),
        ("burglary", "moralize", "correct", ["B - E", "(E, B)", "{B--E, B--A, E--A, A--J, A--M}", [("B", "E")]]),
        ("burglary", "immoralities", "correct", ["B -> A <- E", "(E, B, A)"]),
        ("burglary", "separator(J; M)", "correct", ["A", "{A, B}"]),
        ("burglary", "separator(B; E)", "correct", ["{}", "∅", "none"]),
        ("burglary", "separator(B; A)", "correct", ["none exists", "不存在"]),
        ("burglary", "separator(B; A)", "incorrect", ["{}"]),
        ("burglary", "separator(B; E)", "incorrect", ["none exists", "J"]),
        (
            "burglary",
            "factorization",
            "correct",
            ["P(m|a) P(j|a) P(a|e,b) P(e) P(b)", "P(B,E,A,J,M) = P(B)·P(E)·P(A|B,E)·P(J|A)·P(M|A)"],
        ),
        (
            "burglary",
            "junction_tree",
            "correct",
            ["{B,E,A} -- {A,J} -- {A,M}", "AJ - ABE - AM", "ABE -- [A] -- AJ; ABE -- AM"],
        ),
        (
            "burglary",
            "mpe(J=t, M=t)",
            "correct",
            ["B=f, E=f, A=t", "-b, -e, +a", "(f, f, t)", "B=f, E=f, A=t, J=t, M=t"],
        ),
        ("four-friends", "Z", "correct", ["7,201,840", "7 201 840", "Z = 7201840"]),
        (
            "four-friends",
            "factorization",
            "correct",
            ["1/Z f(A,B) g(C,B) h(C,D) k(D,A)", "P(A,B,C,D) ∝ φ(a,b)φ(b,c)φ(c,d)φ(d,a)"],
        ),
        ("relay-race", "parameters", "correct", ["19,899", "99 + 2*99*100"]),
        ("relay-race", "parameters(k)", "correct", ["(k-1) + 2k(k-1)"]),
        ("relay-race", "cost", "correct", ["19899, 20000, 300"]),
        ("relay-race", "P(t2)", "correct", ["10000"]),
        ("diagnostic-test", "P(D=yes | T=pos)", "correct", ["sp/(sp + (1-c)(1-p))", "1/(1 + (1-c)(1-p)/(p s))"]),
        (SPINS, "Z", "correct", ["3 + e^-w", "3 + 1/exp(w)", "3 + cosh w - sinh w"]),
        (SQUARE, "triangulate", "correct", ["a -- c", "b -- d", "a -- c, b -- d", SQUARE + " -- c"]),
        (SQUARE, "cliques", "correct", ["ab, bc, cd, da", "{{a,b},{b,c},{c,d},{a,d}}"]),
        (SQUARE, "cycles", "correct", ["c - b - a - d - c"]),
        (SQUARE, "paths(a; c)", "correct", ["a - d - c, a - b - c"]),
        (SQUARE, "direct", "correct", ["a -> b -> c -> d, a -> c, a -> d"]),
        (SQUARE, "independences", "correct", ["a ⊥ c | b, d; b _|_ d | a, c"]),
        (SQUARE, "factor_graph", "correct", ["f(a,b), g(b,c), h(c,d), k(a,d)"]),
        ("a -> b -> c", "minimal_imap", "correct", ["a -> b -> c", "c -> b -> a"]),
        (SPLIT, "map(b | a=1)", "correct", ["b=0", "1", "b=0 or b=1"]),
    ],
    ids=lambda item: str(item)[:24],
)
def test_verdicts(model, question, verdict, answers):
    assert [check(model, question, answer).verdict for answer in answers] == [verdict] * len(answers)


@pytest.mark.parametrize(
    ("model", "question", "answer", "diagnosis"),
    [
        ("burglary", Q, "0.00059", "not-normalized"),
        ("burglary", Q, "0.592", "reversed-conditional"),
        ("burglary", Q, "0.0163", "evidence-ignored"),
        ("burglary", Q, "0.716", "complement"),
        ("burglary", Q, "0.9975", "prior-dropped"),
        ("burglary", Q, "0.2841", "rounding"),
        ("burglary", Q, "0.3", "too-few-digits"),
        ("burglary", Q, "0.2857", "rounded-early"),
        ("burglary", Q, "0.00059/(0.00059 + 0.00149)", "rounded-early"),
        ("burglary", "P(J=t, M=t)", "0.0521389757 * 0.01173634498", "assumed-independent"),
        ("burglary", "P(A=t | B=t, E=f)", "0.29", "transposed-table"),
        ("burglary", TABLE, "[0.716, 0.284]", "states-reversed"),
        ("burglary", "B ⊥ E | J", "yes", "collider-descendant"),
        ("burglary", "B ⊥ E | A", "yes", "collider-as-blocker"),
        ("burglary", "B ⊥ E", "no", "collider-as-open"),
        ("burglary", "B ⊥ J", "yes", "collider-on-every-trail"),
        ("sprinkler", "S ⊥ R", "yes", "one-blocked-trail"),
        ("x1 -> x2 -> x3, x1 -> y1, x2 -> y2, x3 -> y3", "y1 ⊥ y3 | y2", "yes", "observation-as-state"),
        ("burglary", "blanket(B)", "A", "coparents-missing"),
        ("burglary", "moralize", "none", "parents-unmarried"),
        ("burglary", "moralize", "B -- E, J -- M", "no-common-child"),
        ("a -> b -> c, a -> c", "immoralities", "a -> c <- b", "married-parents"),
        ("burglary", "parameters", "20", "k-for-k-minus-1"),
        ("burglary", "junction_tree", "BA - EA - AJ - AM", "parents-unmarried"),
        ("a -- b -- c -- d", "junction_tree", "ab - cd - bc", "running-intersection"),
        (SQUARE, "triangulate", "none", "not-chordal"),
        (SQUARE, "minimal_triangulation", "a -- c, b -- d", "not-minimal"),
        (SQUARE, "direct", "a -> b -> c, a -> d -> c", "new-immorality"),
        ("a -- b -- d -- e, a -- c -- d", "smallest_separator(a; e)", "b, c", "minimal-for-smallest"),
        (SPINS, "Z", "3 + exp(w)", "energy-sign"),
        (SPLIT, "map(a, b)", "a=1, b=0", "marginal-maxima"),
        (SPLIT, "map(a, b)", "a=0, b=0 with probability 1", "sum-for-max"),
        (SPLIT.replace("0.35", "0.2").replace("0.05", "0.2"), "independent(a; b)", "no", "not-separated-as-dependent"),
    ],
    ids=lambda item: str(item)[:24],
)
def test_diagnoses(model, question, answer, diagnosis):
    verdict = check(model, question, answer)
    assert verdict.verdict == "incorrect"
    assert diagnosis in verdict.diagnoses
    assert verdict.to_dict(lang="zh")["feedback"].startswith("不正确")


@pytest.mark.parametrize(
    ("rule", "accepted", "refused"),
    [
        ("exact", ["592242590/2084100239"], ["0.284171835"]),
        ("3 decimals", ["0.284", "0.2842", "28.4%"], ["0.28", "0.285", "0.2841"]),
        ("1 significant digit", ["0.3", "0.28"], ["0.2"]),
        ("4 decimals truncated", ["0.2841"], ["0.2842"]),
        ("tolerance 0.01", ["0.29", "2/7"], ["0.3"]),
        ("tolerance 1%", ["0.286"], ["0.29"]),
    ],
)
def test_rounding_rules(burglary, rule, accepted, refused):
    got = [bool(symbpgm.check(burglary, Q, answer, rounding=rule)) for answer in accepted + refused]
    assert got == [True] * len(accepted) + [False] * len(refused)


def test_a_wrong_formula_gets_a_witness_and_an_unknown_number_no_diagnosis():
    assert "at c = " in check("diagnostic-test", "P(D=yes | T=pos)", "p s c").feedback
    assert check("burglary", Q, "0.4321").diagnoses == []


def test_feedback_hides_the_answer_unless_asked(burglary):
    with pytest.raises(AssertionError, match="matches the joint") as failure:
        symbpgm.assert_correct(burglary, Q, 0.00059)
    assert "0.28" not in str(failure.value) + str(failure.traceback[-1].locals)
    assert "0.2842" in symbpgm.check(burglary, Q, "0.00059", reveal=True).feedback


@given(testing.models(max_variables=3, max_states=2, symbolic=True), st.data())
def test_rewritings_are_accepted_and_perturbations_never(model, data):
    question = f"P({data.draw(st.sampled_from(list(model.variables)))}=0)"
    value = symbpgm.solve(model, question).value
    rewrite = data.draw(
        st.sampled_from([sympy.expand, sympy.together, sympy.factor, lambda v: f"(({v}) (1 + p) + 1 - 1)/(p + 1)"])
    )
    assert symbpgm.check(model, question, rewrite(value)).verdict == "correct"
    nudge = data.draw(st.sampled_from(["10^-40", "p (1 - p)/1000", "exp(w - 50)"]))
    assert symbpgm.check(model, question, f"{rewrite(value)} + {nudge}").verdict == "incorrect"


PIECES = [
    *"PBEAJMbeaftZ01.,;:=|()[]{}<>+-*/^ \n",
    "Σ_a ",
    "P(B=t)",
    "0.28",
    "f(a)",
    "α",
    "∝",
    "--",
    "->",
    "  ",
    "max_b ",
    "so ",
    "yes",
]


@settings(max_examples=600)
@given(
    st.sampled_from([Q, TABLE, "mpe", "blanket(B)", "junction_tree", "factorization", "moralize"]),
    st.lists(st.sampled_from(PIECES), max_size=12),
)
def test_any_text_gets_a_verdict(burglary, question, pieces):
    assert symbpgm.check(burglary, question, "".join(pieces)).feedback


def test_the_command(run):
    assert run("check", "burglary", Q, "0.284").exit_code == 0
    assert run("check", "burglary", Q, "-", input="28%").exit_code == 0
    wrong = run("check", "burglary", Q, "-log(2)")
    assert wrong.exit_code == 1
    assert wrong.stdout == "Incorrect. A probability lies between 0 and 1.\nRead as P(B=t | J=t, M=t) = −log(2).\n"
    assert "    0.2 +* 3\n         ^" in run("check", "burglary", Q, "0.2 +* 3").stdout
    assert run("check", "burglary", "P(Q)", "1").exit_code == 2
