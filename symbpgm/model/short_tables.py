"""Conditionals that are given in short: a noisy-OR, and a function of the parents."""

import itertools
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

import sympy
from sympy import Expr

from symbpgm.exact.numbers import sympy_text
from symbpgm.model.cells import Cells
from symbpgm.model.conditionals import TableConditional
from symbpgm.model.entries import evaluated
from symbpgm.model.factor import Factor, state_number
from symbpgm.model.happening import holds
from symbpgm.notation import tree
from symbpgm.notation.events import find_state
from symbpgm.notation.names import Vocabulary, Words, true_and_false
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node
from symbpgm.notation.values import NoValue, to_sympy
from symbpgm.support.errors import SymbpgmError, listed

NOISY_OR = re.compile(r"\s*noisy[_-]?or\s*(?=\()", re.I)
EQUALS = re.compile(r"\s*equals\s*(?=\()")
_LOGICAL = re.compile(r"\b(?:and|x?or|not|AND|X?OR|NOT)\b|[&∧∨⊕¬~!<>≤≥=≠且或]")


def true_state(name: str, states: Words) -> str:
    truth = true_and_false(states)
    if truth is None:
        raise SymbpgmError(f"{name} must be true or false here, with states such as t and f, yes and no, or 1 and 0.")
    return truth[0]


def _parent_rows(variables: Mapping[str, Words]) -> list[dict[str, str]]:
    *parents, _ = variables
    return [dict(zip(parents, row, strict=True)) for row in itertools.product(*(variables[name] for name in parents))]


def _shape(variables: Mapping[str, Words]) -> list[int]:
    return [len(states) for states in variables.values()]


@dataclass(frozen=True, eq=False, repr=False)
class NoisyOr(TableConditional):
    """The child is false only if the leak and each parent that is true all fail to cause it."""

    strengths: tuple[Expr, ...]
    """Each parent's chance to cause it alone, before the leak."""
    leak: Expr

    @classmethod
    def of(cls, bare: Factor, strengths: tuple[Expr, ...], leak: Expr) -> Self:
        true = {name: true_state(name, states) for name, states in bare.variables.items()}
        entries = []
        for row in _parent_rows(bare.variables):
            causes = (chance for name, chance in zip(row, strengths, strict=True) if row[name] == true[name])
            all_fail = math.prod((1 - chance for chance in causes), start=1 - leak)
            entries += [
                1 - all_fail if state == true[bare.scope[-1]] else all_fail for state in bare.variables[bare.scope[-1]]
            ]
        return cls(bare.name, bare.variables, Cells.of(entries, _shape(bare.variables)), strengths, leak)

    def mapped(self, change: Callable[[Expr], Expr]) -> Self:
        return self.of(self, tuple(map(change, self.strengths)), change(self.leak))


@dataclass(frozen=True, eq=False, repr=False)
class Deterministic(TableConditional):
    """The child is a function of its parents."""

    formula: Node
    """An event, for a child that is true or false, or else a number."""
    source: str

    def mapped(self, change: Callable[[Expr], Expr]) -> Self:
        return self


def read_noisy_or(source: str, bare: Factor, vocabulary: Vocabulary) -> tuple[list[Node], Node]:
    """The strengths and the leak of `noisy_or(0.4, 0.8; leak=0.01)`."""
    parser = Parser(source, vocabulary)
    parser.match(NOISY_OR)
    parser.expect("(")
    strengths = []
    while not parser.peek(")", ";", "leak"):
        strengths.append(parser.expression())
        if not parser.take(","):
            break
    leak: Node = tree.ZERO
    if parser.take(";") or parser.peek("leak"):
        parser.expect("leak")
        parser.expect("=")
        leak = parser.expression()
    parser.expect(")")
    parser.finish()
    if len(strengths) != len(bare.parents):
        raise SymbpgmError(
            f"noisy_or takes one chance for each of the {len(bare.parents)} parents, and has {len(strengths)}. "
            "Write the leak after a semicolon, as in noisy_or(0.4, 0.8; leak=0.01)."
        )
    return strengths, leak


def read_equals(source: str, bare: Factor, vocabulary: Vocabulary) -> Deterministic:
    """`equals(Cold or Flu)`, or `equals(a + b)`."""
    child = bare.scope[-1]
    parser = Parser(source, vocabulary)
    parser.match(EQUALS)
    parser.expect("(")
    is_an_event = _LOGICAL.search(re.sub(r'"[^"]*"', "", parser.text))
    formula = parser.condition() if is_an_event else parser.of_variables()
    parser.expect(")")
    parser.finish()
    if strangers := [name for name in tree.mentioned(formula) if name not in bare.parents]:
        raise SymbpgmError(f"the formula has {listed(strangers)}, which must then be listed after the bar.")
    state_at = _truth_at if is_an_event else _value_at
    entries = []
    for row in _parent_rows(bare.variables):
        found = state_at(formula, row, bare)
        entries += [sympy.Integer(state == found) for state in bare.variables[child]]
    return Deterministic(bare.name, bare.variables, Cells.of(entries, _shape(bare.variables)), formula, source.strip())


def _truth_at(event: Node, row: Mapping[str, str], bare: Factor) -> str:
    child = bare.scope[-1]
    true = true_state(child, bare.variables[child])
    (false,) = set(bare.variables[child]) - {true}
    return true if holds(event, row) else false


def _value_at(formula: Node, row: Mapping[str, str], bare: Factor) -> str:
    child = bare.scope[-1]
    states = bare.variables[child]
    where = ", ".join(f"{name}={state}" for name, state in row.items())
    if isinstance(formula, tree.Var):
        truth = true_and_false(bare.variables[formula.name])
        value = row[formula.name]
        found = find_state(value, states) or (truth and find_state("true" if value == truth[0] else "false", states))
    else:
        if any(isinstance(part, tree.Parameter) for part in formula.walk()):
            raise SymbpgmError("the formula of equals cannot hold a parameter.")
        try:
            result = evaluated(to_sympy(formula, Vocabulary()), row)
        except NoValue as problem:
            raise SymbpgmError(f"at {where}: {problem}") from None
        value = sympy_text(result)
        found = next((state for state in states if state_number(state) == result), None)
    if not found:
        raise SymbpgmError(f"at {where} the formula gives {value}, and {child} has no such state.")
    return found
