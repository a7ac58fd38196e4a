"""What is said in words beside a right answer must be confirmed."""

import itertools

import every_question
import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symbpgm
from symbpgm.reading.cues import remark_topics

SMART = "student", "P(I=high | G=C)"
BLANKET = "student", "blanket(I)"
SHIELDED = "sprinkler", "S ⊥ R | C"
OPENED = "student", "D ⊥ S | G"
QUAKE = "burglary", "P(B=t | A=t, E=t)"
FORMULA = "(a | b | c) & (~a | ~b)", "count"
CHORDED = "a -- b -- c -- d -- a, a -- c", "chordal"


def check(problem, answer):
    name, question = problem
    return symbpgm.check(every_question.model(name), question, answer)


@pytest.mark.parametrize(
    ("problem", "text", "true", "false"),
    [
        (BLANKET, "{{G, S, D}}, since L is not a {} of I.", "child", "descendant"),
        (BLANKET, "I 的马尔可夫毯是 {{G, S, D}}，其中 D 是 {} 的父节点。", "G", "I"),
        (BLANKET, "{{G, S, D}}, since a blanket is the parents and children{}", " and co-parents", ""),
        (("student", "P(S=high)"), "0.275, as {} is a root.", "I", "S"),
        (("student", "P(S=high)"), "0.275, along {}.", "I -> S", "S -> I"),
        (("burglary", "parameters"), "10. A has {} parents.", "two", "four"),
        (("burglary", "moralize"), "B — E, since {} are already adjacent.", "J and A", "J and M"),
        (("student", "moralize"), "Add D — I, which makes {} edges.", "5", "7"),
        (SHIELDED, "Yes. There {}.", "are two trails", "is only one trail"),
        (OPENED, "No: D → G ← I → S is open. {} is a collider.", "G", "I"),
        (("student", "P(S=high)"), "p(s=high)=0.7x0.05+0.3x{}=0.275", "0.8", "0.9"),
        (("student", "P(S=high)"), "It is {}the case that P(S=high) equals 0.275.", "", "not "),
        (("student", "D ⊥ I"), "Yes. Knowing D {} the probability of I.", "does not change", "changes"),
        (("four-friends", "A ⊥ C | B"), "{} they are still joined by A-D-C", "no", "yes"),
        (SHIELDED, "是的，条件独立{}。", "", "；不给定 C 时它们也相互独立"),
        (("student", "D ⊥ L"), "Not independent in general. You would have to observe {} too.", "G", "S"),
        (("sprinkler", "S ⊥ R"), "No, they are only independent given {}.", "C", "W"),
        (("sprinkler", "C ⊥ W | S, R"), "Yes. S alone would {}be enough.", "not ", ""),
        (OPENED, "No. They are {} marginally.", "independent", "dependent"),
        (("burglary", "J ⊥ M"), "No, there is an arrow from {} to Mary.", "the alarm", "John"),
        (("burglary", "J ⊥ M"), "No, because {} causes M.", "A", "J"),
        (("burglary", "B ⊥ E | J"), "不独立，因为B和{}相邻。", "A", "E"),
        (("burglary", "P(B=t | J=t, M=t)"), "0.284, which is {} than half.", "less", "more"),
        (("burglary", "P(B=t | J=t, M=t)"), "0.284, so a burglary is {}.", "unlikely", "very likely"),
        (("burglary", "P(B=t | J=t, M=t)"), "答案是{}0.28。", "", "-"),
        (("ising", "Z"), "12 + 4cosh(4J). Check: at J = 0 this gives {}.", "16", "12"),
        (("sprinkler", "independent(S, R)"), "No, they are {} correlated.", "negatively", "positively"),
        (("burglary", "blanket(B)"), "{}的马尔可夫毯是{{A, E}}", "B", "E"),
        (("student", "D ⊥ I | L"), "No, D → G ← I is open because L, a {} of G, is observed.", "child", "parent"),
        (("hidden-cause", "P(R2=1 | H=1)"), "It goes up from the prior 1/4 to {}.", "7/16", "9/16"),
        (("burglary", "P(A=t)"), "0.002 {}", "516", "615"),
        (("burglary", "parameters"), "Each node needs 2^(#parents): 1 + 1 + 4 + 2 + {} = 10", "2", "3"),
        (("umbrella", "viterbi(t, f, t)"), "最优路径为（雨，{}，雨）。", "晴", "雨"),
        (CHORDED, "Yes, it has no {}cycles.", "chordless ", ""),
        (("a -> b -> c", "equivalent(a -> b <- c)"), "No, though the skeletons {}.", "match", "differ"),
        (QUAKE, "0.0033, which is {} than the prior.", "higher", "lower"),
        (QUAKE, "0.0033。再得知地震使盗窃的概率{}了。", "降低", "升高"),
        (SMART, "0.079, down from {}.", "0.3", "0.7"),
        (SMART, "0.079. Given G, D and I are {}.", "dependent", "independent"),
        (SMART, "The probability that a {} is 0.079.", "student with a C is smart", "smart student gets a C"),
        (SMART, "0.079. The denominator is {}.", "P(G=C)", "P(I=high)"),
        (("burglary", "P(B | J=t, M=t)"), "<0.284, 0.716>. The prior of a burglary is {}.", "0.1%", "1%"),
        (("burglary", "P(E=t | B=t)"), "0.002, since the alarm is {}observed.", "not ", ""),
        (("ising", "P(s1=1)"), "1/2{} for every J.", "", ", since the spins are independent"),
        (FORMULA, "5 of the {} assignments.", "8", "16"),
        (FORMULA, "5 assignments make the formula {}.", "true", "false"),
        (
            ("(a | b) & (~a | c)", "satisfiable"),
            "Yes: making all variables {} satisfies both clauses.",
            "true",
            "false",
        ),
        (("umbrella", "viterbi(f, t, f)"), "The path is this: dry, {}, dry.", "dry", "rain"),
        (("diagnostic-test", "P(T=pos)"), "ps + (1-p)(1-c){}", "", ", which simplifies to just s"),
        (("diagnostic-test", "mle(c | D=no, T=pos)"), "The MLE of {} is 0.", "c", "s"),
        (("student", "entropy(D)"), "H(D) = -0.6ln0.6 - 0.4ln0.4 ≈ {}", "0.673", "0.637"),
        (("umbrella", "predict(R3 | t, t)"), "{}", "65.3% rain / 34.7% dry", "65.3% dry / 34.7% rain"),
        (("four-friends", "triangulate"), "Add A–C. {}", "One chord is enough.", "Two chords are needed."),
        (("umbrella", "filter(t, t)"), "P(R2 | U1=t{}) = <0.883, 0.117>", ", U2=t", ""),
    ],
)
def test_the_true_remark_is_accepted_and_the_false_one_is_not(problem, text, true, false):
    assert check(problem, text.format(true)).accepted
    assert not check(problem, text.format(false)).accepted


