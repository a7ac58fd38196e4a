"""Answers on a model with long names and no `words`, as an instructor writes one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symbpgm

COMMUTE = symbpgm.loads("""
variables: {Overslept: [yes, no], BusDelay: [yes, no], Traffic: [light, heavy, jammed], Late: [yes, no]}
conditionals:
  P(Overslept): [0.2, 0.8]
  P(BusDelay | Traffic): {light: [0.1, 0.9], heavy: [0.5, 0.5], jammed: [0.9, 0.1]}
  P(Traffic): [0.5, 0.3, 0.2]
  P(Late | Overslept, BusDelay):
    yes, yes: [0.9, 0.1]
    yes, no: [0.7, 0.3]
    no, yes: [0.5, 0.5]
    no, no: [0.1, 0.9]
""")
FOUNDRY = symbpgm.loads("""
variables: {天气: [晴, 雨, 雪], 裂纹: [有, 无]}
conditionals:
  P(天气): [0.6, 0.3, 0.1]
  P(裂纹 | 天气): {晴: [0.1, 0.9], 雨: [0.2, 0.8], 雪: [0.5, 0.5]}
""")
SEASONS = symbpgm.loads("""
hmm:
  steps: 3
  hidden: {Temp: [hot, warm, cold]}
  observed: {Ice: [0, 1, 2]}
  initial: [0.5, 0.3, 0.2]
  transition: {hot: [0.6, 0.3, 0.1], warm: [0.3, 0.4, 0.3], cold: [0.1, 0.3, 0.6]}
  emission: {hot: [0.1, 0.2, 0.7], warm: [0.3, 0.5, 0.2], cold: [0.7, 0.2, 0.1]}
""")
CARRIERS = symbpgm.loads("""
variables: {Mother: [clear, carrier], Father: [clear, carrier], Genes: [0, 1, 2]}
conditionals:
  P(Mother): [0.8, 0.2]
  P(Father): [0.9, 0.1]
  P(Genes | Mother, Father):
    clear, clear: [1, 0, 0]
    clear, carrier: [0.5, 0.5, 0]
    carrier, clear: [0.5, 0.5, 0]
    carrier, carrier: [0.25, 0.5, 0.25]
