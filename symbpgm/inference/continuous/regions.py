"""Where events such as 1 < x < 2 and x + y > 0 leave a continuous variable: in some intervals, perhaps after a shift."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import sympy
from sympy import Expr, Symbol

from symbpgm.inference.continuous.integrals import REALS, IntegralNotFound, Range
from symbpgm.model.entries import evaluated
from symbpgm.model.happening import SIGNS_OF_THE_DIFFERENCE, differences, holds
from symbpgm.notation import tree
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node
from symbpgm.support.errors import SymbpgmError

_RELATIONS = {"<": sympy.Lt, "≤": sympy.Le, "≥": sympy.Ge, ">": sympy.Gt}


@dataclass(frozen=True)
class Region:
    """x + shift lies in one of the intervals."""

    shift: Expr
    intervals: tuple[Range, ...]


def regions(
    events: Sequence[Node], known: Mapping[str, str], supports: Mapping[str, Range]
) -> dict[str, Region] | None:
    """By the variable that each bounds, or None where an event fails at the known states."""
    sets: dict[tuple[str, Expr], sympy.Set] = {}
    for event in events:
        gaps = [
            evaluated(gap, known)
            for part in event.walk()
            if isinstance(part, tree.Compare)
            for gap, _ in differences(part)
        ]
        free = [name for name in supports if any(gap.has(Symbol(name)) for gap in gaps)]
        if not free:
            if not holds(event, {**dict.fromkeys(tree.mentioned(event), "1"), **known}):
                return None
            continue
        name = next((each for each in free if supports[each] == REALS), free[0])
        shift = _shift(next(gap for gap in gaps if gap.free_symbols), name, event, supports)
        whole = sympy.Interval.open(*supports[name])
        sets[name, shift] = sets.get((name, shift), whole) & _where(event, known, Symbol(name), shift)
    found = {name: Region(shift, _intervals(inside)) for (name, shift), inside in sets.items()}
    shifted_by = {symbol.name for region in found.values() for symbol in region.shift.free_symbols}
    is_tangled = any(found[name].shift != 0 for name in shifted_by & found.keys())
    if len(found) < len(sets) or is_tangled:
        raise _too_hard(tree.joined(events))
    return found


def _too_hard(event: Node) -> IntegralNotFound:
    return IntegralNotFound(
        f"the region {text(event)} has no closed form here. An event may bound one continuous variable, "
        "or one linear combination that has a variable over all the reals."
    )


def _shift(gap: Expr, name: str, event: Node, supports: Mapping[str, Range]) -> Expr:
    """For 2x + y > 1 it is y/2."""
    x = Symbol(name)
    if gap.free_symbols == {x}:
        return sympy.S.Zero
    gap = next(iter(sorted(gap.atoms(sympy.Abs), key=str)), sympy.Abs(gap, evaluate=False)).args[0]
    slopes = {symbol: gap.diff(symbol) for symbol in gap.free_symbols}
    if supports[name] != REALS or x not in slopes or any(slope.free_symbols for slope in slopes.values()):
        raise _too_hard(event)
    return sympy.Add(*(slope * symbol / slopes[x] for symbol, slope in slopes.items() if symbol != x))


def _where(event: Node, known: Mapping[str, str], x: Symbol, shift: Expr) -> sympy.Set:
    """The values of x + shift at which the event holds."""
    match event:
        case tree.Compare():
            return sympy.Intersection(
                *(_solved(event, evaluated(gap, known), sign, x, shift) for gap, sign in differences(event))
            )
        case tree.Not():
            return sympy.Reals - _where(event.event, known, x, shift)
        case tree.Xor():
            return functools.reduce(
                sympy.Set.symmetric_difference, (_where(part, known, x, shift) for part in event.events)
            )
        case tree.And() | tree.Or():
            parts = (_where(part, known, x, shift) for part in event.events)
            return sympy.Union(*parts) if isinstance(event, tree.Or) else sympy.Intersection(*parts)
    return sympy.Reals if holds(event, known) else sympy.EmptySet


def _solved(event: Node, gap: Expr, sign: str, x: Symbol, shift: Expr) -> sympy.Set:
    u = sympy.Dummy(real=True)
    gap = sympy.expand(gap.xreplace({x: u - shift}))
    if not gap.free_symbols:
        return sympy.Reals if sympy.sign(gap) in SIGNS_OF_THE_DIFFERENCE[sign] else sympy.EmptySet
    if sign not in _RELATIONS:
        raise SymbpgmError(f"{text(event)} equates continuous variables, which has probability 0. Use < or >.")
    if gap.free_symbols != {u} or not gap.replace(sympy.Abs, lambda inside: inside).is_polynomial(u):
        raise _too_hard(event)
    inside = sympy.solveset(_RELATIONS[sign](gap, 0), u, sympy.Reals)
    if inside.has(sympy.ConditionSet, sympy.CRootOf):
        raise _too_hard(event)
    return inside


def _intervals(inside: sympy.Set) -> tuple[Range, ...]:
    """A single point has no probability."""
    parts = inside.args if isinstance(inside, sympy.Union) else [inside]
    return tuple((part.start, part.end) for part in parts if isinstance(part, sympy.Interval))