@pytest.mark.parametrize(
    ("problem", "answer", "remark"),
    [
        (OPENED, "No. If G were not observed, {}.", "a hard course would be a surprise"),
        (("diagnostic-test", "P(T=pos)"), "ps + (1-p)(1-c), {}", "where 1-c is the chance of a scare"),
        (SMART, "0.079. {}.", "Smart students rarely get a C"),
        (SMART, "0.079, {}.", "since weak students make up the bulk of that grade"),
    ],
)
def test_a_remark_that_cannot_be_checked_goes_to_a_person_and_is_quoted(problem, answer, remark):
    verdict = check(problem, answer.format(remark))
    assert verdict.verdict == "undecided"
    assert remark in " ".join(verdict.feedback.split())


@pytest.mark.parametrize(
    ("problem", "answer"),
    [
        (("student", "P(I=high | G=B, D=hard)"), "0.09/(0.09+0.175) = 0.36... sorry, mistyped that, it's 0.34"),
        (("student", "P(G)"), "The weights P(i)P(d) are 0.42, 0.28, 0.18, 0.12.\nP(G) = (0.362, 0.2884, 0.3496)"),
        (("ising", "Z"), "配分函数 Z = 4(3 + cosh 4J)。检验：J=0 时 Z=16。"),
        (("student", "P(S=high)"), "P(S=high) = P(low)·0.05 + P(high)·0.8\n= 0.7·0.05 + 0.3·0.8\n= 0.275"),
        (("four-friends", "A ⊥ C | B, D"), "Yes. You can get there by A - B - C or by A - D - C; B cuts the first."),
        (("oil-wildcatter", "meu"), "22.5 thousand dollars"),
        (
            ("sprinkler", "P(R=t | do(S=t), W=t)"),
            "In the mutilated network P(R, W=t) ∝ <0.495, 0.45>\n0.495/0.945 = 11/21",
        ),
        (
            ("coin", "posterior(theta | x=(1, 0, 1))"),
            "p(θ|x) ∝ θ^(a+1) (1-θ)^b\nwhich is the kernel of a Beta(a+2, b+1)",
        ),
        (
            ("(a | b) & (~a | c)", "satisfiable"),
            "Yes, a = False, b = True, c = False. b handles the first clause and not-a the second.",
        ),
        (SHIELDED, "yes (breaks as soon as W is also given)"),
    ],
)
def test_a_right_answer_that_is_half_understood_is_not_called_wrong(problem, answer):
    assert check(problem, answer).verdict != "incorrect"


