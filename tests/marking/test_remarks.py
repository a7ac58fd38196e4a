"""What is said beside a right value counts too. The texts are model-written and model-labelled."""

import every_question
import pytest

import symbpgm

ALARMED = "burglary", "P(B=t | A=t)"
SPRINKLED = "sprinkler", "P(R=t | S=t)"
COUNT = "student", "parameters"
OPENED = "burglary", "B ⊥ E | M"
OPEN_TRAIL = "No, B -> A <- E is open"


def check(problem, answer, **options):
    name, question = problem
    return symbpgm.check(every_question.model(name), question, answer, **options)


@pytest.mark.parametrize(
    ("problem", "text", "true", "false"),
    [
        (ALARMED, "0.374, which is the same as {}.", "P(B=t | A=t)", "P(A=t | B=t)"),
        (ALARMED, "0.374, so {} is more likely than not.", "no burglary", "a burglary"),
        (ALARMED, "0.374, because {} are independent", "B and E", "B and A"),
        (ALARMED, "0.374. The prior was {}.", "0.001", "0.999"),
        (ALARMED, "The chance of {} is 37.4%.", "a burglary during an alarm", "an alarm during a burglary"),
        (
            ("student", "P(I=high | G=C, D=hard)"),
            "For {} course and a C, the probability is 0.109.",
            "a hard",
            "an easy",
        ),
        (COUNT, "I counted 15. {}", "That is all", "Having recounted, I make it twelve."),
        (OPENED, OPEN_TRAIL + "，M 是对撞节点 {} 的后代。", "A", "B"),
        (("A -> B -> C", "equivalent(A -> B, C -> B)"), "No, the {} has a v-structure at B.", "new graph", "original"),
        (SPRINKLED, "0.3 if {}", "the sprinkler is on", "it is cloudy"),
        (SPRINKLED, "0.3，因为R和S{}相互独立", "给定C时", ""),
        (("student", "P(G | I=high)"), "(0.74, 0.168, 0.092)，所以最可能的成绩是{}", "A", "B"),
        (COUNT, "D: 1, I: 1, G: 8, S: {}, L: 3, total 15", "2", "4"),
        (("burglary", "parameters"), "10 (the full joint would need {})", "31", "25"),
        (("noisy-sensor", "P(x | y=2, S=sound)"), "variance = {}\nN(1, 1/2)", "1/2", "2"),
        (OPENED, OPEN_TRAIL + " since M is {} of A.", "a child", "a parent"),
        (OPENED, OPEN_TRAIL + "，因为M是A的{}", "后代", "祖先"),
        (OPENED, OPEN_TRAIL + ". An observed collider {} blocks.", "never", "always"),
        (("student", "D ⊥ L | I"), "No, D -> G -> L is a {} that is open.", "chain", "v-structure"),
        (("burglary", "B ⊥ E"), "Yes, there is no {}trail between B and E.", "open ", ""),
        (("student", "moralize"), "Marry D and I because they are both parents of {}.", "G", "L"),
        (("(a | b) & (~a | c)", "satisfiable"), "Yes, {} assignment satisfies it.", "some", "every"),
    ],
)
def test_a_true_remark_does_no_harm_and_a_false_one_is_not_accepted(problem, text, true, false):
    assert check(problem, text.format(true)).accepted
    assert not check(problem, text.format(false)).accepted


@pytest.mark.parametrize(
    ("problem", "work", "line"),
    [
        (("student", "P(I=high | S=high)"), "num = 0.3*0.8 = 0.024\nden = num + 0.7*0.05 = 0.059\nnum/den = 0.407", 1),
        (("student", "P(I=high | S=high)"), "分子：0.3×0.8=0.24\n分母：0.24+0.7×0.5=0.59\n0.24/0.59=0.407", 2),
        (
            ("burglary", "P(B=t | J=t, M=t)"),
            "f(b) = 0.00059224\nf(¬b) = 0.999 * 0.0014934 = 0.0024919\nα = 1/(f(b) + f(¬b)) ≈ 324.2\n"
            "P(b | j, m) = α f(b) ≈ 0.192",
            2,
        ),
        (("noisy-sensor", "P(x | y=2, S=faulty)"), "variance = 8/9\nmean = (8/9) * 2 = 16/9\nN(16/9, 8/9)", 2),
        (COUNT, "D: 1\nI: 1\nG: 4*3 = 12\nS: 2\nL: 3\nTotal: 19", 3),
        (("sprinkler", "P(C | R=t)"), "t: 0.7\nf: 0.2\nThat is all.", 1),
    ],
)
def test_the_line_of_the_slip_is_the_only_wrong_one(problem, work, line):
    verdict = check(problem, work)
    assert [mark.line for mark in verdict._marks if mark.status == "wrong"] == [line], verdict.feedback


