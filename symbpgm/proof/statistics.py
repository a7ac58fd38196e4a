"""Variances, covariances and entropies, each written out as its definition."""

from collections.abc import Callable

from symbpgm.notation import tree
from symbpgm.notation.tree import Node, Probability, Var


def definition(statistic: tree.Statistic, mean_of: Callable[[tree.Expectation], Node]) -> Node:
    match statistic:
        case tree.Variance():
            return definition(tree.Covariance(statistic.body, statistic.body, statistic.given), mean_of)
        case tree.Covariance():
            functions = (statistic.first, statistic.second)
            deviations = (tree.minus(each, mean_of(tree.Expectation(each, statistic.given))) for each in functions)
            return tree.Expectation(tree.product(deviations), statistic.given)
        case tree.Entropy():
            surprise = tree.Negative(tree.log(Probability(statistic.variables, statistic.given)))
            return _averaged(surprise, statistic.variables, statistic.given)
        case tree.Information():
            both = statistic.left + statistic.right
            apart = tree.product(Probability(side, statistic.given) for side in (statistic.left, statistic.right))
            return _averaged(tree.log(tree.Quotient(Probability(both, statistic.given), apart)), both, statistic.given)
    raise AssertionError(statistic)


def _averaged(formula: Node, variables: tuple[Var, ...], given: tuple[Node, ...]) -> Node:
    """Over the variables, and over those that are bare among the conditions."""
    over = tuple(dict.fromkeys(variables + tuple(event for event in given if isinstance(event, Var))))
    evidence = tuple(event for event in given if not isinstance(event, Var))
    return tree.Sum(over, tree.product([Probability(over, evidence), formula]))
