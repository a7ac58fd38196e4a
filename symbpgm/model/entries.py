"""One entry of a table, from text or from a Python or sympy number."""

import math
import numbers
from collections.abc import Collection, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

import sympy
from sympy import Expr

from symbpgm.exact.numbers import number, rational
from symbpgm.notation import tree
from symbpgm.notation.names import Vocabulary
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node
from symbpgm.notation.values import NoValue, from_sympy, operate, to_sympy
from symbpgm.support.errors import SymbpgmError, clipped

# A longer number goes through the parser, which checks its size.
_SHORT_TEXT = 1000


class Entry(NamedTuple):
    value: Expr
    written: Node

    @property
    def notation(self) -> set[str]:
        """Whether the author used decimals or fractions here."""
        parts = list(self.written.walk())
        if any(isinstance(part, tree.Number) and not part.text.isdigit() for part in parts):
            return {"decimals"}
        if any(isinstance(part, tree.Quotient) and isinstance(part.denominator, tree.Number) for part in parts):
            return {"fractions"}
        return set()


def read_entry(given: object, vocabulary: Vocabulary, variables: Collection[str] = ()) -> Entry:
    """The entry, which may mention the declared parameters and the given variables."""
    if isinstance(given, sympy.Expr):
        return _from_sympy(given, vocabulary, variables)
    if isinstance(given, numbers.Rational) and not isinstance(given, bool):
        value = rational(Fraction(int(given.numerator), int(given.denominator)))
        return Entry(value, from_sympy(value))
    if isinstance(given, numbers.Real | Decimal) and not isinstance(given, bool) and math.isfinite(given):
        given = str(given)
    if not isinstance(given, str):
        found = "a list or a table" if isinstance(given, list | dict) else clipped(repr(given))
        raise SymbpgmError(f"expected a number or a formula, but found {found}.")
    if len(given) < _SHORT_TEXT and (plain := number(given)) is not None:
        return Entry(rational(plain), from_sympy(rational(plain), decimals="/" not in given))
    node = Parser(given, vocabulary, values=variables, commas="either").whole()
    try:
        value = to_sympy(node, vocabulary)
    except NoValue as problem:
        raise problem.at(given) from None
    if value.has(sympy.oo, -sympy.oo):
        raise SymbpgmError("an entry cannot be infinite.")
    return Entry(value, from_sympy(value, decimals=True) if isinstance(node, tree.Number) else node)


def _from_sympy(given: Expr, vocabulary: Vocabulary, variables: Collection[str]) -> Entry:
    floats = given.atoms(sympy.Float)
    changes = {part: rational(Fraction(repr(float(part)))) for part in floats}
    for symbol in given.free_symbols:
        if symbol.name not in vocabulary.parameters and symbol.name not in variables:
            raise SymbpgmError(f"the symbol '{symbol.name}' is not declared. Give its kind under parameters.")
        changes[symbol] = vocabulary.parameters.get(symbol.name, sympy.Symbol(symbol.name))
    value = given.xreplace(changes)
    if value.has(sympy.I, sympy.oo, -sympy.oo, sympy.zoo, sympy.nan):
        raise SymbpgmError(f"an entry must be a finite real number, and {value} is not.")
    return Entry(value, from_sympy(value, decimals=bool(floats)))


def evaluated(value: Expr, states: Mapping[str, str]) -> Expr:
    """A formula with numeric states put in for its variables.

    It is rebuilt through the size checks, since 9^(x^9) is small only until x has a value.
    """
    if value.is_Symbol and value.name in states:
        if (found := number(states[value.name])) is None:
            raise SymbpgmError(
                f"a formula needs numeric states, and {value.name} has the state '{states[value.name]}'."
            )
        return rational(found)
    if value.is_Atom:
        return value
    parts = [evaluated(part, states) for part in value.args]
    if value.is_Pow:
        return operate(tree.Power(tree.ONE, tree.ONE), parts)
    if isinstance(value, sympy.exp | sympy.log):
        return operate(tree.Call(type(value).__name__, tree.ONE), parts)
    return value.func(*parts)