@pytest.mark.parametrize(
    ("problem", "answer"),
    [
        (("ising", "expectation(s1*s2)"), "<s1 s2> = sinh(4J)/(cosh(4J)+3)"),
        (SPRINKLED, "~~0.5~~ 0.3"),
        (SPRINKLED, "I first got 0.09 but forgot to divide by P(S=t) = 0.3, so the answer is 0.3"),
        (("umbrella", "filter(t)"), "下雨:不下雨 = 9:2，所以下雨概率为9/11，不下雨概率为2/11"),
        (("sprinkler", "P(R | S=t)"), "There's a 70% chance there was no rain and a 30% chance there was some."),
        (("student", "P(D | G=C)"), "* *hard* — 62.9%\n* *easy* — 37.1%"),
        (("noisy-sensor", "P(x | y=2, S=sound)"), "post_mean = 1.0\npost_var = 0.5"),
        (("four-friends", "mpe()"), "Bob and Charles are 1, Alice and Debbie are 0."),
        (("sprinkler", "P(C | S)"), "Given S=t: C=t 1/6, C=f 5/6.\nGiven S=f: C=t 9/14, C=f 5/14."),
        (("sprinkler", "P(S, R)"), "R S P\nt t 0.09\nt f 0.41\nf t 0.21\nf f 0.29"),
        (("umbrella", "viterbi(f, t, t)"), "第一天不下雨，第二天和第三天下雨。"),
        (COUNT, r"$\underbrace{1}_{D}+\underbrace{1}_{I}+\underbrace{8}_{G}+2+3=15$"),
        (("four-friends", "Z"), r"$Z {=} 7\,201\,840$"),
        (("relay-race", "P(t2 | t0)"), "1. P(t2|t0) = sum_t1 P(t2, t1|t0)\n2. = sum_t1 P(t2|t1) P(t1|t0)"),
        (("burglary", "B ⊥ E"), "Yes: B -> A <- E is blocked, as neither A nor J nor M is observed."),
        (("(a | b) & (~a | ~b)", "satisfiable"), r"Yes, $a \wedge \neg b$ satisfies it."),
        (("student", "moralize"), "连接 D—I，再把所有有向边改成无向边。"),
        (("relay-race", "t0 ⊥ t2 | t1"), "Yes, t1 is a child of t0 and blocks the only trail."),
    ],
)
def test_a_right_answer_is_accepted(problem, answer):
    verdict = check(problem, answer)
    assert verdict.accepted, verdict.feedback


@pytest.mark.parametrize(
    ("problem", "answer"),
    [
        (("student", "P(I | S=high)"), "low 0.127, high 0.873, unless I have them swapped"),
        (ALARMED, "The house is safe with probability 0.374."),
        (ALARMED, "One is tempted to write 0.374, but that would be a fallacy."),
        (ALARMED, "0.374 is only the numerator."),
        (ALARMED, "The odds are 0.374."),
        (ALARMED, "地震的概率是 0.374。"),
        (ALARMED, r"$P(b \mid a) \gg 0.374$"),
        (COUNT, "15 for each table"),
        (("student", "P(G | L=weak)"), "P(G | L=strong) = (0.0727, 0.2318, 0.6955)"),
        (("sprinkler", "P(R | S=t)"), "(0.3, 0.7), listing no rain first."),
        (("burglary", "blanket(B)"), "A and E, together with the two who phone."),
        (("student", "blanket(I)"), "The blanket of L is {D, G, S}."),
        (("burglary", "mpe(J=t, M=t)"), "The least likely explanation is B=f, E=f, A=t."),
        (("burglary", "B ⊥ E"), "It's a myth that B and E are d-separated."),
        (("burglary", "B ⊥ E"), "[ ] Yes\n[x] No"),
        (("four-friends", "A ⊥ C | B, D"), "Yes. B is a collider on A–B–C."),
        (("sprinkler", "parameters"), "9 (18 if both columns count)"),
        (("burglary", "P(B=t | J=t, M=t)"), "α * 0.00059 = 7\n0.284"),
        (("sprinkler", "separated(C; W | S, R)"), "是。C已经被观测。"),
        (("student", "mpe(L=strong)"), "so D = I=low, G=A, S=low"),
        (("diagnostic-test", "P(T=neg)"), "So it is 1 (1-s)"),
    ],
)
def test_an_answer_with_a_way_out_or_a_false_part_is_not_accepted(problem, answer):
    assert not check(problem, answer).accepted


