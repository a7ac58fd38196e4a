"""Equations that work sets up for unknowns of its own, as "h = 1 + 0.7 h". Each must hold at their true values."""

import contextlib
import itertools
import re
from collections.abc import Mapping, Sequence

from symbpgm.marking.checked import UNCHECKABLE
from symbpgm.marking.links import Links
from symbpgm.marking.marks import Mark
from symbpgm.notation import tree
from symbpgm.notation.names import bare
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Apply, Node
from symbpgm.questions.question import Lettered
from symbpgm.reading.chains import Chain
from symbpgm.support.wording import say

Unknowns = dict[Node, Node]
"""Each with its true value."""
_MOST_EQUATIONS = 40


def equations_among(chains: Sequence[Chain], quantities: Sequence[Lettered]) -> dict[Chain, Unknowns]:
    """The chains that use a name before it has a value, and have no other terms."""
    found: dict[Chain, Unknowns] = {}
    defined: set[Node] = set()
    for chain in chains if quantities else ():
        first, *rest = formulas = [side.formula for side in chain.sides]
        used = {part for each in (formulas if not isinstance(first, Apply) else rest) for part in _terms(each)}
        has_only_values = all(not _terms(each) or isinstance(each, Apply) for each in formulas)
        is_a_definition = used <= defined or (has_only_values and not _terms(formulas[-1]))
        is_an_equation = bool(rest) and all(side.relation in ("", "=") for side in chain.sides)
        unknowns = None if is_a_definition or not is_an_equation else _true_values(formulas, quantities)
        if unknowns and len(found) < _MOST_EQUATIONS:
            found[chain] = unknowns
        elif rest:
            defined.update(each for each in formulas if isinstance(each, Apply))
    return found


def _terms(formula: Node) -> list[Node]:
    return [part for part in formula.walk() if tree.is_a_term(part)]


def _true_values(formulas: Sequence[Node], quantities: Sequence[Lettered]) -> Unknowns | None:
    """None unless every name is a usual one. A single letter with no index is taken for the first that is asked for."""
    names = list(dict.fromkeys(name for formula in formulas for name in _terms(formula)))
    solved = [each for each in quantities if each.is_solved_for]
    values: Unknowns = {}
    for name in names:
        spelled = bare(text(name)) if isinstance(name, Apply) else ""
        meant = [each for each in solved if re.fullmatch(each.pattern, spelled)]
        if len(names) == len(spelled) == 1:
            meant = [each for each in solved if each.may_be_the_answer]
        if not meant:
            return None
        values[name] = tree.Exact(meant[0].values[0])
    return values


def check_equations(equations: Mapping[Chain, Unknowns], marks: Mapping[int, Mark], links: Links) -> list[Chain]:
    """Returns those that are false. They are not marked wrong, since a letter may be meant otherwise."""
    false: list[Chain] = []
    for chain, unknowns in equations.items():
        if chain.clause.polarity != "asserted":
            continue
        if _holds(chain, unknowns, links):
            marks[chain.line].add("right")
            marks[chain.line].steps.append(True)
            continue
        if not false:
            marks[chain.line].add("unknown", say("equation-not-met"))
        false.append(chain)
    return false


def _holds(chain: Chain, unknowns: Unknowns, links: Links) -> bool:
    def at_the_truth(formula: Node) -> Node:
        return unknowns.get(formula) or tree.mapped(formula, at_the_truth)

    with contextlib.suppress(*UNCHECKABLE):
        sides = [at_the_truth(side.formula) for side in chain.sides]
        return all(links.equal(left, right) != "false" for left, right in itertools.pairwise(sides))
    return False


def weighs_its_unknowns(chain: Chain) -> bool:
    """As "h = 1 + 0.7 h" does, and neither "π(a) + π(b) = 1" nor "3 h = 10"."""
    sums = (side.formula for side in chain.sides if isinstance(side.formula, tree.Add))
    return any(isinstance(term, tree.Product) and _terms(term) for total in sums for term in total.terms)
