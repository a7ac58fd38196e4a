import contextlib
import re
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, Symbol, exp, sqrt

from symbpgm.notation import events, normalize, tree
from symbpgm.notation.names import Vocabulary
from symbpgm.notation.parser import Parser
from symbpgm.notation.printing import text
from symbpgm.notation.values import to_sympy
from symbpgm.support.errors import SymbpgmError

NAMES = {name: Symbol(name) for name in ("p", "lambda", "beta", "W11", "I")}
p, lam, beta, w, i = NAMES.values()
VOCABULARY = Vocabulary({"A": ("t", "f"), "dog-out": ("<5", "a b")}, NAMES, ("phi1",))
A = tree.Var("A", lower=True)
leaves = st.sampled_from(
    [
        tree.Number("2"),
        tree.Number("0.25"),
        *map(tree.Parameter, NAMES),
        tree.Probability((A,), (tree.Is("dog-out", "<5"),)),
        tree.Probability((tree.Or((tree.Is("A", "t"), tree.Not(tree.Is("dog-out", "a b")))),), (), "P̃"),
        tree.Apply("phi1", (A,)),
    ]
)


def compounds(inner):
    pairs = st.tuples(inner, inner)
    return st.one_of(
        pairs.map(tree.Add),
        st.builds(tree.Product, pairs, st.booleans()),
        st.builds(tree.Quotient, inner, inner),
        st.builds(tree.Power, inner, inner),
        inner.map(tree.Negative),
        inner.map(lambda body: tree.Sum((A,), body)),
        inner.map(lambda argument: tree.Call("sigmoid", argument)),
    )


def value(source):
    return to_sympy(Parser(source, VOCABULARY, commas="either").whole(), VOCABULARY)


@settings(max_examples=400)
@given(st.recursive(leaves, compounds, max_leaves=6))
def test_printed_formulas_read_back(node):
    assert flat(Parser(text(node), VOCABULARY, work=True).whole()) == flat(node)


def flat(node):
    """The tree with sums, products and quotients as lists, since a + b + c and a b/c do not show how they were grouped."""

    def factors(part, power):
        if isinstance(part, tree.Product):
            return [item for factor in part.factors for item in factors(factor, power)]
        if isinstance(part, tree.Quotient):
            return factors(part.numerator, power) + factors(part.denominator, -power)
        return [(flat(part), power)]

    def terms(part):
        return [item for term in part.terms for item in terms(term)] if isinstance(part, tree.Add) else [flat(part)]

    if isinstance(node, tree.Add):
        return tree.Add, terms(node)
    if isinstance(node, tree.Product | tree.Quotient):
        return factors(node, 1)
    return (type(node), [flat(child) for child in node.children()]) if list(node.children()) else node


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("28.4%", Rational(284, 1000)),
        ("0,25", Rational(1, 4)),
        ("7,201,840", 7201840),
        ("1.5e-3", Rational(3, 2000)),
        ("2×10⁻²", Rational(1, 50)),
        ("10²", 100),
        ("-p^2", -(p**2)),
        ("2^3**2", 512),
        ("3p²(1−p)", 3 * p**2 * (1 - p)),
        ("λβ^2", lam * beta**2),
        ("I(1-lambda)", i * (1 - lam)),
        ("（１＋λ）／２", (1 + lam) / 2),
        (r"$\dfrac{\lambda\beta}{\left(1+W_{11}\right)}$", lam * beta / (1 + w)),
        (r"\frac12 \cdot \sqrt{2}", sqrt(2) / 2),
        ("σ(W₁₁)", 1 / (1 + exp(-w))),
        ("2e^{-p}", 2 * exp(-p)),
        ("½p", p / 2),
    ],
)
def test_what_students_type(source, wanted):
    assert value(source) == wanted


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("1/2p", "ambiguous"),
        ("e^2p", "ambiguous"),
        ("1,234", "ambiguous"),
        ("1 1/2", "side by side"),
        ("1½", "side by side"),
        (r"1\frac{1}{2}", "side by side"),
        ("1_1", "not expected"),
        ("sqrt(-1)", "real"),
        ("1/((p+1)^2 - p^2 - 2p - 1)", "zero"),
        ("9^9^9^9", "limit"),
        ("exp(exp(exp(100)))", "limit"),
        ("exp(p + 10^9 log(9))", "limit"),
        ("(p + beta + I + 1)^999", "limit"),
        ("(" * 5000, "nested"),
        ("-" * 5000 + "1", "nested"),
        ("1" + "/2" * 5000, "nested"),
        ("1+" * 500_000, "characters"),
    ],
    ids=lambda item: item[:20],
)
def test_what_is_refused(source, cause):
    with pytest.raises(SymbpgmError, match=cause):
        value(source)


@settings(max_examples=500)
@given(st.text("0129.,%ep()[]{}+-*/^_|= PAΣ√²\\\"'λ", max_size=14) | st.text(max_size=8))
def test_any_text_gives_a_value_or_our_own_error(source):
    with contextlib.suppress(SymbpgmError):
        assert isinstance(Parser(source, VOCABULARY, work=True).whole(), tree.Node)
        assert value(source).is_real is not False or value(source).is_infinite


PIECES = [
    "A",
    "a",
    "A=t",
    "A = f",
    "A=T",
    '"dog-out"',
    '"dog-out"="<5"',
    "not ",
    " or ",
    ",",
    "|",
    "=",
    "'",
    " ",
    "&",
    "$",
    "{,}",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=5))
def test_the_shortcuts_for_plain_text_change_nothing(pieces):
    def outcome():
        try:
            return Parser(f"P({''.join(pieces)})", VOCABULARY, work=True).whole()
        except SymbpgmError as error:
            return str(error)

    with (
        mock.patch.object(events, "_PLAIN", re.compile("(?!)")),
        mock.patch.object(normalize, "_MARKUP", re.compile("")),
    ):
        slowly = outcome()
    assert outcome() == slowly
