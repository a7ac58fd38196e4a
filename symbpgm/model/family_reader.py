"""Reading a member of a family, such as `beta(a, b)`, and seeing that it suits its variable."""

import re
from collections.abc import Mapping

import sympy
from sympy import Expr

from symbpgm.exact.domain import Domain
from symbpgm.exact.sign import sign
from symbpgm.model.families import FAMILIES, Family, Member, components
from symbpgm.notation.names import Words, true_and_false
from symbpgm.notation.parser import Parser
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node
from symbpgm.notation.values import NoValue, from_sympy, to_sympy
from symbpgm.support.errors import SymbpgmError, listed

_NAME = re.compile(rf"\s*((?i:{'|'.join(FAMILIES)})|N)\s*(?=\()")
_LARGEST_COUNT = 1_000
_DECLARED_AS = {
    "binary": "with the states [0, 1]",
    "counts": "with the states 0..n",
    "states": "with a state for each probability",
    "natural": "as natural",
    "real": "as real",
    "positive": "as positive",
    "unit": "as interval(0, 1)",
    "interval": "as real, positive or an interval",
    "simplex": "as simplex(k), where k is the number of its parameters",
}


def family_in(source: object) -> Family | None:
    """The family with which a text opens."""
    found = _NAME.match(source) if isinstance(source, str) else None
    return FAMILIES["normal" if found[1] == "N" else found[1].lower()] if found else None


def read_member(parser: Parser, simplexes: Mapping[str, int]) -> tuple[Member, list[Node]]:
    """The member, and its parameters as they were written."""
    family = family_in(parser.text[parser.skip() :])
    if family is None:
        raise SymbpgmError(f"expected a family with its parameters, as in normal(0, 1). They are {listed(FAMILIES)}.")
    parser.match(_NAME)
    parser.expect("(")
    start = parser.skip()
    written = parser.separated(parser.expression)
    parser.expect(")")
    try:
        parameters = tuple(to_sympy(node, parser.vocabulary) for node in written)
    except NoValue as problem:
        parser.fail(problem.reason, start)
    vectors = [symbol.name for each in parameters for symbol in each.free_symbols if symbol.name in simplexes]
    if vectors and (family.name != "categorical" or len(parameters) > 1 or not parameters[0].is_Symbol):
        raise SymbpgmError(f"{vectors[0]} is a vector of probabilities, and stands only in categorical({vectors[0]}).")
    if vectors:
        parameters = components(vectors[0], simplexes[vectors[0]])
    if family.parameters and len(parameters) != len(family.parameters):
        raise SymbpgmError(f"it is written {family.name}({', '.join(family.parameters)}).")
    return Member(family.name, parameters), written


def require_valid(member: Member, domain: Domain) -> None:
    family = member.family
    names = family.parameters or ["parameter"] * len(member.parameters)
    kinds = family.kinds if family.parameters else family.kinds * len(member.parameters)
    for name, kind, value in zip(names, kinds, member.parameters, strict=True):
        what = f"the {name} of {family.name}" if len(name) > 1 else f"the parameter {name} of {family.name}"
        shown = text(from_sympy(value))
        if value.has(sympy.oo, -sympy.oo, sympy.zoo, sympy.nan):
            raise SymbpgmError(f"{what} must be a finite number.")
        if kind == "positive" and sign(value, domain) != 1:
            advice = ", so declare its parameters as positive" if value.free_symbols else f", and is {shown}"
            raise SymbpgmError(f"{what} must be positive{advice}.")
        if kind == "probability" and -1 in (sign(value, domain), sign(1 - value, domain)):
            raise SymbpgmError(f"{what} must lie between 0 and 1, and is {shown}.")
        if kind == "whole" and not (value.is_Integer and 0 < value <= _LARGEST_COUNT):
            raise SymbpgmError(f"{what} must be a whole number from 1 to {_LARGEST_COUNT:,}, and is {shown}.")
    if member.name == "uniform" and sign(member.parameters[1] - member.parameters[0], domain) in (0, -1):
        raise SymbpgmError("the low end of uniform must lie below its high end.")
    if member.name == "geometric" and member.parameters[0] == 0:
        raise SymbpgmError("the parameter p of geometric cannot be 0.")


def require_suitable(member: Member, child: str, states: Words, support: tuple[Expr, Expr] | None, space: str) -> None:
    """`space` is "natural" or "simplex(k)" where the variable is declared so."""
    count = len(member.parameters)
    is_continuous = support is not None and not space
    match member.family.space:
        case "binary":
            is_suitable = true_and_false(states) is not None and "-1" not in states
        case "counts":
            is_suitable = space == "natural" or set(states) == set(map(str, range(int(member.parameters[0]) + 1)))
        case "states":
            is_suitable = len(states) == count
        case "natural":
            is_suitable = space == "natural"
        case "simplex":
            is_suitable = space == f"simplex({count})"
        case "interval":
            is_suitable = is_continuous and support is not None and _lies_within(member.ends, support)
        case _:
            is_suitable = is_continuous and support == member.ends
    if is_suitable:
        return
    if member.name == "normal":
        raise SymbpgmError(f"a normal variable ranges over all numbers, so declare {child} as real.")
    holding = " that holds its range" if member.name == "uniform" else ""
    raise SymbpgmError(f"for {member.name}, declare {child} {_DECLARED_AS[member.family.space]}{holding}.")


def _lies_within(ends: tuple[Expr, Expr], support: tuple[Expr, Expr]) -> bool:
    """As far as that can be told without the parameters."""
    gaps = (ends[0] - support[0], support[1] - ends[1])
    return not any(gap.is_Rational and gap < 0 for gap in gaps)
