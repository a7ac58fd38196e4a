"""`check`, and the assertion for notebooks and test suites."""

import contextlib
import numbers
import re
from collections.abc import Collection, Mapping
from fractions import Fraction

import sympy

from symbpgm.exact.numbers import rational, sympy_text
from symbpgm.exact.rounding import Rounding
from symbpgm.formats.own_yaml import as_data
from symbpgm.learning.data import Source
from symbpgm.marking.asked import read_requirement
from symbpgm.marking.judging import as_the_key, mark
from symbpgm.marking.verdict import Verdict
from symbpgm.model.model import Model
from symbpgm.notation.names import is_word, quoted
from symbpgm.questions.asking import Order, ask
from symbpgm.questions.question import Question
from symbpgm.support.lazy import nx
from symbpgm.support.limits import DEFAULT, Limits

# A float that was computed is right if it is off by no more than floating point explains.
_FLOAT_NOISE = Rounding("relative", Fraction(1, 10**9))


def check(
    model: Model,
    question: str,
    answer: object,
    *,
    order: Order = None,
    method: str | None = None,
    data: Source | None = None,
    rounding: str | None = None,
    reveal: bool = False,
    limits: Limits = DEFAULT,
    require: str | None = None,
    hint: bool = False,
    counts: str | None = None,
) -> Verdict:
    """The verdict on an answer, which is text, a number, a sympy value, a networkx graph, or a list, set or dict of those.

    `rounding` is "exact", "3 decimals", "3 significant digits", "3 decimals truncated" or "tolerance 0.001".
    `require` is "reason" or "work", and makes the argument part of the answer. `hint` adds the next step to the feedback.

    >>> import symbpgm
    >>> check(symbpgm.load("burglary"), "P(B=t | J=t, M=t)", "0.00059").diagnoses
    ['not-normalized']
    """
    rule = Rounding.read(rounding)
    read_requirement(require)
    asked = ask(model, question, order, method, limits, data, counts)
    if not require and not isinstance(answer, str) and _is_value_of(asked, answer):
        verdict = as_the_key(asked)
        verdict._reveal = reveal
        return verdict
    text = as_text(answer, model)
    verdict = mark(asked, text, rule, require)
    computed = not isinstance(answer, str) and rule.kind != "exact" and re.search(r"\.[0-9]{12}", text)
    if computed and not verdict.accepted:
        lenient = mark(asked, text, _FLOAT_NOISE, require)
        if lenient.accepted:
            verdict = lenient
    verdict._reveal = reveal
    if hint and not verdict.accepted:
        from symbpgm.marking.hints import hint_for

        verdict._hint = hint_for(asked, text)
    return verdict


def _is_value_of(question: Question, answer: object) -> bool:
    """Some of our own values, such as a junction tree's, are in no form that a student would type."""
    if isinstance(answer, Model) and isinstance(question.answer.value, Model):
        return as_data(answer) == as_data(question.answer.value)
    with contextlib.suppress(ValueError):  # from arrays inside it
        return type(answer) is type(question.answer.value) and bool(answer == question.answer.value)
    return False


def assert_correct(
    model: Model,
    question: str,
    answer: object,
    *,
    order: Order = None,
    method: str | None = None,
    data: Source | None = None,
    rounding: str | None = None,
    lang: str = "en",
    require: str | None = None,
    counts: str | None = None,
) -> None:
    """Raise an AssertionError with the feedback unless the answer is accepted. Nothing in it gives the answer away."""
    __tracebackhide__ = True
    # Only text is kept, so that a traceback with its local variables shows no solution.
    outcome = check(
        model,
        question,
        answer,
        order=order,
        method=method,
        data=data,
        rounding=rounding,
        require=require,
        counts=counts,
    ).to_dict(lang=lang)
    if outcome["verdict"] not in ("correct", "rounded"):
        raise AssertionError(outcome["feedback"])


def as_text(answer: object, model: Model, nested: bool = False) -> str:
    """A Python value as a student would have typed it."""
    if hasattr(answer, "tolist"):
        answer = answer.tolist()
    if answer is None:
        return ""
    if isinstance(answer, str):
        return quoted(answer) if nested and _needs_quotes(answer, model) else answer
    if isinstance(answer, bool | sympy.logic.boolalg.BooleanAtom):
        return "yes" if answer else "no"
    if isinstance(answer, sympy.Expr):
        return repr(float(answer)) if answer.is_Float else sympy_text(answer)
    if isinstance(answer, numbers.Rational):
        return sympy_text(rational(Fraction(int(answer.numerator), int(answer.denominator))))
    if isinstance(answer, nx.Graph):
        sign = " -> " if answer.is_directed() else " -- "
        return ", ".join(sign.join(as_text(end, model, nested=True) for end in edge) for edge in answer.edges()) or "{}"
    if isinstance(answer, Mapping):
        return "; ".join(
            f"{as_text(key, model, nested=True)}: {as_text(value, model, nested=True)}" for key, value in answer.items()
        )
    if isinstance(answer, Collection):
        items = [as_text(item, model, nested=True) for item in answer]
        inside = ", ".join(sorted(items) if isinstance(answer, set | frozenset) else items)
        if nested:
            return f"({inside})"
        return inside or "{}"
    return str(answer)


def _needs_quotes(text: str, model: Model) -> bool:
    is_name = text in model.variables or any(text in states for states in model.variables.values())
    return is_name and not is_word(text) and not re.fullmatch(r"-?[0-9.]+", text)
