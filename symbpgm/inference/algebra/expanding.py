"""A formula written in the model's own factors, and then cancelled down to its simple form."""

import itertools
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from symbpgm.inference.algebra.ratios import Ratio, apart, as_one_sum, is_a_sum, shape
from symbpgm.inference.algebra.rewriting import Line, Reason, in_order
from symbpgm.inference.model_graph import ancestors, factors_of
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node, Probability, Var
from symbpgm.support.lazy import nx

# In a larger network a marginal is written over its ancestors at once, since the rest only sums to 1.
_MOST_WRITTEN_IN_FULL = 4
Change = Callable[[Node, frozenset[Var]], Node]
"""Rewrites one factor, given the variables of the sums around it."""


def _everywhere(change: Change, formula: Node, dummies: frozenset[Var] = frozenset()) -> Node:
    """The formula with each factor changed, the innermost first."""

    def changed(factor: Node) -> Node:
        if isinstance(factor, tree.Sum):
            body = _everywhere(change, factor.body, dummies.union(factor.variables))
            factor = tree.Sum(factor.variables, body, factor.operator)
        elif isinstance(factor, tree.Add | tree.Negative | tree.Call | tree.Power):
            factor = tree.mapped(factor, lambda child: _everywhere(change, child, dummies))
        return change(factor, dummies)

    before = apart(formula)
    after = Ratio(tuple(map(changed, before.above)), tuple(map(changed, before.below)))
    return formula if after == before else after.formula


def by_definition(
    formula: Node, order: Words, is_kept: Callable[[Probability], bool] = lambda _: False, letter: tree.Letter = "P"
) -> Node:
    """Each P(a | b) as P(a, b) / P(b), with the variables in that order. Z cancels, so the letter may be P̃."""

    def as_a_quotient(factor: Node, _: frozenset[Var]) -> Node:
        if not isinstance(factor, Probability) or not factor.given or is_kept(factor):
            return factor
        sides = (factor.events + factor.given, factor.given)
        return tree.Quotient(*(Probability(in_order(events, order), (), letter) for events in sides))

    return _everywhere(as_a_quotient, formula)


def cancelled(formula: Node) -> Line:
    gone: list[Node] = []

    def lowest_terms(node: Node) -> Node:
        above, below = map(list, apart(node))
        for factor in tuple(below):
            twin = next((each for each in above if shape(each) == shape(factor)), None)
            if twin is not None:
                above.remove(twin)
                below.remove(factor)
                gone.append(twin)
        return Ratio(tuple(above), tuple(below)).formula

    def inside(factor: Node, _: frozenset[Var]) -> Node:
        return tree.mapped(factor, lowest_terms) if isinstance(factor, tree.Sum | tree.Add) else factor

    result = lowest_terms(_everywhere(inside, formula))
    return Line(result if gone else formula, "cancel", tuple(gone))


def _pulled_out(factor: Node, _: frozenset[Var]) -> Node:
    """A sum with its constant factors before it, split into one sum for each set of variables that factors join."""
    if not isinstance(factor, tree.Sum) or not is_a_sum(factor):
        return factor
    variables, body = as_one_sum(factor)
    above, below = apart(body)

    def dummies_in(part: Node) -> set[Var]:
        return set(variables).intersection(tree.free_variables(part))

    joined = nx.utils.UnionFind(variables)
    for part in above + below:
        joined.union(*dummies_in(part))
    sums = []
    for leader in dict.fromkeys(joined[variable] for variable in variables):
        own = [variable for variable in variables if joined[variable] == leader]
        inside = (tuple(part for part in side if dummies_in(part) & set(own)) for side in (above, below))
        sums.append(tree.summed(own, Ratio(*inside).formula))
    constant_above, constant_below = (tuple(part for part in side if not dummies_in(part)) for side in (above, below))
    return Ratio((*constant_above, *sums), constant_below).formula


def _under_one_sum(factor: Node, _: frozenset[Var]) -> Node:
    """Σ_a f(a) Σ_b g(a, b) as Σ_{a, b} f(a) g(a, b)."""
    if not isinstance(factor, tree.Sum) or not is_a_sum(factor):
        return factor
    variables, body = as_one_sum(factor)
    above, below = apart(body)
    in_use = {*variables, *tree.free_variables(body)}
    flat = []
    for part in above:
        if isinstance(part, tree.Sum) and is_a_sum(part) and in_use.isdisjoint(part.variables):
            in_use.update(part.variables)
            variables += part.variables
            flat.append(part.body)
        else:
            flat.append(part)
    return tree.Sum(variables, Ratio(tuple(flat), below).formula)


def _without_sums_of_one(formula: Node) -> Line:
    ones: list[Node] = []

    def without(factor: Node, _: frozenset[Var]) -> Node:
        if not isinstance(factor, tree.Sum) or not is_a_sum(factor):
            return factor
        dummies, body = as_one_sum(factor)
        variables, (above, below) = list(dummies), map(list, apart(body))
        for variable in reversed(dummies):
            users = [part for part in above + below if variable in tree.free_variables(part)]
            match users:
                case [Probability(events=(only,), letter="P") as term] if term in above:
                    if only == variable and variable not in term.given:
                        ones.append(tree.Sum((variable,), term))
                        above.remove(term)
                        variables.remove(variable)
        return tree.summed(variables, Ratio(tuple(above), tuple(below)).formula)

    result = _everywhere(without, formula)
    return Line(result if ones else formula, "sums to one", tuple(ones))


