"""Finding a short chain of equalities from one side of an identity to the other. Both are rewritten until they meet."""

import heapq
import itertools
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from symbpgm.graphs import separation
from symbpgm.graphs.separation import Separation
from symbpgm.inference.algebra.expanding import Expansion, by_definition, cancelled, simplified
from symbpgm.inference.algebra.ratios import apart, shape, size
from symbpgm.inference.algebra.rewriting import Line, Rules, anywhere
from symbpgm.inference.model_graph import graph_of
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node

# The search takes up so many formulas on each side, and goes on for a few more once it has a proof.
_MOST_TRIED = 150
_TRIED_AFTER_A_PROOF = 12
_MOST_EXPANDED = 8
_MOST_FACTORS = 40
_MOST_VARIABLES_EXPANDED = 30
# A line costs its size. An independence must be argued for as well, and an identity that needs no graph should use none.
_COST_OF_AN_INDEPENDENCE = 36
_COST_OF_THE_FACTORIZATION = 10
# To cite the very independence that is to be shown is a poor proof, where a short calculation would do.
_COST_OF_BEGGING_THE_QUESTION = 60
# Read backwards, these pull a factor out of thin air.
_UNNATURAL_BACKWARDS = ("cancel", "sums to one")
_COST_OF_GOING_BACKWARDS = 6


class Step(NamedTuple):
    before: Node
    line: Line
    is_backwards: bool = False
    """Whether the rule was found from the other side, and so is used from right to left."""


@dataclass(frozen=True)
class _Path:
    formula: Node
    lines: tuple[Line, ...] = ()
    cost: int = 0

    def longer(self, line: Line) -> "_Path":
        cost = self.cost + size(line.formula) + 1
        if line.reason == "independence":
            cost += _COST_OF_AN_INDEPENDENCE * len(line.cites)
        if line.reason == "factorization":
            cost += _COST_OF_THE_FACTORIZATION
        return _Path(line.formula, (*self.lines, line), cost)

    @property
    def cost_backwards(self) -> int:
        return self.cost + _COST_OF_GOING_BACKWARDS * sum(line.reason in _UNNATURAL_BACKWARDS for line in self.lines)


class _Side:
    """All that one side has been rewritten to, each by its cheapest path. Short formulas are taken up first."""

    def __init__(self, formula: Node, rules: Rules, expansion: Expansion | None) -> None:
        self.rules = rules
        self.expansion = expansion
        self.reached: dict[Hashable, _Path] = {}
        self._waiting: list[tuple[int, int, _Path]] = []
        self._count = itertools.count()
        self._taken: set[Hashable] = set()
        self._add(_Path(formula), is_to_be_taken_up=True)

    def _add(self, path: _Path, is_to_be_taken_up: bool = False) -> None:
        key = shape(path.formula)
        if key not in self.reached or path.cost < self.reached[key].cost:
            self.reached[key] = path
        if is_to_be_taken_up and key not in self._taken:
            heapq.heappush(self._waiting, (path.cost + 30 * size(path.formula), next(self._count), path))

    def _follow(self, path: _Path, lines: Iterable[Line]) -> _Path:
        for line in lines:
            path = path.longer(line)
            self._add(path)
        return path

    def advance(self) -> bool:
        """Take up one more formula, and return whether there was one."""
        while self._waiting:
            *_, path = heapq.heappop(self._waiting)
            if (key := shape(path.formula)) not in self._taken:
                self._taken.add(key)
                self._take_up(path)
                return True
        return False

    def _take_up(self, path: _Path) -> None:
        for rule in self.rules.all():
            for lines in anywhere(rule, path.formula):
                self._add(self._follow(path, lines), is_to_be_taken_up=True)
        if len(self._taken) > _MOST_EXPANDED:
            return
        self._add(self._follow(path, simplified(path.formula)), is_to_be_taken_up=True)
        self._follow(path, _in_joint_probabilities(path.formula, tuple(self.rules.states)))
        if self.expansion:
            self._follow(path, self.expansion.lines(path.formula))


def _in_joint_probabilities(formula: Node, order: Words) -> Iterator[Line]:
    quotients = by_definition(formula, order)
    if quotients != formula:
        yield Line(quotients, "definition")
    if (line := cancelled(quotients)).cites:
        yield line


def _as_sums(formula: Node) -> Node:
    """Each expectation by its definition."""
    if not isinstance(formula, tree.Expectation):
        return formula if tree.is_a_term(formula) else tree.mapped(formula, _as_sums)
    over = tuple(each for each in tree.free_variables(formula.body) if each not in formula.given)
    if not over:
        return formula.body
    factors = formula.body.factors if isinstance(formula.body, tree.Product) else (formula.body,)
    return tree.Sum(over, tree.product([*factors, tree.Probability(over, formula.given)]))


