"""Two slips in one sum may cancel, so that the equation holds though the work is false."""

from collections.abc import Iterator
from fractions import Fraction

from symbpgm.marking.accounting.stated import Stated, asserted_in, leeway_of
from symbpgm.marking.closeness import approximate
from symbpgm.marking.work import Work
from symbpgm.notation import tree
from symbpgm.notation.tree import Node


def cancelling_slips(work: Work) -> Iterator[Node]:
    """Where a sum of products is worked out term by term, each number that is none of those products."""
    for checked in (each for each in asserted_in(work) if not each.reading.is_vector):
        for link in (each for each in checked.links if each.truth == "exact"):
            products, results = (checked.entries[side][0] for side in (link.left, link.right))
            if _is_worked_out_by_term(products, results):
                true = [_value(term, work) for term in products.children()]
                yield from (term for term in results.children() if not _stated(term, work).is_among(true))


def _is_worked_out_by_term(products: Node, results: Node) -> bool:
    if not isinstance(products, tree.Add) or not isinstance(results, tree.Add) or not tree.is_arithmetic(products):
        return False
    are_products = all(isinstance(term, tree.Product) for term in products.terms)
    are_numbers = all(isinstance(part, tree.Number | tree.Negative) for term in results.terms for part in term.walk())
    return are_products and are_numbers and len(products.terms) == len(results.terms)


def _stated(term: Node, work: Work) -> Stated:
    value = _value(term, work)
    return Stated(term, value, leeway_of(term, value))


def _value(term: Node, work: Work) -> Fraction:
    return approximate(work.links.value_if_any(term)) or Fraction()