def _rearranged(change: Change) -> Callable[[Node], Line]:
    return lambda formula: Line(_everywhere(change, formula), "distribute")


_SIMPLIFICATIONS = (cancelled, _rearranged(_pulled_out), _without_sums_of_one, _rearranged(_under_one_sum))


def simplified(formula: Node) -> Iterator[Line]:
    """Cancel, take constant factors out of sums, and drop the sums that are 1, until nothing changes."""
    seen = {shape(formula)}
    while True:
        lines = (simplify(formula) for simplify in _SIMPLIFICATIONS)
        line = next((each for each in lines if shape(each.formula) not in seen), None)
        if line is None:
            return
        yield line
        formula = line.formula
        seen.add(shape(formula))


@dataclass(frozen=True)
class Expansion:
    model: Model
    in_use: Collection[Var] = ()
    """The free variables of the whole identity, which no dummy may be called."""
    _summed: list[Node] = field(default_factory=list)

    def is_a_table(self, term: Probability) -> bool:
        table = self.model.conditionals.get(tree.mentioned(*term.events)[0]) if len(term.events) == 1 else None
        return table is not None and is_plain(term) and set(table.parents) == set(tree.mentioned(*term.given))

    def _is_a_marginal(self, factor: Node) -> bool:
        if not isinstance(factor, Probability) or not factor.events or factor.given:
            return False
        return is_plain(factor) and not self.is_a_table(factor)

    def _whole(self, events: tuple[Node, ...]) -> list[str]:
        """The variables over which the factorization of this marginal runs."""
        if not self.model.directed or len(self.model.variables) <= _MOST_WRITTEN_IN_FULL:
            return list(self.model.variables)
        wanted = ancestors(self.model, tree.mentioned(*events))
        return [name for name in self.model.variables if name in wanted]

    def _dummy(self, name: str, dummies: frozenset[Var]) -> Var:
        candidates = (self.model.vocabulary.placeholder(name, primes) for primes in itertools.count())
        return next(each for each in candidates if each not in dummies and each not in self.in_use)

    def _by_the_sum_rule(self, factor: Node, dummies: frozenset[Var]) -> Node:
        if not isinstance(factor, Probability) or not self._is_a_marginal(factor):
            return factor
        present = dict(zip(tree.mentioned(factor), factor.events, strict=True))
        names = self._whole(factor.events)
        hidden = {name: self._dummy(name, dummies) for name in names if name not in present}
        self._summed.extend(hidden.values())
        events = tuple({**present, **hidden}[name] for name in names)
        return tree.summed(hidden.values(), Probability(events, (), factor.letter))

    def _factorized(self, factor: Node, _: frozenset[Var]) -> Node:
        if not isinstance(factor, Probability) or not self._is_a_marginal(factor):
            return factor
        present = dict(zip(tree.mentioned(factor), factor.events, strict=True))
        factors = tuple(
            each.node(present.__getitem__) for each in factors_of(self.model) if set(each.scope) <= set(present)
        )
        needs_z = factor.letter == "P" and not self.model.normalized
        return Ratio(factors, (tree.Z,) if needs_z else ()).formula

    def _z_written_out(self, factor: Node, dummies: frozenset[Var]) -> Node:
        if factor != tree.Z:
            return factor
        hidden = {name: self._dummy(name, dummies) for name in self.model.variables}
        return tree.summed(
            hidden.values(), tree.product(each.node(hidden.__getitem__) for each in factors_of(self.model))
        )

    def lines(self, formula: Node) -> Iterator[Line]:
        """The definition of each conditional, the sum rule, the factorization, and then what simplifies."""
        letter: tree.Letter = "P" if self.model.normalized else "P̃"
        stages: list[tuple[Reason, Callable[[Node], Node]]] = [
            ("definition", lambda node: by_definition(node, tuple(self.model.variables), self.is_a_table, letter)),
            ("sum rule", lambda node: _everywhere(self._by_the_sum_rule, node)),
            ("factorization", lambda node: _everywhere(self._factorized, node)),
            ("sum rule", lambda node: _everywhere(self._z_written_out, node)),
        ]
        for reason, rewrite in stages:
            self._summed.clear()
            new = rewrite(formula)
            if shape(new) != shape(formula):
                yield Line(new, reason, tuple(dict.fromkeys(self._summed)))
            formula = new
            if reason == "definition" and (line := cancelled(formula)).cites:
                yield line
                formula = line.formula
            for line in simplified(formula) if reason == "factorization" else ():
                yield line
                formula = line.formula
        yield from simplified(formula)


def is_plain(term: Probability) -> bool:
    """Whether it has each variable once, bare or with a state."""
    events = term.events + term.given
    return all(isinstance(event, Var | tree.Is) for event in events) and len(tree.mentioned(term)) == len(events)