""")
# By hand: P(BusDelay=yes) = 0.05 + 0.15 + 0.18 = 0.38, and P(Late=yes | Overslept=yes) = 0.38 * 0.9 + 0.62 * 0.7.
DELAY = COMMUTE, "P(BusDelay=yes)"
LATE = COMMUTE, "P(Late=yes | Overslept=yes)"
TRAFFIC = COMMUTE, "P(Traffic | BusDelay=yes)"
ODDS = COMMUTE, "P(Traffic=heavy | BusDelay=yes)/P(Traffic=light | BusDelay=yes)"
CRACK = FOUNDRY, "P(裂纹=有)"


@pytest.mark.parametrize(
    ("problem", "text", "true", "false"),
    [
        (DELAY, "The chance of {} is 0.38.", "a bus delay", "no bus delay"),
        (DELAY, "The chance of {} is 0.38.", "bus delays", "arriving on time"),
        (LATE, "P({} | O) = 0.776", "L", "~L"),
        (LATE, "P({}) = 0.776", "L | O", "O | L"),
        (LATE, "Let A = {}, C = overslept.\nP(A | C) = 0.38*0.9 + 0.62*0.7 = 0.776", "late", "bus delay"),
        ((COMMUTE, "P(BusDelay=yes | Traffic=jammed)"), "P(bus delay | {} traffic) = 0.9", "jammed", "heavy"),
        ((COMMUTE, "P(BusDelay=yes | Traffic=jammed)"), "P({}) = 0.9", "bus delay | evidence", "jammed | the delay"),
        (TRAFFIC, "{} = <0.132, 0.395, 0.474>", "P(Traffic | BusDelay)", "P(Traffic | Late)"),
        ((COMMUTE, "blanket(Traffic)"), "MB({}) = {{BusDelay}}", "Traffic", "Late"),
        (TRAFFIC, "{} 0.474, H 0.395, L 0.132", "J", "H"),
        (TRAFFIC, "({}) = (0.474, 0.395, 0.132)", "J, H, L", "L, H, J"),
        (TRAFFIC, "{} out of 38", "5, 15, 18", "18, 15, 5"),
        (TRAFFIC, "Traffic prior posterior\nlight .5 {}\nheavy .3 .395\njammed .2 .474", ".132", ".232"),
        (ODDS, "{} = 3 : 1", "heavy : light", "light : heavy"),
        ((COMMUTE, "blanket(Overslept)"), "the bus delay and {}", "being late", "the traffic"),
        ((COMMUTE, "blanket(Overslept)"), "{{BD, {}}}", "L", "T"),
        ((COMMUTE, "mpe(Late=no)"), "Overslept no BusDelay {} Traffic light", "no", "yes"),
        ((COMMUTE, "mpe(Late=no)"), "O=n, B=n, T={}", "l", "h"),
        ((COMMUTE, "moralize"), "BusDelay - Traffic, Late, {}\nOverslept - Late", "Overslept", "Traffic"),
        ((COMMUTE, "topological_order"), "Late: 6, BusDelay: {}, Traffic: 2, Overslept: 5", "3", "1"),
        ((COMMUTE, "blanket(Traffic)"), "BusDelay{}", "", "(?)"),
        (CRACK, "{}裂纹的概率为 0.17。", "有", "无"),
        (CRACK, "设 A 表示{}裂纹。\nP(A) = 0.06 + 0.06 + 0.05 = 0.17", "有", "无"),
        ((FOUNDRY, "P(裂纹=有 | 天气=雨)"), "下{}天有裂纹的概率是 0.2。", "雨", "雪"),
        ((SEASONS, "filter(2, 0)"), "({}) = (.211, .372, .417)", "H, W, C", "C, W, H"),
        ((SEASONS, "viterbi(2, 1, 0)"), "{}", "HWC", "CWH"),
        ((SEASONS, "filter(2, 0)"), "day {}: (.211, .372, .417)", "2", "1"),
        ((CARRIERS, "P(Mother=carrier)"), "The {} is a carrier with probability 0.2.", "mother", "father"),
        ((CARRIERS, "P(Genes)"), "0 - 0.855\n1 - {}\n2 - 0.005", "0.14", "0.41"),
    ],
)
def test_the_true_wording_is_accepted_and_the_false_one_is_not(problem, text, true, false):
    assert symbpgm.check(*problem, text.format(true)).accepted
    assert not symbpgm.check(*problem, text.format(false)).accepted


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        ((COMMUTE, "P(Late=yes)"), "P(T) = 0.5\nP(L) = 0.2*0.776 + 0.8*0.252 = 0.3568"),
        ((COMMUTE, "blanket(Overslept)"), "Late and the delay"),
        ((COMMUTE, "cpdag"), "The same as the DAG, but Traffic - BusDelay is undirected."),
        ((COMMUTE, "equivalence_class"), "There is 1 other DAG."),
        (ODDS, "light : heavy = 1 : 3"),
    ],
)
def test_a_right_answer_that_may_be_misread_is_not_called_wrong(problem, text):
    assert symbpgm.check(*problem, text).verdict != "incorrect"


def test_a_short_name_that_fits_two_long_ones_is_not_guessed():
    graph = symbpgm.loads("graph: [Alarm -> Late, Accident -> Traffic -> Late]")
    assert symbpgm.check(graph, "blanket(Late)", "Al, T").accepted
    assert not symbpgm.check(graph, "blanket(Late)", "A, T").accepted


@settings(max_examples=40)
@given(
    st.permutations(["light", "heavy", "jammed"]), st.permutations(["0.132", "0.395", "0.474"]), st.sampled_from([1, 3])
)
def test_abbreviating_the_labels_never_changes_whether_a_table_is_accepted(states, values, length):
    def table(labels):
        return ", ".join(f"{label}: {value}" for label, value in zip(labels, values, strict=True))

    is_right = dict(zip(states, values, strict=True)) == {"light": "0.132", "heavy": "0.395", "jammed": "0.474"}
    assert symbpgm.check(*TRAFFIC, table(state[:length].title() for state in states)).accepted == is_right


def test_the_right_values_under_reversed_conditionals_are_not_accepted():
    values = {"light": "5/38", "heavy": "15/38", "jammed": "18/38"}
    right = ", ".join(f"P(Traffic={state} | BusDelay=yes) = {value}" for state, value in values.items())
    turned = ", ".join(f"P(BusDelay=yes | Traffic={state}) = {value}" for state, value in values.items())
    assert symbpgm.check(*TRAFFIC, right).accepted
    assert not symbpgm.check(*TRAFFIC, turned).accepted
