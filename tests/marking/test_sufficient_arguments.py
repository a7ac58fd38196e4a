"""A required argument must bear out its answer, and a unit, a label or an elided verb must be read as it is meant."""

import functools

import every_question
import pytest

import symbpgm

WALK = """
markov_chain:
  steps: 10
  state: {X: [A, B, C]}
  initial: [1, 0, 0]
  transition: {A: [0.5, 0.5, 0], B: [0.25, 0.5, 0.25], C: [0, 0, 1]}
"""
MACHINE = """
hmm:
  steps: 3
  hidden: {M: [good, worn]}
  observed: {N: [quiet, loud]}
  initial: [0.8, 0.2]
  transition: {good: [0.7, 0.3], worn: [0.1, 0.9]}
  emission: {good: [0.9, 0.1], worn: [0.4, 0.6]}
"""
SMART = "student", "P(I=high | S=high)", "work"
LETTER = "student", "P(L=strong | I=low, D=easy)", "work"
DEPENDENT = "student", "independent(I; S)", "reason"
UNSATISFIABLE = "p & (~p | q) & (~q | r) & (~r | ~p)", "satisfiable", "reason"
EQUIVALENT = "a -> c <- b, c -> d, a -> e", "equivalent(a -> c <- b, c -> d, e -> a)", "reason"
EFFECT = "kidney-stones", "P(Success=t | do(Surgery=open)) - P(Success=t | do(Surgery=keyhole))", None
POLICY = "oil-wildcatter", "policy", None
TIME = WALK, "hitting_time(A -> C)", None
FILTER = MACHINE, "filter(quiet, loud)", None


@functools.cache
def model(name):
    return symbpgm.loads(name) if "\n" in name else every_question.model(name)


def check(problem, text):
    name, question, require = problem
    return symbpgm.check(model(name), question, text, require=require)


