"""What differs where work is algebra in symbols: which sides have no value, and what ∝ means."""

from collections.abc import Iterable

from sympy import Expr, Symbol

from symbpgm.marking.links import Links, Truth
from symbpgm.marking.own_names import OwnNames
from symbpgm.model.kinds import Symbols
from symbpgm.notation import tree
from symbpgm.notation.plates import logarithm
from symbpgm.notation.tree import Apply, Node
from symbpgm.reading.shorthand import NamedDistribution
from symbpgm.reading.symbolic import Term


def only_describes(formula: Node, names: OwnNames) -> bool:
    """Whether a side says how a value comes about, and has none that can be checked.

    So it is with a textbook's formula in its own letters, with one in whole densities, and with a product of matrices.
    """
    if isinstance(formula, Apply):
        return isinstance(formula, Term) and not names.has_value(formula)
    for part in formula.walk():
        is_a_density = isinstance(part, Term) and part.kind != "other"
        is_a_letter = isinstance(part, Apply) and not names.has_value(part)
        is_of_one_observation = isinstance(part, tree.Parameter) and _stands_outside_a_sum(part, formula, names)
        if is_a_density or is_a_letter or is_of_one_observation or isinstance(part, NamedDistribution):
            return True
        with_vectors = [child for child in part.children() if names.length(child)]
        multiplies_matrices = isinstance(part, tree.Product | tree.Quotient) and len(with_vectors) > 1
        if multiplies_matrices or (isinstance(part, tree.Power) and with_vectors):
            return True
    return False


def _stands_outside_a_sum(part: tree.Parameter, formula: Node, names: OwnNames) -> bool:
    plate = names.setting.vocabulary.plate
    if plate is None or part.name not in plate.members:
        return False
    inside = (each for over in formula.walk() if isinstance(over, tree.OverPlate) for each in over.walk())
    return all(each is not part for each in inside)


def unknowns_of(links: Links) -> list[Symbol]:
    assert isinstance(links.model, Symbols)
    return list(map(Symbol, links.model.unknowns))


def is_constant(value: Expr, symbols: Iterable[Symbol], links: Links) -> bool:
    return all(links.evaluator.is_zero(value.diff(symbol)) for symbol in symbols)


def truth_of_proportion(left: Node, right: Node, links: Links) -> Truth:
    one, other = links.value(left), links.value(right)
    if not one or not other:
        return "false"
    return "exact" if is_constant(logarithm(one) - logarithm(other), unknowns_of(links), links) else "false"
