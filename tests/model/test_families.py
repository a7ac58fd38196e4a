"""What is refused in models with families, plates and matrices, and in the observations of them."""

import pytest
from every_question import CALLS, DIE, HEIGHTS, LINEAR, MIXTURE, PRECISION, RING, TOSSES, WALK, model

import symbpgm
from symbpgm.formats import own_yaml


@pytest.mark.parametrize("name", [CALLS, DIE, HEIGHTS, MIXTURE, PRECISION, LINEAR, WALK, "coin", "tracking"])
def test_a_model_is_saved_as_it_was_given(name):
    written = own_yaml.write(model(name))
    assert own_yaml.write(symbpgm.loads(written)) == written
    assert str(symbpgm.solve(symbpgm.loads(written), "factorization")) == str(
        symbpgm.solve(model(name), "factorization")
    )


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (CALLS.replace("gamma(3, 2)", "gamma(3, -2)"), "rate of gamma must be positive"),
        (CALLS.replace("x_i: natural", "x_i: real"), "declare x_i as natural"),
        (CALLS.replace("{i: n}", "{j: n}"), "plate j is empty"),
        (DIE.replace("simplex(3)", "simplex(2)"), "simplex"),
        (PRECISION.replace("[2, -1, 0]", "[0, -1, 0]"), "not positive definite"),
        (WALK.replace("[1, 3]", "[[[1, 0]], 3]"), "C is 1 by 2"),
    ],
)
def test_a_bad_model_is_refused_with_its_cause(source, cause):
    with pytest.raises(symbpgm.SymbpgmError, match=cause):
        symbpgm.loads(source)


@pytest.mark.parametrize(
    ("name", "question", "cause"),
    [
        (CALLS, "posterior(rate | x=(2, -1))", "outside the support"),
        (CALLS, "posterior(rate | x=(2, 1.5))", "outside the support"),
        (CALLS, "P(x=(2, 99999999999))", "limit"),
        (CALLS, "mle(rate | x=(2, 1))", "ask mode"),
        (CALLS.replace("{i: n}", "{i: 3}"), "posterior(rate | x=(2, 1))", "has 3 observations"),
        (CALLS, "Z", "model with plates"),
        (TOSSES, "mle(p)", "needs observations"),
        (TOSSES, "kl(normal(0, 1); poisson(1))", "one family"),
        (HEIGHTS, "mle(sigma | x=(2, 2))", "no maximum"),
        (HEIGHTS.replace("sigma: positive", "sigma: real"), "mle(sigma | x=(1, 2))", "Declare it as positive"),
        (MIXTURE, "em(x=(1, 1); steps=2)", "shrunk to one point"),
        (WALK, "predict(x99999 | 1)", "at most 5,000 steps"),
        ("tracking", "smooth(1, 2)", "which state"),
        (RING.replace("[1/2, 0, 1/2, 0]", "[0, 0, 0, 1]"), "period", "never leaves"),
        ("umbrella", "particles(t, f; 0.1, 0.2 | t)", "takes 4 uniform numbers"),
        ("four-friends", "acceptance(A=0 -> A=1)", "needs a value for B"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(name, question, cause):
    with pytest.raises(symbpgm.SymbpgmError, match=cause):
        symbpgm.solve(model(name), question)


def test_measurements_are_read_as_people_save_them(tmp_path):
    path = tmp_path / "heights.csv"
    path.write_text("\ufeffname;X\r\nAda;1,5\r\nBo;−2\r\nCy;NA\r\nDi;3.5e0\r\n", encoding="utf-8")
    with pytest.warns(symbpgm.SymbpgmWarning, match="ignored: name"):
        assert symbpgm.solve(model(HEIGHTS), "mle(mu)", data=path).value == 1
    with pytest.raises(symbpgm.SymbpgmError, match=r"data:2.*a number"):
        symbpgm.solve(model(HEIGHTS), "mle(mu)", data=[{"x": 1}, {"x": "tall"}])
