"""A symbolic answer at a point."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import sympy
from sympy import Expr, Symbol

from symbpgm.answers.base import Native
from symbpgm.answers.nested import Nested
from symbpgm.exact.intervals import sign_at
from symbpgm.model.entries import read_entry
from symbpgm.model.model import Model
from symbpgm.notation.names import Index
from symbpgm.notation.printing import text
from symbpgm.notation.values import from_sympy
from symbpgm.questions.question import Question
from symbpgm.support.errors import SymbpgmError, clipped, listed, unknown


def _changed(value: Native, change: Callable[[Expr], Expr]) -> Native:
    if isinstance(value, dict):
        return {key: _changed(each, change) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_changed(each, change) for each in value)
    return change(value) if isinstance(value, Expr) else value


def _symbols_in(value: Native) -> set[Symbol]:
    found: set[Symbol] = set()
    _changed(value, lambda formula: found.update(formula.free_symbols))
    return found


def value_at(question: Question, values: Mapping[str | Symbol, object], derivative: str | None) -> Native:
    if not isinstance(values, Mapping):
        raise SymbpgmError(
            f"the point is a dict from symbols to values, such as {{'p': '1/2'}}, not {clipped(repr(values))}."
        )
    model, answer = question.model, question.answer
    own = set() if isinstance(answer, Nested) else _symbols_in(answer.value)
    symbols = {**model.parameters, **{each.name: each for each in own}}
    names = Index(symbols)

    def symbol(name: str | Symbol) -> Symbol:
        if (found := names.find(str(name))) is None:
            raise SymbpgmError(unknown("symbol", str(name), symbols))
        return symbols[found]

    point = {symbol(name): read_entry(given, model.vocabulary).value for name, given in values.items()}
    by = None if derivative is None else symbol(derivative)
    _require_allowed(point, model)
    if isinstance(answer, Nested):
        needed = answer.posterior.symbols
        if missing := [
            name for name, each in symbols.items() if each in needed and not point.get(each, each).is_Rational
        ]:
            raise SymbpgmError(
                f"so large an answer needs a rational number for each of its parameters, such as {listed(missing)}."
            )
        return answer.keyed(answer.posterior.at(point, by))
    if not own and by is None and point:
        # A policy or a model depends on the parameters, and is no formula in them.
        return _solved_at(question, point)
    for condition in question.conditions():
        if condition.xreplace(point) == sympy.false:
            raise SymbpgmError(f"the answer holds only where {text(from_sympy(condition))}.")
    if by is not None:
        return _changed(answer.value, lambda formula: _slope(formula, by, point))
    try:
        return _changed(answer.value, lambda formula: _put_in(formula, point))
    except SymbpgmError:
        if not own <= set(model.parameters.values()):
            raise
        # The formula of an entropy has 0 log 0 where an entry is 0, and yet the entropy has a value.
        return _solved_at(question, point)


def _solved_at(question: Question, point: Mapping[Symbol, Expr]) -> Native:
    return replace(question, setup=replace(question.setup, model=question.model.subs(dict(point)))).answer.value


def _slope(formula: Expr, by: Symbol, point: Mapping[Symbol, Expr]) -> Expr:
    """Where two cases meet there may be a corner, at which sympy would give the mean of the two slopes."""
    slope = formula.diff(by)
    for jump in slope.atoms(sympy.Heaviside, sympy.sign):
        if sympy.expand(jump.args[0].xreplace(dict(point))) == 0:
            raise SymbpgmError("two cases of the answer meet there, so it has no one derivative. Ask on either side.")
    return _put_in(slope, point)


def _require_allowed(point: Mapping[Symbol, Expr], model: Model) -> None:
    for symbol, value in point.items():
        if not value.free_symbols and not model.domain.admits(symbol, value):
            raise SymbpgmError(f"{symbol} is declared as '{model.domain.kind(symbol)}', so it cannot be {value}.")
    for bound in model.domain.constraints:
        value = bound.xreplace(dict(point))
        if not value.free_symbols and sign_at(value) == -1:
            raise SymbpgmError(f"these values make the entry {bound} negative.")


def _put_in(formula: Expr, point: Mapping[Symbol, Expr]) -> Expr:
    value = formula.xreplace(dict(point))
    if value.has(sympy.nan, sympy.zoo):
        raise SymbpgmError("the answer is undefined there: it divides by zero.")
    return value