def test_a_text_may_end_in_what_it_is():
    problem = "burglary", "P(J=t, M=f | A=t)"
    assert check(problem, "They are independent given A, so it's P(J=t|A=t) * P(M=f|A=t) = 0.9 * 0.3 = 0.27").accepted
    assert check(problem, "So it's P(J=t|A=t) * P(M=t|A=t) = 0.9 * 0.7 = 0.63").verdict == "incorrect"


@pytest.mark.parametrize("answer", ["答案是{}0.5。", "期望是{}1/2", "等于{}0.5", "it is{}0.5"])
def test_a_minus_needs_no_space_after_a_verb(answer):
    model = symbpgm.build(variables={"a": [-1, 1]}, factors={"f(a)": {"-1": 3, "1": 1}})
    assert symbpgm.check(model, "expectation(a)", answer.format("-")).accepted
    assert symbpgm.check(model, "expectation(a)", answer.format("−")).accepted
    assert not symbpgm.check(model, "expectation(a)", answer.format(" ")).accepted


def test_a_mistyped_word_is_read_unless_it_may_deny():
    assert check(SMART, "The probabilty is 0.079").accepted
    assert check(OPENED, "Not d-seperated").accepted
    assert check(OPENED, "dependant").accepted
    assert not check(OPENED, "independant").accepted


RELATIONS = {
    ("a parent of", "父节点"): nx.DiGraph.predecessors,
    ("a child of", "子节点"): nx.DiGraph.successors,
    ("an ancestor of", "祖先"): nx.ancestors,
    ("a descendant of", "后代"): nx.descendants,
}
NODES = ["K", "L", "M", "Q"]


@settings(max_examples=120)
@given(st.sets(st.sampled_from(list(itertools.combinations(NODES, 2))), min_size=1), st.data())
def test_a_remark_on_the_graph_is_accepted_just_when_networkx_agrees(edges, data):
    graph = nx.DiGraph(sorted(edges))
    model = symbpgm.build(graph=[f"{a} -> {b}" for a, b in graph.edges])
    one, other, *rest = data.draw(st.permutations(list(graph)))
    (english, chinese), relatives = data.draw(st.sampled_from(list(RELATIONS.items())))
    is_related = one in set(relatives(graph, other))
    truths = {
        f"{one} is {english} {other}": is_related,
        f"{one} is not {english} {other}": not is_related,
        f"{one} 是 {other} 的{chinese}": is_related,
        f"{one} 不是 {other} 的{chinese}": not is_related,
        f"{one} and {other} are adjacent": graph.has_edge(one, other) or graph.has_edge(other, one),
        f"{one} is a root": graph.in_degree(one) == 0,
    }
    for third in rest:
        truths[f"{one} and {other} are independent given {third}"] = nx.is_d_separator(graph, one, other, third)
    remark, is_true = data.draw(st.sampled_from(list(truths.items())))
    count = sum(2**degree for _, degree in graph.in_degree)
    assert symbpgm.check(model, "parameters", f"{count} parameters, since {remark}.").accepted == is_true


WORDS = [("" if not words[0].isascii() else " ").join(words) for words in remark_topics()]
GLUE = ["is", "of", "the", "not", "its", "they", "的", "and", "given", ",", "than", "0.3", "two", "50/50", "->", "⊥"]


@settings(max_examples=100)
@given(st.data())
def test_any_remark_beside_any_answer_gets_a_verdict(data):
    name, question, answer = data.draw(
        st.sampled_from(
            [
                (*SMART, "0.079"),
                (*BLANKET, "{G, S, D}"),
                (*SHIELDED, "yes"),
                (*FORMULA, "5"),
                ("umbrella", "viterbi(t, t)", "t, t"),
                ("noisy-sensor", "P(x | y=2, S=sound)", "N(1, 1/2)"),
            ]
        )
    )
    names = list(every_question.model(name).variables)
    words = data.draw(st.lists(st.sampled_from(WORDS) | st.sampled_from(GLUE) | st.sampled_from(names), max_size=8))
    assert check((name, question), f"{answer}, since {' '.join(words)}").read_as