@pytest.mark.parametrize(
    ("problem", "answer"),
    [
        (("ising", "Z"), "Z = 12 + 4cosh(4J). Sanity check: at J = 0 this is 16 = 2^4."),
        (("umbrella", "filter(t)"), "The umbrella has likelihoods 0.9 and 0.2, so dry = 2/11 and rain = 9/11."),
        (COUNT, "表中共有 26 个数，减去 11 个归一化约束，剩 15 个自由参数。"),
        (("student", "blanket(I)"), "子节点 G、S，配偶节点 D；L 是 G 的孩子，不算在内。"),
        (("student", "P(I | S=high)"), "(P(I=high | S=high), P(I=low | S=high)) = (48/55, 7/55)"),
        (("sprinkler", "C ⊥ W | S, R"), "Yes: neither C → S → W nor C → R → W is active."),
        (("sprinkler", "P(R | S=t)"), r"$P(R \mid S=t)=\begin{cases}0.7 & R=f\\ 0.3 & R=t\end{cases}$"),
    ],
)
def test_a_right_answer_that_is_hard_to_read_is_not_called_wrong(problem, answer):
    verdict = check(problem, answer)
    assert verdict.verdict != "incorrect", verdict.feedback


def test_a_number_taken_from_the_wrong_place_is_named():
    verdict = check(("student", "P(S=high)"), "P(S=high) = 0.7×0.05 + 0.3×0.2 = 0.095")
    assert verdict.diagnoses == ["wrong-entry"]
    assert "0.8" not in verdict.feedback


def test_a_posterior_written_without_its_evidence_goes_to_a_person():
    assert check(SPRINKLED, "P(rain) = 0.3").verdict == "undecided"
    assert check(SPRINKLED, "P(rain) = 0.4").verdict == "incorrect"


@pytest.mark.parametrize(
    ("problem", "work", "hint"),
    [
        (("umbrella", "filter(t, t)"), "P(R1 | U1=t) = <0.818, 0.182>", "Push the belief"),
        (("umbrella", "filter(t, t)"), "P(R2 | U1=t) = <0.627, 0.373>", "Weigh each state"),
        (("burglary", "P(B | J=t, M=t)"), "<0.00059224, 0.0014919>", "divide by their sum"),
        (SPRINKLED, "P(S=t) = 0.3\nP(R=t, S=t) = 0.04 + 0.05 = 0.9", "arithmetic of line 2"),
    ],
)
def test_a_hint_goes_on_from_the_work(problem, work, hint):
    assert hint in check(problem, work, hint=True).to_dict()["hint"]


