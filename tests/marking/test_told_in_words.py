"""Paths, numbers, counts and refutations that are told in words. Each sound text has a twin with one thing false."""

import itertools

import every_question
import pytest

import symbpgm

TWO_CLAUSES = "(a | b | c) & (~a | ~b)", "count", None
FOUR_CLAUSES = "(a | b) & (~a | b) & (~b | c) & (~b | ~c)", "satisfiable", "reason"
THREE_CLAUSES = "(a | b) & (~a | b) & ~b", "satisfiable", "reason"
SMART = "student", "P(I=high | G=A)", None
SPIN = "ising", "P(s1=1)", None
PAIR = "four-friends", "map(A, B)", None
GRADE = "student", "map(I, G)", None
SQUARE = "four-friends", "triangulate", None
PENTAGON = "a -- b -- c -- d -- e -- a", "triangulate", None
DRY = "umbrella", "viterbi(f, t, f)", None
BELIEF = "umbrella", "filter(t, f)", None
ALICE = "four-friends", "P(A=1 | B=1, D=0)", None
DAYS = ("first", "second", "third", "fourth")


def check(problem, text):
    name, question, require = problem
    return symbpgm.check(every_question.model(name), question, text, require=require)


@pytest.mark.parametrize(
    ("problem", "text", "sound", "unsound"),
    [
        (TWO_CLAUSES, "8 assignments, minus {}, leaves 5", "1 with all false, minus 2", "2 with all false, minus 1"),
        (TWO_CLAUSES, "8 in all, minus 1, minus 2 with a and b both {} = 5", "true", "false"),
        (TWO_CLAUSES, "共 8 种赋值，去掉全假的 1 种和 a、{} 同真的 2 种，剩 5 种。", "b", "c"),
        (FOUR_CLAUSES, "No. The {} two clauses force b, and then the last two need both c and not c.", "first", "last"),
        (FOUR_CLAUSES, "不可满足：前两个子句推出 {}，后两个子句推出 ¬b，矛盾。", "b", "a"),
        (THREE_CLAUSES, "Resolving the first two clauses gives {}, which clashes with ~b. UNSAT.", "b", "a"),
        (THREE_CLAUSES, "No. b = 0, and then the first needs {} and the second needs not a.", "a", "not a"),
        (SMART, "An A moves our belief from {} up to 61.3%.", "30%", "70%"),
        (SMART, "{} per cent", "Sixty-one point three", "Sixty-one point four"),
        (SPIN, "By symmetry it's {}, for every J.", "one half", "one quarter"),
        (("burglary", "P(B=t, E=t)", None), "{} in a million", "two", "three"),
        (("burglary", "parameters", None), "{}. The full joint would need 2^5 - 1 = 31.", "Ten", "Twelve"),
        (("student", "parameters", None), "G needs {}, so fifteen in total.", "eight", "twelve"),
        (("student", "parameters", None), "{} fifteen", "Exactly", "About"),
        (("diagnostic-test", "parameters", None), "{}个，分别是p、s、c", "3", "4"),
        (PAIR, "A=0, B=1, even though φ1 on its own prefers {}", "agreement", "disagreement"),
        (PAIR, "A=0, B=1, even though φ1 on its own prefers {}", "(0, 0)", "(1, 1)"),
        (GRADE, "I=low, G=C. Note that on its own the most likely grade is {}.", "A", "B"),
        (GRADE, "I=low, G=C. The runner-up is I=low, G={}.", "B", "A"),
        (("burglary", "map(B, E | A=t)", None), "both {}", "false", "true"),
        (DRY, "f, f, f. {}.", "One umbrella isn't enough to pay for two switches", "It just follows the umbrella"),
        (PENTAGON, "Add a–c and a–d. ({} would work as well.)", "b–d and b–e", "b–d"),
        (SQUARE, "Add A–C. The maximal cliques are then {{A, B, C}} and {}.", "{A, C, D}", "{B, C, D}"),
        (ALICE, "Only φ1 and {} matter.\n10/510 = 1/51", "φ4", "φ2"),
        (ALICE, "A=1: 10×1 = 10\nA=0: 5×100 = 500\nP = 10/{} = 0.02", "(10 + 500)", "500"),
        (("four-friends", "P(A)", None), "A 取 {} 的概率 0.8194，取 {} 的概率 0.1806", "01", "10"),
        (BELIEF, "Probably {}: 82.6% dry, 17.4% rain", "dry", "rain"),
        (
            BELIEF,
            "| day | P(rain) | P(dry) |\n|---|---|---|\n| 1 | {} |\n| 2 | 0.174 | 0.826 |",
            "0.818 | 0.182",
            "0.75 | 0.25",
        ),
        (BELIEF, "day 1: {}\nday 2: (0.174, 0.826)", "(0.818, 0.182)", "(0.182, 0.818)"),
        (SMART, "It goes from 0.3 {} to 0.613.", "up", "down"),
        (SMART, "It {} from 0.3 to 0.613.", "goes", "ranges"),
        (SMART, "{}0.3到0.613{}", ("从", "。"), ("在", "之间")),
        (SPIN, "1/2, for {}.", "every J", "J = 0 only"),
        (("ising", "s1 _|_ s3 | s2, s4", None), "Independent {}", "for any J", "only when J = 0"),
        (("burglary", "P(J=t | B=t)", None), "0.849, if {}.", "B=t", "A=t"),
        (("burglary", "P(B=t | A=t)", None), "0.374, and if there is also an earthquake it goes {}.", "down", "up"),
        (("sprinkler", "S _|_ R | C", None), "Yes, even {}.", "on a cloudy day", "when the grass is wet"),
        (("burglary", "B _|_ E", None), "They are {} independent.", "marginally", "almost"),
        (("student", "blanket(L)", None), "{{G}}, its {}.", "parent", "child"),
        (("student", "blanket(I)", None), "{} D, G and S.", "Just", "At least"),
        (("umbrella", "viterbi(t, t, f)", None), "t, t, f, since there was no umbrella on day {}.", "3", "2"),
        (("(a | b) & (c | d)", "count", None), "9{}", ", as the clauses share no variables", " are ruled out"),
        (
            ("diagnostic-test", "P(D=yes | T=pos)", None),
            "ps/(ps + (1-p)(1-c)), {} positives over all positives",
            "true",
            "false",
        ),
        (("hidden-cause", "moralize", None), "One new edge, between the {}.", "two risk factors", "three symptoms"),
        (("hidden-cause", "moralize", None), "连接R1和R2，最后共有{}条边。", "6", "5"),
        (("burglary", "moralize", None), "Add B -- E and remove {}", "the directions", "A"),
        (("sprinkler", "P(C=t | R=t)", None), "The prior on {} is uniform, so 0.8/(0.8 + 0.2) = 0.8", "C", "S"),
        (
            ("sprinkler", "weight(C=t, R=t | S=t, W=t)", None),
            "{} is sampled, w unchanged\nw = 0.1 × 0.99 = 0.099",
            "C",
            "S",
        ),
        (("sprinkler", "S _|_ R | C, W", None), "No. Without W they would be {} given C.", "independent", "dependent"),
        (("burglary", "J _|_ M", None), "No. If John calls, the alarm is {} likely.", "more", "less"),
        (("umbrella", "U1 _|_ U3 | U2", None), "No. The observations {} a Markov chain.", "are not", "are"),
        (("four-friends", "A _|_ C | B, D", None), "Yes. The graph is {}.", "bipartite", "not bipartite"),
        (
            ("six-experts", "a _|_ f | e", None),
            "Yes. Removing e leaves {}.",
            "{a, b, c, d} and {f}",
            "{a, d} and {b, c, f}",
        ),
        (("diagnostic-test", "P(D=yes | T=pos)", None), "ps/(ps+(1-p)(1-c))，分母是检测为{}的概率", "阳性", "阴性"),
        (
            ("a -> c <- b, c -> d", "a _|_ b | d", "reason"),
            "Moralizing the ancestral graph adds {}, so they are not independent.",
            "a - b",
            "a - d",
        ),
    ],
)
def test_one_false_part_keeps_a_text_from_being_accepted(problem, text, sound, unsound):
    def filled(words):
        return text.format(*words) if text.count("{}") > 1 else text.format(words)

    assert check(problem, filled(sound)).accepted
    assert not check(problem, filled(unsound)).accepted