@pytest.mark.parametrize(
    ("problem", "text", "sound", "unsound"),
    [
        (SMART, "{}\nAnswer: 0.873", "0.3*0.8 = 0.24\n0.7*0.05 = 0.035", "0.3*0.8 = 0.24"),
        (SMART, "{}\nAnswer: 0.873", "0.24 / (0.24 + 0.035)", "P(D=easy, I=low) = 0.6*0.7 = 0.42"),
        (SMART, "{} = 0.873", "0.8*0.3/0.275", "0.873*0.3/0.3"),
        (LETTER, "Summing out {}: 0.3*0.9 + 0.4*0.6 + 0.3*0.01 = 0.513", "G", "S"),
        (LETTER, "{}: 0.3*0.9 = 0.27\nB: 0.4*0.6 = 0.24\n{}: 0.3*0.01 = 0.003\ntotal 0.513", "AC", "CA"),
        (DEPENDENT, "No. P(S=high | I=high) = 0.8 but {}", "P(S=high | I=low) = 0.05", "P(S=low | I=high) = 0.2"),
        (DEPENDENT, "No. P(S=high | I=high) = 0.8 but {}", "P(S=high) = 0.275", "P(I=high) = 0.3"),
        (DEPENDENT, "No, P(S=high | I=high) ≠ {}", "P(S=high)", "P(I=high | S=high)"),
        (("student", "L _|_ S | G", "reason"), "Yes, G is the Markov blanket of {}", "L", "S"),
        (
            ("student", "D _|_ I | L", "reason"),
            "No: D -> G <- I is open because the collider G {}",
            "has the observed descendant L",
            "is unobserved",
        ),
        (("student", "D _|_ S | L", "reason"), "No, D -> G <- I{} is open since L is observed", " -> S", ""),
        (("burglary", "J _|_ M | A", None), "Yes, the Markov blanket of J is {}", "{A}", "{A, B, E}"),
        (("four-friends", "A _|_ C | B, D", None), "Yes, every path from A to C goes through {}", "B or D", "B"),
        (
            ("sprinkler", "S _|_ R | C", None),
            "Yes. S <- C -> R is blocked by C{}",
            "",
            ", and one blocked path is enough",
        ),
        (("burglary", "J _|_ M | A", "reason"), "独立，J-A-M是{}结构，A被观测所以阻断。", "同父", "顺序"),
        (
            ("burglary", "polytree", "reason"),
            "Yes, no loops in the skeleton{}",
            "",
            " and each node has only one parent",
        ),
        (UNSATISFIABLE, "No. {}p=1, q=1, r=1, and the last clause is false", "", "I tried "),
        (
            ("sprinkler", "S _|_ R | C", "reason"),
            "Path 1: S <- C -> R\n{}, blocked.\nPath 2: S -> W <- R\n{}, blocked.\nSo yes.",
            ("Fork", "Collider"),
            ("Collider", "Fork"),
        ),
        (("four-friends", "chordal", "reason"), "No. A-B-C-D-A has {} chord", "no", "a"),
        (EQUIVALENT, "等价，骨架相同，{}", "v 结构也相同", "都没有 v 结构"),
        (EQUIVALENT, "Yes, same skeleton and the same {}", "immorality", "two immoralities"),
        (UNSATISFIABLE, "No. p=1, q=1, r=1 are forced, and then the {} clause is false", "last", "first"),
        (UNSATISFIABLE, "No. p=1 by clause 1, q=1 by clause {}, r=1 by clause {}, and clause 4 fails", "23", "32"),
        (("sprinkler", "H(C)", None), "{} bits", "1", "0.693"),
        (("sprinkler", "entropy(C) - entropy(C | R)", None), "{} 比特", "0.278", "0.193"),
        (EFFECT, "0.054, so {} surgery is better", "open", "keyhole"),
        (POLICY, "Test. Drill if closed or {}, but not if {}.", ("open", "diffuse"), ("diffuse", "open")),
        (POLICY, "Test. If {}, don't. Otherwise drill.", "diffuse", "closed"),
        (POLICY, "Test. If {}, give up. Otherwise drill.", "diffuse", "open"),
        (TIME, "8 from {}", "A", "B"),
        (TIME, "{} steps on average", "8", "6"),
        (FILTER, "It is not worn with probability {}", "0.229", "0.771"),
        (("a -> c, b -> c, c -> e, d -> e", "moralize", None), "marry a and {}, and c and d", "b", "e"),
    ],
)
def test_only_the_sound_one_is_accepted(problem, text, sound, unsound):
    def filled(words):
        return text.format(*words) if text.count("{}") > 1 else text.format(words)

    assert check(problem, filled(sound)).accepted
    assert not check(problem, filled(unsound)).accepted


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (FILTER, "After the first one, P(M1=good) = 0.9\nP(M2=good | quiet, loud) = 0.064/0.28 = 0.229"),
        (("burglary", "B _|_ J | A", None), "Yes. A is a collider for B and E, but on B -> A -> J it is a chain node."),
        (POLICY, "Test. If diffuse, think better of it. Otherwise drill."),
    ],
)
def test_what_may_be_right_is_not_called_wrong(problem, text):
    assert check(problem, text).verdict != "incorrect"


@pytest.mark.parametrize(
    ("problem", "answer", "remark"),
    [
        (
            ("tracking", "filter(2)", None),
            "mean (3/2, 9/8), covariance [[2, 1/2], [1/2, 15/8]]",
            "the uncertainty grows",
        ),
        (("(a | ~b) & (b | c)", "satisfiable", None), "Yes", "it is a tautology"),
        (
            ("X -> M -> Y, X <-> Y", "identify(Y | do(X))", None),
            "sum_m P(m|x) sum_x' P(y|x',m) P(x')",
            "by the back-door formula",
        ),
    ],
)
def test_a_false_remark_that_no_check_knows_goes_to_a_person(problem, answer, remark):
    assert check(problem, answer).accepted
    assert not check(problem, f"{answer}, {remark}").accepted


def test_work_that_stops_short_is_told_so():
    assert "does not arrive" in str(check(SMART, "0.3*0.8 = 0.24\nAnswer: 0.873"))