def _expectations_written_out(formula: Node) -> _Path:
    """A product of expectations of different variables becomes one sum."""
    path, sums = _Path(formula), _as_sums(formula)
    if sums == formula:
        return path
    path = path.longer(Line(sums, "expectation"))
    factors = sums.factors if isinstance(sums, tree.Product) else ()
    each_sum = [each for each in factors if isinstance(each, tree.Sum)]
    dummies = [variable for each in each_sum for variable in each.variables]
    are_apart = len(set(dummies)) == len(dummies) and set(dummies).isdisjoint(tree.free_variables(sums))
    if factors and len(each_sum) == len(factors) and are_apart:
        body = tree.product(part for each in each_sum for part in apart(each.body).above)
        has_quotients = any(apart(each.body).below for each in each_sum)
        return path if has_quotients else path.longer(Line(tree.Sum(tuple(dummies), body), "distribute"))
    return path


def prove(
    left: Node,
    right: Node,
    model: Model,
    may_factorize: bool = True,
    is_brief: bool = False,
    without: Separation | None = None,
) -> list[Step] | None:
    """Steps that show left = right for every positive distribution on the model's graph, if the search finds any.

    With `is_brief` they are the fewest that it finds, and otherwise the easiest to read. `without` is an
    independence that may not be cited.

    >>> import symbpgm
    >>> a, b, c = map(tree.Var, "abc")
    >>> steps = prove(tree.Probability((a, c)), tree.Sum((b,), tree.Probability((a, b, c))), symbpgm.loads("a -> b -> c"))
    >>> [each.line.reason for each in steps]
    ['sum rule']
    """
    if size(left) + size(right) > _MOST_FACTORS:
        return None
    from_the_left, from_the_right = _expectations_written_out(left), _expectations_written_out(right)
    if from_the_left.lines or from_the_right.lines:
        between = prove(from_the_left.formula, from_the_right.formula, model, may_factorize, is_brief, without)
        if between is None:
            return None
        opening = _joined(left, from_the_left.formula, from_the_left, _Path(from_the_left.formula))
        return [
            *opening,
            *between,
            *_joined(from_the_right.formula, right, _Path(from_the_right.formula), from_the_right),
        ]
    graph = graph_of(model)
    known: dict[Separation, bool] = {}

    def separates(one: Words, other: Words, given: Words) -> bool:
        statement = Separation(one, other, given)
        if (
            without
            and set(given) == set(without.given)
            and {*map(frozenset, (one, other))} == {*map(frozenset, without[:2])}
        ):
            return False
        if statement not in known:
            known[statement] = separation.separated(graph, statement)
        return known[statement]

    rules = Rules(model.variables, separates)
    has_factors = may_factorize and len(model.variables) <= _MOST_VARIABLES_EXPANDED
    expansion = Expansion(model, tree.free_variables(tree.Row((left, right)))) if has_factors else None
    forward, backward = _Side(left, rules, expansion), _Side(right, rules, expansion)
    rounds_with_a_proof = 0
    for _ in range(_MOST_TRIED):
        has_advanced = [forward.advance(), backward.advance()]
        rounds_with_a_proof += not forward.reached.keys().isdisjoint(backward.reached)
        if not any(has_advanced) or rounds_with_a_proof > _TRIED_AFTER_A_PROOF:
            break
    meetings = [(path, backward.reached[key]) for key, path in forward.reached.items() if key in backward.reached]
    meetings = [paths for paths in meetings if not _has_a_detour(left, right, *paths)] or meetings
    if not meetings:
        return None
    if is_brief:
        return min((_shortened(_joined(left, right, *paths)) for paths in meetings), key=len)
    return _shortened(_joined(left, right, *min(meetings, key=_cost_of_meeting)))


def _has_a_detour(left: Node, right: Node, forward: _Path, backward: _Path) -> bool:
    """Whether the chain comes back to a formula that it has already had."""
    formulas = [left, *(step.line.formula for step in _joined(left, right, forward, backward))]
    return len(set(map(shape, formulas))) < len(formulas)


def _cost_of_meeting(paths: tuple[_Path, _Path]) -> int:
    """Each path pays for the formula at its end, but the one at which they meet is written once."""
    forward, backward = paths
    cost = forward.cost + backward.cost_backwards - size(backward.formula)
    reasons = [line.reason for line in forward.lines + backward.lines]
    return cost + _COST_OF_BEGGING_THE_QUESTION if reasons == ["independence"] else cost


def _joined(left: Node, right: Node, forward: _Path, backward: _Path) -> list[Step]:
    formulas = [right, *(line.formula for line in backward.lines)]
    turned = [replace(line, formula=before) for line, before in zip(backward.lines, formulas, strict=False)]
    lines = [*forward.lines, *reversed(turned)]
    if not lines:
        return []
    lines[-1] = replace(lines[-1], formula=right)
    befores = [left, *(line.formula for line in lines)]
    return [Step(befores[place], line, place >= len(forward.lines)) for place, line in enumerate(lines)]


def _shortened(steps: Sequence[Step]) -> list[Step]:
    """A lecturer uses the product rule several times in one line, and cancels across a sum without rewriting it first."""
    kept: list[Step] = []
    for step in steps:
        last = kept[-1] if kept else None
        reasons = (last.line.reason, step.line.reason) if last else ()
        if (last and reasons in (("product rule", "product rule"), ("distribute", "distribute"))) or (
            last and reasons == ("distribute", "cancel") and not step.is_backwards
        ):
            kept[-1] = step._replace(before=last.before)
        else:
            kept.append(step)
    return kept