def ways_to_tell(path):
    """For a path with rain on just one of four days."""
    wet = path.index("t") + 1
    others = [day for day in (1, 2, 3, 4) if day != wet]
    return [
        f"Dry on every day except the {DAYS[wet - 1]}.",
        f"It rains only on day {wet}.",
        f"Dry on days {others[0]}, {others[1]} and {others[2]}, but not on day {wet}.",
        f"除了第{wet}天下雨，其余三天都不下雨。",
        f"第{'、'.join(map(str, others))}天无雨，第{wet}天有雨",
        " then ".join("rain" if state == "t" else "dry" for state in path),
    ]


@pytest.mark.parametrize("path", sorted(set(itertools.permutations("tfff"))))
def test_a_path_in_words_is_judged_as_its_states_are(path):
    problem = "umbrella", "viterbi(t, f, f, f)", None
    in_letters = check(problem, ", ".join(path))
    for text in ways_to_tell(path):
        verdict = check(problem, text)
        assert (verdict.verdict, verdict.read_as) == (in_letters.verdict, in_letters.read_as), text


@pytest.mark.parametrize(
    "text",
    [
        "Rain on day 1, dry on days 2 and 3",
        "Rain on days 1 and 2, dry on days 2 to 4",
        "Rain on day 1, dry on the other two days",
        "Backwards: rain, dry, dry, dry",
        "Rain on day 1 or 2, dry on the other days",
    ],
)
def test_words_that_give_no_one_path_go_to_a_person(text):
    assert check(("umbrella", "viterbi(t, f, f, f)", None), text).verdict == "unreadable"


