"""The commonest question and the commonest answer skip the parser and the reader, and must come to the same."""

import every_question
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symbpgm
from symbpgm.exact.rounding import Rounding
from symbpgm.marking.one_claim import on_a_bare_number
from symbpgm.marking.whole_texts import mark_text
from symbpgm.notation.names import Vocabulary
from symbpgm.notation.parser import Parser
from symbpgm.notation.plain_terms import plain_probability

VARIABLES = {"A": ("t", "f"), "a": ("f", "t"), "not": ("or", "1"), "x, y": ("<5", "a=b"), "do": ("0", "x, y")}
WORDS = [*VARIABLES, *{state: None for states in VARIABLES.values() for state in states}, "B"]
spelled = st.sampled_from([*WORDS, *(f'"{word}"' for word in WORDS)])
declared = st.sampled_from([f'"{name}"="{state}"' for name, states in VARIABLES.items() for state in states])
any_words = st.lists(spelled, min_size=1, max_size=2).map("=".join)
events = st.lists(declared | st.sampled_from(["A", "a", "A=t"]) | any_words, min_size=1, max_size=3)


@settings(max_examples=300)
@given(st.lists(events.map(", ".join), min_size=1, max_size=2).map(" | ".join))
def test_a_plain_probability_is_what_the_parser_reads(inside):
    vocabulary = Vocabulary(VARIABLES)
    if (term := plain_probability(f"P({inside})", vocabulary)) is not None:
        parser = Parser(f"({inside})", vocabulary)
        assert parser.probability() == term
        assert parser.done()


def test_a_number_that_two_states_share_picks_neither():
    model = symbpgm.build(variables={"a": ["007", "7"]}, factors={"f(a)": [1, 3]})
    assert symbpgm.solve(model, "P(a=7)").value * 4 == 3
    with pytest.raises(symbpgm.SymbpgmError, match="state"):
        symbpgm.solve(model, "P(a=7.0)")


def test_awkward_names_take_the_short_way_too():
    term = plain_probability('P("x, y"="a=b" | a, do="x, y")', Vocabulary(VARIABLES))
    assert (term.events[0].state, term.given[1].state) == ("a=b", "x, y")


@pytest.mark.parametrize(
    ("name", "question"),
    [("burglary", "P(B=t | J=t, M=t)"), ("student", "parameters"), ("four-friends", "Z"), ("ising", "P(s1=1)")],
)
@pytest.mark.parametrize(
    "number", ["0.284", "0.28", "0.3", "0.716", "0.00059", "15", "015", "47", "1/2", "7201840", "0"]
)
def test_a_bare_number_gets_the_verdict_of_the_whole_reader(name, question, number):
    asked = symbpgm.solve(every_question.model(name), question)._question
    short = on_a_bare_number(asked, number, Rounding())
    assert short.to_dict() == mark_text(asked, number, Rounding(), None).to_dict()
