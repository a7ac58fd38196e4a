"""Equality by the algebra of sums and products alone, whatever the tables hold and however large the model is.

A formula is written out as the model's own factors under sums. Two formulas are equal if those forms differ only in
the order of the factors and of the sums, in conditionals that sum to 1, and in what cancels.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from symbpgm.model.conditionals import Conditional
from symbpgm.model.factor import Expert, Factor
from symbpgm.notation import tree
from symbpgm.notation.tree import Node, Var
from symbpgm.proof.evaluator import Bindings, Evaluator
from symbpgm.support.lazy import nx


class _NoForm(Exception):
    """The formula is not a plain sum of products."""


@dataclass(frozen=True, eq=False)
class _Dummy:
    """The variable of one sum or maximum."""

    name: str
    is_maximized: bool


_Term = str | Var | _Dummy
"""A state, a free variable or a dummy."""
_Meaning = Mapping[Var, _Term]
_RANGE = "range"


class _Atom(NamedTuple):
    what: Factor | Node | str
    """A factor, the event of an indicator, or `_RANGE`, which records that a dummy is summed over."""
    arguments: tuple[_Term, ...]
    power: int = 1

    @property
    def dummies(self) -> list[_Dummy]:
        return [term for term in self.arguments if isinstance(term, _Dummy)]


def is_rearrangement(left: Node, right: Node, states: Bindings, evaluator: Evaluator) -> bool:
    """True is a proof that the two are equal wherever both are defined. False says nothing."""
    return _have_one_form(left, right, states, _Writer(evaluator))


def is_same_product(left: Node, right: Node, states: Bindings, evaluator: Evaluator) -> bool:
    """The same, with each probability taken as a factor of its own, and not written out."""
    return _have_one_form(left, right, states, _Writer(evaluator, writes_out=False))


def _have_one_form(left: Node, right: Node, states: Bindings, writer: "_Writer") -> bool:
    try:
        return _normal_form(writer.atoms(left, states)) == _normal_form(writer.atoms(right, states))
    except _NoForm:
        return False


@dataclass(frozen=True)
class _Writer:
    evaluator: Evaluator
    writes_out: bool = True

    def atoms(self, node: Node, meaning: _Meaning) -> list[_Atom]:
        self.evaluator.budget.spend(1)
        match node:
            case tree.Number() if node.value == 1:
                return []
            case tree.Product():
                return [atom for factor in node.factors for atom in self.atoms(factor, meaning)]
            case tree.Quotient():
                below = self.atoms(node.denominator, meaning)
                return self.atoms(node.numerator, meaning) + _inverse(below, meaning)
            case tree.Sum():
                return self._sum(node, meaning)
            case tree.Indicator():
                names = tree.mentioned(node)
                return [_Atom(node.event, tuple(_meant(Var(name), meaning) for name in names))]
            case tree.Probability():
                return self._probability(node, meaning)
            case tree.Call(function="exp", argument=tree.Negative(term=tree.Apply() as energy)):
                return self._own_factor(energy, meaning, is_energy=True)
            case tree.Apply() if node.name in self.evaluator.definitions:
                definition = self.evaluator.definitions[node.name]
                if definition.body is None or definition.arguments != definition.variables:
                    raise _NoForm
                terms = _arguments(node.arguments, [variable.name for variable in definition.variables], meaning)
                inner = dict(zip(definition.variables, terms, strict=True))
                return self.atoms(definition.body, inner)
            case tree.Apply():
                return self._own_factor(node, meaning, is_energy=False)
        raise _NoForm

    def _own_factor(self, node: tree.Apply, meaning: _Meaning, is_energy: bool) -> list[_Atom]:
        if node.name in self.evaluator.definitions:
            raise _NoForm
        factor = self.evaluator.factor_named(node)
        if isinstance(factor, Expert) != is_energy:
            raise _NoForm
        return [_Atom(factor, _arguments(node.arguments, factor.scope, meaning))]

    def _sum(self, node: tree.Sum, meaning: _Meaning) -> list[_Atom]:
        is_maximum = node.operator == "max"
        dummies = {variable: _Dummy(variable.name, is_maximum) for variable in node.variables}
        body = self.atoms(node.body, {**meaning, **dummies})
        inner = {dummy for atom in body if atom.what == _RANGE for dummy in atom.dummies}
        if not is_maximum and any(dummy.is_maximized for dummy in inner):
            raise _NoForm  # sums and maxima do not commute
        return body + [_Atom(_RANGE, (dummy,)) for dummy in dummies.values()]

    def _probability(self, node: tree.Probability, meaning: _Meaning) -> list[_Atom]:
        if table := self.evaluator.table_for(node):
            return [_Atom(table, _arguments(node.events + node.given, table.scope, meaning))]
        if not self.writes_out:
            return [_as_it_stands(node, meaning)]
        above = self._weight(node.events + node.given, meaning)
        if node.letter != "P" or (self.evaluator.model.normalized and not node.given):
            return above
        return above + _inverse(self._weight(node.given, meaning), meaning)

    def _weight(self, events: Sequence[Node], meaning: _Meaning) -> list[_Atom]:
        """The product of all the factors, summed over each variable that the events leave open."""
        model = self.evaluator.model
        self.evaluator.budget.spend(len(model.factors))
        events = list(dict.fromkeys(events))
        mentions = Counter(name for event in events for name in tree.mentioned(event))
        terms: dict[str, _Term] = {}
        conditions = []
        for event in events:
            if isinstance(event, Var):
                if terms.setdefault(event.name, _meant(event, meaning)) != _meant(event, meaning):
                    raise _NoForm
            elif isinstance(event, tree.Is) and mentions[event.variable] == 1:
                terms[event.variable] = event.state
            else:
                conditions.append(event)
        dummies = [_Dummy(name, is_maximized=False) for name in model.variables if name not in terms]
        terms |= {dummy.name: dummy for dummy in dummies}
        atoms = [_Atom(factor, tuple(terms[name] for name in factor.scope)) for factor in model.factors]
        atoms += [_Atom(event, tuple(terms[name] for name in tree.mentioned(event))) for event in conditions]
        return atoms + [_Atom(_RANGE, (dummy,)) for dummy in dummies]


def _as_it_stands(term: tree.Probability, meaning: _Meaning) -> _Atom:
    sides = (tuple(sorted(tree.mentioned(*side))) for side in (term.events, term.given))
    events, given = (tuple(map(Var, names)) for names in sides)
    names = [variable.name for variable in events + given]
    return _Atom(tree.Probability(events, given, term.letter), _arguments(term.events + term.given, names, meaning))


def _meant(variable: Var, meaning: _Meaning) -> _Term:
    return meaning.get(variable, variable)


def _arguments(given: Sequence[Node], names: Sequence[str], meaning: _Meaning) -> tuple[_Term, ...]:
    terms: dict[str, _Term] = {}
    for argument in given:
        if isinstance(argument, Var):
            terms[argument.name] = _meant(argument, meaning)
        elif isinstance(argument, tree.Is):
            terms[argument.variable] = argument.state
    if len(terms) != len(given) or sorted(terms) != sorted(names):
        raise _NoForm
    return tuple(terms[name] for name in names)


def _inverse(atoms: Sequence[_Atom], meaning: _Meaning) -> list[_Atom]:
    """A denominator can leave the sums around it only if it mentions none of their variables."""
    outer = {term for term in meaning.values() if isinstance(term, _Dummy)}
    if any(outer.intersection(atom.dummies) for atom in atoms):
        raise _NoForm
    return [atom._replace(power=-atom.power) for atom in atoms]


def _without_barren(atoms: Sequence[_Atom]) -> list[_Atom]:
    """A conditional sums to 1 over a child that nothing else mentions."""
    users: dict[_Dummy, set[int]] = defaultdict(set)
    for place, atom in enumerate(atoms):
        for dummy in atom.dummies if atom.what != _RANGE else ():
            users[dummy].add(place)
    gone: set[_Dummy] = set()
    waiting = list(users)
    while waiting:
        dummy = waiting.pop()
        if dummy.is_maximized or len(users[dummy]) != 1:
            continue
        (place,) = users[dummy]
        atom = atoms[place]
        if isinstance(atom.what, Conditional) and atom.arguments[-1] is dummy:
            gone.add(dummy)
            for other in atom.dummies:
                users[other].remove(place)
                waiting.append(other)
    return [atom for atom in atoms if gone.isdisjoint(atom.dummies)]


def _normal_form(atoms: Sequence[_Atom]) -> dict[Hashable, int]:
    """The power of each part, where a part is some atoms that dummies join."""
    atoms = _without_barren(atoms)
    joined = nx.utils.UnionFind()
    for place, atom in enumerate(atoms):
        joined.union(place, *atom.dummies)
    parts: dict[Hashable, list[_Atom]] = defaultdict(list)
    for place, atom in enumerate(atoms):
        parts[joined[place]].append(atom)
    powers: Counter[Hashable] = Counter()
    for part in parts.values():
        dummies = {dummy for atom in part for dummy in atom.dummies}
        if len({dummy.name for dummy in dummies}) < len(dummies):
            raise _NoForm
        named = Counter((atom.what, tuple(map(_by_name, atom.arguments))) for atom in part)
        powers[frozenset(named.items())] += part[0].power
    return {part: power for part, power in powers.items() if power}


def _by_name(term: _Term) -> Hashable:
    return (term.name, term.is_maximized) if isinstance(term, _Dummy) else term
