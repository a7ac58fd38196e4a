"""Equality part by part. A step of a proof rewrites one part of a formula, and only that part needs an argument."""

from collections import Counter
from collections.abc import Iterable, Iterator

from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.proof.evaluator import Evaluator
from symbpgm.proof.rearranging import is_rearrangement, is_same_product

Factors = Counter[Node]
"""Each factor of a formula with its power."""


def is_equal_in_parts(left: Node, right: Node, evaluator: Evaluator) -> bool:
    """True is a proof that the two are equal for every positive distribution on the graph. False says nothing."""
    if left == right or is_rearrangement(left, right, {}, evaluator) or is_same_product(left, right, {}, evaluator):
        return True
    ways = _ways_to_part(left, right)
    return any(all(is_equal_in_parts(one, other, evaluator) for one, other in pairs) for pairs in ways)


def _ways_to_part(left: Node, right: Node) -> Iterator[Iterable[tuple[Node, Node]]]:
    """Lists of pairs of smaller formulas. If those of any one list are all equal, so are the two."""
    if _is_a_sum(left) and _is_a_sum(right):
        (ours, our_body), (theirs, their_body) = _as_one_sum(left), _as_one_sum(right)
        if set(ours) & set(theirs):
            only_ours = (each for each in ours if each not in theirs)
            only_theirs = (each for each in theirs if each not in ours)
            yield [(tree.summed(only_ours, our_body), tree.summed(only_theirs, their_body))]
    if type(left) is type(right) and isinstance(
        left, tree.Add | tree.Negative | tree.Power | tree.Quotient | tree.Product
    ):
        our_parts, their_parts = list(left.children()), list(right.children())
        if len(our_parts) == len(their_parts):
            yield zip(our_parts, their_parts, strict=True)
    if isinstance(left, tree.Call) and isinstance(right, tree.Call) and left.function == right.function:
        yield [(left.argument, right.argument)]
    our_factors, their_factors = _factors(left), _factors(right)
    shared = [factor for factor, power in our_factors.items() if power and their_factors[factor] == power]
    if shared:
        yield [(_without(our_factors, shared), _without(their_factors, shared))]


def _is_a_sum(formula: Node) -> bool:
    return isinstance(formula, tree.Sum) and formula.operator == "sum"


def _as_one_sum(formula: Node) -> tuple[tuple[tree.Var, ...], Node]:
    variables: tuple[tree.Var, ...] = ()
    while isinstance(formula, tree.Sum) and _is_a_sum(formula) and set(variables).isdisjoint(formula.variables):
        variables, formula = variables + formula.variables, formula.body
    return variables, formula


def _factors(formula: Node) -> Factors:
    found: Factors = Counter()
    if isinstance(formula, tree.Product):
        for factor in formula.factors:
            found.update(_factors(factor))
    elif isinstance(formula, tree.Quotient):
        found.update(_factors(formula.numerator))
        found.subtract(_factors(formula.denominator))
    elif formula != tree.ONE:
        found[formula] = 1
    return found


def _without(factors: Factors, shared: list[Node]) -> Node:
    kept = {factor: power for factor, power in factors.items() if factor not in shared}
    above = [factor for factor, power in kept.items() for _ in range(power)]
    below = [factor for factor, power in kept.items() for _ in range(-power)]
    return tree.Quotient(tree.product(above), tree.product(below)) if below else tree.product(above)
