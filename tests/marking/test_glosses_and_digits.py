"""Names that are defined after their use, and values whose digits could mislead."""

import pytest

import symbpgm

TOTAL = "p*s + (1-c)*(1-p)"


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        (f"P(D=yes | T=pos) = p*s/k\nk = {TOTAL}", "correct"),
        (f"P(D=yes | T=pos) = p*s/d\nd = {TOTAL}", "correct"),
        (f"p*s/k, where k = {TOTAL}", "correct"),
        ("P(D=yes | T=pos) = u/k, where k = u + w, u = p*s and w = (1-c)*(1-p)", "correct"),
        ("P(D=yes | T=pos) = p*s/k\nk = p*s + c*(1-p)", "incorrect"),
    ],
)
def test_a_name_may_be_defined_after_the_result(answer, verdict):
    assert symbpgm.check(symbpgm.load("diagnostic-test"), "P(D=yes | T=pos)", answer).verdict == verdict


@pytest.mark.parametrize(("top", "verdict"), [("0.09", "correct"), ("0.12", "incorrect")])
def test_a_later_definition_is_not_the_result(top, verdict):
    answer = f"P(R=t | S=t) = {top}/d\nd = 0.3"
    assert symbpgm.check(symbpgm.load("sprinkler"), "P(R=t | S=t)", answer).verdict == verdict


def test_names_that_define_each_other_are_not_accepted():
    answer = "P(R=t | S=t) = u\nu = k\nk = u"
    assert not symbpgm.check(symbpgm.load("sprinkler"), "P(R=t | S=t)", answer).accepted


@pytest.mark.parametrize(("spread", "is_right"), [("0.866^2", True), ("0.87²", True), ("0.75^2", False)])
def test_a_rounded_deviation_may_be_squared(spread, is_right):
    model = symbpgm.build(kalman={"prior": [1, 2], "transition": [1, 1], "emission": [1, 1]})
    assert symbpgm.check(model, "filter(4)", f"N(3.25, {spread})").accepted == is_right


def test_one_digit_that_is_exactly_a_mistake_is_named_so():
    coin = symbpgm.load("coin").subs({"a": 1, "b": 1})
    verdict = symbpgm.check(coin, "mode(theta | x=(1, 1, 1, 1, 1, 0, 0, 0))", "0.6")  # the mode is 5/8, the mean 3/5
    assert set(verdict.diagnoses) == {"too-few-digits", "mean-for-mode"}