def test_a_miscounted_clause_is_the_first_wrong_line():
    text = "2^3 = 8 assignments\nThe first clause rules out 1\nThe second rules out 1\n8 - 2 = 6"
    assert check(TWO_CLAUSES, text).first_wrong_line == 3


def test_a_value_that_is_only_assumed_refutes_nothing():
    problem = "(a | b) & (a | ~b) & (~a | b) & (~a | ~b)", "satisfiable", "reason"
    assert check(problem, "No. a=1 forces b=1, and then clause 4 fails.").verdict == "undecided"


def test_a_symbol_that_is_quantified_is_never_called_a_wrong_answer():
    assert check(SPIN, "Up and down are as likely, for every J.").verdict == "unreadable"


@pytest.mark.parametrize(
    ("name", "question", "text"),
    [
        ("sprinkler", "P(W=t)", "The grass is wet with probability 64.71 percents."),
        ("sprinkler", "P(W=t)", "sixty-five hundredths"),
        ("burglary", "P(A=t)", "2.52 per 1000"),
        ("burglary", "P(A=t)", "2,516 x 10^(-3)"),
        ("umbrella", "hitting_time(t -> f)", "3 and 1/3 days"),
        ("umbrella", "filter(t, t, f)", "P(rain) is 0.818 on day 1, 0.883 on day 2 and 0.191 on day 3."),
        ("ising", "P(s1=1 | s2=1, s4=1)", "sigmoid of 4J"),
        ("four-friends", "Z", "seven million two hundred one thousand eight hundred forty"),
        ("sprinkler", "entropy(R)", "1 (base two)"),
        ("a -> b, a -> c, b -> d, c -> d", "topological_order", "1. a 2. c 3. b 4. d"),
        ("student", "D _|_ S | G", "No. Marry D and I, drop the arrows, delete G: D - I - S is left."),
        ("student", "D _|_ I | L", "不独立。L是对撞结点G的后代，所以路径D→G←I被激活。"),
    ],
)
def test_a_right_answer_in_unusual_words_is_not_called_wrong(name, question, text):
    assert check((name, question, None), text).verdict != "incorrect"