@pytest.mark.parametrize(
    ("problem", "plain", "turned"),
    [
        (ALARMED, "0.3736.", "0.3736. The burglary probability is one minus that."),
        (ALARMED, "If the alarm rings we get 0.3736.", "If it mattered we would get 0.3736."),
        (COUNT, "15, by the tables.", "15, so double it."),
        (SPRINKLED, "Given that the sprinkler is on, 30%.", "Given that it rains, 30%."),
        (
            ("student", "P(S=high)"),
            "27.5% get a high SAT score.",
            "Among intelligent students, 27.5% get a high SAT score.",
        ),
        (("sprinkler", "moralize"), "S — R is the edge we must add.", "S — R is the edge we must not add."),
        (("student", "moralize"), "Marry D - I.", "Marry D - I. Then do the same for G and S."),
        (("sprinkler", "dag"), "Yes, it is acyclic.", "Yes it is directed, but acyclic it is not."),
        (("sprinkler", "mpe(W=t)"), "C=t, S=f, R=t.", "C=t, S=f, R=t. The winner is the clear day."),
    ],
)
def test_words_that_turn_a_right_answer_keep_it_from_being_accepted(problem, plain, turned):
    assert check(problem, plain).accepted
    assert not check(problem, turned).accepted


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (("ising", "P(s1=1, s2=1, s3=1, s4=1)"), "exp(4J)/Z where Z = 12 + 4cosh(4J)"),
        (("noisy-sensor", "P(x | y=2, S=sound)"), "p(x | y=2) = exp(-(x-1)^2) / sqrt(pi)"),
        (
            ("sprinkler", "P(R=t | W=t)"),
            "P(R=t | W=t) = P(R=t, W=t) / P(W=t)\nP(W=t) = 0.6471\n= 0.4581/0.6471 = 0.708",
        ),
        (("burglary", "mpe(J=t, M=t)"), "-b, -e, +a  i.e. a false alarm"),
    ],
)
def test_a_loosely_put_right_answer_is_not_called_wrong(problem, text):
    assert check(problem, text).verdict != "incorrect"


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (COUNT, "15, and the same again for the other entries."),
        (COUNT, "I found 15, there are probably more."),
        (("sprinkler", "moralize"), "Moralizing removes the edge S — R."),
        (("burglary", "P(A=t)"), "The alarm goes off with no burglar present with probability 0.002516."),
        (("umbrella", "P(R2=t | U1=t, U2=t)"), "On day 3 the probability of rain is 0.883."),
        (("umbrella", "P(R1=t | U1=t, U2=t)"), "If this is filtering, 0.818. If it's smoothing, 0.883."),
        (("burglary", "P(B=t | J=t, M=t)"), "发生盗窃时，John和Mary都打电话的概率是0.2842。"),
        (("four-friends", "expectation(A)"), "The variance of A is 0.1806."),
        (("student", "map(G | L=weak)"), "Anything but G=C."),
        (("student", "P(I=high | G=C)"), "It goes down by 0.0789."),
        (("noisy-sensor", "expectation(x | y=3, S=sound)"), "±1.5"),
        (("noisy-sensor", "P(x | y=2, S=sound)"), "Uniform with mean 1 and variance 1/2"),
        (("umbrella", "P(R1=t | U1=t, U2=t)"), "0.818 if filtering, 0.883 if smoothing"),
    ],
)
def test_words_that_no_check_covers_send_a_right_value_to_a_person(problem, text):
    assert check(problem, text).verdict == "unreadable"


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (("student", "D ⊥ I | G"), "Not guaranteed by the graph"),
        (("burglary", "separator(B; E)"), "∅ (they're already d-separated)"),
        (("a -- b -- c -- d -- a, a -- c", "cliques"), "two maximal cliques: {a,b,c} & {a,c,d}"),
        (("sprinkler", "map(S, R | W=t)"), "(s,r): .0891\n(¬s,r): .369\n(¬s,¬r): 0\nso MAP is S=f, R=t"),
        (("burglary", "P(A=t | J=t)"), "Q4(c): I got 0.04344. Thanks for reading"),
    ],
)
def test_everyday_ways_to_give_a_right_answer_are_accepted(problem, text):
    assert check(problem, text).accepted


def test_an_addition_to_nothing_is_not_accepted():
    assert not check(("student", "descendants(I)"), ", plus L via G").accepted


@pytest.mark.parametrize(
    ("name", "question", "text", "true", "false"),
    [
        ("student", "P(S=high)", "S has one parent, {}, so 0.7(0.05) + 0.3(0.8) = 0.275", "I", "G"),
        ("burglary", "J _|_ M | A", "独立。A 是它们共同的{}节点，给定 A 后路径被阻断。", "父", "子"),
        ("burglary", "B _|_ E", "They are independent. Both are {} nodes.", "root", "leaf"),
        ("burglary", "J _|_ M", "No. A call from John makes a call from Mary {} likely.", "more", "less"),
        ("burglary", "blanket(A)", "B, E, J, M. {} have no other parents.", "J and M", "The children of B"),
        (
            "burglary",
            "P(J=t, M=t | A=t)",
            "0.63, since J and M are independent {} the alarm",
            "given",
            "whether or not we know",
        ),
        (
            "sprinkler",
            "blanket(S)",
            "Parent C, child W, and R, which is {}. So C, R, W.",
            "W's other parent",
            "a child of S",
        ),
        ("ising", "blanket(s2)", "s1 and s3. s4 is left out because it is {}adjacent to s3.", "", "only "),
        ("four-friends", "chordal", "No: A-B-C-D-A has no chord. Its maximal cliques have size {}.", "2", "3"),
        ("a -> b -> c, a -> c", "parameters", "7, {} the full joint.", "the same as", "fewer than"),
        ("(a | ~b) & (b | ~c) & c", "satisfiable", "Yes. There {}.", "is exactly one solution", "are two solutions"),
    ],
)
def test_a_remark_on_the_graph_or_the_formula_is_held_against_it(name, question, text, true, false):
    verdict = symbpgm.check(every_question.model(name), question, text.format(true))
    assert verdict.accepted, verdict.feedback
    assert not symbpgm.check(every_question.model(name), question, text.format(false)).accepted
