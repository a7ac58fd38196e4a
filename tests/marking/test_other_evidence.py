"""After a yes or a no, a sentence on other evidence is held against the graph. networkx says which are true."""

import itertools

import networkx as nx
import pytest

import symbpgm

EDGES = [("C", "S"), ("C", "R"), ("S", "W"), ("R", "W"), ("W", "F")]
GRAPH = nx.DiGraph(EDGES)
MODEL = symbpgm.loads("graph: " + ", ".join(f"{tail} -> {head}" for tail, head in EDGES))
WORDINGS = [
    ("Given only {0} they would be independent.", "Given only {0} they would be dependent."),
    ("{0} alone would be enough.", "{0} alone would not be enough."),
    ("Conditioning on {0} instead would separate them.", "Conditioning on {0} instead would not separate them."),
    ("如果只给定 {0}，两者是独立的。", "如果只给定 {0}，两者不独立。"),
]


def is_accepted(question, answer):
    return symbpgm.check(MODEL, question, answer).accepted


@pytest.mark.parametrize(("says_separated", "says_connected"), WORDINGS)
def test_just_the_true_one_is_accepted(says_separated, says_connected):
    for one, other in [("S", "R"), ("C", "F"), ("C", "W")]:
        for observed, supposed in itertools.permutations(sorted(set(GRAPH) - {one, other}), 2):
            question = f"{one} _|_ {other} | {observed}"
            answer = "Yes. " if nx.is_d_separator(GRAPH, one, other, {observed}) else "No. "
            would_be = nx.is_d_separator(GRAPH, one, other, {supposed})
            assert is_accepted(question, answer + says_separated.format(supposed)) == would_be
            assert is_accepted(question, answer + says_connected.format(supposed)) != would_be


@pytest.mark.parametrize(
    ("question", "text", "true", "false"),
    [
        ("S _|_ R | C, W", "No. Without W they would be {}.", "independent", "dependent"),
        ("S _|_ R | C", "Yes. If F were also observed they would be {}.", "dependent", "independent"),
        ("S _|_ R | C", "Yes. Marginally they are {}.", "dependent", "independent"),
        ("S _|_ R | C", "独立。如果什么都不观测，S 和 R {}。", "不独立", "也是独立的"),
        ("S _|_ R | C", "Yes. Likewise C and F are independent given {}.", "W", "S"),
        ("S _|_ R | C, W", "No. Observing {} instead of W would do the same.", "F", "C"),
    ],
)
def test_evidence_may_be_added_replaced_or_taken_away(question, text, true, false):
    assert is_accepted(question, text.format(true))
    assert not is_accepted(question, text.format(false))


def test_it_does_not_save_a_wrong_answer():
    verdict = symbpgm.check(MODEL, "S _|_ R | C, W", "Yes. Given only C they are independent.")
    assert verdict.verdict == "incorrect"
